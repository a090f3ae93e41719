/* SPDX-License-Identifier: GPL-2.0 */
/* perf adds the probes that a fixture's self-report names, one for each topic, and records them. */
#ifndef PROBE_TOPICS_H
#define PROBE_TOPICS_H

#include "fields.h"
#include "values.h"

enum printer {
	PRINT_SCRIPT,
	PRINT_TRACE,
	/* Without trace.show_zeros, so an argument that is 0 may be left out. */
	PRINT_TRACE_DEFAULTS,
};

/* One topic's probe, and what it fetched. */
struct topic_probe {
	const char *topic;
	/* Of the recorded run; of an unprobed one if the probe was not added. */
	struct value_hits hits;
	/* What perf probe left in the kernel. */
	struct definitions added;
	/* NULL if it was not added. */
	const char *event;
	struct fetched *samples;
	size_t nr_samples;
};

struct topic_probes {
	const struct probe_session *s;
	struct topic_probe *items;
	size_t count;
	/* The events of those that were added. */
	struct strings events;
};

/* In a private copy of @program, once for the batch. NULL after failing the case. */
const struct topic_probes *add_topic_probes(struct test *t, const char *program,
					    const char *const *topics, enum printer printer);
/* Gives @probe, which is a copy of one of @all, its hits and samples in the batch's recording. */
bool record_topic(const struct topic_probes *all, struct topic_probe *probe, enum printer printer);

#endif
