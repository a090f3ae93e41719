// SPDX-License-Identifier: GPL-2.0
/*
 * "perf probe -x FIXTURE -s SOURCES -V POINT" agrees with the DWARF: at the entry of a function, in
 * each inlined copy and on each line, it shows with their types the variables that are in scope and
 * have a location there, and no others. struct vars_options stands for --range, --externs and
 * --filter.
 */
#include "probetest.h"

#include "points.h"

static void at_points(struct test *t)
{
	expect_variables(probe_fixture(t, "data"), t->data, (struct vars_options){});
}

/* Each line of locals() that has code of its own. Blocks and lifetimes begin and end on them. */
static const char *const *lines_of_locals(const struct probe_session *s)
{
	const struct resolution *locals = resolve_existing(s, "locals");
	struct strings lines = { .pool = s ? s->t->pool : NULL };

	for (unsigned int line = 1; locals && line <= 40; line++) {
		const char *point = pool_printf(lines.pool, "locals:%u", line);
		const struct resolution *resolved = resolve_point(s, point);

		if (resolved && resolved->acceptance == MUST_ACCEPT && !resolved->shared)
			strings_add(&lines, point);
	}
	return lines.items;
}

static void on_lines(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "data");

	expect_variables(s, lines_of_locals(s), (struct vars_options){});
}

static void ranges_on_lines(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "data");

	expect_variables(s, lines_of_locals(s), (struct vars_options){ .ranges = true });
}

static void everywhere(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "shapes");

	expect_variables(s, all_points(s, "shapes.c"), (struct vars_options){});
}

/* In a function that has a .cold part or in inlined copies, and at an offset. */
static void odd_ranges(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place");

	expect_variables(s, LIST(t->data, as_offset(s, "walk:7")),
			 (struct vars_options){ .ranges = true });
}

/* A variable in the frame has the range of its own block. */
static void in_blocks(struct test *t)
{
	expect_variables(probe_fixture(t, "shapes"), LIST("blocks:11"),
			 (struct vars_options){ .ranges = true });
}

static void externs(struct test *t)
{
	expect_variables(probe_fixture(t, "data"), LIST("others"),
			 (struct vars_options){ .externs = true });
}

static void filtered(struct test *t)
{
	expect_variables(probe_fixture(t, "data"), LIST("scalars"),
			 (struct vars_options){ .filter = "(far_* & !*64) | s?",
						.passes = LIST("far_s32", "far_pointer", "s8") });
}

const struct test_case cases[] = {
	{ "entries", at_points,
	  LIST("scalars", "others", "members", "locals", "constants", "inlined", "careless"),
	  .needs = NEED_PERF_DWARF,
	  .builds =
		  "gcc-O0 gcc-O2 gcc-O2-gold-nopie gcc-O2-lld-dwarf4 clang-O0-gold clang-O2-nopie-lld "
		  "clang-O2-fp-dwarf4 buildid user" },
	{ "lines", on_lines, .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O0 gcc-O0-nopie-dwarf4 gcc-O2 gcc-O2-lld-dwarf4 gcc-O2-debugframe "
		    "clang-O0-static-lld clang-O2-fp-dwarf4 compressed user" },
	{ "every-point", everywhere, .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O0 gcc-O2 clang-O2-fp-dwarf4" },
	{ "block-range", in_blocks, .needs = NEED_PERF_DWARF, .builds = "gcc-O0" },
	{ "range", ranges_on_lines, .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2 gcc-O2-lld-dwarf4" },
	{ "inlined-range", odd_ranges, "inlined:3", .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O0-nopie-dwarf4" },
	{ "cold-range", odd_ranges, "hotcold", .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2-gold-nopie" },
	{ "alias", at_points, LIST("nickname"), .needs = NEED_PERF_DWARF, .builds = "gcc-O0" },
	{ "void-pointer", at_points, LIST("narrow"), .needs = NEED_PERF_DWARF, .builds = "gcc-O0" },
	{ "externs", externs, .needs = NEED_PERF_DWARF, .builds = "gcc-O0 clang-O2-fp-dwarf4" },
	{ "filter", filtered, .needs = NEED_PERF_DWARF, .builds = "gcc-O2" },
	{},
};
