// SPDX-License-Identifier: GPL-2.0
/*
 * A filter of "perf probe -x FIXTURE -F FILTER" or "-V POINT --filter FILTER" means what
 * perf-probe(1) says, and a malformed one is refused.
 *
 * expect_functions() takes the filter, and then the same for fnmatch(): -F must list just those
 * functions of the symbol table.
 */
#include <string.h>

#include "probetest.h"

static void operators(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place");

	expect_functions(s, "walk|other|rare", "@(walk|other|rare)");
	expect_functions(s, "walk | ?are & r*", "@(walk|rare)");
	expect_functions(s, "r* & ?are | walk", "@(walk|rare)");
	expect_functions(s, "(walk | ?are) & r*", "rare");
	expect_functions(s, "?are & !(bare | walk)", "rare");
	expect_functions(s, " !!walk ", "walk");
	expect_functions(s, "!b* & ?are", "rare");
	expect_functions(s, "((w*) & (*k | *x))", "w*[kx]");
}

static void classes(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place");

	expect_functions(s, "[a-c]are | [r-z]alk", "@(bare|walk)");
	expect_functions(s, "[!a-q]are", "rare");
	expect_functions(s, "[rb-]are", "[rb]are");
	expect_functions(s, "wal | walk? | WALK | **ther", "*ther");
}

/* No probe can be put on a stub. */
static void no_stubs(struct test *t)
{
	const struct outcome *outcome = perf_probe(probe_fixture(t, "place"), LIST("-F"));

	if (perf_succeeded(t, outcome, "perf probe -F"))
		check_as(t, strstr(outcome->out, "plain\n") && !strstr(outcome->out, "@plt"),
			 "funcs.extra", "-F lists stubs by default, or no function\n%s",
			 outcome->out);
}

/* Of the variables at the two points, -V shows only those in .passes. */
static void negated(struct test *t)
{
	expect_variables(probe_fixture(t, "data"), LIST("scalars", "others"),
			 (struct vars_options){ .filter = "!far_* & *32 | size",
						.passes = LIST("s32", "u32", "size") });
}

static void externs(struct test *t)
{
	expect_variables(probe_fixture(t, "data"), LIST("scalars", "others"),
			 (struct vars_options){ .externs = true,
						.filter = "hidden | s8",
						.passes = LIST("hidden", "s8") });
}

/* -F accepts the first, and refuses each of the others. */
static void malformed(struct test *t)
{
	expect_only_first(
		probe_fixture(t, "place"), "-F",
		LIST("(walk | rare)", "(walk | rare", "walk)", "walk |", "& walk", "walk rare"));
}

const struct test_case cases[] = {
	{ "operators", operators, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "classes", classes, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "no-stubs", no_stubs, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "vars.negated", negated, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "vars.externs", externs, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "malformed", malformed, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{},
};
