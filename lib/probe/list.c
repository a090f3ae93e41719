// SPDX-License-Identifier: GPL-2.0
#include "probe/list.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "binary/source.h"
#include "binary/symbols.h"
#include "command/recipe.h"
#include "perf/probe_list.h"
#include "probe/locations.h"
#include "probe/tags.h"
#include "record/tracefs.h"

static bool run_list(const struct probe_session *s, const char *filter, struct list_output *list)
{
	const struct outcome *outcome = perf_probe(s, LIST("--list", filter));

	return outcome && perf_succeeded(s->t, outcome, "perf probe --list") &&
	       must_as(s->t,
		       !list_output_parse(s->t->pool, name_abbreviate(s->copy, outcome->out), list),
		       "perf.output");
}

void expect_filtered(const struct probe_session *s, const char *filter,
		     const struct wanted_event *wanted)
{
	struct list_output list;
	struct strings shown;

	if (!run_list(s, filter, &list))
		return;
	shown = (struct strings){ .pool = s->t->pool };
	for (size_t i = 0; i < list.count; i++)
		strings_add(&shown, list.probes[i].event);
	check_event_names(s->t, pool_printf(shown.pool, "--list %s", filter), NULL, wanted, shown);
}

static const char *point_of(struct pool *pool, const char *request)
{
	return pool_strndup(pool, request, strcspn(request, " "));
}

/* Every probe of the @event is to be shown at @point. */
static void reproduce_point(const struct probe_session *s, const char *event, const char *point,
			    const char *source)
{
	struct test *t = s->t;
	const char *name = name_expand(s->copy, event);
	const char *right = pool_printf(t->pool, "%s (on %s%s%s *", name, point, source ? "@*" : "",
					source ? base_name(source) : "");
	const struct definitions *defined = kernel_definitions(s, event);

	if (defined)
		reproduce(t,
			  (struct recipe){ .right = right,
					   .tests = { at_least(t, defined->count, "%s", right) } });
}

/* For a probe at @address that is wrongly @shown. "" if that is a true symbol and offset. */
static const char *shown_tags(const struct probe_session *s, const struct resolution *resolved,
			      const char *shown, uint64_t address)
{
	struct pool *pool = s->t->pool;
	const size_t len = strcspn(shown, "+:%");
	const char *name = name_expand(s->copy, pool_strndup(pool, shown, len));
	const struct symbol_table named = symbols_named(pool, s->object, name);
	const struct symbol *holder = symbol_at(s->object, address);

	for (size_t i = 0; shown[len] == '+' && i < named.count; i++)
		if (named.symbols[i].address + strtoull(shown + len + 1, NULL, 0) == address)
			return "";
	if (equal(name, resolved->point.function) || (holder && equal(name, holder->name)))
		return "other-address";
	return "other-address misnamed";
}

static const char *source_of(const struct instance *instance)
{
	return instance ? instance_declared(instance).file : NULL;
}

static bool is_source(const char *shown, const char *source)
{
	return source && equal(base_name(shown), base_name(source));
}

static void check_point(const struct probe_session *s, const struct resolution *resolved,
			const struct definition *definition, const struct listed_probe *listed,
			const char *more_tags)
{
	struct test *t = s->t;
	const char *point = name_abbreviate(s->copy, resolved->point.text);
	const char *raw =
		pool_printf(t->pool, "%s+%" PRIu64, definition->symbol ?: "", definition->offset);
	const struct location *location = NULL;
	const char *tags, *wrong, *key, *source, *caller = NULL;
	uint64_t address;
	bool right;

	if (!definition_address(t->pool, s->object, definition, &address))
		location = location_at(resolved, address);
	location = location ?: resolved->locations;
	tags = tagged(t, location_tags(t->pool, s->object, resolved, location), more_tags);
	tags = tagged(t, tags, strchr(listed->point, '+') ? "as-offset" : NULL);
	tags = tagged(t, tags, strstr(listed->point, ":-") ? "negative-line" : NULL);
	wrong = shown_tags(s, resolved, listed->point, address);
	key = tagged(t, tagged(t, "list.point", tags), wrong);
	source = source_of(location->instance);
	/* A line that is inlined from another file may be shown as CALLER+OFFSET. */
	if (source && !*wrong && !equal(source, source_of(instance_host(location->instance))))
		caller = source_of(instance_host(location->instance));
	if (equal(listed->point, raw))
		right = fail_as(t, key, "--list shows only a symbol and offset for %s", point);
	else
		right = check_as(t, caller || equal(listed->point, point), key,
				 "--list shows %s as %s%s", point, listed->point,
				 location_words(t->pool, tags));
	/* A point that is not from the DWARF has no source. */
	if (listed->source)
		right &= check_as(
			t, is_source(listed->source, source) || is_source(listed->source, caller),
			tagged(t, right ? "list.source" : "list.source beside", tags),
			"--list gives %s the source %s", point, listed->source);
	else if (right)
		right = check_as(t, !source, tagged(t, "list.source none", tags),
				 "--list gives %s no source%s", point,
				 location_words(t->pool, tags));
	if (!right)
		reproduce_point(s, listed->event, resolved->point.text, source);
}

