/* SPDX-License-Identifier: GPL-2.0 */
/* Compares one chain of perf's with the stack of its hit, by the suite's own comparison. */
#ifndef CHAINAUDIT_JUDGE_H
#define CHAINAUDIT_JUDGE_H

#include "causes.h"
#include "observe/route.h"
#include "record/live.h"
#include "request.h"

struct judge;

/* The comparison may keep files in the @scratch folder, and probes in the @group. */
struct judge *judge_new(struct pool *pool, const struct request *request, struct objects *objects,
			const struct perf_features *perf, const char *scratch, const char *group);
/* Adds the @causes. Returns the differences in their pool, or NULL if perf is right. */
const char *judge_chain(struct judge *judge, const struct live_hit *hit, const struct chain *seen,
			struct causes *causes);

/* Of all in a hit that judge_chain() goes by. */
uint64_t judge_hash_hit(const struct judge *judge, const struct live_hit *hit);

static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * 0x9e3779b97f4a7c15;
	return (hash ^ hash >> 32) + 1;
}

#endif
