/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Records the probes that perf has added. The kernel is slow to tear down each event that has been
 * opened, so a batch copies their definitions into one merged event, and records only that:
 *
 *	p:TAG/at0_TAG FILE:0x1139 s8=%di:s8 text=+0(%si):string
 *	p:TAG/at1_TAG FILE:0x1200 tilt=+1(%di):s8
 *
 * becomes
 *
 *	p:GROUP/merged FILE:0x1139 copy_of=\0:u32 field0=%di:s8 field1=+0(%si):string
 *	p:GROUP/merged FILE:0x1200 copy_of=\1:u32 field0=+1(%di):s8 field1=$comm:string
 *
 * The sites of an event must agree in the names and types of their fields, so a site fills those
 * that it has no use for. Return probes have a second event.
 */
#ifndef PROBE_MERGED_H
#define PROBE_MERGED_H

#include "added.h"
#include "fields.h"

enum recorded_event {
	MERGED_EVENT,
	/* The very event that perf added, as a user would record it. */
	OWN_EVENT,
};

/* One probe's part of a recording, with TAG for the name of its copy. */
struct probe_samples {
	/* What the program printed. */
	const char *output;
	/* What perf printed, and the GROUP:EVENT that each line should have. */
	struct strings lines;
	const char *event;
	/* For each field of a merged event: its name, and the probe's NAME=FETCH there or NULL. */
	struct strings fields;
	const char **arguments;
};

/*
 * Records one run of the probe's copy by the @route, which is static and prints the arguments. If
 * anything goes wrong with the merged event, or under --reproducer, it records the probe's own.
 * NULL if the case has failed or skipped, and in a rehearsal.
 */
const struct probe_samples *record_probe(const struct added_probe *probe, const struct route *route,
					 enum recorded_event which);
/* Makes a @sample from one of those lines as the probe's own event would have it. */
void restore_fields(const struct probe_samples *samples, struct fetched *sample);

#endif
