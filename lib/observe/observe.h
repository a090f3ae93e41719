/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Records a workload by a route, and reads the result. Each command runs once for the batch, and
 * each case that asks for it is told of its failures. NULL means that the case has failed or
 * skipped, and a function that is given NULL does nothing.
 */
#ifndef OBSERVE_OBSERVE_H
#define OBSERVE_OBSERVE_H

#include "command/probes.h"
#include "observe/route.h"

/* Where perf trace prints its chains, in its folder. */
#define TRACE_FILE "trace.txt"

struct observation {
	struct route route;
	/* Empty for a route with NO_CHAINS. */
	const struct sample *samples;
	size_t count;
	/* What the workload printed. */
	const char *output;
	/* What perf script or perf trace printed. With NO_CHAINS, the latter has notices in it. */
	const char *text;
	/* The perf that recorded, and its call of perf record or perf trace. */
	const struct perf *perf;
	const struct outcome *recorded;
	/* On a native route, in place of those three: the hits behind the samples. */
	const struct recording *recording;
};

/* perf and the workload succeed. With chains, there is a sample, and none is lost. */
const struct observation *observe(struct test *t, const struct route *route,
				  const struct workload *workload);

/* The first half of observe(): perf record succeeds, and nothing is printed yet. */
const struct observation *record_by_route(struct test *t, const struct route *route,
					  const struct workload *workload);
/* The same by the case's own route. */
const struct observation *test_recording(struct test *t, const struct workload *workload);
/* As record_by_route(), but perf record may refuse. */
const struct observation *try_recording(struct test *t, const struct route *route,
					const struct workload *workload);
/* Runs "perf @args" where that recording is. It must succeed. */
const struct outcome *run_on_recording(struct test *t, const struct observation *seen,
				       const char *const *args);

/* Gives a recipe to the finding that perf printed @seen samples, and not @right. */
void reproduce_count(struct test *t, const struct route *route, size_t seen, size_t right);

#endif
