// SPDX-License-Identifier: GPL-2.0
/* A filter of perf probe -F or -V means what perf-probe(1) says, and a malformed one is refused. */
#include <string.h>

#include "probetest.h"

/* Pairs of a filter and the same for fnmatch(). */
static void functions(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place");

	for (const char *const *pair = t->data; *pair; pair += 2)
		expect_functions(s, pair[0], pair[1]);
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

static void variables(struct test *t)
{
	expect_variables(probe_fixture(t, "data"), LIST("scalars", "others"),
			 *(const struct vars_options *)t->data);
}

static void malformed(struct test *t)
{
	expect_only_first(probe_fixture(t, "place"), "-F", t->data);
}

#define O0 .needs = NEED_PERF_DWARF, .in_build = "gcc-O0"
#define VARS(...) (&(const struct vars_options){ __VA_ARGS__ })

const struct test_case cases[] = {
	{ "operators", functions,
	  LIST("walk|other|rare", "@(walk|other|rare)", "walk | ?are & r*", "@(walk|rare)",
	       "r* & ?are | walk", "@(walk|rare)", "(walk | ?are) & r*", "rare",
	       "?are & !(bare | walk)", "rare", " !!walk ", "walk", "!b* & ?are", "rare",
	       "((w*) & (*k | *x))", "w*[kx]"),
	  O0 },
	{ "classes", functions,
	  LIST("[a-c]are | [r-z]alk", "@(bare|walk)", "[!a-q]are", "rare", "[rb-]are", "[rb]are",
	       "wal | walk? | WALK | **ther", "*ther"),
	  O0 },
	{ "no-stubs", no_stubs, O0 },
	{ "vars.negated", variables,
	  VARS(.filter = "!far_* & *32 | size", .passes = LIST("s32", "u32", "size")), O0 },
	{ "vars.externs", variables,
	  VARS(.externs = true, .filter = "hidden | s8", .passes = LIST("hidden", "s8")), O0 },
	{ "malformed", malformed,
	  LIST("(walk | rare)", "(walk | rare", "walk)", "walk |", "& walk", "walk rare"), O0 },
	{},
};
