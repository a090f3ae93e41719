/* SPDX-License-Identifier: GPL-2.0 */
/* A take: perf adds the probes that a fixture asks for (ledger.h), records it once, and prints. */
#ifndef CHECKS_TAKE_H
#define CHECKS_TAKE_H

#include "checks/ledger.h"
#include "checks/stage.h"
#include "perf/fields.h"

/* One topic's part of it. Names are as stage_blank() leaves them. */
struct take_part {
	const char *topic;
	/* Of the recorded run; of an unprobed one if the probe was not added. */
	struct ledger ledger;
	const struct outcome *added;
	/* The kernel's line for each site. */
	struct strings definitions;
	const char *event;
	struct fetched *samples;
	size_t nr_samples;
};

struct take {
	const struct stage *stage;
	/* By perf trace, and not by perf record and perf script. */
	bool traced;
	struct take_part *parts;
	size_t count;
	/* perf's command lines after those that add the probes. */
	struct strings ran;
	/* What spoilt the whole take, or NULL. */
	const char *error;
};

/* Fails no case, since it serves several: each finds its own part's fate in the result. */
const struct take *take_new(const struct stage *stage, const char *const *topics, bool traced);

#endif
