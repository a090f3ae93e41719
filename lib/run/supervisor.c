// SPDX-License-Identifier: GPL-2.0
#include "run/supervisor.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>

#include "base/interrupt.h"
#include "base/self.h"
#include "run/fault_list.h"
#include "run/integrity.h"
#include "run/job.h"
#include "run/machine.h"
#include "run/report.h"
#include "run/warnings.h"
#include "record/ring.h"
#include "record/tracefs.h"

/* The first case that waits, or with @without_probes the first that sets none if there is one. */
static struct planned *next_case(const struct plan *plan, bool without_probes)
{
	struct planned *first = NULL;

	for (struct planned *c = plan->cases; c < plan->cases + plan->count; c++) {
		if (c->stage != WAITING)
			continue;
		if (!without_probes || !c->sets_probes)
			return c;
		first = first ?: c;
	}
	return first;
}

/*
 * While the kernel tears one event down, every batch that sets probes waits. So one job in four
 * runs ahead through the batches that set none, and keeps a core busy meanwhile.
 */
static void start_jobs(struct job *jobs, size_t count, struct workplace *place)
{
	struct planned *next;

	for (size_t i = 0; i < count; i++)
		while (!jobs[i].pool && (next = next_case(place->plan, i % 4 == 3)))
			job_start(&jobs[i], place, next);
}

static void run_plan(struct pool *pool, struct workplace *place, struct report *report)
{
	/* With little locked memory, recordings would take it from each other. */
	const size_t nr_jobs = place->prefix && !self_can_lock_rings(2 * (size_t)PERF_RING) ?
				       1 :
				       place->options->jobs;
	struct job *jobs = pool_alloc(pool, nr_jobs * sizeof(*jobs));
	struct warnings warnings = warnings_watch(pool, place);

	prctl(PR_SET_CHILD_SUBREAPER, 1);
	while ((warnings.text.len || report_progress(report)) && !interrupted()) {
		if (!warnings.text.len)
			start_jobs(jobs, nr_jobs, place);
		if (jobs_tend(jobs, nr_jobs))
			warnings_note(&warnings, jobs, nr_jobs);
		else
			warnings_trace(&warnings);
	}
	for (size_t i = 0; i < nr_jobs; i++)
		if (jobs[i].pool)
			job_end(&jobs[i], "the run was interrupted");
}

static int end_list(const struct options *options)
{
	if (!fflush(stdout) && !ferror(stdout))
		return STATUS_PASSED;
	error_set(errno, "cannot write the list");
	return complain(options, STATUS_FAILED);
}

static int run(struct pool *pool, struct plan *plan, struct rules *rules)
{
	const struct options *options = rules->options;
	struct workplace place = { .plan = plan, .options = options };
	const char *perf = getenv("PERF");
	struct report *report;

	if (perf && *perf && !perf_find(pool)) {
		error_wrap("PERF");
		return complain(options, STATUS_BAD_CALL);
	}
	if (integrity_check(pool, plan))
		return complain(options, STATUS_BAD_CALL);
	report = report_new(pool, plan, rules);
	if (!report)
		return complain(options, STATUS_BAD_CALL);
	interrupts_catch();
	place.scratch = machine_prepare(pool, options->keep);
	/* Without tracefs, the cases that need it find that out for themselves, and skip. */
	if (!place.scratch ||
	    (!tracefs_ready() && !(place.prefix = tracefs_claim(pool)) && error_number() != EPERM))
		return report_end(report, pool_strdup(pool, error_text()));
	place.perf_answers =
		perf_features_ask(pool, perf_new(pool, place.scratch), !plan_needs_perf(plan));
	report_start(report, place.scratch, perf_features_read(pool, place.perf_answers));
	run_plan(pool, &place, report);
	return report_end(report, interrupted() ? "the run was interrupted" : NULL);
}

int supervise(struct plan *plan, const struct options *options)
{
	struct rules *rules = rules_load(plan, options);
	struct pool *pool;
	int status;

	if (rules && options->list_faults)
		return fault_list_print(&rules->faults, &options->filters) ?
			       complain(options, STATUS_BAD_CALL) :
			       end_list(options);
	if (!rules || plan_select(plan, options, &rules->wanted))
		return complain(options, STATUS_BAD_CALL);
	if (options->list) {
		rules_warn(rules);
		for (size_t i = 0; i < plan->count; i++)
			puts(plan->cases[i].name);
		return end_list(options);
	}
	pool = pool_new(NULL);
	status = run(pool, plan, rules);
	pool_free(pool);
	interrupts_resume();
	return status;
}
