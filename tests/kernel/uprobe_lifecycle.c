// SPDX-License-Identifier: GPL-2.0
/*
 * Through a uprobe's whole life, each consumer (a perf event, or an instance of the trace) counts
 * the calls in its scope and no others, and only processes in some scope have a breakpoint and a
 * raised semaphore.
 *
 * A to D are tasks of fixtures/remote.c. In expect_round(), each calls subject() once in each of
 * its mappings and second() once, and then compares its code with the file. .probed has the tasks
 * that must find a breakpoint, and .hits the new hits of each open consumer, the oldest first.
 *
 * perf's events stay registered for the batch, and come and go through their filter of tasks. Those
 * of the trace, the PMU and BPF's links register and unregister the uprobe itself, which takes far
 * longer.
 *
 * The cases optimised.* take the same steps where subject() starts with a nop, of which the kernel
 * makes a call at its first hit.
 */
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "probetest.h"
#include "scenario.h"

/* p:GROUP/NAME remote:subject(semaphore), or r: for a return; and then the same for second(). */
static const struct uprobe_event entry = { .name = "entry" };
static const struct uprobe_event other_entry = { .name = "other" };
static const struct uprobe_event growing = { .name = "growing" };
static const struct uprobe_event returns = { .name = "return", .on_return = true };
static const struct uprobe_event two_entries = { .name = "two", .two_sites = true };
static const struct uprobe_event two_returns = { .name = "two_return",
						 .on_return = true,
						 .two_sites = true };
static const struct uprobe_event for_bpf = { .name = "bpf" };
/* The same place through /sys/bus/event_source/devices/uprobe. */
static const struct uprobe_event pmu_entry = { .on_return = false };
static const struct uprobe_event pmu_return = { .on_return = true };

static const struct round nothing = { .probed = NO_TASK, .hits = { 0 } };

static void perf_running(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	start_process(s, B);
	expect_round(s, nothing);
	c = open_perf(s, &entry, A, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	close_consumer(s, c);
	expect_round(s, nothing);
	c = open_perf(s, &entry, B, 0);
	expect_round(s, (struct round){ .probed = B, .hits = { 1 } });
	close_consumer(s, c);
	expect_round(s, nothing);
}

static void perf_two_sites(struct scenario *s)
{
	struct consumer *one, *all;

	start_process(s, A);
	start_process(s, B);
	expect_round(s, nothing);
	one = open_perf(s, &two_entries, A, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	all = open_perf(s, &two_returns, EVERY_TASK, 0);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 2, 4 } });
	close_consumer(s, all);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	fork_process(s, A, C);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	close_consumer(s, one);
	expect_round(s, nothing);
	one = open_perf(s, &two_entries, B, 0);
	expect_round(s, (struct round){ .probed = B, .hits = { 2 } });
	tell_task(s, B, EXEC_ITSELF);
	expect_round(s, (struct round){ .probed = B, .hits = { 2 } });
	close_consumer(s, one);
	expect_round(s, nothing);
}

static void perf_all_tasks(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	expect_round(s, nothing);
	c = open_perf(s, &entry, EVERY_TASK, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	start_process(s, B);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 2 } });
	fork_process(s, A, C);
	expect_round(s, (struct round){ .probed = A | B | C, .hits = { 3 } });
	tell_task(s, A, EXEC_ITSELF);
	expect_round(s, (struct round){ .probed = A | B | C, .hits = { 3 } });
	close_consumer(s, c);
	expect_round(s, nothing);
}

static void perf_all_and_one(struct scenario *s)
{
	struct consumer *one, *all, *all_too;

	start_process(s, A);
	start_process(s, B);
	one = open_perf(s, &entry, A, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	all = open_perf(s, &entry, EVERY_TASK, 0);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 1, 2 } });
	close_consumer(s, all);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	all = open_perf(s, &entry, EVERY_TASK, 0);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 1, 2 } });
	all_too = open_perf(s, &entry, EVERY_TASK, 0);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 1, 2, 2 } });
	close_consumer(s, all);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 1, 2 } });
	close_consumer(s, one);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 2 } });
	close_consumer(s, all_too);
	expect_round(s, nothing);
}

