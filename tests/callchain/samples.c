// SPDX-License-Identifier: GPL-2.0
/*
 * perf shows each hit once, in order and at its time, with the name, ids and CPU that its task had
 * then and in the right function: also when it attaches to a running program, when it is told to
 * leave some tasks out, and when the file has been replaced since the recording.
 *
 *	perf record -k CLOCK_MONOTONIC [OPTION...] -e PROBE relay
 *	perf script -F comm,pid,tid,cpu,time,ip,sym,dso [OPTION...]
 *
 * fixtures/relay.c calls the probed touch() from threads and processes that take turns. It prints
 * each call with its task, its CPU and the times before and after it, and perf must agree with
 * that.
 */
#include "probetest.h"
#include "task_samples.h"

/* Two of relay's hits: its first, and one that the second thread makes under its own name. */
enum {
	FIRST_HIT = 0,
	THREAD_HIT = 4
};

struct relay {
	const char *path;
	const struct probe *probe;
	/* If relay has started perf record, the perf for later commands. */
	const struct perf *perf;
	/* NULL if the case has failed or skipped. */
	struct observation *seen;
	/* Those that perf must show. */
	struct self_report hits;
};

/* To attach, perf reads the path from /proc, where a blank does not end it. */
static struct relay probe_relay(struct test *t)
{
	struct relay r = { .path = pool_printf(t->pool, "%s/%s/my (own) bin/relay", t->scratch,
					       t->build->name) };

	if (file_exists(r.path) || test_copy(t, fixture_path(t, "relay"), r.path))
		r.probe = test_shared_function(t, r.path, "touch");
	return r;
}

static void read_hits(struct test *t, struct relay *r, const struct observation *seen)
{
	const struct self_report *report = seen ? self_report_parse(t->pool, seen->output) : NULL;

	if (!seen || !must(t, report) ||
	    !check_as(t, report->count > THREAD_HIT, HARNESS_ERROR, "relay prints too few hits"))
		return;
	note(t, "%s", seen->output);
	r->seen = pool_copy(t->pool, seen, sizeof(*seen));
	r->seen->perf = r->perf ?: seen->perf;
	r->hits = *report;
}

/* With @attach, relay starts perf, puts its ids in for PID and TID, and then makes its calls. */
static struct relay record_by(struct test *t, struct route route, bool attach)
{
	struct relay r = probe_relay(t);
	const char *const *launcher = LIST(r.path);
	struct workload workload = { .probes = PROBES(r.probe),
				     .argv = LIST(r.path, attach ? "--workload" : NULL) };
	struct strings options = { .pool = t->pool };
	struct perf perf;

	if (attach) {
		r.perf = test_perf(t);
		if (!r.perf)
			return r;
		perf = *r.perf;
		perf.launcher = launcher;
		workload.perf = &perf;
	}
	strings_extend(&options, LIST("-k", "CLOCK_MONOTONIC"));
	strings_extend(&options, route.options);
	route.source = SCRIPT;
	route.options = options.items;
	if (must(t, !hide_kernel_symbols(t)))
		read_hits(t, &r, record_by_route(t, &route, &workload));
	return r;
}

static struct relay record_relay(struct test *t, const char *const *options)
{
	return record_by(t, (struct route){ .unwinder = NO_CHAINS, .options = options }, false);
}

static struct relay attach_to_relay(struct test *t, const char *const *options)
{
	return record_by(t, (struct route){ .unwinder = NO_CHAINS, .options = options }, true);
}

/* Keeps the hits whose @field is that of the hit @index, and returns that value. */
static const char *keep_hits(struct test *t, struct relay *r, const char *field, size_t index)
{
	const struct self_report every = r->hits;
	const char *value = r->seen ? reported(&every.lines[index], field) : NULL;

	if (r->seen && !value)
		fail_as(t, HARNESS_ERROR, "relay prints no '%s'%s", field,
			nearest_name(t->pool, field, every.lines[index].names.items));
	r->hits = (struct self_report){ 0 };
	for (size_t i = 0; i < every.count; i++)
		if (equal(reported(&every.lines[i], field), value))
			*PUSH(t->pool, r->hits.lines, r->hits.count) = every.lines[i];
	return value;
}

/* Runs perf script with these @options. Each hit must be shown in the @function. */
static void expect_shown(struct test *t, struct relay r, const char *const *options,
			 const char *function)
{
	struct strings args = { .pool = t->pool };
	const struct outcome *script;

	strings_extend(&args,
		       LIST("script", "-i", "perf.data", "-F", "comm,pid,tid,cpu,time,ip,sym,dso"));
	strings_extend(&args, options);
	script = run_on_recording(t, r.seen, args.items);
	if (script)
		expect_script_samples(
			t, script->out, &r.hits,
			pool_printf(t->pool, "%s (%s)", function, real_path(t->pool, r.path)),
			list_has(options, "--ns") ? 1 : 1000);
}

static void all_hits(struct test *t)
{
	expect_shown(t, record_relay(t, NULL), NULL, "touch");
}

