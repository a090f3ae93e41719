/* SPDX-License-Identifier: GPL-2.0 */
/* Runs perf and other programs for a case. A function that returns NULL has failed the case. */
#ifndef COMMAND_COMMAND_H
#define COMMAND_COMMAND_H

#include "command/needs.h"
#include "harness/test.h"
#include "perf/features.h"

/* What a batch knows of the perf under test. */
struct perf_use {
	const struct perf_features *features;
	/* For recipes: every call, and the one that the case has looked at last. */
	struct perf_log log;
	const struct outcome *latest;
};

struct perf_use *perf_use(struct test *t);
/* Most of perf's start-up goes into the kernel's symbols. Hides them from the batch, if we may. */
int hide_kernel_symbols(struct test *t);

/* A perf with a fresh home. */
const struct perf *test_perf(struct test *t);
/* Never NULL. Without a perf that starts, its lists are empty. */
const struct perf_features *test_perf_features(struct test *t);
/* perf_run() and check_perf() in one. NULL if perf did not exit by itself. */
const struct outcome *run_perf(struct test *t, const struct perf *perf, const char *const *args);
/*
 * Every outcome of perf goes through this, in each case that uses it. Notes the command line, and
 * fails the case for what perf_defect() finds, with the @tags if they are not NULL. Returns whether
 * perf exited by itself; it may have refused.
 */
bool check_perf(struct test *t, const struct outcome *outcome, const char *who, const char *tags);
/* The part of that for an outcome whose defects the caller describes. */
void note_perf(struct test *t, const struct outcome *outcome);
/* Fails the case unless that exit was with status 0. Takes the NULL of run_perf(). */
bool perf_succeeded(struct test *t, const struct outcome *outcome, const char *who);
/* Notes the command line. It must exit with 0. */
const struct outcome *run_program(struct test *t, const char *const *argv);

#endif
