// SPDX-License-Identifier: GPL-2.0
#include "record/ring.h"

#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/cpus.h"

#define LARGEST_RING (1u << 20)
#define SMALLEST_RING (256u << 10)
#define ALL_RINGS (32u << 20)
#define THREADS_AT_ONCE 512
#define ALL_RINGS_FOR_THREADS (128u << 20)
#define READER_STACK (256u << 10)
#define HEAP_STEP (64 << 20)
/* Real-time threads may have 95% of a CPU. */
#define HOLD_RATIO 10
#define LONGEST_SLEEP 0.005

/* The records between two calls of ring_take(). */
struct batch {
	struct pool *pool;
	struct record *records;
	size_t count, bytes;
	const char *error;
	/* The last stack that was stored whole. */
	struct stack_dump whole;
};

struct ring {
	struct perf_event_mmap_page *header;
	size_t mapped, nr_registers;
	int fd;

	pthread_t reader;
	bool followed, urgent, pinned;
	atomic_bool holds_back;
	/* An eventfd that asks the reader for its batch, and how it answers. */
	int request;
	sem_t answer;
	atomic_bool stopping;

	/* The reader allocates and frees them all, so that it never waits for a heap's lock. */
	struct batch filling, taken, older;
	uint64_t serial;
	uint64_t unwrapped[(UINT16_MAX + 1) / sizeof(uint64_t)];
};

size_t ring_size(size_t nr_rings)
{
	size_t size = LARGEST_RING;

	while (size > SMALLEST_RING && size * nr_rings > ALL_RINGS)
		size /= 2;
	return size;
}

size_t ring_size_for_threads(size_t nr_rings, size_t sample_size)
{
	size_t size = ring_size(nr_rings);

	while (size < THREADS_AT_ONCE * sample_size && 2 * size * nr_rings <= ALL_RINGS_FOR_THREADS)
		size *= 2;
	return size;
}

static void *batch_copy(struct batch *batch, const void *bytes, size_t size)
{
	batch->bytes += size;
	return pool_copy(batch->pool, bytes, size);
}

/* Outer frames seldom change between hits, so stacks share their common end. */
static void keep_stack(struct batch *batch, struct stack_dump *stack)
{
	const size_t step = 64, most = MIN(stack->size, batch->whole.size);
	size_t common = 0;

	while (common + step <= most &&
	       !memcmp(stack->own + stack->size - common - step,
		       batch->whole.own + batch->whole.size - common - step, step))
		common += step;
	if (common > stack->size / 2) {
		stack->own_size -= common;
		stack->shared = batch->whole.own + batch->whole.size - common;
	}
	stack->own = batch_copy(batch, stack->own, stack->own_size);
	if (!stack->shared)
		batch->whole = *stack;
}

static void keep(struct ring *ring, struct record record)
{
	struct batch *batch = &ring->filling;

	if (record.kind == RECORD_OTHER)
		return;
	if (record.kind == RECORD_MMAP)
		record.mmap.path =
			batch_copy(batch, record.mmap.path, strlen(record.mmap.path) + 1);
	if (record.kind == RECORD_SAMPLE) {
		record.sample.chain = batch_copy(batch, record.sample.chain,
						 record.sample.chain_len * sizeof(uint64_t));
		record.sample.raw = batch_copy(batch, record.sample.raw, record.sample.raw_size);
		if (record.sample.registers) {
			record.sample.registers = batch_copy(batch, record.sample.registers,
							     ring->nr_registers * sizeof(uint64_t));
			keep_stack(batch, &record.sample.stack);
		}
	}
	record.serial = ring->serial++;
	batch->bytes += sizeof(record);
	*PUSH(batch->pool, batch->records, batch->count) = record;
}

bool ring_drain(struct ring *ring)
{
	struct perf_event_mmap_page *header = ring->header;
	const uint8_t *data = (const uint8_t *)header + header->data_offset;
	const uint64_t head = __atomic_load_n(&header->data_head, __ATOMIC_ACQUIRE);
	const uint64_t start = header->data_tail;

	for (uint64_t tail = start; tail < head && !ring->filling.error;) {
		const size_t at = tail % header->data_size, to_end = header->data_size - at;
		const size_t size = ((const struct perf_event_header *)(data + at))->size;
		const void *bytes = data + at;
		struct record record;

		if (size > to_end) {
			memcpy(ring->unwrapped, bytes, to_end);
			memcpy((uint8_t *)ring->unwrapped + to_end, data,
			       MIN(size - to_end, header->data_size));
			bytes = ring->unwrapped;
		}
		if (record_decode(bytes, size, ring->nr_registers, &record))
			ring->filling.error = pool_strdup(ring->filling.pool, error_text());
		else
			keep(ring, record);
		tail += size;
		__atomic_store_n(&header->data_tail, tail, __ATOMIC_RELEASE);
	}
	return header->data_tail != start;
}

static void next_batch(struct ring *ring)
{
	pool_free(ring->older.pool);
	ring->older = ring->taken;
	ring->taken = ring->filling;
	ring->filling = (struct batch){ .pool = pool_new(NULL) };
}

