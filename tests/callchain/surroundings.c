// SPDX-License-Identifier: GPL-2.0
/*
 * Frames come from the file that the program ran: in a chroot or a container, where its path means
 * something else to perf, and when it is deleted, replaced or left by an exec while perf records.
 */
#include <errno.h>
#include <unistd.h>

#include "fixture/copy.h"
#include "probetest.h"

/* A probe is on an inode, so one event serves all the links to the two programs. */
static const char *add_link(struct test *t, struct sites *sites, const char *name,
			    const char *function)
{
	struct object *copy = private_object(t, name);
	const char *path = pool_printf(t->pool, "%s/program", test_folder(t));

	return copy && must(t, !sites_add_function(t->pool, sites, copy, function) &&
				       (!link(copy->path, path) ||
					!error_set(errno, "cannot make %s", path))) ?
		       path :
		       NULL;
}

static struct workload *launch(struct test *t, const char *how)
{
	struct sites sites = { 0 };
	const char *program = add_link(t, &sites, "launched", "target");
	const char *other = program ? add_link(t, &sites, "launched_other", "other_target") : NULL;
	const char *const argv[] = { fixture_path(t, "launch"), how, program, other, NULL };
	const struct probe *const probes[] = { other ? test_probe(t, "both", &sites, false) : NULL,
					       NULL };
	const struct workload workload = { .probes = pool_copy(t->pool, probes, sizeof(probes)),
					   pool_copy(t->pool, argv, sizeof(argv)) };

	return pool_copy(t->pool, &workload, sizeof(workload));
}

/* Each program has three hits. In DWARF mode, the first shows an inlined function. */
static void expect_chains(struct test *t, const struct workload *workload, size_t programs)
{
	const struct observation *seen = observe(t, t->route, workload);

	if (!seen || !expect_sample_count(t, t->route, seen->count, 3 * programs))
		return;
	for (size_t i = 0; i < programs; i++) {
		const char *top = i ? "other_target" : "target",
			   *inlined = i ? "other_left" : "left";
		struct route route = *t->route;

		route.tags = i ? "second-program" : NULL;
		expect_frames(t, &route,
			      route.unwinder == FP ? LIST(top) :
			      route.no_inline	   ? LIST(top, "main") :
						     LIST(top, inlined, "main"),
			      true, &seen->samples[3 * i].chain);
	}
}

/* At this program's path, perf sees the other one, or for a chroot nothing. */
static void confined(struct test *t)
{
	test_route(t)->no_inline = t->route->unwinder == FP;
	if (need_containers(t))
		expect_chains(t, launch(t, t->data), 1);
}

/* Its path exists only in the container's own /tmp. */
static void unwound_in_container(struct test *t)
{
	struct workload *workload = need_containers(t) ? launch(t, "container") : NULL;
	struct route *route = test_route(t);

	route->back_end = t->data;
	route->no_inline = true;
	if (workload && *workload->probes)
		expect_chains(
			t,
			&(struct workload){ .probes = workload->probes,
					    LIST(workload->argv[0], "container", workload->argv[2],
						 pool_printf(t->pool, "/tmp/%s", t->group)) },
			1);
}

/* The samples tell the builds apart, and the cache has both. */
static void from_cache(struct test *t)
{
	const struct workload *workload = launch(t, t->data);
	const char *files = pool_printf(t->pool, "%s,%s", fixture_path(t, "launched"),
					fixture_path(t, "launched_other"));
	const struct observation *recorded;

	test_route(t)->options =
		LIST("--call-graph", t->route->unwinder == FP ? "fp" : "dwarf", "--buildid-mmap");
	test_route(t)->no_inline = t->route->unwinder == FP;
	/* Another unwinder must not stand in. */
	prefer_back_end(t, t->route->unwinder == DWARF ? "unwind-libdw" : NULL);
	recorded = test_recording(t, t->route, workload);
	if (recorded && run_on_recording(t, recorded, LIST("buildid-cache", "--add", files)))
		expect_chains(t, workload, equal(t->data, "replace") ? 2 : 1);
}

/* The second program has other code at the addresses of the first. */
static void after_exec(struct test *t)
{
	vary_unwinder(t);
	expect_chains(t, launch(t, "exec"), 2);
}

static void from_symfs(struct test *t)
{
	const struct workload *workload = launch(t, "delete");
	const char *root = test_folder(t);

	test_route(t)->back_end = t->data;
	test_route(t)->script_options = LIST("--symfs", root);
	if (*workload->probes && test_copy(t, fixture_path(t, "launched"),
					   pool_printf(t->pool, "%s%s", root, workload->argv[2])))
		expect_chains(t, workload, 1);
}

#define BY(globs) .routes = (globs), .in_build = "gcc-O0-nopie-dwarf4"
/* To enter a namespace, perf needs the capability that the uprobe PMU does. */
#define ROOT (NEED_MOUNTS | NEED_UPROBE_PMU)

const struct test_case cases[] = {
	{ "chroot", confined, "chroot", ROOT, BY("script.*") },
	{ "container", confined, "container", ROOT, BY("script.fp") },
	{ "container-inlined", confined, "container", ROOT, BY("script.dwarf") },
	{ "container-libunwind", unwound_in_container, "unwind-libunwind", ROOT,
	  BY("script.dwarf") },
	{ "container-libdw", unwound_in_container, "unwind-libdw", ROOT, BY("script.dwarf") },
	{ "deleted", from_cache, "delete", BY("script.dwarf") },
	{ "replaced", from_cache, "replace", BY("script.*") },
	{ "exec", after_exec, BY("script.dwarf trace.dwarf") },
	{ "symfs-libdw", from_symfs, "unwind-libdw", BY("script.dwarf") },
	{ "symfs-libunwind", from_symfs, "unwind-libunwind", BY("script.dwarf") },
	{},
};
