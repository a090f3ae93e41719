// SPDX-License-Identifier: GPL-2.0
#include "callchain/task_samples.h"

#include <inttypes.h>

#include "base/file.h"
#include "fixture/features.h"
#include "fixture/files.h"
#include "fixture/report.h"
#include "command/probes.h"
#include "perf/record.h"
#include "perf/transcript.h"

#define FIELDS "comm,pid,tid,cpu,time,ip,sym,dso"
/* One that the second thread makes under its own name. */
#define THREAD_HIT 4
/* In nanoseconds. The clocks of two CPUs may be a tick apart. */
#define CLOCK_SKEW 20000000

struct relay_run {
	struct perf perf;
	const char *path, *event;
	const struct outcome *outcome;
};

static bool start_relay(struct test *t, const struct task_samples *way, struct relay_run *run)
{
	const struct probe *probe = test_probe_function(t, "touch", run->path, "touch", false);
	struct strings options = { .pool = t->pool };
	struct perf perf = run->perf;
	struct perf_recording recording = {
		.trace = way->trace,
		.no_extras = way->replaced,
		.events = LIST(probe ? probe->event : NULL),
		.workload = LIST(run->path, way->attach ? "--workload" : NULL),
	};

	strings_extend(&options, way->trace ? NULL : LIST("-k", "CLOCK_MONOTONIC"));
	strings_extend(&options, LIST(way->attach, equal(way->attach, "-p") ? "PID" : "TID"));
	strings_extend(&options, way->replaced ? LIST("--no-bpf-event") : NULL);
	strings_extend(&options, way->options);
	recording.options = options.items;
	perf.launcher = way->attach ? LIST(run->path) : NULL;
	run->event = *recording.events;
	return probe &&
	       must(t, (run->outcome = perf_run(t->pool, &perf,
						perf_recording_args(t->pool, &recording))));
}

static const struct relay_run *run_relay(struct test *t, const struct task_samples *way)
{
	const char *fixture = fixture_path(t, "relay");
	const void **known = memo(t, "relay %s %d %d %s %p", fixture, way->trace, !!way->replaced,
				  way->attach ?: "", (const void *)way->options);
	const struct perf *perf = *known ? NULL : test_perf(t);
	struct relay_run run;

	if (!perf || !must(t, !hide_kernel_symbols(t)))
		return *known;
	/*
	 * perf's cache keeps a link to the file, so one to be replaced is this run's own. To
	 * attach, perf reads the path from /proc, where a blank is no end.
	 */
	run = (struct relay_run){ *perf, .path = pool_printf(t->pool, "%s/%s/my (own) bin/relay",
							     way->replaced ? perf->dir : t->scratch,
							     t->build->name) };
	if ((!file_exists(run.path) && !test_copy(t, fixture, run.path)) ||
	    !start_relay(t, way, &run))
		return NULL;
	if (way->replaced &&
	    !must(t, !remove_tree(run.path) && !file_copy(fixture_path(t, "chain"), run.path)))
		return NULL;
	return *known = pool_copy(t->pool, &run, sizeof(run));
}

static const char *line_for(struct test *t, const struct task_samples *way,
			    const struct relay_run *run, const struct report_line *hit)
{
	/* perf trace cuts names short. */
	if (way->trace)
		return pool_printf(t->pool, "* %.14s*/%s %s(*)", reported(hit, "name"),
				   reported(hit, "tid"), run->event);
	return pool_printf(t->pool, "%s %s/%s [%s] * %s (%s)", reported(hit, "name"),
			   reported(hit, "pid"), reported(hit, "tid"), reported(hit, "cpu"),
			   way->replaced ?: "touch",
			   squeeze(t->pool, real_path(t->pool, run->path)));
}

/* In nanoseconds; 0 if the line has none. */
static uint64_t time_in(struct test *t, const char *line)
{
	struct transcript transcript = { .lines = lines_from(t->pool, "perf", line) };
	struct sample sample;

	return transcript_next(&transcript, t->pool, &sample) > 0 && sample.has_time ? sample.time :
										       0;
}

