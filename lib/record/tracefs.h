/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Probe events are global, and outlive their maker. Ours are all in groups whose names start with
 * the prefix of one run (or with "probe_" or "sdt_" and that, as perf makes up group names).
 * The event files are only ever appended to, since truncating one deletes everybody's events.
 */
#ifndef RECORD_TRACEFS_H
#define RECORD_TRACEFS_H

#include "base/text.h"

#define TRACEFS "/sys/kernel/tracing"
#define UPROBE_EVENTS TRACEFS "/uprobe_events"
#define KPROBE_EVENTS TRACEFS "/kprobe_events"

/* Makes sure that UPROBE_EVENTS can be written, mounting tracefs privately if need be. */
int tracefs_ready(void);
/*
 * Starts a run and returns its prefix. The events of runs that have died are deleted now, and
 * this run's when @pool is freed.
 */
const char *tracefs_claim(struct pool *pool);
/*
 * A listing that takes several reads skips lines if an event is deleted in between. So readers and
 * deleters, of all runs, take turns: this holds a turn until @pool is freed. The two functions
 * below take their own, so do not call them meanwhile.
 */
void tracefs_lock(struct pool *pool, bool deleting);
/* The definitions, as the kernel lists them, in the group @prefix and the groups "@prefix_...". */
struct strings tracefs_list(struct pool *pool, const char *prefix);
/* Deletes those. */
int tracefs_delete(const char *prefix);

#endif
