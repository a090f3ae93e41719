// SPDX-License-Identifier: GPL-2.0
#include "binary/resolve.h"

#include <string.h>

#include "base/text.h"
#include "binary/cfi.h"
#include "binary/source.h"

bool target_has(const struct target *target, uint64_t address)
{
	for (size_t i = 0; i < target->count; i++)
		if (target->addresses[i] == address)
			return true;
	return false;
}

const struct target *answer_target_at(const struct answer *answer, uint64_t address)
{
	const struct target *found = NULL;

	for (size_t i = 0; i < answer->count && !(found && found->required); i++)
		if (target_has(&answer->targets[i], address))
			found = &answer->targets[i];
	return found;
}

void target_add(struct pool *pool, struct target *target, uint64_t address)
{
	if (!target_has(target, address))
		*PUSH(pool, target->addresses, target->count) = address;
}

void target_add_entry(struct pool *pool, struct object *object, struct target *target,
		      uint64_t address)
{
	const struct symbol *symbol = symbol_at(object, address);

	/* The kernel moves a kprobe to the local entry by itself; a uprobe stays where it is. */
	if (!symbol || symbol->address != address || object_is_kernel(object))
		target_add(pool, target, address);
	if (symbol && symbol->address == address)
		target_add(pool, target, symbol->entry);
}

/* The functions that a name stands for: one target each, whose one address is its start. */
struct search {
	struct pool *pool;
	struct object *object;
	struct answer found;
};

/* Of several accounts of one address, the first stands. */
static void note(struct search *search, uint64_t start, const struct instance *instance,
		 const char *what, bool required)
{
	const char *file = search->found.place.file;
	struct target *target;

	if (file && !(instance && file_is_named(instance_declared(instance).file, file)))
		return;
	for (size_t i = 0; i < search->found.count; i++) {
		target = &search->found.targets[i];
		if (*target->addresses == start && (target->instance == instance || !instance))
			return;
	}
	target = PUSH(search->pool, search->found.targets, search->found.count);
	*target = (struct target){ .what = what, .required = required, .instance = instance };
	target_add(search->pool, target, start);
}

static const char *kind_of(const struct symbol *symbol, const struct instance *instance)
{
	if (symbol->type == STT_GNU_IFUNC)
		return "an IFUNC's resolver";
	if (symbol->type != STT_FUNC)
		return "a label";
	if (strchr(symbol->name, '.'))
		return "a piece or clone by its symbol";
	if (symbol->superseded)
		return "an old version";
	if (instance && !equal(instance->name, symbol->name) &&
	    !equal(instance->linkage_name, symbol->name))
		return "an alias";
	return "the function";
}

static void note_symbols(struct search *search, const char *name)
{
	const size_t len = strcspn(name, "@"), ats = strspn(name + len, "@");
	const char *bare = pool_strndup(search->pool, name, len);
	const struct symbol *const *symbols = symbols_starting(search->pool, search->object, bare);

	for (; *symbols && equal((*symbols)->name, bare); symbols++) {
		const struct symbol *symbol = *symbols;
		const struct instance *instance =
			instance_entered_at(search->object, symbol->address);
		const char *what = kind_of(symbol, instance);

		if (!object_is_code(search->object, symbol->address) ||
		    (ats && !equal(symbol->version, name + len + ats)) ||
		    (ats > 1 && symbol->superseded))
			continue;
		/* An alias is declared nowhere, so no file is sure to have it. */
		note(search, symbol->address, instance, what,
		     symbol->type == STT_FUNC && (ats || !symbol->superseded) &&
			     !(search->found.place.file && equal(what, "an alias")));
	}
}

static void note_instance(struct search *search, const struct instance *instance, bool required)
{
	const struct symbol *symbol = symbol_at(search->object, instance->entry);
	const char *suffix = symbol ? strchr(symbol->name, '.') : NULL;

	if (instance->caller)
		note(search, instance->entry, instance, "an inlined copy",
		     required && instance->nr_ranges);
	else if (suffix && strstr(suffix, ".part"))
		note(search, instance->entry, instance, "a .part piece", false);
	else
		note(search, instance->entry, instance, suffix ? "a clone" : "the function",
		     required);
}

