// SPDX-License-Identifier: GPL-2.0
#include "lifecycle_trace.h"

/* To share those teardowns, each case goes on from where the one before it ends. */
static struct consumer *traced_returns, *traced_entries;

/* B, C and D have two mappings each. */
static void trace_running(struct scenario *s)
{
	start_process(s, A);
	start_process(s, B);
	tell_task(s, B, MMAP_AGAIN);
	fork_process(s, B, C);
	start_thread(s, C, D);
	expect_round(s, nothing);
	traced_returns = enable_trace(s, &returns, 0);
	expect_round(s, (struct round){ .probed = A | B | C | D, .hits = { 11 } });
	tell_task(s, D, EXIT_THREAD);
	kill_process(s, C);
}

static void trace_two_sites(struct scenario *s)
{
	expect_round(s, (struct round){ .probed = A | B, .hits = { 5 } });
	start_process(s, C);
	expect_round(s, (struct round){ .probed = A | B | C, .hits = { 7 } });
	kill_process(s, C);
}

static void trace_two_events(struct scenario *s)
{
	traced_entries = enable_trace(s, &entry, 0);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 5, 3 } });
}

/* Both tasks return from a call that only A has entered. */
static void trace_pending_return(struct scenario *s)
{
	tell_task(s, A, ENTER_SECOND);
	fork_process(s, A, C);
	tell_task(s, C, LEAVE_SECOND);
	tell_task(s, A, LEAVE_SECOND);
	expect_round(s, (struct round){ .probed = A | B | C, .hits = { 9, 4 } });
	kill_process(s, C);
}

static void trace_gone_before_return(struct scenario *s)
{
	tell_task(s, A, ENTER_SECOND);
	fork_process(s, A, C);
	close_consumer(s, traced_returns);
	tell_task(s, A, OWN_BREAKPOINT);
	tell_task(s, A, LEAVE_SECOND);
	tell_task(s, C, LEAVE_SECOND);
	expect_round(s, (struct round){ .probed = A | B | C, .hits = { 4 } });
	kill_process(s, C);
}

static void trace_two_instances(struct scenario *s)
{
	struct consumer *first = traced_entries;

	traced_entries = enable_trace(s, &entry, 1);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 3, 3 } });
	close_consumer(s, first);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 3 } });
}

static void trace_before_start(struct scenario *s)
{
	start_process(s, C);
	expect_round(s, (struct round){ .probed = A | B | C, .hits = { 4 } });
	fork_process(s, C, D);
	expect_round(s, (struct round){ .probed = A | B | C | D, .hits = { 5 } });
	tell_task(s, D, EXEC_ITSELF);
	tell_task(s, C, MMAP_AGAIN);
	expect_round(s, (struct round){ .probed = A | B | C | D, .hits = { 6 } });
	kill_process(s, C);
	kill_process(s, D);
}

static void trace_beside_pmu(struct scenario *s)
{
	/* Through /sys/bus/event_source/devices/uprobe. */
	struct consumer *pmu = open_perf(s, &(struct uprobe_event){ .on_return = true }, A, 0);

	expect_round(s, (struct round){ .probed = A | B, .hits = { 3, 1 } });
	close_consumer(s, traced_entries);
	expect_no_breakpoint(s, B);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	traced_entries = enable_trace(s, &entry, 0);
	close_consumer(s, pmu);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 3 } });
}

static void trace_append(struct scenario *s)
{
	append_site(s, traced_entries, SECOND);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 5 } });
	close_consumer(s, traced_entries);
	expect_round(s, nothing);
	start_process(s, C);
	expect_round(s, nothing);
}

const struct lifecycle trace_lifecycles[] = {
	{ "trace.running", .steps = trace_running, .batch = "trace" },
	{ "trace.two-sites", .steps = trace_two_sites, .continues = true },
	{ "trace.two-events", .steps = trace_two_events, .continues = true },
	{ "trace.pending-return", .steps = trace_pending_return, .continues = true },
	{ "trace.gone-before-return", .steps = trace_gone_before_return, .continues = true },
	{ "trace.two-instances", .steps = trace_two_instances, .continues = true },
	{ "trace.before-start", .steps = trace_before_start, .continues = true },
	{ "trace.beside-pmu", .steps = trace_beside_pmu, .continues = true,
	  .needs = NEED_UPROBE_PMU },
	{ "trace.append", .steps = trace_append, .continues = true, .needs = NEED_UPROBE_PMU },
	{},
};
