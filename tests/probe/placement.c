// SPDX-License-Identifier: GPL-2.0
/*
 * perf probe -D puts each form of probe point where the symbols and the DWARF say, in every build
 * of one program, and refuses the points that the program does not have.
 */
#include "probetest.h"

static void placed(struct test *t)
{
	expect_locations(t, "place", t->data);
}

/* The stripped build has no function to serve as a control. */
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

static void offsets_beyond(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place");
	const struct symbol *plain = s ? symbol_find(s->object, "plain") : NULL;

	if (s && must(t, plain))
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

#define WITH_DWARF "gcc-* clang-* musl-* buildid debuglink compressed dwz user"
#define WITH_SYMBOLS WITH_DWARF " split-* minidebug"
#define ONE_OF_EACH "gcc-O0 gcc-O2 gcc-O2-gold-nopie clang-O2-fp-dwarf4 user"
#define ON(rows) .needs = NEED_PERF_DWARF, .builds = rows

const struct test_case cases[] = {
	{ "functions", placed, LIST("plain", "twin", "hotcold", "rare"), ON(WITH_SYMBOLS) },
	{ "copies", placed, LIST("inlined", "both", "cloned", "split"), ON(WITH_DWARF) },
	{ "files", placed, LIST("twin@place.c", "twin@src/place_other.c"), ON(WITH_DWARF) },
	{ "lines", lines, LIST("walk:7", "inlined:3", "twin@place.c:3"), ON(WITH_DWARF) },
	{ "offsets", offsets, ON(WITH_DWARF) },
	{ "returns", placed, LIST("plain%return", "both%return", "hotcold%return"),
	  ON(WITH_SYMBOLS) },
	{ "clone-returns", placed, LIST("twin%return", "cloned%return", "twin@place.c%return"),
	  ON(ONE_OF_EACH) },
	{ "cold", lines, LIST("hotcold:4", "hotcold:9"), ON(ONE_OF_EACH) },
	{ "inlined-beside-cold", placed, LIST("stir"), ON(ONE_OF_EACH) },
	{ "symbols", placed, LIST("nickname", "nickname:4", "bare", "bare%return"),
	  ON(ONE_OF_EACH) },
	{ "pieces", pieces, ON("gcc-O2 gcc-O2-gold-nopie") },
	{ "patterns", placed,
	  LIST("tw?n means twin", "inl*d@place.h means inlined", "walk;*sink+=i* means walk:7",
	       "place.h;*sink^=5* means inlined:4"),
	  ON(ONE_OF_EACH) },
	{ "absent", refused,
	  LIST("plai", "sink", "plain@place_other.c", "twin@other.c", "inlined%return", "place.c:1",
	       "absent.c:30", "stir:90"),
	  ON(ONE_OF_EACH) },
	{ "beyond", offsets_beyond, ON(ONE_OF_EACH) },
	{ "absent", refused, LIST("plain", "plain%return", "walk:7"), ON("stripped") },
	{ "elsewhere", from_elsewhere, LIST("plain", "inlined", "walk:7"), ON("debuglink") },
	{}
};
