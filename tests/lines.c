// SPDX-License-Identifier: GPL-2.0
/*
 * For every line of a function, perf probe -L offers it if and only if a probe on it is accepted,
 * and then the probe is where a statement of that line begins. A line with no code of its own is
 * refused: no two lines get the same address.
 */
#include "checks/placement.h"
#include "probetest.h"

static const struct subject {
	const char *name, *function;
	const char *const *rows;
} subjects[] = {
	{ "loop", "walk",
	  LIST("gcc-O0", "gcc-O2", "gcc-O2-gold-nopie", "gcc-O2-lld-dwarf4", "gcc-O2-lto",
	       "clang-O0-static-lld", "clang-O2-nopie-lld", "clang-O2-fp-dwarf4", "buildid",
	       "user") },
	{ "inlined", "inlined", LIST("gcc-O0", "gcc-O2", "clang-O2-fp-dwarf4") },
	{ "inlined-and-not", "both", LIST("gcc-O2", "clang-O0-static-lld") },
	{ "twin", "twin@place_other.c", LIST("gcc-O0-nopie-dwarf4", "gcc-O2") },
	{ "clone", "cloned", LIST("gcc-O2") },
	{ "cold", "hotcold", LIST("gcc-O2-gold-nopie") },
};

static void lines_agree(struct test *t)
{
	expect_lines(t, prober_of_fixture(t, "place"), t->data);
}

static void ranges_agree(struct test *t)
{
	expect_ranges(t, prober_of_fixture(t, "place"), "walk");
}

static void define(struct suite *suite)
{
	for (size_t i = 0; i < ARRAY_SIZE(subjects); i++) {
		for (const char *const *row = subjects[i].rows; *row; row++) {
			const struct test_case c = { .run = lines_agree,
						     .needs = NEED_PERF,
						     .build = suite_build(suite, *row),
						     .data = subjects[i].function };

			add_case(suite, c, "%s.%s", *row, subjects[i].name);
		}
	}
	add_case(suite,
		 (struct test_case){ .run = ranges_agree,
				     .needs = NEED_PERF,
				     .build = suite_build(suite, "gcc-O0") },
		 "gcc-O0.ranges");
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "lines", define);
}
