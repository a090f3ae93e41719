// SPDX-License-Identifier: GPL-2.0
#include "record/events.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/cpus.h"
#include "base/self.h"
#include "record/ring.h"
#include "record/throttle.h"

/* PERF_FORMAT_LOST, which headers before Linux 6.0 lack. */
#define FORMAT_LOST (1u << 4)

struct event {
	/* NULL for the event that owns a ring and brings the mappings and tasks. */
	const struct probe *probe;
	int fd;
	uint64_t id;
};

struct events {
	struct pool *pool, *descriptors, *throttle;
	struct event *items;
	struct ring **rings;
	size_t count, nr_rings;
	/* One for each ring. */
	const struct cpus *cpus;
	/* Records that have been taken from the rings, and not yet handed on. */
	const struct record **later;
	size_t nr_later;
	uint64_t latest;
	struct perf_event_attr attr;
};

static int open_event(struct events *events, const struct probe *probe, struct perf_event_attr attr,
		      pid_t pid, int cpu)
{
	struct event event = { probe, probe_open(events->descriptors, probe, attr, pid, cpu), 0 };

	/* The kernel's own limit on chains is lower than the one asked for, so it will do. */
	if (event.fd < 0 && error_number() == EOVERFLOW) {
		attr.sample_max_stack = 0;
		event.fd = probe_open(events->descriptors, probe, attr, pid, cpu);
	}
	if (event.fd < 0)
		return -1;
	if (ioctl(event.fd, PERF_EVENT_IOC_ID, &event.id))
		return error_set(errno, "cannot identify a perf event");
	*PUSH(events->pool, events->items, events->count) = event;
	return event.fd;
}

static int open_cpu(struct events *events, const struct record_options *options, uint64_t registers,
		    pid_t pid, int cpu, size_t size)
{
	struct perf_event_attr context = events->attr, sampling = events->attr;
	struct ring *ring;
	int owner;

	context.mmap = context.mmap2 = context.comm = context.comm_exec = context.task = 1;
	context.watermark = 1;
	context.wakeup_watermark = (uint32_t)(size / 4);
	owner = open_event(events, NULL, context, pid, cpu);
	if (owner < 0)
		return -1;
	ring = ring_map(events->pool, owner, size, (size_t)__builtin_popcountll(registers));
	if (!ring)
		return -1;
	*PUSH(events->pool, events->rings, events->nr_rings) = ring;

	sampling.sample_period = 1;
	sampling.sample_type |= SAMPLE_FP;
	sampling.sample_max_stack = options->max_stack;
	if (registers) {
		sampling.sample_type |= SAMPLE_DWARF;
		sampling.sample_regs_user = registers;
		sampling.sample_stack_user = options->dump_size ?: DEFAULT_DUMP_SIZE;
	}
	for (const struct probe *const *probe = options->probes; *probe; probe++) {
		const int fd = open_event(events, *probe, sampling, pid, cpu);

		if (fd < 0)
			return -1;
		if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, owner))
			return error_set(errno, "cannot share a perf ring");
	}
	return options->overflow || options->live ? 0 : ring_follow(ring, cpu);
}

static bool kernel_counts_losses(void)
{
	const struct perf_event_attr attr = { .disabled = 1, .read_format = FORMAT_LOST };
	struct pool *pool = pool_new(NULL);
	const bool counts = probe_open(pool, NULL, attr, 0, -1) >= 0;

	pool_free(pool);
	return counts;
}

/* The user's own command shares our process group, and must not be disturbed anyway. */
static int throttle_if_needed(struct events *events, const struct record_options *options,
			      pid_t pid)
{
	events->throttle = pool_new(events->pool);
	if (!options->dwarf || options->overflow || options->command.foreground || options->live ||
	    ring_reader_is_urgent(events->rings[0]))
		return 0;
	for (size_t i = 0; i < events->count; i++)
		if (events->items[i].probe && throttle_event(events->items[i].fd, pid))
			return -1;
	return throttle_start(events->throttle, events->rings, pid);
}

static struct events *open_all(struct pool *pool, const struct record_options *options,
			       uint64_t registers, pid_t pid, const struct cpus *cpus, size_t size)
{
	struct events *events = pool_alloc(pool, sizeof(*events));

	events->pool = pool;
	events->cpus = cpus;
	events->descriptors = pool_new(pool);
	events->attr = (struct perf_event_attr){
		.sample_type = SAMPLE_BASICS,
		.sample_id_all = 1,
		.read_format = kernel_counts_losses() ? FORMAT_LOST : 0,
		.disabled = 1,
		.enable_on_exec = 1,
		.inherit = !options->first_task_only,
		.use_clockid = 1,
		.clockid = SAMPLE_CLOCK,
	};
	/* An inherited event cannot be mapped for all CPUs at once. */
	for (size_t i = 0; i < cpus->count; i++)
		if (open_cpu(events, options, registers, pid, cpus->items[i], size))
			return NULL;
	return throttle_if_needed(events, options, pid) ? NULL : events;
}

