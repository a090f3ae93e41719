// SPDX-License-Identifier: GPL-2.0
/*
 * Other cases stay clear of these faults, so each has one here that runs without its workaround,
 * and makes the race certain. docs/workarounds.md lists them.
 */
#include <sched.h>

#include "probetest.h"

static void expect_pattern(struct test *t, const char *const *argv, const char *const *frames)
{
	const struct probe *probe = test_probe_function(t, "target", argv[0], "target", false);
	const struct observation *seen =
		observe(t, t->route, &(struct workload){ .probes = PROBES(probe), argv });

	if (seen)
		expect_frames(t, t->route, frames, false, &seen->samples[0].chain);
}

/* perf finds fixtures/addr2line.c first in its search path. */
static void with_other_addr2line(struct test *t, enum workaround left_out, const char *delay,
				 const char *tag)
{
	const char *real = program_find(t->pool, "addr2line");
	const char *link = pool_printf(t->pool, "%s/addr2line", t->scratch);
	struct route *route = test_route(t);

	if (!real) {
		skip(t, "addr2line is not installed", "install binutils");
		return;
	}
	if (!must(t, !file_copy(suite_file(t->pool, "fixtures/support/addr2line"), link)))
		return;
	route->without = left_out;
	route->back_end = "lines-addr2line";
	route->tags = tag;
	route->env = LIST(pool_printf(t->pool, "PERF_EXEC_PATH=%s", t->scratch),
			  pool_printf(t->pool, "REAL_ADDR2LINE=%s", real), delay);
	route->max_stack = 2;
	expect_pattern(t, LIST(fixture_path(t, "chain"), "inlined"),
		       LIST("target", "inner_inline", "outer_inline", "host"));
}

static void slow_addr2line(struct test *t)
{
	with_other_addr2line(t, LONG_TIME_OUT, "ADDR2LINE_DELAY=1500", "slow-addr2line");
}

static void child_signal(struct test *t)
{
	with_other_addr2line(t, LINGER, NULL, "child-signal");
}

static void unsorted(struct test *t)
{
	struct route *route = test_route(t);
	cpu_set_t cpus;

	if (!sched_getaffinity(0, sizeof(cpus), &cpus) && CPU_COUNT(&cpus) < 2) {
		skip(t, "there is only one CPU", "use a machine or a guest with two");
		return;
	}
	route->without = EXTRA_OPTIONS | LINGER;
	route->tags = "unsorted";
	expect_pattern(t, LIST(fixture_path(t, "migrate")), LIST("target@migrate"));
}

static void absent_page(struct test *t)
{
	test_route(t)->tags = "absent-page";
	expect_pattern(t, LIST(fixture_path(t, "chain"), "sparse"),
		       LIST("target", "sparse", "main"));
}

#define ALONE(batch_name) .needs = NEED_OWN_DEBUG_FILES, .in_build = "gcc-O0", .batch = (batch_name)

const struct test_case cases[] = {
	{ "slow-addr2line", slow_addr2line, .routes = "script.dwarf", ALONE("slow") },
	{ "child-signal", child_signal, .routes = "trace.dwarf", ALONE("signal") },
	{ "unsorted", unsorted, .routes = "trace.fp", ALONE("unsorted") },
	{ "absent-page", absent_page, .routes = "native.dwarf", ALONE("page") },
	{},
};
