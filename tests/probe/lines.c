// SPDX-License-Identifier: GPL-2.0
/*
 * For every line of a function, perf probe -L offers it if and only if a probe on it is accepted,
 * and then the probe is where a statement of that line begins. A line with no code of its own is
 * refused: no two lines get the same address.
 */
#include "probetest.h"

static void lines_agree(struct test *t)
{
	expect_lines(probe_fixture(t, "place"), t->data);
}

static void nested_lines_agree(struct test *t)
{
	expect_lines(probe_fixture(t, "nested"), t->data);
}

static void ranges_agree(struct test *t)
{
	expect_ranges(probe_fixture(t, "place"), "walk");
}

#define ON(rows) .needs = NEED_PERF_DWARF, .builds = rows

const struct test_case cases[] = {
	{ "loop", lines_agree, "walk",
	  ON("gcc-O0 gcc-O2 gcc-O2-gold-nopie gcc-O2-lld-dwarf4 gcc-O2-lto clang-O0-static-lld "
	     "clang-O2-nopie-lld clang-O2-fp-dwarf4 buildid user") },
	{ "inlined", lines_agree, "inlined", ON("gcc-O0 gcc-O2 clang-O2-fp-dwarf4") },
	{ "inlined-and-not", lines_agree, "both", ON("gcc-O2 clang-O0-static-lld") },
	{ "twin", lines_agree, "twin@place_other.c", ON("gcc-O0-nopie-dwarf4 gcc-O2") },
	{ "clone", lines_agree, "cloned", ON("gcc-O2") },
	{ "cold", lines_agree, "hotcold", ON("gcc-O2-gold-nopie") },
	{ "nested.host", nested_lines_agree, "host", ON("gcc-O0") },
	{ "nested.inlined", nested_lines_agree, "middle", ON("gcc-O0") },
	{ "ranges", ranges_agree, ON("gcc-O0") },
	{}
};
