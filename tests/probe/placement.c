// SPDX-License-Identifier: GPL-2.0
/*
 * In every build of fixtures/place.c, and for each point of a row,
 *
 *	perf probe -x place -s SOURCES -D POINT
 *
 * prints a probe at each copy of that code that the symbols and the DWARF have, and at no other
 * address. It refuses the points that the program does not have.
 */
#include "probetest.h"

#include "points.h"

static const char with_dwarf[] = "gcc-* clang-* musl-* buildid debuglink compressed dwz user";
static const char with_symbols[] =
	"gcc-* clang-* musl-* buildid debuglink compressed dwz user split-* minidebug";
static const char one_of_each[] = "gcc-O0 gcc-O2 gcc-O2-gold-nopie clang-O2-fp-dwarf4 user";

static const char *const some_lines[] = { "walk:7", "inlined:3", "twin@place.c:3", NULL };
static const char *const offset_lines[] = { "walk:7", "sometimes:4", NULL };

extern const struct test_case cases[];
static void placed_together(struct test *t);

static void placed(struct test *t)
{
	expect_locations(t, "place", t->data);
}

/* Each of the @points as FUNC:LINE and as FILE:LINE. */
static const char *const *both_ways(struct test *t, const char *const *points)
{
	const struct probe_session *full = probe_fixture(t, "place.full");
	struct strings both = { .pool = t->pool };

	for (; *points; points++)
		strings_extend(&both, LIST(*points, as_file_line(full, *points)));
	return both.items;
}

/* The offsets of some lines, which are sure to be those of instructions. */
static const char *const *some_offsets(struct test *t)
{
	const struct probe_session *full = probe_fixture(t, "place.full");
	struct strings points = { .pool = t->pool };

	strings_add(&points, "plain+0");
	for (const char *const *line = offset_lines; *line; line++)
		strings_extend(&points, LIST(as_offset(full, *line)));
	return points.items;
}

/* A session in which the points that most builds have share one call of perf. */
static const struct probe_session *together(struct test *t)
{
	struct probe_session *s = probe_fixture(t, "place");
	struct strings all = { .pool = t->pool };
	const struct probe_session *full;

	/* With only symbols, perf would refuse some. */
	if (starts_with(t->build->name, "split-") || equal(t->build->layout, "minidebug"))
		return s;
	for (const struct test_case *row = cases; row->name; row++)
		if (row->run == placed_together)
			strings_extend(&all, row->data);
	full = probe_fixture(t, "place.full");
	if (have_code(full, some_lines))
		strings_extend(&all, both_ways(t, some_lines));
	if (have_code(full, offset_lines))
		strings_extend(&all, some_offsets(t));
	ask_ahead(s, all.items);
	return s;
}

static void placed_together(struct test *t)
{
	expect_locations_in(together(t), t->data);
}

static void lines(struct test *t)
{
	expect_locations_in(together(t), both_ways(t, t->data));
}

static void offsets(struct test *t)
{
	expect_locations_in(together(t), some_offsets(t));
}

/* perf refuses each point of the row, but accepts "plain" unless the file is stripped. */
static void refused(struct test *t)
{
	expect_refusals(together(t), equal(t->build->layout, "stripped") ? NULL : "plain", t->data);
}

/* Not from the folder that has the debug file. */
static void from_elsewhere(struct test *t)
{
	expect_locations_in(probe_file(t, fixture_path(t, "place"), NULL), t->data);
}

/* The first byte after the function is refused, and so is one far beyond. */
static void offsets_beyond(struct test *t)
{
	const struct probe_session *s = together(t);
	const struct symbol *plain = s ? test_function(t, s->object, "plain") : NULL;

	if (plain)
		expect_refusals(s, "plain+0",
				LIST(pool_printf(t->pool, "plain+%u", (unsigned int)plain->size),
				     "plain+0x10000"));
}

/* The clones and pieces that this compiler made, by their own symbols. */
static void pieces(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place");

	expect_locations_in(s, symbols_like(s, LIST("twin", "cloned", "split", "hotcold")));
}

/* Each text gives the probes of the point beside it. */
static void patterns(struct test *t)
{
	const struct meaning meanings[] = {
		{ "tw?n", LIST("twin") },
		{ "inl*d@place.h", LIST("inlined") },
		{ "walk;*sink+=i*", LIST("walk:7") },
		{ "place.h;*sink^=5*", LIST("inlined:4") },
		{},
	};

	expect_meanings(probe_fixture(t, "place"), meanings);
}

const struct test_case cases[] = {
	{ "functions", placed_together, LIST("plain", "twin", "hotcold", "rare"),
	  .needs = NEED_PERF_DWARF, .builds = with_symbols },
	{ "copies", placed_together, LIST("inlined", "both", "cloned", "split"),
	  .needs = NEED_PERF_DWARF, .builds = with_dwarf },
	{ "files", placed_together, LIST("twin@place.c", "twin@src/place_other.c"),
	  .needs = NEED_PERF_DWARF, .builds = with_dwarf },
	{ "lines", lines, some_lines, .needs = NEED_PERF_DWARF, .builds = with_dwarf },
	{ "offsets", offsets, .needs = NEED_PERF_DWARF, .builds = with_dwarf },
	{ "returns", placed_together, LIST("plain%return", "both%return", "hotcold%return"),
	  .needs = NEED_PERF_DWARF, .builds = with_symbols },
	{ "clone-returns", placed, LIST("twin%return", "cloned%return", "twin@place.c%return"),
	  .needs = NEED_PERF_DWARF, .builds = one_of_each },
	{ "cold", lines, LIST("hotcold:4", "hotcold:9"), .needs = NEED_PERF_DWARF,
	  .builds = one_of_each },
	{ "inlined-beside-cold", placed, LIST("stir"), .needs = NEED_PERF_DWARF,
	  .builds = one_of_each },
	{ "symbols", placed, LIST("nickname", "nickname:4", "bare", "bare%return"),
	  .needs = NEED_PERF_DWARF, .builds = one_of_each },
	{ "pieces", pieces, .needs = NEED_PERF_DWARF, .builds = "gcc-O2 gcc-O2-gold-nopie" },
	{ "patterns", patterns, .needs = NEED_PERF_DWARF, .builds = one_of_each },
	{ "absent", refused,
	  LIST("plai", "sink", "plain@place_other.c", "twin@other.c", "inlined%return", "place.c:1",
	       "absent.c:30", "stir:90"),
	  .needs = NEED_PERF_DWARF, .builds = one_of_each },
	{ "beyond", offsets_beyond, .needs = NEED_PERF_DWARF, .builds = one_of_each },
	{ "absent", refused, LIST("plain", "plain%return", "walk:7"), .needs = NEED_PERF_DWARF,
	  .builds = "stripped" },
	{ "elsewhere", from_elsewhere, LIST("plain", "inlined", "walk:7"), .needs = NEED_PERF_DWARF,
	  .builds = "debuglink" },
	{},
};
