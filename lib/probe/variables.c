// SPDX-License-Identifier: GPL-2.0
#include "probe/variables.h"

#include <inttypes.h>

#include "command/recipe.h"
#include "probe/tags.h"
#include "probe/typos.h"

/* One location of one probe point. */
struct view {
	struct test *t;
	struct vars_options options;
	const char *point, *tags;
	const struct instance *function;
	uint64_t address;
	struct variables variables;
};

static const char *key_of(const struct view *view, const char *kind,
			  const struct variable *variable)
{
	return tagged(view->t, tagged(view->t, kind, view->tags),
		      variable_tags(view->t->pool, &view->variables, variable));
}

/* Without spaces; and an array may be shown as the pointer that it decays to. */
static const char *plain_type(struct pool *pool, const char *type)
{
	struct text text = { .pool = pool };

	for (; *type; type++)
		if (*type != ' ' && *type != ']')
			text_append(&text, *type == '[' ? "*" : type, 1);
	return text_string(&text);
}

static bool is_asked_for(const struct view *view, const struct variable *variable)
{
	return (variable->owner != OF_UNIT || view->options.externs) &&
	       (!view->options.passes || list_has(view->options.passes, variable->name));
}

static void check_ranges(const struct view *view, const struct variable *variable,
			 const struct shown_variable *shown)
{
	const struct instance *host = instance_host(view->function);
	const char *state = variable->storage ? "[VAL]" : "[INV]";
	const char *key = key_of(view, "vars.range", variable);
	struct text ranges = { .pool = view->t->pool };

	check_as(view->t, equal(shown->state, state), key, "%s: -V --range marks %s as %s, not %s",
		 view->point, variable->name, shown->state ?: "nothing", state);
	if (!variable->nr_ranges)
		return;
	text_printf(&ranges, "@<%s+", host->name);
	for (size_t i = 0; i < variable->nr_ranges; i++)
		text_printf(&ranges, "%c%" PRIu64 "-%" PRIu64, i ? ',' : '[',
			    variable->ranges[i].start - host->entry,
			    variable->ranges[i].end - host->entry);
	text_printf(&ranges, "]>");
	check_as(view->t, equal(shown->ranges, ranges.data), key,
		 "%s: -V --range gives %s the ranges %s, not %s", view->point, variable->name,
		 shown->ranges ?: "none", ranges.data);
}

/* It needs no location under --range, or if it is a parameter that gets one soon. */
static bool may_be_shown(const struct view *view, const struct variable *variable)
{
	const bool at_entry = view->address == instance_host(view->function)->entry;

	return is_asked_for(view, variable) &&
	       (variable->storage || variable->owner == OF_UNIT ||
		(variable->nr_ranges && (variable->parameter ? at_entry : view->options.ranges)));
}

/* For a finding that @shown is wrong, or, if that is NULL, that @right is missing. */
static void reproduce_variable(const struct view *view, const struct shown_variable *shown,
			       const struct variable *right)
{
	struct test *t = view->t;

	reproduce(
		t,
		(struct recipe){
			.point = view->point,
			.right = right ? pool_printf(t->pool, "%s %s", right->type ?: "a variable",
						     right->name) :
					 pool_printf(t->pool, "no %s", shown->name),
			.tests = { shown ? at_most(t, 0, "*%s %s", shown->type, shown->name) : NULL,
				   right ? at_least(t, 1, "* %s|* %s *", right->name, right->name) :
					   NULL } });
}

static void check_shown(const struct view *view, const struct shown_variable *shown)
{
	const char *words = location_words(view->t->pool, view->tags);
	const struct variable *named = NULL, *match = NULL;
	struct test *t = view->t;
	bool known = false;

	for (size_t i = 0; i < view->variables.count; i++) {
		const struct variable *variable = &view->variables.items[i];

		known |= equal(variable->name, shown->name);
		if (!equal(variable->name, shown->name) || !may_be_shown(view, variable))
			continue;
		named = variable;
		if (!variable->type ||
		    equal(plain_type(t->pool, variable->type), plain_type(t->pool, shown->type)))
			match = variable;
	}
	if (!named) {
		const char *key =
			!known && view->variables.has_unnamed ? "vars.extra unnamed" : "vars.extra";

		key = tagged(t, key, known || equal(shown->name, "(null)") ? NULL : "misnamed");
		fail_as(t, tagged(t, key, view->tags),
			"%s: -V shows %s, which is not available there%s", view->point, shown->name,
			words);
		reproduce_variable(view, shown, NULL);
		return;
	}
	if (!check_as(t, match, key_of(view, "vars.type", named),
		      "%s: -V gives %s the type %s, not %s%s", view->point, shown->name,
		      shown->type, named->type, words))
		reproduce_variable(view, shown, named);
	if (match && view->options.ranges && match->owner == OF_FUNCTION)
		check_ranges(view, match, shown);
}

