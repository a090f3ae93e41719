// SPDX-License-Identifier: GPL-2.0
#include "run/schedule.h"

/* Each takes a process and two descriptors. */
#define MAX_PAUSED 96

/* What the jobs are doing. */
struct load {
	size_t running, without_probes, paused;
	struct job *free, *ready;
};

struct schedule schedule_new(struct pool *pool, struct workplace *place, size_t at_once)
{
	const size_t count = at_once == 1 ? 1 : at_once + MAX_PAUSED;

	return (struct schedule){ place, pool_alloc(pool, count * sizeof(struct job)), count,
				  at_once };
}

static struct load load_of(const struct schedule *schedule)
{
	struct load load = { 0 };

	for (struct job *job = schedule->jobs; job < schedule->jobs + schedule->count; job++) {
		if (!job->pool) {
			load.free = load.free ?: job;
		} else if (job->paused) {
			load.paused++;
			if (job->ready && (!load.ready || job->cases[0] < load.ready->cases[0]))
				load.ready = job;
		} else {
			load.running++;
			load.without_probes += job_case(job)->probing == NO_PROBES;
		}
	}
	return load;
}

static struct planned *first_waiting(const struct plan *plan, enum probing probing)
{
	for (struct planned *c = plan->cases; c < plan->cases + plan->count; c++)
		if (c->stage == WAITING && c->probing == probing)
			return c;
	return NULL;
}

static struct planned *next_case(const struct schedule *schedule, const struct load *load)
{
	const struct plan *plan = schedule->place->plan;
	struct planned *sharing = first_waiting(plan, SHARED_PROBES);
	struct planned *with = first_waiting(plan, OWN_PROBES);
	struct planned *without = first_waiting(plan, NO_PROBES);

	if (schedule->at_once == 1) {
		for (struct planned *c = plan->cases; c < plan->cases + plan->count; c++)
			if (c->stage == WAITING)
				return c;
	}
	if (sharing || load->paused)
		return sharing;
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
		else if (!load.paused)
			return;
		else
			for (size_t i = 0; i < schedule->count; i++)
				schedule->jobs[i].ready = schedule->jobs[i].paused;
	}
}
