// SPDX-License-Identifier: GPL-2.0
#include "probe/events.h"

#include <ctype.h>
#include <string.h>

#include "command/recipe.h"
#include "probe/fetches.h"
#include "probe/locations.h"
#include "record/tracefs.h"

const struct wanted_event no_events[1];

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
				       const char *event, enum naming naming)
{
	const struct resolution *resolved = resolve_existing(s, point);
	const struct outcome *outcome;
	struct definitions *added;
	struct pool *pool;

	if (!resolved)
		return NULL;
	pool = s->t->pool;
	outcome = perf_probe_unchecked(
		s,
		LIST("--add",
		     naming == NAME_BY_DEFAULT ? point : pool_printf(pool, "%s=%s", event, point)));
	added = must(s->t, outcome) ? kernel_definitions(s, event) : NULL;
	if (added && !added->count && naming == NAME_GIVEN && resolved->point.form == POINT_RETURN)
		added = kernel_definitions(s, pool_printf(pool, "%s__return", event));
	if (!added || !check_as(s->t, outcome->status || added->count, "event.missing",
				"%s: perf made no event called %s\n%s", point, event, outcome->err))
		return NULL;
	added->outcome = outcome;
	check_definitions(s, resolved, added);
	return added->count ? added : NULL;
}

/* GROUP:EVENT, as failures and reproducers show one probe. */
static const char *probe_word(struct pool *pool, const char *event, bool at_return)
{
	return pool_printf(pool, "%s%s", event, at_return ? "%return" : "");
}

static struct strings probe_words(const struct probe_session *s, const struct definitions *defined)
{
	struct strings words = { .pool = s->t->pool };

	for (const struct definition *at = defined->items; at < defined->items + defined->count;
	     at++)
		strings_add(&words, probe_word(words.pool, event_of(s, at), at->at_return));
	return words;
}

static struct strings names_of(struct pool *pool, const struct wanted_event *wanted)
{
	return split(pool, pool_printf(pool, "%s %s", wanted->name, wanted->or_name ?: ""), " ");
}

static const char *wanted_words(struct pool *pool, const struct wanted_event *wanted)
{
	struct text words = { .pool = pool };

	for (const char *const *name = names_of(pool, wanted).items; *name; name++)
		text_printf(&words, "%s%s", words.len ? "|" : "",
			    probe_word(pool, *name, wanted->at_return));
	return words.data;
}

static bool fits(struct pool *pool, const struct wanted_event *wanted, const char *word)
{
	for (const char *const *name = names_of(pool, wanted).items; *name; name++)
		if (wildcard_match(probe_word(pool, *name, wanted->at_return), word))
			return true;
	return false;
}

/* Whether @name is the @right one with some of its underscores left out. */
static bool lacks_underscores(const char *name, const char *right)
{
	const bool shorter = strlen(name) < strlen(right);

	for (; *right && (*name == *right || *right == '_'); right++)
		name += *name == *right;
	return shorter && !*name && !*right;
}

static const char *name_tags(struct test *t, const char *tags, const char *word)
{
	if (!ends_with(word, "%return"))
		return tags;
	return tagged(t, strstr(word, "__return") ? "return" : "return unsuffixed", tags);
}

bool check_event_names(struct test *t, const char *call, const char *tags,
		       const struct wanted_event *wanted, struct strings probes)
{
	const char *evidence = probes.count ? shell_words(t->pool, probes.items) : "none";
	bool *taken = pool_alloc(t->pool, probes.count + 1), ok = true;
	struct strings shortened = { .pool = t->pool };

	for (; wanted->name; wanted++) {
		const char *word = wanted_words(t->pool, wanted), *own = name_tags(t, tags, word);

		for (size_t j = 0; j < probes.count; j++) {
			if (!lacks_underscores(probes.items[j], word))
				continue;
			strings_add(&shortened, probes.items[j]);
			own = tagged(t, "shortened", own);
		}
		for (unsigned int n = 0; !wanted->at && n < (wanted->probes ?: 1); n++) {
			size_t j = 0;

			while (j < probes.count &&
			       (taken[j] || !fits(t->pool, wanted, probes.items[j])))
				j++;
			taken[j] = true;
			ok &= check_as(t, j < probes.count, tagged(t, "event.missing", own),
				       "%s: there is no %s\nevents: %s", call, word, evidence);
		}
	}
	for (size_t j = 0; j < probes.count; j++) {
		const char *word = probes.items[j];
		const char *key =
			list_has(shortened.items, word) ? "event.extra shortened" : "event.extra";

		ok &= check_as(t, taken[j], tagged(t, key, name_tags(t, tags, word)),
			       "%s: %s is one too many\nevents: %s", call, word, evidence);
	}
	return ok;
}

