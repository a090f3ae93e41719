// SPDX-License-Identifier: GPL-2.0
/*
 * perf trace gives each hit that relay reports to its task: also when it attaches to a running
 * program, leaves children out, has a filter or a limit, or prints other fields. relay.h explains
 * the program and the event.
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
		check_as(t, lines_with(t->pool, trace->err, probe_touch(t)->event).count == hits,
			 "sample.count", "perf trace does not show %zu hits\n%s", hits, trace->err);
}

/* Each task has a line "COMM/TID EVENT(...)" for each hit. Only the first was there before perf. */
static void attached(struct test *t)
{
	const struct outcome *trace = trace_relay(t, LIST("-p", "PID"));
	const struct self_report hits = relay_hits(t, trace, ALL_HITS);

	for (size_t i = 0; i < hits.count; i++) {
		const char *tid = reported(&hits.lines[i], "tid");
		const char *mark = pool_printf(t->pool, "/%s %s", tid, probe_touch(t)->event);
		const size_t shown = lines_with(t->pool, trace->err, mark).count;
		const size_t right = count_hits_with(&hits, "tid", tid);
		const bool is_new = !equal(tid, reported(hits.lines, "tid"));

		check_as(t, shown == right,
			 tagged(t, shown ? "sample.count" : "sample.missing",
				is_new ? "new-task" : NULL),
			 "perf trace shows %zu of a task's %zu hits\n%s", shown, right, trace->err);
	}
}

/* --max-events 2 -p PID, without --sort-events: with that, perf prints all that it has read. */
static void max_events(struct test *t)
{
	const struct outcome *trace = run_relay(t, LIST("trace", "--no-syscalls"),
						LIST("--max-events", "2", "-p", "PID"), NULL);

	if (relay_hits(t, trace, ALL_HITS).count)
		check_as(t, lines_with(t->pool, trace->err, probe_touch(t)->event).count == 2,
			 "sample.count", "perf trace does not stop after two hits\n%s", trace->err);
}

/* What a row changes of "perf trace -e EVENT relay", and how each line must then read. */
struct form {
	struct route route;
	/* A glob. Its words NAME, TID and CPU stand for those of the hit. */
	const char *const *line;
	/* It stops after so many hits; 0 for all. */
	size_t hits;
	/* The first perf that has it, or NULL. */
	const char *release;
};

static const struct form first_five = {
	.route.terms = "nr=5",
	.line = LIST("* ", "NAME", "/", "TID", " *"),
	.hits = 5,
};

static const struct form with_cpu = {
	.route.options = LIST("--show-cpu"),
	.line = LIST("* [", "CPU", "] */", "TID", " *"),
	.release = "7.2",
};

static const struct form by_libtraceevent = {
	.route.options = LIST("--libtraceevent_print"),
	.line = LIST("*/", "TID", " *((*) name=\"", "NAME", "\")"),
};

static const struct form configured = {
	.route.options = LIST("--no-comm"),
	.route.config = "[trace]\ntracepoint_beautifiers = libtraceevent\n",
	.line = LIST("* ", "TID", " *((*) name=\"", "NAME", "\")"),
};

static const char *line_for(struct test *t, const struct form *form, const struct report_line *hit)
{
	struct text line = { .pool = t->pool };

	for (const char *const *word = form->line; *word; word++)
		text_printf(&line, "%s",
			    equal(*word, "NAME") ? reported(hit, "name") :
			    equal(*word, "TID")	 ? reported(hit, "tid") :
			    equal(*word, "CPU")	 ? reported(hit, "cpu") :
						   *word);
	return text_string(&line);
}

static void printed(struct test *t)
{
	const struct form *form = t->data;
	struct route route = form->route;
	const struct observation *seen;
	struct self_report hits;
	struct strings lines;

	if (form->release && !need_perf_release(t, form->release))
		return;
	route.source = TRACE;
	route.unwinder = NO_CHAINS;
	seen = observe(t, &route,
		       &(struct workload){ .probes = PROBES(probe_touch(t)),
					   .argv = LIST(fixture_path(t, "relay")) });
	hits = relay_hits(t, seen ? seen->recorded : NULL, ALL_HITS);
	if (!seen || !hits.count)
		return;
	lines = lines_with(t->pool, seen->text, probe_touch(t)->event);
	if (!check_as(t, lines.count == (form->hits ?: hits.count), "sample.count",
		      "perf trace does not show %zu hits\n%s", form->hits ?: hits.count,
		      seen->text))
		return;
	for (size_t i = 0; i < lines.count; i++) {
		const char *right = line_for(t, form, &hits.lines[i]);

		check_as(t, wildcard_match(right, squeeze(t->pool, lines.items[i])), "sample.task",
			 "sample %zu is not that of its hit\nperf:  %s\nright: %s", i + 1,
			 lines.items[i], right);
	}
}

#define IN_PLAIN_BUILD .needs = NEED_SHARED_UPROBES | NEED_PERF_TRACE, .in_build = "gcc-O0"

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
	{ "first-five", printed, &first_five, IN_PLAIN_BUILD },
	{ "max-events", max_events, IN_PLAIN_BUILD },
	{ "with-cpu", printed, &with_cpu, IN_PLAIN_BUILD },
	{ "libtraceevent", printed, &by_libtraceevent, IN_PLAIN_BUILD },
	{ "configured", printed, &configured, IN_PLAIN_BUILD },
	{},
};
