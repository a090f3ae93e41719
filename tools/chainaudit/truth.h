/* SPDX-License-Identifier: GPL-2.0 */
/* How much of our own unwind can be relied on, and what perf must make of that. */
#ifndef CHAINAUDIT_TRUTH_H
#define CHAINAUDIT_TRUTH_H

#include "callchain/expected_stack.h"
#include "causes.h"
#include "record/live.h"

struct sure_stack {
	struct stack stack;
	/* Why nothing is known of what lies below; without a text if the stack is whole. */
	struct cause doubt;
	/* The first frame that is on another stack than the hit, or 0. */
	size_t switched;
};

struct sure_stack sure_stack_of(struct pool *pool, const struct live_hit *hit);
/* What a chain by the @route must hold. NULL after failing the case @t. */
struct expected_stack *expected_of(struct test *t, const struct route *route,
				   const struct live_hit *hit, const struct sure_stack *sure,
				   struct expectation expect);
/* As in "leaf()", or "libfoo.so+0x1234" for code without a name. */
const char *function_text(struct pool *pool, const struct pc *pc);

#endif