static void perf_one_cpu(struct scenario *s)
{
	struct consumer *one, *all;

	start_process(s, A);
	start_process(s, B);
	one = open_perf(s, &entry, A, FIRST_CPU);
	all = open_perf(s, &returns, EVERY_TASK, FIRST_CPU);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 1, 2 } });
	if (has_second_cpu(s)) {
		migrate_task(s, A);
		expect_round(s, (struct round){ .probed = A | B, .hits = { 0, 1 } });
		migrate_task(s, B);
		expect_round(s, (struct round){ .probed = A | B, .hits = { 0, 0 } });
		migrate_task(s, A);
		expect_round(s, (struct round){ .probed = A | B, .hits = { 1, 1 } });
		migrate_task(s, B);
	}
	close_consumer(s, one);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 2 } });
	close_consumer(s, all);
	expect_round(s, nothing);
}

static void perf_fork(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	c = open_perf(s, &entry, A, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	fork_process(s, A, B);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	fork_process(s, A, C);
	close_consumer(s, c);
	expect_round(s, nothing);
}

static void perf_fork_return(struct scenario *s)
{
	struct consumer *parent, *child;

	start_process(s, A);
	parent = open_perf(s, &returns, A, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	fork_process(s, A, B);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	child = open_perf(s, &returns, B, 0);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 1, 1 } });
	close_consumer(s, parent);
	expect_round(s, (struct round){ .probed = B, .hits = { 1 } });
	close_consumer(s, child);
	expect_round(s, nothing);
}

static void perf_inherit(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	c = open_perf(s, &entry, A, INHERIT);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	fork_process(s, A, B);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 2 } });
	start_thread(s, B, C);
	expect_round(s, (struct round){ .probed = A | B | C, .hits = { 3 } });
	tell_task(s, A, EXEC_ITSELF);
	expect_round(s, (struct round){ .probed = A | B | C, .hits = { 3 } });
	close_consumer(s, c);
	expect_round(s, nothing);
}

/* Threads share their breakpoints, but not their hits. */
static void perf_threads(struct scenario *s)
{
	struct consumer *thread, *leader;

	start_process(s, A);
	start_thread(s, A, B);
	thread = open_perf(s, &entry, B, 0);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 1 } });
	start_thread(s, A, C);
	expect_round(s, (struct round){ .probed = A | B | C, .hits = { 1 } });
	leader = open_perf(s, &entry, A, 0);
	expect_round(s, (struct round){ .probed = A | B | C, .hits = { 1, 1 } });
	close_consumer(s, thread);
	expect_round(s, (struct round){ .probed = A | B | C, .hits = { 1 } });
	close_consumer(s, leader);
	expect_round(s, nothing);
}

static void perf_exec(struct scenario *s)
{
	struct consumer *first, *second;

	start_process(s, A);
	first = open_perf(s, &entry, A, 0);
	second = open_perf(s, &returns, A, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 1, 1 } });
	tell_task(s, A, EXEC_ITSELF);
	expect_round(s, (struct round){ .probed = A, .hits = { 1, 1 } });
	close_consumer(s, first);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	tell_task(s, A, EXEC_ITSELF);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	close_consumer(s, second);
	expect_round(s, nothing);
	tell_task(s, A, EXEC_ITSELF);
	expect_round(s, nothing);
}

static void perf_exit(struct scenario *s)
{
	struct consumer *parent, *child;

	start_process(s, A);
	fork_process(s, A, B);
	parent = open_perf(s, &entry, A, 0);
	child = open_perf(s, &entry, B, 0);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 1, 1 } });
	kill_process(s, B);
	expect_round(s, (struct round){ .probed = A, .hits = { 1, 0 } });
	close_consumer(s, child);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	close_consumer(s, parent);
	expect_round(s, nothing);
}