/* A command that has been run. */
struct call {
	const struct probe_session *s;
	const char *text, *tags;
	const struct outcome *outcome;
	/* It only prints definitions. */
	bool offline;
	/* Those of its words, which are among the @tags. */
	const char *request;
};

static const char *command_text(const struct probe_session *s, const char *const *args)
{
	return pool_printf(s->t->pool, "perf probe %.200s", shell_words(s->t->pool, args));
}

static struct call call_of(const struct probe_session *s, const char *const *args,
			   const struct outcome *outcome)
{
	const char *request = command_tags(s, args);
	struct text text = { .pool = s->t->pool };

	/* Known faults of format 1 match this text. */
	for (const char *const *arg = args; *arg; arg++)
		text_printf(&text, "%s%s", text.len ? " " : "", *arg);
	return (struct call){ s,
			      text_string(&text),
			      pool_printf(s->t->pool, "%s%s%s%s%s", request,
					  list_has(args, "--del") ? " del" : "",
					  list_has(args, "-n") ? " dry-run" : "",
					  list_has(args, "-f") ? " forced" : "",
					  outcome->status ? " refused" : ""),
			      outcome,
			      !reads_events(args),
			      request };
}

static void reproduce_name(const struct call *call, const char *name)
{
	struct test *t = call->s->t;

	reproduce(t, (struct recipe){ .right = name,
				      .parts = { call->offline ? NULL : LIST("kernel_definitions"),
						 LIST("events") },
				      .tests = { at_least(t, 1, "%s|%s%%return", name, name) } });
}

/* Takes the definitions of an event that has .at out of the @rest, and checks them. */
static bool check_placed(const struct call *call, const struct wanted_event *wanted,
			 struct definitions *rest)
{
	const struct probe_session *s = wanted->in ?: call->s;
	const struct resolution *resolved = resolve_all(s, wanted->at);
	struct definitions own = { .outcome = call->outcome }, others = { 0 };
	bool ok, shortened = false;

	for (size_t i = 0; i < rest->count; i++) {
		const char *event = event_of(call->s, &rest->items[i]);
		const bool near = lacks_underscores(event, wanted->name);
		struct definitions *to =
			near || wildcard_match(wanted->name, event) ? &own : &others;

		*PUSH(s->t->pool, to->items, to->count) = rest->items[i];
		shortened |= near;
	}
	*rest = others;
	ok = resolved && check_as(s->t, own.count && !shortened,
				  shortened ? "event.missing shortened" : "event.missing",
				  "there is no event %s\n%s%s", wanted->name, call->outcome->out,
				  call->outcome->err);
	if (resolved && !ok)
		reproduce_name(call, name_expand(call->s->copy, wanted->name));
	if (!resolved || !own.count)
		return false;
	ok &= check_definitions_of(s, resolved, &own, call->request);
	for (size_t i = 0; i < own.count; i++)
		ok &= check_fetches(s, resolved, &own.items[i], wanted);
	return ok;
}

