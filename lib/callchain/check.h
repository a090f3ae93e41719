/* SPDX-License-Identifier: GPL-2.0 */
/* Compares a chain that came by some route with its expected frames, and reports what differs. */
#ifndef CALLCHAIN_CHECK_H
#define CALLCHAIN_CHECK_H

#include "callchain/expected_stack.h"

/* No frame is missing, added, repeated or out of order, and each is as its file has it. */
bool expect_chain(struct test *t, const struct route *route, const struct expected_stack *expected,
		  const struct chain *seen);

/* The chain matches the pattern @frames. */
bool expect_frames(struct test *t, const struct route *route, const char *const *frames, bool exact,
		   const struct chain *seen);

/*
 * For t->tags: "as-described" if the chain starts with just these @frames, and else NULL. A case
 * describes so what a known fault makes of its chain, and the entry then excuses nothing else.
 */
const char *described_if(struct test *t, const struct chain *seen, const char *const *frames);

/* There are as many @samples as @hits. */
bool expect_sample_count(struct test *t, const struct route *route, size_t samples, size_t hits);

#endif
