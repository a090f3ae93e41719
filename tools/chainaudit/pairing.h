/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps each hit until perf prints its sample, which is known by its thread and its time. */
#ifndef CHAINAUDIT_PAIRING_H
#define CHAINAUDIT_PAIRING_H

#include "judge.h"
#include "paths.h"
#include "printed.h"

struct pairing;

struct pairing *pairing_new(struct pool *pool, struct paths *paths, struct judge *judge);
void pairing_add_hit(struct pairing *pairing, const struct live_hit *hit);
/*
 * Judges the sample whose @header and text are given, and counts it in its path. Returns 1, or 0 if
 * it is of no hit, or -1 if the text cannot be read.
 */
int pairing_add_sample(struct pairing *pairing, const struct sample *header,
		       const struct printed *printed);
/* The hits that are left have no sample, for this @cause if it is not NULL. */
void pairing_finish(struct pairing *pairing, const struct cause *cause);

#endif
