/* SPDX-License-Identifier: GPL-2.0 */
/* A run's output: TAP in the order of the plan, and progress and a summary on standard error. */
#ifndef RUN_REPORT_H
#define RUN_REPORT_H

#include "run/rules.h"

struct report;

/* Opens the log. Prints nothing yet. */
struct report *report_new(struct pool *pool, struct plan *plan, struct rules *rules);
/* Prints the plan, and what is under test. */
void report_start(struct report *report, const char *scratch, const struct perf_features *perf);
/* Prints the cases that are done and next in order. False when the run should stop. */
bool report_progress(struct report *report);
/*
 * Completes the plan and returns the exit status. Cases that have not run fail with @why; without
 * one, they were cut off by --fail-fast.
 */
int report_end(struct report *report, const char *why);

#endif
