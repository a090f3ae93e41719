/* SPDX-License-Identifier: GPL-2.0 */
/* The perf events of one recording: on every CPU, a ring and an event for each probe. */
#ifndef RECORD_EVENTS_H
#define RECORD_EVENTS_H

#include "record/decode.h"
#include "record/recorder.h"

struct events;

/* They start when @pid next calls exec. @registers is the mask to sample, or 0. */
struct events *events_open(struct pool *pool, const struct record_options *options,
			   uint64_t registers, pid_t pid);
/* Stops them, adds up their counts in @recording, and returns all records by time, then NULL. */
const struct record *const *events_close(struct events *events, struct recording *recording);
const struct probe *events_probe(const struct events *events, uint64_t id);

#endif