/* An alias names the function's other copies too, though nobody is bound to know that. */
static void note_copies(struct search *search, const struct instance *body)
{
	const struct instances copies = instances_named(search->pool, search->object, body->name);

	for (size_t i = 0; i < copies.count; i++)
		if (same_function(copies.items[i], body))
			note_instance(search, copies.items[i], false);
}

/* Without DWARF, only its name says that a symbol is a clone. */
static void note_clone_symbols(struct search *search, const char *name)
{
	const char *stem = pool_printf(search->pool, "%s.", name);
	const struct symbol *const *symbols = symbols_starting(search->pool, search->object, stem);

	for (; *symbols; symbols++)
		if (!strstr((*symbols)->name, ".cold"))
			note(search, (*symbols)->address, NULL, "a clone", false);
}

static void find_functions(struct search *search, const char *name)
{
	const struct instances named = instances_named(search->pool, search->object, name);
	size_t nr_symbols;

	note_symbols(search, name);
	nr_symbols = search->found.count;
	for (size_t i = 0; i < named.count; i++)
		note_instance(search, named.items[i], true);
	for (size_t i = 0; i < nr_symbols && !strchr(name, '.'); i++)
		if (search->found.targets[i].instance)
			note_copies(search, search->found.targets[i].instance);
	note_clone_symbols(search, name);
}

static bool is_inlined(const struct target *function)
{
	return function->instance && function->instance->caller;
}

/* Whether the file shows that an instruction starts at @address. */
static bool starts_instruction(struct object *object, const struct target *function,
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

static bool is_inside(struct object *object, const struct target *function, uint64_t address)
{
	const struct symbol *symbol = symbol_at(object, *function->addresses);

	if (symbol)
		return symbol == symbol_at(object, address) && object_is_code(object, address);
	return function->instance && instance_holds(instance_host(function->instance), address);
}

static void resolve_function(struct pool *pool, struct object *object,
			     const struct answer *functions, struct answer *answer)
{
	const uint64_t offset = answer->place.number;
	bool doubtful = false;

	answer->what = answer->place.form == PLACE_RETURN ? "the return of an inlined function" :
							    "an offset past the function's end";
	for (size_t i = 0; i < functions->count; i++) {
		struct target target = functions->targets[i];
		const uint64_t address = *target.addresses + offset;

		if (answer->place.form == PLACE_RETURN && is_inlined(&target))
			continue;
		if (offset && !is_inside(object, &target, address)) {
			doubtful = true;
			continue;
		}
		/* An inlined copy is not one run of bytes, so an offset into it means little. */
		if (offset && is_inlined(&target))
			target.required = false;
		doubtful |= offset && !starts_instruction(object, &target, address);
		target.addresses = NULL;
		target.count = 0;
		if (offset)
			target_add(pool, &target, address);
		else
			target_add_entry(pool, object, &target, address);
		*PUSH(pool, answer->targets, answer->count) = target;
		if (answer->duty < (target.required ? MUST_ACCEPT : MAY_REFUSE)) {
			answer->duty = target.required ? MUST_ACCEPT : MAY_REFUSE;
			answer->what = target.what;
		}
	}
	if (doubtful && answer->duty == MUST_ACCEPT)
		answer->duty = MAY_REFUSE;
}

const struct answer *resolve(struct pool *pool, struct object *object, const char *text)
{
	struct answer *answer = pool_alloc(pool, sizeof(*answer));
	struct search search = { .pool = pool, .object = object };

	if (place_parse(pool, text, &answer->place))
		return NULL;
	search.found.place = answer->place;
	if (answer->place.function)
		find_functions(&search, answer->place.function);
	if (answer->place.function && !search.found.count)
		answer->what = answer->place.file ? "a function that no file of that name has" :
						    "a function that has no code here";
	else if (answer->place.form == PLACE_LINE && (answer->place.number || !search.found.count))
		resolve_line(pool, object, &search.found, answer);
	else
		resolve_function(pool, object, &search.found, answer);
	/* Without DWARF there are no lines, though line 0 can only be the entry. */
	if (answer->place.form == PLACE_LINE && answer->count && !answer->targets->instance)
		answer->duty = MAY_REFUSE;
	return answer;
}
