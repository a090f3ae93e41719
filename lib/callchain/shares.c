// SPDX-License-Identifier: GPL-2.0
#include "callchain/shares.h"

#include "fixture/files.h"

#define SOURCE "1\n2\n3\n4\n5\n6\n7\n8\n9\nof target\nof aside\n"

const struct probe *probe_shares(struct test *t)
{
	struct object *program = test_object(t, fixture_path(t, "shares"));
	struct sites sites = { 0 };

	if (!program || !must(t, !sites_add_function(t->pool, &sites, program, "target") &&
					 !sites_add_function(t->pool, &sites, program, "aside")))
		return NULL;
	return test_probe(t, "both", &sites, false);
}

static bool set_route(struct test *t, const struct shares_view *shares, const char *path)
{
	const struct probe *first =
		shares->main_terms ? test_probe_function(t, "first", path, "main", false) : NULL;
	struct strings options = { .pool = t->pool };
	struct route *route = test_route(t);

	strings_extend(&options, LIST("--call-graph", route->unwinder == FP ? "fp" : "dwarf"));
	strings_extend(&options, shares->options);
	if (first)
		strings_extend(&options, LIST("-e", pool_printf(t->pool, "%s/%s/", first->event,
								shares->main_terms)));
	route->options = options.items;
	route->config = shares->config;
	route->back_end = shares->back_end;
	route->since = shares->since;
	return first || !shares->main_terms;
}

void expect_shares_view(struct test *t, const struct shares_view *shares)
{
	const char *path = fixture_path(t, "shares");
	const struct observation *recorded;

	if (t->route->unwinder == FP && arch_host()->walk == WALK_BACK_CHAIN) {
		skip(t, "this build keeps no back chain for the kernel to walk",
		     "run it on another architecture");
		return;
	}
	if (!set_route(t, shares, path))
		return;
	recorded = test_recording(
		t, t->route, &(struct workload){ .probes = PROBES(probe_shares(t)), LIST(path) });
	if (recorded &&
	    test_write(t, pool_printf(t->pool, "%s/shares.c", recorded->perf->dir), SOURCE))
		expect_view(t, recorded, &shares->view);
}

void expect_shares(struct test *t)
{
	expect_shares_view(t, t->data);
}
