// SPDX-License-Identifier: GPL-2.0
#include "run/schedule.h"

#include <stdint.h>
#include <sys/param.h>
#include <sys/resource.h>

/* With eight jobs, all the batches that share events can pause at once. */
#define PAUSED_FOR_EACH_JOB 12
/* A job takes two descriptors, and processes for perf and its children. The rest is to spare. */
#define ROOM_FOR_A_JOB 8

/* What the jobs are doing. */
struct load {
	size_t running, without_probes, paused;
	/* Some worker may yet pause: it has paused before, or has only just begun. */
	bool arriving;
	bool module_in_use;
	struct job *free, *ready;
};

static size_t room_by(int resource)
{
	struct rlimit limit;

	return getrlimit(resource, &limit) ? 0 : MIN(limit.rlim_cur / ROOM_FOR_A_JOB, SIZE_MAX);
}

struct schedule schedule_new(struct pool *pool, struct workplace *place, size_t at_once)
{
	const size_t wanted = at_once == 1 ? 1 : at_once * (1 + PAUSED_FOR_EACH_JOB);
	const size_t room = MIN(room_by(RLIMIT_NOFILE), room_by(RLIMIT_NPROC));
	const size_t count = MAX(at_once, MIN(wanted, room));

	return (struct schedule){ place, pool_alloc(pool, count * sizeof(struct job)), count,
				  at_once };
}

static struct load load_of(const struct schedule *schedule)
{
	struct load load = { 0 };

	for (struct job *job = schedule->jobs; job < schedule->jobs + schedule->count; job++) {
		load.module_in_use |= job->pool && job->cases[0]->probing == MODULE_PROBES;
		if (!job->pool) {
			load.free = load.free ?: job;
		} else if (job->paused) {
			load.paused++;
			if (job->ready && (!load.ready || job->cases[0] < load.ready->cases[0]))
				load.ready = job;
		} else {
			load.running++;
			load.without_probes += job_case(job)->probing == NO_PROBES;
			load.arriving |= job->cases[0]->probing == SHARED_PROBES &&
					 (job->paused_at || !(job->current || job->rehearsed));
		}
	}
	return load;
}

/* @subject may be NULL for any. */
static struct planned *first_waiting(const struct plan *plan, enum probing probing,
				     const char *subject)
{
	for (struct planned *c = plan->cases; c < plan->cases + plan->count; c++)
		if (c->stage == WAITING && c->probing == probing &&
		    (!subject || equal(c->subject, subject)))
			return c;
	return NULL;
}

static struct planned *next_case(const struct schedule *schedule, const struct load *load)
{
	const struct plan *plan = schedule->place->plan;
	struct planned *module =
		load->module_in_use ? NULL : first_waiting(plan, MODULE_PROBES, NULL);
	struct planned *first = plan->cases, *sharing, *with, *without;

	while (first < plan->cases + plan->count && first->stage == DONE)
		first++;
	/* No result is printed before that one's. */
	if (first < plan->cases + plan->count && first->stage == WAITING &&
	    (first->probing != MODULE_PROBES || module))
		return first;
	if (module)
		return module;
	sharing = first_waiting(plan, SHARED_PROBES, NULL);
	/* The kernel's batches take longest, since they mostly wait for it. */
	with = first_waiting(plan, OWN_PROBES, SUBJECT_KERNEL) ?:
		       first_waiting(plan, OWN_PROBES, NULL);
	without = first_waiting(plan, NO_PROBES, NULL);
	if (sharing)
		return sharing;
	if (load->paused && !load->arriving)
		return NULL;
	return without && (!with || 4 * load->without_probes < schedule->at_once) ? without : with;
}

void schedule_fill(const struct schedule *schedule, bool may_start)
{
	for (struct load load; (load = load_of(schedule)).running < schedule->at_once;) {
		struct planned *next = may_start && load.free ? next_case(schedule, &load) : NULL;

		if (load.ready)
			job_resume(load.ready);
		else if (next)
			job_start(load.free, schedule->place, next);
		else if (!load.paused || load.arriving)
			return;
		else
			for (size_t i = 0; i < schedule->count; i++)
				job_make_ready(&schedule->jobs[i]);
	}
}
