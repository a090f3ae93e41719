// SPDX-License-Identifier: GPL-2.0
/*
 * A perf with several unwinders or sources of lines falls back from one to the next without a word.
 * Here it is left only one of them, so each is tested, and none can stand in for another.
 */
#include "probetest.h"

static void chains_are_true(struct test *t)
{
	const char *const *argv = LIST(fixture_path(t, "chain"), "nested", "inlined-5", "inlined",
				       "clone", "callback", "signal", "steps");
	struct route *route = test_route(t);

	route->back_end = t->data;
	route->lines = starts_with(route->back_end, "lines-");
	expect_scene(t, &(struct scene){ .argv = argv, .shape = "*" });
}

/* The unwinders differ most at signals and at odd frames. */
static void frames_are_true(struct test *t)
{
	test_route(t)->back_end = t->data;
	expect_scene(t, &(struct scene){ .argv = LIST(fixture_path(t, "frames")), .shape = "*" });
}

#define ON(rows) NEED_OWN_DEBUG_FILES, .builds = (rows), .routes = "script.dwarf"
#define WHERE ON("gcc-O0 gcc-O2-gold-nopie clang-O2-fp-dwarf4")
/* Other layouts of the code and of its CFI. */
#define LAYOUTS ON("gcc-O2-lld-dwarf4 clang-O2-nopie-lld gcc-O2-debugframe debuglink")

const struct test_case cases[] = {
	{ "unwind-libdw", chains_are_true, "unwind-libdw", WHERE },
	{ "unwind-libunwind", chains_are_true, "unwind-libunwind", WHERE },
	{ "unwind-libunwind", chains_are_true, "unwind-libunwind", LAYOUTS },
	{ "unwind-libunwind-frames", frames_are_true, "unwind-libunwind", ON("gcc-O2") },
	{ "lines-libdw", chains_are_true, "lines-libdw", WHERE },
	{ "lines-llvm", chains_are_true, "lines-llvm", WHERE },
	{ "lines-libbfd", chains_are_true, "lines-libbfd", WHERE },
	{ "lines-addr2line", chains_are_true, "lines-addr2line", WHERE },
	{},
};
