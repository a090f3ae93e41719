// SPDX-License-Identifier: GPL-2.0
/*
 * Samples follow threads, fork and exec, and frames follow shared libraries as they come and go:
 * each sample is in the task that made the call, and each frame in the file that was mapped then.
 */
#include <sys/mman.h>

#include "probetest.h"

/* By default perf script prints the thread but not the process. */
static const char *const with_pid[] = { "-F", "comm,pid,tid,event,ip,sym,symoff,dso", NULL };

static void chain_is_true(struct test *t)
{
	struct scene scene = *(const struct scene *)t->data;

	if (t->route->source == SCRIPT)
		test_route(t)->script_options = with_pid;
	vary_unwinder(t);
	scene.argv = LIST(fixture_path(t, "tasks"));
	expect_scene(t, &scene);
}

static void chain_is_true_past_hole(struct test *t)
{
	if (need_anonymous_code(t, PROT_READ | PROT_EXEC, MAP_PRIVATE))
		chain_is_true(t);
}

#define SCENE(...) (&(const struct scene){ .shape = __VA_ARGS__ })
#define WHERE \
	NEED_OWN_DEBUG_FILES, .builds = "gcc-O2 gcc-O2-fp clang-O2-nopie-lld musl-O2", .routes = "*"

const struct test_case cases[] = {
	{ "threads", chain_is_true, SCENE("threads"), WHERE },
	{ "fork", chain_is_true, SCENE("fork"), WHERE },
	{ "exec", chain_is_true, SCENE("exec"), WHERE },
	{ "exec-higher", chain_is_true, SCENE("exec-higher", .tag = "after-exec"), WHERE },
	{ "library", chain_is_true, SCENE("library"), WHERE },
	{ "late-library", chain_is_true, SCENE("late-library"), WHERE },
	{ "split-mapping", chain_is_true_past_hole, SCENE("split-mapping"), WHERE },
	{ "dlopen", chain_is_true, SCENE("dlopen"), WHERE },
	{ "dlopen-again", chain_is_true, SCENE("dlopen-again", .tag = "after-dlclose"), WHERE },
	{},
};
