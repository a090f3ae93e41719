// SPDX-License-Identifier: GPL-2.0
#include "binary/resolve.h"

#include <dwarf.h>

#include "base/text.h"
#include "binary/cfi.h"
#include "binary/readable.h"
#include "binary/source.h"

bool location_has(const struct location *location, uint64_t address)
{
	for (size_t i = 0; i < location->count; i++)
		if (location->addresses[i] == address)
			return true;
	return false;
}

const struct location *location_at(const struct resolution *resolved, uint64_t address)
{
	const struct location *found = NULL;

	for (size_t i = 0; i < resolved->count && !(found && found->required); i++)
		if (location_has(&resolved->locations[i], address))
			found = &resolved->locations[i];
	return found;
}

void location_add(struct pool *pool, struct location *location, uint64_t address)
{
	if (!location_has(location, address))
		*PUSH(pool, location->addresses, location->count) = address;
}

void location_add_entry(struct pool *pool, struct object *object, struct location *location,
			uint64_t address)
{
	const struct symbol *symbol = symbol_at(object, address);

	/* The kernel moves a kprobe to the local entry by itself; a uprobe stays where it is. */
	if (!symbol || symbol->address != address || object_is_kernel(object))
		location_add(pool, location, address);
	if (symbol && symbol->address == address)
		location_add(pool, location, symbol->entry);
}

static bool is_inlined(const struct function *function)
{
	return function->instance && function->instance->caller;
}

/* Whether the file shows that an instruction starts at @address. */
static bool starts_instruction(struct object *object, const struct function *function,
			       uint64_t address)
{
	const struct statements *all =
		function->instance ? unit_statements(function->instance->unit) : NULL;
	struct cfi_row row;

	for (size_t i = 0; all && i < all->count; i++)
		if (all->items[i].address == address)
			return true;
	return cfi_row_at(object, address, &row) && row.start == address;
}

static bool is_inside(struct object *object, const struct function *function, uint64_t address)
{
	const struct symbol *symbol = symbol_at(object, function->start);

	if (symbol)
		return symbol == symbol_at(object, address) && object_is_code(object, address);
	return function->instance && instance_holds(instance_host(function->instance), address);
}

/* A function of Go starts again when it has had to grow its stack. Each call passes here once. */
static void add_after_stack_check(struct pool *pool, const struct instance *instance,
				  struct location *location)
{
	struct unit *unit = instance->unit;
	Dwarf_Lines *rows;
	size_t count;

	if (instance->caller || dwarf_srclang(&unit->die) != DW_LANG_Go ||
	    dwarf_getsrclines(&unit->die, &rows, &count))
		return;
	for (size_t i = 0; i < count; i++) {
		Dwarf_Line *row = dwarf_onesrcline(rows, i);
		Dwarf_Addr address;
		bool ends = false;

		if (!dwarf_lineprologueend(row, &ends) && ends && !dwarf_lineaddr(row, &address) &&
		    instance_holds(instance, address + unit->bias)) {
			location_add(pool, location, address + unit->bias);
			return;
		}
	}
}

static void add_location(struct pool *pool, struct object *object, const struct function *function,
			 struct resolution *resolved)
{
	const uint64_t offset = resolved->point.number;
	struct location *location = PUSH(pool, resolved->locations, resolved->count);

	/* An inlined copy is not one run of bytes, so an offset into it means little. */
	*location = (struct location){
		.kind = function->kind,
		.required = function->required && !(offset && is_inlined(function)),
		.instance = function->instance,
	};
	if (offset)
		location_add(pool, location, function->start + offset);
	else
		location_add_entry(pool, object, location, function->start);
	/* Past the padding of a patchable entry. */
	if (!offset && function->instance && function->instance->entry != function->start &&
	    resolved->point.form != POINT_RETURN)
		location_add(pool, location, function->instance->entry);
	if (!offset && function->instance && resolved->point.form != POINT_RETURN)
		add_after_stack_check(pool, function->instance, location);
	if (resolved->acceptance < (location->required ? MUST_ACCEPT : MAY_REFUSE)) {
		resolved->acceptance = location->required ? MUST_ACCEPT : MAY_REFUSE;
		resolved->kind = location->kind;
	}
}

/* An entry, a return or an offset. */
static void resolve_function(struct pool *pool, struct object *object,
			     const struct functions *functions, struct resolution *resolved)
{
	const uint64_t offset = resolved->point.number;
	bool doubtful = false;

	resolved->kind = offset ? CODE_PAST_END : CODE_INLINED_RETURN;
	for (size_t i = 0; i < functions->count; i++) {
		const struct function *function = &functions->items[i];
		const uint64_t address = function->start + offset;

		if (resolved->point.form == POINT_RETURN && is_inlined(function))
			continue;
		if (offset && !is_inside(object, function, address)) {
			if (!resolved->count && is_inside(object, function, address - 1))
				resolved->kind = CODE_AT_END;
			doubtful = true;
			continue;
		}
		add_location(pool, object, function, resolved);
		doubtful |= offset && !starts_instruction(object, function, address);
		/* Without DWARF there are no lines, though line 0 could only be the entry. */
		doubtful |= resolved->point.form == POINT_LINE && !function->instance;
	}
	if (doubtful && resolved->acceptance == MUST_ACCEPT)
		resolved->acceptance = MAY_REFUSE;
}

/* Whether the DWARF describes the @functions, but gives none of them a line to count from. */
static bool lack_lines(const struct functions *functions)
{
	bool described = false;

	for (size_t i = 0; i < functions->count; i++) {
		const struct instance *instance = functions->items[i].instance;

		if (instance && instance_declared(instance).line)
			return false;
		described |= !!instance;
	}
	return described;
}

const struct resolution *resolve(struct pool *pool, struct object *object, const char *text)
{
	struct resolution *resolved = pool_alloc(pool, sizeof(*resolved));
	struct probe_point *point = &resolved->point;
	struct functions functions = { 0 };

	if (point_parse(pool, text, &resolved->point))
		return NULL;
	/* What looks like FILE:LINE may be FUNC:LINE, in a language whose names have dots. */
	if (!point->function && functions_named(pool, object, point->file, NULL).count) {
		point->function = point->file;
		point->file = NULL;
	}
	if (point->function)
		functions = functions_named(pool, object, point->function, point->file);
	resolved->demangled = functions.demangled;
	if (point->form == POINT_LINE && point->number && lack_lines(&functions)) {
		if (!dwarf_check_readable(object))
			error_set(
				0,
				"cannot judge %s: the DWARF does not say on which line the function starts; use FILE:LINE",
				text);
		return NULL;
	}
	if (point->function && !functions.count)
		resolved->kind = point->file ? CODE_NOT_IN_FILE : CODE_NO_FUNCTION;
	else if (point->form == POINT_LINE && (point->number || !point->function))
		resolve_line(pool, object, &functions, resolved);
	else
		resolve_function(pool, object, &functions, resolved);
	return dwarf_check_readable(object) ? NULL : resolved;
}
