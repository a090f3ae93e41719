/* SPDX-License-Identifier: GPL-2.0 */
/* The code that a function's name stands for, by the symbols and the DWARF together. */
#ifndef BINARY_FUNCTIONS_H
#define BINARY_FUNCTIONS_H

#include "binary/instances.h"

/* What a probe point, or one of its locations, turns out to be. */
enum code_kind {
	CODE_FUNCTION,
	CODE_ALIAS,
	CODE_CLONE,
	CODE_INLINED,
	CODE_PART,
	CODE_INLINED_PART,
	/* A clone, a .part or a .cold piece that was asked for by its own symbol. */
	CODE_PIECE_SYMBOL,
	CODE_OLD_VERSION,
	CODE_IFUNC,
	CODE_LABEL,
	CODE_LINE,
	CODE_INLINED_LINE,
	/* Only of a point as a whole. */
	CODE_OWN_LINE,
	CODE_SHARED_LINE,
	/* Why a point has no location. */
	CODE_NO_STATEMENT,
	CODE_FOREIGN_LINE,
	CODE_NO_FUNCTION,
	CODE_NOT_IN_FILE,
	CODE_AT_END,
	CODE_PAST_END,
	CODE_INLINED_RETURN,
};

struct function {
	enum code_kind kind;
	uint64_t start;
	/* A probe on the name would lose calls without this one. */
	bool required;
	/* NULL if only a symbol tells of it. */
	const struct instance *instance;
};

struct functions {
	struct function *items;
	size_t count;
	/* The name is in neither the symbols nor the DWARF, but a demangler makes it of theirs. */
	bool demangled;
	/*
	 * The compiler has made versions of it for several processors. They are among the @items.
	 */
	bool versioned;
};

/*
 * @name may end in @VERSION or @@VERSION, or be demangled. A @file leaves only those that are
 * declared in it.
 */
struct functions functions_named(struct pool *pool, struct object *object, const char *name,
				 const char *file);

#endif
