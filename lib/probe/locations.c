// SPDX-License-Identifier: GPL-2.0
#include "probe/locations.h"

#include <inttypes.h>
#include <string.h>

#include "binary/source.h"
#include "command/recipe.h"
#include "probe/typos.h"

/* What gdb or the line table calls the point: a function, or else FILE:LINE. */
static const char *source_record(struct pool *pool, const struct resolution *resolved,
				 const struct location *location)
{
	const struct probe_point *point = &resolved->point;
	struct source_line line = { point->file, 0 };
	struct text text = { .pool = pool };

	if (location && location->instance && point->function)
		line = instance_declared(location->instance);
	if (point->form == POINT_LINE && line.file)
		recipe_put(&text, "source",
			   LIST("", pool_printf(pool, "%s:%" PRIu64, base_name(line.file),
						line.line + point->number)));
	else if (location && location->instance)
		recipe_put(&text, "source", LIST(location->instance->name, ""));
	return text.data;
}

static void reproduce_mismatch(const struct probe_session *s, const struct resolution *resolved,
			       const struct definitions *defined, const struct mismatch *mismatch)
{
	struct test *t = s->t;
	const struct location *missed = mismatch->missed;
	const bool misplaced = key_has(mismatch->key, "probe.misplaced");
	struct recipe recipe = {
		.point = resolved->point.text,
		.right = "a probe",
		.may_refuse = resolved->acceptance == MAY_REFUSE,
		.parts = { strstr(defined->outcome->line, " -D ") ? NULL :
								    LIST("kernel_definitions"),
			   defined->count ? LIST("definitions_of", defined->items->event) : NULL },
		.records = source_record(t->pool, resolved, missed ?: resolved->locations),
	};
	struct strings test = { .pool = t->pool };

	if (key_has(mismatch->key, "probe.nothing") || key_has(mismatch->key, "probe.type")) {
		recipe.right = resolved->point.form == POINT_RETURN ? "a return probe" : "a probe";
		strings_extend(
			&test,
			at_least(t, 1, resolved->point.form == POINT_RETURN ? "r*:*/*" : "p:*/*"));
	} else if (missed || misplaced || key_has(mismatch->key, "probe.refused")) {
		strings_extend(&test,
			       LIST(misplaced ? "probes_only" : "probes_one_of", s->object->path));
		for (const struct location *at = resolved->locations;
		     at < resolved->locations + resolved->count; at++)
			for (size_t i = 0; (!missed || at == missed) && i < at->count; i++)
				strings_add(&test, recipe_location(t, s->object, at->addresses[i]));
	}
	recipe.tests[0] = test.items;
	if (test.count)
		reproduce(t, recipe);
}

bool check_definitions_of(const struct probe_session *s, const struct resolution *resolved,
			  const struct definitions *defined, const char *tags)
{
	struct test *t = s->t;
	const struct mismatches found = compare_definitions(t->pool, s->object, resolved, defined);
	const char *diff = definitions_diff(t->pool, s->object, resolved, defined);

	check_outcome(s, defined->outcome, NULL);
	for (size_t i = 0; i < found.count; i++) {
		fail_as(t, tagged(t, found.items[i].key, tags), "%s\n%s",
			name_abbreviate(s->copy, found.items[i].text), diff);
		if (t->reproducing)
			reproduce_mismatch(s, resolved, defined, &found.items[i]);
	}
	if (!found.count && t->verbose)
		note(t, "%s\n%s", resolved->point.text, diff);
	return !found.count && check(t, true, "%s is right", resolved->point.text);
}

bool check_definitions(const struct probe_session *s, const struct resolution *resolved,
		       const struct definitions *defined)
{
	return check_definitions_of(s, resolved, defined,
				    command_tags(s, LIST(resolved->point.text)));
}

