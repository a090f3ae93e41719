/* SPDX-License-Identifier: GPL-2.0 */
/* Lists the places that an object has. */
#ifndef BINARY_CENSUS_H
#define BINARY_CENSUS_H

#include "base/text.h"
#include "binary/resolve.h"

/* Sorted, each once: the function symbols and, unless @exported_only, the DWARF's names too. */
struct strings census_functions(struct pool *pool, struct object *object, bool exported_only);
/* The last line, counted from its own, on which a statement of the answer's function begins. */
unsigned int census_last_line(const struct answer *function);
/* Keeps @count of @places, in their order. Only a place's text decides how likely it is to stay. */
void census_sample(struct strings *places, size_t count);

#endif
