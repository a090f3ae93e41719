// SPDX-License-Identifier: GPL-2.0
/*
 * Probe points, lines and variables are right in nested inlined functions, in every version and
 * form of DWARF that the compilers write. The programs are builds of fixtures/nested.c.
 */
#include "probetest.h"

#define LINES "inner:4", "middle:3", "middle:8", "outer:4", "guest:4", "host:8"

static void placed(struct test *t)
{
	if (need_fixture(t, t->data))
		expect_locations(t, t->data,
				 LIST("inner", "middle", "outer", "host", "guest%return",
				      "nested.c:19", "middle@nested.c", LINES));
}

static void variables(struct test *t)
{
	if (need_fixture(t, t->data))
		expect_variables(probe_fixture(t, t->data), LIST("host", "middle", LINES),
				 (struct vars_options){});
}

static void inlined_and_not(struct test *t)
{
	expect_locations(t, "nested", LIST("guest"));
}

/* middle() and inner() begin at one address. Each has only its own. */
static void parameters(struct test *t)
{
	expect_events(probe_fixture(t, "nested"),
		      LIST("-D", "a=middle $params", "-D", "b=inner $params", "-D",
			   "c=host:8 $vars", "-D", "d=middle:8 local own"),
		      EVENTS(WANTED("*:a*", "middle", "*=* *=*"),
			     WANTED("*:b*", "inner", "depth=*"),
			     WANTED("*:c*", "host:8", "*=* *=* *=* *=*"),
			     WANTED("*:d*", "middle:8", "local=* own=*")));
}

/* The DWARF numbers the registers of i386 otherwise than those of x86-64. */
static void other_machine(struct test *t)
{
	if (need_fixture(t, "nested_i386"))
		expect_events(probe_fixture(t, "nested_i386"), LIST("-D", "host depth step->to"),
			      EVENTS(WANTED("*:host", "host", "depth=%ax:s32 to=+4(%dx):s32")));
}

static void listed(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "nested", "");

	expect_round_trip(s, LIST(LINES), false);
	/* The entry of an inlined copy is shown as the line that calls it. */
	if (expect_events(s, LIST("TAG:call_TAG=outer"), EVENTS(WANTED("TAG:call_TAG", "outer"))))
		expect_listed(s, "TAG:call_TAG", "host:3");
}

/* perf looks a name up in .debug_pubnames first. */
static void by_public_name(struct test *t)
{
	expect_locations(t, "place_pubnames", t->data);
}

#define ON(rows) .needs = NEED_PERF_DWARF, .builds = rows
#define BOTH(name, rows)                                \
	{ name ".points", placed, name, ON(rows) },     \
	{                                               \
		name ".vars", variables, name, ON(rows) \
	}

const struct test_case cases[] = {
	BOTH("nested", "gcc-O0 gcc-O2 clang-O2-fp-dwarf4"),
	BOTH("nested_dwarf2", "gcc-O2"),
	BOTH("nested_dwarf3", "gcc-O2 clang-O2-fp-dwarf4"),
	BOTH("nested_dwarf64", "gcc-O2"),

	BOTH("nested_type_units", "gcc-O2"),
	BOTH("nested_sections", "gcc-O2"),
	{ "nested.inlined-and-not", inlined_and_not, ON("gcc-O2 clang-O2-fp-dwarf4") },
	{ "nested.parameters", parameters, ON("gcc-O0") },
	{ "i386", other_machine, ON("gcc-O2") },
	{ "nested.list", listed, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .builds = "gcc-O0 buildid" },
	{ "pubnames.points", by_public_name, LIST("other", "twin@place.c", "twin@place_other.c"),
	  ON("gcc-O0") },
	{ "pubnames.namesakes", by_public_name, LIST("twin"), ON("gcc-O0") },
	{ "pubnames.lines", by_public_name, LIST("walk:7"), ON("gcc-O0") },
	{},
};