static void perf_map(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	start_process(s, B);
	tell_task(s, A, MMAP_AGAIN);
	c = open_perf(s, &entry, A, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	tell_task(s, A, MMAP_AGAIN);
	expect_round(s, (struct round){ .probed = A, .hits = { 3 } });
	tell_task(s, B, MMAP_AGAIN);
	expect_round(s, (struct round){ .probed = A, .hits = { 3 } });
	close_consumer(s, c);
	expect_round(s, nothing);
}

static void perf_moved(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	tell_task(s, A, MMAP_AGAIN);
	c = open_perf(s, &entry, A, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	tell_task(s, A, MREMAP_ELSEWHERE);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	close_consumer(s, c);
	expect_round(s, nothing);
}

/* A shared mapping gets no breakpoint. */
static void perf_map_shared(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	tell_task(s, A, MMAP_SHARED);
	c = open_perf(s, &entry, A, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	tell_task(s, A, MMAP_SHARED);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	close_consumer(s, c);
	expect_round(s, nothing);
}

static void perf_made_executable(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	tell_task(s, A, MMAP_READ_ONLY);
	c = open_perf(s, &entry, A, 0);
	tell_task(s, A, MPROTECT_EXECUTABLE);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	tell_task(s, A, MMAP_READ_ONLY);
	tell_task(s, A, MPROTECT_EXECUTABLE);
	expect_round(s, (struct round){ .probed = A, .hits = { 3 } });
	close_consumer(s, c);
	expect_round(s, nothing);
}

static void perf_made_writable(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	tell_task(s, A, MMAP_AGAIN);
	c = open_perf(s, &entry, A, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	tell_task(s, A, MPROTECT_WRITABLE);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	close_consumer(s, c);
	expect_round(s, nothing);
}

/* A perf event in a run of A and B, and its hits in each round. */
struct planned {
	const struct uprobe_event *event;
	enum task_set task;
	unsigned int hits;
};

/* Opens the three in each order, and closes them in each, with a round after every step. */
static void in_every_order(struct scenario *s, const struct planned *three)
{
	static const struct {
		int open[3], close[3];
	} orders[] = {
		{ { 0, 1, 2 }, { 1, 0, 2 } }, { { 0, 2, 1 }, { 0, 2, 1 } },
		{ { 1, 0, 2 }, { 0, 1, 2 } }, { { 1, 2, 0 }, { 2, 1, 0 } },
		{ { 2, 0, 1 }, { 2, 0, 1 } }, { { 2, 1, 0 }, { 1, 2, 0 } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(orders); i++) {
		struct consumer *consumers[3] = { 0 };

		start_process(s, A);
		start_process(s, B);
		expect_round(s, nothing);
		for (int step = 0; step < 6; step++) {
			const int n = step < 3 ? orders[i].open[step] : orders[i].close[step - 3];
			struct round expected = nothing;

			if (step >= 3)
				close_consumer(s, consumers[n]);
			consumers[n] =
				step < 3 ? open_perf(s, three[n].event, three[n].task, 0) : NULL;
			for (int age = 0, next = 0; age < 3; age++) {
				if (!consumers[orders[i].open[age]])
					continue;
				expected.probed |= three[orders[i].open[age]].task;
				expected.hits[next++] = three[orders[i].open[age]].hits;
			}
			expect_round(s, expected);
		}
		kill_process(s, A);
		kill_process(s, B);
	}
}

static void perf_orders_one_event(struct scenario *s)
{
	static const struct planned three[] = {
		{ &entry, A, .hits = 1 },
		{ &entry, A, .hits = 1 },
		{ &entry, B, .hits = 1 },
	};

	in_every_order(s, three);
}

static void perf_orders_one_task(struct scenario *s)
{
	static const struct planned three[] = {
		{ &entry, A, .hits = 1 },
		{ &other_entry, A, .hits = 1 },
		{ &returns, A, .hits = 1 },
	};

	in_every_order(s, three);
}

static void perf_orders_mixed(struct scenario *s)
{
	static const struct planned three[] = {
		{ &entry, A, .hits = 1 },
		{ &other_entry, EVERY_TASK, .hits = 2 },
		{ &returns, B, .hits = 1 },
	};

	in_every_order(s, three);
}

static void trace_before_start(struct scenario *s)
{
	struct consumer *c;

	c = enable_trace(s, &entry, 0);
	expect_round(s, nothing);
	start_process(s, A);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	fork_process(s, A, B);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 2 } });
	tell_task(s, B, EXEC_ITSELF);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 2 } });
	tell_task(s, A, MMAP_AGAIN);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 3 } });
	close_consumer(s, c);
	expect_round(s, nothing);
	start_process(s, C);
	expect_round(s, nothing);
}

