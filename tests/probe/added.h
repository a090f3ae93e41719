/* SPDX-License-Identifier: GPL-2.0 */
/* perf adds probes to a private copy of a fixture, many in one call. */
#ifndef PROBE_ADDED_H
#define PROBE_ADDED_H

#include "probetest.h"

struct added_probe {
	const struct probe_session *s;
	/* The GROUP:EVENT that was asked for, and the one that perf made: NULL if it failed. */
	const char *name, *event;
	/* What perf probe left in the kernel. Nothing is checked yet. */
	struct definitions definitions;
};

/* What the @program prints without probes. NULL after failing or skipping the case. */
const char *unprobed_output(struct test *t, const char *program);
/*
 * Each of the @requests is "GROUP:EVENT=POINT ..." or "%GROUP:MARKER". One call adds them all, once
 * for the batch, and this returns the probe of the one at @index. If that call goes wrong, or under
 * --reproducer, the request gets a call and a copy of its own. NULL after failing the case.
 */
const struct added_probe *add_probe(struct test *t, const char *program,
				    const char *const *requests, size_t index);

#endif
