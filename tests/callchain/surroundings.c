// SPDX-License-Identifier: GPL-2.0
/*
 * Frames come from the file that the program ran: in a chroot or a container, where its path means
 * something else to perf, and when it is deleted, replaced or left by an exec while perf records.
 *
 *	perf record --call-graph fp|dwarf -e PROBE launch HOW PROGRAM OTHER
 *	perf script			(trace.dwarf has perf trace do both)
 *
 * fixtures/launch.c runs PROGRAM as HOW says. That is fixtures/two_inlines.c, which calls the
 * probed target() three times, the first through the inlined left(). OTHER is the same program with
 * other names and another frame size at the same addresses, so reading the wrong file shows.
 */
#include <errno.h>
#include <unistd.h>

#include "probetest.h"

struct programs {
	const char *program, *other;
	/* NULL if the case has failed. */
	const struct probe *probe;
};

static const char *add_link(struct test *t, struct sites *sites, const char *name,
			    const char *function)
{
	const struct object *copy = private_object(t, name);
	const char *path = pool_printf(t->pool, "%s/program", test_folder(t));

	if (!copy || !test_add_sites(t, sites, copy->path, function))
		return NULL;
	if (link(copy->path, path) && !must(t, !error_set(errno, "cannot make %s", path)))
		return NULL;
	return path;
}

/* Each case has links of its own. A probe is on an inode, so one event serves them all. */
static struct programs link_programs(struct test *t)
{
	struct sites sites = { 0 };
	struct programs p = { .program = add_link(t, &sites, "launched", "target") };

	p.other = p.program ? add_link(t, &sites, "launched_other", "other_target") : NULL;
	p.probe = p.other ? test_shared_probe(t, "both", &sites, false) : NULL;
	return p;
}

/* With @cached, perf buildid-cache adds those files between perf record and perf script. */
static const struct observation *launch(struct test *t, const struct route *route, const char *how,
					struct programs p, const char *cached)
{
	const struct workload workload = {
		.probes = PROBES(p.probe),
		.argv = LIST(fixture_path(t, "launch"), how, p.program, p.other),
	};

	if (cached && !run_on_recording(t, record_by_route(t, route, &workload),
					LIST("buildid-cache", "--add", cached)))
		return NULL;
	return observe(t, route, &workload);
}

/*
 * What perf makes of the first chain if it reads what is at the program's path: OTHER, or nothing.
 */
static const char *by_path(struct test *t, const struct chain *chain)
{
	const bool has_other = !equal(t->data, "chroot");

	return described_if(t, chain,
			    has_other ? LIST("*target", "other_left", "main") :
					LIST("target", "main"));
}

/* The first chain of PROGRAM starts with @frames; and that of OTHER, if it runs, with @others. */
static void expect_chains(struct test *t, const struct observation *seen, const char *const *frames,
			  const char *const *others)
{
	if (!seen || !expect_sample_count(t, &seen->route, seen->count, others ? 6 : 3))
		return;
	t->tags = tagged(t, t->tags ?: "", by_path(t, &seen->samples[0].chain));
	expect_frames(t, &seen->route, frames, true, &seen->samples[0].chain);
	t->tags = "second-program";
	if (others)
		expect_frames(t, &seen->route, others, true, &seen->samples[3].chain);
}

/* At the program's path, perf sees OTHER; or for a chroot, nothing. */
static void confined(struct test *t)
{
	const bool fp = t->route->unwinder == FP;
	struct route route = *t->route;

	route.script_options = fp ? LIST("--no-inline") : NULL;
	t->tags = "other-file";
	if (need_containers(t))
		expect_chains(t, launch(t, &route, t->data, link_programs(t), NULL),
			      fp ? LIST("target") : LIST("target", "left", "main"), NULL);
}

/* Its path exists only in the container's own /tmp. */
static void unwound_in_container(struct test *t)
{
	struct route route = *t->route;
	struct programs p;

	if (!need_containers(t))
		return;
	p = link_programs(t);
	p.other = pool_printf(t->pool, "/tmp/%s", t->group);
	route.back_end = t->data;
	route.script_options = LIST("--no-inline");
	t->tags = "other-file";
	expect_chains(t, launch(t, &route, "container", p, NULL), LIST("target", "main"), NULL);
}

