// SPDX-License-Identifier: GPL-2.0
/*
 * perf stat counts the hits that relay reports: also when it attaches to a running program, leaves
 * children out, has a filter or prints intervals. relay.h explains the program and the event.
 *
 *	perf stat -x ' ' -e EVENT OPTION... -- relay
 *
 * It prints a line "COUNT EVENT ..." for each event.
 */
#include <stdlib.h>

#include "probetest.h"
#include "relay.h"

static const struct outcome *stat_relay(struct test *t, const char *const *options)
{
	return run_relay(t, LIST("stat", "-x", " "), options, NULL);
}

/* It shows so many @events, with these @counts. */
static void expect_counts(struct test *t, const struct outcome *stat, size_t events,
			  const size_t *counts)
{
	const struct strings lines = lines_with(t->pool, stat->err, probe_touch(t)->event);

	if (!check_as(t, lines.count == events, "sample.event",
		      "perf stat shows %zu events, not %zu\n%s", lines.count, events, stat->err))
		return;
	for (size_t i = 0; i < events; i++)
		check_as(t, strtoul(lines.items[i], NULL, 10) == counts[i], "sample.count",
			 "perf stat does not count %zu hits\n%s", counts[i], lines.items[i]);
}

static void counted(struct test *t)
{
	const struct relay_call *call = t->data;
	const struct outcome *stat = stat_relay(t, call->options);
	const size_t hits = relay_hits(t, stat, call->hits).count;

	if (hits)
		expect_counts(t, stat, 1, &hits);
}

/* -D -1 never turns the event on. */
static void disabled(struct test *t)
{
	const struct outcome *stat = stat_relay(t, LIST("-D", "-1"));

	if (relay_hits(t, stat, ALL_HITS).count)
		expect_counts(t, stat, 1, (const size_t[]){ 0 });
}

/* -e EVENT -e 'EVENT*,EVENT' --filter FILTER: that holds for all events of the last -e alone. */
static void filter_of_list(struct test *t)
{
	const struct probe *probe = probe_touch(t);
	const char *list =
		probe ? pool_printf(t->pool, "%s*,%s", probe->event, probe->event) : NULL;
	const struct outcome *stat =
		list ? stat_relay(t, LIST("-e", list, "--filter", "name == \"thread\"")) : NULL;
	const struct self_report hits = relay_hits(t, stat, ALL_HITS);
	const size_t named = count_hits_with(&hits, "name", "thread");

	if (stat && hits.count)
		expect_counts(t, stat, 3, (const size_t[]){ hits.count, named, named });
}

/*
 * -I 1 -o FILE prints "TIME COUNT EVENT ..." each millisecond. perf may miss the last interval, so
 * relay stays until some have followed its last call.
 */
static void intervals(struct test *t)
{
	const char *file = pool_printf(t->pool, "%s/intervals", test_folder(t));
	const struct outcome *stat = run_relay(t, LIST("stat", "-x", " "),
					       LIST("-I", "1", "-o", file), LIST("--await", file));
	const size_t hits = relay_hits(t, stat, ALL_HITS).count;
	const char *text = hits ? file_read(t->pool, file, NULL) : NULL;
	struct strings lines;
	size_t sum = 0;

	if (!hits || !must_as(t, text, "perf.output"))
		return;
	lines = lines_with(t->pool, text, probe_touch(t)->event);
	for (size_t i = 0; i < lines.count; i++)
		sum += strtoul(split(t->pool, lines.items[i], " ").items[1] ?: "", NULL, 10);
	check_as(t, sum == hits, "sample.count", "perf stat's intervals have %zu of %zu hits\n%s",
		 sum, hits, text);
}

#define IN_PLAIN_BUILD .needs = NEED_SHARED_UPROBES | NEED_PERF, .in_build = "gcc-O0"

const struct test_case cases[] = {
	{ "all", counted, CALL(NULL, ALL_HITS), IN_PLAIN_BUILD },
	{ "no-inherit", counted, CALL(LIST("--no-inherit"), FIRST_THREAD), IN_PLAIN_BUILD },
	{ "attached", counted, CALL(LIST("-p", "PID"), ALL_HITS), IN_PLAIN_BUILD },
	{ "attached-thread", counted, CALL(LIST("-t", "TID", "--no-inherit"), FIRST_THREAD),
	  IN_PLAIN_BUILD },
	{ "attached-list", counted, CALL(LIST("-p", "PIDS"), ALL_HITS), IN_PLAIN_BUILD },
	{ "filter", counted, CALL(LIST("--filter", "name == \"thread\""), SECOND_NAME),
	  IN_PLAIN_BUILD },
	{ "filter-of-list", filter_of_list, IN_PLAIN_BUILD },
	{ "intervals", intervals, IN_PLAIN_BUILD },
	{ "disabled", disabled, IN_PLAIN_BUILD },
	{},
};
