/* SPDX-License-Identifier: GPL-2.0 */
/* Whether the fixtures of an installed tree are still as they were built. */
#ifndef RUN_INTEGRITY_H
#define RUN_INTEGRITY_H

#include "run/plan.h"

/* Leaves out the rows that no case of @plan uses: in an emulated guest, all would take seconds. */
int integrity_check(struct pool *pool, const struct plan *plan);

#endif
