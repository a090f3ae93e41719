/* SPDX-License-Identifier: GPL-2.0 */
/* All that a run's findings are judged by. */
#ifndef RUN_RULES_H
#define RUN_RULES_H

#include "harness/baseline.h"
#include "run/plan.h"
#include "perf/features.h"

struct rules {
	const struct options *options;
	/* All entries; copies of those that --fault names, and of the rest. */
	struct faults faults, wanted, others;
	/* NULL without --baseline. */
	const struct baseline *baseline;
	/* A line for each of the entries' `cases` that names no case. */
	struct strings warnings;
	/* What they say of perf is known once the run has started. */
	struct platform platform;
	const struct perf_features *perf;
};

/*
 * Reads the known faults and the baseline. The @plan must still have all its cases: the entries'
 * `cases` become globs by it.
 */
struct rules *rules_load(const struct plan *plan, const struct options *options);

/* On standard error. Where that is joined to the stream, it must not come before the plan. */
void rules_warn(const struct rules *rules);

#endif
