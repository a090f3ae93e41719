/* SPDX-License-Identifier: GPL-2.0 */
/* One CPU's perf ring, and the thread that empties it. */
#ifndef RECORD_RING_H
#define RECORD_RING_H

#include "base/pool.h"
#include "record/decode.h"

/* What perf record takes on each CPU, and just what the default allowance has room for. */
#define PERF_RING (512u << 10)
#define RING_FOR_TWO_SAMPLES (128u << 10)

struct ring;

/* The size that each of @nr_rings gets. */
size_t ring_size(size_t nr_rings);
/* The same where every thread may leave a sample before the ring is read. */
size_t ring_size_for_threads(size_t nr_rings, size_t sample_size);
/* Maps the ring of the event @fd. ENOBUFS means that we may not lock that much memory. */
struct ring *ring_map(struct pool *pool, int fd, size_t size, size_t nr_registers);
/* Reads it in the background from now on. */
int ring_follow(struct ring *ring, int cpu);
/* For a ring that is not followed: reads what it holds now, and says if there was anything. */
bool ring_drain(struct ring *ring);
/* Slows its CPU down from now on, whenever more than a ring's worth waits for ring_take(). */
void ring_hold_back(struct ring *ring);
/*
 * Hands over the records that have been read since the last call. They stay valid until
 * the second call from now, or as long as the ring if there is none. NULL on error.
 */
const struct record *ring_take(struct ring *ring, size_t *count);
/* The last ring_take(), of any ring. */
const struct record *ring_finish(struct ring *ring, size_t *count);

/* For a ring that is being followed: whether its reader got real-time priority, and is behind. */
bool ring_reader_is_urgent(const struct ring *ring);
bool ring_is_half_full(const struct ring *ring);

#endif
