// SPDX-License-Identifier: GPL-2.0
/*
 * In every build of fixtures/chain.c, each way to get a backtrace gives the true one:
 *
 *	script.*  perf record --call-graph fp|dwarf -e PROBE chain SHAPE...; perf script
 *	trace.*   perf trace --no-syscalls --call-graph fp|dwarf -e PROBE chain SHAPE...
 *	native.*  our own recorder, which tests the kernel alone
 *
 * A shape is one way down to a probed function. The fixture prints the return addresses on that
 * way, and the chain must have just those, with the symbols, offsets, objects and inlined frames
 * that the file has for them. A frame-pointer chain lacks the frames that the CFI says it cannot
 * see.
 */
#include "probetest.h"

static void expect_shape(struct test *t, const char *shape, const char *const *script_options,
			 struct expectation expect)
{
	/* One run goes through all the shapes. The last one does not return. */
	const char *const *argv =
		LIST(fixture_path(t, "chain"), "nested", "leaf", "inlined", "clone", "tail",
		     "recursion", "callback", "signal", "steps", "noreturn");
	struct route route = *t->route;

	route.back_end = one_unwinder(t, t->route);
	route.script_options = script_options;
	expect_scene(t, &(struct scene){
				.argv = argv, .shape = shape, .route = &route, .expect = expect });
}

static void chain_is_true(struct test *t)
{
	expect_shape(t, t->data, NULL, (struct expectation){ 0 });
}

/* In all shapes, each frame has the line that the file's line table gives it. */
static void lines_are_true(struct test *t)
{
	expect_shape(t, "*", LIST("-F", "pid,tid,event,ip,sym,symoff,dso,srcline"),
		     (struct expectation){ .lines = true });
}

#define IN_EVERY_BUILD .needs = NEED_OWN_DEBUG_FILES, .builds = "*"

const struct test_case cases[] = {
	{ "nested", chain_is_true, "nested", .routes = "*", IN_EVERY_BUILD },
	{ "leaf", chain_is_true, "leaf", .routes = "*", IN_EVERY_BUILD },
	{ "inlined", chain_is_true, "inlined", .routes = "*", IN_EVERY_BUILD },
	/* Through a function that the optimiser has specialised and renamed. */
	{ "clone", chain_is_true, "clone", .routes = "*", IN_EVERY_BUILD },
	{ "tail", chain_is_true, "tail", .routes = "*", IN_EVERY_BUILD },
	{ "recursion", chain_is_true, "recursion", .routes = "*", IN_EVERY_BUILD },
	/* Through libc and back. */
	{ "callback", chain_is_true, "callback", .routes = "*", IN_EVERY_BUILD },
	{ "signal", chain_is_true, "signal", .routes = "*", IN_EVERY_BUILD },
	/* Probed after each step of a prologue and an epilogue, and in between. */
	{ "steps", chain_is_true, "steps", .routes = "*", IN_EVERY_BUILD },
	{ "noreturn", chain_is_true, "noreturn", .routes = "*", IN_EVERY_BUILD },
	{ "lines", lines_are_true, .routes = "script.*", IN_EVERY_BUILD },
	{},
};
