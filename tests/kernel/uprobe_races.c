// SPDX-License-Identifier: GPL-2.0
/*
 * Two threads and another process call a function while probes on it come and go. They get the
 * right results, a probe that stays counts every call, and nothing is left. It takes two CPUs to
 * bite.
 */
#include <inttypes.h>
#include <sched.h>

#include "base/clock.h"
#include "kernel/event.h"
#include "kernel/remote.h"
#include "probetest.h"

#define SPINNERS 3
#define WHEN "while probes come and go"

struct race {
	int rounds;
	/* A probe stays on the first task. */
	bool steady;
	/* Each round registers a new uprobe, and does not only apply one to a task. */
	bool pmu;
};

static bool start_tasks(const struct remote *remote, struct remote_task *tasks)
{
	return remote_start(remote, &tasks[0]) && remote_start(remote, &tasks[1]) &&
	       remote_send(remote, &tasks[0], "thread", &tasks[2]) &&
	       remote_await(remote, &tasks[0], WHEN) && remote_await(remote, &tasks[2], WHEN);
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
		ok = ok && remote_send(remote, &tasks[i], "spin", NULL);
	for (int i = 0; i < race->rounds; i++)
		ok = ok && add_and_remove(t, probes[i % 2], tasks[i % SPINNERS].tid);
	for (int i = 0; i < SPINNERS; i++)
		ok = ok && remote_send(remote, &tasks[i], "state", NULL) &&
		     remote_await(remote, &tasks[i], WHEN);
	if (ok && race->steady)
		check_as(t, counter_read(steady) == tasks->calls, "kernel.count",
			 "a probe that stays counts %" PRIu64 " of %" PRIu64 " calls " WHEN,
			 counter_read(steady), tasks->calls);
	pool_free(steady_pool);
	for (int i = 0; i < SPINNERS; i++)
		ok = ok && remote_send(remote, &tasks[i], "state", NULL) &&
		     remote_await(remote, &tasks[i], WHEN) &&
		     check_as(t, !tasks[i].code_changed && !tasks[i].semaphore, "kernel.memory",
			      "afterwards, task %c has %s breakpoint and a semaphore of %ld",
			      tasks[i].name, tasks[i].code_changed ? "a" : "no",
			      tasks[i].semaphore);
}

static void race(struct test *t)
{
	struct pool *pool = pool_new(NULL);
	struct remote *remote = remote_new(t, pool);

	if (remote)
		run_race(t, remote, t->data);
	pool_free(pool);
}

#define RACE(name, need, ...)                                                                    \
	{                                                                                        \
		name, race, &(const struct race){ __VA_ARGS__ }, .needs = NEED_UPROBES | (need), \
								 .in_build = "gcc-O2"            \
	}

const struct test_case cases[] = {
	RACE("register", NEED_UPROBE_PMU, .rounds = 3, .pmu = true),
	RACE("apply", 0, .rounds = 24),
	RACE("beside-another", 0, .rounds = 12, .steady = true),
	{},
};
