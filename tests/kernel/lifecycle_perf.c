// SPDX-License-Identifier: GPL-2.0
#include "lifecycle_perf.h"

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
	all = open_perf(s, &returns, EVERY_TASK, 0);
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
	expect_round(s, (struct round){ .probed = A | B, .hits = { 1, 4 } });
	if (has_second_cpu(s)) {
		migrate_task(s, A);
		expect_round(s, (struct round){ .probed = A | B, .hits = { 0, 2 } });
		migrate_task(s, B);
		expect_round(s, (struct round){ .probed = A | B, .hits = { 0, 0 } });
		migrate_task(s, A);
		expect_round(s, (struct round){ .probed = A | B, .hits = { 1, 2 } });
		migrate_task(s, B);
	}
	close_consumer(s, one);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 4 } });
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
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	fork_process(s, A, B);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	child = open_perf(s, &returns, B, 0);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 2, 2 } });
	close_consumer(s, parent);
	expect_round(s, (struct round){ .probed = B, .hits = { 2 } });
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
	expect_round(s, (struct round){ .probed = A, .hits = { 1, 2 } });
	tell_task(s, A, EXEC_ITSELF);
	expect_round(s, (struct round){ .probed = A, .hits = { 1, 2 } });
	close_consumer(s, first);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	tell_task(s, A, EXEC_ITSELF);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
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

/* A child's event takes the filter of the one that it inherits from. */
static void perf_filters(struct scenario *s)
{
	struct consumer *none, *all;

	start_process(s, A);
	none = open_perf(s, &entry, A, INHERIT);
	all = open_perf(s, &entry, A, INHERIT);
	set_filter(s, none, "__probe_ip == 0");
	set_filter(s, all, "__probe_ip != 0");
	open_perf(s, &entry, A, EXCLUDE_KERNEL);
	expect_round(s, (struct round){ .probed = A, .hits = { 0, 1, 1 } });
	fork_process(s, A, B);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 0, 2, 1 } });
	close_consumer(s, all);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 0, 1 } });
}

/* The breakpoint stays for an event that is disabled, also in a child that inherits it. */
static void perf_disabled(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	c = open_perf(s, &returns, A, INHERIT);
	tell_task(s, A, ENTER_SECOND);
	switch_perf(s, c, false);
	fork_process(s, A, B);
	tell_task(s, B, LEAVE_SECOND);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 0 } });
	switch_perf(s, c, true);
	tell_task(s, A, LEAVE_SECOND);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 5 } });
}

/* The event has no site in this copy of the program, until it gets one while it is open. */
static void perf_append(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	start_process(s, B);
	c = open_perf(s, &entry, A, 0);
	expect_round(s, nothing);
	append_site(s, c, SUBJECT);
	expect_no_breakpoint(s, B);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	close_consumer(s, c);
	expect_round(s, nothing);
}

/*
 * The system calls of the kernel's trampolines are for those alone, and seccomp does not see them.
 */
static void perf_system_calls(struct scenario *s)
{
	start_process(s, A);
	tell_task(s, A, STRAY_SYSCALLS);
	open_perf(s, &returns, A, 0);
	tell_task(s, A, ENTER_SECOND);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 } });
	tell_task(s, A, STRAY_SYSCALLS);
	tell_task(s, A, CONFINE);
	tell_task(s, A, LEAVE_SECOND);
	expect_round(s, (struct round){ .probed = A, .hits = { 3 } });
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
		{ &two_entries, A, .hits = 2 },
		{ &returns, A, .hits = 2 },
	};

	in_every_order(s, three);
}

static void perf_orders_mixed(struct scenario *s)
{
	static const struct planned three[] = {
		{ &entry, A, .hits = 1 },
		{ &two_entries, EVERY_TASK, .hits = 4 },
		{ &returns, B, .hits = 2 },
	};

	in_every_order(s, three);
}

const struct lifecycle perf_lifecycles[] = {
	{ "perf.running", .steps = perf_running, .optimised = true },
	{ "perf.two-sites", .steps = perf_two_sites },
	{ "perf.all-tasks", .steps = perf_all_tasks, .optimised = true },
	{ "perf.all-and-one", .steps = perf_all_and_one, .optimised = true },
	{ "perf.one-cpu", .steps = perf_one_cpu },
	{ "perf.fork", .steps = perf_fork, .optimised = true },
	{ "perf.overlay", .steps = perf_fork, .copy = ON_OVERLAY },
	{ "perf.fork-return", .steps = perf_fork_return },
	{ "perf.inherit", .steps = perf_inherit, .optimised = true },
	{ "perf.threads", .steps = perf_threads, .optimised = true },
	{ "perf.exec", .steps = perf_exec },
	{ "perf.exit", .steps = perf_exit },
	{ "perf.leader-exits", .steps = perf_leader_exits },
	{ "perf.filters", .steps = perf_filters },
	{ "perf.disabled", .steps = perf_disabled },
	{ "perf.append", .steps = perf_append, .copy = UNPROBED, .features = FIXED_GUEST },
	{ "perf.system-calls", .steps = perf_system_calls, .optimised = true },
	{ "perf.orders.one-event", .steps = perf_orders_one_event },
	{ "perf.orders.one-task", .steps = perf_orders_one_task },
	{ "perf.orders.mixed", .steps = perf_orders_mixed, .optimised = true },
	{},
};
