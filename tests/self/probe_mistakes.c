// SPDX-License-Identifier: GPL-2.0
/* Cases for probe_mistakes.bats. All but the last three of the table have a typing mistake. */
#include "probetest.h"

#include "../probe/arguments.h"
#include "../probe/hits.h"
#include "../probe/points.h"

static void function(struct test *t)
{
	expect_locations(t, "place", LIST("plain", "twni"));
}

static void not_function(struct test *t)
{
	expect_locations(t, "place", LIST("plain", "sink"));
}

static void meaning(struct test *t)
{
	const struct meaning meanings[] = { { "wl?k", LIST("wlak") }, {} };

	expect_meanings(probe_fixture(t, "place"), meanings);
}

static void file(struct test *t)
{
	expect_locations(t, "place", LIST("plain", "twin@plcae.c"));
}

static void other_file(struct test *t)
{
	expect_locations(t, "place", LIST("plain", "walk@place_other.c"));
}

static void line(struct test *t)
{
	expect_locations(t, "place", LIST("plain", "walk:70"));
}

static void empty_line(struct test *t)
{
	expect_locations(t, "place", LIST("plain", "walk:3"));
}

static void variable(struct test *t)
{
	expect_variables(probe_fixture(t, "place"), LIST("walk"),
			 (struct vars_options){ .filter = "totla", .passes = LIST("totla") });
}

static void argument(struct test *t)
{
	expect_events(probe_fixture(t, "place"), LIST("-D", "walk:7 steps"),
		      EVENTS({ "*", .at = LIST("walk:7"), .arguments = "steps=<stpes>:s32" }));
}

static void filter(struct test *t)
{
	expect_functions(probe_fixture(t, "place"), "wlak", "wlak");
}

static void prefix(struct test *t)
{
	symbols_like(probe_fixture(t, "place"), LIST("twin", "clonde"));
}

static void count(struct test *t)
{
	expect_hits(t, "place", LIST("twni"), MERGED_EVENT);
}

static void dropped(struct test *t)
{
	expect_locations(t, "place_layout", LIST("constant", "discarded"));
}

static void stripped(struct test *t)
{
	expect_locations(t, "libplace.so", LIST("calls_exported", "candidate", "candidate:2"));
}

static void steps(struct test *t)
{
	expect_steps(probe_copy(t, "names", ""),
		     STEPS({ LIST("walk_TAG:3"), ACCEPTED, "probe_TAG:walk_TAG_L3" },
			   { LIST("walk_TAG:3"), REFUSED, NULL }));
}

const struct test_case cases[] = {
	{ "not-function", not_function, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "function", function, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "meaning", meaning, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "file", file, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "other-file", other_file, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "line", line, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "empty-line", empty_line, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "variable", variable, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "argument", argument, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "filter", filter, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "prefix", prefix, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "count", count, .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0" },
	{ "dropped", dropped, .needs = NEED_PERF_DWARF, .in_build = "gcc-O2" },
	{ "stripped", stripped, .needs = NEED_PERF_DWARF, .in_build = "stripped" },
	{ "steps", steps, .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0" },
	{},
};

void generate_cases(struct suite *suite)
{
	static const struct test_case topic[] = { { "memebrs", .builds = "gcc-O0" },
						  { "params", .builds = "gcc-O0" },
						  {} };
	static const struct test_case marker[] = { { "semaphor", .builds = "gcc-O0" }, {} };

	add_argument_cases(suite, "data", topic, PRINT_SCRIPT);
	add_argument_cases(suite, "sdt", marker, PRINT_SCRIPT);
}
