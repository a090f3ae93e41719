/* SPDX-License-Identifier: GPL-2.0 */
/* Compares perf's probe definitions with a point's locations, for the tests and for probeaudit. */
#ifndef PROBE_DEFINITIONS_H
#define PROBE_DEFINITIONS_H

#include "base/text.h"
#include "binary/resolve.h"
#include "perf/definition.h"

/* One way in which perf is wrong about a probe point. */
struct mismatch {
	const char *key, *text;
	/* The location that has no probe, if that is what is wrong. */
	const struct location *missed;
};

struct mismatches {
	struct mismatch *items;
	size_t count;
};

/* The options that name @object to perf probe. */
struct strings file_options(struct pool *pool, const struct object *object);
/* What to add to them for asking about @point with -D: see docs/workarounds.md. */
const char *const *define_options(const char *point);
/* The same, or NULL if the point needs none: a higher limit costs perf time for each point. */
const char *const *needed_options(const struct resolution *resolved);
/* A probe point in @object that no perf has a reason to refuse. NULL if it has none. */
const char *control_point(struct pool *pool, struct object *object);
/* An error unless perf defined a probe there. Takes the NULL of perf_define(). */
int control_check(const struct definitions *defined);
/*
 * perf's definitions for each of the @count points. Those that it must accept share calls.
 * Adds needed_options() to the @options. NULL only if perf could not be run.
 */
struct definitions *define_resolved(struct pool *pool, const struct perf *perf,
				    const char *const *options,
				    const struct resolution *const *points, size_t count);

/* The address in @object that the kernel would probe. An error if there is not exactly one. */
int definition_address(struct pool *pool, struct object *object,
		       const struct definition *definition, uint64_t *address);
/* None if perf is right. A crash or a hang is one of them. */
struct mismatches compare_definitions(struct pool *pool, struct object *object,
				      const struct resolution *resolved,
				      const struct definitions *defined);
/* The locations of a point in words, or that it must be refused. */
const char *right_answer(struct pool *pool, struct object *object,
			 const struct resolution *resolved);
/* Both sides for a report: a line "perf:" and a line "right:". */
const char *definitions_diff(struct pool *pool, struct object *object,
			     const struct resolution *resolved, const struct definitions *defined);

#endif
