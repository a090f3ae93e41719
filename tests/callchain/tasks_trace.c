// SPDX-License-Identifier: GPL-2.0
/*
 * perf trace gives each hit that relay reports to its task: also when it attaches to a running
 * program, leaves children out or has a filter. relay.h explains the program and the event.
 *
 *	perf trace --no-syscalls --sort-events -e EVENT OPTION... -- relay
 */
#include "probetest.h"
#include "relay.h"
#include "task_samples.h"

static const struct outcome *trace_relay(struct test *t, const char *const *options)
{
	return run_relay(t, LIST("trace", "--no-syscalls", "--sort-events"), options, NULL);
}

static void in_order(struct test *t)
{
	const struct relay_call *call = t->data;
	const struct outcome *trace = trace_relay(t, call->options);
	const struct self_report hits = relay_hits(t, trace, call->hits);

	if (hits.count)
		expect_trace_samples(t, trace->err, &hits, probe_touch(t)->event);
}

/* Where it follows one task only, perf trace does not name it, so the hits are counted. */
static void counted(struct test *t)
{
	const struct relay_call *call = t->data;
	const struct outcome *trace = trace_relay(t, call->options);
	const size_t hits = relay_hits(t, trace, call->hits).count;

	if (hits)
		check_as(t, lines_with(t->pool, trace->err, t->group).count == hits, "sample.count",
			 "perf trace does not show %zu hits\n%s", hits, trace->err);
}

/* Each task has a line "COMM/TID EVENT(...)" for each hit. Only the first was there before perf. */
static void attached(struct test *t)
{
	const struct outcome *trace = trace_relay(t, LIST("-p", "PID"));
	const struct self_report hits = relay_hits(t, trace, ALL_HITS);

	for (size_t i = 0; i < hits.count; i++) {
		const char *tid = reported(&hits.lines[i], "tid");
		const char *mark = pool_printf(t->pool, "/%s %s", tid, t->group);
		const size_t shown = lines_with(t->pool, trace->err, mark).count;
		const size_t right = count_hits_with(&hits, "tid", tid);
		const bool is_new = !equal(tid, reported(hits.lines, "tid"));

		check_as(t, shown == right,
			 tagged(t, shown ? "sample.count" : "sample.missing",
				is_new ? "new-task" : NULL),
			 "perf trace shows %zu of a task's %zu hits\n%s", shown, right, trace->err);
	}
}

#define IN_PLAIN_BUILD .needs = NEED_UPROBES | NEED_PERF_TRACE, .in_build = "gcc-O0"

const struct test_case cases[] = {
	{ "no-inherit", counted, CALL(LIST("--no-inherit"), FIRST_THREAD), IN_PLAIN_BUILD },
	{ "attached", attached, IN_PLAIN_BUILD },
	{ "attached-thread", counted, CALL(LIST("-t", "TID", "--no-inherit"), FIRST_THREAD),
	  IN_PLAIN_BUILD },
	{ "filter", in_order, CALL(LIST("--filter", "name == \"thread\""), SECOND_NAME),
	  IN_PLAIN_BUILD },
	{ "two-filters", in_order,
	  CALL(LIST("--filter", "name == \"thread\"", "--filter-pids", "1"), SECOND_NAME),
	  IN_PLAIN_BUILD },
	{},
};
