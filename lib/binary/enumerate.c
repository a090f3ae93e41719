// SPDX-License-Identifier: GPL-2.0
#include "binary/enumerate.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "binary/demangle.h"
#include "binary/source.h"

static int by_text(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool fits(const struct function_filter *filter, const char *name)
{
	struct strings spellings = { .pool = pool_new(NULL) };
	bool found = false;

	strings_add(&spellings, name);
	add_spellings(&spellings, name);
	for (size_t i = 0; i < spellings.count; i++)
		found |= !fnmatch(filter->glob, spellings.items[i], 0);
	pool_free(spellings.pool);
	return found;
}

/* @instance is the function that is called @name, or NULL. */
static bool passes(const struct function_filter *filter, const char *name,
		   const struct instance *instance)
{
	if (filter->source &&
	    !(instance && file_is_named(instance_declared(instance).file, filter->source)))
		return false;
	return !filter->glob || fits(filter, name) || (instance && fits(filter, instance->name));
}

struct strings enumerate_functions(struct pool *pool, struct object *object,
				   struct function_filter filter)
{
	const struct symbol_table *table = object_symbols(object);
	const struct instance_index *index = object_instances(object);
	struct strings names = { .pool = pool }, points = { .pool = pool };

	for (size_t i = 0; i < table->count; i++) {
		const struct symbol *symbol = &table->symbols[i];

		if (symbol->type != STT_NOTYPE && (symbol->exported || !filter.exported) &&
		    passes(&filter, symbol->name, instance_entered_at(object, symbol->address)))
			strings_add(&names, symbol->name);
	}
	for (size_t u = 0; u < index->nr_units && !filter.exported; u++) {
		for (size_t i = 0; i < index->units[u]->count; i++) {
			const struct instance *instance = index->units[u]->instances[i];
			const char *name = instance->linkage_name ?: instance->name;

			if (passes(&filter, name, instance))
				strings_add(&names, name);
		}
	}
	if (names.count)
		qsort(names.items, names.count, sizeof(*names.items), by_text);
	for (size_t i = 0; i < names.count; i++)
		if (*names.items[i] && (!i || !equal(names.items[i], names.items[i - 1])))
			strings_add(&points, point_escape(pool, names.items[i]));
	return points;
}

unsigned int function_last_line(const struct resolution *function)
{
	unsigned int last = 0;

	for (size_t i = 0; i < function->count; i++) {
		const struct instance *copy = function->locations[i].instance;
		const unsigned int first = copy ? instance_declared(instance_source(copy)).line : 0;
		const unsigned int end = first ? instance_last_line(copy) : 0;

		if (end > first + last)
			last = end - first;
	}
	return last;
}

struct ranked_point {
	unsigned long hash;
	size_t position;
};

static int by_position(const void *left, const void *right)
{
	const struct ranked_point *a = left, *b = right;

	return (a->position > b->position) - (a->position < b->position);
}

static int by_hash(const void *left, const void *right)
{
	const struct ranked_point *a = left, *b = right;

	return (a->hash > b->hash) - (a->hash < b->hash) ?: by_position(a, b);
}

void sample_points(struct strings *points, size_t count)
{
	struct ranked_point *ranked;

	if (count >= points->count)
		return;
	ranked = pool_alloc(points->pool, points->count * sizeof(*ranked));
	for (size_t i = 0; i < points->count; i++)
		ranked[i] = (struct ranked_point){
			crc32_z(0, (const Bytef *)points->items[i], strlen(points->items[i])), i
		};
	qsort(ranked, points->count, sizeof(*ranked), by_hash);
	qsort(ranked, count, sizeof(*ranked), by_position);
	for (size_t i = 0; i < count; i++)
		points->items[i] = points->items[ranked[i].position];
	points->items[count] = NULL;
	points->count = count;
}
