// SPDX-License-Identifier: GPL-2.0
#include "binary/scopes.h"

#include <search.h>

#include "binary/source.h"

static void look_up(struct object *object, struct scopes *scopes)
{
	struct unit *unit = unit_holding(object, scopes->address);
	const struct instance *instance = unit ? instance_holding(unit, scopes->address) : NULL;
	struct source_line source = { 0 };
	struct statement row;

	if (unit && row_at(unit, scopes->address, &row))
		source = row.source;
	scopes->split = instance && unit->split;
	/* Assembler has lines but no functions. */
	if (!instance && source.file)
		*PUSH(object->pool, scopes->items, scopes->count) =
			(struct scope){ .file = source.file, .line = source.line };
	for (; instance; instance = instance->caller) {
		*PUSH(object->pool, scopes->items, scopes->count) = (struct scope){
			.name = *instance->name ? instance->name : NULL,
			.linkage_name = instance->linkage_name,
			.file = source.file,
			.line = source.line,
		};
		source = instance_called(instance);
	}
}

static int by_address(const void *left, const void *right)
{
	const struct scopes *a = left, *b = right;

	return (a->address > b->address) - (a->address < b->address);
}

static void leave_to_pool(void *scopes)
{
	(void)scopes;
}

static void forget_scopes(void *arg)
{
	tdestroy(((struct object *)arg)->scopes, leave_to_pool);
}

const struct scopes *scopes_at(struct object *object, uint64_t address)
{
	const struct scopes key = { .address = address };
	struct scopes *const *known = tfind(&key, &object->scopes, by_address);
	struct scopes *scopes;

	if (known)
		return *known;
	if (!object->scopes)
		pool_defer(object->pool, forget_scopes, object);
	scopes = pool_copy(object->pool, &key, sizeof(key));
	look_up(object, scopes);
	tsearch(scopes, &object->scopes, by_address);
	return scopes;
}

bool starts_line_row(struct object *object, uint64_t address)
{
	struct unit *unit = unit_holding(object, address);
	struct statement row;

	return unit && row_at(unit, address, &row) && row.address == address;
}

bool aranges_lack(const struct object *object, uint64_t address)
{
	Dwarf_Addr bias = 0;
	Dwarf *dwarf = object_dwarf(object, &bias);
	Dwarf_Die unit;

	return dwarf && !dwarf_addrdie(dwarf, address - bias, &unit);
}
