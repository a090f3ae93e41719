// SPDX-License-Identifier: GPL-2.0
/* Recipes for chains: both sides of the diff, as tools/reproducer/chains.py reads them. */
#include <string.h>

#include "observe/observe.h"
#include "callchain/findings.h"
#include "command/recipe.h"

static void put_frame(struct text *text, const char *kind, const char *flags,
		      const struct frame *frame)
{
	struct pool *pool = text->pool;
	const char *name = frame->symbol ?: UNKNOWN, *line = frame_text(pool, frame);
	struct strings words = { .pool = pool };

	if (frame->file)
		line = pool_printf(pool, "%s %s:%u", line, base_name(frame->file), frame->line);
	strings_extend(&words, LIST(pool_printf(pool, "%s%s", flags, frame->inlined ? "i" : ""),
				    line, pool_strndup(pool, name, unversioned_length(name))));
	for (const char *const *alias = frame->aliases; alias && *alias; alias++)
		if (!list_has(words.items + 2, *alias))
			strings_add(&words, *alias);
	recipe_put(text, kind, words.items);
}

static void put_expected(struct text *text, const struct diff_row *row, bool at_fault)
{
	const struct expected_frame *expected = row->expected;
	const bool own = !expected->pc || strstr(expected->pc->path ?: "", "/fixtures/");
	const bool optional = expected->optional || expected->stale || (!row->seen && !row->mark);
	struct frame frame = expected->frame;

	if (!expected->pc)
		frame = (struct frame){ .symbol = expected->symbol, .object = expected->object };
	put_frame(text, "expected",
		  pool_printf(text->pool, "%s%s%s%s", at_fault ? "!" : "", row->seen ? "" : "-",
			      optional ? "?" : "", own ? "o" : ""),
		  &frame);
}

void reproduce_chain(struct test *t, const struct route *route, const struct chain *seen,
		     const struct diff *diff, const struct diff_row *row, const char *key)
{
	struct text text = { .pool = t->pool };
	const struct pc *site = NULL;
	uint64_t address;

	if (!t->reproducing || route->source == NATIVE || !seen->number)
		return;
	for (const struct diff_row *at = diff->rows; at < diff->rows + diff->count; at++) {
		if (at->expected) {
			put_expected(&text, at, at == row);
			site = site ?: at->expected->pc;
		}
	}
	for (size_t i = 0; i < seen->count; i++)
		put_frame(&text, "seen", row && row->seen == &seen->frames[i] ? "!" : "",
			  &seen->frames[i]);
	if (site && pc_locate(site, &address))
		recipe_put(&text, "site",
			   LIST(site->path, recipe_location(t, site->object, address)));
	if (route->unwinder == FP && key_has(key, "frame.inlined-lost"))
		recipe_put(&text, "needs-perf", LIST("7.2"));
	reproduce(t, (struct recipe){
			     .tests = { LIST("chain", pool_printf(t->pool, "%zu", seen->number),
					     route->source == TRACE ? TRACE_FILE : NULL) },
			     .records = text.data });
}

void reproduce_frameless(struct test *t, const struct route *route, const struct chain *seen,
			 const struct expected_frames *frames)
{
	struct diff diff = { 0 };

	for (size_t i = 0; i < frames->reach; i++)
		*PUSH(t->pool, diff.rows, diff.count) =
			(struct diff_row){ .expected = &frames->items[i], .mark = MARK_LOST };
	reproduce_chain(t, route, seen, &diff, NULL, "sample.frameless");
}
