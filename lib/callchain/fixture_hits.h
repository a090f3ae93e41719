/* SPDX-License-Identifier: GPL-2.0 */
/* Probes a fixture that reports its calls, and finds the hits that a run must give. */
#ifndef CALLCHAIN_FIXTURE_HITS_H
#define CALLCHAIN_FIXTURE_HITS_H

#include "callchain/expected_stack.h"
#include "command/probes.h"

struct fixture_hit {
	const struct reported_call *call;
	/* It is the first hit of its call, at the function's entry. */
	bool at_entry;
	struct expected_stack expected;
};

/* In the order of the calls, which for each thread is the order in time. */
struct fixture_hits {
	/* On each site that the fixture names, and at every change in the CFI around those. */
	const struct probe *probe;
	struct fixture_hit *items;
	size_t count;
};

/* Found once for the batch. NULL after failing the case. */
const struct fixture_hits *fixture_hits(struct test *t, const char *const *argv);

/* The fixture at @path as it came from the linker. */
struct object *unstripped_fixture(struct test *t, const char *path);

#endif
