/* SPDX-License-Identifier: GPL-2.0 */
/* What a fixture says of its own calls; see fixtures/witness.h. */
#ifndef CHECKS_TESTIMONY_H
#define CHECKS_TESTIMONY_H

#include "binary/stack.h"

/* One function on the way to a call. */
struct witness {
	/* NULL for a run of frames that are not the fixture's. */
	const char *name;
	bool inlined;
	struct pc returns_to;
};

struct call {
	/* The shape, followed by "/something" if it has several calls. */
	const char *label;
	pid_t pid, tid;
	/* The called function's address, then any other places in it that the fixture names. */
	struct stack sites;
	/* Innermost first, starting with the called function. */
	struct witness *witnesses;
	size_t count;
};

struct testimony {
	struct call *calls;
	size_t count;
};

/* At least one call. */
const struct testimony *testimony_read(struct objects *objects, const char *text);
const struct call *testimony_call(const struct testimony *testimony, const char *label);

#endif
