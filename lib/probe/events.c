// SPDX-License-Identifier: GPL-2.0
#include "probe/events.h"

#include <string.h>

#include "command/recipe.h"
#include "perf/record.h"
#include "probe/locations.h"
#include "record/tracefs.h"

const char *event_of(const struct probe_session *s, const struct definition *definition)
{
	return name_abbreviate(
		s->copy, pool_printf(s->t->pool, "%s:%s", definition->group, definition->event));
}

struct definitions *read_definitions(const struct probe_session *s, struct strings lines,
				     const char *glob)
{
	struct pool *pool = s->t->pool;
	struct definitions *found = pool_alloc(pool, sizeof(*found));
	struct definition definition;

	for (size_t i = 0; i < lines.count; i++)
		if (definition_parse(pool, lines.items[i], &definition) &&
		    wildcard_match(glob, event_of(s, &definition)))
			*PUSH(pool, found->items, found->count) = definition;
	return found;
}

static bool holds(const char *definition, const char *text)
{
	return strstr(definition, text);
}

struct definitions *kernel_definitions(const struct probe_session *s, const char *glob)
{
	const struct strings *lines = tracefs_list_if(s->t->pool, holds, s->own_events);

	return must(s->t, lines) ? read_definitions(s, *lines, glob) : NULL;
}

const struct definitions *expect_added(const struct probe_session *s, const char *point,
				       const char *event, bool by_default)
{
	const struct resolution *resolved = resolve_existing(s, point);
	const struct outcome *outcome;
	struct definitions *added;
	struct pool *pool;

	if (!resolved)
		return NULL;
	pool = s->t->pool;
	outcome = perf_probe_unchecked(
		s, LIST("--add", by_default ? point : pool_printf(pool, "%s=%s", event, point)));
	added = must(s->t, outcome) ? kernel_definitions(s, event) : NULL;
	if (added && !added->count && !by_default && resolved->point.form == POINT_RETURN)
		added = kernel_definitions(s, pool_printf(pool, "%s__return", event));
	if (!added || !check_as(s->t, outcome->status || added->count, "event.missing",
				"%s: perf made no event called %s\n%s", point, event, outcome->err))
		return NULL;
	added->outcome = outcome;
	check_definitions(s, resolved, added);
	return added->count ? added : NULL;
}

void expect_default_name(const struct probe_session *s, const char *point, const char *event)
{
	const struct outcome *outcome = perf_probe(s, LIST("-D", point));

	if (outcome)
		check_as(s->t,
			 read_definitions(s, split(s->t->pool, outcome->out, "\n"), event)->count,
			 "event.missing", "%s: the event is not called %s\n%s", point, event,
			 outcome->out);
}

static const struct outcome *record_event(const struct probe_session *s, const char *event)
{
	const struct perf_recording recording = { .events = LIST(event),
						  .workload = LIST(s->copy->path) };

	return run_perf(s->t, &s->perf, perf_recording_args(s->t->pool, &recording));
}

/* If perf record takes the event under a wildcard, then its name is to blame. */
void expect_recordable(const struct probe_session *s, const char *event)
{
	const struct outcome *outcome = record_event(s, event);
	struct test *t = s->t;

	if (!outcome || (outcome->status &&
			 !perf_succeeded(t, record_event(s, pool_printf(t->pool, "%s*", event)),
					 "perf record")))
		return;
	if (!check_as(t, !outcome->status, "event.unparsable",
		      "perf probe takes the name %s, but perf record cannot parse it\n%s",
		      strchr(event, ':') + 1, outcome->err))
		reproduce(t, (struct recipe){ outcome, .right = "a recording",
					      .tests = { LIST("succeeds") } });
}

/* In the form of probe_step.events. */
static struct strings event_words(const struct probe_session *s, const struct definitions *defined)
{
	struct strings words = { .pool = s->t->pool };

	for (size_t i = 0; i < defined->count; i++)
		strings_add(&words, pool_printf(words.pool, "%s%s", event_of(s, &defined->items[i]),
						defined->items[i].at_return ? "%return" : ""));
	return words;
}

static bool fits(struct pool *pool, const char *wanted, const char *event)
{
	const struct strings choices = split(pool, wanted, "|");

	for (size_t i = 0; i < choices.count; i++)
		if (wildcard_match(choices.items[i], event))
			return true;
	return false;
}

static const char *name_tags(struct test *t, const char *tags, const char *event)
{
	if (!ends_with(event, "%return"))
		return tags;
	return tagged(t, strstr(event, "__return") ? "return" : "return unsuffixed", tags);
}

bool check_events(struct test *t, const char *call, const char *tags, struct strings wanted,
		  struct strings events)
{
	const char *evidence = events.count ? shell_words(t->pool, events.items) : "none";
	bool *taken = pool_alloc(t->pool, events.count + 1), ok = true;

