// SPDX-License-Identifier: GPL-2.0
/*
 * Of several symbols at one address, perf shows the one that choose_best_symbol() in its source
 * says it prefers: a strong one to a weak one, then a global one to a local one, then the one with
 * fewer leading underscores, then the longer. Other tests accept any alias.
 *
 *	perf record -e PROBE aliases
 *
 * fixtures/aliases.c calls two functions for each rule, and has no DWARF that could name them.
 */
#include "probetest.h"

static const char *const best[] = {
	"__best_strong_1", "__best_strong_2", "__best_global_1",
	"__best_global_2", "_best_public_1",  "_best_public_2",
	"best_longer_1",   "best_longer_2",   NULL,
};

/* The data are a command that prints a line for each hit, which ends in its symbol. */
static void best_is_shown(struct test *t)
{
	const struct route route = { .source = SCRIPT, .unwinder = NO_CHAINS };
	const char *program = fixture_path(t, "aliases");
	struct strings lines = { .pool = t->pool };
	struct sites sites = { 0 };

	for (const char *const *name = best; *name; name++) {
		if (!test_add_sites(t, &sites, program, *name))
			return;
		strings_add(&lines, pool_printf(t->pool, "* %s", *name));
	}
	expect_view(t,
		    record_by_route(t, &route,
				    &(struct workload){ .probes = PROBES(test_shared_probe(
								t, "best", &sites, false)),
							.argv = LIST(program) }),
		    &(struct view){ .command = t->data, .lines = lines.items });
}

const struct test_case cases[] = {
	{ "script", best_is_shown, "script -F ip,sym", .needs = NEED_SHARED_UPROBES | NEED_PERF,
	  .in_build = "gcc-O0" },
	{},
};