/* B, C and D have two mappings each. */
static void trace_running(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	start_process(s, B);
	tell_task(s, B, MMAP_AGAIN);
	fork_process(s, B, C);
	start_thread(s, C, D);
	expect_round(s, nothing);
	c = enable_trace(s, &returns, 0);
	expect_round(s, (struct round){ .probed = A | B | C | D, .hits = { 7 } });
	close_consumer(s, c);
	expect_round(s, nothing);
}

static void trace_two_sites(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	c = enable_trace(s, &two_entries, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	start_process(s, B);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 4 } });
	close_consumer(s, c);
	expect_round(s, nothing);
}

/* Not through perf: a kernel that leaves the new site unregistered would oops at the close. */
static void trace_append(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	c = enable_trace(s, &growing, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	append_second_site(s, c);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	close_consumer(s, c);
	expect_round(s, nothing);
}

static void trace_two_events(struct scenario *s)
{
	struct consumer *first, *second;

	start_process(s, A);
	first = enable_trace(s, &entry, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	second = enable_trace(s, &returns, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 1, 1 } });
	close_consumer(s, first);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	first = enable_trace(s, &entry, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 1, 1 } });
	close_consumer(s, first);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	close_consumer(s, second);
	expect_round(s, nothing);
}

static void trace_two_instances(struct scenario *s)
{
	struct consumer *first, *second;

	start_process(s, A);
	first = enable_trace(s, &entry, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	second = enable_trace(s, &entry, 1);
	expect_round(s, (struct round){ .probed = A, .hits = { 1, 1 } });
	close_consumer(s, first);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	close_consumer(s, second);
	expect_round(s, nothing);
}

static void trace_beside_pmu(struct scenario *s)
{
	struct consumer *pmu, *trace;

	start_process(s, A);
	start_process(s, B);
	pmu = open_perf(s, &pmu_entry, A, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	trace = enable_trace(s, &entry, 0);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 1, 2 } });
	close_consumer(s, trace);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	trace = enable_trace(s, &entry, 0);
	close_consumer(s, pmu);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 2 } });
	pmu = open_perf(s, &pmu_return, B, 0);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 2, 1 } });
	close_consumer(s, trace);
	expect_round(s, (struct round){ .probed = B, .hits = { 1 } });
	close_consumer(s, pmu);
	expect_round(s, nothing);
}

static void perf_patched(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	tell_task(s, A, MMAP_AGAIN);
	c = open_perf(s, &entry, A, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	tell_task(s, A, PATCH_CODE);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	close_consumer(s, c);
	expect_round(s, nothing);
	c = open_perf(s, &entry, A, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	close_consumer(s, c);
	expect_round(s, nothing);
}

/* After an munmap(), the program's own breakpoint makes the kernel ask whether it has any probes.
 */
static void perf_unmap(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	c = open_perf(s, &entry, A, 0);
	tell_task(s, A, MMAP_AGAIN);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	tell_task(s, A, MUNMAP);
	tell_task(s, A, OWN_BREAKPOINT);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	/* The kernel never lowers the semaphore for a mapping that is gone. */
	kill_process(s, A);
	close_consumer(s, c);
}

static void perf_filters(struct scenario *s)
{
	struct consumer *none, *all;

	start_process(s, A);
	none = open_perf(s, &entry, A, 0);
	all = open_perf(s, &entry, A, 0);
	set_filter(s, none, "__probe_ip == 0");
	set_filter(s, all, "__probe_ip != 0");
	open_perf(s, &entry, A, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 0, 1, 1 } });
	close_consumer(s, all);
	expect_round(s, (struct round){ .probed = A, .hits = { 0, 1 } });
}

static void perf_leader_exits(struct scenario *s)
{
	struct consumer *leader, *thread;

	start_process(s, A);
	start_thread(s, A, B);
	leader = open_perf(s, &entry, A, 0);
	thread = open_perf(s, &entry, B, 0);
	tell_task(s, A, EXIT_THREAD);
	expect_round(s, (struct round){ .probed = B, .hits = { 0, 1 } });
	close_consumer(s, leader);
	expect_round(s, (struct round){ .probed = B, .hits = { 1 } });
	close_consumer(s, thread);
	expect_round(s, nothing);
}

/* The system calls of the kernel's trampolines are for those alone, and seccomp does not see them.
 */
