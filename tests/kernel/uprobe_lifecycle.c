// SPDX-License-Identifier: GPL-2.0
/*
 * Through a probe's whole life, each consumer counts just the calls in its scope, and just the
 * processes in some scope have a breakpoint and a raised semaphore. kernel/script.h has the steps.
 *
 * perf's events stay registered for the batch, and come and go through their filter of tasks. Those
 * of the trace and the PMU register and unregister the uprobe itself, which takes far longer.
 */
#include "kernel/script.h"
#include "probetest.h"

static void script(struct test *t)
{
	run_script(t, t->data);
}

static void every_order(struct test *t)
{
	static const char *const orders[] = { "012", "021", "102", "120", "201", "210" };
	const char *const *consumers = t->data;

	for (size_t i = 0; i < ARRAY_SIZE(orders); i++) {
		struct text text = { .pool = t->pool };

		text_printf(&text, "start a, start b");
		for (const char *n = orders[i]; *n; n++)
			text_printf(&text, "; open %c %s", *n, consumers[*n - '0']);
		/* Each order of removal, too, once. */
		for (const char *n = orders[(i * 5 + 2) % ARRAY_SIZE(orders)]; *n; n++)
			text_printf(&text, "; close %c", *n);
		if (!run_script(t, text.data))
			return;
	}
}

#define ROW(in_batch, ...)                                                                  \
	{                                                                                   \
		__VA_ARGS__, .needs = NEED_UPROBES, .in_build = "gcc-O2", .batch = in_batch \
	}
#define PERF(name, steps) ROW("perf", "perf." name, script, steps)
#define TRACE(name, steps) ROW("trace", "trace." name, script, steps)

const struct test_case cases[] = {
	PERF("running", "start a, start b; open 0 entry a; close 0; open 0 entry b; close 0"),
	PERF("two-sites",
	     "start a, start b; open 0 two a; open 1 two_return all; close 1; fork a c; close 0; open 0 two b; exec b; close 0"),
	PERF("all-tasks", "start a; open 0 entry all; start b; fork a c; exec a; close 0"),
	PERF("all-and-one", "start a, start b, open 0 entry a; open 1 entry all; close 1; "
			    "open 1 entry all; open 2 entry all; close 1; close 0; close 2"),
	PERF("one-cpu",
	     "start a, start b, open 0 entry a@, open 1 return all@; migrate a; migrate b; "
	     "migrate a; close 0; close 1"),
	PERF("fork", "start a, open 0 entry a; fork a b; fork a c, close 0"),
	PERF("fork-return",
	     "start a, open 0 return a; fork a b; open 1 return b; close 0; close 1"),
	PERF("inherit", "start a, open 0 entry a+; fork a b; thread b c; exec a; close 0"),
	PERF("threads",
	     "start a, thread a b, open 0 entry b; thread a c; open 1 entry a; close 0; close 1"),
	PERF("exec",
	     "start a, open 0 entry a, open 1 return a; exec a; close 0; exec a; close 1; exec a"),
	PERF("exit", "start a, fork a b, open 0 entry a, open 1 entry b; exit b; close 1; close 0"),
	PERF("map", "start a, start b, map a, open 0 entry a; map a; map b; move a; close 0"),
	PERF("map-shared", "start a, map-shared a, open 0 entry a; map-shared a; close 0"),
	PERF("made-executable", "start a, map-as-data a, open 0 entry a, make-executable a; "
				"map-as-data a, make-executable a; close 0"),
	PERF("made-writable", "start a, map a, open 0 entry a; make-writable a; close 0"),
	ROW("perf", "perf.orders.one-event", every_order, LIST("entry a", "entry a", "entry b")),
	ROW("perf", "perf.orders.one-task", every_order, LIST("entry a", "other a", "return a")),
	ROW("perf", "perf.orders.mixed", every_order, LIST("entry a", "other all", "return b")),

	TRACE("before-start",
	      "open 0 entry trace0; start a; fork a b; exec b; map a; close 0; start c"),
	TRACE("running",
	      "start a, start b, map b, fork b c, thread c d; open 0 return trace0; close 0"),
	TRACE("two-sites", "start a, open 0 two trace0; start b; close 0"),
	/* Not through perf: a kernel that leaves the new site unregistered would oops at the close.
	 */
	TRACE("append", "start a, open 0 growing trace0; append 0; close 0"),
	TRACE("two-events", "start a, open 0 entry trace0; open 1 return trace0; close 0; "
			    "open 0 entry trace0; close 0; close 1"),
	TRACE("two-instances",
	      "start a, open 0 entry trace0; open 1 entry trace1; close 0; close 1"),
	{ "trace.beside-pmu", script,
	  "start a, start b, open 0 pmu a; open 1 entry trace0; close 1; "
	  "open 1 entry trace0, close 0; open 0 pmu-return b; close 1; close 0",
	  .needs = NEED_UPROBES | NEED_UPROBE_PMU, .in_build = "gcc-O2", .batch = "trace" },
	{},
};
