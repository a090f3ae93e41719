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
#include "run/machine.h"
#include "run/report.h"
#include "run/schedule.h"
#include "run/warnings.h"
#include "record/ring.h"
#include "record/tracefs.h"

static const char *ask_perf(struct pool *pool, const struct workplace *place)
{
	return perf_features_ask(pool, perf_new(pool, place->scratch),
				 !plan_needs_perf(place->plan));
}

static void run_plan(struct pool *pool, struct workplace *place, struct report *report)
{
	/* With little locked memory, recordings would take it from each other. */
	const bool singly = place->prefix && !self_can_lock_rings(2 * (size_t)PERF_RING);
	const struct schedule schedule =
		schedule_new(pool, place, singly ? 1 : place->options->jobs);
	struct warnings warnings = warnings_watch(pool, place);
	const bool needs_perf = plan_needs_perf(place->plan);

	prctl(PR_SET_CHILD_SUBREAPER, 1);
	/* If only the report needs perf's version, the first batches do not wait for it. */
	place->perf_answers = needs_perf ? ask_perf(pool, place) : "";
	schedule_fill(&schedule, !interrupted());
	report_start(
		report, place->scratch,
		perf_features_read(pool, needs_perf ? place->perf_answers : ask_perf(pool, place)));
	while ((warnings.text.len || report_progress(report)) && !interrupted()) {
		schedule_fill(&schedule, !warnings.text.len);
		if (jobs_tend(schedule.jobs, schedule.count))
			warnings_note(&warnings, schedule.jobs, schedule.count);
		else
			warnings_trace(&warnings);
	}
	for (size_t i = 0; i < schedule.count; i++)
		if (schedule.jobs[i].pool)
			job_end(&schedule.jobs[i], "the run was interrupted");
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
	run_plan(pool, &place, report);
	if (interrupted())
		return report_end(report, "the run was interrupted");
	/* A shared event is no batch's to answer for. */
	if (place.prefix && tracefs_delete(place.prefix))
		return report_end(report, pool_printf(pool, "cleaning up: %s", error_text()));
	return report_end(report, NULL);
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
