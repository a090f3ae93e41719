/* SPDX-License-Identifier: GPL-2.0 */
/* Which known fault, if any, explains a mismatch. */
#ifndef CAUSE_H
#define CAUSE_H

#include "ask.h"

struct causes;

struct cause {
	/* One line, which is the same for all mismatches with this cause. */
	const char *text;
	/* More lines, or "". */
	const char *detail;
};

/* Without the suite's known faults, it says so and names none. */
struct causes *causes_new(const struct asker *asker, const char *perf_version);
/* Whether a known fault is about such a point. */
bool causes_expect_failure(const struct causes *causes, const struct resolution *resolved);
/*
 * @mismatch is one of those @found in what perf has @defined. It may ask perf about other points.
 */
struct cause cause_of(struct causes *causes, struct pool *pool, const struct resolution *resolved,
		      const struct definitions *defined, const struct mismatches *found,
		      const struct mismatch *mismatch);

#endif
