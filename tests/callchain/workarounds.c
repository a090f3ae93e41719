// SPDX-License-Identifier: GPL-2.0
/*
 * Other cases stay clear of these faults, so each has one here that runs without its workaround,
 * and makes the race certain. docs/workarounds.md lists them.
 *
 * The probe is on the fixture's target(). Its first chain must have the frames that are written
 * here, in order; they are the calls in the fixture's source.
 */
#include <sched.h>

#include "probetest.h"

/* @describe gives the tag for a chain that is wrong in the known way, and else NULL. */
static void expect_pattern(struct test *t, const struct route *route, struct workload workload,
			   const char *const *frames,
			   const char *(*describe)(struct test *t, const struct chain *chain))
{
	const struct observation *seen;

	workload.probes = PROBES(test_shared_function(t, workload.argv[0], "target"));
	t->tags = "no-workaround";
	seen = observe(t, route, &workload);
	if (!seen)
		return;
	t->tags = tagged(t, t->tags, describe(t, &seen->samples[0].chain));
	expect_frames(t, route, frames, false, &seen->samples[0].chain);
}

/* The second frame has no inlined ones, or it has the answer that was meant for the first. */
static const char *without_answer(struct test *t, const struct chain *chain)
{
	if (chain->count != 2)
		return NULL;
	return described_if(t, chain, LIST("target", "host")) ?:
		       described_if(t, chain, LIST("target", "target"));
}

static const char *without_mappings(struct test *t, const struct chain *chain)
{
	return described_if(t, chain, LIST("[unknown]@[unknown]"));
}

static const char *without_callers(struct test *t, const struct chain *chain)
{
	return chain->count == 2 ? described_if(t, chain, LIST("target", "sparse")) : NULL;
}

/* perf runs fixtures/addr2line.c, which does its mischief and then hands over to the real one. */
static void expect_inlined_frames(struct test *t, struct route route, const char *delay)
{
	const char *real = program_find(t->pool, "addr2line");
	const char *stand_in = pool_printf(t->pool, "%s/addr2line", t->scratch);
	const struct perf *fresh = test_perf(t);
	struct strings env = { .pool = t->pool };
	struct perf perf;

	if (!real) {
		skip(t, "addr2line is not installed",
		     pool_printf(t->pool, "install %s", package_for(t->pool, "binutils")));
		return;
	}
	if (!fresh ||
	    !must(t, !file_copy(suite_file(t->pool, "fixtures/support/addr2line"), stand_in)))
		return;
	strings_extend(&env, fresh->env);
	strings_extend(&env, LIST(pool_printf(t->pool, "PERF_EXEC_PATH=%s", t->scratch),
				  pool_printf(t->pool, "REAL_ADDR2LINE=%s", real), delay));
	perf = *fresh;
	perf.env = env.items;
	route.back_end = "lines-addr2line";
	route.max_stack = 2;
	expect_pattern(t, &route,
		       (struct workload){ .argv = LIST(fixture_path(t, "chain"), "inlined"),
					  .perf = &perf },
		       LIST("target", "inner_inline", "outer_inline", "host"), without_answer);
}

/* perf script --max-stack 2, with its default time-out and an addr2line that takes 1.5 s. */
static void slow_addr2line(struct test *t)
{
	struct route route = *t->route;

	route.without = LONG_TIME_OUT;
	expect_inlined_frames(t, route, "ADDR2LINE_DELAY=1500");
}

/* perf trace --call-graph dwarf --max-stack 2, which gets SIGCHLD while it waits for addr2line. */
static void child_signal(struct test *t)
{
	struct route route = *t->route;

	route.without = LINGER;
	expect_inlined_frames(t, route, NULL);
}

/* perf trace --call-graph fp, without --sort-events, on a program that moves to another CPU. */
static void unsorted(struct test *t)
{
	struct route route = *t->route;
	cpu_set_t cpus;

	if (!sched_getaffinity(0, sizeof(cpus), &cpus) && CPU_COUNT(&cpus) < 2) {
		skip(t, "there is only one CPU", "use a machine or a guest with two");
		return;
	}
	route.without = EXTRA_OPTIONS | LINGER;
	expect_pattern(t, &route, (struct workload){ .argv = LIST(fixture_path(t, "migrate")) },
		       LIST("target@migrate"), without_mappings);
}

/* Our own recorder, on a stack with a page that the program has never touched. */
static void absent_page(struct test *t)
{
	expect_pattern(t, t->route,
		       (struct workload){ .argv = LIST(fixture_path(t, "chain"), "sparse") },
		       LIST("target", "sparse", "main"), without_callers);
}

const struct test_case cases[] = {
	{ "slow-addr2line", slow_addr2line, .routes = "script.dwarf", .needs = NEED_OWN_DEBUG_FILES,
	  .in_build = "gcc-O0", .batch = "slow" },
	{ "child-signal", child_signal, .routes = "trace.dwarf", .needs = NEED_OWN_DEBUG_FILES,
	  .in_build = "gcc-O0", .batch = "signal" },
	{ "unsorted", unsorted, .routes = "trace.fp", .needs = NEED_OWN_DEBUG_FILES,
	  .in_build = "gcc-O0", .batch = "unsorted" },
	{ "absent-page", absent_page, .routes = "native.dwarf", .needs = NEED_OWN_DEBUG_FILES,
	  .in_build = "gcc-O0", .batch = "page" },
	{},
};
