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
#define DYNAMIC_EVENTS TRACEFS "/dynamic_events"
/* Ours are named like our groups. */
#define INSTANCES TRACEFS "/instances"

bool tracefs_mounted(void);
/* Makes sure that UPROBE_EVENTS can be written, mounting tracefs privately if need be. */
int tracefs_ready(void);
/*
 * Starts a run and returns its prefix. The events of runs that have died are deleted now, and
 * this run's when @pool is freed.
 */
const char *tracefs_claim(struct pool *pool);
/*
 * A listing that takes several reads skips lines if an event is deleted in between. So readers and
 * deleters, of all runs, take turns: this holds a turn until @pool is freed. The functions below
 * take their own, so do not call them meanwhile.
 */
int tracefs_lock(struct pool *pool, bool alone);
/* Appends definitions to one of the event files, in a turn that it shares with readers. */
int tracefs_define(const char *file, const char *text);
/*
 * The same for what the kernel may well refuse, in a turn of its own. Before Linux 6.15, logging a
 * refusal reads freed memory if another definition is written meanwhile.
 */
int tracefs_try(const char *file, const char *text);

/* Chooses among definitions, each a line as the kernel lists it: "p:GROUP/NAME LOCATION ...". */
typedef bool tracefs_filter(const char *definition, const char *arg);

/*
 * The definitions of probes of every kind that @filter accepts; all, if it is NULL. A file that
 * cannot be read is an error, but a kernel that lacks one simply has no such events.
 */
const struct strings *tracefs_list_if(struct pool *pool, tracefs_filter *filter, const char *arg);
/* Deletes every event that has such a definition. */
int tracefs_delete_if(tracefs_filter *filter, const char *arg);
/* The same two, for the group @prefix and the groups "@prefix_...". */
const struct strings *tracefs_list(struct pool *pool, const char *prefix);
int tracefs_delete(const char *prefix);

#endif
