// SPDX-License-Identifier: GPL-2.0
/* check_rows() of findings.h: the frames that are lost or false between those that are paired. */
#include <string.h>

#include "callchain/findings.h"

/* The rows after one paired physical frame and before the next. Either may be NULL. */
struct gap {
	struct diff_row *above, *first, *end, *below;
	/* Its first lost and its first false physical frame, or NULL. */
	const struct expected_frame *lost;
	struct diff_row *extra;
	size_t nr_lost;
	/* What its findings have in common: their tags, their cause, and words for the place. */
	const char *tags, *cause, *where;
};

const char *unwind_tags(const struct chain_findings *f, size_t depth)
{
	const struct expected_stack *expected = f->expected;
	const bool unwinds = is_unwound(f, depth);
	const char *tags = depth >= frames_in_dump(f->route, expected) ? "dump-end" : "";

	tags = tagged(f->t, tags, expected->cause);
	for (size_t i = 0; unwinds && i < depth; i++) {
		const struct pc *pc = &expected->stack.pcs[i];
		struct cfi_row row;

		if (!pc_cfi_row(pc, &row))
			continue;
		if (row.debug_frame)
			tags = tagged(f->t, tags, "debug-frame");
		else if (!object_section(pc->object, ".eh_frame_hdr"))
			tags = tagged(f->t, tags, "no-eh-frame-hdr");
		if (row.popped_frame_pointer)
			tags = tagged(f->t, tags, "popped-frame-pointer");
	}
	for (size_t i = 0; unwinds && i <= depth && i < expected->stack.count; i++)
		if (expected->stack.pcs[i].object &&
		    object_has_shifted_code(expected->stack.pcs[i].object))
			tags = tagged(f->t, tags, "shifted-code");
	return tags;
}

static bool is_lost(const struct diff_row *row)
{
	return row->mark == MARK_LOST && row->expected && !row->expected->frame.inlined;
}

static bool is_behind_trampoline(const struct chain_findings *f, const struct expected_frame *lost)
{
	const struct stack *replaced = &f->expected->replaced;

	for (size_t i = 0; i < replaced->count; i++)
		if (pc_equal(lost->pc, &replaced->pcs[i]))
			return true;
	return false;
}

static bool is_below_probe(const struct chain_findings *f, const struct gap *gap)
{
	const struct expected_frame *above = gap->above ? gap->above->expected : NULL;

	return f->route->kernel && above && !above->level && !above->pc->after_call;
}

static void describe_gap(const struct chain_findings *f, struct gap *gap)
{
	const struct expected_frame *above = gap->above ? gap->above->expected : NULL;
	const char *causes = unwind_tags(f, above ? above->level + 1 : 0);
	const char *path = above ? above->pc->path : NULL;
	struct cfi_row row;
	const bool by_frame_pointer =
		above && pc_cfi_row(above->pc, &row) && row.cfa_on_frame_pointer;

	gap->tags = pool_printf(f->pool, "%s%s%s%s%s%s%s", causes, gap->below ? "" : " chain-ends",
				gap->nr_lost > 1 ? " several-lost" : "",
				gap->lost && gap->extra ? " replaced" : "",
				above && !above->level ? " below-top" : "",
				path && strstr(base_name(path), ".so") ? " below-library" : "",
				by_frame_pointer ? " by-frame-pointer" : "");
	gap->cause = *(split(f->pool, causes, " ").items ?: LIST(NULL));
	if (!gap->lost && is_below_probe(f, gap) && has_name_of(&above->frame, gap->extra->seen))
		gap->cause = "repeated";
	gap->where = f->route->kernel ? "" :
		     above	      ? pool_printf(f->pool, " after %s", above->label) :
					" at the top";
}

static const char *lost_name(const struct chain_findings *f, const struct expected_frame *lost)
{
	return lost->stale ? lost->label : frame_name(f, &lost->frame);
}

