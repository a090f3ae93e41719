/* SPDX-License-Identifier: GPL-2.0 */
/* The variables that the DWARF has in scope at an address, and where it says that they are. */
#ifndef BINARY_VARIABLES_H
#define BINARY_VARIABLES_H

#include "binary/instances.h"

enum storage {
	NO_LOCATION,
	/* Anything but the four below, which are all that a probe can fetch. */
	COMPUTED,
	IN_REGISTER,
	/* At a fixed distance from a register, or from the frame base. */
	IN_FRAME,
	AT_FIXED_ADDRESS,
	CONSTANT,
};

enum owner {
	OF_FUNCTION,
	/* Of what the function is inlined into, or of what is inlined into it there. */
	OF_NEIGHBOUR,
	OF_UNIT,
};

struct variable {
	const char *name;
	/*
	 * As in "struct point*" or "int[]", without qualifiers. NULL if a function is part of it.
	 */
	const char *type;
	enum storage storage;
	/* For IN_REGISTER and IN_FRAME: DWARF's number of the register, or -1; and the distance. */
	int base;
	int64_t offset;
	enum owner owner;
	bool parameter;
	/* Three forms of COMPUTED. A place in the frame holds its address. */
	bool indirect;
	/* It is cut into pieces, each of which is a register. */
	bool in_registers;
	/* It is in a floating-point or vector register. */
	bool in_float_register;
	/* It is found from a frame base that is a register, and this is the function's entry. */
	bool frame_is_unbuilt;
	/* It is found from a frame base that is the CFA, so only with the CFI. */
	bool cfa_based;
	/* It is, or points to, a structure whose bit fields are described as in DWARF 5. */
	bool has_data_bit_offset;
	/* Where its location list has an entry; with a single location, its scope. */
	struct range *ranges;
	size_t nr_ranges;
};

/* Those of outer scopes come first. */
struct variables {
	struct variable *items;
	size_t count;
	/* There are more, without names: clang describes string literals so. */
	bool has_unnamed;
};

struct variables variables_at(struct pool *pool, const struct instance *function, uint64_t address);
/* What @name means in the function's text, or NULL. */
const struct variable *variable_named(const struct variables *variables, const char *name);
bool variable_can_be_fetched(const struct variable *variable);

#endif
