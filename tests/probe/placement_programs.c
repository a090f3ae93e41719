// SPDX-License-Identifier: GPL-2.0
/*
 * "perf probe -x FILE -s SOURCES -D POINT" is right about what compilers and linkers make of real
 * programs: long discarded functions, folded ones, versions for each CPU, coroutines, basic-block
 * sections, a file that was rewritten after linking, and DWARF that is compressed with zstd. For
 * each point, it prints the addresses that the symbols and the DWARF have, and no other.
 *
 * expect_refusals() takes a point that perf must accept, and then those that it must refuse.
 */
#include "probetest.h"

static void discarded_function(struct test *t)
{
	expect_refusals(probe_fixture(t, "discarded"), "leaf", LIST("unused", "never_runs"));
}

/* Line 59 is unused:8. */
static void discarded_line(struct test *t)
{
	expect_refusals(probe_fixture(t, "discarded"), "leaf",
			LIST("unused:8", "discarded.c:59", "never_runs:2"));
}

static void beside_discarded(struct test *t)
{
	expect_locations(t, "discarded", LIST("leaf:3", "passage", "passage:3", "branch%return"));
}

/* perf probe --add POINT, and then --list must show that POINT. */
static void listed_beside_discarded(struct test *t)
{
	expect_round_trip(probe_copy(t, "discarded", ""), LIST("leaf:3", "branch:2"),
			  ADD_AS_LISTED);
}

static void folded(struct test *t)
{
	expect_locations(t, "folded", t->data);
}

static void versions(struct test *t)
{
	expect_locations(t, "versions", t->data);
}

static void coroutine(struct test *t)
{
	expect_locations(t, "coroutine", t->data);
}

static void blocks(struct test *t)
{
	expect_locations(t, "blocks", t->data);
}

/*
 * Even -D leaves a copy of the first file in the build-id cache, where the second one's would be.
 */
static void same_build_id(struct test *t)
{
	const struct probe_session *first = probe_fixture(t, "original");
	struct probe_session *second = probe_fixture(t, "rewritten");

	if (!first || !second)
		return;
	second->perf = first->perf;
	expect_locations_in(first, LIST("enter"));
	t->tags = "cached-twin";
	expect_locations_in(second, t->data);
}

/* The same with an empty cache. */
static void rewritten(struct test *t)
{
	expect_locations(t, "rewritten", t->data);
}

/* Our libelf may not read zstd. So the session has the plain file open, and perf finds its twin. */
static void zstd(struct test *t)
{
	const char *path = pool_printf(t->pool, "%s/place", test_folder(t));
	const struct probe_session *s = NULL;

	t->tags = "zstd";
	if (need_fixture(t, "place_zstd") && test_copy(t, fixture_path(t, "place"), path))
		s = probe_file(t, path, suite_file(t->pool, "fixtures/src"));
	if (s && test_copy(t, fixture_path(t, "place_zstd"), path))
		expect_locations_in(s, LIST("plain", "inlined", "walk:7"));
}

static const char discarding[] = "gcc-O0-nopie-dwarf4 gcc-O2-gold-nopie clang-O2-fp-dwarf4";
/* In the first, gcc folds the functions. In the others, the linker does. */
static const char folding[] = "gcc-O2 gcc-O2-gold-nopie gcc-O2-lld-dwarf4";

const struct test_case cases[] = {
	{ "discarded-function", discarded_function, .needs = NEED_PERF_DWARF,
	  .builds = discarding },
	{ "discarded-line", discarded_line, .needs = NEED_PERF_DWARF, .builds = discarding },
	{ "beside-discarded", beside_discarded, .needs = NEED_PERF_DWARF, .builds = discarding },
	{ "beside-discarded-list", listed_beside_discarded, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .builds = "gcc-O0-nopie-dwarf4" },

	{ "folded", folded, LIST("credit", "refund"), .needs = NEED_PERF_DWARF, .builds = folding },
	{ "folded-return", folded, LIST("credit%return", "refund%return"), .needs = NEED_PERF_DWARF,
	  .builds = folding },
	/* Lines 5 and 12 declare the two. */
	{ "folded-line", folded, LIST("credit:3", "refund:3", "folded.c:5", "folded.c:12"),
	  .needs = NEED_PERF_DWARF, .builds = "gcc-O2 gcc-O2-gold-nopie clang-O2-nopie-lld" },

	{ "versions", versions, LIST("count_bits"), .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2 clang-O2-fp-dwarf4" },
	{ "versions-return", versions, LIST("count_bits%return"), .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2 clang-O2-fp-dwarf4" },
	{ "versions-line", versions, LIST("count_bits:3"), .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2 clang-O2-fp-dwarf4" },

	{ "coroutine", coroutine, LIST("countdown"), .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2 clang-O2-fp-dwarf4" },
	{ "coroutine-line", coroutine, LIST("countdown:2", "countdown:6", "coroutine.cc:52"),
	  .needs = NEED_PERF_DWARF, .builds = "gcc-O2 clang-O2-fp-dwarf4" },

	{ "blocks", blocks, LIST("route", "route%return"), .needs = NEED_PERF_DWARF,
	  .builds = "clang-O2-fp-dwarf4 clang-O2-nopie-lld" },
	{ "blocks-inside", blocks, LIST("route:5", "tally"), .needs = NEED_PERF_DWARF,
	  .builds = "clang-O2-fp-dwarf4 clang-O2-nopie-lld" },

	{ "same-build-id", same_build_id, LIST("enter", "enter:3", "enter%return"),
	  .needs = NEED_PERF_DWARF, .builds = "gcc-O0-nopie-dwarf4" },
	{ "rewritten", rewritten, LIST("enter", "enter:3", "enter%return"),
	  .needs = NEED_PERF_DWARF, .builds = "gcc-O0-nopie-dwarf4" },
	{ "zstd", zstd, .needs = NEED_PERF_DWARF, .builds = "gcc-O0" },
	{},
};
