// SPDX-License-Identifier: GPL-2.0
#include "observe/observe.h"

#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "command/recipe.h"
#include "fixture/features.h"
#include "perf/transcript.h"

#define PERF_DATA "perf.data"

/* All that a call of perf depends on. run() sees nothing else, and key_of() takes every field. */
struct request {
	/* NULL for one with a new home. */
	const struct perf *perf;
	/* For its ~/.perfconfig. */
	const char *config;
	bool records, hides_kernel_symbols;
	const char *const *args;
};

struct call {
	const struct perf *perf;
	const struct outcome *outcome;
	/* Of what it printed, once they have been read. */
	struct sample *samples;
	size_t count;
};

static const char *key_of(struct pool *pool, const struct request *request)
{
	const struct perf *perf = request->perf ?: &(struct perf){ .home = "", .dir = "" };

	return pool_printf(pool, "%s [%s] [%s] [%s] %d %d",
			   shell_words(pool, LIST(perf->home, perf->dir, request->config)),
			   shell_words(pool, perf->env ?: LIST(NULL)),
			   shell_words(pool, perf->launcher ?: LIST(NULL)),
			   shell_words(pool, request->args), request->records,
			   request->hides_kernel_symbols);
}

/* Another case may still want the recording that is there. */
static int leave_recording(struct pool *pool, struct perf *perf)
{
	if (!file_exists(pool_printf(pool, "%s/" PERF_DATA, perf->dir)) &&
	    !file_exists(pool_printf(pool, "%s/" TRACE_FILE, perf->dir)))
		return 0;
	perf->dir = mkdtemp(pool_printf(pool, "%s/next.XXXXXX", perf->home));
	return perf->dir ? 0 : error_set(errno, "cannot make a folder in %s", perf->home);
}

/* A perf that serves several requests has one ~/.perfconfig for them all. */
static int configure(struct test *t, const struct perf *perf, const char *config)
{
	const void **given = memo(t, "configuration %s", perf->home);

	if (*given)
		return equal(*given, config) ?
			       0 :
			       error_set(0, "one perf cannot record with two configurations");
	*given = config;
	return *config ? perf_configure(t->pool, perf, config) : 0;
}

/* A test's list may be gone before what we keep of it is used. */
static const char *const *kept(struct pool *pool, const char *const *list)
{
	size_t count = 0;

	while (list && list[count++])
		;
	return list ? pool_copy(pool, list, count * sizeof(*list)) : NULL;
}

static struct call *run(struct test *t, const struct request *request)
{
	const struct perf *given = request->perf ?: test_perf(t);
	struct perf *perf = given ? pool_copy(t->pool, given, sizeof(*given)) : NULL;
	struct call call = { .perf = perf };

	if (!perf || !must(t, !request->records || !leave_recording(t->pool, perf)) ||
	    !must(t, !request->records || !configure(t, perf, request->config)) ||
	    !must(t, !request->hides_kernel_symbols || !hide_kernel_symbols(t)) ||
	    !must(t, (call.outcome = perf_run(t->pool, perf, request->args))))
		return NULL;
	perf->launcher = kept(t->pool, perf->launcher);
	return pool_copy(t->pool, &call, sizeof(call));
}

/* The batch makes each call once, so a perf that hangs does so only once. */
static struct call *call_perf(struct test *t, const struct route *route,
			      const struct request *request, bool may_refuse)
{
	const void **known = memo(t, "perf %s", key_of(t->pool, request));
	const char *who = pool_printf(t->pool, "perf %s", *request->args);
	const char *tags = route_key(t, route, "");
	struct call *call;

	if (!*known)
		*known = run(t, request);
	call = (struct call *)*known;
	if (!call)
		return NULL;
	if (call->outcome->status > 0 && request->records && route->unwinder != NO_CHAINS &&
	    cpu_samples_extended_register())
		tags = tagged(t, tags, "extended-register");
	if (!check_perf(t, call->outcome, who, tags))
		return NULL;
	if (!may_refuse &&
	    !must_as(t, !outcome_check(call->outcome, who), tagged(t, "perf.failed", tags)))
		return NULL;
	return call;
}

