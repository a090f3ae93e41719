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

extern const struct test_case cases[];

static void placed(struct test *t)
{
	expect_locations(t, "place", t->data);
}

/* The same, but the rows that most builds have share a call of perf. */
static void placed_together(struct test *t)
{
	struct probe_session *s = probe_fixture(t, "place");
	struct strings all = { .pool = t->pool };

	for (const struct test_case *row = cases; row->name; row++)
		if (row->run == placed_together)
			strings_extend(&all, row->data);
	/* With only symbols, perf would refuse some. */
	if (!starts_with(t->build->name, "split-") && !equal(t->build->layout, "minidebug"))
		ask_ahead(s, all.items);
	expect_locations_in(s, t->data);
}

/* perf refuses each point of the row, but accepts "plain" unless the file is stripped. */
static void refused(struct test *t)
{
	expect_refusals(probe_fixture(t, "place"),
			equal(t->build->layout, "stripped") ? NULL : "plain", t->data);
}

/* Not from the folder that has the debug file. */
static void from_elsewhere(struct test *t)
{
	expect_locations_in(probe_file(t, fixture_path(t, "place"), NULL), t->data);
}

/* Each as FUNC:LINE and as FILE:LINE. */
static void lines(struct test *t)
{
	const struct probe_session *full = probe_fixture(t, "place.full");
	struct strings both = { .pool = t->pool };

	for (const char *const *point = t->data; *point; point++)
		strings_extend(&both, LIST(*point, as_file_line(full, *point)));
	expect_locations(t, "place", both.items);
}

/* The offsets of some lines, which are sure to be those of instructions. */
static void offsets(struct test *t)
{
	const struct probe_session *full = probe_fixture(t, "place.full");

	expect_locations(
		t, "place",
		LIST("plain+0", as_offset(full, "walk:7"), as_offset(full, "sometimes:4")));
}

/* The first byte after the function is refused, and so is one far beyond. */
static void offsets_beyond(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place");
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
	{ "lines", lines, LIST("walk:7", "inlined:3", "twin@place.c:3"), .needs = NEED_PERF_DWARF,
	  .builds = with_dwarf },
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