static void perf_system_calls(struct scenario *s)
{
	start_process(s, A);
	tell_task(s, A, STRAY_SYSCALLS);
	open_perf(s, &two_returns, A, 0);
	tell_task(s, A, ENTER_SECOND);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	tell_task(s, A, STRAY_SYSCALLS);
	tell_task(s, A, CONFINE);
	tell_task(s, A, LEAVE_SECOND);
	expect_round(s, (struct round){ .probed = A, .hits = { 3 } });
}

/* Consumers come and go while a task is inside a function whose return is probed. */
static void trace_pending_return(struct scenario *s)
{
	struct consumer *c, *stays;

	start_process(s, A);
	stays = open_perf(s, &two_returns, A, INHERIT);
	c = enable_trace(s, &two_returns, 0);
	tell_task(s, A, ENTER_SECOND);
	fork_process(s, A, B);
	tell_task(s, B, LEAVE_SECOND);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 5, 5 } });
	close_consumer(s, c);
	tell_task(s, A, LEAVE_SECOND);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 5 } });
	close_consumer(s, stays);
	expect_round(s, nothing);
}

/* No other case has a probe on second(), so here the uprobe itself goes before the return. */
static void trace_gone_before_return(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	c = enable_trace(s, &two_returns, 0);
	tell_task(s, A, ENTER_SECOND);
	tell_task(s, A, ENTER_SECOND);
	close_consumer(s, c);
	fork_process(s, A, B);
	tell_task(s, A, OWN_BREAKPOINT);
	tell_task(s, A, LEAVE_SECOND);
	tell_task(s, B, LEAVE_SECOND);
	expect_round(s, nothing);
	c = enable_trace(s, &two_entries, 0);
	tell_task(s, A, LEAVE_SECOND);
	tell_task(s, B, EXEC_ITSELF);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 4 } });
	close_consumer(s, c);
}

/* What one consumer of task A sees, in hits for each call. */
struct reach {
	/* By A itself, by another thread of it, and by a child of vfork(). */
	unsigned int own, thread, vfork;
};

static void through_every_event(struct scenario *s, struct consumer *c, struct reach hits)
{
	expect_round(s, (struct round){ .probed = A, .hits = { hits.own } });
	tell_task(s, A, CALL_IN_HANDLER);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 * hits.own } });
	tell_task(s, A, CALL_IN_VFORK);
	expect_round(s, (struct round){ .probed = A, .hits = { hits.own + hits.vfork } });
	tell_task(s, A, OWN_BREAKPOINT);
	tell_task(s, A, EXEC_ITSELF);
	start_process(s, B);
	expect_round(s, (struct round){ .probed = A, .hits = { hits.own } });
	start_thread(s, A, C);
	expect_round(s, (struct round){ .probed = A | C, .hits = { hits.own + hits.thread } });
	fork_process(s, A, D);
	close_consumer(s, c);
	expect_round(s, nothing);
}

static void events_perf(struct scenario *s)
{
	start_process(s, A);
	through_every_event(s, open_perf(s, &entry, A, 0), (struct reach){ 1, 0, 0 });
}

static void events_perf_return(struct scenario *s)
{
	start_process(s, A);
	through_every_event(s, open_perf(s, &returns, A, 0), (struct reach){ 1, 0, 0 });
}

/* The program runs in every task that shares the memory of the event's task. */
static void events_bpf_on_perf(struct scenario *s)
{
	start_process(s, A);
	through_every_event(s, attach_bpf(s, &for_bpf, A, ON_PERF_EVENT, 0),
			    (struct reach){ 1, 1, 1 });
}

static void events_link(struct scenario *s)
{
	start_process(s, A);
	through_every_event(s, attach_bpf(s, &entry, A, UPROBE_MULTI, 0),
			    (struct reach){ 1, 1, 0 });
}

static void events_session(struct scenario *s)
{
	start_process(s, A);
	through_every_event(s, attach_bpf(s, &entry, A, UPROBE_SESSION, 0),
			    (struct reach){ 2, 2, 0 });
}

