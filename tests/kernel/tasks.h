/* SPDX-License-Identifier: GPL-2.0 */
/* The tasks of the fixture `remote`, which call one function, subject(), when they are told to. */
#ifndef KERNEL_TASKS_H
#define KERNEL_TASKS_H

#include "../../fixtures/remote.h"
#include "command/command.h"
#include "record/probe.h"

/* Tasks are named by the first letters of the alphabet. */
#define MAX_TASKS 4

enum remote_site {
	SUBJECT,
	SECOND,
};

/* The copies of the program that a batch can have. */
enum remote_copy {
	PLAIN,
	OPTIMISED,
	ON_HUGE_PAGES,
	ON_OVERLAY,
	/* No event has a site in it at first. */
	UNPROBED,
	NR_COPIES,
};

/* An event on subject(), with its semaphore. */
struct uprobe_event {
	/* In uprobe_events; NULL for the uprobe PMU. */
	const char *name;
	bool on_return;
	/* It has a second site, on second(). */
	bool two_sites;
};

struct remote_task {
	char name;
	/* Our end and its end. */
	int socket, far_socket;

	/* From its last answer. @tid is 0 before the first. */
	pid_t tid;
	/* Since the answer before: calls that a probe must see, and calls that went wrong. */
	uint64_t calls, wrong;
	bool code_changed;
	/* In some mapping, subject() starts with that instruction of x86. */
	bool int3;
	long semaphore;
};

struct remote {
	struct test *t;
	/* Ends the tasks. */
	struct pool *pool;
	/* In the program: subject(), with its semaphore, and second(). */
	struct site sites[2];
	struct remote_task tasks[MAX_TASKS];
};

/* Its subject() starts with the nop of which this kernel makes a call. NULL if there is none. */
struct object *optimised_remote(struct test *t);

/* Every function here fails the case unless it succeeds, or a policy makes it skip. */

/* The batch's event, with its sites in each of the NR_COPIES @copies that is not NULL. */
const struct probe *remote_probe(struct test *t, struct object *const *copies,
				 const struct uprobe_event *event);
struct remote *remote_new(struct test *t, struct pool *pool, struct object *program);
bool remote_start(const struct remote *remote, struct remote_task *task);
/* Leaves the answer to remote_await(). @other is the task to start, if any. */
bool remote_send(const struct remote *remote, const struct remote_task *task,
		 enum remote_command command, const struct remote_task *other);
/* @doing says what was going on, should the task have died or computed something wrong. */
bool remote_await(const struct remote *remote, struct remote_task *task, const char *doing);
/* Both in one, for a command that starts no task. */
bool remote_ask(const struct remote *remote, struct remote_task *task, enum remote_command command,
		const char *doing);

#endif