/*
 * While the records are not taken, keeps the CPU from whoever makes more. It is for a limited time,
 * since the kernel would throttle a real-time thread that never slept, and the ring would fill.
 */
static void hold_back(struct pollfd *request, double slept)
{
	const double deadline = now() + HOLD_RATIO * MIN(slept, LONGEST_SLEEP);

	while (now() < deadline && !poll(request, 1, 0))
		continue;
}

static void *read_ring(void *arg)
{
	struct ring *ring = arg;
	struct pollfd fds[] = { { .fd = ring->request, .events = POLLIN },
				{ .fd = ring->fd, .events = POLLIN } };
	eventfd_t count;

	while (!ring->stopping) {
		const double start = now();
		double slept;

		if (poll(fds, ARRAY_SIZE(fds), -1) < 0)
			continue;
		slept = now() - start;
		ring_drain(ring);
		if (fds[1].revents & ~POLLIN || ring->filling.error)
			fds[1].fd = -1;
		if (ring->filling.bytes > ring->mapped && ring->holds_back)
			hold_back(fds, slept);
		if (fds[0].revents && !ring->stopping) {
			eventfd_read(ring->request, &count);
			ring_drain(ring);
			next_batch(ring);
			sem_post(&ring->answer);
		}
	}
	return NULL;
}

/*
 * A probe can fill a ring faster than any reader empties it. So the reader runs on the ring's CPU
 * with real-time priority, and whoever fills the ring has to wait while it reads. Where that is
 * not allowed, the reader does its best, and what it loses is counted.
 */
int ring_follow(struct ring *ring, int cpu)
{
	const struct sched_param urgent = { .sched_priority = 1 };
	pthread_attr_t attr;
	int err;

	ring->request = eventfd(0, EFD_CLOEXEC);
	if (ring->request < 0)
		return error_set(errno, "cannot start a ring's reader");
	sem_init(&ring->answer, 0, 0);
	/* Heaps that grow page by page make the readers sleep on each other, and the rings fill. */
	mallopt(M_TOP_PAD, HEAP_STEP);
	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, READER_STACK);
	err = pthread_create(&ring->reader, &attr, read_ring, ring);
	pthread_attr_destroy(&attr);
	if (err) {
		close(ring->request);
		return error_set(err, "cannot start a ring's reader");
	}
	ring->followed = true;
	ring->urgent = !pthread_setschedparam(ring->reader, SCHED_FIFO, &urgent);
	ring->pinned = cpus_pin_thread(ring->reader, cpu);
	return 0;
}

void ring_hold_back(struct ring *ring)
{
	ring->holds_back = ring->urgent && ring->pinned;
}

static void unmap(struct ring *ring)
{
	if (ring->followed) {
		ring->stopping = true;
		eventfd_write(ring->request, 1);
		pthread_join(ring->reader, NULL);
		close(ring->request);
	}
	ring->followed = false;
	if (ring->header) {
		ring_drain(ring);
		munmap(ring->header, ring->mapped);
	}
	ring->header = NULL;
}

bool ring_reader_is_urgent(const struct ring *ring)
{
	return ring->urgent;
}

bool ring_is_half_full(const struct ring *ring)
{
	const struct perf_event_mmap_page *header = ring->header;
	const uint64_t tail = __atomic_load_n(&header->data_tail, __ATOMIC_ACQUIRE);

	return __atomic_load_n(&header->data_head, __ATOMIC_ACQUIRE) - tail > header->data_size / 2;
}

static void release(void *arg)
{
	struct ring *ring = arg;

	unmap(ring);
	pool_free(ring->filling.pool);
	pool_free(ring->taken.pool);
	pool_free(ring->older.pool);
}

struct ring *ring_map(struct pool *pool, int fd, size_t size, size_t nr_registers)
{
	const size_t page = (size_t)getpagesize(), mapped = page + roundup(size, page);
	void *memory = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	struct ring *ring;

	if (memory == MAP_FAILED) {
		if (errno == EPERM)
			error_set(ENOBUFS, "cannot lock a perf ring of %zu KiB; raise ulimit -l",
				  mapped >> 10);
		else
			error_set(errno, "cannot map a perf ring of %zu KiB", mapped >> 10);
		return NULL;
	}
	ring = pool_alloc(pool, sizeof(*ring));
	ring->filling.pool = pool_new(NULL);
	ring->header = memory;
	ring->mapped = mapped;
	ring->nr_registers = nr_registers;
	ring->fd = fd;
	pool_defer(pool, release, ring);
	return ring;
}

const struct record *ring_take(struct ring *ring, size_t *count)
{
	static const struct record none;

	if (ring->followed) {
		eventfd_write(ring->request, 1);
		while (sem_wait(&ring->answer))
			continue;
	} else if (ring->filling.count || ring->filling.error || ring->taken.count) {
		next_batch(ring);
	}
	*count = ring->taken.count;
	if (ring->taken.error) {
		error_set(0, "%s", ring->taken.error);
		return NULL;
	}
	return ring->taken.count ? ring->taken.records : &none;
}

const struct record *ring_finish(struct ring *ring, size_t *count)
{
	unmap(ring);
	return ring_take(ring, count);
}