static const char *config_of(struct test *t, const struct route *route)
{
	struct text config = { .pool = t->pool };

	if (route->unwinder != NO_CHAINS && !(route->without & LONG_TIME_OUT))
		text_printf(&config, "[core]\naddr2line-timeout = %.0f\n",
			    time_limit(CHILD_SECONDS) * 1000);
	if (route->back_end)
		text_printf(&config, "%s",
			    perf_pin(t->pool, test_perf_features(t), route->back_end) ?: "");
	text_printf(&config, "%s", route->config ?: "");
	return text_string(&config);
}

static void add_limit(struct strings *args, unsigned int limit)
{
	if (limit)
		strings_extend(args, LIST("--max-stack", pool_printf(args->pool, "%u", limit)));
}

static void add_event(struct strings *args, const struct route *route, const char *event)
{
	if (route->terms)
		event = pool_printf(args->pool, "%s/%s/", event, route->terms);
	strings_extend(args, LIST("-e", event));
}

/* docs/workarounds.md explains what is added to the route's options. */
static const char *const *recording_args(struct pool *pool, const struct route *route,
					 const struct workload *workload)
{
	const bool trace = route->source == TRACE, chains = route->unwinder != NO_CHAINS;
	struct strings args = { .pool = pool };

	strings_extend(&args,
		       trace ? LIST("trace", "--no-syscalls") : LIST("record", "-o", PERF_DATA));
	if (!(route->without & EXTRA_OPTIONS))
		strings_extend(&args,
			       trace ? LIST("--sort-events") : LIST("--no-bpf-event", "-B", "-N"));
	if (trace && chains)
		strings_extend(&args, LIST("-o", TRACE_FILE));
	if (chains && !route->options)
		strings_extend(&args, LIST("--call-graph", route->unwinder == FP ? "fp" : "dwarf"));
	strings_extend(&args, route->options);
	if (trace)
		add_limit(&args, route->max_stack);
	for (const struct probe *const *probe = workload->probes; probe && *probe; probe++)
		add_event(&args, route, (*probe)->event);
	for (const char *const *event = workload->events; event && *event; event++)
		add_event(&args, route, *event);
	strings_add(&args, "--");
	if (trace && chains && !(route->without & LINGER))
		strings_add(&args, suite_file(pool, "fixtures/support/linger"));
	strings_extend(&args, workload->argv);
	return args.items;
}

static bool can_record(struct test *t, const struct route *route, const struct workload *workload)
{
	/* A probe that could not be set has failed the case already. */
	return (!workload->probes || *workload->probes) && route_is_available(t, route);
}

static struct call *record_with_perf(struct test *t, const struct route *route,
				     const struct workload *workload, bool may_refuse)
{
	const struct request request = {
		.perf = workload->perf,
		.config = config_of(t, route),
		.records = true,
		.hides_kernel_symbols = !(route->without & EXTRA_OPTIONS) && !route->kernel,
		.args = recording_args(t->pool, route, workload),
	};

	return can_record(t, route, workload) ? call_perf(t, route, &request, may_refuse) : NULL;
}

static struct observation *observation_of(struct test *t, const struct route *route,
					  const struct call *recorded)
{
	struct observation *seen;

	if (!recorded)
		return NULL;
	seen = pool_alloc(t->pool, sizeof(*seen));
	*seen = (struct observation){ .route = *route,
				      .output = recorded->outcome->out,
				      .perf = recorded->perf,
				      .recorded = recorded->outcome };
	seen->route.options = kept(t->pool, route->options);
	seen->route.script_options = kept(t->pool, route->script_options);
	return seen;
}

const struct observation *record_by_route(struct test *t, const struct route *route,
					  const struct workload *workload)
{
	return observation_of(t, route, record_with_perf(t, route, workload, false));
}

const struct observation *test_recording(struct test *t, const struct workload *workload)
{
	return record_by_route(t, t->route, workload);
}

const struct observation *try_recording(struct test *t, const struct route *route,
					const struct workload *workload)
{
	return observation_of(t, route, record_with_perf(t, route, workload, true));
}

static struct call *call_on(struct test *t, const struct observation *seen, const char *const *args)
{
	const struct request request = { .perf = seen->perf, .config = "", .args = args };

	return call_perf(t, &seen->route, &request, false);
}

const struct outcome *run_on_recording(struct test *t, const struct observation *seen,
				       const char *const *args)
{
	const struct call *call = seen ? call_on(t, seen, args) : NULL;

	return call ? call->outcome : NULL;
}

