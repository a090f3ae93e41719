// SPDX-License-Identifier: GPL-2.0
/*
 * What a probe fetches is what the program had. fixtures/data.c says where to probe and what to
 * fetch, and then tells each value; perf probe adds the event, perf record runs the program, and
 * perf script or perf trace must print those values, with their names, widths and signs.
 *
 * Each recorded event costs the kernel a teardown, so a topic runs only on the rows that differ in
 * what it depends on.
 */
#include "checks/values.h"
#include "probetest.h"

static const struct topic topics[] = {
	/* In registers and on the stack; by the CFA from either CFI, and by a frame register. */
	{ "arguments",
	  LIST("gcc-O0", "gcc-O0-nopie-dwarf4", "gcc-O2", "gcc-O2-gold-nopie", "gcc-O2-debugframe",
	       "clang-O0-gold", "clang-O2-nopie-lld", "clang-O2-fp-dwarf4", "user") },
	{ "narrow-negative", LIST("gcc-O0-nopie-dwarf4") },
	{ "params", LIST("gcc-O0", "gcc-O2") },
	{ "alias", LIST("gcc-O0") },
	{ "retval", LIST("gcc-O2", "clang-O0-gold") },

	{ "members", LIST("gcc-O0", "gcc-O2-lld-dwarf4", "clang-O2-nopie-lld", "user") },
	{ "pointer-array", LIST("gcc-O2-gold-nopie", "clang-O0-gold") },
	{ "matrix", LIST("gcc-O2") },
	{ "bit-fields", LIST("gcc-O2", "gcc-O2-lld-dwarf4") },
	{ "centred-bit-fields", LIST("gcc-O0-nopie-dwarf4", "clang-O2-fp-dwarf4") },

	{ "locals", LIST("gcc-O0", "gcc-O2", "clang-O0-static-lld", "clang-O2-fp-dwarf4", "user") },
	{ "vars", LIST("gcc-O0-nopie-dwarf4", "gcc-O2-debugframe") },
	{ "shadowed", LIST("clang-O0-static-lld") },
	{ "globals", LIST("gcc-O2") },

	/* What an optimiser makes of a variable. */
	{ "constants", LIST("gcc-O2-debugframe", "clang-O2-fp-dwarf4") },
	{ "computed", LIST("gcc-O2-lld-dwarf4") },
	{ "inlined", LIST("gcc-O0", "gcc-O2", "clang-O2-nopie-lld") },
	{ "optimised-out", LIST("gcc-O2") },
	{ 0 },
};

/* perf trace has a printer of its own. */
static const struct topic traced[] = {
	{ "arguments", LIST("gcc-O0") },
	{ "members", LIST("gcc-O0") },
	{ "retval", LIST("gcc-O0") },
	{ 0 },
};

static void define(struct suite *suite)
{
	add_value_cases(suite, "data", topics, false);
	add_value_cases(suite, "data", traced, true);
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "data", define);
}
