// SPDX-License-Identifier: GPL-2.0
/*
 * A stripped program's frames have names exactly when its debug file can be found, wherever that is
 * put, and read [unknown] otherwise. The debug file of another build is not used.
 *
 * The rows of the fixture table cover the usual places; backtrace.c checks those.
 */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "binary/debugfile.h"
#include "probetest.h"

enum folder {
	NOWHERE,
	BESIDE,
	DOT_DEBUG,
	MIRROR,
	BUILD_ID
};

static const struct layout {
	const char *name;
	/* The rows that the program and the debug file come from. */
	const char *program, *debug_file;
	enum folder folder;
} layouts[] = {
	{ "debuglink-beside", "debuglink", "debuglink", BESIDE },
	{ "debuglink-dot-debug", "debuglink", "debuglink", DOT_DEBUG },
	{ "debuglink-mirror", "debuglink", "debuglink", MIRROR },
	{ "debuglink-dangling", "debuglink", NULL, NOWHERE },
	{ "debuglink-other-build", "debuglink", "gcc-O0", BESIDE },
	{ "buildid", "stripped", "stripped", BUILD_ID },
	{ "buildid-other-build", "stripped", "gcc-O0", BUILD_ID },
};

static int copy_to(struct pool *pool, const char *from, const char *to)
{
	for (const char *slash = to; (slash = strchr(slash + 1, '/'));)
		if (mkdir(pool_strndup(pool, to, (size_t)(slash - to)), 0755) && errno != EEXIST)
			return error_set(errno, "cannot make the folder of %s", to);
	return file_copy(from, to);
}

static const char *debug_path(struct test *t, const char *root, const char *dir)
{
	const struct layout *layout = t->data;
	const struct object *program = test_object(t, fixture_path(t, "chain"));

	if (layout->folder == BUILD_ID)
		return pool_printf(t->pool, "%s/%s", root,
				   program ? build_id_path(t->pool, program->module) : "");
	return pool_printf(t->pool, "%s%s%s/chain.debug", layout->folder == MIRROR ? root : "", dir,
			   layout->folder == DOT_DEBUG ? "/.debug" : "");
}

/* Copies the program to a folder with an awkward name, and puts the debug file in its place. */
static const char *lay_out(struct test *t)
{
	const struct layout *layout = t->data;
	struct pool *pool = t->pool;
	const char *root = pool_printf(pool, "%s/debug", t->scratch);
	const char *dir = pool_printf(pool, "%s/my (own) bin", t->scratch);
	const char *program = pool_printf(pool, "%s/chain", dir);
	const bool linked = equal(layout->debug_file, "debuglink");
	const char *from = pool_printf(pool, "%s/../%s/chain.%s", t->build->dir,
				       layout->debug_file ?: "", linked ? "debug" : "full");

	if (mkdir(root, 0755)) {
		error_set(errno, "cannot make %s", root);
		return NULL;
	}
	if (copy_to(pool, fixture_path(t, "chain"), program) ||
	    copy_to(pool, fixture_path(t, "chain.full"), pool_printf(pool, "%s.full", program)) ||
	    (layout->debug_file && copy_to(pool, from, debug_path(t, root, dir))))
		return NULL;
	return isolate_bind(root, DEBUG_ROOT) ? NULL : program;
}

static void names_follow_debug_file(struct test *t)
{
	const struct layout *layout = t->data;
	const bool found = equal(layout->debug_file, layout->program);
	const void **program = memo(t, "program");

	vary_unwinder(t);
	if (*program || must(t, (*program = lay_out(t))))
		expect_scene(t, &(struct scene){ .argv = LIST(*program, "inlined"),
						 .shape = "inlined",
						 .layout = found ? "plain" : "stripped" });
}

void generate_cases(struct suite *suite)
{
	for (const struct layout *p = layouts; p < layouts + ARRAY_SIZE(layouts); p++) {
		const struct build *build = suite_build(suite, p->program);
		const struct build *other = suite_build(suite, p->debug_file ?: p->program);

		for (enum source source = NATIVE; source <= TRACE; source++) {
			const struct route *route = route_of(source, DWARF);
			const struct test_case c = {
				.run = names_follow_debug_file,
				.needs = route_needs(route) | NEED_OWN_DEBUG_FILES | NEED_MOUNTS,
				.batch = p->name,
				.build = other->missing ? other : build,
				.route = route,
				.data = p,
			};

			add_case(suite, c, "%s.%s", p->name, route->name);
		}
	}
}
