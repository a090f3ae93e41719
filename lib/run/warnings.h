/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finds the case that made the kernel warn. Cases run side by side and the log does not say whose
 * a warning is, so each case that was running is a suspect, and is run again by itself.
 */
#ifndef RUN_WARNINGS_H
#define RUN_WARNINGS_H

#include "run/job.h"

struct warnings {
	struct workplace *place;
	/* The kernel's log, or -1; and when it was last read. */
	int log;
	double read_at;
	/* The warning that waits for warnings_trace(). Till then no job starts, and no case is
	 * judged. */
	struct text text;
	unsigned int nr_traced;
};

struct warnings warnings_watch(struct pool *pool, struct workplace *place);
/* Reads the log and marks the suspects. */
void warnings_note(struct warnings *warnings, const struct job *jobs, size_t count);
/* Once no job is left: fails the suspects that cause a warning, or else the run. */
void warnings_trace(struct warnings *warnings);
/* Gives the case the finding for that @warning. */
void warnings_blame(struct planned *c, const char *warning);

#endif