static size_t wanted_size(const struct record_options *options, size_t nr_rings)
{
	if (options->live)
		return ring_size_for_threads(nr_rings, options->dump_size);
	return options->overflow ? 1 : ring_size(nr_rings);
}

struct events *events_open(struct pool *pool, const struct record_options *options,
			   uint64_t registers, pid_t pid)
{
	/*
	 * One event for all CPUs where that can be. On the uprobe PMU each event is a probe of its
	 * own, and a task that migrates between their handlers is counted twice, or not at all.
	 */
	static int any_cpu = -1;
	static const struct cpus one_for_all = { &any_cpu, 1 };
	const struct cpus *cpus = options->first_task_only ? &one_for_all : cpus_online(pool);

	if (!cpus)
		return NULL;
	/* A few descriptors for each CPU are more than the usual soft limit on a large machine. */
	self_raise_limit(RLIMIT_NOFILE);
	self_raise_limit(RLIMIT_MEMLOCK);
	for (size_t size = wanted_size(options, cpus->count);; size /= 2) {
		struct pool *own = pool_new(pool);
		struct events *events = open_all(own, options, registers, pid, cpus, size);

		if (events || error_number() != ENOBUFS || size <= RING_FOR_TWO_SAMPLES)
			return events;
		pool_free(own);
	}
}

static int add_up(const struct events *events, struct recording *recording)
{
	pool_free(events->throttle);
	recording->lost_is_inferred = !events->attr.read_format;
	for (size_t i = 0; i < events->count; i++) {
		const struct event *event = &events->items[i];
		struct {
			uint64_t count, lost;
		} values = { 0, 0 };

		if (ioctl(event->fd, PERF_EVENT_IOC_DISABLE, 0) ||
		    read(event->fd, &values, sizeof(values)) < 0)
			return error_set(errno, "cannot read a perf event");
		recording->fired += values.count;
		*(event->probe ? &recording->lost : &recording->lost_context) += values.lost;
	}
	return 0;
}

static int by_time(const void *left, const void *right)
{
	const struct record *a = *(const struct record *const *)left;
	const struct record *b = *(const struct record *const *)right;

	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	return (a->serial > b->serial) - (a->serial < b->serial);
}

/*
 * A sample's mapping may have reached another ring just after that was taken. So records that are
 * newer than all of the last round wait for the next.
 */
static const struct record *const *gather(struct pool *pool, struct events *events,
					  const struct record *take(struct ring *, size_t *),
					  bool hold_newest)
{
	const struct record **all = NULL;
	size_t total = 0, ready = 0;

	for (size_t i = 0; i < events->nr_later; i++)
		*PUSH(pool, all, total) = events->later[i];
	for (size_t i = 0; i < events->nr_rings; i++) {
		size_t count;
		const struct record *records = take(events->rings[i], &count);

		if (!records)
			return NULL;
		for (size_t j = 0; j < count; j++)
			*PUSH(pool, all, total) = &records[j];
	}
	*PUSH(pool, all, total) = NULL;
	qsort(all, total - 1, sizeof(*all), by_time);
	while (all[ready] && (!hold_newest || all[ready]->time <= events->latest))
		ready++;
	events->nr_later = 0;
	for (size_t i = ready; all[i]; i++) {
		*PUSH(events->pool, events->later, events->nr_later) = all[i];
		events->latest = all[i]->time;
	}
	all[ready] = NULL;
	return all;
}

void events_hold_back(struct events *events, int spared_cpu)
{
	for (size_t i = 0; i < events->nr_rings; i++)
		if (events->cpus->items[i] != spared_cpu)
			ring_hold_back(events->rings[i]);
}

const struct record *const *events_take(struct pool *pool, struct events *events)
{
	return gather(pool, events, ring_take, true);
}

/* Once a round has found every ring empty, no record is missing that led to one that we have. */
const struct record *const *events_drain(struct pool *pool, struct events *events)
{
	for (bool more = true; more;) {
		more = false;
		for (size_t i = 0; i < events->nr_rings; i++)
			more |= ring_drain(events->rings[i]);
	}
	return gather(pool, events, ring_take, false);
}

const struct record *const *events_close(struct events *events, struct recording *recording)
{
	const struct record *const *records =
		add_up(events, recording) ? NULL : gather(events->pool, events, ring_finish, false);

	pool_free(events->descriptors);
	return records;
}

const struct probe *events_probe(const struct events *events, uint64_t id)
{
	for (size_t i = 0; i < events->count; i++)
		if (events->items[i].id == id)
			return events->items[i].probe;
	return NULL;
}
