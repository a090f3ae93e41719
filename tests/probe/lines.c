// SPDX-License-Identifier: GPL-2.0
/*
 * For the function FUNC of each row, and the lines N of it,
 *
 *	perf probe -x place -s SOURCES -L FUNC
 *	perf probe -x place -s SOURCES -D FUNC:N
 *
 * agree: -L shows the source's text, and numbers the line if and only if -D accepts it. Then the
 * probe is where the line table begins a statement of that line. A line with no code of its own is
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

/*
 * "-L @range" shows @count lines of the @whole function from its line 4; with @or_more, at least.
 */
static void expect_part(const struct probe_session *s, const struct line_output *whole,
			const char *range, size_t count, bool or_more)
{
	const struct resolution *walk = resolve_point(s, "walk");
	struct line_output part = { 0 };
	struct test *t = s->t;
	unsigned int base;

	if (!show_lines(s, range, point_tags(t->pool, s->object, walk), &part))
		return;
	if (!check_as(t, or_more ? part.count >= count : part.count == count, "line.text range",
		      "%s: -L shows %zu lines, not %zu", range, part.count, count)) {
		reproduce(t, (struct recipe){ .right = pool_printf(
						      t->pool, "a heading and %zu lines", count),
					      .tests = { (part.count < count ? at_least : at_most)(
						      t, count + 1, "*") } });
		return;
	}
	base = part.function ? 0 : instance_declared(walk->locations->instance).line;
	for (size_t i = 0; i < count; i++) {
		const struct shown_line *got = &part.lines[i], *right = &whole->lines[4 + i];

		check_as(t,
			 got->number == base + right->number && equal(got->text, right->text) &&
				 got->probeable == right->probeable,
			 "line.text range",
			 "%s: -L shows line %u otherwise than in the whole function", range,
			 right->number);
	}
}

/* Each way to ask for some lines gives those lines of the whole. */
static void ranges_agree(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place");
	const struct resolution *walk = resolve_existing(s, "walk");
	struct line_output whole = { 0 };
	unsigned int line;

	if (!walk || !show_lines(s, "walk", point_tags(t->pool, s->object, walk), &whole) ||
	    !check_as(t, whole.count > 7, "line.text", "-L shows too little of walk"))
		return;
	expect_lines(s, "walk");
	expect_part(s, &whole, "walk:4-6", 3, false);
	expect_part(s, &whole, "walk:4+3", 3, false);
	expect_part(s, &whole, "walk:4+1", 1, false);
	expect_part(s, &whole, "walk:4", whole.count - 4, true);

	expect_part(s, &whole, "walk@place.c:4-6", 3, false);
	expect_part(s, &whole, "walk@place.c:4+3", 3, false);
	expect_part(s, &whole, "walk@place.c:4+1", 1, false);
	expect_part(s, &whole, "walk@place.c:4", whole.count - 4, true);

	line = instance_declared(walk->locations->instance).line + 4;
	expect_part(s, &whole, pool_printf(t->pool, "place.c:%u-%u", line, line + 2), 3, false);
	expect_part(s, &whole, pool_printf(t->pool, "place.c:%u+3", line), 3, false);
	expect_part(s, &whole, pool_printf(t->pool, "place.c:%u+1", line), 1, false);
	expect_part(s, &whole, pool_printf(t->pool, "place.c:%u", line), whole.count - 4, true);
}

const struct test_case cases[] = {
	{ "loop", lines_agree, "walk", .needs = NEED_PERF_DWARF,
	  .builds =
		  "gcc-O0 gcc-O2 gcc-O2-gold-nopie gcc-O2-lld-dwarf4 gcc-O2-lto clang-O0-static-lld "
		  "clang-O2-nopie-lld clang-O2-fp-dwarf4 buildid user" },
	{ "inlined", lines_agree, "inlined", .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O0 gcc-O2 clang-O2-fp-dwarf4" },
	{ "inlined-and-not", lines_agree, "both", .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2 clang-O0-static-lld" },
	{ "twin", lines_agree, "twin@place_other.c", .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O0-nopie-dwarf4 gcc-O2" },
	{ "clone", lines_agree, "cloned", .needs = NEED_PERF_DWARF, .builds = "gcc-O2" },
	{ "cold", lines_agree, "hotcold", .needs = NEED_PERF_DWARF, .builds = "gcc-O2-gold-nopie" },
	{ "nested.host", nested_lines_agree, "host", .needs = NEED_PERF_DWARF, .builds = "gcc-O0" },
	{ "nested.inlined", nested_lines_agree, "middle", .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O0" },
	{ "ranges", ranges_agree, .needs = NEED_PERF_DWARF, .builds = "gcc-O0" },
	{},
};
