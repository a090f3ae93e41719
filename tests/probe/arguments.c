// SPDX-License-Identifier: GPL-2.0
#include "arguments.h"

#include <stdlib.h>
#include <string.h>

#include "merged.h"
#include "values.h"

static const struct route by_printer[] = {
	[PRINT_SCRIPT] = { .source = SCRIPT,
			   .unwinder = NO_CHAINS,
			   .script_options = LIST("-F", "event,trace") },
	/* See docs/workarounds.md. */
	[PRINT_TRACE] = { .source = TRACE,
			  .unwinder = NO_CHAINS,
			  .config = "[trace]\nshow_zeros = yes\n" },
	[PRINT_TRACE_DEFAULTS] = { .source = TRACE, .unwinder = NO_CHAINS },
};

struct argument_case {
	const char *program, *topic;
	/* The topics that one call of perf probe adds, with this one. */
	struct strings together;
	enum printer printer;
	enum recorded_event recorded;
};

/* One probe under test. */
struct subject {
	struct test *t;
	const struct probe_session *s;
	const struct added_probe *probe;
	/* Of the recorded run; of an unprobed one if the probe was not added. */
	struct value_hits hits;
	struct fetched *samples;
	size_t nr_samples;
	/* What is in scope at each of its locations. None for a marker. */
	struct variables *scopes;
	size_t nr_scopes;
	/* Of the point and the file. */
	const char *tags;
};

/* At the addresses that the kernel lists; if perf refused, at the location's first. */
static void add_scopes(struct subject *sub, const struct location *location)
{
	const struct definitions *added = &sub->probe->definitions;
	struct pool *pool = sub->t->pool;
	uint64_t address;

	if (location->required && !sub->probe->event)
		*PUSH(pool, sub->scopes, sub->nr_scopes) =
			variables_at(pool, location->instance, *location->addresses);
	for (size_t i = 0; sub->probe->event && i < added->count; i++)
		if (!definition_address(pool, sub->s->object, &added->items[i], &address) &&
		    (location_has(location, address) ||
		     instance_holds(location->instance, address)))
			*PUSH(pool, sub->scopes, sub->nr_scopes) =
				variables_at(pool, location->instance, address);
}

static bool look_up_point(struct subject *sub)
{
	const char *point = sub->hits.items->point;
	struct test *t = sub->t;
	const struct resolution *resolved;

	sub->tags = fetch_tags(t->pool, sub->s->object);
	if (*point == '%') {
		sub->tags = tagged(t, sub->tags, "marker");
		return true;
	}
	resolved = resolve_existing(sub->s, point);
	if (!resolved)
		return false;
	for (size_t i = 0; i < resolved->count; i++)
		if (resolved->locations[i].instance)
			add_scopes(sub, &resolved->locations[i]);
	sub->tags = tagged(t, sub->tags, point_tags(t->pool, sub->s->object, resolved));
	return true;
}

/* No probe can give the value: its variable is computed at some location, or is at none. */
static bool is_out_of_reach(const struct subject *sub, const struct reported_value *value)
{
	bool somewhere = false;

	for (size_t i = 0; i < sub->nr_scopes; i++) {
		const struct variable *variable = variable_named(&sub->scopes[i], value->variable);

		if (variable && variable->in_registers)
			somewhere = true;
		else if (variable && variable->storage == COMPUTED)
			return true;
		somewhere |= variable_can_be_fetched(variable);
	}
	return sub->nr_scopes && *value->variable != '$' && !somewhere;
}

static const char *value_tags(const struct subject *sub, const struct reported_value *value)
{
	struct test *t = sub->t;
	const char *tags =
		equal(value->type, "bits")   ? "bit-field" :
		equal(value->type, "string") ? "string" :
		equal(value->type, "any")    ? "" :
					       pool_printf(t->pool, "%s-bit", value->type + 1);

	for (size_t i = 0; *value->variable != '$' && i < sub->nr_scopes; i++)
		tags = tagged(t, tags,
			      variable_tags(t->pool, &sub->scopes[i],
					    variable_named(&sub->scopes[i], value->variable)));
	tags = tagged(t, tags, request_tags(t->pool, LIST(tagged(t, "", value->fetch))));
	return tagged(t, tags, value->constant ? "constant" : NULL);
}

static const char *words_of(const struct subject *sub, const char *tags)
{
	struct pool *pool = sub->t->pool;

	return pool_printf(pool, "%s%s", variable_words(pool, tags), location_words(pool, tags));
}

