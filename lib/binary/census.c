// SPDX-License-Identifier: GPL-2.0
#include "binary/census.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "binary/source.h"

static int by_text(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* C++ has names such as "operator()", for which the syntax has no room. */
static bool is_identifier(const char *name)
{
	const char *at = name;

	while (isalnum((unsigned char)*at) || *at == '_')
		at++;
	return at > name && !*at;
}

struct strings census_functions(struct pool *pool, struct object *object, bool exported_only)
{
	const struct symbol_table *table = object_symbols(object);
	const struct instance_index *index = object_instances(object);
	struct strings names = { .pool = pool }, places = { .pool = pool };

	for (size_t i = 0; i < table->count; i++) {
		const struct symbol *symbol = &table->symbols[i];

		if (symbol->type != STT_NOTYPE && (symbol->exported || !exported_only))
			strings_add(&names, symbol->name);
	}
	for (size_t u = 0; u < index->nr_units && !exported_only; u++) {
		for (size_t i = 0; i < index->units[u]->count; i++) {
			const struct instance *instance = index->units[u]->instances[i];
			const char *name = instance->linkage_name ?: instance->name;

			if (is_identifier(name))
				strings_add(&names, name);
		}
	}
	if (names.count)
		qsort(names.items, names.count, sizeof(*names.items), by_text);
	for (size_t i = 0; i < names.count; i++)
		if (*names.items[i] && (!i || !equal(names.items[i], names.items[i - 1])))
			strings_add(&places, place_escape(pool, names.items[i]));
	return places;
}

static unsigned int last_line(const struct instance *instance, unsigned int last)
{
	const struct statements *all = unit_statements(instance->unit);
	const struct source_line declared = instance_declared(instance);
	bool certain;

	for (size_t i = 0; i < all->count; i++) {
		const struct statement *statement = &all->items[i];

		if (statement->source.line > declared.line + last &&
		    instance_holds(instance, statement->address) &&
		    statement_owner(instance->unit, statement, &certain) == instance)
			last = statement->source.line - declared.line;
	}
	return last;
}

unsigned int census_last_line(const struct answer *function)
{
	unsigned int last = 0;

	for (size_t i = 0; i < function->count; i++)
		if (function->targets[i].instance)
			last = last_line(function->targets[i].instance, last);
	return last;
}

struct ticket {
	unsigned long lot;
	size_t position;
};

static int by_position(const void *left, const void *right)
{
	const struct ticket *a = left, *b = right;

	return (a->position > b->position) - (a->position < b->position);
}

static int by_lot(const void *left, const void *right)
{
	const struct ticket *a = left, *b = right;

	return (a->lot > b->lot) - (a->lot < b->lot) ?: by_position(a, b);
}

void census_sample(struct strings *places, size_t count)
{
	struct ticket *tickets;

	if (count >= places->count)
		return;
	tickets = pool_alloc(places->pool, places->count * sizeof(*tickets));
	for (size_t i = 0; i < places->count; i++)
		tickets[i] = (struct ticket){
			crc32_z(0, (const Bytef *)places->items[i], strlen(places->items[i])), i
		};
	qsort(tickets, places->count, sizeof(*tickets), by_lot);
	qsort(tickets, count, sizeof(*tickets), by_position);
	for (size_t i = 0; i < count; i++)
		places->items[i] = places->items[tickets[i].position];
	places->items[count] = NULL;
	places->count = count;
}
