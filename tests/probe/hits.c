// SPDX-License-Identifier: GPL-2.0
#include "hits.h"

#include <string.h>

struct counted {
	const struct resolution *resolved;
	const char *event;
	size_t right;
	/* If perf has missed copies: the count of those that it has probed, or 0 if unknown. */
	size_t reached;
};

/* The count of FUNC@FILE, if all the probes that are @added to FUNC are in that file. */
static size_t count_in_file(const struct probe_session *s, const struct self_report *report,
			    const struct resolution *resolved, const struct definitions *added)
{
	struct pool *pool = s->t->pool;
	const char *point = NULL;
	uint64_t address;

	for (size_t i = 0; resolved->point.function && i < added->count; i++) {
		const struct location *location = NULL;
		const char *own;

		if (!definition_address(pool, s->object, &added->items[i], &address))
			location = location_at(resolved, address);
		if (!location || !location->instance)
			return 0;
		own = pool_printf(pool, "%s@%s", resolved->point.function,
				  base_name(instance_declared(location->instance).file ?: ""));
		if (point && !equal(point, own))
			return 0;
		point = own;
	}
	for (size_t i = 0; point && i < report->count; i++)
		if (equal(reported(&report->lines[i], "point"), point))
			return reported_number(&report->lines[i], "hits");
	return 0;
}

static bool add_counted(const struct probe_session *s, const struct self_report *report,
			const char *glob, size_t number, struct counted *counted)
{
	struct pool *pool = s->t->pool;
	const char *suffix = strchrnul(glob, '%');
	const char *stem = pool_strndup(pool, glob, (size_t)(suffix - glob));
	const struct report_line *line = report->lines, *end = line + report->count;
	struct strings others = { .pool = pool };
	const struct definitions *added;
	const char *point;

	for (; line < end && !wildcard_match(stem, reported(line, "point") ?: ""); line++)
		strings_add(&others, reported(line, "point") ?: "");
	if (line == end)
		return fail_as(s->t, HARNESS_ERROR, "the fixture does not count '%s'%s", stem,
			       nearest_name(pool, stem, others.items));
	point = pool_printf(pool, "%s%s", reported(line, "point"), suffix);
	added = expect_added(s, point, pool_printf(pool, "TAG:at%zu_TAG", number), NAME_GIVEN);
	if (!added)
		return false;
	*counted = (struct counted){ resolve_point(s, point),
				     name_expand(s->copy, event_of(s, added->items)),
				     reported_number(line, "hits"), 0 };
	counted->reached = count_in_file(s, report, counted->resolved, added);
	/* A counted line is in one function and in no loop, so each pass meets all its probes. */
	if (counted->resolved->point.form == POINT_LINE)
		counted->right *= added->count;
	return true;
}

/* Each of the @samples is a line "EVENT: ADDRESS SYMBOL". */
static void check_hits(const struct probe_session *s, const struct counted *counted,
		       struct strings samples)
{
	const struct probe_point *point = &counted->resolved->point;
	struct test *t = s->t;
	const char *tags = point_tags(t->pool, s->object, counted->resolved);
	size_t hits = 0, early = 0;

	for (size_t i = 0; i < samples.count; i++) {
		const struct strings words = split(t->pool, samples.items[i], " ");

		if (words.count < 3 ||
		    !equal(words.items[0], pool_printf(t->pool, "%s:", counted->event)))
			continue;
		hits++;
		early += point->form == POINT_RETURN &&
			 equal(split(t->pool, words.items[2], ".").items[0], point->function);
	}
	check_as(t, !early, tagged(t, "probe.type", tags),
		 "%s: fired inside the function, not on its return", point->text);
	if (hits != counted->right && counted->reached)
		check_as(t, hits == counted->reached, tagged(t, "probe.hits beside", tags),
			 "%s: %zu hits where the program counted %zu in the probed copies",
			 point->text, hits, counted->reached);
	if (!check_as(t, hits == counted->right,
		      tagged(t, hits < counted->right ? "probe.hits too-few" : "probe.hits", tags),
		      "%s: %zu hits where the program counted %zu%s", point->text, hits,
		      counted->right, location_words(t->pool, tags)))
		reproduce(t, (struct recipe){
				     .right = pool_printf(t->pool, "%zu samples of %s",
							  counted->right, counted->event),
				     .tests = { at_least(t, counted->right, "%s:*", counted->event),
						at_most(t, counted->right, "%s:*",
							counted->event) } });
}

/* What perf script prints of one run, whose own output must be @output. */
static const char *record_samples(const struct probe_session *s, const char *const *events,
				  const char *output)
{
	const struct route route = { .source = SCRIPT,
				     .unwinder = NO_CHAINS,
				     .script_options = LIST("-F", "event,ip,sym") };
	const struct workload workload = { .events = events,
					   .argv = LIST(s->copy->path),
					   .perf = &s->perf };
	const struct observation *seen = observe(s->t, &route, &workload);

	if (!seen || !check_as(s->t, equal(seen->output, output), "probe.corrupts",
			       "probes changed the output"))
		return NULL;
	return seen->text;
}

void expect_hits(const struct probe_session *s, const char *const *globs)
{
	const struct outcome *alone = s ? run_program(s->t, LIST(s->copy->path)) : NULL;
	const struct self_report *report = alone ? self_report_parse(s->t->pool, alone->out) : NULL;
	struct counted *counted = NULL;
	struct strings events;
	const char *samples;
	size_t count = 0;

	if (!alone || !must(s->t, report))
		return;
	events = (struct strings){ .pool = s->t->pool };
	for (; *globs; globs++) {
		struct counted *next = PUSH(events.pool, counted, count);

		if (!add_counted(s, report, *globs, count, next))
			return;
		strings_add(&events, next->event);
	}
	samples = record_samples(s, events.items, alone->out);
	for (size_t i = 0; samples && i < count; i++)
		check_hits(s, &counted[i], split(events.pool, samples, "\n"));
}
