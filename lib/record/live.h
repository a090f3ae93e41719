/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The whole stack of each hit, however deep and large: the registers come from the kernel's sample,
 * and the memory from the thread, which a tracer holds meanwhile.
 *
 * A stop costs far more than a sample. So a busy thread is spared most stops at those hits where
 * its stack pointer is so near the end of its own stack that the sample's dump holds everything.
 */
#ifndef RECORD_LIVE_H
#define RECORD_LIVE_H

#include "record/maps.h"
#include "record/recorder.h"
#include "record/tracer.h"

#define LARGEST_DUMP 65528

struct live_hit {
	pid_t pid, tid;
	/* Of our sample. No other sample of this hit has a later one than @until. */
	uint64_t time, until;
	/* The kernel's frame-pointer chain, and our unwind. */
	struct stack fp, stack;
	/* The frame records in memory are as that chain has them. */
	bool fp_is_in_memory;
	/* How many bytes a dump could have before a page that is not in memory; or SIZE_MAX. */
	size_t resident;
	/* They last as long as the recording. */
	const struct mapping *mappings;
};

struct live_options {
	const struct probe *probe;
	/* Up to here, @resident is the kernel's own word. */
	uint32_t dump_size;
	/* About so many hits may pass between two calls of live_step(), besides one for each
	 * thread. */
	size_t burst;
	/* Gets each thread's hits in order. The hit goes when it returns. */
	void (*on_hit)(const struct live_hit *hit, void *context);
	void *context;
};

struct live;

/* Call it before tracer_release(). The stacks point into @objects. */
struct live *live_open(struct pool *pool, struct objects *objects, struct tracer *tracer,
		       const struct live_options *options);
/* Passes on the hits of the threads that have stopped, and lets those go on. It does not wait. */
int live_step(struct live *live);
/* Whether a hit of this thread at this @time may have yet to be passed on. */
bool live_may_have_more(const struct live *live, pid_t tid, uint64_t time);
/* Passes on the last hits. Returns the counts, without hits or an outcome. */
const struct recording *live_close(struct live *live);

#endif