static void reproduce_names(const struct call *call, const struct wanted_event *wanted)
{
	struct text text = { .pool = call->s->t->pool };
	struct strings test = { .pool = text.pool };

	strings_add(&test, "lines_are");
	for (; wanted->name; wanted++) {
		const char *words = name_expand(call->s->copy, wanted_words(text.pool, wanted));

		if (wanted->at)
			return;
		for (unsigned int n = 0; n < (wanted->probes ?: 1); n++) {
			strings_add(&test, words);
			text_printf(&text, "%s%s", text.len ? "\n" : "", words);
		}
	}
	reproduce(call->s->t,
		  (struct recipe){ .right = text.len ? text.data : "no event",
				   .parts = { call->offline ? NULL : LIST("kernel_definitions"),
					      LIST("events") },
				   .tests = { test.items } });
}

static bool check_events(const struct call *call, const struct wanted_event *wanted,
			 struct definitions defined)
{
	bool ok = true;

	for (const struct wanted_event *event = wanted; event->name; event++) {
		if (event->at ? event->or_name || event->probes || event->at_return :
				event->arguments || event->in || event->any_order)
			return fail_as(call->s->t, HARNESS_ERROR,
				       "the wanted event %s has a field that does nothing %s .at",
				       event->name, event->at ? "with" : "without");
		if (event->at)
			ok &= check_placed(call, event, &defined);
	}
	if (check_event_names(call->s->t, call->text,
			      tagged(call->s->t, call->tags, ok ? NULL : "beside"), wanted,
			      probe_words(call->s, &defined)))
		return ok;
	reproduce_names(call, wanted);
	return false;
}

/* A perf that cannot read tracefs's README calls an event's further probes NAME_1 and so on. */
static struct strings without_numbers(struct pool *pool, const char *definitions)
{
	struct strings lines = split(pool, definitions, "\n"), names = { .pool = pool };

	for (size_t i = 0; !perf_sees_tracefs() && i < lines.count; i++) {
		const char *rest = strchrnul(lines.items[i], ' ');
		char *name = pool_strndup(pool, lines.items[i], (size_t)(rest - lines.items[i]));
		char *number = strrchr(name, '_');

		strings_add(&names, pool_strdup(pool, name));
		if (!number || !isdigit((unsigned char)number[1]))
			continue;
		*number = '\0';
		if (list_has(names.items, name))
			lines.items[i] = pool_printf(pool, "%s%s", name, rest);
	}
	return lines;
}

static bool check_lines(const struct call *call, const char *text,
			const struct wanted_event *wanted)
{
	const struct strings lines = without_numbers(call->s->t->pool, text);
	const struct definitions *defined = read_definitions(call->s, lines, "*");
	const bool ok = check_events(call, wanted, *defined);

	return check_as(call->s->t, defined->count == lines.count,
			ok ? "event.extra" : "event.extra beside",
			"perf prints %zu lines, of which %zu are definitions\n%s", lines.count,
			defined->count, text) &&
	       ok;
}

bool check_printed(const struct probe_session *s, const struct outcome *outcome, const char *text,
		   const struct wanted_event *wanted)
{
	return check_lines(&(struct call){ s, "perf probe", "", outcome, true, "" }, text, wanted);
}

