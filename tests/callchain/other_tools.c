// SPDX-License-Identifier: GPL-2.0
/*
 * perf stat, perf report and perf trace give each hit to its task, as perf script does in
 * samples.c: also when they attach to a running program, leave children out, or have a filter.
 *
 * fixtures/relay.c calls touch() from threads and processes that take turns, under changing names,
 * and prints each call with its task. The probe fetches the task's name, for filters to test:
 *
 *	p:GROUP/touch relay:OFFSET name=$comm:string
 *
 * Where a command has -p or -t, relay starts it, puts its ids in for PID, PIDS and TID, and makes
 *its calls while perf is attached.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "build_id.h"
#include "probetest.h"
#include "task_samples.h"

/* Which of relay's hits perf must show: those whose @field is as in the hit @like, or all. */
struct selection {
	const char *field;
	enum {
		FIRST_HIT = 0,
		/* One that the second thread makes under its own name, "thread". */
		THREAD_HIT = 4
	} like;
};

struct call {
	/* They follow -e EVENT. For perf report, WANTED stands for the selection's value. */
	const char *const *options;
	struct selection hits;
	/* For perf report: the field of the hits that its lines are counted by. */
	const char *by;
};

static const struct probe *probe_touch_as(struct test *t, const char *name)
{
	struct sites sites = { 0 };

	if (!test_add_sites(t, &sites, fixture_path(t, "relay"), "touch"))
		return NULL;
	sites.items->arguments = "name=$comm:string";
	return test_probe(t, name, &sites, false);
}

static const struct probe *probe_touch(struct test *t)
{
	return probe_touch_as(t, "touch");
}

/* Runs "perf @command -e EVENT @options -- relay". */
static const struct outcome *run_relay(struct test *t, const char *const *command,
				       const char *const *options)
{
	const bool attach = list_has(options, "-p") || list_has(options, "-t");
	const char *const *launcher = LIST(fixture_path(t, "relay"));
	const struct probe *probe = probe_touch(t);
	const struct perf *given = probe ? test_perf(t) : NULL;
	struct strings args = { .pool = t->pool };
	const struct outcome *outcome;
	struct perf perf;

	if (!given || !must(t, !hide_kernel_symbols(t)))
		return NULL;
	perf = *given;
	perf.launcher = attach ? launcher : NULL;
	strings_extend(&args, command);
	strings_extend(&args, LIST("-e", probe->event));
	strings_extend(&args, options);
	strings_extend(&args, LIST("--", *launcher, attach ? "--workload" : NULL));
	outcome = run_perf(t, &perf, args.items);
	return perf_succeeded(t, outcome, pool_printf(t->pool, "perf %s", *command)) ? outcome :
										       NULL;
}

/* No hits if the case has failed. */
static struct self_report hits_in(struct test *t, const char *output, struct selection selection)
{
	const struct self_report *all = self_report_parse(t->pool, output);
	struct self_report hits = { 0 };

	if (!must(t, all) ||
	    !check_as(t, all->count > THREAD_HIT, HARNESS_ERROR, "relay prints too few hits"))
		return hits;
	note(t, "%s", output);
	for (size_t i = 0; i < all->count; i++)
		if (!selection.field ||
		    equal(reported(&all->lines[i], selection.field),
			  reported(&all->lines[selection.like], selection.field)))
			*PUSH(t->pool, hits.lines, hits.count) = all->lines[i];
	return hits;
}

/* perf stat -x ' ' -e EVENT OPTION... -- relay, which prints "COUNT  EVENT ...". */
static void counted(struct test *t)
{
	const struct call *call = t->data;
	const struct outcome *stat = run_relay(t, LIST("stat", "-x", " "), call->options);
	const size_t hits = stat ? hits_in(t, stat->out, call->hits).count : 0;
	struct strings lines;

	if (!hits)
		return;
	lines = lines_with(t->pool, stat->err, t->group);
	check_as(t, lines.count == 1 && strtoul(lines.items[0], NULL, 10) == hits, "sample.count",
		 "perf stat does not count %zu hits\n%s", hits, stat->err);
}

