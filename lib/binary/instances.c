// SPDX-License-Identifier: GPL-2.0
#include "binary/instances.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/text.h"
#include "binary/demangle.h"

#define MAX_NESTING 512
/* At most, between two functions. */
#define FUNCTION_ALIGNMENT 64

struct host_range {
	struct range range;
	struct instance *host;
};

/* Where a walk of the DIEs is. */
struct position {
	struct unit *unit;
	const struct instance *caller;
	bool discarded;
	/* Where the discarded function that it is in claims to be. */
	struct range claimed;
	/* The end of the unit's discarded sections, which gold numbers from 0. */
	uint64_t sections_end;
	unsigned int depth;
};

void note_unreadable(struct object *object, const char *what)
{
	if (!object->instances->error)
		object->instances->error =
			pool_printf(object->pool, "%s: %s", what, dwarf_errmsg(-1));
}

static const char *string_of(const struct unit *unit, Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute room, *attribute = dwarf_attr_integrate(die, name, &room);
	const char *string = dwarf_formstring(attribute);

	if (attribute && !string)
		note_unreadable(unit->object, "a function's name");
	return string;
}

/* Compilers list a function's ranges in any order, and only the symbols tell which is entered. */
static bool find_base(const struct unit *unit, Dwarf_Die *die, Dwarf_Addr *found)
{
	Dwarf_Addr base, start, end;
	size_t count = 0;

	for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
		const struct symbol *symbol = dwarf_tag(die) == DW_TAG_subprogram ?
						      symbol_at(unit->object, start + unit->bias) :
						      NULL;
		const bool entered = !symbol || piece_of(symbol->name) != PIECE_BLOCKS;

		if (!count++ || entered)
			*found = start;
		if (entered)
			break;
	}
	return count;
}

/*
 * DWARF 5, 2.18: DW_AT_entry_pc is an address, or an offset from the base address. Without it the
 * entry is the base address.
 */
static bool find_entry(const struct unit *unit, Dwarf_Die *die, Dwarf_Addr *entry)
{
	Dwarf_Attribute room, *attribute = dwarf_attr(die, DW_AT_entry_pc, &room);
	Dwarf_Word offset;

	if (!dwarf_formaddr(attribute, entry))
		return true;
	if (dwarf_lowpc(die, entry) && !find_base(unit, die, entry))
		return false;
	if (!dwarf_formudata(attribute, &offset))
		*entry += offset;
	return true;
}

static void add_range(struct instance *instance, struct range range)
{
	*PUSH(instance->unit->object->pool, instance->ranges, instance->nr_ranges) = range;
}

static struct instance *add_instance(const struct instance *described)
{
	struct unit *unit = described->unit;
	struct pool *pool = unit->object->pool;
	struct instance *instance = pool_copy(pool, described, sizeof(*described));
	Dwarf_Addr base, start, end;

	for (ptrdiff_t next = 0;
	     !instance->folded &&
	     (next = dwarf_ranges(&instance->die, next, &base, &start, &end)) > 0;)
		if (start < end && object_is_code(unit->object, start + unit->bias))
			add_range(instance, (struct range){ start + unit->bias, end + unit->bias });
	for (size_t i = 0; !instance->caller && i < instance->nr_ranges; i++)
		*PUSH(pool, unit->hosts, unit->nr_hosts) =
			(struct host_range){ instance->ranges[i], instance };
	instance->index = unit->count;
	instance->end = unit->count + 1;
	*PUSH(pool, unit->instances, unit->count) = instance;
	return instance;
}

static struct range first_range(const struct unit *unit, Dwarf_Die *die)
{
	Dwarf_Addr base, start, end;

	if (dwarf_ranges(die, 0, &base, &start, &end) <= 0 || end < start)
		return (struct range){ 0 };
	return (struct range){ start + unit->bias, end + unit->bias };
}

/* Linkers leave the addresses of discarded code at 0 or -1, or as offsets in their section. */
static bool is_discarded(const struct position *at, struct instance *instance)
{
	struct object *object = at->unit->object;
	const struct symbol *symbol;

	if (!object_is_code(object, instance->entry))
		return true;
	if (dwarf_tag(&instance->die) == DW_TAG_inlined_subroutine)
		return at->discarded || !at->caller;
	if (instance->entry >= at->sections_end)
		return false;
	symbol = symbol_at(object, instance->entry);
	return !symbol ||
	       symbol->address + symbol->size != first_range(at->unit, &instance->die).end;
}