static void nanoseconds(struct test *t)
{
	expect_shown(t, record_relay(t, NULL), LIST("--ns"), "touch");
}

/* The option is given the second thread's value of the field, and only hits with that may show. */
static void filtered(struct test *t)
{
	const char *const *option_and_field = t->data;
	struct relay r = record_relay(t, NULL);
	const char *value = keep_hits(t, &r, option_and_field[1], THREAD_HIT);

	expect_shown(t, r, LIST(option_and_field[0], value), "touch");
}

static void no_inherit(struct test *t)
{
	struct relay r = record_relay(t, LIST("--no-inherit"));

	keep_hits(t, &r, "tid", FIRST_HIT);
	expect_shown(t, r, NULL, "touch");
}

static void attached(struct test *t)
{
	expect_shown(t, attach_to_relay(t, LIST("-p", "PID")), NULL, "touch");
}

static void attached_thread(struct test *t)
{
	struct relay r = attach_to_relay(t, LIST("-t", "TID"));

	keep_hits(t, &r, "tid", FIRST_HIT);
	expect_shown(t, r, NULL, "touch");
}

/* Each chain must also have touch()'s caller. */
static void attached_chains(struct test *t)
{
	const struct route route = { .unwinder = DWARF,
				     .options = LIST("-p", "PID", "--call-graph", "dwarf") };
	const struct relay r = record_by(t, route, true);
	const struct strings *unwinders = &test_perf_features(t)->unwinders;
	const struct outcome *script;

	expect_shown(t, r, LIST("-G"), "touch");
	script = run_on_recording(t, r.seen, LIST("script", "-F", "ip,sym", "--max-stack", "2"));
	if (script)
		check_as(t, lines_with(t->pool, script->out, " take_turn").count == r.hits.count,
			 tagged(t, "frame.lost perf-script dwarf below-top threads",
				unwinders->count ? unwinders->items[0] : NULL),
			 "not all of the %zu chains have take_turn\n%s", r.hits.count, script->out);
}

/* Another program takes the file's place between perf record and perf script. */
static void expect_after_replacing(struct test *t, const char *const *options, const char *function)
{
	const struct route route = { .unwinder = NO_CHAINS,
				     .options = options,
				     .without = EXTRA_OPTIONS };
	const struct relay r = record_by(t, route, false);

	if (r.seen && must(t, !remove_tree(r.path) && !file_copy(fixture_path(t, "chain"), r.path)))
		expect_shown(t, r, NULL, function);
}

/* perf record has put the old file in its build-id cache. */
static void replaced_cached(struct test *t)
{
	expect_after_replacing(t, LIST("--no-bpf-event"), "touch");
}

/* With -N it has not, and must take no name from the new file. */
static void replaced(struct test *t)
{
	expect_after_replacing(t, LIST("--no-bpf-event", "-N"), "[unknown]");
}

/* perf trace --no-syscalls -e PROBE relay */
static void traced(struct test *t)
{
	const struct route route = { .source = TRACE, .unwinder = NO_CHAINS };
	struct relay r = probe_relay(t);
	const struct workload workload = { .probes = PROBES(r.probe), .argv = LIST(r.path) };

	read_hits(t, &r, observe(t, &route, &workload));
	if (r.probe && r.seen)
		expect_trace_samples(t, r.seen->text, &r.hits, r.probe->event);
}

#define IN_PLAIN_BUILD .needs = NEED_SHARED_UPROBES | NEED_PERF, .in_build = "gcc-O0"

const struct test_case cases[] = {
	{ "script.all", all_hits, IN_PLAIN_BUILD },
	{ "script.nanoseconds", nanoseconds, IN_PLAIN_BUILD },
	{ "script.by-name", filtered, LIST("--comms", "name"), IN_PLAIN_BUILD },
	{ "script.by-process", filtered, LIST("--pid", "pid"), IN_PLAIN_BUILD },
	{ "script.by-thread", filtered, LIST("--tid", "tid"), IN_PLAIN_BUILD },
	{ "script.by-cpu", filtered, LIST("--cpu", "cpu"), IN_PLAIN_BUILD },
	{ "script.no-inherit", no_inherit, IN_PLAIN_BUILD },
	{ "script.attached", attached, IN_PLAIN_BUILD },
	{ "script.attached-non-pie", attached, .needs = NEED_SHARED_UPROBES | NEED_PERF,
	  .in_build = "gcc-O2-gold-nopie" },
	{ "script.attached-chains", attached_chains,
	  .needs = NEED_SHARED_UPROBES | NEED_PERF_UNWIND, .in_build = "gcc-O0" },
	{ "script.attached-thread", attached_thread, IN_PLAIN_BUILD },
	{ "script.replaced-cached", replaced_cached, IN_PLAIN_BUILD, .batch = "cached" },
	{ "script.replaced", replaced, IN_PLAIN_BUILD, .batch = "replaced" },
	{ "trace.all", traced, .needs = NEED_SHARED_UPROBES | NEED_PERF_TRACE,
	  .in_build = "gcc-O0" },
	{},
};
