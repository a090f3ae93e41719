// SPDX-License-Identifier: GPL-2.0
/*
 * What a probe fetches is what the program had. Each topic below is a probe that fixtures/data.c
 * names, and whose values it prints as it runs. For the topic "members" it has
 *
 *	hit("members", "members");
 *	REPORT(shape->tag), REPORT(shape->tilt), ...
 *
 * and so the case runs
 *
 *	perf probe -x data -a 'EVENT=members shape->tag shape->tilt ...'
 *	perf record -e EVENT data && perf script -F event,trace
 *
 * There must be a sample for each hit, with those values under their names, widths and signs.
 *
 * Unless a row says UNMERGED, the event that is recorded is a copy of perf's: see merged.h. A topic
 * runs only in the builds that differ in what it depends on.
 */
#include "probetest.h"

#include "arguments.h"

static const struct test_case topics[] = {
	/* In registers and on the stack; by the CFA from either CFI, and by a frame register. */
	{ "arguments",
	  .builds = "gcc-O0 gcc-O0-nopie-dwarf4 gcc-O2 gcc-O2-gold-nopie gcc-O2-debugframe "
		    "clang-O0-gold clang-O2-nopie-lld clang-O2-fp-dwarf4 user" },
	{ "narrow-negative", .builds = "gcc-O0-nopie-dwarf4" },
	{ "params", .builds = "gcc-O0 gcc-O2" },
	{ "only-vars", .builds = "gcc-O0" },
	{ "only-member", .builds = "gcc-O0" },
	{ "alias", .builds = "gcc-O0", .data = ADDED_ALONE },
	{ "retval", .builds = "gcc-O2 clang-O0-gold" },

	{ "members", .builds = "gcc-O0", .data = UNMERGED },
	{ "members", .builds = "gcc-O2-lld-dwarf4 clang-O2-nopie-lld user" },
	{ "pointer-array", .builds = "gcc-O2-gold-nopie clang-O0-gold", .data = ADDED_ALONE },
	{ "matrix", .builds = "gcc-O2", .data = ADDED_ALONE },
	{ "bit-fields", .builds = "gcc-O2 gcc-O2-lld-dwarf4", .data = ADDED_ALONE },
	{ "centred-bit-fields", .builds = "gcc-O0-nopie-dwarf4 clang-O2-fp-dwarf4" },

	{ "locals", .builds = "gcc-O0 gcc-O2 clang-O0-static-lld clang-O2-fp-dwarf4 user" },
	{ "vars", .builds = "gcc-O0-nopie-dwarf4 gcc-O2-debugframe" },
	{ "shadowed", .builds = "clang-O0-static-lld" },
	{ "sibling-blocks", .builds = "gcc-O0 gcc-O2" },
	{ "globals", .builds = "gcc-O2", .data = ADDED_ALONE },

	/* What an optimiser makes of a variable. */
	{ "constants", .builds = "gcc-O2-debugframe clang-O2-fp-dwarf4" },
	{ "computed", .builds = "gcc-O2-lld-dwarf4" },
	{ "inlined", .builds = "gcc-O0 gcc-O2 clang-O2-nopie-lld" },
	{ "optimised-out", .builds = "gcc-O2", .data = ADDED_ALONE },
	{},
};

/* "perf trace --no-syscalls -e EVENT data" has a printer of its own. */
static const struct test_case traced[] = {
	{ "arguments", .builds = "gcc-O0" },
	{ "members", .builds = "gcc-O0" },
	{ "retval", .builds = "gcc-O0", .data = UNMERGED },
	{ "locals", .builds = "gcc-O0" },
	{ "centred-bit-fields", .builds = "gcc-O0-nopie-dwarf4" },
	{ "narrow-negative", .builds = "gcc-O0-nopie-dwarf4" },
	{},
};

/* Without trace.show_zeros, it may leave out an argument that is 0. */
static const struct test_case zeros[] = { { "zeros", .builds = "gcc-O0", .data = UNMERGED }, {} };

void generate_cases(struct suite *suite)
{
	add_argument_cases(suite, "data", topics, PRINT_SCRIPT);
	add_argument_cases(suite, "data", traced, PRINT_TRACE);
	add_argument_cases(suite, "data", zeros, PRINT_TRACE_DEFAULTS);
}
