// SPDX-License-Identifier: GPL-2.0
#include "merged.h"

#include <stdlib.h>
#include <string.h>

/* The field that has a probe's index in the merge. */
#define INDEX "copy_of"

struct member {
	const struct added_probe *probe;
	struct probe_samples samples;
};

/* The probes that a batch records by one route. */
struct merge {
	const struct route *route;
	struct member *members;
	size_t count;
	/* Each field's name, and its ":TYPE" or "" for the kernel's default. */
	struct strings fields, types;
	struct strings events, argv;
	bool recorded;
};

static struct member *member_of(const struct merge *merge, const struct added_probe *probe)
{
	for (size_t i = 0; i < merge->count; i++)
		if (merge->members[i].probe == probe)
			return &merge->members[i];
	return NULL;
}

/* For each field, the @definition's argument or NULL. Adds the fields that are lacking. */
static const char **arguments_by_field(struct strings *types, const struct definition *definition)
{
	const struct strings arguments = split(types->pool, definition->arguments, " ");
	const char **placed =
		pool_alloc(types->pool, (types->count + arguments.count + 1) * sizeof(*placed));

	for (size_t i = 0; i < arguments.count; i++) {
		const char *type = strchrnul(arguments.items[i], ':');
		size_t field = 0;

		while (field < types->count && (placed[field] || !equal(types->items[field], type)))
			field++;
		if (field == types->count)
			strings_add(types, type);
		placed[field] = arguments.items[i];
	}
	return placed;
}

/* With no @arguments, it fills every field. */
static void put_site(struct text *sites, const struct merge *merge, const char *start, size_t index,
		     const char *const *arguments)
{
	text_printf(sites, "%s " INDEX "=\\%zu:u32", start, index);
	for (size_t i = 0; i < merge->types.count; i++) {
		const char *name = merge->fields.items[i], *type = merge->types.items[i];

		if (arguments && arguments[i])
			text_printf(sites, " %s%s", name, strchr(arguments[i], '='));
		else
			text_printf(sites, " %s=%s%s", name,
				    ends_with(type, "string") ? "$comm" : "\\0", type);
	}
	text_printf(sites, "\n");
}

/*
 * Where a fetch faults, the kernel leaves what the last sample had, which may be the right value
 * from another build. So a site without arguments lies beside each probe, with an index of
 * nobody's.
 */
static void put_member(struct text *sites, struct merge *merge, size_t index)
{
	const struct added_probe *probe = merge->members[index].probe;
	const struct definitions *all = &probe->definitions;
	const char *name = all->items->at_return ? "merged_return" : "merged";
	struct probe_samples *samples = &merge->members[index].samples;
	const struct test *t = probe->s->t;

	samples->event = pool_printf(t->pool, "%s:%s", t->group, name);
	samples->fields = merge->fields;
	for (const struct definition *at = all->items; at < all->items + all->count; at++) {
		const char *start = pool_printf(t->pool, "%c:%s/%s %s", *at->line, t->group, name,
						split(t->pool, at->line, " ").items[1]);

		if (!equal(event_of(probe->s, at), probe->event))
			continue;
		samples->arguments = arguments_by_field(&merge->types, at);
		put_site(sites, merge, start, index, samples->arguments);
		if (at == all->items && *at->arguments)
			put_site(sites, merge, start, merge->count + index, NULL);
	}
}

static void add_once(struct strings *strings, const char *string)
{
	if (!list_has(strings->items, string))
		strings_add(strings, string);
}

static int define_events(struct pool *pool, struct merge *merge)
{
	struct text sites = { .pool = pool };

	for (size_t i = 0; i < merge->count; i++)
		arguments_by_field(&merge->types, merge->members[i].probe->definitions.items);
	for (size_t i = 0; i < merge->types.count; i++)
		strings_add(&merge->fields, pool_printf(pool, "field%zu", i));
	for (size_t i = 0; i < merge->count; i++) {
		put_member(&sites, merge, i);
		add_once(&merge->events, merge->members[i].samples.event);
		add_once(&merge->argv, merge->members[i].probe->s->copy->path);
	}
	return tracefs_define(UPROBE_EVENTS, text_string(&sites));
}

static const struct observation *observe_merged(struct test *t, const struct merge *merge)
{
	return observe(
		t, merge->route,
		&(struct workload){ .events = merge->events.items, .argv = merge->argv.items });
}

/* perf trace prints its samples among its notices. */
static struct strings sample_lines(struct test *t, const struct observation *seen)
{
	return lines_with(t->pool, seen->text, seen->route.source == TRACE ? t->group : "");
}

