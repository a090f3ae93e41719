// SPDX-License-Identifier: GPL-2.0
#include "run/report.h"

#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "base/version.h"
#include "run/answer.h"
#include "run/reproducer.h"
#include "run/summary.h"
#include "harness/tap.h"
#include "run/verdict.h"
#include "run/warnings.h"

/* Of Linux and of perf. */
#define OLDEST_TESTED "6.1"

struct report {
	struct pool *pool;
	struct plan *plan;
	struct rules *rules;
	const struct options *options;
	const char *scratch;
	FILE *log;

	bool started, progress_shown;
	/* Why standard output takes no more. */
	const char *write_error;
	size_t next, counts[NR_VERDICTS];
};

static void close_log(void *log)
{
	fclose(log);
}

static bool is_input(struct pool *pool, const struct options *options, const char *path)
{
	const char *real = real_path(pool, path);
	bool same = options->baseline && equal(real_path(pool, options->baseline), real);

	for (size_t i = 0; i < options->fault_files.count; i++)
		same |= equal(real_path(pool, options->fault_files.items[i]), real);
	return real && same;
}

struct report *report_new(struct pool *pool, struct plan *plan, struct rules *rules)
{
	const struct options *options = rules->options;
	struct report *report = pool_alloc(pool, sizeof(*report));

	*report = (struct report){ .pool = pool, .plan = plan, .rules = rules, .options = options };
	if (options->reproducer && reproducer_check(pool, options->reproducer))
		return NULL;
	if (options->log && is_input(pool, options, options->log)) {
		error_set(0, "--log would overwrite %s, which the run reads", options->log);
		return NULL;
	}
	if (options->log) {
		report->log = fopen(options->log, "we");
		if (!report->log) {
			error_set(errno, "cannot write %s", options->log);
			return NULL;
		}
		pool_defer(pool, close_log, report->log);
	}
	return report;
}

static void flush(struct report *report)
{
	if (!report->write_error && tap_flush())
		report->write_error = pool_strdup(report->pool, error_text());
	if (!report->write_error && report->log && (fflush(report->log) || ferror(report->log)))
		report->write_error =
			pool_printf(report->pool, "cannot write %s: %m", report->options->log);
}

static void print_next(struct report *report, struct wording wording)
{
	static const char *const directives[NR_VERDICTS] = {
		[SKIPPED] = "SKIP", [KNOWN] = "XFAIL"
	};
	const struct planned *c = &report->plan->cases[report->next++];
	FILE *const streams[] = { report->log, stdout };

	report->counts[c->verdict]++;
	if (report->write_error)
		return;
	tap_diagnose(report->log ?: stdout, wording.diagnostics);
	for (size_t i = !report->log; i < ARRAY_SIZE(streams); i++)
		tap_result(streams[i], report->next, c->verdict != FAILED, c->name,
			   directives[c->verdict], wording.reason);
	flush(report);
}

static void judge_next(struct report *report)
{
	struct planned *c = &report->plan->cases[report->next];

	if (equal(c->name, RUN_CASE) && report->plan->stray_warning) {
		warnings_blame(c, report->plan->stray_warning);
		report->plan->stray_warning = NULL;
	}
	verdict_decide(c, report->rules);
	print_next(report, verdict_word(report->pool, c, report->rules));
}

static void prepare_to_print(struct report *report)
{
	if (report->progress_shown)
		fputs("\r\033[K", stderr);
	report->progress_shown = false;
	if (!report->started) {
		tap_plan(stdout, report->plan->count);
		if (report->log)
			tap_plan(report->log, report->plan->count);
		tap_comment(report->log ?: stdout, STREAM_MARK PROBETEST_VERSION);
		flush(report);
	}
	report->started = true;
}

static void print_list(struct report *report, const char *title, const struct strings *list)
{
	tap_comment(report->log ?: stdout,
		    pool_printf(report->pool, "%s: %s", title,
				list->count ? shell_words(report->pool, list->items) : "none"));
}

