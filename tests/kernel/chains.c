// SPDX-License-Identifier: GPL-2.0
#include "chains.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* These are not in older headers. */
#define RECORD_DEFERRED 22
#define CONTEXT_DEFERRED ((uint64_t)-640)
#define DEFER_CALLCHAIN_BIT 38
#define DEFER_OUTPUT_BIT 39

/* It holds all that a case records, so it never wraps. */
#define RING_SIZE (64 << 10)

struct chain_reader {
	struct perf_event_mmap_page *page;
	size_t size;
};

/* The bit fields follow read_format, and start at the first byte in either order of bytes. */
static void set_flag(struct perf_event_attr *attr, int bit)
{
	uint8_t *flags =
		(uint8_t *)attr + offsetof(struct perf_event_attr, read_format) + sizeof(uint64_t);

	flags[bit / 8] |= 1 << (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 7 - bit % 8 : bit % 8);
}

static void unmap(void *arg)
{
	const struct chain_reader *reader = arg;

	munmap(reader->page, reader->size);
}

struct chain_reader *chains_open(struct pool *pool, const struct probe *probe, pid_t pid,
				 bool defer)
{
	return chains_open_as(pool, probe, pid, defer, &(struct perf_event_attr){ 0 });
}

struct chain_reader *chains_open_as(struct pool *pool, const struct probe *probe, pid_t pid,
				    bool defer, const struct perf_event_attr *settings)
{
	struct chain_reader *reader = pool_alloc(pool, sizeof(*reader));
	struct perf_event_attr *attr = pool_copy(pool, settings, sizeof(*attr));
	int fd;

	attr->sample_period = attr->sample_period ?: 1;
	attr->sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_CALLCHAIN;
	attr->disabled = attr->enable_on_exec = !!pid;
	if (defer) {
		set_flag(attr, DEFER_CALLCHAIN_BIT);
		set_flag(attr, DEFER_OUTPUT_BIT);
	}
	fd = probe_open(pool, probe, *attr, pid, -1);
	if (fd < 0)
		return NULL;
	reader->size = (size_t)getpagesize() + RING_SIZE;
	reader->page = mmap(NULL, reader->size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (reader->page == MAP_FAILED) {
		error_set(errno, "cannot map the ring of %s", probe->event);
		return NULL;
	}
	pool_defer(pool, unmap, reader);
	return reader;
}

/* @words has the number of entries, and then those. */
static void add_entries(struct pool *pool, struct chain_sample *sample, const uint64_t *words)
{
	struct addresses *part = &sample->user;

	for (uint64_t i = 1; i <= words[0]; i++) {
		if (words[i] == CONTEXT_DEFERRED && i < words[0])
			sample->cookie = words[++i];
		else if (words[i] == PERF_CONTEXT_KERNEL || words[i] == PERF_CONTEXT_USER)
			part = words[i] == PERF_CONTEXT_KERNEL ? &sample->kernel : &sample->user;
		else
			*PUSH(pool, part->items, part->count) = words[i];
	}
}

struct chain_samples chains_read(struct pool *pool, const struct chain_reader *reader)
{
	const uint64_t head = __atomic_load_n(&reader->page->data_head, __ATOMIC_ACQUIRE);
	const uint64_t *data =
		(const uint64_t *)reader->page + reader->page->data_offset / sizeof(*data);
	struct chain_samples samples = { 0 };

	for (const uint64_t *at = data; at < data + head / sizeof(*data);) {
		struct perf_event_header header;

		memcpy(&header, at, sizeof(header));
		if (header.type == PERF_RECORD_SAMPLE) {
			struct chain_sample *sample = PUSH(pool, samples.items, samples.count);

			sample->ip = at[1];
			sample->spare = header.size - (3 + at[2]) * sizeof(*at);
			add_entries(pool, sample, at + 2);
		}
		for (size_t i = 0; header.type == RECORD_DEFERRED && i < samples.count; i++)
			if (samples.items[i].cookie == at[1] && !samples.items[i].records++)
				add_entries(pool, &samples.items[i], at + 2);
		at += header.size / sizeof(*data);
	}
	return samples;
}