/* Not the variants of a constructor, which have several symbols for one function. */
static bool shares_its_code(struct pool *pool, struct object *object, const struct symbol *symbol)
{
	for (const struct symbol *alias = symbol_at(object, symbol->address); alias;
	     alias = symbol_next_alias(object, alias))
		if (alias != symbol && !equal(demangle(pool, alias->name, SPELLING_FULL),
					      demangle(pool, symbol->name, SPELLING_FULL)))
			return true;
	return false;
}

/* lld and mold erase the addresses of a function that they fold, but keep its symbol. */
static bool add_folded(struct instance described, uint64_t size)
{
	struct object *object = described.unit->object;
	const char *name = described.linkage_name ?: described.name;
	struct pool *pool = pool_new(NULL);

	for (const struct symbol *const *s = symbols_starting(pool, object, name);
	     *s && equal((*s)->name, name) && !described.folded; s++) {
		if (!size || (*s)->size != size || !shares_its_code(pool, object, *s))
			continue;
		described.folded = true;
		described.entry = (*s)->address;
		add_range(&described, (struct range){ (*s)->address, (*s)->address + size });
		add_instance(&described);
	}
	pool_free(pool);
	return described.folded;
}

static void add_discarded(struct position *at, struct instance *described)
{
	struct unit *unit = at->unit;
	struct pool *pool = unit->object->pool;

	if (dwarf_tag(&described->die) == DW_TAG_subprogram) {
		at->claimed = first_range(unit, &described->die);
		if (*described->name &&
		    add_folded(*described, at->claimed.end - at->claimed.start)) {
			at->claimed = (struct range){ 0 };
			return;
		}
		unit->discarded_end += at->claimed.end - at->claimed.start + FUNCTION_ALIGNMENT;
	}
	*PUSH(pool, unit->discarded, unit->nr_discarded) = described->name;
	if (at->claimed.end > object_code_start(unit->object)) {
		add_range(described, at->claimed);
		*PUSH(pool, unit->overlapping.items, unit->overlapping.count) =
			pool_copy(pool, described, sizeof(*described));
	}
}

static void visit_children(struct position at, Dwarf_Die *parent);

static void visit_function(struct position at, Dwarf_Die *die)
{
	struct unit *unit = at.unit;
	struct instance described = { .unit = unit, .die = *die }, *instance = NULL;
	Dwarf_Addr entry, base, end;
	const char *linkage_name;

	if (!find_entry(unit, die, &entry)) {
		if (dwarf_ranges(die, 0, &base, &entry, &end) < 0)
			note_unreadable(unit->object, "a function's addresses");
		/* An abstract function may still hold a local class or a lambda with code. */
		visit_children(at, die);
		return;
	}
	linkage_name = string_of(unit, die, DW_AT_linkage_name) ?:
			       string_of(unit, die, DW_AT_MIPS_linkage_name);
	described.name = string_of(unit, die, DW_AT_name) ?: linkage_name ?: "";
	described.linkage_name = equal(linkage_name, described.name) ? NULL : linkage_name;
	described.entry = entry + unit->bias;
	described.caller = dwarf_tag(die) == DW_TAG_inlined_subroutine ? at.caller : NULL;
	at.discarded = is_discarded(&at, &described);
	if (at.discarded)
		add_discarded(&at, &described);
	else
		at.caller = instance = add_instance(&described);
	visit_children(at, die);
	if (instance)
		instance->end = unit->count;
}

static void visit_children(struct position at, Dwarf_Die *parent)
{
	Dwarf_Die die;
	int end = ++at.depth > MAX_NESTING ? 1 : dwarf_child(parent, &die);

	for (; !end; end = dwarf_siblingof(&die, &die)) {
		switch (dwarf_tag(&die)) {
		case DW_TAG_subprogram:
		case DW_TAG_inlined_subroutine:
			visit_function(at, &die);
			break;
		case DW_TAG_lexical_block:
		case DW_TAG_try_block:
		case DW_TAG_catch_block:
		case DW_TAG_namespace:
		case DW_TAG_module:
		case DW_TAG_class_type:
		case DW_TAG_structure_type:
		case DW_TAG_union_type:
		case DW_TAG_enumeration_type:
			visit_children(at, &die);
			break;
		case DW_TAG_invalid:
			note_unreadable(at.unit->object, "a DIE");
			break;
		default:
			break;
		}
	}
	if (end < 0)
		note_unreadable(at.unit->object, "a DIE");
}

static void note_missing_split(struct unit *unit)
{
	struct instance_index *index = unit->object->instances;
	const char *name = string_of(unit, &unit->die, DW_AT_dwo_name) ?:
				   string_of(unit, &unit->die, DW_AT_GNU_dwo_name);

	if (!index->error)
		index->error = pool_printf(
			unit->object->pool,
			"%s is missing, is of another build, or is in a .dwp file that libdw cannot read",
			name ?: "a .dwo file");
}

