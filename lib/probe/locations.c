// SPDX-License-Identifier: GPL-2.0
#include "probe/locations.h"

#include <inttypes.h>
#include <string.h>

#include "binary/enumerate.h"
#include "binary/source.h"
#include "command/recipe.h"

#define MEANS " means "

static void reproduce_mismatch(const struct probe_session *s, const struct resolution *resolved,
			       const struct definitions *defined, const struct mismatch *mismatch)
{
	struct test *t = s->t;
	const char *diff = definitions_diff(t->pool, s->object, resolved, defined);
	const struct location *missed = mismatch->missed;
	struct recipe recipe = { .point = resolved->point.text,
				 .right = strstr(diff, "right: ") + strlen("right: ") };
	const char *const *listed = LIST("kernel_definitions");
	struct strings test = { .pool = t->pool }, event = { .pool = t->pool };

	if (key_has(mismatch->key, "probe.refused")) {
		strings_add(&test, "succeeds");
	} else if (key_has(mismatch->key, "probe.nothing") ||
		   key_has(mismatch->key, "probe.type")) {
		strings_extend(
			&test,
			at_least(t, 1, resolved->point.form == POINT_RETURN ? "r*:*/*" : "p:*/*"));
	} else if (missed || key_has(mismatch->key, "probe.misplaced")) {
		strings_extend(&test,
			       LIST(missed ? "probes_one_of" : "probes_only", s->object->path));
		strings_extend(&event, LIST("definitions_of", defined->items->event));
		recipe.parts[1] = event.items;
	} else {
		return;
	}
	for (const struct location *at = resolved->locations;
	     event.count && at < resolved->locations + resolved->count; at++)
		for (size_t i = 0; (!missed || at == missed) && i < at->count; i++)
			strings_add(&test, recipe_location(t, s->object, at->addresses[i]));
	recipe.parts[0] = !test.items[1] || strstr(defined->outcome->line, " -D ") ? NULL : listed;
	recipe.tests[0] = test.items;
	reproduce(t, recipe);
}

bool check_definitions(const struct probe_session *s, const struct resolution *resolved,
		       const struct definitions *defined)
{
	struct test *t = s->t;
	const struct mismatches found = compare_definitions(t->pool, s->object, resolved, defined);
	const char *diff = definitions_diff(t->pool, s->object, resolved, defined);

	check_outcome(s, defined->outcome, NULL);
	for (size_t i = 0; i < found.count; i++) {
		fail_as(t, found.items[i].key, "%s\n%s",
			name_abbreviate(s->copy, found.items[i].text), diff);
		if (t->reproducing)
			reproduce_mismatch(s, resolved, defined, &found.items[i]);
	}
	if (!found.count && t->verbose)
		note(t, "%s\n%s", resolved->point.text, diff);
	return !found.count && check(t, true, "%s is right", resolved->point.text);
}

/* perf must leave the inlined copies alone, and may do so with all of a function that has one. */
static void drop_inlined(struct resolution *resolved)
{
	size_t kept = 0;

	for (size_t i = 0; i < resolved->count; i++)
		if (!resolved->locations[i].instance || !resolved->locations[i].instance->caller)
			resolved->locations[kept++] = resolved->locations[i];
	if (kept < resolved->count)
		resolved->acceptance = kept ? MAY_REFUSE : MUST_REFUSE;
	resolved->count = kept;
}

struct resolution *resolve_all(const struct probe_session *s, const char *points)
{
	struct pool *pool = s->t->pool;
	const struct strings meant = split(pool, points, " ");
	struct resolution *all = pool_alloc(pool, sizeof(*all));

	for (size_t i = 0; i < meant.count; i++) {
		const struct resolution *one = resolve_point(s, meant.items[i]);

		if (!one)
			return NULL;
		if (!i) {
			*all = *one;
			all->locations = NULL;
			all->count = 0;
		}
		for (size_t j = 0; j < one->count; j++)
			*PUSH(pool, all->locations, all->count) = one->locations[j];
	}
	return all;
}

static const struct resolution *read_point(const struct probe_session *s, const char *text)
{
	const char *means = strstr(text, MEANS);
	struct resolution *all = resolve_all(s, means ? means + strlen(MEANS) : text);

	if (!all)
		return NULL;
	if (means)
		all->point.text = pool_strndup(s->t->pool, text, (size_t)(means - text));
	if (list_has(s->options.items, "--no-inlines"))
		drop_inlined(all);
	return all;
}

