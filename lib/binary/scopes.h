/* SPDX-License-Identifier: GPL-2.0 */
/* What the DWARF says of one address: the functions that it is in, and their lines. */
#ifndef BINARY_SCOPES_H
#define BINARY_SCOPES_H

#include "binary/object.h"

struct scope {
	/* Any of these may be NULL. */
	const char *name, *linkage_name, *file;
	unsigned int line;
};

/* Inlined functions from the innermost out, then the physical one. Empty without DWARF. */
struct scopes {
	uint64_t address;
	struct scope *items;
	size_t count;
	/* They come from a .dwo file. */
	bool split;
};

const struct scopes *scopes_at(struct object *object, uint64_t address);

/* Whether the file has DWARF, but libdw finds no unit for @address by itself. */
bool aranges_lack(const struct object *object, uint64_t address);

/* Whether a row of the line table, and so an instruction, starts at @address. */
bool starts_line_row(struct object *object, uint64_t address);

#endif
