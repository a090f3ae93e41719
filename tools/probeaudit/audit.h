/* SPDX-License-Identifier: GPL-2.0 */
/* probeaudit's verdicts: a TAP case for each probe point, and a summary by cause. */
#ifndef AUDIT_H
#define AUDIT_H

#include "answers.h"

/* Start with the first three. */
struct audit {
	const struct asker *asker;
	struct causes *causes;
	const char *perf_version;
	size_t count, wrong, unjudged, with_remedy, without_remedy;
	struct tally *tallies;
	size_t nr_tallies;
};

void audit_report(struct audit *audit, const struct answer *answer);
/* On standard error. */
void audit_summarise(struct audit *audit);

#endif
