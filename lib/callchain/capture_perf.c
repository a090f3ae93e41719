// SPDX-License-Identifier: GPL-2.0
#include "callchain/capture_perf.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/file.h"
#include "fixture/features.h"
#include "perf/record.h"
#include "perf/transcript.h"

#define FIELDS_WITH_LINES "pid,tid,event,ip,sym,symoff,dso,srcline"

static const char *config_of(struct test *t, const struct route *route)
{
	struct text config = { .pool = t->pool };

	if (!(route->without & LONG_TIME_OUT))
		text_printf(&config, "[core]\naddr2line-timeout = %.0f\n",
			    time_limit(CHILD_SECONDS) * 1000);
	if (route->back_end)
		text_printf(&config, "%s",
			    perf_pin(t->pool, test_perf_features(t), route->back_end) ?: "");
	text_printf(&config, "%s", route->config ?: "");
	return text_string(&config);
}

static bool hides_kernel_symbols(const struct route *route)
{
	return !(route->without & EXTRA_OPTIONS) && !route->kernel;
}

static const struct perf *set_up_perf(struct test *t, const struct route *route)
{
	const struct perf *fresh = test_perf(t);
	struct strings env = { .pool = t->pool };
	struct perf *perf;

	if (!fresh || !must(t, !perf_configure(t->pool, fresh, config_of(t, route))) ||
	    !must(t, !hides_kernel_symbols(route) || !hide_kernel_symbols(t)))
		return NULL;
	perf = pool_copy(t->pool, fresh, sizeof(*fresh));
	strings_extend(&env, fresh->env);
	strings_extend(&env, route->env);
	perf->env = env.items;
	perf->launcher = route->launcher;
	return perf;
}

/* All that set_up_perf() goes by. */
static const char *set_up_key(struct test *t, const struct route *route)
{
	return pool_printf(t->pool, "%d [%s] [%s] %s", hides_kernel_symbols(route),
			   shell_words(t->pool, route->env ?: LIST(NULL)),
			   shell_words(t->pool, route->launcher ?: LIST(NULL)),
			   config_of(t, route));
}

struct perf_call *call_perf(struct test *t, const struct route *route,
			    const struct perf_call *after, const char *const *args)
{
	const char *who = pool_printf(t->pool, "perf %s", args[0]);
	const char *tags = route_key(t, route, "");
	const void **known = memo(t, "perf %p %s %s", (const void *)after, set_up_key(t, route),
				  shell_words(t->pool, args));
	struct perf_call *call = (struct perf_call *)*known;

	if (!call) {
		call = pool_alloc(t->pool, sizeof(*call));
		call->perf = after ? after->perf : set_up_perf(t, route);
		if (!call->perf || !must(t, (call->outcome = perf_run(t->pool, call->perf, args))))
			return NULL;
		*known = call;
	}
	if (call->outcome->status > 0 && !after && cpu_samples_extended_register())
		tags = tagged(t, tags, "extended-register");
	if (!check_perf(t, call->outcome, who, tags) ||
	    !must_as(t, !outcome_check(call->outcome, who), tagged(t, "perf.failed", tags)))
		return NULL;
	return call;
}

static const struct observation *read_samples(struct test *t, const struct route *route,
					      const char *text, const char *output)
{
	const char *who = route_author(route), *kind = "perf.output";
	struct transcript transcript = { .lines = lines_from(t->pool, who, text) };
	struct observation observation = { .output = output };
	struct sample *samples = NULL, sample;
	int ret = -1;

	while (transcript.lines && (ret = transcript_next(&transcript, t->pool, &sample)) > 0) {
		sample.chain.number = observation.count + 1;
		*PUSH(t->pool, samples, observation.count) = sample;
	}
	observation.samples = samples;
	if (!ret && transcript.loss_line) {
		kind = "sample.lost";
		ret = error_set(0, "%s lost samples", who);
	} else if (!ret && transcript.stray_line) {
		ret = error_set(
			0, "%s printed a line that is no part of a sample\nline %lu of:\n%.1500s",
			who, transcript.stray_line, text);
	} else if (!ret && !observation.count) {
		kind = "sample.missing";
		ret = error_set(0, "%s printed no sample", who);
	}
	if (must_as(t, !ret, route_key(t, route, kind)))
		return pool_copy(t->pool, &observation, sizeof(observation));
	if (!observation.count)
		reproduce_count(t, route, 0, 1);
	return NULL;
}

