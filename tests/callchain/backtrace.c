// SPDX-License-Identifier: GPL-2.0
/*
 * In every build of the fixture table, each way to get a backtrace gives the true one: the return
 * addresses that the fixture itself reports, with the symbols, offsets, objects, inlined frames and
 * source lines that its file has for them. Frame-pointer chains must be what the CFI predicts.
 */
#include "probetest.h"

/* One run goes through all the shapes. The last one does not return. */
static void chain_is_true(struct test *t)
{
	const char *const *argv =
		LIST(fixture_path(t, "chain"), "nested", "leaf", "inlined", "clone", "tail",
		     "recursion", "callback", "signal", "steps", "noreturn");

	vary_unwinder(t);
	expect_scene(t, &(struct scene){ .argv = argv, .shape = t->data });
}

static void lines_are_true(struct test *t)
{
	test_route(t)->lines = true;
	chain_is_true(t);
}

#define EVERYWHERE NEED_OWN_DEBUG_FILES, .builds = "*", .routes = "*"

const struct test_case cases[] = {
	{ "nested", chain_is_true, "nested", EVERYWHERE },
	{ "leaf", chain_is_true, "leaf", EVERYWHERE },
	{ "inlined", chain_is_true, "inlined", EVERYWHERE },
	{ "clone", chain_is_true, "clone", EVERYWHERE },
	{ "tail", chain_is_true, "tail", EVERYWHERE },
	{ "recursion", chain_is_true, "recursion", EVERYWHERE },
	{ "callback", chain_is_true, "callback", EVERYWHERE },
	{ "signal", chain_is_true, "signal", EVERYWHERE },
	{ "steps", chain_is_true, "steps", EVERYWHERE },
	{ "noreturn", chain_is_true, "noreturn", EVERYWHERE },
	{ "lines", lines_are_true, "*", NEED_OWN_DEBUG_FILES, .builds = "*", .routes = "script.*" },
	{},
};