void check_all_asked_for(const struct probe_session *s, const struct definitions *defined,
			 size_t count)
{
	for (const struct definitions *first = defined; first < defined + count; first++) {
		const struct strings lines = split(s->t->pool, first->outcome->out, "\n");
		struct strings asked = { .pool = lines.pool };
		struct definition definition;
		bool seen = false;

		for (const struct definitions *at = defined; at < defined + count; at++) {
			seen |= at < first && at->outcome == first->outcome;
			for (size_t i = 0; !seen && at->outcome == first->outcome && i < at->count;
			     i++)
				strings_add(&asked, at->items[i].line);
		}
		for (size_t i = 0; !seen && i < lines.count; i++)
			if (!list_has(asked.items, lines.items[i]) &&
			    definition_parse(lines.pool, lines.items[i], &definition))
				fail_as(s->t, "event.extra beside",
					"perf defines an event that is not asked for\n%s",
					lines.items[i]);
	}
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

struct resolution *resolve_all(const struct probe_session *s, const char *const *points)
{
	struct pool *pool = s->t->pool;
	struct resolution *all = NULL;

	for (; *points; points++) {
		const struct resolution *one = resolve_point(s, *points);

		if (!one || !check_point_spelling(s, one))
			return NULL;
		if (!all) {
			all = pool_copy(pool, one, sizeof(*one));
			all->locations = NULL;
			all->count = 0;
		}
		for (size_t j = 0; j < one->count; j++)
			*PUSH(pool, all->locations, all->count) = one->locations[j];
	}
	return all;
}

/* The points of one check, so that perf can be asked about them together. */
struct asked {
	const struct resolution **points;
	size_t count, existing;
};

static void ask(const struct probe_session *s, struct asked *asked, struct resolution *resolved)
{
	if (list_has(s->options.items, "--no-inlines"))
		drop_inlined(resolved);
	*PUSH(s->t->pool, asked->points, asked->count) = resolved;
	asked->existing += resolved->acceptance != MUST_REFUSE;
}

struct answers {
	struct strings points;
	/* NULL unless the call succeeded. */
	const struct definitions *defined;
};

/* Which point a further definition is due to, only the checks' own calls can tell. */
static bool has_no_others(struct pool *pool, const struct definitions *defined, size_t count)
{
	size_t lines = split(pool, defined->outcome->out, "\n").count;

	while (count--)
		lines -= defined[count].count;
	return !lines;
}

static const struct answers *answers_for(const struct probe_session *s, const char *const *points)
{
	struct answers all = { .points.pool = s->t->pool };
	struct pool *pool = all.points.pool;

	for (; *points; points++) {
		const struct resolution *one = resolve(pool, s->object, *points);

		if (one && one->acceptance == MUST_ACCEPT && !needed_options(one))
			strings_add(&all.points, *points);
	}
	if (all.points.count)
		all.defined = perf_define_once(pool, &s->perf, s->options.items, all.points.items,
					       all.points.count);
	if (all.defined &&
	    (all.defined->outcome->status || perf_defect(all.defined->outcome, "perf") ||
	     !has_no_others(pool, all.defined, all.points.count)))
		all.defined = NULL;
	return pool_copy(pool, &all, sizeof(all));
}

void ask_ahead(struct probe_session *s, const char *const *points)
{
	const void **known = s ? memo(s->t, "ahead %s", s->object->path) : NULL;

	if (known)
		s->ahead = *known = *known ?: answers_for(s, points);
}

/* NULL unless each of the points has one. */
static const struct definitions *answers_ahead(const struct probe_session *s,
					       const struct asked *asked)
{
	const struct answers *all = s->ahead;
	struct definitions *found = NULL;
	size_t count = 0;

	for (size_t i = 0; all && all->defined && count == i && i < asked->count; i++)
		for (size_t j = 0; count == i && j < all->points.count; j++)
			if (equal(all->points.items[j], asked->points[i]->point.text))
				*PUSH(s->t->pool, found, count) = all->defined[j];
	return count == asked->count ? found : NULL;
}

static bool all_right(const struct probe_session *s, const struct asked *asked,
		      const struct definitions *defined)
{
	for (size_t i = 0; defined && i < asked->count; i++)
		if (compare_definitions(s->t->pool, s->object, asked->points[i], &defined[i]).count)
			return false;
	return defined;
}

/* A failure is shown with the check's own call, unless only the call ahead has it. */
static void check_asked(const struct probe_session *s, const struct asked *asked)
{
	const struct definitions *ahead = answers_ahead(s, asked), *defined = ahead;

	if (!all_right(s, asked, ahead)) {
		defined = define_resolved(s->t->pool, &s->perf, s->options.items, asked->points,
					  asked->count);
		if (ahead && all_right(s, asked, defined))
			defined = ahead;
	}
	if (!must(s->t, defined))
		return;
	note_definitions(s, defined, asked->count);
	for (size_t i = 0; i < asked->count; i++)
		check_definitions(s, asked->points[i], &defined[i]);
	if (defined != ahead)
		check_all_asked_for(s, defined, asked->count);
}

static void check_some_exist(const struct probe_session *s, const struct asked *asked)
{
	check_asked(s, asked);
	if (!asked->existing)
		fail_as(s->t, HARNESS_ERROR, "%s has none of the case's probe points",
			s->object->path);
}

void expect_locations_in(const struct probe_session *s, const char *const *points)
{
	struct asked asked = { 0 };

	for (; s && points && *points; points++) {
		struct resolution *resolved = resolve_all(s, LIST(*points));

		if (!resolved)
			return;
		ask(s, &asked, resolved);
	}
	if (s)
		check_some_exist(s, &asked);
}

void expect_locations(struct test *t, const char *program, const char *const *points)
{
	expect_locations_in(probe_fixture(t, program), points);
}

void expect_meanings(const struct probe_session *s, const struct meaning *meanings)
{
	struct asked asked = { 0 };

	for (; s && meanings->text; meanings++) {
		struct resolution *resolved = resolve_all(s, meanings->points);

		if (!resolved)
			return;
		resolved->point.text = meanings->text;
		ask(s, &asked, resolved);
	}
	if (s)
		check_some_exist(s, &asked);
}

void expect_refusals(const struct probe_session *s, const char *control, const char *const *points)
{
	struct asked asked = { 0 };

	if (control)
		expect_locations_in(s, LIST(control));
	for (; s && *points; points++) {
		const struct resolution *resolved = resolve_point(s, *points);

		if (!resolved)
			return;
		ask(s, &asked, pool_copy(s->t->pool, resolved, sizeof(*resolved)));
	}
	if (s)
		check_asked(s, &asked);
	if (asked.existing)
		fail_as(s->t, HARNESS_ERROR, "%s has a probe point that it should lack",
			s->object->path);
}

/* The first copy of the line that a function of the DWARF owns. */
static const struct location *owned_copy(const struct resolution *resolved)
{
	for (size_t i = 0; resolved && i < resolved->count; i++)
		if (resolved->locations[i].required && resolved->locations[i].instance)
			return &resolved->locations[i];
	return NULL;
}

bool have_code(const struct probe_session *s, const char *const *points)
{
	for (; s && *points; points++)
		if (!owned_copy(resolve(s->t->pool, s->object, *points)))
			return false;
	return s;
}

static const struct location *first_copy(const struct probe_session *s,
					 const struct resolution *resolved)
{
	const struct location *copy = owned_copy(resolved);

	if (!copy && resolved && check_point_spelling(s, resolved))
		fail_as(s->t, HARNESS_ERROR, "the DWARF has no code for %s", resolved->point.text);
	return copy;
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
