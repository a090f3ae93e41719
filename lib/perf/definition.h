/* SPDX-License-Identifier: GPL-2.0 */
/* Asks `perf probe -D` where it would put probes. That sets none and needs no root. */
#ifndef PERF_DEFINITION_H
#define PERF_DEFINITION_H

#include <stdint.h>

#include "perf/perf.h"

/* One line as it is written to, or read from, uprobe_events or kprobe_events. */
struct definition {
	const char *line;
	bool at_return;
	const char *group, *event;
	/* A uprobe's path or a kprobe's module; NULL in the kernel itself. */
	const char *file;
	/* What @offset counts from; NULL for the start of a uprobe's file, or for address 0. */
	const char *symbol;
	uint64_t offset;
	/* All that follows the location. */
	const char *arguments;
};

/* What perf made of one point. It refused or died if the outcome's status is not 0. */
struct definitions {
	const struct outcome *outcome;
	struct definition *items;
	size_t count;
	/* The call had other points too. */
	bool shared;
	/* A call with several points that went wrong, though each alone was accepted; or NULL. */
	const struct outcome *bad_batch;
};

/* False if @line is no definition. */
bool definition_parse(struct pool *pool, const char *line, struct definition *definition);
/*
 * One result for each of the @count points, from a single call if perf accepts them all. If not,
 * they are asked again in parts, so a failure is always that of a point alone. @options name the
 * file. NULL only if perf could not be run.
 */
struct definitions *perf_define(struct pool *pool, const struct perf *perf,
				const char *const *options, const char *const *points,
				size_t count);
/*
 * The same with a name for each point's event. For an empty one perf chooses the name, and the
 * point's definitions are then known only if it had a call to itself.
 */
struct definitions *perf_define_as(struct pool *pool, const struct perf *perf,
				   const char *const *options, const char *const *events,
				   const char *const *points, size_t count);
/* As perf_define(), but from a single call however that ends. */
struct definitions *perf_define_once(struct pool *pool, const struct perf *perf,
				     const char *const *options, const char *const *points,
				     size_t count);
/* What perf wrote to standard error, on one line. */
const char *perf_complaint(struct pool *pool, const struct outcome *outcome);

#endif
