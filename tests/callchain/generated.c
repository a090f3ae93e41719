// SPDX-License-Identifier: GPL-2.0
/*
 * Frames in generated code have the names that the program gives them in its /tmp/perf-PID.map.
 * fixtures/generated.c writes that map, and calls target() through the code that it lists.
 *
 *	perf record --call-graph fp|dwarf -e PROBE generated
 *	perf script
 *
 * The first chain must have the frames that are written here, in order. "@" gives a frame's file.
 */
#include <sys/mman.h>

#include "probetest.h"

static const char *const named_frames[] = {
	"target",
	"JS:*inner script.js:2@perf-*.map",
	"outer_script@perf-*.map",
	"in_shared",
	"on_heap",
	"step@*",
	"main",
	NULL,
};

static void remove_map(void *path)
{
	remove_tree(path);
}

static const struct probe *probe_target(struct test *t)
{
	const int protection = PROT_READ | PROT_WRITE | PROT_EXEC;

	if (!need_fixture(t, "generated") || !need_anonymous_code(t, protection, MAP_PRIVATE) ||
	    !need_anonymous_code(t, protection, MAP_SHARED))
		return NULL;
	return test_shared_function(t, fixture_path(t, "generated"), "target");
}

static void expect_first(struct test *t, const struct workload *workload, const char *const *frames)
{
	const struct observation *seen = observe(t, t->route, workload);

	if (seen)
		expect_frames(t, t->route, frames, false, &seen->samples[0].chain);
}

static void from_map(struct test *t)
{
	const struct workload workload = { .probes = PROBES(probe_target(t)),
					   .argv = LIST(fixture_path(t, "generated")) };
	const struct observation *recorded = test_recording(t, &workload);
	const struct self_report *report =
		recorded ? self_report_parse(t->pool, recorded->output) : NULL;

	if (!recorded || !must(t, report))
		return;
	pool_defer(t->pool, remove_map, (void *)reported(report->lines, "path"));
	if (!reported_number(report->lines, "heap"))
		explain(t,
			"a security policy forbids code on the heap, so on_heap is in a mapping");
	expect_first(t, &workload, t->data);
}

/* The map is in the container's /tmp, under the pid that the program has there. */
static void in_container(struct test *t)
{
	const char *path = pool_printf(t->pool, "%s/program", test_folder(t));
	const char *const *argv =
		LIST(fixture_path(t, "launch"), "container", fixture_path(t, "generated"), path);

	if (need_containers(t))
		expect_first(t,
			     &(struct workload){ .probes = PROBES(probe_target(t)), .argv = argv },
			     named_frames);
}

const struct test_case cases[] = {
	{ "perf-map", from_map, named_frames, .routes = "script.fp", .in_build = "gcc-O0" },
	/* The code has no CFI, which must not cost the frames above it. */
	{ "no-cfi", from_map, LIST("target@generated", "step@generated"), .routes = "script.dwarf",
	  .in_build = "gcc-O0" },
	{ "container", in_container, .needs = NEED_MOUNTS | NEED_UPROBE_PMU, .routes = "script.fp",
	  .in_build = "gcc-O0" },
	{},
};
