/* SPDX-License-Identifier: GPL-2.0 */
/* The loaded fixture module and its testimony, for cases with NEED_MODULES. */
#ifndef CHECKS_LIVE_H
#define CHECKS_LIVE_H

#include "binary/resolve.h"
#include "harness/test.h"
#include "record/module.h"

/* Reading it runs the module's workload, in the reading task. */
#define JOURNAL "/proc/" MODULE_NAME

/* A line of the journal: something that happened in the module. */
struct passage {
	/* "call", "inline", "line" or "return". */
	const char *kind;
	/* As the source has them. @host is the function that is not inlined. */
	const char *function, *host;
	unsigned int line;
	/* The argument or the result. */
	int value;
	/* In memory, the end of the host's first call. Its frame is complete by then. */
	uint64_t body;
	/* Return addresses, the host's first. The last one lies in the kernel proper. */
	uint64_t *callers;
	size_t depth;
};

struct passages {
	struct passage *items;
	size_t count;
};

struct live {
	const struct module *module;
	/* The journal of a run without probes, as text and parsed. */
	const char *text;
	struct passages journal;
};

/* Loads the module for the rest of the batch. NULL if it skipped or failed the case. */
const struct live *test_live(struct test *t);
/* Shows the module's file under /lib/modules to the rest of the batch. Returns that path. */
const char *live_install(struct test *t, const struct live *live);
/* The passages at which a probe on @answer's place must fire, in order. */
struct passages live_passages(struct pool *pool, const struct live *live,
			      const struct answer *answer);

#endif
