/* SPDX-License-Identifier: GPL-2.0 */
/* What a run comes to, on standard error. Every case of the plan must have its verdict. */
#ifndef RUN_SUMMARY_H
#define RUN_SUMMARY_H

#include "run/rules.h"

/* Failures by cause, changes since the baseline, known faults and skips, as comment lines. */
void summary_print(struct pool *pool, const struct plan *plan, const struct rules *rules);
/* A known-faults entry for each key that failed a case and has none. */
void summary_suggest(struct pool *pool, const struct plan *plan);

#endif
