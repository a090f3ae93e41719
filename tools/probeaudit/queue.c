// SPDX-License-Identifier: GPL-2.0
#include "queue.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/param.h>
#include <unistd.h>

/* Not all points of a batch can share a call, so it has more than one call takes. */
#define CALLS_FOR_A_BATCH 4

struct batch {
	struct answer *answers;
	size_t count;
	/* A thread fills in the answers from this, and then posts @done. */
	struct pool *pool;
	sem_t done;
};

struct queue {
	const struct asker *asker;
	const struct causes *causes;
	struct batch *batches;
	size_t sharing, nr_batches, batch_size, nr_taken, nr_delivered;
	pthread_t *threads;
	size_t nr_threads;
};

static void answer_batch(const struct queue *queue, struct batch *batch)
{
	struct pool *pool = batch->pool = pool_new(NULL);
	const struct asker asker = { pool, queue->asker->object, queue->asker->perf };

	if (!answers_get(&asker, queue->causes, queue->sharing, batch->answers, batch->count))
		return;
	for (size_t i = 0; i < batch->count; i++) {
		batch->answers[i].defined = NULL;
		batch->answers[i].error = pool_strdup(pool, error_text());
	}
}

static void *work(void *arg)
{
	struct queue *queue = arg;

	object_lock();
	while (queue->nr_taken < queue->nr_batches) {
		struct batch *batch = &queue->batches[queue->nr_taken++];

		answer_batch(queue, batch);
		sem_post(&batch->done);
	}
	object_unlock();
	return NULL;
}

static void stop(void *arg)
{
	struct queue *queue = arg;

	queue->nr_taken = queue->nr_batches;
	object_unlock();
	for (size_t i = 0; i < queue->nr_threads; i++)
		pthread_join(queue->threads[i], NULL);
	object_lock();
	for (size_t i = 0; i < queue->nr_batches; i++)
		pool_free(queue->batches[i].pool);
}

static void make_batches(struct pool *pool, struct queue *queue, struct answer *answers,
			 size_t count, size_t jobs)
{
	const size_t size =
		MIN((count + jobs - 1) / jobs, CALLS_FOR_A_BATCH * MAX(queue->sharing, 1));

	queue->batch_size = size;
	for (size_t first = 0; first < count; first += size)
		*PUSH(pool, queue->batches, queue->nr_batches) =
			(struct batch){ answers + first, .count = MIN(size, count - first) };
	for (size_t i = 0; i < queue->nr_batches; i++)
		sem_init(&queue->batches[i].done, 0, 0);
}

struct queue *queue_start(struct pool *pool, const struct asker *asker, const struct causes *causes,
			  const struct strings *points, size_t jobs, size_t sharing)
{
	struct answer *answers = pool_alloc(pool, points->count * sizeof(*answers));
	struct queue *queue = pool_alloc(pool, sizeof(*queue));
	int cause = 0;

	for (size_t i = 0; i < points->count; i++) {
		answers[i].resolved = resolve(pool, asker->object, points->items[i]);
		if (!answers[i].resolved)
			return NULL;
	}
	*queue = (struct queue){ asker, causes, .sharing = sharing,
				 .threads = pool_alloc(pool, jobs * sizeof(*queue->threads)) };
	make_batches(pool, queue, answers, points->count, jobs);
	pool_defer(pool, stop, queue);
	while (queue->nr_threads < jobs && !cause) {
		cause = pthread_create(&queue->threads[queue->nr_threads], NULL, work, queue);
		queue->nr_threads += !cause;
	}
	if (queue->nr_threads)
		return queue;
	error_set(cause, "cannot start a thread");
	return NULL;
}

const struct answer *queue_next(struct queue *queue)
{
	struct batch *batch = &queue->batches[queue->nr_delivered / queue->batch_size];
	const size_t i = queue->nr_delivered++ % queue->batch_size;

	if (!i && batch > queue->batches) {
		pool_free(batch[-1].pool);
		batch[-1].pool = NULL;
	}
	if (!i) {
		object_unlock();
		TEMP_FAILURE_RETRY(sem_wait(&batch->done));
		object_lock();
	}
	return &batch->answers[i];
}
