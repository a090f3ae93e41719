/* SPDX-License-Identifier: GPL-2.0 */
/* Asks perf about a long list of probe points on several cores; the results come in order. */
#ifndef QUEUE_H
#define QUEUE_H

#include "probe/definitions.h"

struct define_queue;

struct queue_result {
	const struct resolution *resolved;
	/* NULL, with the error set, if perf could not be run. */
	const struct definitions *defined;
	/* perf's answer to the point alone, with no event name or option; NULL if that is no
	 * different. */
	const struct outcome *as_typed;
};

/* Runs up to @jobs perfs at a time, at home in @scratch, until done or @pool is freed. */
struct define_queue *queue_start(struct pool *pool, struct object *object,
				 const struct strings *points, const char *scratch, size_t jobs);
/* Waits for the result about the next point; call it once for each. It lasts until the next call.
 */
struct queue_result queue_next(struct define_queue *queue);

#endif
