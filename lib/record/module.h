/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The fixture module in the running kernel. One process at a time has it loaded, and marks it as
 * the suite's with a parameter. A copy that somebody loaded by hand is never unloaded.
 */
#ifndef RECORD_MODULE_H
#define RECORD_MODULE_H

#include "binary/symbols.h"

#define MODULE_NAME "probetest_kmod"
#define MODULE_SYSFS "/sys/module/" MODULE_NAME

/* A function of the loaded module. */
struct loaded_symbol {
	const struct symbol *symbol;
	/* In the kernel's memory. */
	uint64_t start;
};

struct module {
	struct object *object;
	/* Without those that run only while it loads or unloads. */
	struct loaded_symbol *symbols;
	size_t count;
};

/*
 * Waits for its turn and loads @object until @pool is freed. Among the error numbers:
 *   ENOEXEC  built for another kernel		EEXIST  loaded by somebody else
 *   EPERM    the kernel takes no such module	EACCES  the kernel hides its addresses
 */
const struct module *module_load(struct pool *pool, struct object *object);
/* The part of that which waits, and which unloads a copy of ours now and when @pool is freed. */
int module_take_turn(struct pool *pool);
/* For whoever has it loaded: these take it out and put it back, and leave its kprobes defined. */
int module_remove(void);
int module_insert(struct pool *pool, const char *path);
/* Unloads a copy whose loader has died. Like every unloading, it deletes the kprobes on it. */
int module_sweep(void);

/* Where @address of the file is in memory; 0 if it is not there. */
uint64_t module_address_of(const struct module *module, uint64_t address);
/* The function that holds the memory at @address, or NULL. */
const struct loaded_symbol *module_symbol_at(const struct module *module, uint64_t address);

#endif
