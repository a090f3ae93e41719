// SPDX-License-Identifier: GPL-2.0
/*
 * perf probe finds a source file by its unit's folder or under --source, for --line and for a lazy
 * pattern, and takes a name with punctuation in it.
 *
 * Each command is "perf probe -x sources [-s FOLDER] ...". The DWARF of fixtures/sources.c names
 * files that do not exist, with a function on lines 10 to 15 of each. A case writes them, and -L
 * must show that text.
 */
#include <dwarf.h>

#include "probetest.h"

#include "source_text.h"

static const char relative[] = "a-folder-with-a-long-name/lib/relative.c";

/* "-L FUNC" shows the file at @path, and "-D 'FUNC;line14*'" finds the function's line 4 in it. */
static void expect_found(const struct probe_session *s, const char *function, const char *path)
{
	const struct meaning meanings[] = {
		{ pool_printf(s->t->pool, "%s;line14*", function),
		  LIST(pool_printf(s->t->pool, "%s:4", function)) },
		{},
	};

	expect_function_text(s, function, path);
	expect_meanings(s, meanings);
}

static struct probe_session *with_sources(struct test *t, const char *folder)
{
	return probe_file(t, fixture_path(t, "sources"), folder);
}

/* The fixture's own folder is a relative path. */
static void by_default(struct test *t)
{
	const struct probe_session *s = with_sources(t, NULL);
	const struct resolution *function = resolve_existing(s, "relative");
	Dwarf_Attribute attribute;
	const char *folder;

	if (!function)
		return;
	folder = dwarf_formstring(
		dwarf_attr(&function->locations->instance->unit->die, DW_AT_comp_dir, &attribute));
	expect_found(
		s, "relative",
		write_source(t, pool_printf(t->pool, "%s/%s", s->perf.dir, folder), relative, 15));
	expect_found(s, "absolute", write_source(t, s->perf.dir, "absolute.c", 15));
	expect_refused(s, LIST("-L", "moved"));
}

/* Leading folders are left out until the file is found. */
static void moved(struct test *t)
{
	const char *folder = pool_printf(t->pool, "%s/my sources", test_folder(t));
	const struct probe_session *s = with_sources(t, folder);

	for (const char *const *name =
		     LIST("moved.c", "lib/moved.c", "absent/package-1.0/lib/moved.c");
	     s && *name; name++)
		expect_found(s, "moved", write_source(t, folder, *name, 15));
	expect_refused(s, LIST("-L", "relative"));
	expect_refused(s, LIST("-D", "relative;line14*"));
	/* It ends before the function does. */
	write_source(t, folder, "relative.c", 13);
	expect_refused(s, LIST("-L", "relative"));
}

static void whole(struct test *t)
{
	const char *folder = test_folder(t);
	const struct probe_session *s = with_sources(t, folder);
	const char *plain = write_source(t, folder, relative, 15);
	const char *blank = write_source(t, folder, "two words.c", 15);

	expect_file_text(s, "lib/relative.c", plain, 1, 15);
	expect_function_text(s, "nickname", plain);
	expect_function_text(s, "blank", blank);
	expect_file_text(s, "two words.c", blank, 1, 15);
	expect_function_text(s, "plus@c++/a+b.c", write_source(t, folder, "a+b.c", 15));
}

static void ranges(struct test *t)
{
	const char *folder = test_folder(t);
	const struct probe_session *s = with_sources(t, folder);
	const char *path = write_source(t, folder, relative, 15);

	expect_file_text(s, "relative.c:11-99", path, 11, 15);
	expect_file_text(s, "relative.c:14-14", path, 14, 14);
	expect_text(s, "nickname:0x2+3",
		    (struct source_range){ path, .first = 12, .last = 14, .base = 10 });
}

static void quoted_line(struct test *t)
{
	const char *folder = test_folder(t);
	const struct probe_session *s = with_sources(t, folder);
	const char *signs = write_source(t, folder, "a=b@c:d;e.c", 15);
	const char *plain = write_source(t, folder, relative, 15);

	expect_file_text(s, "a\\=b\\@c\\:d\\;e.c", signs, 1, 15);
	expect_function_text(s, "signs@'a=b@c:d;e.c'", signs);
	expect_function_text(s, "relative@*", plain);
	expect_file_text(s, "@relative.c", plain, 1, 15);
}

/* -L accepts the first text of the row, and refuses each of the others. */
static void malformed(struct test *t)
{
	const char *folder = test_folder(t);

	write_source(t, folder, relative, 15);
	expect_only_first(with_sources(t, folder), "-L", t->data);
}

/* -D gives the addresses that the DWARF has. */
static void escaped(struct test *t)
{
	expect_locations(t, "sources",
			 LIST("a\\+b.c:12", "c\\+\\+/a\\+b.c:14", "plus@a\\+b.c:2",
			      "a\\=b\\@c\\:d\\;e.c:12", "signs@a\\=b\\@c\\:d\\;e.c", "blank:4",
			      "weak_name"));
}

/* "-D TEXT" gives the probes of the point beside it. */
static void quoted(struct test *t)
{
	const struct meaning meanings[] = {
		{ "plus@\"a+b.c\":2", LIST("plus:2") },
		{ "signs@'a=b@c:d;e.c'", LIST("signs") },
		{},
	};

	expect_meanings(probe_fixture(t, "sources"), meanings);
}

/* After --add, --list gives each point of the row back. */
static void listed(struct test *t)
{
	expect_round_trip(probe_copy(t, "sources", ""), t->data, ADD_AS_LISTED);
}

const struct test_case cases[] = {
	{ "by-default", by_default, .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O0 gcc-O0-nopie-dwarf4" },
	{ "moved", moved, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "whole", whole, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "ranges", ranges, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "quoted-line", quoted_line, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "malformed", malformed, LIST("relative", "relative@moved.c", "1relative", "absent", "@*"),
	  .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "malformed-range", malformed,
	  LIST("relative:2-4", "relative:4-2", "relative:2-", "relative:x", "relative:2+2x", ":2",
	       "relative.c:1-9"),
	  .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "escaped", escaped, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "quoted", quoted, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "listed", listed, LIST("relative:2", "moved", "plus:4"),
	  .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0" },
	{},
};
