// SPDX-License-Identifier: GPL-2.0
/*
 * perf probe finds a source file by its unit's folder or under --source, for --line and for a lazy
 * pattern, and takes a name with punctuation in it. fixtures/sources.c names the files.
 */
#include <dwarf.h>

#include "probetest.h"

#define RELATIVE "a-folder-with-a-long-name/lib/relative.c"
#define SIGNS "a\\=b\\@c\\:d\\;e.c"
/* Of each function; the last is its file's last too. */
#define FIRST 10
#define LAST 15

/* Its lines tell whose they are. Some are long. */
static const char *write_source(struct test *t, const char *folder, const char *name, int lines)
{
	const char *path = pool_printf(t->pool, "%s/%s", folder, name);
	struct text text = { .pool = t->pool };

	for (int line = 1; line <= lines; line++)
		text_printf(&text, "\tline %d %%s%*s in %s\n", line, line % 3 ? 0 : 600, "", path);
	test_write(t, path, text.data);
	return path;
}

static void expect_found(const struct probe_session *s, const char *function, const char *path)
{
	expect_source(s, function, (struct source_range){ path, FIRST, 6, .base = FIRST });
	expect_locations_in(
		s, LIST(pool_printf(s->t->pool, "%s;line14* means %s:4", function, function)));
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
	expect_found(s, "relative",
		     write_source(t, pool_printf(t->pool, "%s/%s", s->perf.dir, folder), RELATIVE,
				  LAST));
	expect_found(s, "absolute", write_source(t, s->perf.dir, "absolute.c", LAST));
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
		expect_found(s, "moved", write_source(t, folder, *name, LAST));
	expect_refused(s, LIST("-L", "relative"));
	expect_refused(s, LIST("-D", "relative;line14*"));
	write_source(t, folder, "relative.c", LAST - 2);
	expect_refused(s, LIST("-L", "relative"));
}

struct range_case {
	const char *file, *range;
	unsigned int first, count, base;
};

static void shown(struct test *t)
{
	const char *folder = test_folder(t);
	const struct probe_session *s = with_sources(t, folder);

	for (const struct range_case *c = t->data; c->file; c++)
		expect_source(s, c->range,
			      (struct source_range){ write_source(t, folder, c->file, LAST),
						     c->first, c->count, .base = c->base });
}

static void malformed(struct test *t)
{
	const char *folder = test_folder(t);

	write_source(t, folder, RELATIVE, LAST);
	expect_only_first(with_sources(t, folder), "-L", t->data);
}

static void placed(struct test *t)
{
	expect_locations(t, "sources", t->data);
}

static void listed(struct test *t)
{
	expect_round_trip(probe_copy(t, "sources", ""), t->data, false);
}

#define RANGES(...) ((const struct range_case[]){ __VA_ARGS__, { 0 } })
#define O0 .needs = NEED_PERF_DWARF, .in_build = "gcc-O0"

const struct test_case cases[] = {
	{ "by-default", by_default, .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O0 gcc-O0-nopie-dwarf4" },
	{ "moved", moved, O0 },
	{ "whole", shown,
	  RANGES({ RELATIVE, "lib/relative.c", 1, LAST, 0 },
		 { RELATIVE, "nickname", FIRST, 6, FIRST },
		 { "two words.c", "blank", FIRST, 6, FIRST },
		 { "two words.c", "two words.c", 1, LAST, 0 },
		 { "a+b.c", "plus@c++/a+b.c", FIRST, 6, FIRST }),
	  O0 },
	{ "ranges", shown,
	  RANGES({ RELATIVE, "relative.c:11-99", 11, 5, 0 },
		 { RELATIVE, "relative.c:14-14", 14, 1, 0 },
		 { RELATIVE, "nickname:0x2+3", 12, 3, FIRST }),
	  O0 },
	{ "quoted-line", shown,
	  RANGES({ "a=b@c:d;e.c", SIGNS, 1, LAST, 0 },
		 { "a=b@c:d;e.c", "signs@'a=b@c:d;e.c'", FIRST, 6, FIRST },
		 { RELATIVE, "relative@*", FIRST, 6, FIRST },
		 { RELATIVE, "@relative.c", 1, LAST, 0 }),
	  O0 },
	{ "malformed", malformed, LIST("relative", "relative@moved.c", "1relative", "absent", "@*"),
	  O0 },
	{ "malformed-range", malformed,
	  LIST("relative:2-4", "relative:4-2", "relative:2-", "relative:x", "relative:2+2x", ":2",
	       "relative.c:1-9"),
	  O0 },
	{ "escaped", placed,
	  LIST("a\\+b.c:12", "c\\+\\+/a\\+b.c:14", "plus@a\\+b.c:2", SIGNS ":12", "signs@" SIGNS,
	       "blank:4", "weak_name"),
	  O0 },
	{ "quoted", placed,
	  LIST("plus@\"a+b.c\":2 means plus:2", "signs@'a=b@c:d;e.c' means signs"), O0 },
	{ "listed", listed, LIST("relative:2", "moved", "plus:4"),
	  .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0" },
	{},
};
