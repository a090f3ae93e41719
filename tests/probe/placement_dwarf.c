// SPDX-License-Identifier: GPL-2.0
/*
 * Probe points, lines and variables are right in nested inlined functions, in every version and
 * form of DWARF that the compilers write. A row names a build of fixtures/nested.c, or gives the
 * points.
 *
 *	perf probe -x PROGRAM -s SOURCES -D POINT	has a probe in each copy that the DWARF has
 *	perf probe -x PROGRAM -s SOURCES -V POINT	shows the variables that it has there
 *
 * In an expected argument, <variable> is where the DWARF has it, such as -24(%bp).
 *
 * EVENTS() is all that -D prints, or else all that uprobe_events then has of the file.
 */
#include "probetest.h"

static void placed(struct test *t)
{
	expect_locations(t, t->data,
			 LIST("inner", "middle", "outer", "host", "guest%return", "nested.c:19",
			      "middle@nested.c", "inner:4", "middle:3", "middle:8", "outer:4",
			      "guest:4", "host:8"));
}

static void variables(struct test *t)
{
	expect_variables(probe_fixture(t, t->data),
			 LIST("host", "middle", "inner:4", "middle:3", "middle:8", "outer:4",
			      "guest:4", "host:8"),
			 (struct vars_options){});
}

static void inlined_and_not(struct test *t)
{
	expect_locations(t, "nested", LIST("guest"));
}

/*
 * middle() and inner() begin at one address, and each has only its own parameters. The type of
 * the pointer depends on the compiler, and on what perf knows of the kernel.
 */
static void parameters(struct test *t)
{
	const struct wanted_event wanted[] = {
		{ "*:a*", .at = LIST("middle"), .arguments = "depth=<depth>:s64 own=<own>:s64",
		  .any_order = true },
		{ "*:b*", .at = LIST("inner"), .arguments = "depth=<depth>:s64" },
		{ "*:c*", .at = LIST("host:8"),
		  .arguments = "depth=<depth>:s64 step=<step>* i=<i>:s32 round=<round>:s64",
		  .any_order = true },
		{ "*:d*", .at = LIST("middle:8"), .arguments = "local=<local>:s64 own=<own>:s64" },
		{},
	};

	expect_events(probe_fixture(t, "nested"),
		      LIST("-D", "a=middle $params", "-D", "b=inner $params", "-D",
			   "c=host:8 $vars", "-D", "d=middle:8 local own"),
		      wanted);
}

/* The DWARF numbers the registers of i386 otherwise than those of x86-64. */
static void other_machine(struct test *t)
{
	expect_events(probe_fixture(t, "nested_i386"), LIST("-D", "host depth step->to"),
		      EVENTS({ "*:host", .at = LIST("host"),
			       .arguments = "depth=%ax:s32 to=+4(%dx):s32" }));
}

/* After --add, --list gives each line back. */
static void listed(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "nested", "");

	expect_round_trip(s,
			  LIST("inner:4", "middle:3", "middle:8", "outer:4", "guest:4", "host:8"),
			  ADD_AS_LISTED);
	/* The entry of an inlined copy is shown as the line that calls it. */
	if (expect_added(s, "outer", "TAG:call_TAG", NAME_GIVEN))
		expect_listed(s, "TAG:call_TAG", "host:3");
}

/* perf looks a name up in .debug_pubnames first. */
static void by_public_name(struct test *t)
{
	expect_locations(t, "place_pubnames", t->data);
}

const struct test_case cases[] = {
	{ "nested.points", placed, "nested", .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O0 gcc-O2 clang-O2-fp-dwarf4" },
	{ "nested.vars", variables, "nested", .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O0 gcc-O2 clang-O2-fp-dwarf4" },
	{ "nested_dwarf2.points", placed, "nested_dwarf2", .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2" },
	{ "nested_dwarf2.vars", variables, "nested_dwarf2", .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2" },
	{ "nested_dwarf3.points", placed, "nested_dwarf3", .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2 clang-O2-fp-dwarf4" },
	{ "nested_dwarf3.vars", variables, "nested_dwarf3", .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2 clang-O2-fp-dwarf4" },
	{ "nested_dwarf64.points", placed, "nested_dwarf64", .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2" },
	{ "nested_dwarf64.vars", variables, "nested_dwarf64", .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2" },
	{ "nested_type_units.points", placed, "nested_type_units", .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2" },
	{ "nested_type_units.vars", variables, "nested_type_units", .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2" },
	{ "nested_sections.points", placed, "nested_sections", .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2" },
	{ "nested_sections.vars", variables, "nested_sections", .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2" },
	{ "nested.inlined-and-not", inlined_and_not, .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2 clang-O2-fp-dwarf4" },
	{ "nested.parameters", parameters, .needs = NEED_PERF_DWARF, .builds = "gcc-O0" },
	{ "i386", other_machine, .needs = NEED_PERF_DWARF, .builds = "gcc-O2" },
	{ "nested.list", listed, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .builds = "gcc-O0 buildid" },
	{ "pubnames.points", by_public_name, LIST("other", "twin@place.c", "twin@place_other.c"),
	  .needs = NEED_PERF_DWARF, .builds = "gcc-O0" },
	{ "pubnames.namesakes", by_public_name, LIST("twin"), .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O0" },
	{ "pubnames.lines", by_public_name, LIST("walk:7"), .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O0" },
	{},
};