static bool check_time(struct test *t, const struct task_samples *way,
		       const struct report_line *hit, const char *line)
{
	const uint64_t unit = way->nanoseconds ? 1 : 1000, time = time_in(t, line);
	const uint64_t before = reported_number(hit, "before") / unit * unit;
	const uint64_t after = reported_number(hit, "after");

	return check_as(t, before <= time && time <= after, "sample.time perf-script",
			"a sample does not have the time of its hit\nperf:  %s\nright: %" PRIu64
			" to %" PRIu64 " ns",
			line, before, after);
}

/* perf trace counts from its first sample, by a clock that only roughly keeps the fixture's pace.
 */
static bool check_interval(struct test *t, const struct report_line *hit, const char *const *line)
{
	const uint64_t most = reported_number(hit, "after") - reported_number(hit - 1, "before");
	const uint64_t interval = time_in(t, line[0]) - time_in(t, line[-1]);

	return check_as(
		t, interval && interval <= 2 * most + CLOCK_SKEW, "sample.time perf-trace",
		"two samples are not as far apart as their hits\n%s\n%s\nright: up to %" PRIu64
		" ns",
		line[-1], line[0], most);
}

static const char *printed_samples(struct test *t, const struct task_samples *way,
				   const struct relay_run *run, const char *value)
{
	struct strings args = { .pool = t->pool };
	const struct outcome *script;

	if (way->trace)
		return run->outcome->err;
	strings_extend(&args, LIST("script", "-i", PERF_DATA, "-F", FIELDS, way->filter, value));
	strings_extend(&args, way->chains ? LIST("-G") : NULL);
	strings_extend(&args, way->nanoseconds ? LIST("--ns") : NULL);
	script = run_perf(t, &run->perf, args.items);
	return perf_succeeded(t, script, "perf script") ? script->out : NULL;
}

static void check_samples(struct test *t, const struct task_samples *way,
			  const struct relay_run *run, const struct self_report *report)
{
	const char *value = reported(&report->lines[way->filter ? THREAD_HIT : 0], way->same);
	const char *text = printed_samples(t, way, run, value);
	/* perf trace prints its samples among its notices. */
	const struct strings shown = lines_with(t->pool, text ?: "", way->trace ? t->group : "");
	size_t count = 0;

	if (!text)
		return;
	note(t, "%s%s", run->outcome->out, text);
	for (const struct report_line *hit = report->lines; hit < report->lines + report->count;
	     hit++) {
		const char *right = line_for(t, way, run, hit), *line;

		if (!equal(reported(hit, way->same), value) || ++count > shown.count)
			continue;
		line = squeeze(t->pool, shown.items[count - 1]);
		if (!check_as(t, wildcard_match(right, line), "sample.task",
			      "sample %zu is not that of its hit\nperf:  %s\nright: %s", count,
			      line, right))
			return;
		if (way->trace ? count > 1 && !check_interval(t, hit, &shown.items[count - 1]) :
				 !check_time(t, way, hit, shown.items[count - 1]))
			return;
	}
	check_as(t, count == shown.count, "sample.count", "perf shows %zu samples for %zu hits",
		 shown.count, count);
}

static void check_callers(struct test *t, const struct relay_run *run, size_t hits)
{
	const struct outcome *script =
		run_perf(t, &run->perf, LIST("script", "-F", "ip,sym", "--max-stack", "2"));
	const struct strings *unwinders = &test_perf_features(t)->unwinders;

	if (perf_succeeded(t, script, "perf script"))
		check_as(t, lines_with(t->pool, script->out, " take_turn").count == hits,
			 tagged(t, "frame.lost perf-script dwarf below-top",
				unwinders->count ? unwinders->items[0] : NULL),
			 "not all of the %zu chains have take_turn\n%s", hits, script->out);
}

void expect_task_samples(struct test *t, const struct task_samples *way)
{
	const char *who = way->trace ? "perf trace" : "perf record";
	const struct relay_run *run = run_relay(t, way);
	const struct self_report *report;

	if (!run || !check_perf(t, run->outcome, who, NULL) ||
	    !must_as(t, !outcome_check(run->outcome, who),
		     way->chains && cpu_samples_extended_register() ?
			     "perf.failed extended-register dwarf" :
			     "perf.failed"))
		return;
	report = self_report_parse(t->pool, run->outcome->out);
	if (!must(t, report) || !check_as(t, report->count > THREAD_HIT, HARNESS_ERROR,
					  "the fixture reports too few hits"))
		return;
	check_samples(t, way, run, report);
	if (way->chains)
		check_callers(t, run, report->count);
}
