// SPDX-License-Identifier: GPL-2.0
/*
 * "perf probe -x place -s SOURCES -D POINT" is right about the less usual ways to name a probe
 * point or a file: patterns with several matches, an alias with an offset, a file with symbols
 * only, --no-inlines, and a path that is relative or a link.
 *
 * It must print a probe at each copy of the code that the symbols and the DWARF have, and at no
 * other address. In a table of meanings, the text must give the probes of the points beside it.
 */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "probetest.h"

#include "points.h"

static void wildcards(struct test *t)
{
	const struct meaning meanings[] = {
		{ "[wo][at][lh]*", LIST("walk", "other") },
		{ "tw*@place_other.c", LIST("twin@place_other.c") },
		{ "[!a-r]ome*s", LIST("sometimes") },
		{},
	};

	expect_meanings(probe_fixture(t, "place"), meanings);
}

static void lazy_patterns(struct test *t)
{
	const struct meaning meanings[] = {
		{ "walk;*+=i*", LIST("walk:7", "walk:8") },
		{ "place.c;*total*=?*s;", LIST("walk:2") },
		{},
	};

	expect_meanings(probe_fixture(t, "place"), meanings);
}

/* The offset of one of plain()'s lines, from @name. */
static const char *offset_from(struct test *t, const char *name)
{
	const char *point = as_offset(probe_fixture(t, "place"), "plain:4");

	return point ? pool_printf(t->pool, "%s%s", name, strchr(point, '+')) : NULL;
}

static void alias_offset(struct test *t)
{
	expect_locations(t, "place", LIST(offset_from(t, "nickname")));
}

static void symbols_only(struct test *t)
{
	const struct meaning meanings[] = {
		/* It matches plain() and its alias nickname(), and nothing else. */
		{ "[pn][li][ac][ik]n*", LIST("plain") },
		{ "[wo][at][lh]*", LIST("walk", "other") },
		{},
	};
	const struct probe_session *s = probe_fixture(t, "place_bare");

	expect_locations_in(s, LIST("plain", "twin", "nickname", "bare", "twin%return",
				    offset_from(t, "plain"), offset_from(t, "nickname")));
	expect_meanings(s, meanings);
	expect_refusals(s, NULL, LIST("inlined", "walk:7", "place.c:30", "plai"));
}

/* both() has one copy that is not inlined, and only that is probed. inlined() has none. */
static void no_inlines(struct test *t)
{
	const struct meaning meanings[] = {
		{ "b?th", LIST("both") },
		{ "inl*d", LIST("inlined") },
		{},
	};
	struct probe_session *s = probe_fixture(t, "place");

	if (s)
		strings_add(&s->options, "--no-inlines");
	expect_locations_in(s, LIST("both", "both@place.c"));
	expect_meanings(s, meanings);
	expect_refusals(s, "plain", LIST("inlined"));
}

/* The kernel is given the path, so it must not depend on where perf ran. */
static void other_paths(struct test *t)
{
	struct probe_session *s = probe_fixture(t, "place");

	if (!s)
		return;
	if (symlink(s->object->path, pool_printf(t->pool, "%s/link", s->perf.dir))) {
		fail_as(t, HARNESS_ERROR, "cannot make a link: %s", strerror(errno));
		return;
	}
	s->options.items[1] = "./link";
	expect_locations_in(s, LIST("plain", "walk:7", "plain%return"));
}

/* Each function and each line of fixtures/shapes.c. */
static void everywhere(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "shapes");

	expect_locations_in(s, all_points(s, "shapes.c"));
}

const struct test_case cases[] = {
	{ "wildcards", wildcards, .needs = NEED_PERF_DWARF, .builds = "gcc-O0 gcc-O2" },
	{ "lazy-patterns", lazy_patterns, .needs = NEED_PERF_DWARF, .builds = "gcc-O0" },
	{ "alias-offset", alias_offset, .needs = NEED_PERF_DWARF, .builds = "gcc-O0 gcc-O2" },
	{ "symbols-only", symbols_only, .needs = NEED_PERF,
	  .builds = "gcc-O0-nopie-dwarf4 gcc-O2 gcc-O2-lld-dwarf4" },
	{ "no-inlines", no_inlines, .needs = NEED_PERF_DWARF, .builds = "gcc-O2" },
	{ "other-paths", other_paths, .needs = NEED_PERF_DWARF, .builds = "gcc-O0" },
	{ "every-point", everywhere, .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O0 gcc-O2 gcc-O2-lld-dwarf4 clang-O0-static-lld clang-O2-fp-dwarf4" },
	{},
};
