/* SPDX-License-Identifier: GPL-2.0 */
/* An index of every copy of every function that an object's DWARF describes. */
#ifndef BINARY_INSTANCES_H
#define BINARY_INSTANCES_H

#include "binary/symbols.h"

struct range {
	uint64_t start, end;
};

/* Paths have no `.` or `..` in them. If the DWARF does not tell, @file is NULL or @line is 0. */
struct source_line {
	const char *file;
	unsigned int line;
};

/* A function's body, one of its clones, or one inlined copy. Discarded code has none. */
struct instance {
	const char *name;
	/* NULL unless it differs from @name. */
	const char *linkage_name;
	uint64_t entry;
	/* None is empty, so a copy that was optimised to nothing has none. */
	struct range *ranges;
	size_t nr_ranges;
	/* What it is inlined into, or NULL. */
	const struct instance *caller;
	/* The next function of its unit that the linker has folded into the same code, or NULL. */
	const struct instance *twin;
	/* The linker has erased its addresses in favour of a twin's, so they are its symbol's. */
	bool folded;
	struct unit *unit;
	/* In the unit's instances: its own place, and the end of those that are inside it. */
	size_t index, end;
	Dwarf_Die die;
	/* Read these through source.h. */
	struct source_line declared, called;
	bool has_lines;
	const struct instance *source;
};

struct instances {
	const struct instance **items;
	size_t count;
};

/* A compilation unit. */
struct unit {
	struct object *object;
	/* The one with the line table: under split DWARF, the skeleton. */
	Dwarf_Die die;
	uint64_t bias;
	bool split;
	/* Each comes before those that are inlined into it. */
	struct instance **instances;
	size_t count;
	/* The names of the functions, inlined ones too, that have a copy in discarded code. */
	const char **discarded;
	size_t nr_discarded;
	/* See source.h. */
	struct statements *statements;
	/* Its DIEs have been read. */
	bool is_read;
	/* The ranges of the functions that are not inlined, by start. */
	struct host_range *hosts;
	size_t nr_hosts;
	/*
	 * Linkers leave the addresses of discarded code at or near 0, from where they may reach
	 * live code. These are the discarded copies that do, each with the range of its physical
	 * function.
	 */
	struct instances overlapping;
	/* No discarded code of the unit has an address past this. */
	uint64_t discarded_end;
};

struct named_instance {
	const char *name;
	const struct instance *instance;
};

struct instance_index {
	/* None without DWARF. */
	struct unit **units;
	size_t nr_units;
	struct named_instance *by_name;
	/* The instances of @by_name alone, in its order. */
	struct instances named;
	size_t nr_names;
	/* Those that are not inlined, by entry. */
	struct instances physical;
	/* The first thing that could not be read, or NULL: see readable.h. */
	const char *error;
	/* Every unit has been read, and the names and entries are in order. */
	bool is_whole;
};

/* Reads all of the DWARF on the first call. */
const struct instance_index *object_instances(struct object *object);
bool unit_has_code_at(const struct unit *unit, uint64_t address);
/* The unit that has code at @address, or NULL. Reads only that one. */
struct unit *unit_holding(struct object *object, uint64_t address);
/* Keeps libdw's last error, as the reason that @what of @object could not be read. */
void note_unreadable(struct object *object, const char *what);
/* By name or linkage name. The list is part of the index. */
struct instances instances_named(struct object *object, const char *name);
/* The function that is entered at @address and is not inlined, or NULL. */
const struct instance *instance_entered_at(struct object *object, uint64_t address);
/* The one of those that @symbol stands for, or NULL. */
const struct instance *instance_of_symbol(struct object *object, const struct symbol *symbol);
/* Whether it is part of a function that the linker has given the same code as another. */
bool instance_is_folded(const struct instance *instance);
/* By its name or its linkage name. */
bool instance_is_called(const struct instance *instance, const char *name);
/* The innermost instance of @unit that holds @address, or NULL. */
const struct instance *instance_holding(const struct unit *unit, uint64_t address);
/* The same in the physical function @host, which is the answer if nothing inlined in it is. */
const struct instance *instance_within(const struct instance *host, uint64_t address);
bool instance_holds(const struct instance *instance, uint64_t address);
/* The physical function that it is part of, which may be itself. */
const struct instance *instance_host(const struct instance *instance);

#endif
