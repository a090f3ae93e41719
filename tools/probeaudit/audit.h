/* SPDX-License-Identifier: GPL-2.0 */
/* probeaudit's verdicts: a TAP case for each probe point, and a summary by cause. */
#ifndef AUDIT_H
#define AUDIT_H

#include "harness/faults.h"
#include "queue.h"

struct audit {
	struct pool *pool;
	struct object *object;
	struct faults faults;
	struct platform platform;
	size_t count, wrong, unjudged;
	struct cause *causes;
	size_t nr_causes;
};

/* Without the suite's known faults, it says so and names none. */
struct audit *audit_new(struct pool *pool, struct object *object, const char *perf_version);
void audit_report(struct audit *audit, const struct queue_result *result);
/* On standard error. */
void audit_summarise(struct audit *audit);

#endif
