// SPDX-License-Identifier: GPL-2.0
/*
 * A return probe fires in the caller, with the caller's true backtrace. And while one is pending,
 * the trampoline that stands in for a return address on the stack shows in nobody's backtrace.
 *
 *	script.*  perf record --call-graph fp|dwarf -e ENTRY -e RETURN chain nested recursion
 *		  perf script
 *	trace.*   perf trace --no-syscalls, with the same arguments
 *	native.*  our own recorder
 *
 * Each row runs in all three ways, with frame pointers and with DWARF. The test sets both probes
 * through tracefs: ENTRY on target(), and RETURN on the function in .returning. It checks ENTRY's
 * samples, or with .returns those of RETURN. The .shape "nested" gets to target() through middle(),
 * and "recursion" through several calls of descend(). The fixture prints the return addresses on
 * each way, and the chain must have just those, and then libc's frames.
 *
 * perf's DWARF chains stop at a trampoline today. They must still be whole to pass, and the known
 * fault dwarf-stops-at-trampoline excuses that.
 */
#include "probetest.h"

static void expect_chains(struct test *t, struct scene scene)
{
	scene.argv = LIST(fixture_path(t, "chain"), "nested", "recursion");
	expect_scene(t, &scene);
}

/* Our unwinder learns from the kernel's chain what a trampoline stands for. */
static void expect_chains_past_trampoline(struct test *t, struct scene scene)
{
	if (t->route == route_of(NATIVE, DWARF) && arch_host()->walk == WALK_BACK_CHAIN) {
		skip(t, "these builds keep no back chain for the kernel to walk",
		     "run it on another architecture");
		return;
	}
	scene.tag = "return-pending";
	expect_chains(t, scene);
}

/* The sample of middle%return starts in nested(). */
static void own(struct test *t)
{
	expect_chains(t,
		      (struct scene){ .shape = "nested", .returning = "middle", .returns = true });
}

/* The sample of target() has nested(), although middle%return has replaced that address. */
static void pending(struct test *t)
{
	expect_chains_past_trampoline(t,
				      (struct scene){ .shape = "nested", .returning = "middle" });
}

/* middle%return changes nothing in a chain that does not pass middle(). */
static void bystander(struct test *t)
{
	expect_chains(t, (struct scene){ .shape = "recursion", .returning = "middle" });
}

/* descend%return fires for each level, while those of the outer levels are pending. */
static void recursion_own(struct test *t)
{
	expect_chains_past_trampoline(
		t, (struct scene){ .shape = "recursion", .returning = "descend", .returns = true });
}

/* The sample of target() has every level. */
static void recursion_pending(struct test *t)
{
	expect_chains_past_trampoline(
		t, (struct scene){ .shape = "recursion", .returning = "descend" });
}

/* These builds have frame pointers, so the kernel's chain says what a trampoline stands for. */
const struct test_case cases[] = {
	{ "own", own, .routes = "*", .builds = "gcc-O0 gcc-O2-fp", .needs = NEED_OWN_DEBUG_FILES },
	{ "pending", pending, .routes = "*", .builds = "gcc-O0 gcc-O2-fp",
	  .needs = NEED_OWN_DEBUG_FILES },
	{ "bystander", bystander, .routes = "*", .builds = "gcc-O0 gcc-O2-fp",
	  .needs = NEED_OWN_DEBUG_FILES },
	{ "recursion-own", recursion_own, .routes = "*", .builds = "gcc-O0 gcc-O2-fp",
	  .needs = NEED_OWN_DEBUG_FILES },
	{ "recursion-pending", recursion_pending, .routes = "*", .builds = "gcc-O0 gcc-O2-fp",
	  .needs = NEED_OWN_DEBUG_FILES },
	{},
};
