// SPDX-License-Identifier: GPL-2.0
/*
 * For each function FUNC of fixtures/scopes.c, which has every shape of scope, and each line N of
 * it:
 *
 *	perf probe -x scopes -s SOURCES -L FUNC		numbers the lines that can be probed
 *	perf probe -x scopes -V FUNC:N			shows the variables that are in scope there
 *
 * The line table and the DWARF's scopes have the right answers.
 */
#include "probetest.h"

#include "points.h"

static void lines_agree(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "scopes");

	for (const char *const *function = t->data; *function; function++)
		expect_lines(s, *function);
}

static void variables_agree(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "scopes");

	expect_variables(s, all_points(s, "scopes.c"), (struct vars_options){});
}

/* A wildcard goes on past an inline function that has no copy. */
static void past_absent(struct test *t)
{
	expect_events(probe_fixture(t, "scopes"), LIST("-D", "idle_* value"),
		      EVENTS({ "*:idle_kept", .at = LIST("idle_kept"),
			       .arguments = "value=<value>:s64" }));
}

const struct test_case cases[] = {
	{ "lines", lines_agree,
	  LIST("siblings", "bare_blocks", "in_switch", "in_expression", "with_statics",
	       "with_cleanup", "inlines_in_blocks", "scattered"),
	  .needs = NEED_PERF_DWARF, .builds = "gcc-O0 gcc-O2 clang-O2-fp-dwarf4" },
	{ "vars", variables_agree, .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O0 gcc-O2 clang-O2-fp-dwarf4" },
	{ "no-copy-left", past_absent, .needs = NEED_PERF_DWARF, .builds = "gcc-O2" },
	{},
};
