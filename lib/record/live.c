// SPDX-License-Identifier: GPL-2.0
#include "record/live.h"

#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/cpus.h"
#include "record/events.h"
#include "record/ring.h"
#include "record/unwind.h"

#define PAGE_IS_PRESENT (1ull << 63)
#define SMALLEST_PAGE 4096
#define LEAST_DUMP 16384
#define BURSTS_IN_A_RING 4
#define STEPS_TO_A_TURN 7
/* Nanoseconds between two samples of one hit, for a virtual CPU that is held up in between. */
#define LONGEST_HIT 500000000
/* A thread that has stopped so often is busy. */
#define BUSY_STOPS 256
/* How far the outermost frame may be from where the thread began, and reach above its own start. */
#define OUTERMOST_SIZE 256

/* A sample whose thread has yet to stop. */
struct early {
	struct pool *pool;
	struct record sample;
	struct early *next;
};

struct live {
	struct pool *pool;
	struct live_options options;
	struct tracer *tracer;
	struct events *events;
	struct maps maps;
	struct unwinder *unwinder;
	size_t nr_registers, nr_steps;
	struct early *early;
	/* When the rings were last read. */
	uint64_t drained;
	struct recording recording;
};

/* Each frame has been written to, so only a large one can hold a page that has not. */
static bool has_large_frame(const struct stack *stack)
{
	for (const struct pc *pc = stack->pcs; pc + 1 < stack->pcs + stack->count; pc++) {
		if (pc->stack_pointer - stack->pcs->stack_pointer > LARGEST_DUMP)
			break;
		if (pc[1].stack_pointer - pc->stack_pointer >= SMALLEST_PAGE)
			return true;
	}
	return false;
}

static uint64_t end_of(const struct stack *stack)
{
	return stack->pcs[stack->count - 1].stack_pointer;
}

static bool is_dumped(const struct record *sample, const struct stack *stack)
{
	for (size_t i = 1; i < stack->count; i++)
		if (stack->pcs[i].stack_pointer < stack->pcs[i - 1].stack_pointer)
			return false;
	return stack->count && stack->end == STACK_WHOLE &&
	       end_of(stack) - stack->pcs->stack_pointer <= sample->sample.stack.size;
}

static size_t resident_bytes(struct pool *pool, const struct record *sample,
			     const struct stack *stack)
{
	uint64_t entries[LARGEST_DUMP / SMALLEST_PAGE + 2], top, page;
	ssize_t len;
	int fd;

	if (is_dumped(sample, stack))
		return SIZE_MAX;
	if (sample->sample.stack.size < sample->sample.stack.room)
		return sample->sample.stack.size;
	if (!has_large_frame(stack))
		return SIZE_MAX;
	top = stack->pcs->stack_pointer;
	page = (uint64_t)getpagesize();
	fd = pool_fd(pool, open(pool_printf(pool, "/proc/%u/pagemap", sample->tid),
				O_RDONLY | O_CLOEXEC));
	len = pread(fd, entries, sizeof(entries), (off_t)(top / page * sizeof(*entries)));
	for (size_t i = 1; len > 0 && i < (size_t)len / sizeof(*entries); i++)
		if (!(entries[i] & PAGE_IS_PRESENT))
			return MAX(i * page - top % page, sample->sample.stack.size);
	return SIZE_MAX;
}

/* At a function's first instruction, the kernel may have put its caller before the records. */
static bool is_in_memory(struct live *live, const struct live_hit *hit)
{
	const struct stack *fp = &hit->fp, *stack = &hit->stack;

	if (fp->count < 2 || !stack->pcs->knows_frame_pointer)
		return false;
	return unwind_finds_records(live->unwinder, stack->pcs->frame_pointer, fp->pcs + 1,
				    fp->count - 1) ||
	       (stack->count > 1 && fp->pcs[1].address == stack->pcs[1].address &&
		unwind_finds_records(live->unwinder, stack->pcs->frame_pointer, fp->pcs + 2,
				     fp->count - 2));
}

