// SPDX-License-Identifier: GPL-2.0
/*
 * Samples follow threads, fork and exec, and frames follow shared libraries as they come and go:
 * each sample is in the task that made the call, and each frame in the file that was mapped then.
 */
#include "probetest.h"

static const char *const builds[] = { "gcc-O2", "gcc-O2-fp", "clang-O2-nopie-lld", "musl-O2" };

static const struct scene scenes[] = {
	{ .shape = "threads" },
	{ .shape = "fork" },
	{ .shape = "exec" },
	{ .shape = "exec-higher", .circumstance = "libc lay lower before the exec" },
	{ .shape = "library" },
	{ .shape = "split-mapping" },
	{ .shape = "dlopen" },
	{ .shape = "dlopen-again", .circumstance = "another library was there before" },
};

/* By default perf script prints the thread but not the process. */
static const char *const with_pid[] = { "-F", "comm,pid,tid,event,ip,sym,symoff,dso", NULL };

static void chain_is_true(struct test *t)
{
	struct scene scene = *(const struct scene *)t->data;

	scene.argv = LIST(fixture_path(t, "tasks"));
	expect_scene(t, &scene);
}

static void define_build(struct suite *suite, const struct build *build)
{
	for (size_t i = 0; i < NR_ROUTES; i++) {
		struct route route = routes[i];
		struct test_case c = {
			.run = chain_is_true,
			.needs = route_needs(&route) | NEED_OWN_DEBUG_FILES,
			.build = build,
		};

		if (route.source == SCRIPT)
			route.script_options = with_pid;
		c.route = route_keep(suite, route);
		for (size_t j = 0; j < ARRAY_SIZE(scenes); j++) {
			c.data = &scenes[j];
			add_case(suite, c, "%s.%s.%s", build->name, route.name, scenes[j].shape);
		}
	}
}

static void define(struct suite *suite)
{
	for (size_t i = 0; i < ARRAY_SIZE(builds); i++)
		define_build(suite, suite_build(suite, builds[i]));
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "processes", define);
}
