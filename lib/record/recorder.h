/* SPDX-License-Identifier: GPL-2.0 */
/* Runs a command under probes and reads the kernel's samples, with no use of perf. */
#ifndef RECORD_RECORDER_H
#define RECORD_RECORDER_H

#include "base/child.h"
#include "base/text.h"
#include "binary/stack.h"
#include "record/probe.h"

#define DEFAULT_DUMP_SIZE 32768

struct hit;

struct record_options {
	/* Ends in NULL. */
	const struct probe *const *probes;
	struct command command;
	/* Also sample the registers and the stack, and unwind them. */
	bool dwarf;
	/* The most physical frames in a stack; 0 leaves it to the kernel and CHAIN_LIMIT. */
	uint16_t max_stack;
	/* Bytes of stack in each sample; 0 for the default. */
	uint32_t dump_size;
	/* Do not follow new threads and processes. */
	bool first_task_only;
	/* Use the smallest ring and read it only at the end, so that it overflows. */
	bool overflow;
	/* For live.h: threads stop at each hit, and the rings are read then. */
	bool live;
	/*
	 * If set, gets each hit in its order while the command runs, and none is kept. It may be
	 * called on another thread. The hit goes with @pool when it returns.
	 */
	void (*on_hit)(struct pool *pool, const struct hit *hit, void *context);
	void *context;
};

struct hit {
	const struct probe *probe;
	pid_t pid, tid;
	/* The user part of the kernel's frame-pointer chain, and our unwind of the dump. */
	struct stack fp, dwarf;
	/* The kernel part of the chain, for a kprobe. */
	const uint64_t *kernel;
	size_t nr_kernel;
	/* The event's fields, laid out as its format file says. */
	const uint8_t *raw;
	size_t raw_size;
};

struct recording {
	/* In the order in which they happened; NULL with on_hit. */
	struct hit *hits;
	size_t count;
	/* How often the kernel says that the probes fired, and how many samples it says it lost. */
	uint64_t fired, lost;
	/* Kernels before 6.0 do not say; @lost is then what is missing from @fired. */
	bool lost_is_inferred;
	/* Lost records of mappings and tasks, without which frames may be misplaced. */
	uint64_t lost_context;
	/* A sentence for each file whose frames have no names and lead no further, with why. */
	struct strings unreadable;
	const struct outcome *outcome;
};

/* The stacks point into @objects. However the command ends, that is no error here. */
const struct recording *record(struct pool *pool, struct objects *objects,
			       const struct record_options *options);
/* An error unless every hit is there. */
int recording_check(const struct recording *recording);

#endif