/* Each sentence begins and ends as the first does, so that a known fault of format 1 fits all. */
static void report_lost(struct chain_findings *f, const struct gap *gap, struct diff_row *row)
{
	const bool first = row->expected == gap->lost;
	/* Where the chain ends, the first loss accounts for the others. */
	const bool trampoline = is_behind_trampoline(f, gap->below ? row->expected : gap->lost);

	add_finding(f, row,
		    pool_printf(f->pool, "frame.lost %s%s%s", gap->tags,
				trampoline ? " trampoline" : "", first ? "" : " beside"),
		    gap->cause, "lost the %s %s%s%s",
		    is_below_probe(f, gap) ? "direct caller" : "frame", lost_name(f, gap->lost),
		    first ? "" : pool_printf(f->pool, ", and %s too,", lost_name(f, row->expected)),
		    gap->where);
}

/* A wrong step of an unwinder can yield any address, but not a name that no file has. */
static const char *false_key(const struct chain_findings *f, const struct gap *gap,
			     const struct diff_row *row)
{
	return pool_printf(f->pool, "frame.false %s%s%s%s", gap->tags,
			   row->seen->symbol ? "" : " no-name",
			   is_made_up(f, row->seen) ? " made-up" : "",
			   gap->lost || row != gap->extra ? " beside" : "");
}

/* How many of these there are is up to what the stack held, so each sort is one finding. */
static void report_stand_in(struct chain_findings *f, const struct gap *gap, struct diff_row *row,
			    struct strings *reported)
{
	const char *key = false_key(f, gap, row);

	row->mark = MARK_FALSE;
	if (list_has(reported->items, key))
		return;
	strings_add(reported, key);
	key = tagged(f->t, key, is_behind_trampoline(f, gap->lost) ? "trampoline" : NULL);
	add_finding(f, row, tagged(f->t, key, signed_tag(f, gap->lost->level)), gap->cause,
		    "lost the frame %s, and has %s instead,%s", lost_name(f, gap->lost),
		    frame_name(f, row->seen), gap->where);
}

/* An inlined frame goes with the next physical one. NULL if that is the frame below the gap. */
static const struct diff_row *false_host(const struct gap *gap, const struct diff_row *row)
{
	for (; row < gap->end; row++)
		if (row->seen && !row->expected && !row->seen->inlined)
			return row;
	return NULL;
}

static void check_unpaired(struct chain_findings *f, const struct gap *gap, struct diff_row *row,
			   struct strings *stand_ins)
{
	const struct diff_row *host = false_host(gap, row);

	if (host && host != row && row != gap->extra)
		return;
	if (!host && gap->below && !(gap->lost && gap->extra))
		check_inlined(f, row, gap->below, gap->extra);
	else if (gap->lost)
		report_stand_in(f, gap, row, stand_ins);
	else if (row->mark)
		add_finding(f, row, false_key(f, gap, row), gap->cause, "has a false frame %s%s",
			    frame_name(f, row->seen), gap->where);
}

static void check_gap(struct chain_findings *f, struct gap gap)
{
	struct strings stand_ins = { .pool = f->pool };

	for (struct diff_row *row = gap.first; row < gap.end; row++) {
		if (is_lost(row) && !gap.nr_lost++)
			gap.lost = row->expected;
		if (row->mark == MARK_FALSE && row->seen && !gap.extra &&
		    (!row->seen->inlined || !gap.below))
			gap.extra = row;
	}
	/* Where nothing is known of the stack, the files still are. */
	for (struct diff_row *row = gap.first; row < gap.end && !gap.lost; row++) {
		if (row->seen && !row->expected && !row->mark && is_made_up(f, row->seen)) {
			row->mark = MARK_FALSE;
			gap.extra = gap.extra ?: row;
		}
	}
	if (gap.lost || gap.extra)
		describe_gap(f, &gap);
	for (struct diff_row *row = gap.first; row < gap.end; row++)
		if (gap.lost && is_lost(row))
			report_lost(f, &gap, row);
	for (struct diff_row *row = gap.first; row < gap.end; row++) {
		const bool has_host = row->expected && gap.below &&
				      row->expected->level == gap.below->expected->level;

		if (row->seen && !row->expected) {
			check_unpaired(f, &gap, row, &stand_ins);
		} else if (row->seen) {
			f->tags = has_host ? NULL : "beside";
			check_frame(f, row);
			f->tags = NULL;
		} else if (row->mark && has_host) {
			check_inlined(f, row, gap.below, false);
		}
	}
}

void check_rows(struct chain_findings *f, bool open_ended)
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