/* perf has named each event of @defined that has no such probe in @others. */
static bool check_named(const struct call *call, const struct definitions *defined,
			const struct definitions *others)
{
	struct test *t = call->s->t;
	const char *said =
		name_abbreviate(call->s->copy, pool_printf(t->pool, "%s%s", call->outcome->out,
							   call->outcome->err));
	const struct strings words = split(t->pool, said, " \t\n");
	const struct strings kept = probe_words(call->s, others);
	bool ok = true;

	for (size_t i = 0; i < defined->count; i++) {
		const char *event = event_of(call->s, &defined->items[i]);

		if (!list_has(kept.items, probe_word(t->pool, event, defined->items[i].at_return)))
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

static const struct wanted_event *unchanged(const struct probe_session *s,
					    const struct definitions *before)
{
	struct wanted_event *wanted = pool_alloc(s->t->pool, (before->count + 1) * sizeof(*wanted));

	for (size_t i = 0; i < before->count; i++)
		wanted[i] = (struct wanted_event){ event_of(s, &before->items[i]),
						   .at_return = before->items[i].at_return };
	return wanted;
}

static const struct outcome *expect_accepted(const struct probe_session *s, const char *const *args)
{
	const struct outcome *outcome = s ? perf_probe_unchecked(s, args) : NULL;
	const char *key = "probe.refused";

	if (equal(*args, "-L"))
		key = strchr(args[1], ':') ? "line.refused range" : "line.refused";
	if (s)
		key = tagged(s->t, key, command_tags(s, args));
	return s && expect_success(s, outcome, key, command_text(s, args), "") ? outcome : NULL;
}

/* With no @wanted, or after a refusal that is not the only right @ending, nothing may change. */
static bool expect_call(const struct probe_session *s, const char *const *args, enum ending ending,
			const struct wanted_event *wanted)
{
	static const struct definitions none;
	const struct definitions *before = &none;
	const struct definitions *after;
	const struct outcome *outcome;
	struct call call;
	bool ok;

	if (s && reads_events(args))
		before = kernel_definitions(s, "*");
	if (!s || !before)
		return false;
	/* If the case is about where the probes are, a refusal is one of the probe point. */
	if (ending == ACCEPTED && wanted && wanted->at)
		outcome = expect_accepted(s, args);
	else
		outcome = perf_probe(s, args);
	if (!outcome)
		return false;
	call = call_of(s, args, outcome);
	ok = check_ending(&call, ending);
	after = call.offline ? before : kernel_definitions(s, "*");
	if (!after)
		return false;
	if (!wanted || (outcome->status && (ending != REFUSED || after->count == before->count)))
		wanted = unchanged(s, before);
	if (call.offline)
		return check_lines(&call, outcome->out, wanted) && ok;
	return check_events(&call, wanted, *after) && ok &&
	       (outcome->status ||
		(check_named(&call, after, before) && check_named(&call, before, after)));
}

bool expect_events(const struct probe_session *s, const char *const *args,
		   const struct wanted_event *wanted)
{
	return expect_call(s, args, ACCEPTED, wanted);
}

bool expect_events_or_refusal(const struct probe_session *s, const char *const *args,
			      const struct wanted_event *wanted)
{
	return expect_call(s, args, ACCEPTED_OR_REFUSED, wanted);
}

void expect_refused(const struct probe_session *s, const char *const *args)
{
	const struct outcome *outcome;

	if (reads_events(args)) {
		expect_call(s, args, REFUSED, NULL);
		return;
	}
	outcome = perf_probe(s, args);
	if (!outcome ||
	    !check_as(s->t, outcome->status, tagged(s->t, "probe.accepted", command_tags(s, args)),
		      "%s exits with 0, though it must refuse\n%s", command_text(s, args),
		      outcome->out))
		return;
	check_as(s->t, *outcome->err, "event.silent refused", "%s refuses without a word",
		 command_text(s, args));
	check_as(s->t, !read_definitions(s, split(s->t->pool, outcome->out, "\n"), "*")->count,
		 "event.extra refused", "%s refuses, but prints a definition\n%s",
		 command_text(s, args), outcome->out);
}

void expect_refused_midway(const struct probe_session *s, const char *const *args,
			   const struct wanted_event *wanted)
{
	expect_call(s, args, REFUSED, wanted);
}

void expect_only_first(const struct probe_session *s, const char *option, const char *const *texts)
{
	if (expect_accepted(s, LIST(option, *texts)))
		while (*++texts)
			expect_refused(s, LIST(option, *texts));
}

bool expect_steps(const struct probe_session *s, const struct probe_step *steps)
{
	for (; s && steps->args; steps++) {
		const struct strings names = split(s->t->pool, steps->events ?: "", " ");
		struct wanted_event *wanted =
			pool_alloc(names.pool, (names.count + 1) * sizeof(*wanted));

		for (size_t i = 0; i < names.count; i++)
			wanted[i].name = names.items[i];
		if (!expect_call(s, steps->args, steps->ending, steps->events ? wanted : NULL))
			return false;
	}
	return s;
}
