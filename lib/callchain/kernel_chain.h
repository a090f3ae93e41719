/* SPDX-License-Identifier: GPL-2.0 */
/* Records kprobes in the fixture module, and compares their chains with its self-report. */
#ifndef CALLCHAIN_KERNEL_CHAIN_H
#define CALLCHAIN_KERNEL_CHAIN_H

#include "binary/cfi.h"
#include "fixture/module.h"
#include "observe/observe.h"

/* Like NATIVE and SCRIPT with FP, but for the kernel's part of the chains. */
extern const struct route kernel_routes[2];

/*
 * cfi_row_at(), but the no-ops that some compilers put before a function's CFI get its first row.
 */
bool padded_row_at(struct object *object, uint64_t address, struct cfi_row *row);

/* Adds a site at @address of the module's file to the batch's event @name. */
int module_probe_add(struct test *t, const struct fixture_module *module, const char *name,
		     uint64_t address, bool on_return);
/* Runs the workload once under @probes, by the case's route. NULL if it failed the case. */
const struct observation *module_observe(struct test *t, const struct fixture_module *module,
					 const struct probe *const *probes);

/* Whether a location of the probe @point is on a branch that module_probe_add() keeps off. */
bool module_point_is_on_branch(struct test *t, const struct fixture_module *module,
			       const char *point);

struct kprobe_hit {
	const struct reported_hit *reported;
	/* Where in the file the probe may have been. A return probe has none. */
	const uint64_t *sites;
	size_t nr_sites;
	/* A return probe waits in some caller. */
	bool beneath_return_probe;
};

/* @seen starts at one of the sites, in the reported function, and goes on with its callers. */
bool expect_kernel_chain(struct test *t, const struct fixture_module *module,
			 const struct kprobe_hit *hit, const struct chain *seen);

#endif
