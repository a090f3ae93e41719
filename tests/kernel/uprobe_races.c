// SPDX-License-Identifier: GPL-2.0
/*
 * Two threads and another process call subject() of fixtures/remote.c in a loop, while perf events
 * on its entry and its return are opened and closed on each of them in turn. The tasks must get
 * the right results, an event that stays must count every call that its task reports, and no
 * breakpoint or raised semaphore may be left. A race can only show with two or more CPUs.
 *
 * The tasks are urged on before each step, and rest if the kernel keeps us waiting for long.
 */
#include <inttypes.h>
#include <sched.h>

#include "bpf.h"
#include "kernel_features.h"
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
	/*
	 * Each round registers a uprobe, by a BPF link or else the PMU, and not only applies one.
	 */
	bool registers;
	enum remote_copy copy;
};

static bool start_tasks(const struct remote *remote, struct remote_task *tasks)
{
	return remote_start(remote, &tasks[0]) && remote_start(remote, &tasks[1]) &&
	       remote_send(remote, &tasks[0], START_THREAD, &tasks[2]) &&
	       remote_await(remote, &tasks[0], when) && remote_await(remote, &tasks[2], when);
}

static void allow_cpus(void *set)
{
	sched_setaffinity(0, sizeof(cpu_set_t), set);
}

/* Tasks that wake each other tend to share a CPU. So the two processes get all CPUs but ours. */
static void keep_apart(const struct remote *remote)
{
	cpu_set_t *allowed = pool_alloc(remote->pool, sizeof(*allowed)), ours, theirs;

	if (sched_getaffinity(0, sizeof(*allowed), allowed))
		return;
	pool_defer(remote->pool, allow_cpus, allowed);
	CPU_ZERO(&ours);
	CPU_SET(sched_getcpu(), &ours);
	CPU_XOR(&theirs, allowed, &ours);
	allow_cpus(&ours);
	for (int i = 0; i < 2; i++)
		sched_setaffinity(remote->tasks[i].tid, sizeof(theirs), &theirs);
}

static bool urge(const struct remote *remote)
{
	for (int i = 0; i < SPINNERS; i++)
		if (!remote_send(remote, &remote->tasks[i], KEEP_CALLING, NULL))
			return false;
	return true;
}

/* By a link if there is no @probe. It is removed only once the task is known to be hitting it. */
static bool add_and_remove(struct remote *remote, const struct probe *probe, int round)
{
	const double deadline = now() + time_limit(CHILD_SECONDS);
	/* A link is for a whole process. */
	const pid_t tid = remote->tasks[round % (probe ? SPINNERS : 2)].tid;
	const struct bpf_request link = { UPROBE_MULTI, .on_return = round % 2,
					  .sites = { remote->sites, 1 }, .pid = tid };
	const volatile uint64_t *runs = NULL;
	struct pool *pool = pool_new(NULL);
	bool ok = urge(remote), hit = false;
	int fd = -1;

	if (probe)
		fd = probe_open(pool, probe, (struct perf_event_attr){ 0 }, tid, -1);
	else
		runs = bpf_attach(pool, &link);
	ok = ok && must_as(remote->t, runs || fd >= 0, "kernel.refused") && urge(remote);
	while (ok && !(hit = runs ? *runs : counter_read(fd)) && now() < deadline)
		sched_yield();
	ok = ok &&
	     check_as(remote->t, hit, "kernel.count", "a probe on a running task never fires");
	pool_free(pool);
	return ok;
}

static void run_race(struct test *t, struct remote *remote, struct object *const *copies)
{
	static const struct uprobe_event events[] = { { .name = "entry" },
						      { .name = "return", .on_return = true } };
	const struct race *race = t->data;
	const bool by_link = race->registers && has_bpf(t, UPROBE_MULTI);
	const struct probe *probes[2] = { NULL };
	struct remote_task *tasks = remote->tasks;
	struct pool *steady_pool = pool_new(remote->pool);
	int steady = -1;
	bool ok = start_tasks(remote, tasks);

	for (int i = 0; ok && !by_link && i < 2; i++) {
		probes[i] = race->registers ? probe_on_pmu(t->pool, remote->sites, i) :
					      remote_probe(t, copies, &events[i]);
		ok = must(t, probes[i]);
	}
	if (ok && race->steady) {
		steady = probe_open(steady_pool, probes[1], (struct perf_event_attr){ 0 },
				    tasks->tid, -1);
		ok = must(t, steady >= 0);
	}
	if (ok)
		keep_apart(remote);
	for (int i = 0; i < race->rounds; i++)
		ok = ok && add_and_remove(remote, probes[i % 2], i);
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
	struct object *const copies[NR_COPIES] = { private_object(t, "remote"),
						   optimised_remote(t) };
	const enum remote_copy copy = ((const struct race *)t->data)->copy;
	struct pool *pool = pool_new(NULL);
	struct remote *remote =
		copy == PLAIN || optimised_nop(t) ? remote_new(t, pool, copies[copy]) : NULL;

	if (remote)
		run_race(t, remote, copies);
	pool_free(pool);
}

const struct test_case cases[] = {
	{ "register", race, &(const struct race){ .rounds = 4, .registers = true },
	  .needs = NEED_UPROBES | NEED_UPROBE_PMU, .in_build = "gcc-O2" },
	{ "apply", race, &(const struct race){ .rounds = 48 }, .needs = NEED_UPROBES,
	  .in_build = "gcc-O2" },
	{ "beside-another", race, &(const struct race){ .rounds = 24, .steady = true },
	  .needs = NEED_UPROBES, .in_build = "gcc-O2" },
	{ "optimised", race, &(const struct race){ .rounds = 48, .copy = OPTIMISED },
	  .needs = NEED_UPROBES, .in_build = "gcc-O2" },
	{},
};
