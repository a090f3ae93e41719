/* SPDX-License-Identifier: GPL-2.0 */
/* Compares the header of each of perf's samples with the self-report of fixtures/relay.c. */
#ifndef CALLCHAIN_TASK_SAMPLES_H
#define CALLCHAIN_TASK_SAMPLES_H

#include "command/command.h"

struct task_samples {
	bool trace, nanoseconds;
	/* The @options ask for call chains, and each must have the caller. */
	bool chains;
	/* The option that names the running program: "-p" or "-t"; or NULL. */
	const char *attach;
	/* For perf record. */
	const char *const *options;
	/*
	 * Only the hits may show that have this reported value in common: with one of the thread's,
	 * if it is given to the option @filter of perf script, and otherwise with the first.
	 */
	const char *same, *filter;
	/* If given, another program takes the file's place, and this is the name to show. */
	const char *replaced;
};

void expect_task_samples(struct test *t, const struct task_samples *way);

#endif
