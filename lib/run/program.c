// SPDX-License-Identifier: GPL-2.0
#include "run/program.h"

#include <stdlib.h>
#include <string.h>

#include "base/self.h"
#include "command/needs.h"
#include "run/supervisor.h"
#include "run/worker.h"

static int by_name(const void *left, const void *right)
{
	return strcmp(((const struct test_case *)left)->name,
		      ((const struct test_case *)right)->name);
}

static void refuse_twins(const struct suite *suite)
{
	struct test_case *sorted =
		pool_copy(suite->pool, suite->cases, suite->count * sizeof(*sorted));

	qsort(sorted, suite->count, sizeof(*sorted), by_name);
	for (size_t i = 1; i < suite->count; i++) {
		if (!by_name(&sorted[i - 1], &sorted[i]))
			suite_abort(suite, "there are two cases called %s", sorted[i].name);
	}
}

static const char *subject_of(const struct test_case *c)
{
	return c->needs & NEED_PERF ? SUBJECT_PERF : SUBJECT_KERNEL;
}

static const char *row_of(const struct test_case *c)
{
	return c->build ? c->build->name : "-";
}

static int run(const struct suite *suite, int argc, char **argv)
{
	struct plan plan = { .pool = suite->pool, .only_program = suite->program };
	const char *self = self_path(suite->pool);
	struct options options;
	int status;

	if (argc > 6 && equal(argv[1], WORKER_OPTION))
		return worker_main(argv + 2, suite);
	refuse_twins(suite);
	if (argc == 2 && equal(argv[1], BATCHES_OPTION)) {
		for (size_t i = 0; i < suite->count; i++)
			printf("%s %s %d %s %s\n", suite->cases[i].name,
			       subject_of(&suite->cases[i]), case_probing(&suite->cases[i]),
			       row_of(&suite->cases[i]), suite->cases[i].batch);
		return fflush(stdout) ? STATUS_FAILED : STATUS_PASSED;
	}
	if (!self)
		suite_abort(suite, "%s", error_text());
	for (size_t i = 0; i < suite->count; i++) {
		const struct test_case *named = &suite->cases[i];
		struct planned *c =
			plan_add(&plan, self, named->name, subject_of(named), named->batch);

		c->probing = case_probing(named);
		c->row = row_of(named);
	}
	status = options_parse(suite->pool, &options, suite->program, argc, argv);
	if (status == STATUS_GO_ON)
		status = supervise(&plan, &options);
	/* Newer kselftest runners read 2 as an expected failure. */
	return status == STATUS_BAD_CALL ? STATUS_FAILED : status;
}

int suite_main(int argc, char **argv, const char *program, void (*define)(struct suite *suite))
{
	struct suite suite = { .pool = pool_new(NULL), .program = program };
	int status;

	define(&suite);
	status = run(&suite, argc, argv);
	pool_free(suite.pool);
	return status;
}
