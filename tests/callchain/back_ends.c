// SPDX-License-Identifier: GPL-2.0
/*
 * A perf with several unwinders or sources of lines falls back from one to the next without a word.
 * Here it is left only one of them, so each is tested, and none can stand in for another.
 *
 *	perf config unwind.style=libdw		(for "unwind-libdw")
 *	perf config addr2line.style=llvm	(for "lines-llvm")
 *	perf record --call-graph dwarf -e PROBE FIXTURE
 *	perf script
 *
 * The fixture prints the return addresses of each probed call. The chain must have just those, with
 * the names, offsets and inlined frames that the file has for them.
 */
#include "probetest.h"

static void expect_chains(struct test *t, const struct route *route, struct expectation expect)
{
	const char *const *argv = LIST(fixture_path(t, "chain"), "nested", "inlined-5", "inlined",
				       "clone", "callback", "signal", "steps");

	expect_scene(
		t, &(struct scene){ .argv = argv, .shape = "*", .route = route, .expect = expect });
}

static void unwinds(struct test *t)
{
	struct route route = *t->route;

	route.back_end = t->data;
	expect_chains(t, &route, (struct expectation){ 0 });
}

/* The unwinders differ most at signals and at odd frames, which fixtures/frames.c has. */
static void unwinds_odd_frames(struct test *t)
{
	struct route route = *t->route;

	route.back_end = t->data;
	expect_scene(t, &(struct scene){ .argv = LIST(fixture_path(t, "frames")),
					 .shape = "*",
					 .route = &route });
}

/* Each frame must also have the line that the file's line table gives it. */
static void gives_lines(struct test *t)
{
	struct route route = *t->route;

	route.back_end = t->data;
	route.script_options = LIST("-F", "pid,tid,event,ip,sym,symoff,dso,srcline");
	expect_chains(t, &route, (struct expectation){ .lines = true });
}

#define IN_THREE_BUILDS \
	.needs = NEED_OWN_DEBUG_FILES, .builds = "gcc-O0 gcc-O2-gold-nopie clang-O2-fp-dwarf4"

const struct test_case cases[] = {
	{ "unwind-libdw", unwinds, "unwind-libdw", .routes = "script.dwarf", IN_THREE_BUILDS },
	{ "unwind-libunwind", unwinds, "unwind-libunwind", .routes = "script.dwarf",
	  IN_THREE_BUILDS },
	/* Other layouts of the code and of its CFI. */
	{ "unwind-libunwind", unwinds, "unwind-libunwind", .routes = "script.dwarf",
	  .needs = NEED_OWN_DEBUG_FILES,
	  .builds = "gcc-O2-lld-dwarf4 clang-O2-nopie-lld gcc-O2-debugframe debuglink" },
	{ "unwind-libunwind-frames", unwinds_odd_frames, "unwind-libunwind",
	  .routes = "script.dwarf", .needs = NEED_OWN_DEBUG_FILES, .builds = "gcc-O2" },
	{ "lines-libdw", gives_lines, "lines-libdw", .routes = "script.dwarf", IN_THREE_BUILDS },
	{ "lines-llvm", gives_lines, "lines-llvm", .routes = "script.dwarf", IN_THREE_BUILDS },
	{ "lines-libbfd", gives_lines, "lines-libbfd", .routes = "script.dwarf", IN_THREE_BUILDS },
	{ "lines-addr2line", gives_lines, "lines-addr2line", .routes = "script.dwarf",
	  IN_THREE_BUILDS },
	{},
};
