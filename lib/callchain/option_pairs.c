// SPDX-License-Identifier: GPL-2.0
#include "callchain/option_pairs.h"

#include "base/pairs.h"

enum dimension {
	OPTION,
	TERM,
	CONFIG,
	LIMIT,
	INLINES,
	BACK_END,
	NR_DIMENSIONS
};

/* The first value of each dimension says nothing. */
static const struct value {
	/* Its part of a case's name, and what perf is told. */
	const char *name, *text;
	/* The unwinder that it asks for: "fp", "dwarf", or "" for the configured one. */
	const char *mode;
	uint16_t limit;
	uint32_t dump_size;
} values[NR_DIMENSIONS][MAX_VALUES] = {
	[OPTION] = { { .name = "" },
		     { "g", "-g", .mode = "" },
		     { "fp", "--call-graph fp", .mode = "fp" },
		     { "dwarf", "--call-graph dwarf", .mode = "dwarf" },
		     { "dwarf-16384", "--call-graph dwarf,16384", .mode = "dwarf",
		       .dump_size = 16384 } },
	[TERM] = { { .name = "" },
		   { "term-fp", "call-graph=fp", .mode = "fp" },
		   { "term-dwarf", "call-graph=dwarf", .mode = "dwarf" },
		   { "term-3", .limit = 3 },
		   { "term-dwarf-3", "call-graph=dwarf", .mode = "dwarf", .limit = 3 } },
	[CONFIG] = { { .name = "" },
		     { "config-fp", "[call-graph]\nrecord-mode = fp\n", .mode = "fp" },
		     { "config-dwarf", "[call-graph]\nrecord-mode = dwarf\n", .mode = "dwarf" } },
	[LIMIT] = { { .name = "" },
		    { "max-2", "--max-stack 2", .limit = 2 },
		    { "max-5", "--max-stack 5", .limit = 5 } },
	[INLINES] = { { .name = "" },
		      { "inline", .text = "--inline" },
		      { "no-inline", .text = "--no-inline" } },
	[BACK_END] = { { .name = "" },
		       { "libunwind", .text = "unwind-libunwind" },
		       { "addr2line", .text = "lines-addr2line" } },
};

static const struct value *value_of(const struct combination *c, enum dimension d)
{
	return &values[d][c->values[d]];
}

/* What the command line asks of all events; NULL if no chains. */
static const char *global_mode(const struct combination *c, enum source tool)
{
	const char *mode = value_of(c, OPTION)->mode;

	if (equal(mode, ""))
		return value_of(c, CONFIG)->mode ?: "fp";
	/* perf-trace(1): --max-stack implies --call-graph dwarf. */
	return mode ?: tool == TRACE && c->values[LIMIT] ? "dwarf" : NULL;
}

/* perf trace has no -g and no say in inlined frames. And something must ask for chains. */
static bool is_allowed(const struct combination *c, const void *arg)
{
	const enum source tool = *(const enum source *)arg;

	if (tool == TRACE && (equal(value_of(c, OPTION)->name, "g") || c->values[INLINES]))
		return false;
	return global_mode(c, tool) || c->values[TERM];
}

static const char *tag_of(const struct combination *c, enum source tool)
{
	const struct value *term = value_of(c, TERM);

	if (!equal(global_mode(c, tool), "dwarf") || equal(term->mode, "dwarf"))
		return NULL;
	if (c->values[TERM])
		return term->mode ? "fp-term-after-dwarf" : "limit-term-after-dwarf";
	return equal(value_of(c, OPTION)->mode, "") ? "dwarf-by-config" : NULL;
}

static void add_words(struct strings *words, const struct value *value)
{
	strings_extend(words, split(words->pool, value->text ?: "", " ").items);
}

/* A term overrides an option, and an option the configuration. */
static struct route route_for(struct pool *pool, const struct combination *c, enum source tool)
{
	const struct value *term = value_of(c, TERM);
	struct strings options = { .pool = pool }, script = { .pool = pool };
	struct text name = { .pool = pool };
	struct route route = {
		.source = tool,
		.unwinder = equal(term->mode ?: global_mode(c, tool), "dwarf") ? DWARF : FP,
		.max_stack = value_of(c, LIMIT)->limit,
		.term_max_stack = term->limit,
		.dump_size = term->mode ? 0 : value_of(c, OPTION)->dump_size,
		.no_inline = equal(value_of(c, INLINES)->name, "no-inline"),
		.terms = term->text,
		.config = value_of(c, CONFIG)->text,
		.back_end = value_of(c, BACK_END)->text,
		.tags = tag_of(c, tool),
	};

	add_words(&options, value_of(c, OPTION));
	add_words(tool == TRACE ? &options : &script, value_of(c, LIMIT));
	add_words(&script, value_of(c, INLINES));
	strings_add(&options, NULL);
	route.options = options.items;
	route.script_options = script.items;
	text_printf(&name, "%s.pair", route_of(tool, route.unwinder)->name);
	for (enum dimension d = 0; d < NR_DIMENSIONS; d++)
		if (c->values[d])
			text_printf(&name, ".%s", value_of(c, d)->name);
	route.name = name.data;
	return route;
}

const struct route *option_pairs(struct pool *pool, enum source tool)
{
	unsigned int sizes[NR_DIMENSIONS + 1] = { 0 };
	struct combinations chosen;
	struct route *found = NULL;
	size_t count = 0;

	for (enum dimension d = 0; d < NR_DIMENSIONS; d++)
		while (values[d][sizes[d]].name)
			sizes[d]++;
	chosen = cover_pairs(pool, sizes, is_allowed, &tool);
	for (size_t i = 0; i < chosen.count; i++)
		*PUSH(pool, found, count) = route_for(pool, &chosen.items[i], tool);
	return found;
}
