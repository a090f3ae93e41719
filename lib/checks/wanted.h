/* SPDX-License-Identifier: GPL-2.0 */
/* The frames that a route should print for a stack, and how a printed frame compares with one. */
#ifndef CHECKS_WANTED_H
#define CHECKS_WANTED_H

#include "checks/judge.h"

struct wanted {
	struct frame frame;
	const struct pc *pc;
	/* Its physical frame's place in the stack. */
	size_t level;
	/* An inlined frame that this route need not show. */
	bool optional;
};

struct comparison {
	struct pool *pool;
	const struct route *route;
	const struct expectation *expected;
	const struct chain *seen;
	struct wanted *wanted;
	size_t count;
	/* Whether more may follow, now that the route's limit has been applied. */
	bool open_ended;
};

void comparison_init(struct comparison *c, struct pool *pool, const struct route *route,
		     const struct expectation *expected, const struct chain *seen);

/* How far before the true address the route prints this frame's; -1 if it printed another. */
int address_lag(const struct comparison *c, const struct wanted *want, const struct frame *seen);
bool has_name(const struct frame *known, const struct frame *seen);
/* The physical frame as it reads if looked up just after its call, not in it. */
struct frame frame_after_call(struct pool *pool, const struct wanted *want);

#endif
