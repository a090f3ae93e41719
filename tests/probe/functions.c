// SPDX-License-Identifier: GPL-2.0
/*
 * "perf probe -x FIXTURE -F [FILTER]" lists every function that the filter lets through, and no
 * name that it holds back or that the file does not have.
 *
 * expect_functions() takes the filter, and then the same as a glob with ksh's extensions, which
 * picks the expected names from the symbol table. perf may list any other symbol of the file that
 * fits. The build `stripped` has only .dynsym, and `buildid` has its symbols in a debug file.
 *
 * A row's third field is the fixture. place_bare is place without DWARF.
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
	expect_functions(probe_fixture(t, t->data), "t* & !*.*", "t*([!.])");
}

const struct test_case cases[] = {
	{ "default", by_default, "place", NEED_PERF, .builds = "gcc-O2 buildid" },
	{ "filter", filtered, "place", NEED_PERF, .builds = "gcc-O2" },
	{ "library", all, "libplace.so", NEED_PERF, .builds = "gcc-O2" },
	{ "library", by_default, "libplace.so", NEED_PERF, .builds = "stripped" },
	{ "symbols-only", all, "place_bare", NEED_PERF, .builds = "gcc-O2-lld-dwarf4" },
	{},
};
