/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The steps of lifecycle_*.c: tasks of the fixture `remote` come and go, and so do the
 * consumers of a uprobe in it. Once a step has failed the case, the later ones do nothing.
 */
#ifndef KERNEL_SCENARIO_H
#define KERNEL_SCENARIO_H

#include "bpf.h"
#include "kernel_features.h"
#include "tasks.h"

enum task_set {
	NO_TASK = 0,
	A = 1 << 0,
	B = 1 << 1,
	C = 1 << 2,
	D = 1 << 3,
	EVERY_TASK = A | B | C | D,
};

/* p:GROUP/NAME remote:subject(semaphore), or r: for a return; the last two have second() too. */
extern const struct uprobe_event entry, two_entries, returns;

enum perf_flags {
	INHERIT = 1 << 0,
	/* Only on the CPU that all tasks start on. */
	FIRST_CPU = 1 << 1,
	EXCLUDE_KERNEL = 1 << 2,
};

/* What must hold when every task has been told to CALL_ONCE. */
struct round {
	/* These have a breakpoint and a raised semaphore, and the others have neither. */
	unsigned int probed;
	/* The new hits of each open consumer, the oldest first. */
	unsigned int hits[8];
};

extern const struct round nothing;

struct scenario;
struct consumer;

/* A case. A table of them ends in an empty one. */
struct lifecycle {
	const char *name;
	void (*steps)(struct scenario *s);
	/* NULL for the batch that holds perf's events. */
	const char *batch;
	enum remote_copy copy;
	unsigned int needs, features;
	/* There is a case optimised.NAME too. */
	bool optimised;
	/* It has the tasks and consumers that the row before it leaves. */
	bool continues;
};

/* Its tasks run @program. perf's events have sites in all the @copies: see remote_probe(). */
struct scenario *scenario_new(struct test *t, struct object *program, struct object *const *copies);
/* Ends its tasks and consumers. */
void scenario_free(struct scenario *s);
bool scenario_goes_on(const struct scenario *s);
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
/* PERF_EVENT_IOC_ENABLE or _DISABLE */
void switch_perf(struct scenario *s, const struct consumer *c, bool on);
/* Adds that site of the program to the consumer's event, for good. */
void append_site(struct scenario *s, const struct consumer *c, enum remote_site site);
/* close(), or echo 0. */
void close_consumer(struct scenario *s, struct consumer *c);

void expect_round(struct scenario *s, struct round expected);
/* Even before it runs into one, at which the kernel would remove it. */
void expect_no_breakpoint(struct scenario *s, enum task_set task);

#endif
