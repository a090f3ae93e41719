/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's call chains of one task's hits, as bare addresses. */
#ifndef KERNEL_CHAINS_H
#define KERNEL_CHAINS_H

#include "record/probe.h"

struct addresses {
	uint64_t *items;
	size_t count;
};

struct chain_sample {
	uint64_t ip;
	struct addresses kernel, user;
	/* For a deferred chain: its cookie, and how many later records have that. */
	uint64_t cookie;
	unsigned int records;
	/* Bytes at its end that were not asked for. */
	size_t spare;
};

struct chain_samples {
	struct chain_sample *items;
	size_t count;
};

struct chain_reader;

/* With @pid 0 it starts now, and else at that task's exec. EINVAL means that the kernel cannot
 * @defer. */
struct chain_reader *chains_open(struct pool *pool, const struct probe *probe, pid_t pid,
				 bool defer);
/* The same with more settings. By default, every hit is sampled. */
struct chain_reader *chains_open_as(struct pool *pool, const struct probe *probe, pid_t pid,
				    bool defer, const struct perf_event_attr *settings);
/* All the samples so far, each with the user part that was deferred for it. */
struct chain_samples chains_read(struct pool *pool, const struct chain_reader *reader);

#endif
