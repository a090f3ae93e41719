// SPDX-License-Identifier: GPL-2.0
/*
 * Any two ways to watch one function of the kernel see each of its calls, whichever comes or goes
 * first. The case FIRST.SECOND starts FIRST, starts SECOND, stops FIRST, starts it again, and stops
 * both. After each step kfix_nest() of fixtures/module/calls.c runs two deep.
 */
#include <inttypes.h>
#include <string.h>

#include "bpf.h"
#include "counts.h"
#include "kernel_features.h"
#include "kprobes.h"
#include "probetest.h"
#include "trace_instance.h"

/* Before Linux 6.14, an fprobe follows only two returns on a machine with one CPU. */
#define DEPTH 2

static const struct watcher {
	const char *name;
	/* One of these: an event that perf counts, a tracer in an instance, or a BPF link. */
	const char *type, *place, *tracer;
	struct bpf_request bpf;
	unsigned int needs;
	/* Its hits for each call, if not one. */
	unsigned int hits;
} watchers[] = {
	{ "kprobe", "p", .place = "kfix_nest" },
	{ "kretprobe", "r", .place = "kfix_nest" },
	{ "fprobe", "f", .place = "kfix_nest", .needs = FPROBES },
	{ "fretprobe", "f", .place = "kfix_nest%return", .needs = FPROBES },
	{ "ftrace", .tracer = "function" },
	{ "graph", .tracer = "function_graph" },
	{ "bpf", .bpf = { KPROBE_MULTI, .function = "kfix_nest" } },
	{ "bpf-session", .bpf = { KPROBE_SESSION, .function = "kfix_nest" }, .hits = 2 },
};

/* A session that asks for no return, beside one that does. */
static const struct watcher declining = { "bpf-declining", .bpf = { KPROBE_SESSION, .result = 1,
								    .function = "kfix_nest" } };
static const struct watcher bpf_return = { "bpf-return",
					   .bpf = { KPROBE_MULTI, true, .function = "kfix_nest" } };

struct watch {
	const struct watcher *how;
	const struct probe *probe;
	const struct trace_instance *instance;
	/* NULL while it is stopped. */
	struct pool *pool;
	int counter;
	const volatile uint64_t *count;
	uint64_t earlier;
};

static const char *instance_file(struct pool *pool, const struct watch *w, const char *name)
{
	return pool_printf(pool, "%s/%s", w->instance->path, name);
}

static bool prepare(struct test *t, struct watch *w, int slot)
{
	const struct watcher *how = w->how;
	const void **known = memo(t, "%s %d", how->name, slot);
	const char *tracers;

	if (how->bpf.way)
		return need_bpf(t, how->bpf.way);
	if (how->type) {
		if (!*known && need_features(t, how->needs))
			*known = define_event(t, how->type,
					      pool_printf(t->pool, "%s%d", how->name, slot),
					      how->place);
		w->probe = *known;
		return w->probe;
	}
	w->instance = test_instance(t, slot);
	tracers = w->instance ?
			  file_read(t->pool, instance_file(t->pool, w, "available_tracers"), NULL) :
			  NULL;
	if (!w->instance || !must(t, tracers))
		return false;
	if (!list_has(split(t->pool, tracers, " \n").items, how->tracer))
		return skip(t, "the kernel has no such tracer for an instance",
			    "boot Linux 6.11 or later with CONFIG_FUNCTION_GRAPH_TRACER");
	/* Without the filter, it would trace the whole kernel. */
	if (!*known &&
	    must(t, !file_append(instance_file(t->pool, w, "set_ftrace_filter"), "kfix_nest\n")))
		*known = how;
	return *known;
}

static void stop_tracer(void *file)
{
	file_append(file, "nop");
}

static bool start(struct test *t, struct watch *w)
{
	w->pool = pool_new(t->pool);
	w->earlier = 0;
	if (w->probe) {
		w->counter = probe_open(w->pool, w->probe, (struct perf_event_attr){ 0 }, 0, -1);
		return must_as(t, w->counter >= 0, "kernel.refused");
	}
	if (w->instance) {
		const char *file = instance_file(w->pool, w, "current_tracer");

		pool_defer(w->pool, stop_tracer, (void *)file);
		return must_as(t, !file_append(file, w->how->tracer), "kernel.refused");
	}
	w->count = bpf_attach(w->pool, &w->how->bpf);
	return must_as(t, w->count, "kernel.refused");
}

static void stop(struct watch *w)
{
	pool_free(w->pool);
	w->pool = NULL;
}

