// SPDX-License-Identifier: GPL-2.0
/*
 * A stripped program's frames have names exactly when its debug file can be found, wherever that is
 * put, and read [unknown] otherwise. The debug file of another build is not used.
 *
 *	script.dwarf  perf record --call-graph dwarf -e PROBE chain inlined; perf script
 *	trace.dwarf   perf trace --no-syscalls --call-graph dwarf -e PROBE chain inlined
 *	native.dwarf  our own recorder
 *
 * The fixture prints the return addresses and the names that the chain must have.
 */
#include "probetest.h"

enum place {
	NOWHERE,
	/* DIR/chain.debug, where DIR holds the program. */
	BESIDE,
	/* DIR/.debug/chain.debug */
	DOT_DEBUG,
	/* /usr/lib/debug/DIR/chain.debug */
	MIRROR,
	/* /usr/lib/debug/.build-id/XX/XXXX.debug */
	BUILD_ID
};

static const struct debug_layout {
	const char *name;
	/* The builds that the program and the debug file come from, and that file's name there. */
	const char *program, *other, *debug_file;
	enum place place;
	enum frame_names names;
} layouts[] = {
	{ "debuglink-beside", "debuglink", "debuglink", "chain.debug", BESIDE, NAMES_FOUND },
	{ "debuglink-dot-debug", "debuglink", "debuglink", "chain.debug", DOT_DEBUG, NAMES_FOUND },
	{ "debuglink-mirror", "debuglink", "debuglink", "chain.debug", MIRROR, NAMES_FOUND },
	{ "debuglink-dangling", "debuglink", "debuglink", "chain.debug", NOWHERE, NAMES_UNKNOWN },
	{ "debuglink-other-build", "debuglink", "gcc-O0", "chain.full", BESIDE, NAMES_UNKNOWN },
	{ "buildid", "stripped", "stripped", "chain.full", BUILD_ID, NAMES_FOUND },
	{ "buildid-other-build", "stripped", "gcc-O0", "chain.full", BUILD_ID, NAMES_UNKNOWN },
};

/* @root stands for /usr/lib/debug. */
static const char *debug_path(struct test *t, enum place place, const char *root, const char *dir)
{
	const struct object *program = test_object(t, fixture_path(t, "chain"));

	if (place == BUILD_ID)
		return pool_printf(t->pool, "%s/%s", root,
				   program ? build_id_path(t->pool, program->module) : "");
	return pool_printf(t->pool, "%s%s%s/chain.debug", place == MIRROR ? root : "", dir,
			   place == DOT_DEBUG ? "/.debug" : "");
}

/* Copies the program to a folder with an awkward name, and puts the debug file in its place. */
static const char *lay_out(struct test *t, const struct debug_layout *layout)
{
	struct pool *pool = t->pool;
	const char *root = test_folder(t);
	const char *dir = pool_printf(pool, "%s/my (own) bin", t->scratch);
	const char *program = pool_printf(pool, "%s/chain", dir);
	const char *debug_file =
		pool_printf(pool, "%s/../%s/%s", t->build->dir, layout->other, layout->debug_file);

	if (!test_copy(t, fixture_path(t, "chain"), program) ||
	    !test_copy(t, fixture_path(t, "chain.full"), pool_printf(pool, "%s.full", program)))
		return NULL;
	if (layout->place != NOWHERE &&
	    !test_copy(t, debug_file, debug_path(t, layout->place, root, dir)))
		return NULL;
	return must(t, !isolate_bind(root, DEBUG_ROOT)) ? program : NULL;
}

static void names_follow_debug_file(struct test *t)
{
	const struct debug_layout *layout = t->data;
	const void **program = memo(t, "program of %s", layout->name);
	struct route route = *t->route;

	route.back_end = one_unwinder(t, t->route);
	if (!*program)
		*program = lay_out(t, layout);
	if (*program)
		expect_scene(t, &(struct scene){ .argv = LIST(*program, "inlined"),
						 .shape = "inlined",
						 .route = &route,
						 .names = layout->names });
}

void generate_cases(struct suite *suite)
{
	for (const struct debug_layout *p = layouts; p < layouts + ARRAY_SIZE(layouts); p++) {
		const struct build *build = suite_build(suite, p->program);
		const struct build *other = suite_build(suite, p->other);

		for (enum source source = NATIVE; source <= TRACE; source++) {
			const struct route *route = route_of(source, DWARF);
			const struct test_case c = {
				.run = names_follow_debug_file,
				.needs = route_needs(route) | NEED_OWN_DEBUG_FILES | NEED_MOUNTS,
				.batch = p->name,
				/* The case skips if either is missing. */
				.build = other->missing ? other : build,
				.route = route,
				.data = p,
			};

			add_case(suite, c, "%s.%s", p->name, route->name);
		}
	}
}
