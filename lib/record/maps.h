/* SPDX-License-Identifier: GPL-2.0 */
/* The code mappings of the recorded processes, over time. */
#ifndef RECORD_MAPS_H
#define RECORD_MAPS_H

#include "base/text.h"
#include "binary/stack.h"
#include "record/decode.h"

/* What mappings map: a file, or something else that has a name, such as [vdso]. */
struct mapped_file {
	struct mapped_file *next;
	/* Of the first mapping. */
	struct record record;
	/* It is opened when the first frame lies in it. */
	bool tried;
	struct object *object;
};

/* A process at one moment is the list of its mappings, newest first. It never changes. */
struct mapping {
	const struct mapping *older;
	uint64_t start, end, offset;
	/* NULL stands for an exec, which has ended all that are older. */
	struct mapped_file *file;
};

/* What the process had mapped before, at or near the code of a frame. */
struct history {
	/* Another file was there. */
	bool other_before, other_before_exec;
	/* The same file lay lower. */
	bool lower_before_exec;
};

/* Start with { .pool = pool, .objects = objects, .unreadable = list }. */
struct maps {
	struct pool *pool;
	struct objects *objects;
	void *processes;
	struct mapped_file *files;
	/* Says of each file that has frames in it but cannot be read, why. */
	struct strings *unreadable;
};

/* Follows a mapping, a fork or an exec. Records must come in the order of their times. */
void maps_update(struct maps *maps, const struct record *record);
const struct mapping *maps_of(const struct maps *maps, uint32_t pid);
/* Says which file, and where in it, @address is. */
struct pc maps_place(struct maps *maps, const struct mapping *mappings, uint64_t address,
		     bool after_call);
/* The user part of the kernel's chain. */
struct stack maps_place_chain(struct pool *pool, struct maps *maps, const struct record *sample);
struct history maps_history(const struct mapping *mappings, const struct pc *pc);

#endif