static void check_location(const struct view *view, const struct vars_location *shown)
{
	struct strings names = { .pool = view->t->pool };

	for (size_t i = 0; i < shown->count; i++) {
		strings_add(&names, shown->variables[i].name);
		check_shown(view, &shown->variables[i]);
	}
	for (size_t i = 0; i < view->variables.count; i++) {
		const struct variable *variable = &view->variables.items[i];
		const char *key = key_of(view, "vars.omitted", variable);

		if (variable->owner != OF_NEIGHBOUR && is_asked_for(view, variable) &&
		    variable_can_be_fetched(variable) &&
		    (variable->storage != CONSTANT || perf_sees_tracefs()) &&
		    !check_as(view->t, list_has(names.items, variable->name), key,
			      "%s: -V leaves out %s%s%s", view->point, variable->name,
			      variable_words(names.pool, key), location_words(names.pool, key)))
			reproduce_variable(view, NULL, variable);
	}
}

/* perf counts the offset from the physical function, or from a symbol such as its .cold part. */
static const struct location *location_of(const struct resolution *resolved,
					  const struct vars_location *shown, uint64_t *address)
{
	for (size_t i = 0; i < resolved->count; i++) {
		const struct location *at = &resolved->locations[i];
		const struct instance *host = at->instance ? instance_host(at->instance) : NULL;
		const struct symbol *symbol =
			host ? symbol_at(host->unit->object, host->entry) : NULL;

		for (size_t j = 0; host && j < at->count; j++) {
			const struct symbol *part = symbol_at(host->unit->object, at->addresses[j]);

			*address = at->addresses[j];
			if (part && equal(part->name, shown->function) &&
			    part->address + shown->offset == *address)
				return at;
		}
		if (!host || !equal(host->name, shown->function))
			continue;
		*address = host->entry + shown->offset;
		/* Only a probe has to be at the local entry point. */
		if (location_has(at, *address) ||
		    (symbol && !shown->offset && location_has(at, symbol->entry)))
			return at;
	}
	return NULL;
}

/* Of one @location, or of all if it is NULL. */
static const char *tags_of(const struct probe_session *s, const struct resolution *resolved,
			   const struct location *location)
{
	struct pool *pool = s->t->pool;

	return tagged(s->t, fetch_tags(pool, s->object),
		      location ? location_tags(pool, s->object, resolved, location) :
				 point_tags(pool, s->object, resolved));
}

static void check_point(const struct probe_session *s, const struct resolution *resolved,
			struct vars_options options, const struct vars_output *vars, size_t number)
{
	struct view view = { .t = s->t, .options = options, .point = resolved->point.text };
	bool *covered = pool_alloc(view.t->pool, resolved->count);

	for (const struct vars_location *at = vars->items; at < vars->items + vars->count; at++) {
		const struct location *location = location_of(resolved, at, &view.address);

		if (at->point != number)
			continue;
		view.tags = tags_of(s, resolved, location);
		if (!location) {
			fail_as(view.t, tagged(view.t, "vars.misplaced", view.tags),
				"%s: -V looks at %s+%" PRIu64 ", which is no location of it%s",
				view.point, at->function, at->offset,
				location_words(view.t->pool, view.tags));
			continue;
		}
		for (const struct vars_location *before = vars->items; before < at; before++)
			if (before->point == number && before->offset == at->offset &&
			    equal(before->function, at->function) && resolved->count == 1)
				fail_as(view.t, tagged(view.t, "probe.twice", view.tags),
					"%s: -V looks at %s+%" PRIu64 " twice", view.point,
					at->function, at->offset);
		covered[location - resolved->locations] = true;
		view.function = location->instance;
		view.variables = variables_at(view.t->pool, view.function, view.address);
		check_location(&view, at);
	}
	for (size_t i = 0; i < resolved->count; i++) {
		const struct location *location = &resolved->locations[i];
		const char *key = tagged(view.t, "vars.missed", tags_of(s, resolved, location));

		check_as(view.t, covered[i] || !location->required, key, "%s: -V misses %s%s",
			 view.point, code_text(location->kind), location_words(view.t->pool, key));
	}
}

void expect_variables(const struct probe_session *s, const char *const *points,
		      struct vars_options options)
{
	const struct resolution **resolutions = NULL;
	const char *key = "vars.refused";
	const struct outcome *outcome;
	struct vars_output vars;
	struct strings args;
	size_t count = 0;

	if (!s || !points)
		return;
	for (const char *const *name = options.passes; name && *name; name++)
		if (!check_spelling(s, "variable", *name))
			return;
	args = (struct strings){ .pool = s->t->pool };
	strings_extend(&args, options.externs ? LIST("--externs") : NULL);
	strings_extend(&args, options.ranges ? LIST("--range") : NULL);
	strings_extend(&args, options.filter ? LIST("--filter", options.filter) : NULL);
	for (; *points; points++) {
		const struct resolution *resolved = resolve_existing(s, *points);

		if (!resolved)
			return;
		*PUSH(args.pool, resolutions, count) = resolved;
		key = tagged(s->t, key, tags_of(s, resolved, NULL));
		strings_extend(&args, LIST("-V", *points));
	}
	outcome = perf_probe_unchecked(s, args.items);
	if (!expect_success(s, outcome, key, "perf probe", " under -V") ||
	    !must_as(s->t, !vars_output_parse(args.pool, outcome->out, &vars), "perf.output"))
		return;
	for (size_t i = 0; i < count; i++)
		check_point(s, resolutions[i], options, &vars, i);
}
