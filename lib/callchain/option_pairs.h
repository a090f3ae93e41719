/* SPDX-License-Identifier: GPL-2.0 */
/* The ways to tell perf how to make call chains, and what they mean when they are combined. */
#ifndef CALLCHAIN_OPTION_PAIRS_H
#define CALLCHAIN_OPTION_PAIRS_H

#include "observe/route.h"

/*
 * Routes through @tool, in which every two of an option, a term, a configuration, a limit and a
 * choice of inlined frames meet. The last has no name.
 */
const struct route *option_pairs(struct pool *pool, enum source tool);

#endif
