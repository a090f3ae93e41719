/* SPDX-License-Identifier: GPL-2.0 */
/* Source lines: where functions are declared and called, and where statements begin. */
#ifndef BINARY_SOURCE_H
#define BINARY_SOURCE_H

#include "binary/instances.h"

/* A row of the line table that has is_stmt set. */
struct statement {
	uint64_t address;
	struct source_line source;
};

/* By address, and at one address in the table's order. Discarded code has none. */
struct statements {
	struct statement *items;
	size_t count;
	/* The unit's file table. */
	const char **files;
	size_t nr_files;
};

const struct statements *unit_statements(struct unit *unit);
/* The row, a statement or not, that gives the code at @address its line. False if there is none. */
bool row_at(struct unit *unit, uint64_t address, struct statement *row);
/* The function whose lines the compiler has outlined as @instance; for any other, itself. */
const struct instance *instance_source(const struct instance *instance);
/* The last line on which a statement of its own begins, or 0 if it has no first line. */
unsigned int instance_last_line(const struct instance *instance);
struct source_line instance_declared(const struct instance *instance);
/* Where an inlined copy is called. */
struct source_line instance_called(const struct instance *instance);
bool same_line(struct source_line a, struct source_line b);
/* Whether both are copies of one function of the source. */
bool same_function(const struct instance *a, const struct instance *b);
/* Whether @name, as a user gave it, is @path or some whole last components of it. */
bool file_is_named(const char *path, const char *name);

/*
 * The copy of the function in whose text @statement is, or NULL. Compilers let a statement begin
 * just outside its copy's code; @certain tells whether this one is inside.
 */
const struct instance *statement_owner(const struct unit *unit, const struct statement *statement,
				       bool *certain);
/* Whether another line begins at the same address. A function's entry begins its first line. */
bool statement_is_shared(struct unit *unit, const struct statement *statement);

#endif
