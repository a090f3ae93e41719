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
/* The records so far by time, then NULL. They are valid until the next call. */
const struct record *const *events_take(struct pool *pool, struct events *events);
/* The same for a live recording, with none left for later. */
const struct record *const *events_drain(struct pool *pool, struct events *events);
/* Slows down every CPU but one where its records come faster than they are taken. */
void events_hold_back(struct events *events, int spared_cpu);
/* Stops them, adds up their counts in @recording, and returns the rest of the records. */
const struct record *const *events_close(struct events *events, struct recording *recording);
const struct probe *events_probe(const struct events *events, uint64_t id);

#endif
