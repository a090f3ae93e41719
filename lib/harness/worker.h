/* SPDX-License-Identifier: GPL-2.0 */
/* The process that runs the cases of one batch. */
#ifndef HARNESS_WORKER_H
#define HARNESS_WORKER_H

#include <stdio.h>

#include "harness/protocol.h"
#include "harness/test.h"

struct named_case {
	const char *name;
	struct test_case c;
};

/* See recipe_setup(). */
struct setup {
	const char *subject, *command;
};

struct worker {
	/* First, so that a test's pointer is its worker's. */
	struct test test;
	FILE *channel;
	/* Whether the current case has checked anything, or skipped. */
	bool concluded;
	/* The name of the need that a skip would now be for, or "". */
	const char *need;
	struct strings said;
	struct memo *memos;
	const struct perf_features *features;

	/* For recipes: the case's needs and the call of perf that it looked at last; the batch's.
	 */
	unsigned int needs;
	const struct outcome *outcome;
	struct perf_log log;
	struct setup *setups;
	size_t nr_setups;
};

static inline struct worker *worker_of(struct test *t)
{
	return (struct worker *)t;
}

/* Sends the first line of the text as @first, and the others as @rest. */
void worker_send(struct test *t, enum message first, enum message rest, const char *line);

/* @args are those after WORKER_OPTION. */
int worker_main(char *const *args, const struct named_case *cases, size_t count);

/* Skips or fails the case, and returns false, unless all @needs are met. */
bool needs_meet(struct test *t, unsigned int needs);

bool case_sets_probes(const struct test_case *c);

#endif
