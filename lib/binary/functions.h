/* SPDX-License-Identifier: GPL-2.0 */
/* The code that a function's name stands for, by the symbols and the DWARF together. */
#ifndef BINARY_FUNCTIONS_H
#define BINARY_FUNCTIONS_H

#include "binary/instances.h"

struct function {
	/* As in "an inlined copy". */
	const char *what;
	uint64_t start;
	/* A probe on the name would lose calls without this one. */
	bool required;
	/* NULL if only a symbol tells of it. */
	const struct instance *instance;
};

struct functions {
	struct function *items;
	size_t count;
};

/* @name may end in @VERSION or @@VERSION. A @file leaves only those that are declared in it. */
struct functions functions_named(struct pool *pool, struct object *object, const char *name,
				 const char *file);

#endif
