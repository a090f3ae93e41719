/* SPDX-License-Identifier: GPL-2.0 */
/* The routes through perf, for observe(). */
#ifndef CHECKS_PERF_RUN_H
#define CHECKS_PERF_RUN_H

#include "checks/observe.h"

const struct observation *observe_perf(struct test *t, const struct route *route,
				       const struct workload *workload);
/* Most of perf's start-up goes into the kernel's symbols. Hides them from the batch, if we may. */
int hide_kernel_symbols(struct test *t);
/* The samples in @text, which @who printed. There must be some, and nothing else. */
const struct observation *read_samples(struct pool *pool, const char *who, const char *text);

#endif
