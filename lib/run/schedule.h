/* SPDX-License-Identifier: GPL-2.0 */
/* Which batch runs next. docs/design.md has the reasons. */
#ifndef RUN_SCHEDULE_H
#define RUN_SCHEDULE_H

#include "run/job.h"

struct schedule {
	struct workplace *place;
	/* At most @at_once of them run. The others are for paused workers. */
	struct job *jobs;
	size_t count, at_once;
};

struct schedule schedule_new(struct pool *pool, struct workplace *place, size_t at_once);
/* Resumes workers, and with @may_start starts new ones, until enough run or none is left. */
void schedule_fill(const struct schedule *schedule, bool may_start);

#endif
