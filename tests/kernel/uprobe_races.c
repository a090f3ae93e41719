// SPDX-License-Identifier: GPL-2.0
/*
 * Two threads and another process call subject() of fixtures/remote.c in a loop, while perf events
 * on its entry and its return are opened and closed on each of them in turn. The tasks must get
 * the right results, an event that stays must count every call that its task reports, and no
 * breakpoint or raised semaphore may be left. A race can only show with two or more CPUs.
 */
#include <inttypes.h>
#include <sched.h>

#include "tasks.h"
#include "probetest.h"
#include "counts.h"

#define SPINNERS 3

static const char when[] = "while probes come and go";

struct race {
	/* How often an event is opened and closed. */
	int rounds;
	/* A return probe stays on the first task. */
	bool steady;
	/* Through the uprobe PMU, each round registers a uprobe. Otherwise it only applies one. */
	bool pmu;
	/* The probe becomes a call at its first hit. */
	bool optimised;
};

static bool start_tasks(const struct remote *remote, struct remote_task *tasks)
{
	return remote_start(remote, &tasks[0]) && remote_start(remote, &tasks[1]) &&
	       remote_send(remote, &tasks[0], START_THREAD, &tasks[2]) &&
	       remote_await(remote, &tasks[0], when) && remote_await(remote, &tasks[2], when);
}

/* The probe is removed only once the task is known to be hitting it. */
static bool add_and_remove(struct test *t, const struct probe *probe, pid_t tid)
{
	const double deadline = now() + time_limit(CHILD_SECONDS);
	struct pool *pool = pool_new(NULL);
	const int fd = probe_open(pool, probe, (struct perf_event_attr){ 0 }, tid, -1);
	bool ok = must_as(t, fd >= 0, "kernel.refused");

	while (ok && !counter_read(fd) && now() < deadline)
		sched_yield();
	ok = ok &&
	     check_as(t, counter_read(fd), "kernel.count", "a probe on a running task never fires");
	pool_free(pool);
	return ok;
}

static void run_race(struct test *t, struct remote *remote, const struct race *race)
{
	const struct probe *probes[2];
	struct remote_task *tasks = remote->tasks;
	struct pool *steady_pool = pool_new(remote->pool);
	int steady = -1;
	bool ok = start_tasks(remote, tasks);

	for (int i = 0; ok && i < 2; i++) {
		probes[i] = race->pmu ? probe_on_pmu(t->pool, remote->sites, i) :
					test_probe(t, i ? "return" : "entry",
						   &(struct sites){ remote->sites, 1 }, i);
		ok = must(t, probes[i]);
	}
	if (ok && race->steady) {
		steady = probe_open(steady_pool, probes[1], (struct perf_event_attr){ 0 },
				    tasks->tid, -1);
		ok = must(t, steady >= 0);
	}
	for (int i = 0; i < SPINNERS; i++)
		ok = ok && remote_send(remote, &tasks[i], KEEP_CALLING, NULL);
	for (int i = 0; i < race->rounds; i++)
		ok = ok && add_and_remove(t, probes[i % 2], tasks[i % SPINNERS].tid);
	for (int i = 0; i < SPINNERS; i++)
		ok = ok && remote_ask(remote, &tasks[i], REPORT_STATE, when);
	if (ok && race->steady)
		check_as(t, counter_read(steady) == tasks->calls, "kernel.count",
			 "a probe that stays counts %" PRIu64 " of %" PRIu64 " calls %s",
			 counter_read(steady), tasks->calls, when);
	pool_free(steady_pool);
	for (int i = 0; i < SPINNERS; i++)
		ok = ok && remote_ask(remote, &tasks[i], REPORT_STATE, when) &&
		     check_as(t, !tasks[i].code_changed && !tasks[i].semaphore, "kernel.memory",
			      "afterwards, task %c has %s breakpoint and a semaphore of %ld",
			      tasks[i].name, tasks[i].code_changed ? "a" : "no",
			      tasks[i].semaphore);
}

static void race(struct test *t)
{
	struct pool *pool = pool_new(NULL);
	struct remote *remote =
		remote_new(t, pool,
			   ((const struct race *)t->data)->optimised ? optimised_remote(t) :
								       private_object(t, "remote"));

	if (remote)
		run_race(t, remote, t->data);
	pool_free(pool);
}

const struct test_case cases[] = {
	{ "register", race, &(const struct race){ .rounds = 3, .pmu = true },
	  .needs = NEED_UPROBES | NEED_UPROBE_PMU, .in_build = "gcc-O2" },
	{ "apply", race, &(const struct race){ .rounds = 24 }, .needs = NEED_UPROBES,
	  .in_build = "gcc-O2" },
	{ "beside-another", race, &(const struct race){ .rounds = 12, .steady = true },
	  .needs = NEED_UPROBES, .in_build = "gcc-O2" },
	{ "optimised", race, &(const struct race){ .rounds = 24, .optimised = true },
	  .needs = NEED_UPROBES, .in_build = "gcc-O2" },
	{},
};
