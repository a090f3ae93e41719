/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The steps of uprobe_lifecycle.c: tasks of the fixture `remote` come and go, and so do the
 * consumers of a uprobe in it. Once a step has failed the case, the later ones do nothing.
 */
#ifndef KERNEL_SCENARIO_H
#define KERNEL_SCENARIO_H

#include "bpf.h"
#include "tasks.h"

enum task_set {
	NO_TASK = 0,
	A = 1 << 0,
	B = 1 << 1,
	C = 1 << 2,
	D = 1 << 3,
	EVERY_TASK = A | B | C | D,
};

/* An event on subject(), with its semaphore. */
struct uprobe_event {
	/* In uprobe_events; NULL for the uprobe PMU. */
	const char *name;
	bool on_return;
	/* It has a second site, on second(). */
	bool two_sites;
};

enum perf_flags {
	INHERIT = 1 << 0,
	/* Only on the CPU that all tasks start on. */
	FIRST_CPU = 1 << 1,
};

/* What must hold when every task has been told to CALL_ONCE. */
struct round {
	/* These have a breakpoint and a raised semaphore, and the others have neither. */
	unsigned int probed;
	/* The new hits of each open consumer, the oldest first. */
	unsigned int hits[8];
};

struct scenario;
struct consumer;

/* Its tasks and consumers go with @pool. */
struct scenario *scenario_new(struct test *t, struct pool *pool, struct object *program);
/* From now on, a probed subject() must not start with a breakpoint once it has run. */
void expect_optimised(struct scenario *s);
bool has_second_cpu(const struct scenario *s);

void start_process(struct scenario *s, enum task_set task);
void fork_process(struct scenario *s, enum task_set parent, enum task_set child);
void start_thread(struct scenario *s, enum task_set parent, enum task_set thread);
void kill_process(struct scenario *s, enum task_set task);
void tell_task(struct scenario *s, enum task_set task, enum remote_command command);
/* Binds it to the second CPU, or back to the first. */
void migrate_task(struct scenario *s, enum task_set task);

/* perf_event_open() for one task, or on each CPU for EVERY_TASK. */
struct consumer *open_perf(struct scenario *s, const struct uprobe_event *event, enum task_set task,
			   unsigned int flags);
/* echo 1 >instances/INSTANCE/events/GROUP/EVENT/enable */
struct consumer *enable_trace(struct scenario *s, const struct uprobe_event *event, int instance);
/* A BPF program on a perf event of the task, or a link for its process: see bpf.h. */
struct consumer *attach_bpf(struct scenario *s, const struct uprobe_event *event,
			    enum task_set task, enum bpf_way way, int result);
/* PERF_EVENT_IOC_SET_FILTER */
void set_filter(struct scenario *s, const struct consumer *c, const char *filter);
/* Adds the site on second() to the consumer's event, for good. */
void append_second_site(struct scenario *s, const struct consumer *c);
/* close(), or echo 0. */
void close_consumer(struct scenario *s, struct consumer *c);

void expect_round(struct scenario *s, struct round expected);

#endif
