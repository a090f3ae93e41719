// SPDX-License-Identifier: GPL-2.0
/*
 * "perf probe -x FIXTURE -F [FILTER]" lists every function that the filter lets through, and no
 * name that it holds back or that the file does not have.
 *
 * expect_functions() takes the filter, and then the same for fnmatch(), which picks the expected
 * names from the symbol table. A row's third field is the fixture.
 */
#include "probetest.h"

static void by_default(struct test *t)
{
	expect_functions(probe_fixture(t, t->data), NULL, "[!_]*");
}

static void all(struct test *t)
{
	expect_functions(probe_fixture(t, t->data), "*", "*");
}

static void filtered(struct test *t)
{
	expect_functions(probe_fixture(t, "place"), "t* & !*.*", "t*([!.])");
}

const struct test_case cases[] = {
	{ "default", by_default, "place", NEED_PERF, .builds = "gcc-O2 buildid" },
	{ "filter", filtered, NULL, NEED_PERF, .builds = "gcc-O2" },
	{ "library", all, "libplace.so", NEED_PERF, .builds = "gcc-O2" },
	{ "library", by_default, "libplace.so", NEED_PERF, .builds = "stripped" },
	{ "symbols-only", all, "place_bare", NEED_PERF, .builds = "gcc-O2-lld-dwarf4" },
	{},
};