/* Every kind of consumer at once. A session that returns 1 at the entry asks for no return. */
static void bpf_all_kinds(struct scenario *s)
{
	struct consumer *first, *declining, *link, *last;

	start_process(s, A);
	start_process(s, B);
	first = attach_bpf(s, &two_entries, A, UPROBE_SESSION, 0);
	open_perf(s, &two_returns, A, INHERIT);
	declining = attach_bpf(s, &two_entries, A, UPROBE_SESSION, 1);
	link = attach_bpf(s, &two_returns, EVERY_TASK, UPROBE_MULTI, 0);
	/* Its own run, and the count of the event that it lets through. */
	attach_bpf(s, &for_bpf, B, ON_PERF_EVENT, 1);
	last = attach_bpf(s, &two_entries, EVERY_TASK, UPROBE_SESSION, 0);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 4, 2, 2, 4, 2, 8 } });
	/* Both tasks return from a call that only A has entered. */
	tell_task(s, A, ENTER_SECOND);
	fork_process(s, A, C);
	tell_task(s, C, LEAVE_SECOND);
	expect_round(s, (struct round){ .probed = A | B | C, .hits = { 5, 5, 3, 7, 2, 14 } });
	close_consumer(s, first);
	tell_task(s, A, LEAVE_SECOND);
	expect_round(s, (struct round){ .probed = A | B | C, .hits = { 5, 2, 7, 2, 13 } });
	close_consumer(s, link);
	close_consumer(s, last);
	expect_round(s, (struct round){ .probed = A | B | C, .hits = { 4, 2, 2 } });
	close_consumer(s, declining);
}

/* The one consumer asks for no return, and yet its breakpoint must stay. */
static void bpf_declining(struct scenario *s)
{
	start_process(s, A);
	attach_bpf(s, &entry, A, UPROBE_SESSION, 1);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
}

/* The breakpoint splits a huge page, which the kernel may put together again. */
static void huge_page(struct scenario *s)
{
	start_process(s, A);
	tell_task(s, A, MMAP_HUGE);
	for (int i = 0; i < 2; i++) {
		struct consumer *c;

		expect_round(s, nothing);
		c = open_perf(s, &entry, A, 0);
		expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
		close_consumer(s, c);
	}
	expect_round(s, nothing);
}

static void unmount(void *path)
{
	umount2(path, MNT_DETACH);
}

/* A copy of the program, as the folder "top" shows it once that is mounted from "lower". */
static struct object *copy_in_mount(struct test *t, const char *type)
{
	const char *base = pool_printf(t->pool, "%s/%s", t->scratch, type);
	char *top = pool_printf(t->pool, "%s/top", base);
	const char *path = pool_printf(t->pool, "%s/remote", top);
	const bool overlay = equal(type, "overlay");

	for (const char *const *name = LIST("", "top", "lower", "empty"); *name; name++)
		mkdir(pool_printf(t->pool, "%s/%s", base, *name), 0700);
	if (overlay && !must(t, !file_copy(fixture_path(t, "remote"),
					   pool_printf(t->pool, "%s/lower/remote", base))))
		return NULL;
	if (mount(type, top, type, 0,
		  overlay ? pool_printf(t->pool, "lowerdir=%s/lower:%s/empty", base, base) :
			    "huge=always")) {
		skip(t, "that file system cannot be mounted here",
		     "boot with CONFIG_OVERLAY_FS and CONFIG_TRANSPARENT_HUGEPAGE, and use a plain TMPDIR");
		return NULL;
	}
	pool_defer(t->pool, unmount, top);
	if (!overlay &&
	    !must(t, !file_copy(fixture_path(t, "remote"), path) && !truncate(path, 2 << 20)))
		return NULL;
	return test_object(t, path);
}

