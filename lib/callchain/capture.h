/* SPDX-License-Identifier: GPL-2.0 */
/* Runs a workload under probes by some route. Each run is made once, and serves its whole batch. */
#ifndef CALLCHAIN_CAPTURE_H
#define CALLCHAIN_CAPTURE_H

#include "callchain/route.h"
#include "command/probes.h"

struct observation {
	const struct sample *samples;
	size_t count;
	/* What the workload printed. */
	const char *output;
	/* On the native route, the hits behind the samples. */
	const struct recording *recording;
};

/* At least one sample, none lost, and a workload that succeeded; or NULL after failing. */
const struct observation *observe(struct test *t, const struct route *route,
				  const struct workload *workload);

#endif