/* perf stat -x ' ' -e EVENT -D -1 -- relay never turns the event on. */
static void counted_never(struct test *t)
{
	const struct outcome *stat = run_relay(t, LIST("stat", "-x", " "), LIST("-D", "-1"));
	const struct strings lines = lines_with(t->pool, stat ? stat->err : "", t->group);

	if (stat && hits_in(t, stat->out, (struct selection){ 0 }).count)
		check_as(t, lines.count == 1 && !strtoul(lines.items[0], NULL, 10), "sample.count",
			 "perf stat counts while the event is off\n%s", stat->err);
}

/* perf stat -x ' ' -e EVENT -e 'GROUP:touch*' --filter FILTER: that holds for each event of the
 * glob. */
static void counted_by_glob(struct test *t)
{
	const struct call *call = t->data;
	const char *glob = pool_printf(t->pool, "%s:touch*", t->group);
	const struct outcome *stat =
		probe_touch_as(t, "touch_too") ?
			run_relay(t, LIST("stat", "-x", " "),
				  LIST("-e", glob, "--filter", *call->options)) :
			NULL;
	const size_t hits = stat ? hits_in(t, stat->out, call->hits).count : 0;
	const struct strings lines = lines_with(t->pool, hits ? stat->err : "", t->group);

	if (hits && check_as(t, lines.count == 3, "sample.event",
			     "perf stat shows %zu events, not 3\n%s", lines.count, stat->err))
		for (size_t i = 1; i < lines.count; i++)
			check_as(t, strtoul(lines.items[i], NULL, 10) == hits, "sample.count",
				 "perf stat does not count %zu hits\n%s", hits, lines.items[i]);
}

/* perf stat -I 1 prints "TIME COUNT EVENT". It may miss the last interval, but counts no hit twice.
 */
static void counted_by_interval(struct test *t)
{
	const struct outcome *stat = run_relay(t, LIST("stat", "-x", " "), LIST("-I", "1"));
	const size_t hits = stat ? hits_in(t, stat->out, (struct selection){ 0 }).count : 0;
	const struct strings lines = lines_with(t->pool, hits ? stat->err : "", t->group);
	size_t sum = 0;

	for (size_t i = 0; i < lines.count; i++)
		sum += strtoul(split(t->pool, lines.items[i], " ").items[1] ?: "", NULL, 10);
	if (hits)
		check_as(t, sum <= hits, "sample.count",
			 "perf stat's intervals have %zu of %zu hits\n%s", sum, hits, stat->err);
}

static const struct outcome *trace_relay(struct test *t, const char *const *options)
{
	return run_relay(t, LIST("trace", "--no-syscalls", "--sort-events"), options);
}

/* perf trace --no-syscalls --sort-events -e EVENT OPTION... -- relay */
static void traced(struct test *t)
{
	const struct call *call = t->data;
	const struct outcome *trace = trace_relay(t, call->options);
	const struct self_report hits =
		trace ? hits_in(t, trace->out, call->hits) : (struct self_report){ 0 };

	if (hits.count)
		expect_trace_samples(t, trace->err, &hits, probe_touch(t)->event);
}

/* Where it follows one task only, perf trace does not name it, so the hits are counted. */
static void traced_alone(struct test *t)
{
	const struct call *call = t->data;
	const struct outcome *trace = trace_relay(t, call->options);
	const size_t hits = trace ? hits_in(t, trace->out, call->hits).count : 0;

	if (hits)
		check_as(t, lines_with(t->pool, trace->err, t->group).count == hits, "sample.count",
			 "perf trace does not show %zu hits\n%s", hits, trace->err);
}

static size_t count_with(const struct self_report *hits, const char *field, const char *value)
{
	size_t count = 0;

	for (size_t i = 0; i < hits->count; i++)
		count += equal(reported(&hits->lines[i], field), value);
	return count;
}

