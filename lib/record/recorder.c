// SPDX-License-Identifier: GPL-2.0
#include "record/recorder.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/cpus.h"
#include "record/events.h"
#include "record/unwind.h"

/* After a round with fewer hits than that, the follower rests. */
#define BUSY_ROUND 100
#define REST_MICROSECONDS 10000

struct recorder {
	struct pool *pool;
	const struct record_options *options;
	struct recording *recording;
	struct events *events;
	struct maps maps;
	struct unwinder *unwinder;
	/* The follower is to end; why it has failed. */
	atomic_bool stopping;
	const char *error;
};

static void read_kernel_chain(struct pool *pool, const struct record *record, struct hit *hit)
{
	const uint64_t *chain = record->sample.chain;
	const size_t len = record->sample.chain_len;

	if (!len || *chain++ != PERF_CONTEXT_KERNEL)
		return;
	while (hit->nr_kernel + 1 < len && chain[hit->nr_kernel] != PERF_CONTEXT_USER)
		hit->nr_kernel++;
	hit->kernel = pool_copy(pool, chain, hit->nr_kernel * sizeof(*chain));
}

static int take_sample(struct pool *pool, struct recorder *r, const struct record *sample,
		       struct hit *hit)
{
	hit->probe = events_probe(r->events, sample->sample.id);
	if (!hit->probe)
		return error_set(0, "the ring holds a sample of an event that we never opened");
	hit->pid = (pid_t)sample->pid;
	hit->tid = (pid_t)sample->tid;
	hit->raw = pool_copy(pool, sample->sample.raw, sample->sample.raw_size);
	hit->raw_size = sample->sample.raw_size;
	hit->fp = maps_place_chain(pool, &r->maps, sample);
	read_kernel_chain(pool, sample, hit);
	if (r->unwinder)
		hit->dwarf = unwind(pool, r->unwinder, sample, &hit->fp, r->options->max_stack);
	return 0;
}

static int pass_sample(struct recorder *r, const struct record *sample)
{
	struct pool *pool = pool_new(NULL);
	struct hit hit = { 0 };
	const int ret = take_sample(pool, r, sample, &hit);

	if (!ret)
		r->options->on_hit(pool, &hit, r->options->context);
	r->recording->count++;
	pool_free(pool);
	return ret;
}

static int take_records(struct recorder *r, const struct record *const *records)
{
	struct recording *recording = r->recording;

	for (; records && *records; records++) {
		maps_update(&r->maps, *records);
		if ((*records)->kind != RECORD_SAMPLE)
			continue;
		if (r->options->on_hit ?
			    pass_sample(r, *records) :
			    take_sample(r->pool, r, *records,
					PUSH(r->pool, recording->hits, recording->count)))
			return -1;
	}
	return records ? 0 : -1;
}

/*
 * Takes the records while the command runs. Its priority holds the command back on its own CPU, and
 * the rings' readers do that on the others.
 */
static void *follow(void *arg)
{
	struct recorder *r = arg;
	const int cpu = sched_getcpu();

	cpus_pin_thread(pthread_self(), cpu);
	setpriority(PRIO_PROCESS, (id_t)gettid(), PRIO_MIN);
	events_hold_back(r->events, cpu);
	while (!r->error && !r->stopping) {
		const size_t before = r->recording->count;
		struct pool *pool = pool_new(NULL);

		if (take_records(r, events_take(pool, r->events)))
			r->error = pool_strdup(r->maps.pool, error_text());
		pool_free(pool);
		if (r->recording->count - before < BUSY_ROUND)
			usleep(REST_MICROSECONDS);
	}
	return NULL;
}

static int finish_following(struct recorder *r, struct child *child)
{
	pthread_t follower;
	const int err = pthread_create(&follower, NULL, follow, r);

	if (err)
		return error_set(err, "cannot start a thread for the hits");
	r->recording->outcome = child_finish(child);
	r->stopping = true;
	pthread_join(follower, NULL);
	return r->error ? error_set(0, "%s", r->error) : 0;
}

static int record_into(struct pool *pool, struct pool *work, struct objects *objects,
		       const struct record_options *options, struct recording *recording)
{
	const struct arch *arch = options->dwarf ? arch_host() : NULL;
	struct recorder *r = pool_alloc(work, sizeof(*r));
	struct child *child;

	if (options->dwarf && !arch)
		return error_set(0, "the registers of this architecture are not known");
	*r = (struct recorder){
		.pool = pool,
		.options = options,
		.recording = recording,
		.maps = { .pool = work, .objects = objects, .unreadable = &recording->unreadable },
		.unwinder = arch ? unwinder_new(work, arch, &r->maps) : NULL,
	};
	recording->unreadable.pool = pool;
	/* The child has a pool of its own, since the follower uses the others meanwhile. */
	child = child_start(pool_new(pool), &options->command);
	if (!child)
		return -1;
	r->events =
		events_open(work, options, arch ? unwind_register_mask(arch) : 0, child_pid(child));
	if (!r->events)
		return -1;
	if (!options->on_hit)
		recording->outcome = child_finish(child);
	else if (finish_following(r, child))
		return -1;
	if (!recording->outcome || take_records(r, events_close(r->events, recording)))
		return -1;
	if (recording->lost_is_inferred && recording->fired > recording->count)
		recording->lost = recording->fired - recording->count;
	return 0;
}

const struct recording *record(struct pool *pool, struct objects *objects,
			       const struct record_options *options)
{
	struct pool *own = pool_new(pool), *work = pool_new(NULL);
	struct recording *recording = pool_alloc(own, sizeof(*recording));
	const int ret = record_into(own, work, objects, options, recording);

	pool_free(work);
	if (ret)
		pool_free(own);
	return ret ? NULL : recording;
}

int recording_check(const struct recording *recording)
{
	if (recording->lost || recording->fired != recording->count)
		return error_set(0, "%" PRIu64 " hits gave %zu samples, and %" PRIu64 " were lost",
				 recording->fired, recording->count, recording->lost);
	if (recording->lost_context)
		return error_set(0, "%" PRIu64 " records of mappings and tasks were lost",
				 recording->lost_context);
	return 0;
}
