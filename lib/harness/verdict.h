/* SPDX-License-Identifier: GPL-2.0 */
/* Turns what a case found into one of the four verdicts, and into words. */
#ifndef HARNESS_VERDICT_H
#define HARNESS_VERDICT_H

#include "harness/faults.h"
#include "harness/plan.h"

enum verdict_kind {
	PASSED,
	SKIPPED,
	KNOWN,
	FAILED,
	NR_VERDICTS
};

struct verdict {
	enum verdict_kind kind;
	/* Why it skipped, or the ids of the known faults. */
	const char *reason;
	const char *diagnostics;
};

/* @platform is needed only for a case with findings. */
struct verdict verdict_of(struct pool *pool, const struct planned *c, const struct faults *faults,
			  const struct platform *platform, const struct options *options);

#endif
