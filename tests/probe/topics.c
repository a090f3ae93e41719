// SPDX-License-Identifier: GPL-2.0
#include "topics.h"

static bool read_hits(const struct probe_session *s, const char *output, struct topic_probe *probe)
{
	return must(s->t, !value_hits_parse(s->t->pool, name_abbreviate(s->copy, output),
					    probe->topic, &probe->hits));
}

/* A marker brings its own name and arguments. */
static const char *request_for(struct pool *pool, const struct value_hit *hit, size_t number)
{
	struct text request = { .pool = pool };

	if (*hit->point == '%')
		return hit->point;
	text_printf(&request, "TAG:at%zu_TAG=%s", number, hit->point);
	if (hit->arguments)
		text_printf(&request, " %s", hit->arguments);
	for (size_t i = 0; !hit->arguments && i < hit->count; i++)
		text_printf(&request, " %s", hit->values[i].fetch);
	return request.data;
}

/* Each by a call of its own, so that one refusal does not spoil the others. */
static bool add_probes(struct topic_probes *all)
{
	const struct probe_session *s = all->s;
	struct pool *pool = s->t->pool;
	size_t nr_before = 0;

	for (size_t i = 0; i < all->count; i++) {
		struct topic_probe *probe = &all->items[i];
		const struct outcome *outcome = perf_probe_unchecked(
			s, LIST("-a", request_for(pool, probe->hits.items, i)));
		const struct definitions *now =
			must(s->t, outcome) ? kernel_definitions(s, "*") : NULL;

		if (!now)
			return false;
		probe->added.outcome = outcome;
		for (; nr_before < now->count; nr_before++)
			*PUSH(pool, probe->added.items, probe->added.count) = now->items[nr_before];
		if (outcome->status || !probe->added.count)
			continue;
		probe->event = event_of(s, probe->added.items);
		strings_add(&all->events, name_expand(s->copy, probe->event));
	}
	return true;
}

const struct topic_probes *add_topic_probes(struct test *t, const char *program,
					    const char *const *topics, enum printer printer)
{
	const void **known = memo(t, "topics %s %d %s", fixture_path(t, program), printer,
				  shell_words(t->pool, topics));
	struct topic_probes all = { .events.pool = t->pool };
	const struct outcome *alone;

	if (*known)
		return *known;
	all.s = probe_copy(t, program, "");
	alone = all.s ? run_program(t, LIST(all.s->copy->path)) : NULL;
	for (; alone && *topics; topics++) {
		struct topic_probe *probe = PUSH(t->pool, all.items, all.count);

		probe->topic = *topics;
		if (!read_hits(all.s, alone->out, probe))
			return NULL;
	}
	if (alone && add_probes(&all))
		*known = pool_copy(t->pool, &all, sizeof(all));
	return *known;
}

static int read_samples(const struct topic_probes *all, const char *text, bool traced,
			struct topic_probe *probe)
{
	const struct private_copy *copy = all->s->copy;
	struct pool *pool = all->s->t->pool;
	/* perf trace prints its samples among its notices. */
	const struct strings lines =
		lines_with(pool, name_abbreviate(copy, text), traced ? "TAG" : "");

	for (size_t i = 0; i < lines.count; i++) {
		struct fetched sample;

		if ((traced ? fields_parse_traced : fields_parse)(pool, lines.items[i], &sample))
			return -1;
		if (!list_has(all->events.items, name_expand(copy, sample.event)))
			return error_set(0, "perf shows %s, which was not recorded", sample.event);
		if (equal(probe->event, sample.event))
			*PUSH(pool, probe->samples, probe->nr_samples) = sample;
	}
	return 0;
}

bool record_topic(const struct topic_probes *all, struct topic_probe *probe, enum printer printer)
{
	const struct route by_printer[] = {
		[PRINT_SCRIPT] = { .source = SCRIPT,
				   .unwinder = NO_CHAINS,
				   .script_options = LIST("-F", "event,trace") },
		/* See docs/workarounds.md. */
		[PRINT_TRACE] = { .source = TRACE,
				  .unwinder = NO_CHAINS,
				  .config = "[trace]\nshow_zeros = yes\n" },
		[PRINT_TRACE_DEFAULTS] = { .source = TRACE, .unwinder = NO_CHAINS },
	};
	const struct probe_session *s = all->s;
	const struct workload workload = { .events = all->events.items,
					   .argv = LIST(s->copy->path),
					   .perf = &s->perf };
	const struct observation *seen = observe(s->t, &by_printer[printer], &workload);

	/* Addresses differ from run to run. */
	return seen && read_hits(s, seen->output, probe) &&
	       must_as(s->t, !read_samples(all, seen->text, printer != PRINT_SCRIPT, probe),
		       "perf.output");
}
