/* SPDX-License-Identifier: GPL-2.0 */
/* The cases of one test program. docs/writing-tests.md has examples. */
#ifndef HARNESS_SUITE_H
#define HARNESS_SUITE_H

#include "harness/test.h"

/* A row of a table of cases, or an argument of add_case(). */
struct test_case {
	/* In a table. It follows "program.". */
	const char *name;
	void (*run)(struct test *t);
	/* Handed to @run. */
	const void *data;
	unsigned int needs;
	/*
	 * In a table, globs with blanks between: the row makes a case for each build and route that
	 * they match. Its name is BUILD.ROUTE.NAME, unless @name has those words elsewhere.
	 */
	const char *builds, *routes;
	/* In a table, the one build of a row without @builds. */
	const char *in_build;
	/* By default, the name of the build; without one, the case is a batch by itself. */
	const char *batch;
	/* Handed to @run. If the build is missing, the case skips. */
	const struct build *build;
	const struct route *route;
};

struct suite {
	struct pool *pool;
	const char *program;
	/* With their whole names. */
	struct test_case *cases;
	size_t count;
	const struct build *const *builds;
};

/* The name, which follows "program.", is made of letters, digits and "_.-". */
void add_case(struct suite *suite, struct test_case c, const char *format, ...) PRINTF(3, 4);
/* For a mistake in the definition of the cases. */
_Noreturn void suite_abort(const struct suite *suite, const char *format, ...) PRINTF(2, 3);
/* For what cases point to. */
struct pool *suite_pool(const struct suite *suite);
/* The rows of the fixture table; ends in NULL. */
const struct build *const *suite_builds(struct suite *suite);
/* The row called @name, which must be in the table. */
const struct build *suite_build(struct suite *suite, const char *name);
/* Aborts unless @glob matches one of the @names, which are those of a @kind such as "route". */
void suite_check_name(const struct suite *suite, const char *kind, const char *glob,
		      const char *const *names);

#endif
