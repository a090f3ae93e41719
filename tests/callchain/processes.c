// SPDX-License-Identifier: GPL-2.0
/*
 * Samples follow threads, fork and exec, and frames follow shared libraries as they come and go:
 * each sample is in the task that made the call, and each frame in the file that was mapped then.
 *
 *	script.*  perf record --call-graph fp|dwarf -e PROBE tasks
 *		  perf script -F comm,pid,tid,event,ip,sym,symoff,dso
 *	trace.*   perf trace --no-syscalls --call-graph fp|dwarf -e PROBE tasks
 *	native.*  our own recorder
 *
 * fixtures/tasks.c prints the task and the return addresses of each probed call, under the name of
 * its shape. The chain must have just those, with the names that their files have for them.
 */
#include <sys/mman.h>

#include "probetest.h"

/* A finding gets the @tag, by which a known fault can tell it from others. */
static void expect_shape(struct test *t, const char *shape, const char *tag)
{
	struct route route = *t->route;

	route.back_end = one_unwinder(t, t->route);
	route.script_options = LIST("-F", "comm,pid,tid,event,ip,sym,symoff,dso");
	expect_scene(t, &(struct scene){ .argv = LIST(fixture_path(t, "tasks")),
					 .shape = shape,
					 .route = &route,
					 .tag = tag });
}

static void chain_is_true(struct test *t)
{
	expect_shape(t, t->data, NULL);
}

/* The new program has a file at a higher address than the old one had it. */
static void after_exec(struct test *t)
{
	expect_shape(t, "exec-higher", "after-exec");
}

/* Anonymous code has cut a library's mapping in two. */
static void past_hole(struct test *t)
{
	if (need_anonymous_code(t, PROT_READ | PROT_EXEC, MAP_PRIVATE))
		expect_shape(t, "split-mapping", NULL);
}

static void after_dlclose(struct test *t)
{
	expect_shape(t, "dlopen-again", "after-dlclose");
}

#define IN_FOUR_BUILDS \
	.needs = NEED_OWN_DEBUG_FILES, .builds = "gcc-O2 gcc-O2-fp clang-O2-nopie-lld musl-O2"

const struct test_case cases[] = {
	{ "threads", chain_is_true, "threads", .routes = "*", IN_FOUR_BUILDS },
	{ "fork", chain_is_true, "fork", .routes = "*", IN_FOUR_BUILDS },
	{ "exec", chain_is_true, "exec", .routes = "*", IN_FOUR_BUILDS },
	{ "exec-higher", after_exec, .routes = "*", IN_FOUR_BUILDS },
	{ "library", chain_is_true, "library", .routes = "*", IN_FOUR_BUILDS },
	{ "late-library", chain_is_true, "late-library", .routes = "*", IN_FOUR_BUILDS },
	{ "split-mapping", past_hole, .routes = "*", IN_FOUR_BUILDS },
	{ "dlopen", chain_is_true, "dlopen", .routes = "*", IN_FOUR_BUILDS },
	{ "dlopen-again", after_dlclose, .routes = "*", IN_FOUR_BUILDS },
	{},
};
