// SPDX-License-Identifier: GPL-2.0
/*
 * perf probe -D is right about the less usual ways to name a place or a file: patterns with several
 * matches, an alias with an offset, a file with symbols only, --no-inlines, and a path that is
 * relative or a link.
 */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "checks/placement.h"
#include "probetest.h"

/* It matches plain() and its alias nickname(), and nothing else. */
#define BOTH_NAMES "[pn][li][ac][ik]n* means plain"

static void wildcards(struct test *t)
{
	expect_places(t, prober_of_fixture(t, "place"),
		      LIST("[wo][at][lh]* means walk other",
			   "tw*@place_other.c means twin@place_other.c",
			   "[!a-r]ome*s means sometimes"));
}

static void lazy_patterns(struct test *t)
{
	expect_places(t, prober_of_fixture(t, "place"),
		      LIST("walk;*+=i* means walk:7 walk:8", "place.c;*total*=?*s; means walk:2"));
}

/* The offset of one of plain()'s lines, from @name. */
static const char *offset_from(struct test *t, const char *name)
{
	const char *place = as_offset(t, test_object(t, fixture_path(t, "place")), "plain:4");

	return place ? pool_printf(t->pool, "%s%s", name, strchr(place, '+')) : NULL;
}

static void alias_offset(struct test *t)
{
	expect_places(t, prober_of_fixture(t, "place"), LIST(offset_from(t, "nickname")));
}

static void symbols_only(struct test *t)
{
	const struct prober *prober = prober_of_fixture(t, "place_bare");

	expect_places(t, prober,
		      LIST("plain", "twin", "nickname", "bare", "twin%return", BOTH_NAMES,
			   "[wo][at][lh]* means walk other", offset_from(t, "plain"),
			   offset_from(t, "nickname")));
	expect_refusals(t, prober, LIST("inlined", "walk:7", "place.c:30", "plai"));
}

static void no_inlines(struct test *t)
{
	struct prober *prober = prober_of_fixture(t, "place");

	if (prober)
		strings_add(&prober->options, "--no-inlines");
	expect_places(t, prober, LIST("both", "plain"));
	expect_refusals(t, prober, LIST("inlined"));
}

/* The kernel is given the path, so it must not depend on where perf ran. */
static void other_paths(struct test *t)
{
	struct prober *prober = prober_of_fixture(t, "place");

	if (!prober)
		return;
	if (symlink(prober->object->path, pool_printf(t->pool, "%s/link", prober->perf.dir))) {
		fail(t, "cannot make a link: %s", strerror(errno));
		return;
	}
	prober->options.items[1] = "./link";
	expect_places(t, prober, LIST("plain", "walk:7", "plain%return"));
}

static const struct {
	const char *name;
	void (*run)(struct test *t);
	const char *const *rows;
} forms[] = {
	{ "wildcards", wildcards, LIST("gcc-O0", "gcc-O2") },
	{ "lazy-patterns", lazy_patterns, LIST("gcc-O0") },
	{ "alias-offset", alias_offset, LIST("gcc-O0", "gcc-O2") },
	{ "symbols-only", symbols_only,
	  LIST("gcc-O0-nopie-dwarf4", "gcc-O2", "gcc-O2-lld-dwarf4") },
	{ "no-inlines", no_inlines, LIST("gcc-O2") },
	{ "other-paths", other_paths, LIST("gcc-O0") },
};

static void define(struct suite *suite)
{
	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		for (const char *const *row = forms[i].rows; *row; row++) {
			const struct test_case c = { .run = forms[i].run,
						     .needs = NEED_PERF,
						     .build = suite_build(suite, *row) };

			add_case(suite, c, "%s.%s", *row, forms[i].name);
		}
	}
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "placement_forms", define);
}
