// SPDX-License-Identifier: GPL-2.0
#include "binary/scopes.h"

#include <dwarf.h>
#include <search.h>

#define MAX_NESTING 256

struct nest {
	Dwarf_Die functions[MAX_NESTING];
	size_t count;
	/* Look into types and other functions too, where lambdas and Rust's methods are. */
	bool thorough;
};

/* Linkers move the ranges of discarded code to 0, where they may cover live code. */
static bool holds(Dwarf_Die *die, Dwarf_Addr pc)
{
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
		if (start && start <= pc && pc < end)
			return true;
	return false;
}

/* .debug_aranges is the quick way, but clang leaves it out. */
static bool find_unit(Dwarf *dwarf, Dwarf_Addr pc, Dwarf_Die *unit)
{
	Dwarf_CU *cu = NULL;

	if (dwarf_addrdie(dwarf, pc, unit) && holds(unit, pc))
		return true;
	while (!dwarf_get_units(dwarf, cu, &cu, NULL, NULL, unit, NULL))
		if (holds(unit, pc))
			return true;
	return false;
}

static bool may_hold_functions(int tag, bool thorough)
{
	return tag == DW_TAG_lexical_block || tag == DW_TAG_namespace ||
	       (thorough && (tag == DW_TAG_subprogram || tag == DW_TAG_class_type ||
			     tag == DW_TAG_structure_type || tag == DW_TAG_union_type));
}

/* Not dwarf_getscopes(): that gives up on functions from another unit, as under LTO and dwz. */
static bool descend(Dwarf_Die *parent, Dwarf_Addr pc, struct nest *nest, unsigned int depth)
{
	Dwarf_Die die;

	if (depth == MAX_NESTING || dwarf_child(parent, &die))
		return false;
	do {
		const int tag = dwarf_tag(&die);
		const bool function = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;

		if (function && holds(&die, pc)) {
			nest->functions[nest->count++] = die;
			descend(&die, pc, nest, depth + 1);
			return true;
		}
		if (may_hold_functions(tag, nest->thorough && !nest->count) &&
		    descend(&die, pc, nest, depth + 1))
			return true;
	} while (!dwarf_siblingof(&die, &die));
	return false;
}

static const char *string_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static void move_to_call_site(struct scope *scope, Dwarf_Die *unit, Dwarf_Die *inlined)
{
	Dwarf_Attribute attribute;
	Dwarf_Word file, line;
	Dwarf_Files *files;

	scope->file = NULL;
	if (!dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) &&
	    !dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) &&
	    !dwarf_getsrcfiles(unit, &files, NULL)) {
		scope->file = dwarf_filesrc(files, file, NULL, NULL);
		scope->line = (unsigned int)line;
	}
}

static void look_up(struct object *object, struct scopes *scopes)
{
	struct nest nest = { .count = 0 };
	struct scope scope = { 0 };
	Dwarf_Die unit, split;
	Dwarf_Addr bias = 0;
	Dwarf *dwarf = object_dwarf(object, &bias);
	const Dwarf_Addr pc = scopes->address - bias;
	Dwarf_Line *row;
	uint8_t type;
	int line;

	if (!dwarf || !find_unit(dwarf, pc, &unit) ||
	    dwarf_cu_info(unit.cu, NULL, &type, NULL, &split, NULL, NULL, NULL))
		return;
	scopes->split = type == DW_UT_skeleton && split.addr;
	nest.thorough = !descend(scopes->split ? &split : &unit, pc, &nest, 0);
	if (nest.thorough)
		descend(scopes->split ? &split : &unit, pc, &nest, 0);
	row = dwarf_getsrc_die(&unit, pc);
	if (row && !dwarf_lineno(row, &line))
		scope = (struct scope){ .file = dwarf_linesrc(row, NULL, NULL),
					.line = (unsigned int)line };
	/* Assembler has lines but no functions. */
	if (!nest.count && scope.file)
		*PUSH(object->pool, scopes->items, scopes->count) = scope;
	while (nest.count--) {
		Dwarf_Die *function = &nest.functions[nest.count];

		scope.name = string_of(function, DW_AT_name);
		scope.linkage_name = string_of(function, DW_AT_linkage_name);
		*PUSH(object->pool, scopes->items, scopes->count) = scope;
		move_to_call_site(&scope, &unit, function);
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

bool starts_line_row(const struct object *object, uint64_t address)
{
	Dwarf_Addr bias = 0, start;
	Dwarf *dwarf = object_dwarf(object, &bias);
	Dwarf_Die unit;

	return dwarf && find_unit(dwarf, address - bias, &unit) &&
	       !dwarf_lineaddr(dwarf_getsrc_die(&unit, address - bias), &start) &&
	       start == address - bias;
}

bool aranges_lack(const struct object *object, uint64_t address)
{
	Dwarf_Addr bias = 0;
	Dwarf *dwarf = object_dwarf(object, &bias);
	Dwarf_Die unit;

	return dwarf && !dwarf_addrdie(dwarf, address - bias, &unit);
}
