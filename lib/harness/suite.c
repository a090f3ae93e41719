// SPDX-License-Identifier: GPL-2.0
/* A test program is the supervisor of its cases, or one of their workers. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/self.h"
#include "harness/protocol.h"
#include "harness/supervisor.h"
#include "harness/worker.h"

#define NAME_CHARS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

struct suite {
	struct pool *pool;
	const char *program;
	struct named_case *cases;
	size_t count;
	const struct build *const *builds;
};

_Noreturn void suite_abort(const struct suite *suite, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	fprintf(stderr, "%s: %s\n", suite->program, pool_vprintf(suite->pool, format, args));
	va_end(args);
	exit(STATUS_FAILED);
}

struct pool *suite_pool(const struct suite *suite)
{
	return suite->pool;
}

const struct build *const *suite_builds(struct suite *suite)
{
	if (!suite->builds)
		suite->builds = builds_load(suite->pool);
	if (!suite->builds)
		suite_abort(suite, "%s", error_text());
	return suite->builds;
}

const struct build *suite_build(struct suite *suite, const char *name)
{
	for (const struct build *const *build = suite_builds(suite); *build; build++)
		if (equal((*build)->name, name))
			return *build;
	suite_abort(suite, "the table of builds has no row called %s", name);
}

void add_case(struct suite *suite, struct test_case c, const char *format, ...)
{
	const char *name;
	va_list args;

	va_start(args, format);
	name = pool_printf(suite->pool, "%s.%s", suite->program,
			   pool_vprintf(suite->pool, format, args));
	va_end(args);
	if (name[strspn(name, NAME_CHARS)])
		suite_abort(suite, "the case name '%s' is not all letters, digits and \"_.-\"",
			    name);
	if (!c.batch)
		c.batch = c.build ? c.build->name : name;
	*PUSH(suite->pool, suite->cases, suite->count) = (struct named_case){ name, c };
}

static int by_name(const void *left, const void *right)
{
	return strcmp(((const struct named_case *)left)->name,
		      ((const struct named_case *)right)->name);
}

static void refuse_twins(const struct suite *suite)
{
	struct named_case *sorted =
		pool_copy(suite->pool, suite->cases, suite->count * sizeof(*sorted));

	qsort(sorted, suite->count, sizeof(*sorted), by_name);
	for (size_t i = 1; i < suite->count; i++) {
		if (!by_name(&sorted[i - 1], &sorted[i]))
			suite_abort(suite, "there are two cases called %s", sorted[i].name);
	}
}

static const char *subject_of(const struct named_case *named)
{
	return named->c.needs & NEED_PERF ? SUBJECT_PERF : SUBJECT_KERNEL;
}

static const char *row_of(const struct named_case *named)
{
	return named->c.build ? named->c.build->name : "-";
}

static int run(const struct suite *suite, int argc, char **argv)
{
	struct plan plan = { .pool = suite->pool, .only_program = suite->program };
	const char *self = self_path(suite->pool);
	struct options options;
	int status;

	if (argc > 6 && equal(argv[1], WORKER_OPTION))
		return worker_main(argv + 2, suite->cases, suite->count);
	refuse_twins(suite);
	if (argc == 2 && equal(argv[1], BATCHES_OPTION)) {
		for (size_t i = 0; i < suite->count; i++)
			printf("%s %s %d %s %s\n", suite->cases[i].name,
			       subject_of(&suite->cases[i]), case_sets_probes(&suite->cases[i].c),
			       row_of(&suite->cases[i]), suite->cases[i].c.batch);
		return fflush(stdout) ? STATUS_FAILED : STATUS_PASSED;
	}
	if (!self)
		suite_abort(suite, "%s", error_text());
	for (size_t i = 0; i < suite->count; i++) {
		const struct named_case *named = &suite->cases[i];
		struct planned *c =
			plan_add(&plan, self, named->name, subject_of(named), named->c.batch);

		c->sets_probes = case_sets_probes(&named->c);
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
