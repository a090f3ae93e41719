// SPDX-License-Identifier: GPL-2.0
#include "callchain/check.h"

#include <stdarg.h>
#include <string.h>

#include "observe/observe.h"
#include "callchain/findings.h"
#include "frames/pattern.h"

/* The rows after one paired physical frame and before the next. Either may be NULL. */
struct gap {
	struct diff_row *above, *first, *end, *below;
	/* Its first lost and its first false physical frame, or NULL. */
	struct diff_row *lost, *extra;
	size_t nr_lost;
};

/* Whether the frame at @depth is found by unwinding, and not by the kernel. */
static bool is_unwound(const struct chain_findings *f, size_t depth)
{
	return f->route->unwinder == DWARF || (depth == 1 && f->expected->surplus > 0);
}

void add_finding(struct chain_findings *f, struct diff_row *row, const char *key, const char *cause,
		 const char *format, ...)
{
	size_t count = f->keys.count;
	const char *sentence;
	va_list args;

	va_start(args, format);
	sentence = pool_vprintf(f->pool, format, args);
	va_end(args);
	if (cause)
		sentence = pool_printf(f->pool, "%s %s]", sentence, tags_text(f->pool, cause, "["));
	*PUSH(f->pool, f->rows, count) = row;
	strings_add(&f->sentences, sentence);
	if (row->expected && is_unwound(f, row->expected->level) &&
	    stack_has_signed_return(&f->expected->stack, row->expected->level))
		key = tagged(f->t, key, "signed-return");
	if (f->route->unwinder == DWARF && stack_has_debug_file(&f->expected->stack))
		key = tagged(f->t, key, "debug-file");
	strings_add(&f->keys, tagged(f->t, tagged(f->t, key, cause), f->expected->tags));
	row->mark = row->mark ?: MARK_WRONG;
}

const char *frame_name(const struct chain_findings *f, const struct frame *frame)
{
	if (f->route->kernel)
		return frame->symbol ?: "outside the module";
	return frame_text(f->pool, frame);
}

/* The tags of what an unwinder had to get past in the first @depth frames, likeliest cause first.
 */
static struct strings unwind_tags(const struct chain_findings *f, size_t depth)
{
	const struct expected_stack *expected = f->expected;
	const bool unwinds = is_unwound(f, depth);
	struct strings tags = { .pool = f->pool };

	if (depth >= frames_in_dump(f->route, expected))
		strings_add(&tags, "dump-end");
	strings_extend(&tags, LIST(expected->cause));
	for (size_t i = 0; unwinds && i < depth; i++) {
		const struct pc *pc = &expected->stack.pcs[i];
		struct cfi_row row;

		if (!pc_cfi_row(pc, &row))
			continue;
		if (row.debug_frame)
			strings_add(&tags, "debug-frame");
		else if (!object_section(pc->object, ".eh_frame_hdr"))
			strings_add(&tags, "no-eh-frame-hdr");
		if (row.popped_frame_pointer)
			strings_add(&tags, "popped-frame-pointer");
	}
	for (size_t i = 0; unwinds && i <= depth && i < expected->stack.count; i++)
		if (expected->stack.pcs[i].object &&
		    object_has_shifted_code(expected->stack.pcs[i].object))
			strings_add(&tags, "shifted-code");
	return tags;
}

static const char *with_tags(struct test *t, const char *key, struct strings tags)
{
	for (size_t i = 0; i < tags.count; i++)
		key = tagged(t, key, tags.items[i]);
	return key;
}

static const char *gap_tags(const struct chain_findings *f, const struct gap *gap)
{
	const struct expected_frame *above = gap->above ? gap->above->expected : NULL;
	const struct pc *callee = above ? above->pc : NULL;
	const struct stack *replaced = &f->expected->replaced;
	struct text tags = { .pool = f->pool };

	text_printf(&tags, "%s%s%s%s%s", gap->below ? "" : " chain-ends",
		    gap->nr_lost > 1 ? " several-lost" : "",
		    gap->lost && gap->extra ? " replaced" : "",
		    above && !above->level ? " below-top" : "",
		    callee && callee->path && strstr(base_name(callee->path), ".so") ?
			    " below-library" :
			    "");
	for (size_t i = 0; gap->lost && i < replaced->count; i++)
		if (pc_equal(gap->lost->expected->pc, &replaced->pcs[i]))
			text_printf(&tags, " trampoline");
	return text_string(&tags);
}

static void report_gap(struct chain_findings *f, const struct gap *gap)
{
	const struct expected_frame *above = gap->above ? gap->above->expected : NULL;
	const struct strings causes = unwind_tags(f, above ? above->level + 1 : 0);
	const char *cause = causes.count ? causes.items[0] : NULL, *tags = gap_tags(f, gap);
	const char *where = f->route->kernel ? "" :
			    above	     ? pool_printf(f->pool, " after %s", above->label) :
					       " at the top";
	const bool below_probe =
		f->route->kernel && above && !above->level && !above->pc->after_call;

	tags = with_tags(f->t, tags, causes);
	if (gap->lost) {
		const struct expected_frame *lost = gap->lost->expected;

		add_finding(f, gap->lost, tagged(f->t, "frame.lost", tags), cause,
			    "lost the %s %s%s", below_probe ? "direct caller" : "frame",
			    lost->stale ? lost->label : frame_name(f, &lost->frame), where);
		return;
	}
	if (below_probe && has_name_of(&above->frame, gap->extra->seen))
		cause = "repeated";
	add_finding(f, gap->extra, tagged(f->t, "frame.false", tags), cause,
		    "has a false frame %s%s", frame_name(f, gap->extra->seen), where);
}

