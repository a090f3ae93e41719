/* SPDX-License-Identifier: GPL-2.0 */
/* Gets the answers about a long list of probe points on several cores; they come in order. */
#ifndef QUEUE_H
#define QUEUE_H

#include "answers.h"

struct queue;

/*
 * Runs up to @jobs perfs at a time, each about up to @sharing points, until done or @pool is freed.
 * The caller holds the object_lock(), and its threads work while it waits for them or for perf.
 */
struct queue *queue_start(struct pool *pool, const struct asker *asker, const struct causes *causes,
			  const struct strings *points, size_t jobs, size_t sharing);
/*
 * Waits for the answer about the next point; call it once for each. It lasts until the next call.
 */
const struct answer *queue_next(struct queue *queue);

#endif