/* Gives each member its lines and its program's output. False if they cannot be told apart. */
static bool share_out(struct test *t, const struct merge *merge, const struct observation *seen)
{
	const struct strings lines = sample_lines(t, seen);
	char *outputs = pool_strdup(t->pool, seen->output);

	for (const char *const *path = merge->argv.items + 1; *path; path++) {
		const char *output = strsep(&outputs, "\f");

		if (!outputs)
			return false;
		for (struct member *at = merge->members; at < merge->members + merge->count; at++)
			if (equal(at->probe->s->copy->path, *path))
				at->samples.output = name_abbreviate(at->probe->s->copy, output);
	}
	for (size_t i = 0; i < lines.count; i++) {
		const char *field = strstr(lines.items[i], INDEX);
		const size_t index = field ? strtoul(field + strlen(INDEX "="), NULL, 0) : SIZE_MAX;

		if (index >= 2 * merge->count)
			return false;
		if (index < merge->count)
			strings_add(&merge->members[index].samples.lines, lines.items[i]);
	}
	return true;
}

static bool is_merged(const char *definition, const char *start)
{
	return starts_with(definition + 1, start);
}

static void record_merged(struct test *t, void *arg)
{
	struct merge *merge = arg;
	const struct observation *seen =
		define_events(t->pool, merge) ? NULL : observe_merged(t, merge);

	merge->recorded = seen && share_out(t, merge, seen);
	/* Its lines are long, and every perf probe of the run reads them. */
	tracefs_delete_if(is_merged, pool_printf(t->pool, ":%s/merged", t->group));
}

/* The batch's cases are rehearsed to learn their probes, since an open event takes no more. */
static struct merge *merge_of(struct test *t, const struct route *route)
{
	const void **known = memo(t, "merge %p", (const void *)route);
	struct merge *merge = (struct merge *)*known;

	if (merge || t->rehearsing)
		return merge;
	*known = merge = pool_alloc(t->pool, sizeof(*merge));
	*merge = (struct merge){ route, .fields.pool = t->pool, .types.pool = t->pool,
				 .events.pool = t->pool, .argv.pool = t->pool };
	strings_add(&merge->argv, suite_file(t->pool, "fixtures/support/in_turn"));
	t->rehearse(t, record_merged, merge);
	return merge;
}

static const struct probe_samples *record_own(const struct added_probe *probe,
					      const struct route *route)
{
	const struct probe_session *s = probe->s;
	const struct workload workload = { .events = LIST(name_expand(s->copy, probe->event)),
					   .argv = LIST(s->copy->path),
					   .perf = &s->perf };
	const struct observation *seen = observe(s->t, route, &workload);
	struct probe_samples samples = { .event = probe->event };

	if (!seen)
		return NULL;
	samples.output = name_abbreviate(s->copy, seen->output);
	samples.lines = sample_lines(s->t, seen);
	for (size_t i = 0; i < samples.lines.count; i++)
		samples.lines.items[i] = name_abbreviate(s->copy, samples.lines.items[i]);
	return pool_copy(s->t->pool, &samples, sizeof(samples));
}

const struct probe_samples *record_probe(const struct added_probe *probe, const struct route *route,
					 enum recorded_event which)
{
	struct test *t = probe->s->t;
	struct merge *merge = which == OWN_EVENT || t->reproducing ? NULL : merge_of(t, route);
	const struct member *member = merge ? member_of(merge, probe) : NULL;

	if (t->rehearsing) {
		if (merge && !member)
			*PUSH(t->pool, merge->members, merge->count) =
				(struct member){ probe, .samples.lines.pool = t->pool };
		return NULL;
	}
	if (!member || !merge->recorded)
		return record_own(probe, route);
	note(t, "%s is recorded as %s, with " INDEX "=%td", probe->event, member->samples.event,
	     member - merge->members);
	return observe_merged(t, merge) ? &member->samples : NULL;
}

void restore_fields(const struct probe_samples *samples, struct fetched *sample)
{
	const struct strings *fields = &samples->fields;
	size_t kept = 0;

	for (size_t i = 0; i < sample->count; i++) {
		struct field field = sample->fields[i];
		size_t at = 0;

		while (at < fields->count && !equal(fields->items[at], field.name))
			at++;
		if (at < fields->count && samples->arguments[at])
			field.name = split(fields->pool, samples->arguments[at], "=").items[0];
		else if (at < fields->count || equal(field.name, INDEX))
			continue;
		sample->fields[kept++] = field;
	}
	sample->count = kept;
}
