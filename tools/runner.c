// SPDX-License-Identifier: GPL-2.0
/* What run_tests.sh runs: one supervisor for the cases of all test programs. */
#include "base/file.h"
#include "harness/builds.h"
#include "run/supervisor.h"

/*
 * In a cross build, listing a program's cases takes a process, and in an emulated guest a second. A
 * user's known faults are checked against all cases, though.
 */
static bool is_wanted(const char *program, const struct options *options)
{
	if (options->list_faults)
		return false;
	for (size_t i = 0; i < options->filters.count; i++)
		if (filter_may_select(options->filters.items[i], program))
			return true;
	return !options->filters.count || options->fault_files.count;
}

static int plan_everything(struct plan *plan, const struct options *options)
{
	struct pool *pool = plan->pool;
	const char *programs = suite_file(pool, "programs"), *top = dir_name(pool, programs);
	const char *list = file_read(pool, programs, NULL);
	const char *dir = file_exists(suite_file(pool, "settings")) ? "" : "tests/";
	const struct strings names = split(pool, list ? list : "", "\n");

	plan->unlisted.pool = pool;
	for (size_t i = 0; i < names.count; i++) {
		const char *name = names.items[i];

		if (!is_wanted(name, options))
			strings_add(&plan->unlisted, name);
		else if (plan_add_program(plan, pool_printf(pool, "%s/%s%s", top, dir, name),
					  pool_printf(pool, "%s/cases/%s", top, name)))
			return -1;
	}
	return list ? 0 : -1;
}

int main(int argc, char **argv)
{
	struct plan plan = { .pool = pool_new(NULL) };
	struct options options;
	int status = options_parse(plan.pool, &options, "run_tests.sh", argc, argv);

	options.summary = true;
	if (status == STATUS_GO_ON)
		status = plan_everything(&plan, &options) ? complain(&options, STATUS_FAILED) :
							    supervise(&plan, &options);
	pool_free(plan.pool);
	return status;
}
