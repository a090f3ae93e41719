// SPDX-License-Identifier: GPL-2.0
/*
 * A return probe fires in the caller, with the caller's true backtrace. And while one is pending,
 * the trampoline that stands in for a return address on the stack shows in nobody's backtrace.
 */
#include "probetest.h"

static void chain_is_true(struct test *t)
{
	struct scene scene = *(const struct scene *)t->data;

	/* Our unwinder learns from the kernel's chain what a trampoline stands for. */
	if (scene.tag && t->route->source == NATIVE && t->route->unwinder == DWARF &&
	    arch_host()->walk == WALK_BACK_CHAIN) {
		skip(t, "these builds keep no back chain for the kernel to walk",
		     "run it on another architecture");
		return;
	}
	scene.argv = LIST(fixture_path(t, "chain"), "nested", "recursion");
	expect_scene(t, &scene);
}

/* With frame pointers, since only the kernel's chain can say what a trampoline stands for. */
#define SCENE(...)                                                                          \
	chain_is_true, &(const struct scene){ .shape = __VA_ARGS__ }, NEED_OWN_DEBUG_FILES, \
		.builds = "gcc-O0 gcc-O2-fp", .routes = "*"
#define PENDING .tag = "return-pending"

const struct test_case cases[] = {
	{ "own", SCENE("nested", .returning = "middle", .returns = true) },
	{ "pending", SCENE("nested", .returning = "middle", PENDING) },
	{ "bystander", SCENE("recursion", .returning = "middle") },
	{ "recursion-own", SCENE("recursion", .returning = "descend", .returns = true, PENDING) },
	{ "recursion-pending", SCENE("recursion", .returning = "descend", PENDING) },
	{},
};
