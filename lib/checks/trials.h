/* SPDX-License-Identifier: GPL-2.0 */
/* What this kernel and machine do, found by trying, once for the whole run. */
#ifndef CHECKS_TRIALS_H
#define CHECKS_TRIALS_H

#include "checks/route.h"

/* These three return 1 for yes, 0 for no, and -1 after failing the case. */
int kernel_repairs(struct test *t, const struct entry_repair *repair);
/* Whether the kernel's chains have a user part at all. */
int kernel_walks(struct test *t);
/* Whether a probed instruction still writes a saved register. Only for an arch with that hook. */
int kernel_keeps_writes(struct test *t);

/* False after skipping or failing the case. Only arch.old_kernels_do_not_walk allows the skip. */
bool route_has_chains(struct test *t, const struct route *route);
/*
 * False for a branch, on a machine that gets lost when it single-steps one, as QEMU 7.2 does for
 * s390x. That trial uses ptrace, so no fault of uprobes can bring it about. False too where the
 * kernel would lose the instruction's result, which kernel.saved-register reports.
 */
bool can_be_probed(struct test *t, const struct object *object, uint64_t address);
/* The same trial for a comparison. False after skipping the case. */
bool steps_comparisons(struct test *t);

#endif