static void print_version(struct report *report, const char *name, const char *version,
			  const char *counts_as, const char *detail)
{
	const char *remark = "";

	if (!version_is_known(counts_as))
		remark = "; the version does not identify the code, so all its known faults apply";
	else if (version_compare(version, OLDEST_TESTED) < 0)
		remark = "; older than " OLDEST_TESTED ", the oldest that the suite has passed on";
	else if (!equal(version, counts_as))
		remark = pool_printf(report->pool, "; it counts as %s", counts_as);
	tap_comment(report->log ?: stdout, pool_printf(report->pool, "%s: %s (%s)%s", name,
						       version ?: "unknown", detail, remark));
}

void report_start(struct report *report, const char *scratch, const struct perf_features *perf)
{
	struct platform *platform = &report->rules->platform;

	report->scratch = scratch;
	report->rules->perf = perf;
	platform->perf = perf->version;
	prepare_to_print(report);
	print_version(report, "Linux", platform->kernel, platform->stable, platform->arch);
	if (perf->problem) {
		tap_comment(report->log ?: stdout,
			    pool_printf(report->pool, "perf: cannot start: %s", perf->problem));
		return;
	}
	print_version(report, "perf", perf->version,
		      version_of_perf(perf->version, platform->kernel), perf_find(report->pool));
	if (!plan_needs_perf(report->plan))
		return;
	print_list(report, "perf's features", &perf->built_in);
	print_list(report, "perf's unwinders, default first", &perf->unwinders);
	print_list(report, "perf's sources of lines, default first", &perf->line_sources);
}

static bool may_go_on(const struct report *report)
{
	return report->next < report->plan->count && !report->write_error &&
	       !(report->options->fail_fast && report->counts[FAILED]);
}

bool report_progress(struct report *report)
{
	const struct plan *plan = report->plan;

	prepare_to_print(report);
	while (may_go_on(report) && plan->cases[report->next].stage == DONE)
		judge_next(report);
	if (may_go_on(report) && report->options->summary && isatty(STDERR_FILENO)) {
		fprintf(stderr, "[%zu/%zu, %zu failed] %.55s", report->next, plan->count,
			report->counts[FAILED], plan->cases[report->next].name);
		report->progress_shown = true;
	}
	return may_go_on(report);
}

/* The plan has no result left for it. */
static void bail_out(struct report *report)
{
	tap_diagnose(report->log ?: stdout, report->plan->stray_warning);
	puts("Bail out! " STRAY_WARNING);
	flush(report);
}

int report_end(struct report *report, const char *why)
{
	static const int bisect_statuses[] = {
		[GOOD] = STATUS_PASSED, [BAD] = STATUS_FAILED, [CANNOT_TELL] = STATUS_CANNOT_TELL
	};
	const struct options *options = report->options;
	const struct plan *plan = report->plan;

	prepare_to_print(report);
	while (report->next < plan->count && !report->write_error) {
		struct planned *c = &plan->cases[report->next];

		c->verdict = why ? FAILED : SKIPPED;
		c->nr_findings = 0;
		c->skip_reason = why ? NULL : NOT_RUN;
		c->remedy = "run without it";
		print_next(report, (struct wording){ NOT_RUN, why ?: "" });
	}
	if (plan->stray_warning)
		bail_out(report);
	if (options->keep && report->scratch)
		fprintf(stderr, "# scratch files are kept in %s\n", report->scratch);
	if (why || report->write_error) {
		error_set(0, "%s", why ?: report->write_error);
		return complain(options, STATUS_FAILED);
	}
	rules_warn(report->rules);
	if (options->summary || options->baseline)
		summary_print(report->pool, plan, report->rules);
	if (options->suggest)
		summary_suggest(report->pool, plan);
	if (options->reproducer && reproducer_write(report->pool, plan, report->rules))
		return complain(options, STATUS_BAD_CALL);
	answers_print(plan, report->rules);
	if (options->bisect)
		return bisect_statuses[answer_for_run(plan, report->rules).value];
	if (report->counts[FAILED] || plan->stray_warning)
		return STATUS_FAILED;
	return report->counts[SKIPPED] == plan->count ? STATUS_SKIPPED : STATUS_PASSED;
}
