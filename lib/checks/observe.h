/* SPDX-License-Identifier: GPL-2.0 */
/* Runs a workload under probes by some route. Each run is made once, and serves its whole batch. */
#ifndef CHECKS_OBSERVE_H
#define CHECKS_OBSERVE_H

#include "checks/route.h"
#include "record/recorder.h"

#define PROBES(...) ((const struct probe *const[]){ __VA_ARGS__, NULL })

struct workload {
	/* Both end in NULL. The program is given by its absolute path. */
	const struct probe *const *probes;
	const char *const *argv;
};

struct observation {
	const struct sample *samples;
	size_t count;
	/* What the workload printed. */
	const char *output;
	/* On the native route, the hits behind the samples. */
	const struct recording *recording;
};

/* Every function here fails the case when it returns NULL. */

/* The batch's event called @name, which the first call makes of @sites. */
const struct probe *test_probe(struct test *t, const char *name, const struct sites *sites,
			       bool on_return);
/* The same for the entry, or the return, of one function. */
const struct probe *test_probe_function(struct test *t, const char *name, const char *path,
					const char *function, bool on_return);

/*
 * Lets the kernel tear the batch's probes down while the cases go on, and not after them. They
 * still work, but each later recording waits for a teardown of its own.
 */
void test_release_probes(struct test *t);

/*
 * The recorder's hits, all of them and at least one, with both stacks if we know the architecture.
 * @route may be NULL.
 */
const struct recording *observe_hits(struct test *t, const struct route *route,
				     const struct workload *workload);
/* At least one sample, none lost, and a workload that succeeded. */
const struct observation *observe(struct test *t, const struct route *route,
				  const struct workload *workload);

#endif
