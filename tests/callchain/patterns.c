// SPDX-License-Identifier: GPL-2.0
/* Each way to get a backtrace gives the chains that are written here, and no frame between. */
#include "probetest.h"

/* The case's data is the shape to go down, and then its chain. */
static void chain_matches(struct test *t)
{
	const char *const *shape = t->data;
	const char *program = fixture_path(t, "chain");
	const struct workload workload = {
		.probes = PROBES(test_probe_function(t, "target", program, "target", false)),
		.argv = LIST(program, *shape),
	};
	const struct observation *seen = observe(t, t->route, &workload);

	if (seen &&
	    check_as(t, seen->count == 1, "sample.count", "one call gave %zu samples", seen->count))
		expect_frames(t, t->route, shape + 1, true, &seen->samples[0].chain);
}

#define WHERE NEED_OWN_DEBUG_FILES, .routes = "*.dwarf", .in_build = "gcc-O0"

const struct test_case cases[] = {
	{ "nested", chain_matches, LIST("nested", "target@chain", "middle", "nested", "main"),
	  WHERE },
	{ "inlined", chain_matches,
	  LIST("inlined", "target", "inner_inline", "outer_inline", "host", "far_inline", "inlined",
	       "main"),
	  WHERE },
	/* A compiler may turn the call into a jump. */
	{ "tail", chain_matches, LIST("tail", "target", "tail_callee", "tail_caller?", "main"),
	  WHERE },
	{},
};
