/* SPDX-License-Identifier: GPL-2.0 */
/* Runs a plan in worker processes, and answers for it whatever becomes of them. */
#ifndef RUN_SUPERVISOR_H
#define RUN_SUPERVISOR_H

#include "run/plan.h"

/*
 * Selects, then lists or runs. Returns the exit status; after a signal, cleans up and dies of it.
 */
int supervise(struct plan *plan, const struct options *options);

#endif
