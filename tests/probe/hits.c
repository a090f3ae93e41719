// SPDX-License-Identifier: GPL-2.0
#include "hits.h"

#include <string.h>

static const struct route by_script = { .source = SCRIPT,
					.unwinder = NO_CHAINS,
					.script_options = LIST("-F", "event,trace,ip,sym") };

struct counted {
	const char *point;
	const struct resolution *resolved;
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

static bool find_count(struct test *t, const struct self_report *report, const char *glob,
		       struct counted *counted)
{
	const char *suffix = strchrnul(glob, '%');
	const char *stem = pool_strndup(t->pool, glob, (size_t)(suffix - glob));
	const struct report_line *line = report->lines, *end = line + report->count;
	struct strings others = { .pool = t->pool };

	for (; line < end && !wildcard_match(stem, reported(line, "point") ?: ""); line++)
		strings_add(&others, reported(line, "point") ?: "");
	if (line == end)
		return fail_as(t, HARNESS_ERROR, "the fixture does not count '%s'%s", stem,
			       nearest_name(t->pool, stem, others.items));
	counted->point = pool_printf(t->pool, "%s%s", reported(line, "point"), suffix);
	counted->right = reported_number(line, "hits");
	return true;
}

static bool has_its_name(const struct added_probe *probe, const struct resolution *resolved)
{
	return equal(probe->event, probe->name) ||
	       (resolved->point.form == POINT_RETURN &&
		equal(probe->event, pool_printf(probe->s->t->pool, "%s__return", probe->name)));
}

/* Returns whether there is an event to record. */
static bool check_added(const struct added_probe *probe, const struct self_report *report,
			struct counted *counted)
{
	const struct probe_session *s = probe->s;
	const struct definitions *added = &probe->definitions;

	counted->resolved = resolve_existing(s, counted->point);
	if (!counted->resolved ||
	    !check_as(s->t, added->outcome->status || has_its_name(probe, counted->resolved),
		      "event.missing", "%s: perf made no event called %s\n%s", counted->point,
		      probe->name, added->outcome->err))
		return false;
	check_definitions(s, counted->resolved, added);
	counted->reached = count_in_file(s, report, counted->resolved, added);
	/* A counted line is in one function and in no loop, so each pass meets all its probes. */
	if (counted->resolved->point.form == POINT_LINE)
		counted->right *= added->count;
	return probe->event;
}

/* Each line is "EVENT: ... ADDRESS SYMBOL". */
static void check_hits(const struct probe_session *s, const struct counted *counted,
		       const struct probe_samples *samples)
{
	const char *event = name_expand(s->copy, samples->event);
	const struct probe_point *point = &counted->resolved->point;
	struct test *t = s->t;
	const char *tags = point_tags(t->pool, s->object, counted->resolved);
	size_t hits = 0, early = 0;

	for (size_t i = 0; i < samples->lines.count; i++) {
		const struct strings words = split(t->pool, samples->lines.items[i], " ");

		if (words.count < 3 ||
		    !equal(words.items[0], pool_printf(t->pool, "%s:", samples->event)))
			continue;
		hits++;
		early += point->form == POINT_RETURN &&
			 equal(split(t->pool, words.items[words.count - 1], ".").items[0],
			       point->function);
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
							  counted->right, event),
				     .tests = { at_least(t, counted->right, "%s:*", event),
						at_most(t, counted->right, "%s:*", event) } });
}

void expect_hits(struct test *t, const char *program, const char *const *globs,
		 enum recorded_event recorded)
{
	const char *output = unprobed_output(t, program);
	const struct self_report *report = output ? self_report_parse(t->pool, output) : NULL;
	struct strings requests = { .pool = t->pool };
	struct counted *counted = NULL;
	size_t count = 0;

	if (!output || !must(t, report))
		return;
	for (size_t i = 0; globs[i]; i++) {
		if (!find_count(t, report, globs[i], PUSH(t->pool, counted, count)))
			return;
		strings_add(&requests,
			    pool_printf(t->pool, "TAG:at%zu_TAG=%s", i, counted[i].point));
	}
	for (size_t i = 0; i < count; i++) {
		const struct added_probe *probe = add_probe(t, program, requests.items, i);
		const struct probe_samples *samples;

		if (!probe || !check_added(probe, report, &counted[i]))
			return;
		samples = record_probe(probe, &by_script, recorded);
		if (t->rehearsing)
			continue;
		if (!samples || !check_as(t, equal(samples->output, output), "probe.corrupts",
					  "probes changed the output"))
			return;
		check_hits(probe->s, &counted[i], samples);
	}
}
