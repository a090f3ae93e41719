// SPDX-License-Identifier: GPL-2.0
#include "run/warnings.h"

#include <poll.h>
#include <string.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "harness/kernel_log.h"

/* A kernel that warns at every probe would have the whole suite run case by case. */
#define MAX_TRACED 20

struct warnings warnings_watch(struct pool *pool, struct workplace *place)
{
	bool any_probes = false;

	for (size_t i = 0; i < place->plan->count; i++)
		any_probes |= place->plan->cases[i].probing != NO_PROBES;
	return (struct warnings){
		.place = place,
		.log = any_probes && place->prefix ? kernel_log_open(pool) : -1,
		.text.pool = pool,
	};
}

void warnings_note(struct warnings *warnings, const struct job *jobs, size_t count)
{
	const struct plan *plan = warnings->place->plan;
	const double since = warnings->read_at;

	warnings->read_at = now();
	if (warnings->log < 0 || !kernel_log_read(warnings->log, &warnings->text))
		return;
	for (struct planned *c = plan->cases; c < plan->cases + plan->count; c++)
		c->suspect |= c->stage == DONE && c->ended >= since;
	for (const struct job *job = jobs; job < jobs + count; job++) {
		/* A worker opens its shared event while it is ready. */
		if (!job->pool || (job->paused && !job->ready && job->paused_at < since))
			continue;
		job_case(job)->suspect = true;
		for (size_t i = job->current; job->rehearsed && i < job->count; i++)
			job->cases[i]->suspect = true;
	}
}

/* Runs the case as its again line would. Returns the warning that came meanwhile, or NULL. */
static const char *warning_alone(const struct warnings *warnings, const struct planned *c)
{
	struct workplace *place = warnings->place;
	struct plan *const whole = place->plan, alone = { .pool = whole->pool };
	struct text text = { .pool = whole->pool };
	struct job job;

	kernel_log_rearm();
	place->plan = &alone;
	job_start(&job, place, plan_add(&alone, c->program, c->name, c->subject, c->batch));
	while (!interrupted() && jobs_tend(&job, 1))
		if (job.pool && job.paused)
			job_resume(&job);
	if (job.pool)
		job_end(&job, NULL);
	place->plan = whole;
	return kernel_log_read(warnings->log, &text) ? text.data : NULL;
}

/*
 * The warning that the case causes, or NULL. It must come twice, since the first may be a late one
 * of the case before; and not in as long a time without any case, as it does on a noisy machine.
 */
static const char *warning_of(const struct warnings *warnings, const struct planned *c)
{
	struct text noise = { .pool = warnings->text.pool };
	const char *warning = warning_alone(warnings, c);
	const double started = now();

	warning = warning ? warning_alone(warnings, c) : NULL;
	if (!warning)
		return NULL;
	kernel_log_rearm();
	poll(NULL, 0, milliseconds_until(2 * now() - started));
	return kernel_log_read(warnings->log, &noise) ? NULL : warning;
}

void warnings_blame(struct planned *c, const char *warning)
{
	const int len = (int)strcspn(warning, "\n");
	struct finding *finding = plan_fail(c, "the kernel logged %.*s", len, warning);

	finding->key = "kernel.log";
	text_printf(&finding->evidence, "%s", warning + len + 1);
}

void warnings_trace(struct warnings *warnings)
{
	struct plan *plan = warnings->place->plan;
	struct strings suspects = { .pool = plan->pool };
	bool found = false;

	if (!warnings->text.len)
		return;
	warnings->nr_traced++;
	for (struct planned *c = plan->cases; c < plan->cases + plan->count; c++) {
		const bool ran = c->suspect && c->stage == DONE && c->probing != NO_PROBES;
		const char *warning;

		c->suspect = false;
		if (!ran)
			continue;
		strings_add(&suspects, c->name);
		warning = warnings->nr_traced <= MAX_TRACED ? warning_of(warnings, c) : NULL;
		if (!warning)
			continue;
		warnings_blame(c, warning);
		/* Some reports come only once in a boot, and may have been among these lines. */
		text_printf(&c->notes, "beside other cases, the log had:\n%s", warnings->text.data);
		found = true;
	}
	if (!found && !plan->stray_warning)
		plan->stray_warning = pool_printf(
			plan->pool, "%sIt was traced to no case. These were running: %s\n",
			warnings->text.data,
			suspects.count ? shell_words(plan->pool, suspects.items) : "none");
	kernel_log_rearm();
	warnings->text.len = 0;
	warnings->read_at = now();
}
