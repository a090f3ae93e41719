// SPDX-License-Identifier: GPL-2.0
/* FUNC:LINE and FILE:LINE. */
#include "base/text.h"
#include "binary/resolve.h"
#include "binary/source.h"

struct line_search {
	struct pool *pool;
	struct resolution *resolved;
	struct unit *unit;
	struct source_line line;
	/* Any copy of the function that the line must be in; NULL for FILE:LINE. */
	const struct instance *function;
	/* A line must be accepted only in functions that must themselves be. */
	bool required;
};

static struct location *location_for(const struct line_search *search, const struct instance *copy,
				     bool required)
{
	struct resolution *resolved = search->resolved;
	struct location *location;

	if (resolved->acceptance == MUST_REFUSE) {
		resolved->acceptance = MAY_REFUSE;
		resolved->kind = CODE_SHARED_LINE;
	}
	for (size_t i = 0; i < resolved->count; i++)
		if (resolved->locations[i].instance == copy &&
		    resolved->locations[i].required == required)
			return &resolved->locations[i];
	location = PUSH(search->pool, resolved->locations, resolved->count);
	*location = (struct location){
		.kind = copy && copy->caller ? CODE_INLINED_LINE : CODE_LINE,
		.required = required,
		.instance = copy,
	};
	return location;
}

static void require_acceptance(struct resolution *resolved)
{
	resolved->acceptance = MUST_ACCEPT;
	resolved->kind = CODE_OWN_LINE;
}

/* Whether the line, which has turned up in @owner, is in the function that was asked for. */
static bool is_wanted(const struct line_search *search, const struct instance *owner)
{
	if (!search->function ||
	    (owner && (same_function(owner, search->function) ||
		       same_function(instance_source(owner), search->function))))
		return true;
	if (search->resolved->acceptance == MUST_REFUSE)
		search->resolved->kind = CODE_FOREIGN_LINE;
	return false;
}

/* The lines of a lambda, which g++ declares nowhere, lie between the outer function's braces. */
static bool is_nested(const struct line_search *search, const struct instance *owner)
{
	return (!owner ||
		instance_declared(owner).line > instance_declared(search->function).line) &&
	       search->line.line < instance_last_line(search->function);
}

static void add_statement(const struct line_search *search, const struct statement *statement)
{
	struct object *object = search->unit->object;
	bool certain;
	const struct instance *owner = statement_owner(search->unit, statement, &certain);
	struct location *location;

	if (!is_wanted(search, owner)) {
		if (!is_nested(search, owner))
			return;
		certain = false;
	}
	location = location_for(search, owner, certain && search->required);
	location_add(search->pool, location, statement->address);
	location_add_entry(search->pool, object, location, statement->address);
	if (statement_is_shared(search->unit, statement))
		search->resolved->shared = true;
	else if (location->required)
		require_acceptance(search->resolved);
}

/* The line table need not have the line that declares a function, or one that inlines a call. */
static void add_entries(const struct line_search *search, const struct instance *instance)
{
	struct object *object = search->unit->object;

	if (same_line(instance_declared(instance), search->line) && is_wanted(search, instance)) {
		struct location *location = location_for(search, instance, !instance->caller);

		location_add_entry(search->pool, object, location, instance->entry);
		if (instance_is_folded(instance))
			search->resolved->shared = true;
		else if (location->required)
			require_acceptance(search->resolved);
	}
	if (instance->caller && same_line(instance_called(instance), search->line) &&
	    is_wanted(search, instance->caller)) {
		location_add(search->pool, location_for(search, instance->caller, false),
			     instance->entry);
		search->resolved->shared = true;
	}
}

static void search_unit(const struct line_search *search)
{
	const struct statements *all = unit_statements(search->unit);

	for (size_t i = 0; i < all->count; i++)
		if (same_line(all->items[i].source, search->line))
			add_statement(search, &all->items[i]);
	for (size_t i = 0; i < search->unit->count; i++)
		add_entries(search, search->unit->instances[i]);
}

static void search_files(struct line_search *search, const struct instance_index *index)
{
	for (size_t u = 0; u < index->nr_units; u++) {
		const struct statements *all = unit_statements(index->units[u]);

		search->unit = index->units[u];
		for (size_t i = 0; i < all->nr_files; i++) {
			search->line.file = all->files[i];
			if (file_is_named(search->line.file, search->resolved->point.file))
				search_unit(search);
		}
	}
}

/* Whether an earlier one of @functions has led to the same search as the one at @index. */
static bool is_repeat(const struct functions *functions, size_t index)
{
	const struct function *function = &functions->items[index];

	while (index--) {
		const struct function *earlier = &functions->items[index];

		if (earlier->instance && earlier->instance->unit == function->instance->unit &&
		    earlier->required >= function->required &&
		    same_function(earlier->instance, function->instance))
			return true;
	}
	return false;
}

void resolve_line(struct pool *pool, struct object *object, const struct functions *functions,
		  struct resolution *resolved)
{
	const unsigned int number = (unsigned int)resolved->point.number;
	struct line_search search = {
		.pool = pool, .resolved = resolved, .line.line = number, .required = true
	};

	resolved->kind = CODE_NO_STATEMENT;
	if (!resolved->point.function)
		search_files(&search, object_instances(object));
	for (size_t i = 0; i < functions->count; i++) {
		search.function = functions->items[i].instance;
		if (!search.function || is_repeat(functions, i))
			continue;
		search.unit = search.function->unit;
		search.required = functions->items[i].required ||
				  equal(search.function->name, resolved->point.function);
		search.line = instance_declared(search.function);
		search.line.line += number;
		if (search.line.file && search.line.line > number)
			search_unit(&search);
	}
}