/* Each task has a line "COMM/TID EVENT(...)" for each hit. Only the first was there before perf. */
static void traced_by_task(struct test *t)
{
	const struct call *call = t->data;
	const struct outcome *trace = trace_relay(t, call->options);
	const struct self_report hits =
		trace ? hits_in(t, trace->out, call->hits) : (struct self_report){ 0 };

	for (size_t i = 0; i < hits.count; i++) {
		const char *tid = reported(&hits.lines[i], "tid");
		const char *mark = pool_printf(t->pool, "/%s %s", tid, t->group);
		const size_t shown = lines_with(t->pool, trace->err, mark).count;
		const size_t right = count_with(&hits, "tid", tid);
		const bool is_new = !equal(tid, reported(hits.lines, "tid"));

		check_as(t, shown == right,
			 tagged(t, shown ? "sample.count" : "sample.missing",
				is_new ? "new-task" : NULL),
			 "perf trace shows %zu of a task's %zu hits\n%s", shown, right, trace->err);
	}
}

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
		right = count_with(hits, field, words.items[1]);
		check_as(t, right && strtoul(words.items[0], NULL, 10) == right,
			 tagged(t, "sample.task", t->tags),
			 "perf report shows '%s', where %zu hits have that %s",
			 squeeze(t->pool, lines.items[i]), right, field);
		total += right;
	}
	check_as(t, total == hits->count, tagged(t, "sample.count", t->tags),
		 "perf report shows %zu of %zu hits\n%s", total, hits->count, text);
}

static const struct observation *record_relay(struct test *t, const char *const *options)
{
	const struct route route = { .source = SCRIPT, .unwinder = NO_CHAINS, .options = options };

	return record_by_route(t, &route,
			       &(struct workload){ .probes = PROBES(probe_touch(t)),
						   .argv = LIST(fixture_path(t, "relay")) });
}

/* perf record -e EVENT relay; perf report --stdio -q OPTION... */
static void reported_by(struct test *t)
{
	const struct call *call = t->data;
	const struct observation *seen = record_relay(t, NULL);
	const struct self_report hits =
		seen ? hits_in(t, seen->output, call->hits) : (struct self_report){ 0 };
	struct strings args = { .pool = t->pool };
	const struct outcome *report;

	if (!hits.count)
		return;
	t->tags = call->hits.field && !equal(call->hits.field, call->by) ? "filter-unsorted" : NULL;
	strings_extend(&args, LIST("report", "--stdio", "-q"));
	for (const char *const *word = call->options; *word; word++)
		strings_add(&args, equal(*word, "WANTED") ? reported(hits.lines, call->hits.field) :
							    *word);
	report = run_on_recording(t, seen, args.items);
	if (report)
		expect_counts(t, report->out, &hits, call->by);
}

/* perf record -e EVENT --filter FILTER relay; perf report -F sample,comm */
static void recorded_with_filter(struct test *t)
{
	const char *data = pool_printf(t->pool, "%s/perf.data", test_folder(t));
	const struct outcome *record =
		run_relay(t, LIST("record", "--no-bpf-event", "-o", data), t->data);
	const struct selection of_thread = { "name", THREAD_HIT };
	const struct self_report hits =
		record ? hits_in(t, record->out, of_thread) : (struct self_report){ 0 };
	const struct outcome *report =
		hits.count ?
			run_perf(t, test_perf(t),
				 LIST("report", "-i", data, "--stdio", "-q", "-F", "sample,comm")) :
			NULL;

	if (report && perf_succeeded(t, report, "perf report"))
		expect_counts(t, report->out, &hits, "name");
}