static void check_refusal(const struct subject *sub)
{
	const struct outcome *outcome = sub->probe->definitions.outcome;
	const struct value_hit *hit = sub->hits.items;
	const char *tags = sub->tags, *kind = "arg.refused", *how = "refused";
	struct test *t = sub->t;
	bool rightly = false;

	for (const struct reported_value *at = hit->values; at < hit->values + hit->count; at++) {
		tags = tagged(t, tags, value_tags(sub, at));
		if (outcome->status > 0 && !hit->arguments && is_out_of_reach(sub, at)) {
			explain(t, "perf rightly refuses %s%s", at->variable,
				variable_words(t->pool, value_tags(sub, at)));
			rightly = true;
		}
	}
	if (outcome->status <= 0) {
		kind = outcome->status ? perf_defect(outcome, "perf") : "probe.nothing";
		how = outcome->status ? outcome->how : "added no event";
	}
	check_as(t, rightly, tagged(t, kind, tags), "%s: perf probe %s, saying \"%s\"%s",
		 hit->point, how, name_abbreviate(sub->s->copy, perf_complaint(t->pool, outcome)),
		 words_of(sub, tags));
	check_as(t, !sub->probe->definitions.count, tagged(t, "event.extra refused", tags),
		 "%s: perf probe failed, but left a site behind", hit->point);
}

/* The kernel lists an argument as NAME=FETCH[:TYPE]. */
static void check_types(const struct subject *sub, const struct definition *definition)
{
	const struct value_hit *hit = sub->hits.items;
	const struct strings words = split(sub->t->pool, definition->line, " ");
	struct test *t = sub->t;

	note(t, "the kernel has: %s", name_abbreviate(sub->s->copy, definition->line));
	for (size_t i = 2; i < words.count; i++) {
		const struct strings pieces = split(words.pool, words.items[i], "=:");
		const struct reported_value *value = hit->values;
		const char *type = pieces.count > 2 ? pieces.items[2] : NULL;

		while (value < hit->values + hit->count && !equal(value->name, pieces.items[0]))
			value++;
		if (check_as(t, value < hit->values + hit->count, tagged(t, "arg.extra", sub->tags),
			     "the event has the argument %s, which is not asked for",
			     pieces.items[0]))
			check_as(
				t, value_type_is(value, type),
				tagged(t, tagged(t, "arg.type", sub->tags), value_tags(sub, value)),
				"%s is fetched as %s, but is %s", value->fetch, type ?: "a word",
				value->type);
	}
}

static void check_value(const struct subject *sub, const struct reported_value *value,
			const char *got)
{
	struct test *t = sub->t;
	const char *tags = tagged(t, sub->tags, value_tags(sub, value));
	bool right = false;

	if (!got && ((const struct argument_case *)t->data)->printer == PRINT_TRACE_DEFAULTS)
		got = "0";
	if (got && *got == '-' && strtoll(got, NULL, 10) == (int8_t)strtoll(value->value, NULL, 10))
		tags = tagged(t, tags, "byte-extended");
	if (got && equal(value->type, "string") && !got[strspn(got, "0123456789")])
		tags = tagged(t, tags, "as-number");
	if (!got)
		right = check_as(t, is_out_of_reach(sub, value), tagged(t, "arg.missing", tags),
				 "the sample has no argument %s%s", value->name,
				 words_of(sub, tags));
	else if (value_lost_sign(value, got))
		fail_as(t, tagged(t, "arg.sign-lost", tags),
			"%s, the %s %s, is printed without its sign as %s", value->fetch,
			value->type, value->value, got);
	else if (value_gained_sign(value, got))
		fail_as(t, tagged(t, "arg.sign-gained", tags),
			"%s, the %s %s, is printed with a sign as %s", value->fetch, value->type,
			value->value, got);
	else
		right = check_as(t, value_is(value, got), tagged(t, "arg.value", tags),
				 "%s reads %s, but was the %s %s%s", value->fetch, got, value->type,
				 value->value, words_of(sub, tags));
	if (!right)
		reproduce(t, (struct recipe){ .may_refuse = is_out_of_reach(sub, value),
					      .tests = { LIST("value", value->name, value->fetch,
							      value->value) } });
}

/* perf trace shows the probe's own addresses too. */
static void check_fields(const struct subject *sub, const struct value_hit *hit,
			 const struct fetched *sample)
{
	struct text shown = { .pool = sub->t->pool };

	for (const struct field *at = sample->fields; at < sample->fields + sample->count; at++) {
		bool asked = starts_with(at->name, "__probe_");

		for (size_t i = 0; i < hit->count; i++)
			asked |= equal(hit->values[i].name, at->name) &&
				 field_value(sample, at->name) == at->value;
		check_as(sub->t, asked, tagged(sub->t, "arg.extra beside", sub->tags),
			 "the sample has the argument %s, which is not asked for", at->name);
		text_printf(&shown, " %s=%s", at->name, at->value);
	}
	note(sub->t, "a sample has:%s", text_string(&shown));
}

