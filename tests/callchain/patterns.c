// SPDX-License-Identifier: GPL-2.0
/*
 * With a probe on target(), `chain SHAPE` gives one sample. Its chain starts with the frames that
 * are written here, from the calls in fixtures/chain.c, and has no frame between them.
 *
 *	script.dwarf  perf record --call-graph dwarf -e PROBE chain SHAPE; perf script
 *	trace.dwarf   perf trace --no-syscalls --call-graph dwarf -e PROBE chain SHAPE
 *	native.dwarf  our own recorder
 */
#include "probetest.h"

/* A known fault excuses a chain that starts with @without_dwarf, and no other. That may be NULL. */
static void expect_exactly(struct test *t, const char *shape, const char *const *frames,
			   const char *const *without_dwarf)
{
	const char *program = fixture_path(t, "chain");
	const struct workload workload = {
		.probes = PROBES(test_shared_function(t, program, "target")),
		.argv = LIST(program, shape),
	};
	const struct observation *seen = observe(t, t->route, &workload);

	if (!seen || !check_as(t, seen->count == 1, "sample.count", "one call gave %zu samples",
			       seen->count))
		return;
	if (without_dwarf && described_if(t, &seen->samples[0].chain, without_dwarf))
		t->tags = "as-described unread";
	expect_frames(t, t->route, frames, true, &seen->samples[0].chain);
}

static void nested(struct test *t)
{
	expect_exactly(t, "nested", LIST("target@chain", "middle", "nested", "main"), NULL);
}

static void inlined(struct test *t)
{
	expect_exactly(t, "inlined",
		       LIST("target", "inner_inline", "outer_inline", "host", "far_inline",
			    "inlined", "main"),
		       LIST("target", "host", "inlined", "main"));
}

/* A compiler may turn the call into a jump, so "?" lets that frame be absent. */
static void tail(struct test *t)
{
	expect_exactly(t, "tail", LIST("target", "tail_callee", "tail_caller?", "main"), NULL);
}

const struct test_case cases[] = {
	{ "nested", nested, .needs = NEED_OWN_DEBUG_FILES, .routes = "*.dwarf",
	  .in_build = "gcc-O0" },
	{ "inlined", inlined, .needs = NEED_OWN_DEBUG_FILES, .routes = "*.dwarf",
	  .in_build = "gcc-O0" },
	{ "tail", tail, .needs = NEED_OWN_DEBUG_FILES, .routes = "*.dwarf", .in_build = "gcc-O0" },
	{},
};