/* With --buildid-mmap the samples tell the builds apart, and the cache has both. */
static const struct observation *from_cache(struct test *t, const char *how)
{
	const char *both = pool_printf(t->pool, "%s,%s", fixture_path(t, "launched"),
				       fixture_path(t, "launched_other"));
	const bool fp = t->route->unwinder == FP;
	struct route route = *t->route;

	route.options = LIST("--call-graph", fp ? "fp" : "dwarf", "--buildid-mmap");
	route.script_options = fp ? LIST("--no-inline") : NULL;
	route.back_end = one_unwinder(t, t->route);
	return launch(t, &route, how, link_programs(t), both);
}

static void deleted(struct test *t)
{
	expect_chains(t, from_cache(t, "delete"), LIST("target", "left", "main"), NULL);
}

static void replaced(struct test *t)
{
	const struct observation *seen = from_cache(t, "replace");

	t->tags = "other-file";
	if (t->route->unwinder == FP)
		expect_chains(t, seen, LIST("target"), LIST("other_target"));
	else
		expect_chains(t, seen, LIST("target", "left", "main"),
			      LIST("other_target", "other_left", "main"));
}

static void after_exec(struct test *t)
{
	struct route route = *t->route;

	route.back_end = one_unwinder(t, t->route);
	expect_chains(t, launch(t, &route, "exec", link_programs(t), NULL),
		      LIST("target", "left", "main"), LIST("other_target", "other_left", "main"));
}

/* The program is deleted, and a copy lies at its path below another root. */
static void from_symfs(struct test *t)
{
	const struct programs p = link_programs(t);
	const char *root = test_folder(t);
	struct route route = *t->route;

	route.back_end = t->data;
	route.script_options = LIST("--symfs", root);
	if (p.probe && test_copy(t, fixture_path(t, "launched"),
				 pool_printf(t->pool, "%s%s", root, p.program)))
		expect_chains(t, launch(t, &route, "delete", p, NULL),
			      LIST("target", "left", "main"), NULL);
}

/* To enter a namespace, perf needs the capability that the uprobe PMU does. */
const struct test_case cases[] = {
	{ "chroot", confined, "chroot", .needs = NEED_MOUNTS | NEED_UPROBE_PMU,
	  .routes = "script.*", .in_build = "gcc-O0-nopie-dwarf4" },
	{ "container", confined, "container", .needs = NEED_MOUNTS | NEED_UPROBE_PMU,
	  .routes = "script.fp", .in_build = "gcc-O0-nopie-dwarf4" },
	{ "container-inlined", confined, "container", .needs = NEED_MOUNTS | NEED_UPROBE_PMU,
	  .routes = "script.dwarf", .in_build = "gcc-O0-nopie-dwarf4" },
	{ "container-libunwind", unwound_in_container, "unwind-libunwind",
	  .needs = NEED_MOUNTS | NEED_UPROBE_PMU, .routes = "script.dwarf",
	  .in_build = "gcc-O0-nopie-dwarf4" },
	{ "container-libdw", unwound_in_container, "unwind-libdw",
	  .needs = NEED_MOUNTS | NEED_UPROBE_PMU, .routes = "script.dwarf",
	  .in_build = "gcc-O0-nopie-dwarf4" },
	{ "deleted", deleted, .routes = "script.dwarf", .in_build = "gcc-O0-nopie-dwarf4" },
	{ "replaced", replaced, .routes = "script.*", .in_build = "gcc-O0-nopie-dwarf4" },
	{ "exec", after_exec, .routes = "script.dwarf trace.dwarf",
	  .in_build = "gcc-O0-nopie-dwarf4" },
	{ "symfs-libdw", from_symfs, "unwind-libdw", .routes = "script.dwarf",
	  .in_build = "gcc-O0-nopie-dwarf4" },
	{ "symfs-libunwind", from_symfs, "unwind-libunwind", .routes = "script.dwarf",
	  .in_build = "gcc-O0-nopie-dwarf4" },
	{},
};
