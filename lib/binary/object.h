/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An ELF file together with its debug file. An "address" here is the one that nm prints (for a
 * relocatable file, the one that libdwfl lays it out at); an "offset" is a position in the file.
 */
#ifndef BINARY_OBJECT_H
#define BINARY_OBJECT_H

#include <elfutils/libdwfl.h>

#include "arch/arch.h"
#include "base/pool.h"

struct object {
	/* Owns the object and all that is looked up in it. */
	struct pool *pool;
	const char *path;
	/* Still this file, when the path is not. */
	int fd;
	Dwfl_Module *module;
	Elf *elf;
	GElf_Ehdr header;
	/* NULL if we do not know it. */
	const struct arch *arch;

	/* Filled in when first needed. */
	struct symbol_table *symbols;
	const struct symbol **symbols_by_name;
	struct spelling_index *spellings;
	void *scopes;
	struct instance_index *instances;
	struct code_sections *code;
	const char *tags;
	bool files_are_readable;
};

/* Refuses what is not ELF, or is cut short. */
struct object *object_open(struct pool *pool, const char *path);

/* Opens each file once. Start with { .pool = pool }. */
struct objects {
	struct pool *pool;
	struct opened {
		const char *path;
		struct object *object;
	} * opened;
	size_t count;
};

struct object *objects_get(struct objects *objects, const char *path);

/* Both go by the PT_LOAD segment that holds the byte, and fail if there is none. */
int object_offset_of(const struct object *object, uint64_t address, uint64_t *offset);
int object_address_of(const struct object *object, uint64_t offset, uint64_t *address);
/* Whether its code is further from its place in the file than its start is, as lld has it. */
bool object_has_shifted_code(const struct object *object);
/* The file's @size bytes at @offset, or NULL. */
const void *object_bytes(const struct object *object, uint64_t offset, size_t size);
/* In the file itself, not in its debug file; NULL if there is none. */
Elf_Scn *object_section(const struct object *object, const char *name);
/* The name of the executable section that holds @address, or NULL. */
const char *object_code_section(struct object *object, uint64_t address);
/* The lowest address of those sections. */
uint64_t object_code_start(struct object *object);
/* Whether no executable section comes before .text. */
bool object_has_text_first(struct object *object);
bool object_is_code(struct object *object, uint64_t address);
/* object_code_section(), or ".plt", which on ppc64 is data. */
const char *object_section_at(struct object *object, uint64_t address);
/* Whether it is a vmlinux or a module, where probes are set by symbol and not by offset. */
bool object_is_kernel(const struct object *object);
/* The name that a kernel module is loaded under; NULL for any other file. */
const char *object_module_name(const struct object *object);
/* The path of the dynamic loader that it asks for, or NULL. */
const char *object_interpreter(const struct object *object);
/*
 * What to add to the addresses in @holder, a file that describes @object. libdwfl has @assumed that
 * code moves with the first segment, but patchelf changes that one and leaves the code in place.
 */
uint64_t object_bias(const struct object *object, Elf *holder, uint64_t assumed);
/* NULL if there is none. Add @bias to DWARF's addresses. */
Dwarf *object_dwarf(const struct object *object, Dwarf_Addr *bias);

#endif
