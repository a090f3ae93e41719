// SPDX-License-Identifier: GPL-2.0
#include "shares.h"

const struct probe *probe_shares(struct test *t)
{
	const char *program = fixture_path(t, "shares");
	struct sites sites = { 0 };

	if (!test_add_sites(t, &sites, program, "target") ||
	    !test_add_sites(t, &sites, program, "aside"))
		return NULL;
	return test_shared_probe(t, "both", &sites, false);
}

const struct observation *record_shares(struct test *t, const struct route *route)
{
	if (route->unwinder == FP && arch_host()->walk == WALK_BACK_CHAIN) {
		skip(t, "this build keeps no back chain for the kernel to walk",
		     "run it on another architecture");
		return NULL;
	}
	return record_by_route(t, route,
			       &(struct workload){ .probes = PROBES(probe_shares(t)),
						   .argv = LIST(fixture_path(t, "shares")) });
}

void view_shares(struct test *t)
{
	expect_view(t, record_shares(t, t->route), t->data);
}