/*
 * Only the thread's own stack is sure to end at the same place later; a forked process began inside
 * its own. Pages that are in memory at this hit stay there, as far as we can know.
 */
static int spare_stops(struct live *live, const struct thread *thread, const struct record *sample,
		       const struct stack *stack)
{
	const uint64_t top = stack->pcs->stack_pointer, end = end_of(stack);
	const uint64_t first = thread->first_stack_pointer;
	const uint64_t reach = sample->sample.stack.room - OUTERMOST_SIZE;
	uint64_t low = top - top % SMALLEST_PAGE;

	if (first - end > OUTERMOST_SIZE && (sample->tid != sample->pid || end < first))
		return 0;
	if (end == thread->spared_high)
		low = MIN(low, thread->spared_low);
	return tracer_spare(live->tracer, thread->tid, MAX(low, end - reach), end,
			    live->options.burst);
}

static bool is_spared(const struct live *live, const struct thread *thread,
		      const struct record *sample)
{
	const uint64_t top = unwind_stack_pointer(live->unwinder, sample);

	return top && thread->spared_low <= top && top <= thread->spared_high;
}

/* @thread may be NULL. Unless it stopped @at_once, only the dump is of this hit. */
static int pass_on(struct live *live, const struct record *sample, const struct thread *thread,
		   bool last, bool at_once)
{
	struct pool *pool = pool_new(NULL);
	struct live_hit hit = {
		.pid = (pid_t)sample->pid,
		.tid = (pid_t)sample->tid,
		.time = sample->time,
		.until = thread && thread->held ? sample_time() : UINT64_MAX,
		.fp = maps_place_chain(pool, &live->maps, sample),
		.mappings = maps_of(&live->maps, sample->pid),
	};
	int ret = 0;

	hit.stack = at_once ? unwind_live(pool, live->unwinder, sample, &hit.fp) :
			      unwind(pool, live->unwinder, sample, &hit.fp, 0);
	hit.resident = resident_bytes(pool, sample, &hit.stack);
	hit.fp_is_in_memory = is_in_memory(live, &hit);
	live->options.on_hit(&hit, live->options.context);
	live->recording.count++;
	if (last && thread->held && thread->nr_stops > BUSY_STOPS && is_dumped(sample, &hit.stack))
		ret = spare_stops(live, thread, sample, &hit.stack);
	pool_free(pool);
	return ret;
}

static void keep(struct live *live, const struct record *record)
{
	struct pool *pool = pool_new(live->pool);
	struct early *early = pool_alloc(pool, sizeof(*early));
	const struct stack_dump *dump = &record->sample.stack;
	struct text bytes = { .pool = pool };

	*early = (struct early){ pool, *record, live->early };
	live->early = early;
	early->sample.sample.raw = NULL;
	early->sample.sample.chain =
		pool_copy(pool, record->sample.chain, record->sample.chain_len * sizeof(uint64_t));
	if (!record->sample.registers)
		return;
	early->sample.sample.registers =
		pool_copy(pool, record->sample.registers, live->nr_registers * sizeof(uint64_t));
	text_append(&bytes, dump->own, dump->own_size);
	if (dump->shared)
		text_append(&bytes, dump->shared, dump->size - dump->own_size);
	early->sample.sample.stack = (struct stack_dump){
		.own = (const uint8_t *)bytes.data,
		.own_size = dump->size,
		.size = dump->size,
		.room = dump->room,
	};
}

static bool has_sample_of(const struct record *const *records, uint32_t tid)
{
	for (; *records; records++)
		if ((*records)->kind == RECORD_SAMPLE && (*records)->tid == tid)
			return true;
	return false;
}

/* 0 if the sample has to wait for its thread. The @later records say if that has gone on. */
static int take_sample(struct live *live, const struct record *sample,
		       const struct record *const *later, bool closing)
{
	const struct thread *thread = tracer_thread(live->tracer, (pid_t)sample->tid);
	const bool last = thread && !has_sample_of(later, sample->tid);
	const bool stops = last && !is_spared(live, thread, sample);

	if (stops && !thread->held && !closing)
		return 0;
	return pass_on(live, sample, thread, last, stops && thread->held) ?: 1;
}