/* Of twins, first the one that the linker kept. */
static int by_start(const void *left, const void *right)
{
	const struct host_range *a = left, *b = right;

	return (a->range.start > b->range.start) - (a->range.start < b->range.start) ?:
		       a->host->folded - b->host->folded			     ?:
		       (a->host->index > b->host->index) - (a->host->index < b->host->index);
}

static void read_unit(struct unit *unit)
{
	struct position at = { .unit = unit };
	Dwarf_Addr base, start, end;
	Dwarf_Die die = unit->die;

	if (unit->is_read)
		return;
	unit->is_read = true;
	for (ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &start, &end)) > 0;)
		if (!start && !object_is_code(unit->object, unit->bias))
			at.sections_end = MAX(at.sections_end, end);
	if (unit->split &&
	    (dwarf_cu_info(unit->die.cu, NULL, NULL, NULL, &die, NULL, NULL, NULL) || !die.addr))
		note_missing_split(unit);
	else
		visit_children(at, &die);
	if (unit->nr_hosts)
		qsort(unit->hosts, unit->nr_hosts, sizeof(*unit->hosts), by_start);
	for (size_t i = 1; i < unit->nr_hosts; i++) {
		struct instance *first = unit->hosts[i - 1].host, *second = unit->hosts[i].host;

		if (first != second && first->entry == second->entry &&
		    unit->hosts[i - 1].range.start == unit->hosts[i].range.start)
			first->twin = second;
	}
}

/* The index with its units, which may have yet to be read. */
static struct instance_index *list_units(struct object *object)
{
	struct instance_index *index = object->instances;
	Dwarf_Addr bias = 0;
	Dwarf_CU *cu = NULL;
	Dwarf *dwarf;
	Dwarf_Die die;
	uint8_t type;
	int end = 0;

	if (index)
		return index;
	index = object->instances = pool_alloc(object->pool, sizeof(*index));
	dwarf = object_dwarf(object, &bias);
	while (dwarf && !(end = dwarf_get_units(dwarf, cu, &cu, NULL, &type, &die, NULL))) {
		const struct unit unit = {
			.object = object, .die = die, .bias = bias, .split = type == DW_UT_skeleton
		};

		if (!die.addr)
			note_unreadable(object, "a unit of an unknown version or type");
		if (type == DW_UT_compile || type == DW_UT_skeleton)
			*PUSH(object->pool, index->units, index->nr_units) =
				pool_copy(object->pool, &unit, sizeof(unit));
	}
	if (end < 0)
		note_unreadable(object, "a unit");
	return index;
}

bool unit_has_code_at(const struct unit *unit, uint64_t address)
{
	Dwarf_Addr base, start, end;
	Dwarf_Die die = unit->die;

	for (ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &start, &end)) > 0;)
		if (start <= address - unit->bias && address - unit->bias < end &&
		    object_is_code(unit->object, start + unit->bias))
			return true;
	return false;
}

struct unit *unit_holding(struct object *object, uint64_t address)
{
	const struct instance_index *index = list_units(object);
	struct unit *found = NULL;
	Dwarf_Die listed;

	/* .debug_aranges is the quick way, but clang leaves it out. */
	if (index->nr_units && dwarf_addrdie(dwarf_cu_getdwarf(index->units[0]->die.cu),
					     address - index->units[0]->bias, &listed))
		for (size_t i = 0; i < index->nr_units && !found; i++)
			if (index->units[i]->die.cu == listed.cu &&
			    unit_has_code_at(index->units[i], address))
				found = index->units[i];
	for (size_t i = 0; i < index->nr_units && !found; i++)
		if (unit_has_code_at(index->units[i], address))
			found = index->units[i];
	if (found)
		read_unit(found);
	return found;
}

static int by_entry(const void *left, const void *right)
{
	const struct instance *const *a = left, *const *b = right;

	return ((*a)->entry > (*b)->entry) - ((*a)->entry < (*b)->entry);
}

static int by_name(const void *left, const void *right)
{
	const struct named_instance *a = left, *b = right;

	return strcmp(a->name, b->name) ?: by_entry(&a->instance, &b->instance);
}

static void enter(struct pool *pool, struct instance_index *index, const struct instance *instance)
{
	*PUSH(pool, index->by_name, index->nr_names) =
		(struct named_instance){ instance->name, instance };
	if (instance->linkage_name)
		*PUSH(pool, index->by_name, index->nr_names) =
			(struct named_instance){ instance->linkage_name, instance };
	if (!instance->caller)
		*PUSH(pool, index->physical.items, index->physical.count) = instance;
}

