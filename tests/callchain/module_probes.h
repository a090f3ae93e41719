/* SPDX-License-Identifier: GPL-2.0 */
/* Sets kprobes in the fixture module, and records them. */
#ifndef MODULE_PROBES_H
#define MODULE_PROBES_H

#include "probetest.h"

/* Like NATIVE and SCRIPT with FP, but for the kernel's part of the chains. */
extern const struct route kernel_routes[2];

/*
 * cfi_row_at(), but the no-ops that some compilers put before a function's CFI get its first row.
 */
bool padded_row_at(struct object *object, uint64_t address, struct cfi_row *row);

/* Adds a site at @address of the module's file to the batch's event @name. */
int module_probe_add(struct test *t, const struct fixture_module *module, const char *name,
		     uint64_t address, bool on_return);
/* Runs cat /proc/MODULE once under @probes, by the case's route. NULL if it failed the case. */
const struct observation *module_observe(struct test *t, const struct fixture_module *module,
					 const struct probe *const *probes);

/* Whether a location of the probe @point is on a branch that module_probe_add() keeps off. */
bool module_point_is_on_branch(struct test *t, const struct fixture_module *module,
			       const char *point);

/* The objects of the frames in a kernel chain. */
extern const char in_module[], in_kernel[];
struct pc kernel_pc(const struct module *module, uint64_t address, bool after_call);

#endif