static const struct lifecycle {
	const char *name;
	void (*steps)(struct scenario *s);
	const char *batch;
	unsigned int needs;
	/* There is a case optimised.NAME too. */
	bool optimised;
	/* The program is on such a file system. */
	const char *mount;
} lifecycles[] = {
	{ "perf.running", perf_running, .batch = "perf", .optimised = true },
	{ "perf.two-sites", perf_two_sites, .batch = "perf" },
	{ "perf.all-tasks", perf_all_tasks, .batch = "perf", .optimised = true },
	{ "perf.all-and-one", perf_all_and_one, .batch = "perf", .optimised = true },
	{ "perf.one-cpu", perf_one_cpu, .batch = "perf" },
	{ "perf.fork", perf_fork, .batch = "perf", .optimised = true },
	{ "perf.fork-return", perf_fork_return, .batch = "perf" },
	{ "perf.inherit", perf_inherit, .batch = "perf", .optimised = true },
	{ "perf.threads", perf_threads, .batch = "perf", .optimised = true },
	{ "perf.exec", perf_exec, .batch = "perf" },
	{ "perf.exit", perf_exit, .batch = "perf" },
	{ "perf.map", perf_map, .batch = "perf", .optimised = true },
	{ "perf.moved", perf_moved, .batch = "perf", .optimised = true },
	{ "perf.map-shared", perf_map_shared, .batch = "perf" },
	{ "perf.made-executable", perf_made_executable, .batch = "perf" },
	{ "perf.made-writable", perf_made_writable, .batch = "perf" },
	{ "perf.orders.one-event", perf_orders_one_event, .batch = "perf" },
	{ "perf.orders.one-task", perf_orders_one_task, .batch = "perf" },
	{ "perf.orders.mixed", perf_orders_mixed, .batch = "perf", .optimised = true },
	{ "perf.patched", perf_patched, .batch = "perf", .optimised = true },
	{ "perf.unmap", perf_unmap, .batch = "perf" },
	{ "perf.filters", perf_filters, .batch = "perf" },
	{ "perf.leader-exits", perf_leader_exits, .batch = "perf" },
	{ "perf.system-calls", perf_system_calls, .batch = "perf", .optimised = true },
	{ "perf.huge-page", huge_page, .batch = "mounts", .needs = NEED_MOUNTS, .mount = "tmpfs" },
	{ "perf.overlay", perf_fork, .batch = "mounts", .needs = NEED_MOUNTS, .mount = "overlay" },
	{ "events.perf", events_perf, .batch = "perf", .optimised = true },
	{ "events.perf-return", events_perf_return, .batch = "perf", .optimised = true },
	{ "events.bpf-on-perf", events_bpf_on_perf, .batch = "bpf" },
	{ "events.link", events_link, .batch = "bpf" },
	{ "events.session", events_session, .batch = "bpf" },
	{ "bpf.all-kinds", bpf_all_kinds, .batch = "bpf" },
	{ "bpf.declining", bpf_declining, .batch = "bpf" },
	{ "trace.pending-return", trace_pending_return, .batch = "pending" },
	{ "trace.gone-before-return", trace_gone_before_return, .batch = "gone" },
	{ "trace.before-start", trace_before_start, .batch = "trace" },
	{ "trace.running", trace_running, .batch = "trace" },
	{ "trace.two-sites", trace_two_sites, .batch = "trace" },
	{ "trace.append", trace_append, .batch = "trace" },
	{ "trace.two-events", trace_two_events, .batch = "trace" },
	{ "trace.two-instances", trace_two_instances, .batch = "trace" },
	{ "trace.beside-pmu", trace_beside_pmu, .batch = "trace", .needs = NEED_UPROBE_PMU },
};

static void run_on(struct test *t, struct object *program, bool optimised)
{
	const struct lifecycle *lifecycle = t->data;
	struct pool *pool = pool_new(NULL);
	struct scenario *s = scenario_new(t, pool, program);

	if (optimised)
		expect_optimised(s);
	lifecycle->steps(s);
	pool_free(pool);
}

static void run_steps(struct test *t)
{
	const char *mount = ((const struct lifecycle *)t->data)->mount;

	run_on(t, mount ? copy_in_mount(t, mount) : private_object(t, "remote"), false);
}

static void run_optimised(struct test *t)
{
	run_on(t, optimised_remote(t), true);
}

void generate_cases(struct suite *suite)
{
	for (size_t i = 0; i < ARRAY_SIZE(lifecycles); i++) {
		struct test_case c = {
			.run = run_steps,
			.data = &lifecycles[i],
			.needs = NEED_UPROBES | lifecycles[i].needs,
			.build = suite_build(suite, "gcc-O2"),
			.batch = lifecycles[i].batch,
		};

		add_case(suite, c, "%s", lifecycles[i].name);
		c.run = run_optimised;
		c.batch = "optimised";
		if (lifecycles[i].optimised && arch_host() == &arch_x86_64)
			add_case(suite, c, "optimised.%s", lifecycles[i].name);
	}
}
