/* SPDX-License-Identifier: GPL-2.0 */
/* BPF programs as consumers of probes. Each counts its runs. */
#ifndef KERNEL_BPF_H
#define KERNEL_BPF_H

#include "command/command.h"
#include "record/probe.h"

/* The attach types of <linux/bpf.h>, which older headers lack. */
enum bpf_way {
	ON_PERF_EVENT = 41,
	KPROBE_MULTI = 42,
	UPROBE_MULTI = 48,
	KPROBE_SESSION = 56,
	UPROBE_SESSION = 57,
};

/* As a result: 1 if the count so far has the bit of value 2, and else 0. */
#define BY_TURNS (-1)

struct bpf_request {
	enum bpf_way way;
	/* For the two kinds of MULTI. */
	bool on_return;
	/* What the program returns. 1 lets a perf event count too, and makes a session skip the
	 * return. */
	int result;
	/* If @size is not 0, the program also stores @value at that offset of the registers. */
	struct {
		short offset, size;
		int value;
	} store;

	/*
	 * Where it goes: a perf event, a function of the kernel, or up to 8 sites in one process.
	 */
	int perf_event;
	const char *function;
	struct sites sites;
	pid_t pid;
	/* If not NULL, it gets the link's descriptor. */
	int *link;
};

bool has_bpf(struct test *t, enum bpf_way way);
/* Skips the case unless the kernel has that way to attach a program. */
bool need_bpf(struct test *t, enum bpf_way way);
/*
 * Attaches a program until @pool is freed, and returns its count, or NULL. A run is counted only if
 * the kernel gives it its link's cookie, and at a session's return, the cookie from its entry.
 */
const volatile uint64_t *bpf_attach(struct pool *pool, const struct bpf_request *request);
/* What the kernel tells of a perf event's probe, as "TYPE NAME+OFFSET[(SEMAPHORE)]"; or NULL. */
const char *bpf_describe(struct pool *pool, int perf_event);
/*
 * What it tells of a link of uprobes, as "PATH/SIZE pid=N return=N OFFSET(SEMAPHORE)...", where
 * SIZE counts the path's NUL. NULL if it has nothing to say, as before Linux 6.8.
 */
const char *bpf_describe_link(struct pool *pool, int link);

#endif
