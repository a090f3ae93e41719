// SPDX-License-Identifier: GPL-2.0
#include "task_samples.h"

#include <inttypes.h>

/* In nanoseconds; 0 if the line has none. */
static uint64_t time_in(struct test *t, const char *line)
{
	struct transcript transcript = { .lines = lines_from(t->pool, "perf", line) };
	struct sample sample;

	return transcript_next(&transcript, t->pool, &sample) > 0 && sample.has_time ? sample.time :
										       0;
}

static bool check_time(struct test *t, const struct report_line *hit, const char *line,
		       uint64_t unit)
{
	const uint64_t time = time_in(t, line);
	const uint64_t before = reported_number(hit, "before") / unit * unit;
	const uint64_t after = reported_number(hit, "after");

	return check_as(t, before <= time && time <= after, "sample.time perf-script",
			"a sample does not have the time of its hit\nperf:  %s\nright: %" PRIu64
			" to %" PRIu64 " ns",
			line, before, after);
}

/* perf trace's clock only roughly keeps the fixture's pace, and two CPUs may be a tick apart. */
static bool check_interval(struct test *t, const struct report_line *hit, const char *const *line)
{
	const uint64_t skew = 20000000;
	const uint64_t most = reported_number(hit, "after") - reported_number(hit - 1, "before");
	const uint64_t interval = time_in(t, line[0]) - time_in(t, line[-1]);

	return check_as(
		t, interval && interval <= 2 * most + skew, "sample.time perf-trace",
		"two samples are not as far apart as their hits\n%s\n%s\nright: up to %" PRIu64
		" ns",
		line[-1], line[0], most);
}

static bool check_task(struct test *t, size_t index, const char *line, const char *right)
{
	line = squeeze(t->pool, line);
	return check_as(t, wildcard_match(right, line), "sample.task",
			"sample %zu is not that of its hit\nperf:  %s\nright: %s", index + 1, line,
			right);
}

static void check_count(struct test *t, size_t samples, size_t hits)
{
	check_as(t, samples == hits, "sample.count", "perf shows %zu samples for %zu hits", samples,
		 hits);
}

void expect_script_samples(struct test *t, const char *text, const struct self_report *hits,
			   const char *place, uint64_t precision)
{
	const struct strings shown = split(t->pool, text, "\n");

	note(t, "%s", text);
	for (size_t i = 0; i < hits->count && i < shown.count; i++) {
		const struct report_line *hit = &hits->lines[i];
		const char *right = pool_printf(
			t->pool, "%s %s/%s [%s] * %s", reported(hit, "name"), reported(hit, "pid"),
			reported(hit, "tid"), reported(hit, "cpu"), squeeze(t->pool, place));

		if (!check_task(t, i, shown.items[i], right) ||
		    !check_time(t, hit, shown.items[i], precision))
			return;
	}
	check_count(t, shown.count, hits->count);
}

void expect_trace_samples(struct test *t, const char *text, const struct self_report *hits,
			  const char *event)
{
	/* perf trace prints its samples among its notices, and cuts names short. */
	const struct strings shown = lines_with(t->pool, text, *split(t->pool, event, ":").items);

	note(t, "%s", text);
	for (size_t i = 0; i < hits->count && i < shown.count; i++) {
		const struct report_line *hit = &hits->lines[i];
		const char *right = pool_printf(t->pool, "* %.14s*/%s %s(*)", reported(hit, "name"),
						reported(hit, "tid"), event);

		if (!check_task(t, i, shown.items[i], right) ||
		    (i && !check_interval(t, hit, &shown.items[i])))
			return;
	}
	check_count(t, shown.count, hits->count);
}
