// SPDX-License-Identifier: GPL-2.0
/*
 * Each way to write a probe point means what perf-probe(1) says, and a malformed one is refused.
 *
 * Each command is "perf probe -x FIXTURE -s SOURCES ...". In a table of meanings, "-D TEXT" must
 * print the probes of the points beside the text, whose addresses come from the DWARF.
 *
 * EVENTS() is all that -D prints, or else all that uprobe_events then has of the file. A refusal is
 * an exit status other than 0, with a message and no change of events.
 */
#include <inttypes.h>

#include "probetest.h"

static void numbers(struct test *t)
{
	const struct meaning meanings[] = {
		{ "walk:0xa", LIST("walk:10") },
		{ "walk:7@place.c", LIST("walk:7") },
		{ "walk+0x0", LIST("walk") },
		{ "twin:3@place_other.c", LIST("twin@place_other.c:3") },
		{ "other%return@place_other.c", LIST("other%return") },
		{},
	};

	expect_meanings(probe_fixture(t, "place"), meanings);
}

static void globs(struct test *t)
{
	const struct meaning meanings[] = {
		{ "[v-x]alk", LIST("walk") },
		{ "*tcold", LIST("hotcold") },
		{ "o*h*r", LIST("other") },
		{ "[!b]are", LIST("rare") },
		{ "w?lk:7", LIST("walk:7") },
		{ "[ow][ta][hl]*:2", LIST("other:2", "walk:2") },
		{ "[ow][ta][hl]*%return", LIST("other%return", "walk%return") },
		{ "wa\\lk", LIST("walk") },
		{},
	};

	expect_meanings(probe_fixture(t, "place"), meanings);
}

static void lazy(struct test *t)
{
	const struct meaning meanings[] = {
		{ "twin@place_other.c;*sink?=value*", LIST("twin@place_other.c:3") },
		{ "twin;*calls.twin*", LIST("twin@place.c:2") },
		{ "sometimes;if(value%3==1)", LIST("sometimes:3") },
		{ "walk;sink[+-]=i;", LIST("walk:7") },
		{ "cloned;*high\\*scale*", LIST("cloned:3") },
		{ "inlined;sink^=5;", LIST("inlined:4") },
		{},
	};

	expect_meanings(probe_fixture(t, "place"), meanings);
}

/* The manual makes + special, so without its backslash the pattern may be refused. */
static void lazy_in_file_with_plus(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place");
	const struct wanted_event *line = EVENTS({ "*:e*", .at = LIST("walk:8") });

	expect_events(s, LIST("-D", "e=place.c;*total\\+=i*"), line);
	expect_events_or_refusal(s, LIST("-D", "e=place.c;*total+=i*"), line);
}

static void lazy_nested(struct test *t)
{
	const struct meaning meanings[] = {
		{ "inner;*call_out*", LIST("inner:3") },
		{ "middle;sink|=*", LIST("middle:8") },
		{ "nested.c;*sink-=own*", LIST("middle:3") },
		{ "host;sink=round;", LIST("host:8") },
		{ "nested.c;*inner(local)*", LIST("middle:7") },
		{ "middle;*inner(local)*", LIST("middle:7") },
		{ "nested.c;*middle(sink*", LIST("outer:3") },
		{},
	};

	expect_meanings(probe_fixture(t, "nested"), meanings);
}

static void any_file(struct test *t)
{
	const struct meaning meanings[] = {
		{ "twin@*", LIST("twin") },
		{ "walk@*:7", LIST("walk:7") },
		{},
	};

	expect_meanings(probe_fixture(t, "place"), meanings);
}

static void quoted(struct test *t)
{
	const struct meaning meanings[] = {
		{ "\"walk\":7", LIST("walk:7") },
		{ "twin@'place.c'", LIST("twin@place.c") },
		{},
	};

	expect_meanings(probe_fixture(t, "place"), meanings);
}

/* The line has no row of its own: only the inlined call tells of it. */
static void lazy_call(struct test *t)
{
	expect_events(probe_fixture(t, "shapes"), LIST("-D", "e=shapes.c;tick();"),
		      EVENTS({ "*:e", .at = LIST("in_loop:3") }));
}

static void lazy_no_match(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place");

	if (expect_events(s, LIST("-D", "walk;*sink+=i*"),
			  EVENTS({ "*:walk", .at = LIST("walk:7") })))
		expect_refused(s, LIST("-D", "walk;*absent*"));
}

/* With expect_only_first(), -D accepts the first text, and refuses each of the others. */
static void malformed(struct test *t)
{
	expect_only_first(probe_fixture(t, "place"), "-D",
			  LIST("walk@place.c:7", "walk:7x", "walk+1x", "walk:7+1", "walk:7;*",
			       "walk+4;*", "walk+4%return", "walk%return;*", "walk%ret",
			       "walk@place.c@place.c", "@place.c", "+4", "place.c;*absent*",
			       "place.c;sink", "WALK"));
}

static void by_symbols(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place_bare");

	expect_only_first(s, "-D",
			  LIST("walk+0", "walk+0x10000", "sink", "walk steps", "walk $vars"));
	expect_refused(s, LIST("-L", "walk"));
	expect_refused(s, LIST("-V", "walk"));
}

/* A uprobe's address is an offset in the file. */
static void address(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place");
	const struct symbol *walk = s ? test_function(t, s->object, "walk") : NULL;
	uint64_t offset = 0;
	const char *at;

	if (!walk || !must(t, !object_offset_of(s->object, walk->entry, &offset)))
		return;
	at = pool_printf(t->pool, "0x%" PRIx64, offset);
	expect_events(
		s,
		LIST("-D", at, "-D", pool_printf(t->pool, "own:in=%s a=%%ax:u8 $stack", at), "-D",
		     pool_printf(t->pool, "out=%s%%return $retval", at)),
		EVENTS({ pool_printf(t->pool, "probe_place:abs_%s", at + 2), .at = LIST("walk") },
		       { "own:in", .at = LIST("walk"), .arguments = "a=%ax:u8 $stack" },
		       { "probe_place:out*", .at = LIST("walk%return"), .arguments = "$retval" }));
	expect_refused(s, LIST("-D", pool_printf(t->pool, "%sg", at)));
	expect_refused(s, LIST("-D", pool_printf(t->pool, "%s steps", at)));
}

/* An = in a pattern is not the one after an event's name, nor is a dot that of a file's. */
static void unnamed(struct test *t)
{
	expect_events(probe_fixture(t, "place"),
		      LIST("-D", "walk;*sink+=i*", "-D", "sometimes;*calls.branch*", "-D",
			   "place.c;*total=steps;"),
		      EVENTS({ "*:walk", .at = LIST("walk:7", "walk:2") },
			     { "*:sometimes", .at = LIST("sometimes:4") }));
}

const struct test_case cases[] = {
	{ "numbers", numbers, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "globs", globs, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "lazy", lazy, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "lazy-unnamed", unnamed, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "lazy-in-file-with-plus", lazy_in_file_with_plus, .needs = NEED_PERF_DWARF,
	  .in_build = "gcc-O0" },
	{ "lazy-no-match", lazy_no_match, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "lazy-nested", lazy_nested, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "lazy-call-line", lazy_call, .needs = NEED_PERF_DWARF, .in_build = "clang-O2-fp-dwarf4" },
	{ "any-file", any_file, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "quoted", quoted, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "address", address, .needs = NEED_PERF_DWARF, .in_build = "gcc-O2-gold-nopie" },
	{ "symbols-only", by_symbols, .needs = NEED_PERF_DWARF, .in_build = "gcc-O2" },
	{ "malformed", malformed, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{},
};
