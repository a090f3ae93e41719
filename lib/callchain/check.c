// SPDX-License-Identifier: GPL-2.0
#include "callchain/check.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

#include "base/file.h"
#include "observe/observe.h"
#include "callchain/findings.h"
#include "frames/pattern.h"

bool is_unwound(const struct chain_findings *f, size_t depth)
{
	return f->route->unwinder == DWARF || (depth == 1 && f->expected->surplus > 0);
}

const char *signed_tag(const struct chain_findings *f, size_t depth)
{
	return is_unwound(f, depth) && stack_has_signed_return(&f->expected->stack, depth) ?
		       "signed-return" :
		       NULL;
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
	key = tagged(f->t, key, f->tags);
	if (row->expected)
		key = tagged(f->t, key, signed_tag(f, row->expected->level));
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

/* A map of generated code is no file that the process has mapped, and may be anywhere. */
static bool is_from_no_file(const struct frame *frame)
{
	return frame->symbol && frame->object && *frame->object == '/' &&
	       !ends_with(frame->object, ".map") && !file_exists(frame->object);
}

/* Only an identifier can be looked for: it is a part of its mangled name too. */
static bool lacks_name(const struct object *object, const char *name)
{
	const int count = dwfl_module_getsymtab(object->module);
	GElf_Sym symbol;

	for (const char *at = name; *at; at++)
		if (!isalnum((unsigned char)*at) && *at != '_')
			return false;
	for (int i = 0; i < count; i++)
		if (strstr(dwfl_module_getsym(object->module, i, &symbol, NULL) ?: "", name))
			return false;
	return count > 0;
}

bool is_made_up(const struct chain_findings *f, const struct frame *frame)
{
	const struct stack *stack = &f->expected->stack;

	if (f->route->kernel || !frame->symbol || !frame->object)
		return false;
	for (const struct pc *pc = stack->pcs; pc < stack->pcs + stack->count; pc++)
		if (equal(pc->path, frame->object))
			return f->route->source != NATIVE && pc->object &&
			       lacks_name(pc->object, frame->symbol);
	return is_from_no_file(frame);
}

/* What may have kept an unwinder from giving any frame. */
static const char *frameless_tags(const struct chain_findings *f)
{
	const struct stack *stack = &f->expected->stack;
	const struct object *top = stack->pcs[0].object;
	const char *tags = unwind_tags(f, stack->count);
	struct cfi_row row;

	for (size_t i = 0; i < stack->count; i++)
		if (!pc_cfi_row(&stack->pcs[i], &row))
			tags = tagged(f->t, tags, "lacks-cfi");
	if (top && top->header.e_type == ET_DYN && object_interpreter(top))
		tags = tagged(f->t, tags, "top-in-pie");
	return tags;
}

/* Under -v: every frame, marked as in a diff, or with "?" if the chain need not have it. */
static void list_chain(struct test *t, const struct route *route, const struct chain *seen,
		       const struct expected_frames *frames, const struct diff *diff)
{
	const char *remark = frames->count && frames->items->symbol ? ", against the pattern" : "";
	struct text text = { .pool = t->pool };

	for (size_t i = 0; t->verbose && i < diff->count; i++) {
		const struct diff_row *row = &diff->rows[i];
		const bool required = row->expected && !row->expected->optional &&
				      row->expected < frames->items + frames->reach;
		const int mark = row->mark ? (int)row->mark : required ? ' ' : '?';

		if (row->seen)
			text_printf(&text, " %c %s", mark,
				    chain_text(t->pool,
					       &(struct chain){ (struct frame *)row->seen, 1, 0 }));
		else if (row->mark && row->expected)
			text_printf(&text, " %c %18s%s\n", mark, "", row->expected->label);
	}
	if (text.len)
		note(t, "%s, sample %zu%s:\n%s", route_author(route), seen->number, remark,
		     text.data);
}

static bool expect_some_frame(struct test *t, const struct route *route, const char *tags,
			      const struct expected_frames *frames, const struct chain *seen)
{
	if (t->verbose && !seen->count)
		note(t, "%s, sample %zu:\n%s", route_author(route), seen->number,
		     chain_text(t->pool, seen));
	if (!check_as(t, seen->count, route_key(t, route, tagged(t, "sample.frameless", tags)),
		      "%s has a sample with no frames", route_author(route)))
		reproduce_frameless(t, route, seen, frames);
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
	struct expected_frames frames = { 0 };
	const char *tags = expected->tags ?: "";

	if (!seen->count && expected->stack.count)
		tags = tagged(t, tags, frameless_tags(&f));
	if (expected->stack.count)
		frames = expected_frames_of(t, pool, route, expected);
	if (!expect_some_frame(t, route, tags, &frames, seen) ||
	    !check_as(t, expected->stack.count, HARNESS_ERROR, "nothing is known of the stack"))
		return false;
	f.diff = frames_compare(pool, &frames, seen);
	check_rows(&f, frames.open_ended);
	list_chain(t, route, seen, &frames, &f.diff);
	diff = f.keys.count ? diff_text(pool, &f.diff, author) : NULL;
	for (size_t i = 0; i < f.keys.count; i++) {
		const char *key = f.keys.items[i];

		/* A deep stack that is lost would repeat a long diff for each of its frames. */
		fail_as(t, route_key(t, route, key), "%s %s\n%s", author, f.sentences.items[i],
			key_has(key, "frame.lost") && key_has(key, "beside") ? "" : diff);
		reproduce_chain(t, route, seen, &f.diff, f.rows[i], key);
	}
	pool_free(pool);
	return !diff;
}

/* The first marked row has been reported. So that it cannot stand for the rest, each is, too. */
static void report_other_rows(struct test *t, const struct route *route, const struct chain *seen,
			      const struct diff *diff)
{
	const char *author = route_author(route);
	bool first = true;

	for (const struct diff_row *row = diff->rows; row < diff->rows + diff->count; row++) {
		const char *text =
			row->expected ? row->expected->label : frame_text(t->pool, row->seen);

		if (row->mark && !first)
			fail_as(t, route_key(t, route, "frame.pattern beside"),
				"in the chain from %s, %s is %s", author, text,
				row->expected ? "not in its place either" : "an extra frame");
		if (row->mark && !row->misplaced)
			reproduce_chain(t, route, seen, diff, row, "frame.pattern");
		first &= !row->mark;
		/* If the top frame's file is not there either, the process has another root. */
		if (!row->expected && is_from_no_file(row->seen) && !is_from_no_file(seen->frames))
			fail_as(t, route_key(t, route, "frame.false made-up beside"),
				"%s has a frame %s, but there is no such file", author, text);
	}
}

bool expect_frames(struct test *t, const struct route *route, const char *const *frames, bool exact,
		   const struct chain *seen)
{
	const struct expected_frames *pattern = pattern_parse(t->pool, frames, exact);
	const char *author = route_author(route);
	struct diff diff;

	if (!must(t, pattern) || !expect_some_frame(t, route, NULL, pattern, seen))
		return false;
	diff = frames_compare(t->pool, pattern, seen);
	list_chain(t, route, seen, pattern, &diff);
	if (diff.matches)
		return true;
	fail_as(t, route_key(t, route, "frame.pattern"), "in the chain from %s, %s", author,
		pattern_diff(t->pool, pattern, seen, author));
	report_other_rows(t, route, seen, &diff);
	return false;
}

const char *described_if(struct test *t, const struct chain *seen, const char *const *frames)
{
	const struct expected_frames *pattern = pattern_parse(t->pool, frames, true);

	return must(t, pattern) && pattern_match(pattern, seen) ? "as-described" : NULL;
}

bool expect_sample_count(struct test *t, const struct route *route, size_t samples, size_t hits)
{
	if (!check_as(t, samples == hits, route_key(t, route, "sample.count"),
		      "%s has %zu samples for %zu hits", route_author(route), samples, hits))
		reproduce_count(t, route, samples, hits);
	return samples == hits;
}
