/* SPDX-License-Identifier: GPL-2.0 */
/* Where the suite's files are, and the table of the ways that its fixtures were built. */
#ifndef HARNESS_BUILDS_H
#define HARNESS_BUILDS_H

#include "base/pool.h"

/* The variable by which a run tells its workers of a copy of the fixtures. */
#define FIXTURES_PARENT "PROBETEST_FIXTURES_PARENT"

/* A row of fixtures/builds. */
struct build {
	const char *name, *compiler, *layout, *flags;
	/* Holds each program as its layout ships it, and as NAME.full straight from the linker. */
	const char *dir;
	/* Why the row was not built, or NULL. */
	const char *missing;
};

/* The path of @name in the build folder or the installed tree that this program is part of. */
const char *suite_file(struct pool *pool, const char *name);
/* Ends in NULL. */
const struct build *const *builds_load(struct pool *pool);
/* Their names, and those of the rows for other architectures. */
const char *const *build_names(struct pool *pool);

#endif