static void add_limit(struct strings *args, unsigned int limit)
{
	if (limit)
		strings_extend(args, LIST("--max-stack", pool_printf(args->pool, "%u", limit)));
}

static const char *event_with_terms(struct pool *pool, const struct route *route, const char *event)
{
	const char *terms = route->terms;

	if (route->term_max_stack)
		terms = pool_printf(pool, "%s%smax-stack=%u", terms ?: "", terms ? "," : "",
				    MIN(route->term_max_stack, kernel_max_stack()));
	return terms ? pool_printf(pool, "%s/%s/", event, terms) : event;
}

/* Runs perf record or perf trace, by the route's source. */
static struct perf_call *run_workload(struct test *t, const struct route *route,
				      const struct probe *const *probes, const char *const *argv)
{
	struct strings options = { .pool = t->pool }, events = { .pool = t->pool };
	const char *mode = route->unwinder == FP ? "fp" : "dwarf";
	struct perf_recording recording = {
		.trace = route->source == TRACE,
		.no_extras = route->without & EXTRA_OPTIONS,
		.workload = argv,
	};

	if (route->dump_size)
		mode = pool_printf(t->pool, "%s,%u", mode, route->dump_size);
	strings_extend(&options, recording.trace ? LIST("-o", TRACE_FILE) : NULL);
	strings_extend(&options, route->options ?: LIST("--call-graph", mode));
	if (recording.trace && !route->options)
		add_limit(&options, MIN(route->max_stack, kernel_max_stack()));
	for (; *probes; probes++)
		strings_add(&events, event_with_terms(t->pool, route, (*probes)->event));
	recording.options = options.items;
	recording.events = events.items;
	return call_perf(t, route, NULL, perf_recording_args(t->pool, &recording));
}

struct perf_call *record_with_perf(struct test *t, const struct route *route,
				   const struct workload *workload)
{
	return run_workload(t, route, workload->probes, workload->argv);
}

static const struct observation *record_and_script(struct test *t, const struct route *route,
						   const struct workload *workload)
{
	const struct perf_call *recorded = record_with_perf(t, route, workload);
	struct strings script = { .pool = t->pool };
	struct perf_call *printed;

	strings_extend(&script, LIST("script", "-i", PERF_DATA));
	strings_extend(&script, route->lines ? LIST("-F", FIELDS_WITH_LINES) : NULL);
	strings_extend(&script, route->script_options);
	if (!route->script_options && route->no_inline)
		strings_add(&script, "--no-inline");
	if (route_limits_script(route))
		add_limit(&script, route->max_stack);
	printed = recorded ? call_perf(t, route, recorded, script.items) : NULL;
	if (printed && !printed->observation)
		printed->observation =
			read_samples(t, route, printed->outcome->out, recorded->outcome->out);
	return printed ? printed->observation : NULL;
}

static const struct observation *trace(struct test *t, const struct route *route,
				       const struct workload *workload)
{
	const char *linger = suite_file(t->pool, "fixtures/support/linger");
	struct strings argv = { .pool = t->pool };
	struct perf_call *traced;

	strings_extend(&argv, route->without & LINGER ? NULL : LIST(linger));
	strings_extend(&argv, workload->argv);
	traced = run_workload(t, route, workload->probes, argv.items);
	if (traced && !traced->observation) {
		const char *path = pool_printf(t->pool, "%s/" TRACE_FILE, traced->perf->dir);
		const char *text = file_read(t->pool, path, NULL);

		if (must_as(t, text, route_key(t, route, "perf.output")))
			traced->observation = read_samples(t, route, text, traced->outcome->out);
	}
	return traced ? traced->observation : NULL;
}

const struct observation *observe_perf(struct test *t, const struct route *route,
				       const struct workload *workload)
{
	return (route->source == SCRIPT ? record_and_script : trace)(t, route, workload);
}
