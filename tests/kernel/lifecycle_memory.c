// SPDX-License-Identifier: GPL-2.0
#include "lifecycle_memory.h"

static void perf_map(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	start_process(s, B);
	tell_task(s, A, MMAP_AGAIN);
	c = open_perf(s, &entry, A, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	tell_task(s, A, MMAP_AGAIN);
	expect_round(s, (struct round){ .probed = A, .hits = { 3 } });
	tell_task(s, B, MMAP_AGAIN);
	expect_round(s, (struct round){ .probed = A, .hits = { 3 } });
	close_consumer(s, c);
	expect_round(s, nothing);
}

static void perf_moved(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	tell_task(s, A, MMAP_AGAIN);
	c = open_perf(s, &entry, A, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	tell_task(s, A, MREMAP_ELSEWHERE);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	close_consumer(s, c);
	expect_round(s, nothing);
}

/* A shared mapping gets no breakpoint. */
static void perf_map_shared(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	tell_task(s, A, MMAP_SHARED);
	c = open_perf(s, &entry, A, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	tell_task(s, A, MMAP_SHARED);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	close_consumer(s, c);
	expect_round(s, nothing);
}

static void perf_made_executable(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	tell_task(s, A, MMAP_READ_ONLY);
	c = open_perf(s, &entry, A, 0);
	tell_task(s, A, MPROTECT_EXECUTABLE);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	tell_task(s, A, MMAP_READ_ONLY);
	tell_task(s, A, MPROTECT_EXECUTABLE);
	expect_round(s, (struct round){ .probed = A, .hits = { 3 } });
	close_consumer(s, c);
	expect_round(s, nothing);
}

static void perf_made_writable(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	tell_task(s, A, MMAP_AGAIN);
	c = open_perf(s, &entry, A, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	tell_task(s, A, MPROTECT_WRITABLE);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	close_consumer(s, c);
	expect_round(s, nothing);
}

static void perf_patched(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	tell_task(s, A, MMAP_AGAIN);
	c = open_perf(s, &entry, A, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	tell_task(s, A, PATCH_CODE);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	close_consumer(s, c);
	expect_round(s, nothing);
	c = open_perf(s, &entry, A, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	close_consumer(s, c);
	expect_round(s, nothing);
}

/*
 * After an munmap(), the program's own breakpoint makes the kernel ask whether it has any probes.
 */
static void perf_unmap(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	c = open_perf(s, &entry, A, 0);
	tell_task(s, A, MMAP_AGAIN);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	tell_task(s, A, MUNMAP);
	tell_task(s, A, OWN_BREAKPOINT);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	/* The kernel never lowers the semaphore for a mapping that is gone. */
	kill_process(s, A);
	close_consumer(s, c);
}

/* The breakpoint splits a huge page, which the kernel may put together again. */
static void huge_page(struct scenario *s)
{
	start_process(s, A);
	tell_task(s, A, MMAP_HUGE);
	for (int i = 0; i < 2; i++) {
		struct consumer *c;

		expect_round(s, nothing);
		c = open_perf(s, &entry, A, 0);
		expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
		close_consumer(s, c);
	}
	expect_round(s, nothing);
}

const struct lifecycle memory_lifecycles[] = {
	{ "perf.map", .steps = perf_map, .optimised = true },
	{ "perf.moved", .steps = perf_moved, .optimised = true },
	{ "perf.map-shared", .steps = perf_map_shared },
	{ "perf.made-executable", .steps = perf_made_executable },
	{ "perf.made-writable", .steps = perf_made_writable },
	{ "perf.patched", .steps = perf_patched, .optimised = true },
	{ "perf.unmap", .steps = perf_unmap },
	{ "perf.huge-page", .steps = huge_page, .copy = ON_HUGE_PAGES },
	{},
};
