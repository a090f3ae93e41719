/* SPDX-License-Identifier: GPL-2.0 */
/* The code symbols of an object: its own, its debug file's, and its dynamic ones. */
#ifndef BINARY_SYMBOLS_H
#define BINARY_SYMBOLS_H

#include "binary/object.h"

/* Room for the no-ops that -fpatchable-function-entry puts after a symbol. */
#define MAX_PADDING 32

struct symbol {
	/* Without the version. */
	const char *name;
	/* NULL if it has none. */
	const char *version;
	uint64_t address, size;
	/* Where calls arrive, which on ppc64 is past @address. */
	uint64_t entry;
	/* STT_FUNC, STT_GNU_IFUNC, or STT_NOTYPE for a label. */
	uint8_t type;
	bool local, exported;
	/* A version that only old programs bind to: NAME@VERSION, not NAME@@VERSION. */
	bool superseded;
	/* .symtab has the version in the name, as the assembler's .symver leaves it. */
	bool tagged;
};

/* By address; at one address, the best-known name first. */
struct symbol_table {
	struct symbol *symbols;
	size_t count;
};

const struct symbol_table *object_symbols(struct object *object);
/* The function that holds @address, by its best-known name; or NULL. */
const struct symbol *symbol_at(struct object *object, uint64_t address);
/* As in "leaf+0x4", demangled. */
const char *address_text(struct pool *pool, struct object *object, uint64_t address);
/* The next name of the same function, or NULL. */
const struct symbol *symbol_next_alias(struct object *object, const struct symbol *symbol);
/*
 * The functions called @name, one symbol for each address. NAME@VERSION and NAME@@VERSION ask
 * for a version; a bare name leaves out superseded versions, unless there is no other.
 */
struct symbol_table symbols_named(struct pool *pool, struct object *object, const char *name);
/* Every symbol whose name starts with @prefix, by name and then address; ends in NULL. */
const struct symbol *const *symbols_starting(struct pool *pool, struct object *object,
					     const char *prefix);
/* The one function called @name; an error if there is none, or several. */
const struct symbol *symbol_find(struct object *object, const char *name);
/* nearest_name() among all of them. */
const char *nearest_symbol(struct pool *pool, struct object *object, const char *name);

#endif
