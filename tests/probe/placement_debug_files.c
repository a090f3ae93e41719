// SPDX-License-Identifier: GPL-2.0
/*
 * perf probe finds a stripped program's symbols and DWARF wherever a distribution puts them, and
 * under --symfs. Until the debug file is there, "perf probe -x place -D walk:7" is refused. Then -D
 * and -F give the answers that come from the program as it was before it was stripped.
 */
#include "probetest.h"

static const char *const points[] = { "plain", "inlined", "walk:7", "other%return", NULL };

/* The session has the whole program open, but at its path in @folder lies the stripped one. */
static struct probe_session *install(struct test *t, const char *folder)
{
	const char *path = pool_printf(t->pool, "%s/place", folder);
	struct probe_session *s = test_copy(t, fixture_path(t, "place.full"), path) ?
					  probe_file(t, path, suite_file(t->pool, "fixtures/src")) :
					  NULL;

	return s && test_copy(t, fixture_path(t, "place"), path) ? s : NULL;
}

static bool put_debug_file(struct test *t, const struct probe_session *s, const char *to)
{
	return test_copy(t,
			 pool_printf(t->pool, "%s/debug/%s", t->build->dir,
				     build_id_path(t->pool, s->object->module)),
			 to);
}

/* It hides the build's own debug files. */
static bool cover(struct test *t)
{
	return must(t, !isolate_bind(test_folder(t), DEBUG_ROOT));
}

/* The debug file's path is in two parts. */
static void expect_found(struct test *t, const char *folder, const char *before, const char *after)
{
	const struct probe_session *s = cover(t) ? install(t, folder) : NULL;

	if (!s)
		return;
	expect_refused(s, LIST("-D", "walk:7"));
	if (!put_debug_file(t, s, pool_printf(t->pool, "%s%s", before, after)))
		return;
	expect_locations_in(s, points);
	expect_functions(s, "w*", "w*");
}

/* The debug file is /usr/lib/debug/FOLDER, and then the text of the row. */
static void under_debug_root(struct test *t)
{
	const char *folder = test_folder(t);

	expect_found(t, folder, pool_printf(t->pool, DEBUG_ROOT "%s", folder), t->data);
}

static void beside(struct test *t)
{
	const char *folder = test_folder(t);

	expect_found(t, folder, folder, "/.debug/place");
}

/* For a program in /usr/lib, from before /lib was merged into that. */
static void without_usr(struct test *t)
{
	expect_found(t, DEBUG_ROOT "/bin", DEBUG_ROOT, "/lib/debug/bin/place");
}

/* --symfs ROOT, and then the text of the row. */
static void under_symfs(struct test *t)
{
	const char *root = test_folder(t), *layout = t->data;
	struct probe_session *s = cover(t) ? install(t, test_folder(t)) : NULL;

	if (!s || !test_copy(t, fixture_path(t, "place.full"),
			     pool_printf(t->pool, "%s%s", root,
					 equal(layout, ",flat") ? "/place" : s->object->path)))
		return;
	strings_extend(&s->options, LIST("--symfs", pool_printf(t->pool, "%s%s", root, layout)));
	expect_locations_in(s, points);
}

const struct test_case cases[] = {
	{ "fedora", under_debug_root, "/place.debug", .needs = NEED_PERF_DWARF | NEED_MOUNTS,
	  .in_build = "buildid" },
	{ "ubuntu", under_debug_root, "/place", .needs = NEED_PERF_DWARF | NEED_MOUNTS,
	  .in_build = "buildid" },
	{ "ubuntu-without-usr", without_usr, .needs = NEED_PERF_DWARF | NEED_MOUNTS,
	  .in_build = "buildid" },
	{ "openembedded", beside, .needs = NEED_PERF_DWARF | NEED_MOUNTS, .in_build = "buildid" },
	{ "symfs", under_symfs, "", .needs = NEED_PERF_DWARF | NEED_MOUNTS, .in_build = "buildid" },
	{ "symfs-flat", under_symfs, ",flat", .needs = NEED_PERF_DWARF | NEED_MOUNTS,
	  .in_build = "buildid" },
	{},
};
