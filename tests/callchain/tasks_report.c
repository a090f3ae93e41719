// SPDX-License-Identifier: GPL-2.0
/*
 * perf report gives each hit that relay reports to its task, under each sort key and filter, as
 * perf script does in samples.c. relay.h explains the program and the event.
 *
 *	perf record -k CLOCK_MONOTONIC -e EVENT relay
 *	perf report --stdio -q OPTION...
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "build_id.h"
#include "probetest.h"
#include "relay.h"

struct report {
	/* WANTED stands for the value that the chosen hits share. */
	const char *options;
	enum relay_hits hits;
	/* The field of the hits that the lines are counted by. */
	const char *by;
};

/* Each line of @text is "SAMPLES VALUE", perhaps with quotes or with ":COMM". */
static void expect_counts(struct test *t, const char *text, const struct self_report *hits,
			  const char *field)
{
	const struct strings lines = split(t->pool, text, "\n");
	size_t total = 0;

	for (size_t i = 0; i < lines.count; i++) {
		const struct strings words = split(t->pool, lines.items[i], " \":");
		size_t right;

		if (!words.count || **words.items == '#')
			continue;
		right = count_hits_with(hits, field, words.items[1]);
		check_as(t, right && strtoul(words.items[0], NULL, 10) == right,
			 tagged(t, "sample.task", t->tags),
			 "perf report shows '%s', where %zu hits have that %s",
			 squeeze(t->pool, lines.items[i]), right, field);
		total += right;
	}
	check_as(t, total == hits->count, tagged(t, "sample.count", t->tags),
		 "perf report shows %zu of %zu hits\n%s", total, hits->count, text);
}

static const struct observation *record_relay(struct test *t)
{
	const struct route route = { .source = SCRIPT,
				     .unwinder = NO_CHAINS,
				     .options = LIST("-k", "CLOCK_MONOTONIC") };

	return record_by_route(t, &route,
			       &(struct workload){ .probes = PROBES(probe_touch(t)),
						   .argv = LIST(fixture_path(t, "relay")) });
}

static void counted(struct test *t)
{
	const struct report *row = t->data;
	const char *field = relay_field(row->hits);
	const struct observation *seen = record_relay(t);
	const struct self_report hits = relay_hits(t, seen ? seen->recorded : NULL, row->hits);
	struct strings args = { .pool = t->pool };
	const struct outcome *report;

	if (!hits.count)
		return;
	t->tags = field && !equal(field, row->by) ? "filter-unsorted" : NULL;
	strings_extend(&args, LIST("report", "--stdio", "-q"));
	for (const char *const *word = split(t->pool, row->options, " ").items; *word; word++)
		strings_add(&args, equal(*word, "WANTED") ? reported(hits.lines, field) : *word);
	report = run_on_recording(t, seen, args.items);
	if (report)
		expect_counts(t, report->out, &hits, row->by);
}

/* -F sample,comm --time FROM,TO, where those enclose the calls of the second thread. */
static void in_time(struct test *t)
{
	const struct observation *seen = record_relay(t);
	const struct self_report hits = relay_hits(t, seen ? seen->recorded : NULL, SECOND_THREAD);
	const struct outcome *report;
	uint64_t from, to;

	if (!hits.count)
		return;
	from = reported_number(hits.lines, "before");
	to = reported_number(&hits.lines[hits.count - 1], "after");
	report = run_on_recording(
		t, seen,
		LIST("report", "--stdio", "-q", "-F", "sample,comm", "--time",
		     pool_printf(t->pool, "%" PRIu64 ".%09" PRIu64 ",%" PRIu64 ".%09" PRIu64,
				 from / 1000000000, from % 1000000000, to / 1000000000,
				 to % 1000000000)));
	if (report)
		expect_counts(t, report->out, &hits, "name");
}

/* perf record -e EVENT --filter FILTER relay; perf report -F sample,comm */
static void recorded_with_filter(struct test *t)
{
	const char *data = pool_printf(t->pool, "%s/perf.data", test_folder(t));
	const struct outcome *record = run_relay(t, LIST("record", "--no-bpf-event", "-o", data),
						 LIST("--filter", "name == \"thread\""), NULL);
	const struct self_report hits = relay_hits(t, record, SECOND_NAME);
	const struct outcome *report =
		hits.count ?
			run_perf(t, test_perf(t),
				 LIST("report", "-i", data, "--stdio", "-q", "-F", "sample,comm")) :
			NULL;

	if (report && perf_succeeded(t, report, "perf report"))
		expect_counts(t, report->out, &hits, "name");
}

/* perf record -p PID has the build id of the program that was there before it. */
static void recorded_attached(struct test *t)
{
	const char *data = pool_printf(t->pool, "%s/perf.data", test_folder(t));
	const char *path = real_path(t->pool, fixture_path(t, "relay"));
	const char *line = pool_printf(t->pool, "%s %s", build_id_of(t, path), path);
	const struct outcome *list =
		run_relay(t, LIST("record", "--no-bpf-event", "-o", data), LIST("-p", "PID"),
			  NULL) ?
			run_perf(t, test_perf(t), LIST("buildid-list", "-i", data)) :
			NULL;

	if (list && perf_succeeded(t, list, "perf buildid-list"))
		check_as(t, strstr(list->out, line), "frame.report",
			 "perf buildid-list lacks %s\n%s", line, list->out);
}

#define REPORT(options, hits, by) (&(const struct report){ options, hits, by })
#define IN_PLAIN_BUILD .needs = NEED_SHARED_UPROBES | NEED_PERF, .in_build = "gcc-O0"

const struct test_case cases[] = {
	{ "names", counted, REPORT("-F sample,comm", ALL_HITS, "name"), IN_PLAIN_BUILD },
	{ "threads", counted, REPORT("-F sample,pid", ALL_HITS, "tid"), IN_PLAIN_BUILD },
	{ "cpus", counted, REPORT("-F sample,cpu", ALL_HITS, "cpu"), IN_PLAIN_BUILD },
	{ "argument", counted, REPORT("-F sample -s name", ALL_HITS, "name"), IN_PLAIN_BUILD },
	{ "one-name", counted, REPORT("-F sample,comm --comms WANTED", SECOND_NAME, "name"),
	  IN_PLAIN_BUILD },
	{ "one-thread", counted, REPORT("-F sample,pid --tid WANTED", SECOND_THREAD, "tid"),
	  IN_PLAIN_BUILD },
	{ "by-name", counted, REPORT("-F sample,pid --comms WANTED", SECOND_NAME, "tid"),
	  IN_PLAIN_BUILD },
	{ "by-process", counted, REPORT("-F sample,comm --pid WANTED", SECOND_PROCESS, "name"),
	  IN_PLAIN_BUILD },
	{ "by-thread", counted, REPORT("-F sample,comm --tid WANTED", SECOND_THREAD, "name"),
	  IN_PLAIN_BUILD },
	{ "by-cpu", counted, REPORT("-F sample,comm --cpu WANTED", SECOND_CPU, "name"),
	  IN_PLAIN_BUILD },
	{ "time", in_time, IN_PLAIN_BUILD },
	{ "recorded-filter", recorded_with_filter, IN_PLAIN_BUILD },
	{ "recorded-attached", recorded_attached, IN_PLAIN_BUILD },
	{},
};
