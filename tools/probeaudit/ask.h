/* SPDX-License-Identifier: GPL-2.0 */
/* How probeaudit's threads call perf probe -D. */
#ifndef ASK_H
#define ASK_H

#include "probe/definitions.h"

/* An object is for one thread at a time. A thread holds this lock except while it waits. */
void object_lock(void);
void object_unlock(void);

/* Each thread has a pool of its own. */
struct asker {
	struct pool *pool;
	struct object *object;
	const struct perf *perf;
};

/* perf_define_as(), for a thread that holds the lock. */
struct definitions *ask(const struct asker *asker, const char *const *options,
			const char *const *events, const char *const *points, size_t count);
/* About one point, with its event_name() and point_options(). */
struct definitions *ask_alone(const struct asker *asker, const struct probe_point *point);

/* A name that every perf can add and record, and that other points are unlikely to have. */
const char *event_name(struct pool *pool, const struct probe_point *point);
/* The options that name the file, and those that @point may need. */
const char *const *point_options(const struct asker *asker, const struct probe_point *point);

#endif
