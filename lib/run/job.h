/* SPDX-License-Identifier: GPL-2.0 */
/* The supervisor's end of one worker. */
#ifndef RUN_JOB_H
#define RUN_JOB_H

#include <sys/types.h>

#include "run/plan.h"

/* What the jobs of a run have in common. */
struct workplace {
	struct plan *plan;
	const struct options *options;
	const char *scratch, *prefix;
	/* From perf_features_ask(). */
	const char *perf_answers;
	unsigned int nr_started;
};

struct job {
	/* NULL while there is no worker. */
	struct pool *pool;
	const struct workplace *place;
	const char *scratch, *group;
	pid_t pid;
	/* Its messages, -1 after the last; and a pidfd. */
	int messages, exited;
	struct text partial;
	double deadline;
	bool left_no_events, rehearsed;
	/*
	 * It waits for job_resume(); and its event is complete, so that it only waits for its turn.
	 */
	bool paused, ready;
	double paused_at;

	struct planned **cases;
	size_t count, current;
	/* The case that it is rehearsing, or NULL. */
	struct planned *rehearsing;
};

/* Starts a worker for the waiting cases of @first's batch; if it cannot, they fail. */
void job_start(struct job *job, struct workplace *place, struct planned *first);
/* Tells a paused worker that its event is complete. */
void job_make_ready(struct job *job);
void job_resume(struct job *job);
/* The one that is running, which after the last case is still that one. */
struct planned *job_case(const struct job *job);
/* Waits a moment for the workers, and takes in what they did. False if none runs. */
bool jobs_tend(struct job *jobs, size_t count);
/*
 * Ends the worker and removes all that it left. Unless it had finished well, the case that
 * it runs or rehearses fails, with @why if that is not NULL, and the rest wait for a new worker.
 */
void job_end(struct job *job, const char *why);

#endif
