// SPDX-License-Identifier: GPL-2.0
#include "tasks.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

#include "base/child.h"
#include "base/clock.h"
#include "command/probes.h"
#include "fixture/copy.h"
#include "fixture/features.h"
#include "fixture/report.h"
#include "kernel_features.h"

struct object *optimised_remote(struct test *t)
{
	const int size = optimised_nop_size();

	return size ? private_object(t, pool_printf(t->pool, "remote-nop%d", size)) : NULL;
}

static bool add_sites(struct test *t, struct sites *sites, struct object *program, bool both)
{
	GElf_Shdr semaphores;

	if (!must(t, !sites_add_function(t->pool, sites, program, "subject")) ||
	    !must(t, gelf_getshdr(object_section(program, ".probes"), &semaphores) ||
			     !error_set(0, "%s has no semaphore", program->path)))
		return false;
	sites->items[sites->count - 1].semaphore = semaphores.sh_offset;
	return !both || must(t, !sites_add_function(t->pool, sites, program, "second"));
}

const struct probe *remote_probe(struct test *t, struct object *const *copies,
				 const struct uprobe_event *event)
{
	struct sites sites = { 0 };

	for (int i = 0; i < NR_COPIES; i++)
		if (copies[i] && !add_sites(t, &sites, copies[i], event->two_sites))
			return NULL;
	return test_probe(t, event->name, &sites, event->on_return);
}

struct remote *remote_new(struct test *t, struct pool *pool, struct object *program)
{
	struct remote *remote = pool_alloc(pool, sizeof(*remote));
	struct sites sites = { 0 };

	if (!program || !add_sites(t, &sites, program, true))
		return NULL;
	*remote = (struct remote){ .t = t,
				   .pool = pool,
				   .sites = { sites.items[SUBJECT], sites.items[SECOND] } };
	for (int i = 0; i < MAX_TASKS; i++) {
		int ends[2];

		/* Every process inherits them all, so that any can start any task. */
		if (!must(t, !socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) ||
				     !error_set(errno, "cannot make a socket")))
			return NULL;
		remote->tasks[i].name = (char)('A' + i);
		remote->tasks[i].socket = pool_fd(pool, ends[0]);
		remote->tasks[i].far_socket = pool_fd(pool, ends[1]);
	}
	return remote;
}

bool remote_start(const struct remote *remote, struct remote_task *task)
{
	const char *const *argv = LIST(remote->sites->path,
				       pool_printf(remote->pool, "%" PRIu64, remote->sites->offset),
				       pool_printf(remote->pool, "%d", task->far_socket));
	struct child *child = child_start(remote->pool, &(struct command){ .argv = argv });

	if (!must(remote->t, child))
		return false;
	child_release(child);
	return remote_await(remote, task, "at its start");
}

bool remote_send(const struct remote *remote, const struct remote_task *task,
		 enum remote_command command, const struct remote_task *other)
{
	return must(remote->t,
		    dprintf(task->socket, "%d %d", command, (other ?: task)->far_socket) > 0 ||
			    !error_set(errno, "cannot reach task %c", task->name));
}

bool remote_await(const struct remote *remote, struct remote_task *task, const char *doing)
{
	struct pollfd ready = { .fd = task->socket, .events = POLLIN };
	const struct self_report *report;
	struct test *t = remote->t;
	char answer[256] = "";

	if (poll(&ready, 1, milliseconds_until(now() + time_limit(CHILD_SECONDS))) <= 0 ||
	    recv(task->socket, answer, sizeof(answer) - 1, 0) <= 0)
		return fail_as(t, "kernel.changed", "task %c does not answer %s", task->name,
			       doing);
	report = self_report_parse(remote->pool, answer);
	if (!must(t, report))
		return false;
	if (equal(report->lines->kind, "denied"))
		return skip_executable_page(t);
	if (equal(report->lines->kind, "unconfined"))
		return skip(t, "the kernel has no seccomp filters",
			    "boot one with CONFIG_SECCOMP_FILTER");
	if (equal(report->lines->kind, "died"))
		return fail_as(t, "kernel.changed program-dies", "task %c dies of SIG%s %s",
			       task->name,
			       sigabbrev_np((int)reported_number(report->lines, "signal")), doing);
	task->tid = (pid_t)reported_number(report->lines, "tid");
	task->calls = reported_number(report->lines, "calls");
	task->wrong = reported_number(report->lines, "wrong");
	task->code_changed = reported_number(report->lines, "changed");
	task->int3 = reported_number(report->lines, "int3");
	task->semaphore = (long)reported_number(report->lines, "semaphore");
	return !task->wrong ||
	       fail_as(t, "kernel.changed", "task %c gets %" PRIu64 " wrong results %s", task->name,
		       task->wrong, doing);
}

bool remote_ask(const struct remote *remote, struct remote_task *task, enum remote_command command,
		const char *doing)
{
	return remote_send(remote, task, command, NULL) && remote_await(remote, task, doing);
}
