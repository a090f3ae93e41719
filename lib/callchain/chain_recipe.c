// SPDX-License-Identifier: GPL-2.0
/* reproduce_chain(). Patterns are for the lines of common.sh's `frames`. */
#include <inttypes.h>
#include <string.h>

#include "observe/observe.h"
#include "callchain/findings.h"
#include "command/recipe.h"

static const char *line_of(struct pool *pool, const struct frame *frame)
{
	const char *text = frame_text(pool, frame);

	return frame->file ?
		       pool_printf(pool, "%s %s:%u", text, base_name(frame->file), frame->line) :
		       text;
}

/* Any name of @frame, and then @tail. */
static const char *named(struct pool *pool, const struct frame *frame, const char *tail)
{
	struct text text = { .pool = pool };

	if (!frame->symbol)
		return pool_printf(pool, "[*]%s", tail);
	text_printf(&text, "%.*s%s", (int)unversioned_length(frame->symbol), frame->symbol, tail);
	for (const char *const *name = frame->aliases; name && *name; name++)
		if (!equal(*name, frame->symbol))
			text_printf(&text, "|%s%s", *name, tail);
	return text.data;
}

static const char *in_object(struct pool *pool, const struct frame *frame)
{
	return pool_printf(pool, "*(%s)*",
			   frame->inlined ? "inlined" : base_name(frame->object ?: UNKNOWN));
}

/* A library's frames have other names elsewhere, so a lost frame of the fixture is better. */
static const char *lost_frame(struct pool *pool, const struct diff *diff,
			      const struct diff_row *row)
{
	for (const struct diff_row *at = row; at < diff->rows + diff->count; at++) {
		const struct frame *frame = at->mark == MARK_LOST ? &at->expected->frame : NULL;

		if (frame && frame->symbol && !frame->inlined && frame->object &&
		    strstr(frame->object, "/fixtures/"))
			return named(pool, frame, "*");
	}
	return row->expected->stale ? "*" : in_object(pool, &row->expected->frame);
}

/* What perf's answer has too few of. NULL if it has too much of something, or no pattern says. */
static const char *too_few(struct pool *pool, const struct diff *diff, const struct diff_row *row,
			   const char *key)
{
	const struct frame *right = row->expected ? &row->expected->frame : NULL;

	if (!right)
		return NULL;
	if (key_has(key, "frame.pattern"))
		return pool_printf(pool, "%s*", row->expected->symbol);
	if (key_has(key, "frame.lost"))
		return row->seen ? "*" : lost_frame(pool, diff, row);
	if (key_has(key, "frame.line"))
		return pool_printf(pool, "* %s:%u|* %s:%u *", base_name(right->file ?: ""),
				   right->line, base_name(right->file ?: ""), right->line);
	if (key_has(key, "frame.offset"))
		return pool_printf(pool, "*+0x%" PRIx64 " *|*+0x%" PRIx64 " *", right->offset,
				   right->offset - 1);
	if (key_has(key, "frame.marked-inlined") || key_has(key, "frame.unmarked") ||
	    key_has(key, "frame.object"))
		return named(pool, right, in_object(pool, right));
	return key_has(key, "frame.address") ? NULL : named(pool, right, "*");
}

static size_t count_like(struct pool *pool, const struct chain *chain, const char *patterns)
{
	const struct strings each = split(pool, patterns, "|");
	size_t count = 0;

	for (size_t f = 0; f < chain->count; f++) {
		bool like = false;

		for (size_t i = 0; i < each.count; i++)
			like |= wildcard_match(each.items[i], line_of(pool, &chain->frames[f]));
		count += like;
	}
	return count;
}

/* Those of the @patterns that tell the right frame from the @wrong one, or NULL. */
static const char *unlike(struct pool *pool, const char *patterns, const struct frame *wrong)
{
	const struct strings each = split(pool, patterns, "|");
	struct text kept = { .pool = pool };

	for (size_t i = 0; i < each.count; i++)
		if (!wildcard_match(each.items[i], line_of(pool, wrong)))
			text_printf(&kept, "%s%s", kept.len ? "|" : "", each.items[i]);
	return kept.data;
}

void reproduce_chain(struct test *t, const struct route *route, const struct chain *seen,
		     const struct diff *diff, const struct diff_row *row, const char *key)
{
	struct pool *pool = t->pool;
	struct text right = { .pool = pool };
	const char *const *test = NULL;
	const char *patterns;

	if (!t->reproducing || route->source == NATIVE || !seen->number)
		return;
	for (const struct diff_row *at = diff->rows; at < diff->rows + diff->count; at++)
		if (at->expected)
			text_printf(&right, "%s%s%s", right.len ? "\n" : "",
				    key_has(key, "frame.line") ?
					    line_of(pool, &at->expected->frame) :
					    at->expected->label,
				    at->expected->optional ? ", or not" : "");
	patterns = row ? too_few(pool, diff, row, key) : "*";
	if (patterns && row && row->seen && !key_has(key, "frame.lost"))
		patterns = unlike(pool, patterns, row->seen);
	if (patterns) {
		test = at_least(t, count_like(pool, seen, patterns) + 1, "%s", patterns);
	} else if (row && row->seen && (!row->expected || key_has(key, "frame.name"))) {
		patterns = named(pool, row->seen, in_object(pool, row->seen));
		test = at_most(t, count_like(pool, seen, patterns) - 1, "%s", patterns);
	}
	if (test)
		reproduce(t,
			  (struct recipe){
				  .right = right.len ? right.data : "some frames",
				  .parts = { LIST("frames", pool_printf(pool, "%zu", seen->number),
						  route->source == TRACE ? TRACE_FILE : NULL) },
				  .tests = { test } });
}