/* Returns how many of them the file has, or -1. */
static int check_points(const struct probe_session *s, const char *const *points)
{
	struct pool *pool = s->t->pool;
	const struct resolution **resolutions = NULL;
	const struct definitions *defined;
	size_t count = 0;
	int existing = 0;

	for (; points && *points; points++) {
		const struct resolution *resolved = read_point(s, *points);

		if (!resolved)
			return -1;
		*PUSH(pool, resolutions, count) = resolved;
		existing += resolved->acceptance != MUST_REFUSE;
	}
	defined = define_resolved(pool, &s->perf, s->options.items, resolutions, count);
	if (!must(s->t, defined))
		return -1;
	for (size_t i = 0; i < count; i++)
		check_definitions(s, resolutions[i], &defined[i]);
	return existing;
}

void expect_locations_in(const struct probe_session *s, const char *const *points)
{
	if (s && !check_points(s, points))
		fail_as(s->t, HARNESS_ERROR, "%s has none of the case's probe points",
			s->object->path);
}

void expect_locations(struct test *t, const char *program, const char *const *points)
{
	expect_locations_in(probe_fixture(t, program), points);
}

void expect_refusals(const struct probe_session *s, const char *control, const char *const *points)
{
	if (control)
		expect_locations_in(s, LIST(control));
	if (s && check_points(s, points) > 0)
		fail_as(s->t, HARNESS_ERROR, "%s has a probe point that it should lack",
			s->object->path);
}

/* The first copy of the line that a function of the DWARF owns. */
static const struct location *first_copy(const struct probe_session *s,
					 const struct resolution *resolved)
{
	for (size_t i = 0; resolved && i < resolved->count; i++)
		if (resolved->locations[i].required && resolved->locations[i].instance)
			return &resolved->locations[i];
	if (resolved)
		fail_as(s->t, HARNESS_ERROR, "the DWARF has no code for %s", resolved->point.text);
	return NULL;
}

const char *as_file_line(const struct probe_session *s, const char *point)
{
	const struct resolution *resolved = resolve_point(s, point);
	const struct location *copy = first_copy(s, resolved);
	struct source_line declared;

	if (!copy)
		return NULL;
	declared = instance_declared(copy->instance);
	return pool_printf(s->t->pool, "%s:%" PRIu64, base_name(declared.file),
			   declared.line + resolved->point.number);
}

const char *as_offset(const struct probe_session *s, const char *point)
{
	const struct location *copy = first_copy(s, resolve_point(s, point));
	const struct symbol *function = copy ? symbol_at(s->object, copy->instance->entry) : NULL;

	if (copy && !function)
		fail_as(s->t, HARNESS_ERROR, "%s lies in no symbol", point);
	return function ? pool_printf(s->t->pool, "%.*s+%" PRIu64, (int)strcspn(point, ":"), point,
				      *copy->addresses - function->address) :
			  NULL;
}

const char *const *symbols_like(const struct probe_session *s, const char *const *prefixes)
{
	struct strings names = { .pool = s ? s->t->pool : NULL };

	for (; s && *prefixes; prefixes++)
		for (const struct symbol *const *symbol =
			     symbols_starting(names.pool, s->object, *prefixes);
		     *symbol; symbol++)
			strings_add(&names, (*symbol)->name);
	return names.items;
}

const char *const *all_points(const struct probe_session *s, const char *source)
{
	struct strings points = { .pool = s ? s->t->pool : NULL }, functions = points;

	if (s)
		functions = enumerate_functions(points.pool, s->object,
						(struct function_filter){ .source = source });
	for (size_t i = 0; i < functions.count; i++) {
		const char *name = functions.items[i];
		const struct resolution *function =
			strchr(name, '.') ? NULL : resolve_point(s, name);
		const unsigned int last = function ? function_last_line(function) : 0;

		for (unsigned int line = 0; function && line <= last; line++) {
			const char *point =
				line ? pool_printf(points.pool, "%s:%u", name, line) : name;
			const struct resolution *resolved = resolve_point(s, point);

			if (resolved && resolved->acceptance == MUST_ACCEPT && !resolved->shared)
				strings_add(&points, point);
		}
	}
	if (s)
		check_as(s->t, points.count, HARNESS_ERROR, "%s has no probe point", source);
	return points.items;
}