const struct instance_index *object_instances(struct object *object)
{
	struct instance_index *index = list_units(object);

	if (index->is_whole)
		return index;
	index->is_whole = true;
	for (size_t u = 0; u < index->nr_units; u++) {
		read_unit(index->units[u]);
		for (size_t i = 0; i < index->units[u]->count; i++)
			enter(object->pool, index, index->units[u]->instances[i]);
	}
	if (index->nr_names) {
		qsort(index->by_name, index->nr_names, sizeof(*index->by_name), by_name);
		qsort(index->physical.items, index->physical.count, sizeof(*index->physical.items),
		      by_entry);
	}
	for (size_t i = 0; i < index->nr_names; i++)
		*PUSH(object->pool, index->named.items, index->named.count) =
			index->by_name[i].instance;
	return index;
}

/* The first place in @index whose name compares with @name as @order or greater. */
static size_t name_bound(const struct instance_index *index, const char *name, int order)
{
	size_t low = 0, high = index->nr_names;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (strcmp(index->by_name[middle].name, name) < order)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct instances instances_named(struct object *object, const char *name)
{
	const struct instance_index *index = object_instances(object);
	const size_t first = name_bound(index, name, 0), count = name_bound(index, name, 1) - first;
	const struct instances found = { count ? index->named.items + first : NULL, count };

	return found;
}

bool instance_is_folded(const struct instance *instance)
{
	const struct instance *host = instance_host(instance);
	const struct instance *first = instance_holding(host->unit, host->entry);

	return host->folded || host->twin || (first && instance_host(first)->twin);
}

bool instance_is_called(const struct instance *instance, const char *name)
{
	return equal(instance->name, name) || equal(instance->linkage_name, name);
}

/* Of folded functions, the one called @name. An assembler's DIEs for aliases have no lines. */
static const struct instance *entered_at(struct object *object, uint64_t address, const char *name)
{
	const struct instances *physical = &object_instances(object)->physical;
	const struct instance wanted = { .entry = address }, *key = &wanted, *const * found;
	const struct instance *const *first, *const *end = physical->items + physical->count;

	found = physical->count ?
			bsearch(&key, physical->items, physical->count, sizeof(key), by_entry) :
			NULL;
	if (!found || !name || instance_is_called(*found, name))
		return found ? *found : NULL;
	for (first = found; first > physical->items && first[-1]->entry == address;)
		first--;
	for (; first < end && (*first)->entry == address; first++) {
		Dwarf_Die die = (*first)->die;

		if (instance_is_called(*first, name) &&
		    dwarf_hasattr_integrate(&die, DW_AT_decl_line))
			return *first;
	}
	return *found;
}

const struct instance *instance_entered_at(struct object *object, uint64_t address)
{
	return entered_at(object, address, NULL);
}

/* gcc puts the no-ops of a patchable entry after the symbol, but before the DWARF's entry. */
const struct instance *instance_of_symbol(struct object *object, const struct symbol *symbol)
{
	const struct instance *body = entered_at(object, symbol->address, symbol->name);

	for (uint64_t padding = 1; !body && padding <= MAX_PADDING && padding < symbol->size;
	     padding++)
		body = entered_at(object, symbol->address + padding, symbol->name);
	return body;
}

bool instance_holds(const struct instance *instance, uint64_t address)
{
	for (size_t i = 0; i < instance->nr_ranges; i++)
		if (instance->ranges[i].start <= address && address < instance->ranges[i].end)
			return true;
	return false;
}

const struct instance *instance_within(const struct instance *host, uint64_t address)
{
	const struct instance *innermost = host;

	for (size_t i = host->index + 1; i < innermost->end;) {
		const struct instance *instance = host->unit->instances[i];

		if (instance->caller == innermost && instance_holds(instance, address))
			innermost = instance;
		i = instance == innermost ? i + 1 : instance->end;
	}
	return innermost;
}

const struct instance *instance_holding(const struct unit *unit, uint64_t address)
{
	const struct host_range *hosts = unit->hosts, *found = NULL;
	size_t low = 0, high = unit->nr_hosts;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (hosts[middle].range.start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	/* In assembler, one function may lie inside another. */
	while (low-- && !(found && found->range.start != hosts[low].range.start))
		if (address < hosts[low].range.end)
			found = &hosts[low];
	return found ? instance_within(found->host, address) : NULL;
}

const struct instance *instance_host(const struct instance *instance)
{
	while (instance->caller)
		instance = instance->caller;
	return instance;
}
