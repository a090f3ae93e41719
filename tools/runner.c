// SPDX-License-Identifier: GPL-2.0
/* What run_tests.sh runs: one supervisor for the cases of all test programs. */
#include <string.h>

#include "base/file.h"
#include "harness/builds.h"
#include "harness/supervisor.h"

/* Listing a program's cases takes a process, which in an emulated guest takes a second. */
static bool may_be_wanted(const char *program, const struct strings *filters)
{
	for (size_t i = 0; i < filters->count; i++)
		if (!strncmp(filters->items[i], program, strcspn(filters->items[i], ".*?[\\")))
			return true;
	return !filters->count;
}

static int plan_everything(struct plan *plan, const struct options *options)
{
	struct pool *pool = plan->pool;
	const char *list = file_read(pool, suite_file(pool, "programs"), NULL);
	const char *dir = file_exists(suite_file(pool, "settings")) ? "" : "tests/";
	const struct strings names = split(pool, list ? list : "", "\n");

	for (size_t i = 0; i < names.count; i++)
		if (may_be_wanted(names.items[i], &options->filters) &&
		    plan_add_program(
			    plan, suite_file(pool, pool_printf(pool, "%s%s", dir, names.items[i]))))
			return -1;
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