/* "shortened" if @file is the probed file's path up to a colon. */
static const char *file_tags(const struct probe_session *s, const char *file)
{
	const char *head = pool_printf(s->t->pool, "%s:", file ? name_expand(s->copy, file) : "");

	return starts_with(s->object->path, head) ? "shortened" : NULL;
}

static bool is_probed_file(const struct probe_session *s, const char *file)
{
	if (object_is_kernel(s->object))
		return equal(file, object_module_name(s->object));
	return file && equal(real_path(s->t->pool, name_expand(s->copy, file)), s->object->path);
}

/* perf lists an event's probes in the kernel's order. */
static void check_event(const struct probe_session *s, const struct list_output *list,
			const char *event, const char *request)
{
	struct test *t = s->t;
	const struct resolution *resolved = resolve_existing(s, point_of(t->pool, request));
	const struct definitions *defined = kernel_definitions(s, event);
	const char *arguments = strchr(request, ' ');
	size_t shown = 0;

	if (!resolved || !defined)
		return;
	for (const struct listed_probe *at = list->probes; at < list->probes + list->count; at++) {
		if (!wildcard_match(event, at->event) || shown++ >= defined->count)
			continue;
		check_point(s, resolved, &defined->items[shown - 1], at, file_tags(s, at->file));
		check_as(t, is_probed_file(s, at->file),
			 tagged(t, "list.file", file_tags(s, at->file)),
			 "--list puts %s in the file %s", request, at->file ?: "of the kernel");
		check_as(t, equal(at->arguments, arguments ? arguments + 1 : NULL),
			 "list.arguments", "--list gives %s the arguments \"%s\"", request,
			 at->arguments ?: "");
	}
	check_as(t, shown && shown == defined->count, "list.count",
		 "--list shows %zu of the %zu probes of %s", shown, defined->count, request);
}

void expect_listed(const struct probe_session *s, const char *event, const char *request)
{
	struct list_output list;

	if (!run_list(s, event, &list))
		return;
	check_event(s, &list, event, request);
	for (size_t i = 0; i < list.count; i++)
		check_as(s->t, wildcard_match(event, list.probes[i].event), "list.count",
			 "--list %s shows %s", event, list.probes[i].event);
}

/*
 * An event in another file: perf must not mix up the two files. perf sorts the kernel's lines, so
 * only an entry probe is sure to be listed first. By its address, it meets no fault of perf's.
 */
static bool add_neighbour(const struct probe_session *s)
{
	struct test *t = s->t;
	const struct probe_session *other = probe_copy(t, "chain.full", "");
	const struct symbol *function = other ? symbol_find(other->object, "main") : NULL;
	const char *request;
	uint64_t offset = 0;

	if (!other ||
	    !must(t, function && !object_offset_of(other->object, function->address, &offset)))
		return false;
	/* To write the definition is quicker, but a recipe has only calls of perf. */
	if (!t->reproducing)
		return must(t, !tracefs_define(UPROBE_EVENTS,
					       pool_printf(t->pool, "p:%s/a_%s %s:%#" PRIx64 "\n",
							   s->copy->name, other->copy->name,
							   other->copy->path, offset)));
	request = pool_printf(t->pool, "%s:a_TAG=%#" PRIx64, s->copy->name, offset);
	return perf_succeeded(t, perf_probe(other, LIST("-a", request)), "perf probe");
}

static bool add_all(const struct probe_session *s, const char *const *requests, enum adding adding)
{
	struct strings args = { .pool = s->t->pool };
	const char *key = "probe.refused";

	for (size_t i = 0; requests[i]; i++) {
		const char *point = point_of(args.pool, requests[i]);
		const char *arguments = requests[i] + strlen(point);
		const struct resolution *resolved = resolve_existing(s, point);

		if (!resolved || (adding == ADD_BY_FILE && !(point = as_file_line(s, point))))
			return false;
		key = tagged(s->t, key, point_tags(args.pool, s->object, resolved));
		strings_extend(&args, LIST("-a", pool_printf(args.pool, "TAG:at%zu_TAG=%s%s", i,
							     point, arguments)));
	}
	return expect_success(s, perf_probe_unchecked(s, args.items), key, "perf probe", "");
}

void expect_round_trip(const struct probe_session *s, const char *const *requests,
		       enum adding adding)
{
	struct list_output list;

	if (!s || !add_neighbour(s) || !add_all(s, requests, adding) ||
	    !run_list(s, "TAG:*", &list))
		return;
	for (size_t i = 0; requests[i]; i++)
		check_event(s, &list, pool_printf(s->t->pool, "TAG:at%zu_TAG*", i), requests[i]);
}
