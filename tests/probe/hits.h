/* SPDX-License-Identifier: GPL-2.0 */
/* Compares how often perf's probes fire with the counts in a fixture's self-report. */
#ifndef PROBE_HITS_H
#define PROBE_HITS_H

#include "merged.h"

/*
 * The @program reports "count point=POINT hits=N". For each of the @globs, which may end in
 * "%return", perf adds a probe at the first POINT that fits, and records one run. Each probe must
 * be in the right locations and fire N times, and the program's output must not change.
 */
void expect_hits(struct test *t, const char *program, const char *const *globs,
		 enum recorded_event recorded);

#endif
