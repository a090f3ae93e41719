/* SPDX-License-Identifier: GPL-2.0 */
/* Runs a plan in worker processes, and answers for it whatever becomes of them. */
#ifndef HARNESS_SUPERVISOR_H
#define HARNESS_SUPERVISOR_H

#include "harness/plan.h"

/*
 * Selects, then lists or runs. Returns the exit status; after a signal, cleans up and dies of it.
 */
int supervise(struct plan *plan, const struct options *options);

#endif
