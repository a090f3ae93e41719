/* SPDX-License-Identifier: GPL-2.0 */
/* The code mappings of the recorded processes, over time. */
#ifndef RECORD_MAPS_H
#define RECORD_MAPS_H

#include "binary/stack.h"
#include "record/decode.h"

/* A process at one moment is the list of its mappings, newest first. It never changes. */
struct mapping {
	const struct mapping *older;
	uint64_t start, end, offset;
	const char *path;
};

/* Start with { .pool = pool, .objects = objects }. */
struct maps {
	struct pool *pool;
	struct objects *objects;
	void *processes;
	struct object *vdso;
};

/* Follows a mapping, a fork or an exec. Records must come in the order of their times. */
void maps_update(struct maps *maps, const struct record *record);
const struct mapping *maps_of(const struct maps *maps, uint32_t pid);
/* Says which file, and where in it, @address is. */
struct pc maps_place(struct maps *maps, const struct mapping *mappings, uint64_t address,
		     bool after_call);

#endif
