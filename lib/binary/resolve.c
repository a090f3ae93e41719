// SPDX-License-Identifier: GPL-2.0
#include "binary/resolve.h"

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

static void add_target(struct pool *pool, struct object *object, const struct function *function,
		       struct answer *answer)
{
	const uint64_t offset = answer->place.number;
	struct target *target = PUSH(pool, answer->targets, answer->count);

	/* An inlined copy is not one run of bytes, so an offset into it means little. */
	*target = (struct target){
		.what = function->what,
		.required = function->required && !(offset && is_inlined(function)),
		.instance = function->instance,
	};
	if (offset)
		target_add(pool, target, function->start + offset);
	else
		target_add_entry(pool, object, target, function->start);
	/* Past the padding of a patchable entry. */
	if (!offset && function->instance && function->instance->entry != function->start &&
	    answer->place.form != PLACE_RETURN)
		target_add(pool, target, function->instance->entry);
	if (answer->duty < (target->required ? MUST_ACCEPT : MAY_REFUSE)) {
		answer->duty = target->required ? MUST_ACCEPT : MAY_REFUSE;
		answer->what = target->what;
	}
}

/* An entry, a return or an offset. */
static void resolve_function(struct pool *pool, struct object *object,
			     const struct functions *functions, struct answer *answer)
{
	const uint64_t offset = answer->place.number;
	bool doubtful = false;

	answer->what = offset ? "an offset far past the function's end" :
				"the return of an inlined function";
	for (size_t i = 0; i < functions->count; i++) {
		const struct function *function = &functions->items[i];
		const uint64_t address = function->start + offset;

		if (answer->place.form == PLACE_RETURN && is_inlined(function))
			continue;
		if (offset && !is_inside(object, function, address)) {
			if (!answer->count && is_inside(object, function, address - 1))
				answer->what = "the first offset past the function's end";
			doubtful = true;
			continue;
		}
		add_target(pool, object, function, answer);
		doubtful |= offset && !starts_instruction(object, function, address);
		/* Without DWARF there are no lines, though line 0 could only be the entry. */
		doubtful |= answer->place.form == PLACE_LINE && !function->instance;
	}
	if (doubtful && answer->duty == MUST_ACCEPT)
		answer->duty = MAY_REFUSE;
}

const struct answer *resolve(struct pool *pool, struct object *object, const char *text)
{
	struct answer *answer = pool_alloc(pool, sizeof(*answer));
	const struct place *place = &answer->place;
	struct functions functions = { 0 };

	if (place_parse(pool, text, &answer->place))
		return NULL;
	if (place->function)
		functions = functions_named(pool, object, place->function, place->file);
	if (place->function && !functions.count)
		answer->what = place->file ? "a function that no file of that name has" :
					     "a function that has no code here";
	else if (place->form == PLACE_LINE && (place->number || !place->function))
		resolve_line(pool, object, &functions, answer);
	else
		resolve_function(pool, object, &functions, answer);
	return answer;
}
