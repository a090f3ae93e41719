/* SPDX-License-Identifier: GPL-2.0 */
/* Compares the header of each of perf's samples with a hit that fixtures/relay.c has printed. */
#ifndef TASK_SAMPLES_H
#define TASK_SAMPLES_H

#include "probetest.h"

/*
 * @text has just one line "NAME PID/TID [CPU] TIME: ADDRESS @place" for each of the @hits, in
 * order. TIME lies within the call, once both are rounded down to so many nanoseconds.
 */
void expect_script_samples(struct test *t, const char *text, const struct self_report *hits,
			   const char *place, uint64_t precision);
/* The same for perf trace's "TIME NAME/TID @event(...)", whose times count from the first. */
void expect_trace_samples(struct test *t, const char *text, const struct self_report *hits,
			  const char *event);

#endif
