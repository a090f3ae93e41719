// SPDX-License-Identifier: GPL-2.0
#include "pairing.h"

#include <search.h>
#include <string.h>
#include <sys/param.h>

#define NR_JUDGED 16384

/* What is known of a hit, shared by those in a row on one path that are alike. */
struct truth {
	struct pool *pool;
	struct live_hit hit;
	struct path *path;
	uint64_t hash;
	size_t users;
};

struct waiting {
	struct pool *pool;
	struct waiting *next;
	struct truth *truth;
	/* perf's sample lies between ours of the hits before and after it. */
	uint64_t after, time, until;
};

/* Of a thread that has hits waiting, the oldest first. */
struct queue {
	pid_t tid;
	struct pool *pool;
	struct waiting *first, *last;
};

struct pairing {
	struct pool *pool;
	struct paths *paths;
	struct judge *judge;
	/* A tree by thread id. */
	void *queues;
	/* Recent comparisons, by the hash of both sides. */
	struct {
		uint64_t hash;
		struct result *result;
	} judged[NR_JUDGED];
};

static const struct cause no_sample = { MISSING, .text = "perf has no sample of the hit" };

static int by_tid(const void *left, const void *right)
{
	return *(const pid_t *)left - *(const pid_t *)right;
}

static void leave_to_pool(void *queue)
{
	(void)queue;
}

static void forget_queues(void *pairing)
{
	tdestroy(((struct pairing *)pairing)->queues, leave_to_pool);
}

struct pairing *pairing_new(struct pool *pool, struct paths *paths, struct judge *judge)
{
	struct pairing *pairing = pool_alloc(pool, sizeof(*pairing));

	pairing->pool = pool;
	pairing->paths = paths;
	pairing->judge = judge;
	pool_defer(pool, forget_queues, pairing);
	return pairing;
}

static struct truth *truth_of(struct pairing *pairing, const struct live_hit *hit)
{
	struct path *path = paths_hit(pairing->paths, &hit->stack);
	const uint64_t hash = hash_mix(judge_hash_hit(pairing->judge, hit), (uintptr_t)path);
	struct truth *truth = path->latest;

	if (!truth || truth->hash != hash) {
		struct pool *pool = pool_new(pairing->pool);

		truth = path->latest = pool_alloc(pool, sizeof(*truth));
		*truth = (struct truth){ pool, *hit, path, hash, 0 };
		truth->hit.fp.pcs = pool_copy(pool, hit->fp.pcs, hit->fp.count * sizeof(struct pc));
		truth->hit.stack.pcs =
			pool_copy(pool, hit->stack.pcs, hit->stack.count * sizeof(struct pc));
	}
	truth->users++;
	return truth;
}

static struct queue *queue_of(const struct pairing *pairing, pid_t tid)
{
	struct queue *const *found = tfind(&tid, &pairing->queues, by_tid);

	return found ? *found : NULL;
}

void pairing_add_hit(struct pairing *pairing, const struct live_hit *hit)
{
	struct queue *queue = queue_of(pairing, hit->tid);
	struct pool *pool = pool_new(pairing->pool);
	struct waiting *waiting = pool_alloc(pool, sizeof(*waiting));

	*waiting = (struct waiting){ .pool = pool,
				     .truth = truth_of(pairing, hit),
				     .time = hit->time,
				     .until = hit->until };
	if (queue) {
		waiting->after = queue->last->time;
		queue->last->until = MIN(queue->last->until, hit->time);
		queue->last = queue->last->next = waiting;
		return;
	}
	pool = pool_new(pairing->pool);
	tsearch(pool_copy(pool, &(struct queue){ hit->tid, pool, waiting, waiting },
			  sizeof(*queue)),
		&pairing->queues, by_tid);
}

/* Counts the first hit in the @result. Returns the queue, or NULL if that was its last. */
static struct queue *settle(struct pairing *pairing, struct queue *queue, struct result *result)
{
	struct waiting *first = queue->first;
	struct truth *truth = first->truth;

	result->hits++;
	queue->first = first->next;
	pool_free(first->pool);
	if (!--truth->users) {
		if (truth->path->latest == truth)
			truth->path->latest = NULL;
		pool_free(truth->pool);
	}
	if (queue->first)
		return queue;
	tdelete(queue, &pairing->queues, by_tid);
	pool_free(queue->pool);
	return NULL;
}

static struct queue *settle_as(struct pairing *pairing, struct queue *queue, struct cause cause)
{
	const struct causes causes = { .items = &cause, .count = 1 };

	cause.id = cause.text;
	return settle(pairing, queue,
		      paths_result(pairing->paths, queue->first->truth->path, &causes, NULL));
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
	const size_t len = strlen(text);

	for (size_t at = 0; at < len; at += sizeof(uint64_t)) {
		uint64_t word = 0;

		memcpy(&word, text + at, MIN(len - at, sizeof(word)));
		hash = hash_mix(hash, word);
	}
	return hash;
}

/* The same text for the same truth is neither read nor compared again. */
static struct result *result_of(struct pairing *pairing, const struct truth *truth,
				const struct printed *printed)
{
	const uint64_t hash = hash_text(truth->hash, printed->body);
	typeof(*pairing->judged) *judged = &pairing->judged[hash % NR_JUDGED];

	if (!judged->result || judged->hash != hash) {
		struct causes causes = { .pool = pool_new(NULL) };
		struct chain seen;

		*judged = (typeof(*judged)){ hash, NULL };
		if (!printed_chain(causes.pool, printed, &seen)) {
			const char *evidence =
				judge_chain(pairing->judge, &truth->hit, &seen, &causes);

			judged->result =
				paths_result(pairing->paths, truth->path, &causes, evidence);
		}
		pool_free(causes.pool);
	}
	return judged->result;
}

int pairing_add_sample(struct pairing *pairing, const struct sample *header,
		       const struct printed *printed)
{
	struct queue *queue = header->has_time ? queue_of(pairing, header->tid) : NULL;
	struct result *result;

	while (queue && queue->first->until < header->time)
		queue = settle_as(pairing, queue, no_sample);
	if (!queue || header->time < queue->first->after)
		return 0;
	result = result_of(pairing, queue->first->truth, printed);
	if (!result)
		return -1;
	settle(pairing, queue, result);
	return 1;
}

void pairing_finish(struct pairing *pairing, const struct cause *cause)
{
	while (pairing->queues)
		settle_as(pairing, *(struct queue **)pairing->queues, cause ? *cause : no_sample);
}