/* One finding stands for all the physical frames that are lost or false in a gap. */
static void check_gap(struct chain_findings *f, struct gap gap)
{
	for (struct diff_row *row = gap.first; row < gap.end; row++) {
		if (row->mark == MARK_LOST && row->expected && !row->expected->frame.inlined &&
		    !gap.nr_lost++)
			gap.lost = row;
		if (row->mark == MARK_FALSE && row->seen && !gap.extra &&
		    (!row->seen->inlined || !gap.below))
			gap.extra = row;
	}
	if (gap.lost || gap.extra)
		report_gap(f, &gap);
	for (struct diff_row *row = gap.first; gap.below && row < gap.end; row++) {
		if (row->expected && row->expected->level != gap.below->expected->level)
			continue;
		if (row->expected && row->seen)
			check_frame(f, row);
		else if (row->mark && (row->expected || !gap.extra))
			check_inlined(f, row, gap.below);
	}
}

static void check_rows(struct chain_findings *f, bool open_ended)
{
	const struct expected_stack *expected = f->expected;
	struct diff_row *const end = f->diff.rows + f->diff.count;
	struct gap gap = { .first = f->diff.rows };

	for (struct diff_row *row = gap.first; row < end; row++) {
		if (!row->expected || !row->seen || row->expected->frame.inlined)
			continue;
		gap.end = gap.below = row;
		check_gap(f, gap);
		check_frame(f, row);
		gap = (struct gap){ .above = row, .first = row + 1 };
	}
	gap.end = end;
	check_gap(f, gap);
	if (gap.above && gap.first == end && expected->must_go_on && open_ended &&
	    expected->stack.count < frames_in_dump(f->route, expected))
		add_finding(f, gap.above, "frame.lost chain-ends", expected->cause,
			    "ends early, after %s", gap.above->expected->label);
}

/* Under -v: every frame, marked as in a diff, or with "?" if the chain need not have it. */
static void list_chain(struct test *t, const struct route *route, const struct chain *seen,
		       const struct diff *diff, const char *remark)
{
	struct text text = { .pool = t->pool };

	for (size_t i = 0; t->verbose && i < diff->count; i++) {
		const struct diff_row *row = &diff->rows[i];
		const int mark = (int)row->mark					   ?:
					 row->expected && !row->expected->optional ? ' ' :
										     '?';

		if (row->seen)
			text_printf(&text, " %c %s", mark,
				    chain_text(t->pool,
					       &(struct chain){ (struct frame *)row->seen, 1, 0 }));
		else if (row->mark)
			text_printf(&text, " %c %18s%s\n", mark, "", row->expected->label);
	}
	if (text.len)
		note(t, "%s, sample %zu%s:\n%s", route_author(route), seen->number, remark,
		     text.data);
}

static bool expect_some_frame(struct test *t, const struct route *route, const char *tags,
			      const struct chain *seen)
{
	if (t->verbose && !seen->count)
		note(t, "%s, sample %zu:\n%s", route_author(route), seen->number,
		     chain_text(t->pool, seen));
	if (!check_as(t, seen->count, route_key(t, route, tagged(t, "sample.frameless", tags)),
		      "%s has a sample with no frames", route_author(route)))
		reproduce_chain(t, route, seen, &(struct diff){ 0 }, NULL, NULL);
	return seen->count;
}

bool expect_chain(struct test *t, const struct route *route, const struct expected_stack *expected,
		  const struct chain *seen)
{
	struct pool *pool = pool_new(t->pool);
	struct chain_findings f = {
		t, pool, route, expected, .keys.pool = pool, .sentences.pool = pool
	};
	const char *author = route_author(route), *diff;
	struct expected_frames frames;
	const char *tags = expected->tags ?: "";

	if (!seen->count && expected->stack.count)
		tags = with_tags(t, tags, unwind_tags(&f, expected->stack.count));
	if (!expect_some_frame(t, route, tags, seen) ||
	    !check_as(t, expected->stack.count, HARNESS_ERROR, "nothing is known of the stack"))
		return false;
	frames = expected_frames_of(t, pool, route, expected);
	f.diff = frames_compare(pool, &frames, seen);
	check_rows(&f, frames.open_ended);
	list_chain(t, route, seen, &f.diff, "");
	diff = f.keys.count ? diff_text(pool, &f.diff, author) : NULL;
	for (size_t i = 0; i < f.keys.count; i++) {
		fail_as(t, route_key(t, route, f.keys.items[i]), "%s %s\n%s", author,
			f.sentences.items[i], diff);
		reproduce_chain(t, route, seen, &f.diff, f.rows[i], f.keys.items[i]);
	}
	pool_free(pool);
	return !diff;
}

bool expect_frames(struct test *t, const struct route *route, const char *const *frames, bool exact,
		   const struct chain *seen)
{
	const struct expected_frames *pattern = pattern_parse(t->pool, frames, exact);
	const char *author = route_author(route);
	struct diff diff;

	if (!must(t, pattern) || !expect_some_frame(t, route, NULL, seen))
		return false;
	diff = frames_compare(t->pool, pattern, seen);
	list_chain(t, route, seen, &diff, ", against the pattern");
	if (diff.matches)
		return true;
	fail_as(t, route_key(t, route, "frame.pattern"), "in the chain from %s, %s", author,
		pattern_diff(t->pool, pattern, seen, author));
	for (const struct diff_row *row = diff.rows; row < diff.rows + diff.count; row++)
		if (row->mark && !row->misplaced)
			reproduce_chain(t, route, seen, &diff, row, "frame.pattern");
	return false;
}

bool expect_sample_count(struct test *t, const struct route *route, size_t samples, size_t hits)
{
	if (!check_as(t, samples == hits, route_key(t, route, "sample.count"),
		      "%s has %zu samples for %zu hits", route_author(route), samples, hits))
		reproduce_count(t, route, samples, hits);
	return samples == hits;
}
