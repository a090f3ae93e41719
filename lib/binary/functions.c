// SPDX-License-Identifier: GPL-2.0
#include "binary/functions.h"

#include <string.h>

#include "base/text.h"
#include "binary/demangle.h"
#include "binary/source.h"
#include "binary/spellings.h"
#include "binary/symbols.h"

struct search {
	struct pool *pool;
	struct object *object;
	const char *file;
	struct functions found;
};

/* Of several accounts of one function, the first stands. */
static void note(struct search *search, uint64_t start, const struct instance *instance,
		 enum code_kind kind, bool required)
{
	struct functions *found = &search->found;

	if (search->file &&
	    !(instance && file_is_named(instance_declared(instance).file, search->file)))
		return;
	for (size_t i = 0; i < found->count; i++)
		if (found->items[i].start == start &&
		    (found->items[i].instance == instance || !instance))
			return;
	*PUSH(search->pool, found->items, found->count) =
		(struct function){ kind, start, required, instance };
}

/* Go numbers functions as gcc does clones, but has that name in the DWARF too. */
static enum piece piece_in(const struct symbol *symbol, const struct instance *instance)
{
	if (!symbol || (instance && instance_is_called(instance, symbol->name)))
		return PIECE_NONE;
	return piece_of(symbol->name);
}

static enum code_kind kind_of(const struct symbol *symbol, const struct instance *instance)
{
	if (symbol->type == STT_GNU_IFUNC)
		return CODE_IFUNC;
	if (symbol->type != STT_FUNC)
		return CODE_LABEL;
	if (piece_in(symbol, instance))
		return CODE_PIECE_SYMBOL;
	if (symbol->superseded)
		return CODE_OLD_VERSION;
	if (instance && !instance_is_called(instance, symbol->name))
		return CODE_ALIAS;
	return CODE_FUNCTION;
}

static void note_symbols(struct search *search, const char *name)
{
	const size_t len = strcspn(name, "@"), ats = strspn(name + len, "@");
	const char *bare = pool_strndup(search->pool, name, len);
	const struct symbol *const *symbols = symbols_starting(search->pool, search->object, bare);

	for (; *symbols && equal((*symbols)->name, bare); symbols++) {
		const struct symbol *symbol = *symbols;
		const struct instance *instance = instance_of_symbol(search->object, symbol);
		const enum code_kind kind = kind_of(symbol, instance);

		if (!object_is_code(search->object, symbol->address) ||
		    (ats && !equal(symbol->version, name + len + ats)) ||
		    (ats > 1 && symbol->superseded))
			continue;
		/* An alias is declared nowhere, so no file is sure to have it. */
		note(search, symbol->address, instance, kind,
		     symbol->type == STT_FUNC && (ats || !symbol->superseded) &&
			     !(search->file && kind == CODE_ALIAS));
	}
}

static void note_instance(struct search *search, const struct instance *instance, bool required)
{
	const struct symbol *symbol = symbol_at(search->object, instance->entry);
	const enum piece piece = piece_in(symbol, instance);
	const uint64_t start = symbol && instance_of_symbol(search->object, symbol) == instance ?
				       symbol->address :
				       instance->entry;

	/* When gcc inlines a .part again, it calls that from the function's own first line. */
	if (instance->caller && same_line(instance_called(instance), instance_declared(instance)))
		note(search, instance->entry, instance, CODE_INLINED_PART, false);
	else if (instance->caller)
		note(search, instance->entry, instance, CODE_INLINED,
		     required && instance->nr_ranges);
	else if (piece >= PIECE_PART)
		note(search, start, instance, CODE_PART, false);
	else
		note(search, start, instance, piece ? CODE_CLONE : CODE_FUNCTION, required);
}

/* An alias names the function's other copies too, though nobody is bound to know that. */
static void note_copies(struct search *search, const struct instance *body)
{
	const struct instances copies = instances_named(search->object, body->name);

	for (size_t i = 0; i < copies.count; i++)
		if (same_function(copies.items[i], body))
			note_instance(search, copies.items[i], false);
}

/*
 * Without DWARF, only its name says that a symbol is a clone. The versions that target_clones makes
 * are named for processors, and NAME.resolver chooses one.
 */
static void note_clone_symbols(struct search *search, const char *name)
{
	struct pool *pool = search->pool;
	const char *stem = pool_printf(pool, "%s.", name);
	const struct symbol *const *symbols = symbols_starting(pool, search->object, stem);
	const struct symbol *resolver = NULL;

	for (size_t i = 0; symbols[i]; i++)
		if (equal(symbols[i]->name + strlen(stem), "resolver"))
			resolver = symbols[i];
	for (; *symbols; symbols++) {
		const struct symbol *symbol = *symbols;
		const struct instance *body = instance_of_symbol(search->object, symbol);
		const char *suffix = symbol->name + strlen(name);

		if (piece_of(suffix) < PIECE_OUTLINED &&
		    (resolver ? symbol->address != resolver->address :
				clone_suffix(suffix) == suffix) &&
		    !(body && instance_is_called(body, symbol->name)))
			note(search, symbol->address, NULL, CODE_CLONE, false);
	}
	search->found.versioned |= !!resolver;
}

static void note_named(struct search *search, const char *name)
{
	const struct instances named = instances_named(search->object, name);
	const size_t first = search->found.count;
	size_t end;

	note_symbols(search, name);
	end = search->found.count;
	for (size_t i = 0; i < named.count; i++)
		note_instance(search, named.items[i], true);
	for (size_t i = first; i < end; i++)
		if (search->found.items[i].instance &&
		    search->found.items[i].kind != CODE_PIECE_SYMBOL)
			note_copies(search, search->found.items[i].instance);
	note_clone_symbols(search, name);
}

struct functions functions_named(struct pool *pool, struct object *object, const char *name,
				 const char *file)
{
	const struct strings mangled = names_spelled(pool, object, name);
	struct search search = { .pool = pool, .object = object, .file = file };
	size_t nr_literal;

	note_named(&search, name);
	nr_literal = search.found.count;
	for (size_t i = 0; i < mangled.count; i++)
		note_named(&search, mangled.items[i]);
	/* Another demangler spells them otherwise, and then the name means only the first ones. */
	for (size_t i = nr_literal; nr_literal && i < search.found.count; i++)
		search.found.items[i].required = false;
	search.found.demangled = !nr_literal && search.found.count;
	return search.found;
}