static int take_records(struct live *live, const struct record *const *records, bool closing)
{
	int taken = records ? 1 : -1;

	for (struct early **link = &live->early, *early; taken >= 0 && (early = *link);) {
		taken = take_sample(live, &early->sample, records, closing);
		if (taken) {
			*link = early->next;
			pool_free(early->pool);
		} else {
			link = &early->next;
		}
	}
	for (; taken >= 0 && *records; records++) {
		maps_update(&live->maps, *records);
		taken = (*records)->kind == RECORD_SAMPLE ?
				take_sample(live, *records, records + 1, closing) :
				1;
		if (!taken)
			keep(live, *records);
	}
	return MIN(taken, 0);
}

/* Whether no record is of a hit that its thread has stopped for. */
static bool all_are_spared(const struct live *live, const struct record *const *records)
{
	for (; *records; records++) {
		const struct thread *thread = tracer_thread(live->tracer, (pid_t)(*records)->tid);

		if ((*records)->kind == RECORD_SAMPLE && thread &&
		    !is_spared(live, thread, *records))
			return false;
	}
	return !live->early;
}

/* A thread writes its sample before it stops, so the stops are collected first. */
int live_step(struct live *live)
{
	struct pool *pool = pool_new(NULL);
	int ret = tracer_collect(live->tracer);

	if (!ret && live->events) {
		const struct record *const *records;

		live->drained = sample_time();
		records = events_drain(pool, live->events);
		/* The command can then run beside us, except when spare_stops() has its turn. */
		if (records && ++live->nr_steps % STEPS_TO_A_TURN && all_are_spared(live, records))
			tracer_resume(live->tracer);
		ret = take_records(live, records, false);
	}
	tracer_resume(live->tracer);
	pool_free(pool);
	return ret;
}

bool live_may_have_more(const struct live *live, pid_t tid, uint64_t time)
{
	for (const struct early *early = live->early; early; early = early->next)
		if ((pid_t)early->sample.tid == tid)
			return true;
	return live->events && time + LONGEST_HIT > live->drained;
}

const struct recording *live_close(struct live *live)
{
	struct recording *recording = &live->recording;
	const int ret = take_records(live, events_close(live->events, recording), true);

	live->events = NULL;
	if (recording->lost_is_inferred && recording->fired > recording->count)
		recording->lost = recording->fired - recording->count;
	return ret ? NULL : recording;
}

struct live *live_open(struct pool *pool, struct objects *objects, struct tracer *tracer,
		       const struct live_options *options)
{
	const struct arch *arch = arch_host();
	const struct record_options sampling = {
		.probes = (const struct probe *const[]){ options->probe, NULL },
		.dwarf = true,
		.dump_size = MAX(options->dump_size, LEAST_DUMP),
		.live = true,
	};
	const struct cpus *cpus = cpus_online(pool);
	struct live *live = pool_alloc(pool, sizeof(*live));

	if (!cpus)
		return NULL;
	if (!arch) {
		error_set(0, "the registers of this architecture are not known");
		return NULL;
	}
	*live = (struct live){
		.pool = pool,
		.options = *options,
		.tracer = tracer,
		.events = events_open(pool, &sampling, unwind_register_mask(arch),
				      tracer_pid(tracer)),
		.maps = { .pool = pool,
			  .objects = objects,
			  .unreadable = &live->recording.unreadable },
		.unwinder = unwinder_new(pool, arch, &live->maps),
		.nr_registers = (size_t)__builtin_popcountll(unwind_register_mask(arch)),
		.recording.unreadable.pool = pool,
	};
	live->options.burst =
		MIN(options->burst, ring_size_for_threads(cpus->count, sampling.dump_size) /
					    sampling.dump_size / BURSTS_IN_A_RING);
	return live->events ? live : NULL;
}
