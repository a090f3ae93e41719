// SPDX-License-Identifier: GPL-2.0
/*
 * perf probe -D puts each form of place where the symbols and the DWARF say, in every build of one
 * program, and refuses the places that the program does not have.
 */
#include "checks/placement.h"
#include "probetest.h"

struct group {
	const char *name;
	/* Globs for the rows of the fixture table. */
	const char *const *rows;
	const char *const *places;
	void (*run)(struct test *t);
};

static struct prober *prober(struct test *t)
{
	struct prober *prober = prober_of_fixture(t, "place");

	/* One case, `elsewhere`, is enough to see whether the folder matters. */
	if (prober && equal(t->build->layout, "debuglink"))
		prober->perf.dir = t->build->dir;
	return prober;
}

static const char *const *places(const struct test *t)
{
	return ((const struct group *)t->data)->places;
}

static void placed(struct test *t)
{
	expect_places(t, prober(t), places(t));
}

static void refused(struct test *t)
{
	expect_refusals(t, prober(t), places(t));
}

static void placed_from_elsewhere(struct test *t)
{
	expect_places(t, prober_of_fixture(t, "place"), places(t));
}

/* Each as FUNC:LINE and as FILE:LINE. */
static void lines(struct test *t)
{
	struct object *object = test_object(t, fixture_path(t, "place.full"));
	struct strings both = { .pool = t->pool };

	for (const char *const *place = places(t); *place; place++)
		strings_extend(&both, LIST(*place, as_file_line(t, object, *place)));
	expect_places(t, prober(t), both.items);
}

/* The offsets of some lines, which are sure to be those of instructions. */
static void offsets(struct test *t)
{
	struct object *object = test_object(t, fixture_path(t, "place.full"));
	struct strings offsets = { .pool = t->pool };

	strings_add(&offsets, "plain+0");
	for (const char *const *place = places(t); *place; place++)
		strings_extend(&offsets, LIST(as_offset(t, object, *place)));
	expect_places(t, prober(t), offsets.items);
}

static void offsets_beyond(struct test *t)
{
	const struct prober *p = prober(t);
	const struct symbol *plain = p ? symbol_find(p->object, "plain") : NULL;

	if (p && must(t, plain))
		expect_refusals(t, p,
				LIST(pool_printf(t->pool, "plain+%u", (unsigned int)plain->size),
				     "plain+0x10000"));
}

/* The clones and pieces that this compiler made, by their own symbols. */
static void pieces(struct test *t)
{
	const struct prober *p = prober(t);
	struct strings names = { .pool = t->pool };

	for (const char *const *stem = places(t); p && *stem; stem++)
		for (const struct symbol *const *symbol =
			     symbols_starting(t->pool, p->object, *stem);
		     *symbol; symbol++)
			strings_add(&names, (*symbol)->name);
	expect_places(t, p, names.items);
}

#define WITH_DWARF "gcc-*", "clang-*", "musl-*", "buildid", "debuglink", "compressed", "dwz", "user"
#define WITH_SYMBOLS WITH_DWARF, "split-*", "minidebug"
#define ONE_OF_EACH "gcc-O0", "gcc-O2", "gcc-O2-gold-nopie", "clang-O2-fp-dwarf4", "user"

static const struct group groups[] = {
	{ "functions", LIST(WITH_SYMBOLS), LIST("plain", "twin", "hotcold", "rare"), placed },
	{ "copies", LIST(WITH_DWARF), LIST("inlined", "both", "cloned", "split"), placed },
	{ "files", LIST(WITH_DWARF), LIST("twin@place.c", "twin@src/place_other.c"), placed },
	{ "lines", LIST(WITH_DWARF), LIST("walk:7", "inlined:3", "twin@place.c:3"), lines },
	{ "offsets", LIST(WITH_DWARF), LIST("walk:7", "sometimes:4"), offsets },
	{ "returns", LIST(WITH_SYMBOLS), LIST("plain%return", "both%return", "hotcold%return"),
	  placed },
	{ "clone-returns", LIST(ONE_OF_EACH),
	  LIST("twin%return", "cloned%return", "twin@place.c%return"), placed },
	{ "cold", LIST(ONE_OF_EACH), LIST("hotcold:4", "hotcold:9"), lines },
	{ "inlined-beside-cold", LIST(ONE_OF_EACH), LIST("stir"), placed },
	{ "symbols", LIST(ONE_OF_EACH), LIST("nickname", "nickname:4", "bare", "bare%return"),
	  placed },
	{ "pieces", LIST("gcc-O2", "gcc-O2-gold-nopie"), LIST("twin", "cloned", "split", "hotcold"),
	  pieces },
	{ "patterns", LIST(ONE_OF_EACH),
	  LIST("tw?n means twin", "inl*d@place.h means inlined", "walk;*sink+=i* means walk:7",
	       "place.h;*sink^=5* means inlined:4"),
	  placed },
	{ "absent", LIST(ONE_OF_EACH),
	  LIST("plai", "sink", "plain@place_other.c", "twin@other.c", "inlined%return", "place.c:1",
	       "absent.c:30", "stir:90"),
	  refused },
	{ "beyond", LIST(ONE_OF_EACH), NULL, offsets_beyond },
	{ "absent", LIST("stripped"), LIST("plain", "plain%return", "walk:7"), refused },
	{ "elsewhere", LIST("debuglink"), LIST("plain", "inlined", "walk:7"),
	  placed_from_elsewhere },
};

static void define(struct suite *suite)
{
	for (const struct build *const *build = suite_builds(suite); *build; build++) {
		for (size_t i = 0; i < ARRAY_SIZE(groups); i++) {
			const struct test_case c = { .run = groups[i].run,
						     .needs = NEED_PERF,
						     .build = *build,
						     .data = &groups[i] };

			for (const char *const *row = groups[i].rows; *row; row++)
				if (wildcard_match(*row, (*build)->name))
					add_case(suite, c, "%s.%s", (*build)->name, groups[i].name);
		}
	}
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "placement", define);
}