void reproduce_count(struct test *t, const struct route *route, size_t seen, size_t right)
{
	const struct recipe recipe = {
		.right = pool_printf(t->pool, "a sample for each hit: at %s %zu",
				     seen < right ? "least" : "most", right),
		.parts = { LIST("headers", route->source == TRACE ? TRACE_FILE : NULL) },
		.tests = { (seen < right ? at_least : at_most)(t, right, "*") },
	};

	if (route->source != NATIVE)
		reproduce(t, recipe);
}

static bool read_samples(struct test *t, const struct route *route, const char *text,
			 struct call *call)
{
	const char *who = route_author(route), *kind = "perf.output";
	struct transcript transcript = { .lines = lines_from(t->pool, who, text) };
	struct sample *samples = NULL, sample;
	size_t count = 0;
	int ret = -1;

	while (transcript.lines && (ret = transcript_next(&transcript, t->pool, &sample)) > 0) {
		sample.chain.number = count + 1;
		*PUSH(t->pool, samples, count) = sample;
	}
	if (!ret && transcript.loss_line) {
		kind = "sample.lost";
		ret = error_set(0, "%s lost samples", who);
	} else if (!ret && transcript.stray_line) {
		ret = error_set(
			0, "%s printed a line that is no part of a sample\nline %lu of:\n%.1500s",
			who, transcript.stray_line, text);
	} else if (!ret && !count) {
		kind = "sample.missing";
		ret = error_set(0, "%s printed no sample", who);
	}
	if (!must_as(t, !ret, route_key(t, route, kind))) {
		if (!count)
			reproduce_count(t, route, 0, 1);
		return false;
	}
	call->samples = samples;
	call->count = count;
	return true;
}

static const char *const *script_args(struct pool *pool, const struct route *route)
{
	struct strings args = { .pool = pool };

	strings_extend(&args, LIST("script", "-i", PERF_DATA));
	strings_extend(&args, route->script_options);
	add_limit(&args, route->max_stack);
	return args.items;
}

static const char *text_of(struct pool *pool, const struct route *route, const struct call *call)
{
	if (route->source == SCRIPT)
		return call->outcome->out;
	if (route->unwinder == NO_CHAINS)
		return call->outcome->err;
	return file_read(pool, pool_printf(pool, "%s/" TRACE_FILE, call->perf->dir), NULL);
}

static const struct observation *observe_perf(struct test *t, const struct route *route,
					      const struct workload *workload)
{
	struct call *call = record_with_perf(t, route, workload, false);
	struct observation *seen = observation_of(t, route, call);

	if (seen && route->source == SCRIPT)
		call = call_on(t, seen, script_args(t->pool, route));
	if (!seen || !call)
		return NULL;
	seen->text = text_of(t->pool, route, call);
	if (!must_as(t, seen->text, route_key(t, route, "perf.output")) ||
	    (route->unwinder != NO_CHAINS && !call->count &&
	     !read_samples(t, route, seen->text, call)))
		return NULL;
	seen->samples = call->samples;
	seen->count = call->count;
	return seen;
}

static const struct sample *symbolise(struct pool *pool, const struct recording *recording,
				      bool dwarf)
{
	struct sample *samples = pool_alloc(pool, recording->count * sizeof(*samples));

	for (size_t i = 0; i < recording->count; i++) {
		const struct hit *hit = &recording->hits[i];

		samples[i] = (struct sample){
			.event = hit->probe->event,
			.pid = hit->pid,
			.tid = hit->tid,
			.chain = stack_symbolise(pool, dwarf ? &hit->dwarf : &hit->fp, dwarf),
		};
	}
	return samples;
}

static const struct observation *observe_native(struct test *t, const struct route *route,
						const struct workload *workload)
{
	struct observation seen = { .route = *route };
	const void **samples;

	if (can_record(t, route, workload))
		seen.recording = test_record(t, workload, route->max_stack, route->dump_size);
	if (!seen.recording)
		return NULL;
	samples = memo(t, "samples %p %d", (const void *)seen.recording, route->unwinder == DWARF);
	if (!*samples)
		*samples = symbolise(t->pool, seen.recording, route->unwinder == DWARF);
	seen.samples = *samples;
	seen.count = seen.recording->count;
	seen.output = seen.recording->outcome->out;
	return pool_copy(t->pool, &seen, sizeof(seen));
}

const struct observation *observe(struct test *t, const struct route *route,
				  const struct workload *workload)
{
	return (route->source == NATIVE ? observe_native : observe_perf)(t, route, workload);
}