	for (size_t i = 0; i < wanted.count; i++) {
		size_t j = 0;

		while (j < events.count &&
		       (taken[j] || !fits(t->pool, wanted.items[i], events.items[j])))
			j++;
		taken[j] = true;
		ok &= check_as(t, j < events.count,
			       tagged(t, "event.missing", name_tags(t, tags, wanted.items[i])),
			       "%s: there is no %s\nevents: %s", call, wanted.items[i], evidence);
	}
	for (size_t j = 0; j < events.count; j++)
		ok &= check_as(
			t, taken[j], tagged(t, "event.extra", name_tags(t, tags, events.items[j])),
			"%s: %s is one too many\nevents: %s", call, events.items[j], evidence);
	return ok;
}

/* A step that has been run. */
struct call {
	const struct probe_session *s;
	const char *text, *tags;
	const struct outcome *outcome;
};

static struct call call_of(const struct probe_session *s, const char *const *args,
			   const struct outcome *outcome)
{
	struct text text = { .pool = s->t->pool };

	for (const char *const *arg = args; *arg; arg++)
		text_printf(&text, "%s%s", text.len ? " " : "", *arg);
	return (struct call){ s, text_string(&text),
			      pool_printf(text.pool, "%s%s%s%s",
					  list_has(args, "--del") ? " del" : "",
					  list_has(args, "-n") ? " dry-run" : "",
					  list_has(args, "-f") ? " forced" : "",
					  outcome->status ? " refused" : ""),
			      outcome };
}

/* perf has named each of the @events that is not among the @others. */
static bool check_named(const struct call *call, struct strings events, struct strings others)
{
	struct test *t = call->s->t;
	const char *said =
		name_abbreviate(call->s->copy, pool_printf(t->pool, "%s%s", call->outcome->out,
							   call->outcome->err));
	const struct strings words = split(t->pool, said, " \t\n");
	bool ok = true;

	for (size_t i = 0; i < events.count; i++) {
		const char *event = split(t->pool, events.items[i], "%").items[0];

		if (!list_has(others.items, events.items[i]))
			ok &= check_as(t, list_has(words.items, event),
				       tagged(t, "event.silent", call->tags),
				       "%s: says nothing of %s\n%s", call->text, event, said);
	}
	return ok;
}

static bool check_ending(const struct call *call, enum ending ending)
{
	struct test *t = call->s->t;
	const char *said = name_abbreviate(call->s->copy, perf_complaint(t->pool, call->outcome));

	if (!call->outcome->status)
		return check_as(t, ending != REFUSED, tagged(t, "event.accepted", call->tags),
				"%s: exits with 0, though it must refuse\n%s", call->text, said);
	return check_as(t, ending != ACCEPTED, tagged(t, "event.refused", call->tags),
			"%s: refused, saying \"%s\"", call->text, said) &&
	       check_as(t, *said, tagged(t, "event.silent", call->tags),
			"%s: refused without a word", call->text);
}

static void reproduce_events(const struct probe_session *s, struct strings wanted, bool offline)
{
	struct text text = { .pool = s->t->pool };
	struct strings test = { .pool = text.pool };

	strings_add(&test, "lines_are");
	for (size_t i = 0; i < wanted.count; i++) {
		strings_add(&test, name_expand(s->copy, wanted.items[i]));
		text_printf(&text, "%s%s", i ? "\n" : "", test.items[i + 1]);
	}
	reproduce(s->t, (struct recipe){ .right = text.len ? text.data : "no event",
					 .parts = { offline ? NULL : LIST("kernel_definitions"),
						    LIST("events") },
					 .tests = { test.items } });
}

static bool expect_step(const struct probe_session *s, const struct probe_step *step)
{
	static const struct definitions none;
	struct pool *pool = s->t->pool;
	const bool offline = list_has(step->args, "-D");
	const struct definitions *defined = offline ? &none : kernel_definitions(s, "*");
	const struct outcome *outcome = defined ? perf_probe(s, step->args) : NULL;
	struct strings before, wanted, after;
	struct call call;
	bool ok;

	if (!outcome)
		return false;
	before = event_words(s, defined);
	defined = offline ? read_definitions(s, split(pool, outcome->out, "\n"), "*") :
			    kernel_definitions(s, "*");
	if (!defined)
		return false;
	after = event_words(s, defined);
	call = call_of(s, step->args, outcome);
	ok = check_ending(&call, step->ending);
	wanted = step->events && !outcome->status ? split(pool, step->events, " ") : before;
	if (!check_events(s->t, call.text, call.tags, wanted, after)) {
		ok = false;
		reproduce_events(s, wanted, offline);
	}
	return ok && (offline ||
		      (check_named(&call, after, before) && check_named(&call, before, after)));
}

bool expect_steps(const struct probe_session *s, const struct probe_step *steps)
{
	while (s && steps->args && expect_step(s, steps))
		steps++;
	return s && !steps->args;
}
