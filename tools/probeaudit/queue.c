// SPDX-License-Identifier: GPL-2.0
#include "queue.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "binary/demangle.h"

/* Larger batches save little, and one refusal makes perf do the whole of a batch again. */
#define BATCH_LIMIT 8
#define EVENT_NAME_LIMIT 64
#define DEFAULT_MAX_PROBES 128
#define IDENTIFIER "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

struct batch {
	const struct resolution *const *resolutions;
	size_t count;
	/* A thread fills these in and then posts @done. */
	struct pool *pool;
	const struct definitions *results;
	const struct outcome **as_typed;
	const char *error;
	sem_t done;
};

struct define_queue {
	const char *scratch;
	const char *const *options;
	struct batch *batches;
	size_t nr_batches, batch_size, nr_delivered;
	atomic_size_t nr_taken;
	pthread_t *threads;
	size_t nr_threads;
};

/* Whether perf may need more than @point from a user: an event name, or --no-demangle. */
static bool may_need_more(const struct probe_point *point)
{
	const char *name = point->function;

	return !name || is_mangled(name) || name[strspn(name, IDENTIFIER)] ||
	       strlen(name) + strlen("__return") >= EVENT_NAME_LIMIT;
}

static int ask_as_typed(const struct define_queue *queue, const struct perf *perf,
			struct batch *batch)
{
	batch->as_typed = pool_alloc(batch->pool, batch->count * sizeof(*batch->as_typed));
	for (size_t i = 0; i < batch->count; i++) {
		const struct probe_point *point = &batch->resolutions[i]->point;
		struct strings args = { .pool = batch->pool };

		if (batch->results[i].outcome->status ||
		    (!may_need_more(point) && batch->results[i].count <= DEFAULT_MAX_PROBES))
			continue;
		strings_add(&args, "probe");
		strings_extend(&args, queue->options);
		strings_extend(&args, LIST("-D", point->text));
		batch->as_typed[i] = perf_run(batch->pool, perf, args.items);
		if (!batch->as_typed[i])
			return -1;
	}
	return 0;
}

/* Each batch has a home of its own, so that no result depends on which came before it. */
static void ask(const struct define_queue *queue, struct batch *batch)
{
	struct pool *pool = batch->pool = pool_new(NULL);
	const struct perf *perf = perf_new(pool, queue->scratch);

	if (perf)
		batch->results = define_resolved(pool, perf, queue->options, batch->resolutions,
						 batch->count);
	if (batch->results && ask_as_typed(queue, perf, batch))
		batch->results = NULL;
	batch->error = pool_strdup(pool, error_text());
	if (perf)
		remove_tree(perf->dir);
	sem_post(&batch->done);
}

static void *work(void *arg)
{
	struct define_queue *queue = arg;

	for (size_t next; (next = queue->nr_taken++) < queue->nr_batches;)
		ask(queue, &queue->batches[next]);
	return NULL;
}

static void stop(void *arg)
{
	struct define_queue *queue = arg;

	queue->nr_taken = queue->nr_batches;
	for (size_t i = 0; i < queue->nr_threads; i++)
		pthread_join(queue->threads[i], NULL);
	for (size_t i = 0; i < queue->nr_batches; i++)
		pool_free(queue->batches[i].pool);
}

static void make_batches(struct pool *pool, struct define_queue *queue,
			 const struct resolution *const *resolutions, size_t count, size_t jobs)
{
	const size_t share = (count + jobs - 1) / jobs;
	const size_t size = queue->batch_size = share < BATCH_LIMIT ? share : BATCH_LIMIT;

	for (size_t first = 0; first < count; first += size)
		*PUSH(pool, queue->batches, queue->nr_batches) = (struct batch){
			.resolutions = resolutions + first,
			.count = count - first < size ? count - first : size,
		};
	for (size_t i = 0; i < queue->nr_batches; i++)
		sem_init(&queue->batches[i].done, 0, 0);
}

struct define_queue *queue_start(struct pool *pool, struct object *object,
				 const struct strings *points, const char *scratch, size_t jobs)
{
	const struct resolution **resolutions =
		pool_alloc(pool, points->count * sizeof(*resolutions));
	struct define_queue *queue = pool_alloc(pool, sizeof(*queue));
	int cause = 0;

	for (size_t i = 0; i < points->count; i++) {
		resolutions[i] = resolve(pool, object, points->items[i]);
		if (!resolutions[i])
			return NULL;
	}
	queue->scratch = scratch;
	queue->options = file_options(pool, object).items;
	queue->threads = pool_alloc(pool, jobs * sizeof(*queue->threads));
	make_batches(pool, queue, resolutions, points->count, jobs);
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

struct queue_result queue_next(struct define_queue *queue)
{
	struct batch *batch = &queue->batches[queue->nr_delivered / queue->batch_size];
	const size_t i = queue->nr_delivered++ % queue->batch_size;

	if (!i && batch > queue->batches) {
		pool_free(batch[-1].pool);
		batch[-1].pool = NULL;
	}
	if (!i)
		TEMP_FAILURE_RETRY(sem_wait(&batch->done));
	if (batch->results)
		return (struct queue_result){ batch->resolutions[i], &batch->results[i],
					      batch->as_typed[i] };
	error_set(0, "%s", batch->error);
	return (struct queue_result){ .resolved = batch->resolutions[i] };
}