/* perf record -k CLOCK_MONOTONIC -e EVENT relay; perf report -F sample,comm --time FROM,TO */
static void reported_in_time(struct test *t)
{
	const struct observation *seen = record_relay(t, LIST("-k", "CLOCK_MONOTONIC"));
	const struct selection of_thread = { "tid", THREAD_HIT };
	const struct self_report hits =
		seen ? hits_in(t, seen->output, of_thread) : (struct self_report){ 0 };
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

/* perf record -p PID has the build id of the program that was there before it. */
static void recorded_attached(struct test *t)
{
	const char *data = pool_printf(t->pool, "%s/perf.data", test_folder(t));
	const char *path = real_path(t->pool, fixture_path(t, "relay"));
	const char *line = pool_printf(t->pool, "%s %s", build_id_of(t, path), path);
	const struct outcome *list =
		run_relay(t, LIST("record", "--no-bpf-event", "-o", data), LIST("-p", "PID")) ?
			run_perf(t, test_perf(t), LIST("buildid-list", "-i", data)) :
			NULL;

	if (list && perf_succeeded(t, list, "perf buildid-list"))
		check_as(t, strstr(list->out, line), "frame.report",
			 "perf buildid-list lacks %s\n%s", line, list->out);
}

static const struct {
	const char *name;
	void (*run)(struct test *t);
	struct call call;
} calls[] = {
	{ "stat.all", counted, { .options = NULL } },
	{ "stat.no-inherit", counted, { LIST("--no-inherit"), .hits = { "tid", FIRST_HIT } } },
	{ "stat.attached", counted, { .options = LIST("-p", "PID") } },
	{ "stat.attached-thread",
	  counted,
	  { LIST("-t", "TID", "--no-inherit"), .hits = { "tid", FIRST_HIT } } },
	{ "stat.attached-list", counted, { .options = LIST("-p", "PIDS") } },
	{ "stat.intervals", counted_by_interval, { .options = NULL } },
	{ "stat.disabled", counted_never, { .options = NULL } },
	{ "stat.filter-of-glob",
	  counted_by_glob,
	  { LIST("name == \"thread\""), .hits = { "name", THREAD_HIT } } },
	{ "stat.filter",
	  counted,
	  { LIST("--filter", "name == \"thread\""), .hits = { "name", THREAD_HIT } } },

	{ "trace.no-inherit",
	  traced_alone,
	  { LIST("--no-inherit"), .hits = { "tid", FIRST_HIT } } },
	{ "trace.attached", traced_by_task, { .options = LIST("-p", "PID") } },
	{ "trace.attached-thread",
	  traced_alone,
	  { LIST("-t", "TID", "--no-inherit"), .hits = { "tid", FIRST_HIT } } },
	{ "trace.filter",
	  traced,
	  { LIST("--filter", "name == \"thread\""), .hits = { "name", THREAD_HIT } } },

	{ "trace.two-filters",
	  traced,
	  { LIST("--filter", "name == \"thread\"", "--filter-pids", "1"),
	    .hits = { "name", THREAD_HIT } } },

	{ "record.attached", recorded_attached, { .options = NULL } },

	{ "report.time", reported_in_time, { .options = NULL } },
	{ "report.names", reported_by, { LIST("-F", "sample,comm"), .by = "name" } },
	{ "report.threads", reported_by, { LIST("-F", "sample,pid"), .by = "tid" } },
	{ "report.cpus", reported_by, { LIST("-F", "sample,cpu"), .by = "cpu" } },
	{ "report.argument", reported_by, { LIST("-F", "sample", "-s", "name"), .by = "name" } },
	{ "report.one-name",
	  reported_by,
	  { LIST("-F", "sample,comm", "--comms", "WANTED"), { "name", THREAD_HIT }, "name" } },
	{ "report.one-thread",
	  reported_by,
	  { LIST("-F", "sample,pid", "--tid", "WANTED"), { "tid", THREAD_HIT }, "tid" } },
	{ "report.by-name",
	  reported_by,
	  { LIST("-F", "sample,pid", "--comms", "WANTED"), { "name", THREAD_HIT }, "tid" } },
	{ "report.by-process",
	  reported_by,
	  { LIST("-F", "sample,comm", "--pid", "WANTED"), { "pid", THREAD_HIT }, "name" } },
	{ "report.by-thread",
	  reported_by,
	  { LIST("-F", "sample,comm", "--tid", "WANTED"), { "tid", THREAD_HIT }, "name" } },
	{ "report.by-cpu",
	  reported_by,
	  { LIST("-F", "sample,comm", "--cpu", "WANTED"), { "cpu", THREAD_HIT }, "name" } },
};

const struct test_case cases[] = {
	{ "record.filter", recorded_with_filter, LIST("--filter", "name == \"thread\""),
	  .needs = NEED_UPROBES | NEED_PERF, .in_build = "gcc-O0" },
	{},
};

void generate_cases(struct suite *suite)
{
	for (size_t i = 0; i < ARRAY_SIZE(calls); i++) {
		const struct test_case c = {
			.run = calls[i].run,
			.data = &calls[i].call,
			.needs = NEED_UPROBES |
				 (starts_with(calls[i].name, "trace.") ? NEED_PERF_TRACE :
									 NEED_PERF),
			.build = suite_build(suite, "gcc-O0"),
		};

		add_case(suite, c, "%s", calls[i].name);
	}
}