static void check_samples(const struct subject *sub)
{
	const char *kind = sub->nr_samples > sub->hits.count ? "probe.hits too-many" :
			   sub->nr_samples		     ? "probe.hits" :
							       "probe.hits none";
	struct test *t = sub->t;

	if (!check_as(t, sub->nr_samples == sub->hits.count, tagged(t, kind, sub->tags),
		      "%s has %zu samples for %zu hits%s", sub->hits.items->point, sub->nr_samples,
		      sub->hits.count, words_of(sub, sub->tags))) {
		reproduce(t, (struct recipe){
				     .right = pool_printf(t->pool, "%zu samples", sub->hits.count),
				     .tests = { at_least(t, sub->hits.count, "*"),
						at_most(t, sub->hits.count, "*") } });
		return;
	}
	for (size_t i = 0; i < sub->nr_samples; i++) {
		const struct value_hit *hit = &sub->hits.items[i];

		for (const struct reported_value *at = hit->values; at < hit->values + hit->count;
		     at++)
			check_value(sub, at, field_value(&sub->samples[i], at->name));
		check_fields(sub, hit, &sub->samples[i]);
	}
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

static bool add_topic(struct subject *sub, const struct argument_case *c)
{
	struct test *t = sub->t;
	const char *output = unprobed_output(t, c->program);
	struct strings requests = { .pool = t->pool };
	struct value_hits hits;
	size_t index = 0;

	if (!output || !must(t, !value_hits_parse(t->pool, output, c->topic, &sub->hits)))
		return false;
	for (const char *const *topic = c->together.items; *topic; topic++) {
		if (equal(*topic, c->topic))
			index = requests.count;
		if (!value_hits_parse(t->pool, output, *topic, &hits))
			strings_add(&requests, request_for(t->pool, hits.items, requests.count));
	}
	sub->probe = add_probe(t, c->program, requests.items, index);
	return sub->probe;
}

static int read_samples(struct subject *sub, const struct probe_samples *seen, bool traced)
{
	struct pool *pool = sub->t->pool;

	for (size_t i = 0; i < seen->lines.count; i++) {
		struct fetched *sample = PUSH(pool, sub->samples, sub->nr_samples);

		if ((traced ? fields_parse_traced : fields_parse)(pool, seen->lines.items[i],
								  sample))
			return -1;
		if (!equal(sample->event, seen->event))
			return error_set(0, "perf shows %s, which was not recorded", sample->event);
		restore_fields(seen, sample);
	}
	return 0;
}

static bool record_topic(struct subject *sub, const struct argument_case *c)
{
	const struct probe_samples *seen =
		record_probe(sub->probe, &by_printer[c->printer], c->recorded);
	struct test *t = sub->t;

	/* Addresses differ from run to run. */
	return seen && must(t, !value_hits_parse(t->pool, seen->output, c->topic, &sub->hits)) &&
	       must_as(t, !read_samples(sub, seen, c->printer != PRINT_SCRIPT), "perf.output");
}

static void arguments_are_right(struct test *t)
{
	struct subject sub = { .t = t };

	if (!add_topic(&sub, t->data))
		return;
	sub.s = sub.probe->s;
	check_outcome(sub.s, sub.probe->definitions.outcome, NULL);
	if ((sub.probe->event && !record_topic(&sub, t->data)) || !look_up_point(&sub))
		return;
	if (!sub.probe->event) {
		check_refusal(&sub);
		return;
	}
	for (size_t i = 0; i < sub.probe->definitions.count; i++)
		check_types(&sub, &sub.probe->definitions.items[i]);
	check_samples(&sub);
}

static bool shares_call(const struct test_case *topic)
{
	return !equal(topic->data, ADDED_ALONE);
}

void add_argument_cases(struct suite *suite, const char *program, const struct test_case *topics,
			enum printer printer)
{
	const bool traced = printer != PRINT_SCRIPT;
	struct pool *pool = suite_pool(suite);
	const size_t first = suite->count;
	struct test_case *rows = NULL;
	size_t count = 0;

	for (; topics->name; topics++)
		*PUSH(pool, rows, count) = (struct test_case){
			.name = pool_printf(pool, "%sBUILD.%s", traced ? "trace." : "",
					    topics->name),
			.run = arguments_are_right,
			.data = topics,
			.needs = NEED_PERF_DWARF | NEED_UPROBES | (traced ? NEED_PERF_TRACE : 0),
			.builds = topics->builds,
			.batch = traced ? "traced" : "recorded",
		};
	*PUSH(pool, rows, count) = (struct test_case){};
	add_cases(suite, rows);
	/* Each case trades the row of its topic for all that it needs. */
	rows = pool_copy(pool, suite->cases, suite->count * sizeof(*rows));
	for (size_t i = first; i < suite->count; i++) {
		const struct test_case *topic = rows[i].data;
		struct argument_case data = {
			.program = program,
			.topic = topic->name,
			.together.pool = pool,
			.printer = printer,
			.recorded = equal(topic->data, UNMERGED) ? OWN_EVENT : MERGED_EVENT,
		};

		for (size_t j = first; j < suite->count; j++)
			if (j == i || (rows[j].build == rows[i].build && shares_call(topic) &&
				       shares_call(rows[j].data)))
				strings_add(&data.together,
					    ((const struct test_case *)rows[j].data)->name);
		suite->cases[i].data = pool_copy(pool, &data, sizeof(data));
	}
}