/* The graph has a call as "kfix_nest [MODULE](", and the other tracer as "kfix_nest <-CALLER". */
static uint64_t traced_calls(struct test *t, const struct watch *w)
{
	const struct strings lines = lines_with(
		t->pool, file_read(t->pool, instance_file(t->pool, w, "trace"), NULL) ?: "",
		"kfix_nest");
	uint64_t calls = 0;

	for (size_t i = 0; i < lines.count; i++)
		calls += !strstr(lines.items[i], "} /*");
	return calls;
}

static bool expect_calls(struct test *t, struct watch *pair, const char *when)
{
	bool ok = must_as(t, !file_append(CALLS, pool_printf(t->pool, "nest %d", DEPTH)),
			  "kernel.changed");

	for (struct watch *w = pair; ok && w < pair + 2; w++) {
		const unsigned int expected = DEPTH * (w->how->hits ?: 1);
		uint64_t total;

		if (!w->pool)
			continue;
		total = w->probe    ? counter_read(w->counter) :
			w->instance ? traced_calls(t, w) :
				      *w->count;
		ok = check_as(t, total - w->earlier == expected, "kernel.count",
			      "%s, %s has %" PRIu64 " hits, not %u", when, w->how->name,
			      total - w->earlier, expected);
		w->earlier = total;
	}
	return ok;
}

static void pair_of(struct test *t)
{
	const struct watcher *const *two = t->data;
	struct watch pair[] = { { .how = two[0] }, { .how = two[1] } };
	bool ok = test_module(t) && prepare(t, &pair[0], 0) && prepare(t, &pair[1], 1) &&
		  start(t, &pair[0]) && start(t, &pair[1]) && expect_calls(t, pair, "with both");

	stop(&pair[0]);
	ok = ok && expect_calls(t, pair, "once the first has stopped") && start(t, &pair[0]) &&
	     expect_calls(t, pair, "with the first as the newer one");
	stop(&pair[1]);
	if (ok)
		expect_calls(t, pair, "once the second has stopped");
	stop(&pair[0]);
}

/* A program on a perf event decides whether that event counts. It may not change the kernel's
 * registers. */
static void bpf_on_perf_event(struct test *t)
{
	for (int i = 0; i < 4 && test_module(t) && need_bpf(t, ON_PERF_EVENT); i++) {
		const bool on_return = i & 2;
		struct counted_kprobe c = { 0 };
		struct bpf_request request = { ON_PERF_EVENT, .result = i & 1, .store.size = 8 };
		const char *is = on_return ? "kretprobe " MODULE_NAME ":kfix_one+0" :
					     "kprobe " MODULE_NAME ":kfix_one+0";
		const volatile uint64_t *runs = NULL;

		if (counted_define(t, &c, on_return ? "r" : "p", "kfix_one") &&
		    counted_enable(t, &c)) {
			request.perf_event = c.fd;
			if (check_as(t, !bpf_attach(c.pool, &request), "kernel.accepted",
				     "a kprobe takes a program that writes to a register")) {
				request.store.size = 0;
				runs = bpf_attach(c.pool, &request);
				must_as(t, runs, "kernel.refused");
			}
		}
		if (runs && must_as(t, !file_append(CALLS, "both"), "kernel.changed")) {
			check_as(t, *runs == 1, "kernel.count",
				 "one call runs the program %" PRIu64 " times", *runs);
			expect_kprobe_hits(t, &c, i & 1,
					   i & 1 ? "if the program returns 1" : "if it returns 0");
			check_as(t, equal(bpf_describe(t->pool, c.fd), is), "kernel.listing",
				 "the kernel calls the probe '%s', not '%s'",
				 bpf_describe(t->pool, c.fd) ?: "", is);
		}
		counted_disable(&c);
	}
}

static void add_pair(struct suite *suite, const struct watcher *first, const struct watcher *second)
{
	const struct watcher *const two[] = { first, second };
	const struct test_case c = { .run = pair_of,
				     .data = pool_copy(suite_pool(suite), (const void *)two,
						       sizeof(two)),
				     .needs = NEED_MODULES,
				     .batch = "module" };

	add_case(suite, c, "%s.%s", first->name, second->name);
}

void generate_cases(struct suite *suite)
{
	const struct watcher *const end = watchers + ARRAY_SIZE(watchers);

	/* Two tracers are no matter of probes, and to a tracer, a BPF link is an fprobe. */
	for (const struct watcher *first = watchers; first < end; first++)
		for (const struct watcher *second = first; second < end; second++)
			if (!first->tracer)
				add_pair(suite, first, second);
	add_pair(suite, &declining, end - 1);
	add_pair(suite, &declining, &bpf_return);
	add_case(suite,
		 (struct test_case){
			 .run = bpf_on_perf_event, .needs = NEED_MODULES, .batch = "module" },
		 "bpf-on-perf-event");
}
