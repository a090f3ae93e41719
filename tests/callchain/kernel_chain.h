/* SPDX-License-Identifier: GPL-2.0 */
/* Compares a kprobe's chain with the return addresses that the fixture module has printed. */
#ifndef KERNEL_CHAIN_H
#define KERNEL_CHAIN_H

#include "probetest.h"

struct kprobe_hit {
	const struct reported_hit *reported;
	/* Where in the file the probe may have been. A return probe has none. */
	const uint64_t *sites;
	size_t nr_sites;
	/* A return probe waits in some caller. */
	bool beneath_return_probe;
};

/* @seen starts at one of the sites, in the reported function, and goes on with its callers. */
bool expect_kernel_chain(struct test *t, const struct fixture_module *module,
			 const struct kprobe_hit *hit, const struct chain *seen);

#endif
