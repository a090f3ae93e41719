// SPDX-License-Identifier: GPL-2.0
/*
 * Backtraces and their source lines are true where the DWARF is misleading or sparse: beside a long
 * function that the linker discarded, in a coroutine, and in an inlined function of C++ that has no
 * linkage name, as those of Fortran have none.
 *
 *	perf record --call-graph dwarf -e PROBE FIXTURE
 *	perf script --max-stack 3 -F pid,tid,event,ip,sym,symoff,dso,srcline
 *
 * The fixture prints the return addresses of each probed call, under the name of its shape. The
 * chain must have just those, with the names and lines that the file has for its live code.
 */
#include "probetest.h"

static void expect_shape(struct test *t, const char *program, const char *shape)
{
	struct route route = *t->route;

	route.script_options = LIST("-F", "pid,tid,event,ip,sym,symoff,dso,srcline");
	/* Each chain has main() as its third frame. What follows may have no lines to compare. */
	route.max_stack = 3;
	if (need_fixture(t, program))
		expect_scene(t, &(struct scene){ .argv = LIST(fixture_path(t, program)),
						 .shape = shape,
						 .route = &route,
						 .expect = { .depth = 3, .lines = true } });
}

static void beside_discarded(struct test *t)
{
	t->tags = "discarded-overlap";
	expect_shape(t, t->data, "live");
}

static void in_coroutine(struct test *t)
{
	expect_shape(t, "coroutine", "resumed");
}

static void static_inlined(struct test *t)
{
	t->tags = "no-linkage-name";
	expect_shape(t, "coroutine", "static-inlined");
}

const struct test_case cases[] = {
	{ "beside-discarded", beside_discarded, "discarded", .routes = "script.dwarf",
	  .needs = NEED_OWN_DEBUG_FILES, .builds = "gcc-O0-nopie-dwarf4" },
	/*
	 * Here rows of the discarded function lie between those of the live ones. In the same
	 * batch, its probe would need a further event, and so a teardown.
	 */
	{ "among-discarded-lines", beside_discarded, "discarded_lines", .routes = "script.dwarf",
	  .needs = NEED_OWN_DEBUG_FILES, .builds = "gcc-O0-nopie-dwarf4", .batch = "lines" },
	{ "coroutine", in_coroutine, .routes = "script.dwarf", .needs = NEED_OWN_DEBUG_FILES,
	  .builds = "gcc-O2" },
	{ "static-inlined", static_inlined, .routes = "script.dwarf", .needs = NEED_OWN_DEBUG_FILES,
	  .builds = "gcc-O2" },
	{},
};
