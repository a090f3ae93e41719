// SPDX-License-Identifier: GPL-2.0
/*
 * What a probe fetches is what the program had. fixtures/data.c says where to probe and what to
 * fetch, and then reports each value; perf probe adds the event, perf record runs the program, and
 * perf script or perf trace must print those values, with their names, widths and signs.
 *
 * Each recorded event costs the kernel a teardown, so a topic runs only on the rows that differ in
 * what it depends on.
 */
#include "probetest.h"

static const struct topic topics[] = {
	/* In registers and on the stack; by the CFA from either CFI, and by a frame register. */
	{ "arguments", "gcc-O0 gcc-O0-nopie-dwarf4 gcc-O2 gcc-O2-gold-nopie gcc-O2-debugframe "
		       "clang-O0-gold clang-O2-nopie-lld clang-O2-fp-dwarf4 user" },
	{ "narrow-negative", "gcc-O0-nopie-dwarf4" },
	{ "params", "gcc-O0 gcc-O2" },
	{ "only-vars", "gcc-O0" },
	{ "only-member", "gcc-O0" },
	{ "alias", "gcc-O0" },
	{ "retval", "gcc-O2 clang-O0-gold" },

	{ "members", "gcc-O0 gcc-O2-lld-dwarf4 clang-O2-nopie-lld user" },
	{ "pointer-array", "gcc-O2-gold-nopie clang-O0-gold" },
	{ "matrix", "gcc-O2" },
	{ "bit-fields", "gcc-O2 gcc-O2-lld-dwarf4" },
	{ "centred-bit-fields", "gcc-O0-nopie-dwarf4 clang-O2-fp-dwarf4" },

	{ "locals", "gcc-O0 gcc-O2 clang-O0-static-lld clang-O2-fp-dwarf4 user" },
	{ "vars", "gcc-O0-nopie-dwarf4 gcc-O2-debugframe" },
	{ "shadowed", "clang-O0-static-lld" },
	{ "sibling-blocks", "gcc-O0 gcc-O2" },
	{ "globals", "gcc-O2" },

	/* What an optimiser makes of a variable. */
	{ "constants", "gcc-O2-debugframe clang-O2-fp-dwarf4" },
	{ "computed", "gcc-O2-lld-dwarf4" },
	{ "inlined", "gcc-O0 gcc-O2 clang-O2-nopie-lld" },
	{ "optimised-out", "gcc-O2" },
	{}
};

/* perf trace has a printer of its own. */
static const struct topic traced[] = {
	{ "arguments", "gcc-O0" }, { "members", "gcc-O0" }, { "retval", "gcc-O0" }, {}
};

static const struct topic zeros[] = { { "zeros", "gcc-O0" }, {} };

void generate_cases(struct suite *suite)
{
	add_argument_cases(suite, "data", topics, PRINT_SCRIPT);
	add_argument_cases(suite, "data", traced, PRINT_TRACE);
	add_argument_cases(suite, "data", zeros, PRINT_TRACE_DEFAULTS);
}
