// SPDX-License-Identifier: GPL-2.0
/*
 * "perf probe -x FILE -s SOURCES -D POINT" is not misled by what linkers do: code in a segment of
 * its own, discarded code whose DWARF remains, and a shared library's symbol versions, IFUNCs,
 * aliases and PLT stubs. For each point, it prints the addresses that the symbols and the DWARF
 * have, and no other.
 *
 * expect_refusals() takes any point that perf must accept, and then those that it must refuse.
 *
 * EVENTS() is all that -D prints, or else all that uprobe_events then has of the file.
 */
#include "probetest.h"

static void in_program(struct test *t)
{
	expect_locations(t, "place_layout", t->data);
}

static void in_library(struct test *t)
{
	expect_locations(t, "libplace.so", t->data);
}

static void discarded(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place_layout");

	expect_locations_in(s, LIST("survivor", "survivor:3", "constant"));
	expect_refusals(s, NULL, LIST("discarded", "discarded:3"));
}

/* With an argument, perf cannot fall back on the symbols. <value> is where the DWARF has it. */
static void discarded_among_matches(struct test *t)
{
	expect_events(
		probe_fixture(t, "place_layout"), LIST("-D", "e=sibling_* value"),
		EVENTS({ "*:e", .at = LIST("sibling_kept"), .arguments = "value=<value>:s32" }));
}

static void plt(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "libplace.so");

	expect_locations_in(s, LIST("exported", "exported%return", "calls_exported"));
	expect_refusals(s, NULL, LIST("imported"));
}

static void named_version(struct test *t)
{
	expect_locations(t, "libplace.so", LIST("versioned\\@\\@PLACE_2"));
	expect_refusals(probe_fixture(t, "libplace.so"), "versioned\\@PLACE_1",
			LIST("versioned\\@PLACE_3"));
}

static const char libraries[] = "gcc-O2 gcc-O2-lld-dwarf4 stripped buildid";

const struct test_case cases[] = {
	{ "far", in_program, LIST("faraway", "faraway:3", "faraway%return", "constant"),
	  .needs = NEED_PERF_DWARF, .builds = "gcc-O0-nopie-dwarf4 gcc-O2" },
	{ "discarded", discarded, .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O0-nopie-dwarf4 gcc-O2 gcc-O2-lld-dwarf4" },
	{ "discarded-match", discarded_among_matches, .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2" },
	{ "exports", in_library, LIST("calls_exported", "public_name", "public_name%return"),
	  .needs = NEED_PERF_DWARF, .builds = libraries },
	{ "plt", plt, .needs = NEED_PERF_DWARF, .builds = libraries },
	{ "plt-got", in_library, LIST("pointed_to"), .needs = NEED_PERF_DWARF,
	  .builds = libraries },
	{ "ifunc", in_library, LIST("chosen", "calls_exported"), .needs = NEED_PERF_DWARF,
	  .builds = libraries },
	{ "default-version", in_library, LIST("versioned", "versioned%return", "retired"),
	  .needs = NEED_PERF_DWARF, .builds = libraries },
	{ "named-version", named_version, .needs = NEED_PERF_DWARF, .builds = libraries },
	{},
};
