// SPDX-License-Identifier: GPL-2.0
/* A probe on middle() fires once, and every DWARF unwinder leads from there to main(). */
#include "probetest.h"

static void reaches_main(struct test *t)
{
	const char *program = fixture_path(t, "chain");
	const struct workload workload = {
		.probes = PROBES(test_probe_function(t, "mine", program, "middle", false)),
		.argv = LIST(program, "nested"),
	};
	const struct observation *seen = observe(t, t->route, &workload);

	if (seen && check(t, seen->count == 1, "one call gave %zu samples", seen->count))
		expect_frames(t, t->route, LIST("middle@chain", "nested?", "main"), false,
			      &seen->samples[0].chain);
}

static void define(struct suite *suite)
{
	for (enum source source = NATIVE; source <= TRACE; source++) {
		const struct route *route = route_of(source, DWARF);
		const struct test_case c = {
			.run = reaches_main,
			.needs = route_needs(route),
			.build = suite_build(suite, "gcc-O2"),
			.route = route,
		};

		add_case(suite, c, "%s", route->name);
	}
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "example", define);
}
