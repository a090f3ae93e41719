// SPDX-License-Identifier: GPL-2.0
/* Each way to write a probe point means what perf-probe(1) says, and a malformed one is refused. */
#include <inttypes.h>

#include "probetest.h"

static void placed(struct test *t)
{
	expect_locations(t, "place", t->data);
}

static void in_nested(struct test *t)
{
	expect_locations(t, "nested", t->data);
}

/* The line has no row of its own: only the inlined call tells of it. */
static void lazy_call(struct test *t)
{
	expect_events(probe_fixture(t, "shapes"), LIST("-D", "e=shapes.c;tick();"),
		      EVENTS(WANTED("*:e", "in_loop:3")));
}

static void malformed(struct test *t)
{
	expect_only_first(probe_fixture(t, "place"), "-D", t->data);
}

static void by_symbols(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place_bare");

	expect_only_first(s, "-D", t->data);
	expect_refused(s, LIST("-L", "walk"));
	expect_refused(s, LIST("-V", "walk"));
}

/* A uprobe's address is an offset in the file. */
static void address(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place");
	const struct symbol *walk = s ? symbol_find(s->object, "walk") : NULL;
	uint64_t offset = 0;
	const char *at;

	if (!s || !must(t, walk && !object_offset_of(s->object, walk->entry, &offset)))
		return;
	at = pool_printf(t->pool, "0x%" PRIx64, offset);
	expect_events(s,
		      LIST("-D", at, "-D", pool_printf(t->pool, "own:in=%s a=%%ax:u8 $stack", at),
			   "-D", pool_printf(t->pool, "out=%s%%return $retval", at)),
		      EVENTS(WANTED(pool_printf(t->pool, "probe_place:abs_%s", at + 2), "walk"),
			     WANTED("own:in", "walk", "a=%ax:u8 $stack"),
			     WANTED("probe_place:out*", "walk%return", "$retval")));
	expect_refused(s, LIST("-D", pool_printf(t->pool, "%sg", at)));
	expect_refused(s, LIST("-D", pool_printf(t->pool, "%s steps", at)));
}

/* An = in a pattern is not the one after an event's name, nor is a dot that of a file's. */
static void unnamed(struct test *t)
{
	expect_events(
		probe_fixture(t, "place"),
		LIST("-D", "walk;*sink+=i*", "-D", "sometimes;*calls.branch*", "-D",
		     "place.c;*total=steps;"),
		EVENTS(WANTED("*:walk", "walk:7 walk:2"), WANTED("*:sometimes", "sometimes:4")));
}

#define IN(row) .needs = NEED_PERF_DWARF, .in_build = (row)

const struct test_case cases[] = {
	{ "numbers", placed,
	  LIST("walk:0xa means walk:10", "walk:7@place.c means walk:7", "walk+0x0 means walk",
	       "twin:3@place_other.c means twin@place_other.c:3",
	       "other%return@place_other.c means other%return"),
	  IN("gcc-O0") },
	{ "globs", placed,
	  LIST("[v-x]alk means walk", "*tcold means hotcold", "o*h*r means other",
	       "[!b]are means rare", "w?lk:7 means walk:7", "[ow][ta][hl]*:2 means other:2 walk:2",
	       "[ow][ta][hl]*%return means other%return walk%return", "wa\\lk means walk"),
	  IN("gcc-O0") },
	{ "lazy", placed,
	  LIST("twin@place_other.c;*sink?=value* means twin@place_other.c:3",
	       "twin;*calls.twin* means twin@place.c:2",
	       "sometimes;if(value%3==1) means sometimes:3", "walk;sink[+-]=i; means walk:7",
	       "cloned;*high\\*scale* means cloned:3", "inlined;sink^=5; means inlined:4"),
	  IN("gcc-O0") },
	{ "lazy-unnamed", unnamed, IN("gcc-O0") },
	{ "lazy-in-file-with-plus", placed, LIST("place.c;*total+=i* means walk:8"), IN("gcc-O0") },
	{ "lazy-no-match", malformed, LIST("walk;*sink*", "walk;*absent*"), IN("gcc-O0") },
	{ "lazy-nested", in_nested,
	  LIST("inner;*call_out* means inner:3", "middle;sink|=* means middle:8",
	       "nested.c;*sink-=own* means middle:3", "host;sink=round; means host:8",
	       "nested.c;*inner(local)* means middle:7", "middle;*inner(local)* means middle:7",
	       "nested.c;*middle(sink* means outer:3"),
	  IN("gcc-O0") },
	{ "lazy-call-line", lazy_call, IN("clang-O2-fp-dwarf4") },
	{ "any-file", placed, LIST("twin@* means twin", "walk@*:7 means walk:7"), IN("gcc-O0") },
	{ "quoted", placed, LIST("\"walk\":7 means walk:7", "twin@'place.c' means twin@place.c"),
	  IN("gcc-O0") },
	{ "address", address, IN("gcc-O2-gold-nopie") },
	{ "symbols-only", by_symbols,
	  LIST("walk+0", "walk+0x10000", "sink", "walk steps", "walk $vars"), IN("gcc-O2") },
	{ "malformed", malformed,
	  LIST("walk@place.c:7", "walk:7x", "walk+1x", "walk:7+1", "walk:7;*", "walk+4;*",
	       "walk+4%return", "walk%return;*", "walk%ret", "walk@place.c@place.c", "@place.c",
	       "+4", "place.c;*absent*", "place.c;sink", "WALK"),
	  IN("gcc-O0") },
	{},
};
