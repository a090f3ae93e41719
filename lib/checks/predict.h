/* SPDX-License-Identifier: GPL-2.0 */
/* Which frames of a true stack a frame-pointer walk must show; docs/backtraces.md has the rule. */
#ifndef CHECKS_PREDICT_H
#define CHECKS_PREDICT_H

#include "checks/judge.h"

/*
 * What a chain by @route should be, given the @truth. For frame pointers, @why (if not NULL) gets
 * a line on each frame that cannot show. NULL after it has failed or skipped the case.
 */
const struct expectation *predict(struct test *t, const struct route *route,
				  const struct expectation *truth, struct text *why);
/* 1 if this kernel makes the @repair, 0 if not, and -1 after failing the case. Found by trying. */
int kernel_repairs(struct test *t, const struct entry_repair *repair);

#endif
