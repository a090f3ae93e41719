// SPDX-License-Identifier: GPL-2.0
#include "harness/suite.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define NAME_CHARS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

_Noreturn void suite_abort(const struct suite *suite, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	fprintf(stderr, "%s: %s\n", suite->program, pool_vprintf(suite->pool, format, args));
	va_end(args);
	exit(1);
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

void suite_check_name(const struct suite *suite, const char *kind, const char *glob,
		      const char *const *names)
{
	for (const char *const *name = names; name && *name; name++)
		if (wildcard_match(glob, *name))
			return;
	suite_abort(suite, "no %s is called '%s'%s", kind, glob,
		    nearest_name(suite->pool, glob, names));
}

const struct build *suite_build(struct suite *suite, const char *name)
{
	for (const struct build *const *build = suite_builds(suite); *build; build++)
		if (equal((*build)->name, name))
			return *build;
	suite_abort(suite, "no build is called '%s'%s", name,
		    nearest_name(suite->pool, name, build_names(suite->pool)));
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
	c.name = name;
	*PUSH(suite->pool, suite->cases, suite->count) = c;
}
