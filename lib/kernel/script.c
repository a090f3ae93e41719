// SPDX-License-Identifier: GPL-2.0
#include "kernel/script.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "command/probes.h"
#include "kernel/event.h"
#include "kernel/remote.h"

#define MAX_CONSUMERS 4
#define ALL_TASKS ((1u << MAX_TASKS) - 1)

struct consumer {
	/* NULL while it is closed. */
	struct pool *pool;
	const char *description;
	const struct probe *probe;
	/* A bit for each task in its scope. */
	unsigned int tasks;
	bool inherits, first_cpu_only, has_second_site;
	/* It has either perf events or an instance. */
	int *counters;
	size_t nr_counters;
	const struct trace_instance *instance;
	uint64_t traced, expected;
};

struct run {
	struct test *t;
	struct remote *remote;
	struct consumer consumers[MAX_CONSUMERS];
	/* For each task: a bit for each that shares its memory, and the CPU that it is bound to. */
	unsigned int process[MAX_TASKS];
	int cpu[MAX_TASKS], first_cpu, last_cpu;
	/* "after 'the steps so far'" */
	const char *when;
};

static bool bind_task(struct run *run, int task, int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	run->cpu[task] = cpu;
	return must(run->t, !sched_setaffinity(run->remote->tasks[task].tid, sizeof(set), &set) ||
				    !error_set(errno, "cannot bind a task to CPU %d", cpu));
}

static bool command(struct run *run, int task, const char *verb, const struct remote_task *other)
{
	struct remote_task *its = &run->remote->tasks[task];

	return remote_send(run->remote, its, verb, other) &&
	       remote_await(run->remote, its, run->when);
}

static bool spawn(struct run *run, const char *verb, int parent, int task)
{
	struct remote_task *new = &run->remote->tasks[task];

	run->process[task] = 1u << task;
	if (equal(verb, "thread"))
		for (int i = 0; i < MAX_TASKS; i++)
			if (run->process[i] >> parent & 1)
				run->process[task] |= run->process[i] |= 1u << task;
	for (struct consumer *c = run->consumers; c < run->consumers + MAX_CONSUMERS; c++)
		if (c->inherits && c->tasks >> parent & 1)
			c->tasks |= 1u << task;
	run->cpu[task] = run->cpu[parent];
	return command(run, parent, verb, new) && remote_await(run->remote, new, run->when);
}

static bool end_process(struct run *run, int task)
{
	pid_t *tid = &run->remote->tasks[task].tid;
	const int fd = pool_fd(run->remote->pool, (int)syscall(SYS_pidfd_open, *tid, 0));

	if (fd < 0 || kill(*tid, SIGKILL) || poll(&(struct pollfd){ fd, POLLIN, 0 }, 1, -1) < 0)
		return must(run->t, !error_set(errno, "cannot end a task"));
	*tid = 0;
	return true;
}

static bool open_counters(struct run *run, struct consumer *c, pid_t pid)
{
	const struct perf_event_attr attr = { .inherit = c->inherits };
	const int first = c->first_cpu_only ? run->first_cpu : pid < 0 ? 0 : -1;
	const int last = pid < 0 && !c->first_cpu_only ? get_nprocs_conf() - 1 : first;

	for (int cpu = first; cpu <= last; cpu++) {
		const int fd = probe_open(c->pool, c->probe, attr, pid, cpu);

		/* An offline CPU gives ENODEV. */
		if (fd >= 0)
			*PUSH(c->pool, c->counters, c->nr_counters) = fd;
		else if (error_number() != ENODEV)
			return must_as(run->t, false, "kernel.refused");
	}
	return true;
}

static void disable(void *arg)
{
	const struct consumer *c = arg;

	/* If this fails, the breakpoint stays, and that is reported. */
	instance_enable(c->instance, c->probe, false);
}

static bool open_consumer(struct run *run, struct consumer *c, const char *event, const char *scope)
{
	const bool traced = starts_with(scope, "trace"),
		   global = traced || starts_with(scope, "all");
	const bool on_return = ends_with(event, "return");
	struct pool *pool = pool_new(run->remote->pool);
	const struct sites sites = { run->remote->sites, starts_with(event, "two") ? 2 : 1 };
	struct test *t = run->t;

	*c = (struct consumer){
		.pool = pool,
		.description = pool_printf(pool, "%s %s", event, scope),
		.tasks = global ? ALL_TASKS : 1u << (*scope - 'a'),
		.has_second_site = sites.count == 2,
		.inherits = ends_with(scope, "+"),
		.first_cpu_only = ends_with(scope, "@"),
	};
	if (traced) {
		/* perf and the trace cannot share an event, so these are not held. */
		const char *name = pool_printf(pool, "traced_%s", event);

		c->probe = probe_find(pool, t->group, name) ?:
				   probe_add(pool, t->group, name, &sites, on_return);
		c->instance =
			must(t, c->probe) ? test_instance(t, scope[strlen("trace")] - '0') : NULL;
		if (c->instance)
			pool_defer(pool, disable, c);
		return c->instance &&
		       must_as(t, !instance_enable(c->instance, c->probe, true), "kernel.refused");
	}
	c->probe = starts_with(event, "pmu") ? probe_on_pmu(pool, sites.items, on_return) :
					       test_probe(t, event, &sites, on_return);
	return must(t, c->probe) &&
	       open_counters(run, c, global ? -1 : run->remote->tasks[*scope - 'a'].tid);
}

static bool append_site(struct run *run, struct consumer *c)
{
	const struct sites second = { &run->remote->sites[1], 1 };
	const char *name;

	if (!c->probe)
		return fail_as(run->t, HARNESS_ERROR, "the script appends to no event");
	name = strchr(c->probe->event, ':') + 1;
	c->has_second_site = true;
	return must_as(run->t, probe_add(c->pool, run->t->group, name, &second, false),
		       "kernel.refused");
}

static bool take_step(struct run *run, const char *const *words)
{
	const char *verb = words[0];
	const int task = *words[1] - 'a', number = *words[1] - '0';

	if (equal(verb, "open"))
		return open_consumer(run, &run->consumers[number], words[2], words[3]);
	if (equal(verb, "append"))
		return append_site(run, &run->consumers[number]);
	if (equal(verb, "close")) {
		pool_free(run->consumers[number].pool);
		run->consumers[number] = (struct consumer){ 0 };
		return true;
	}
	if (equal(verb, "start")) {
		run->process[task] = 1u << task;
		return remote_start(run->remote, &run->remote->tasks[task]) &&
		       bind_task(run, task, run->first_cpu);
	}
	if (equal(verb, "fork") || equal(verb, "thread"))
		return spawn(run, verb, task, *words[2] - 'a');
	if (equal(verb, "exit"))
		return end_process(run, task);
	if (equal(verb, "migrate"))
		return bind_task(run, task, run->first_cpu + run->last_cpu - run->cpu[task]);
	return command(run, task, verb, &run->remote->tasks[task]);
}

static bool check_memory(struct run *run, const struct remote_task *task, bool probed)
{
	return check_as(run->t, task->code_changed == probed, "kernel.memory",
			"task %c has %s breakpoint %s", task->name, probed ? "no" : "a stray",
			run->when) &&
	       check_as(run->t, probed ? task->semaphore > 0 : !task->semaphore, "kernel.memory",
			"task %c is %s, but its semaphore is %ld %s", task->name,
			probed ? "probed" : "not probed", task->semaphore, run->when);
}

static bool call_and_check(struct run *run, int task)
{
	const struct remote_task *its = &run->remote->tasks[task];
	unsigned int in_scope = 0;

	for (struct consumer *c = run->consumers; c < run->consumers + MAX_CONSUMERS; c++)
		in_scope |= c->tasks;
	/* While there are consumers, a child may keep its parent's breakpoint until it hits it. */
	if (!in_scope && !(command(run, task, "state", NULL) && check_memory(run, its, false)))
		return false;
	if (!command(run, task, "call", NULL))
		return false;
	for (struct consumer *c = run->consumers; c < run->consumers + MAX_CONSUMERS; c++)
		if (c->tasks >> task & 1 &&
		    (!c->first_cpu_only || run->cpu[task] == run->first_cpu))
			c->expected += its->calls + c->has_second_site;
	return check_memory(run, its, in_scope & run->process[task]);
}

/* The lines of an instance go to all of its consumers. */
static void read_trace(struct run *run, const struct trace_instance *instance)
{
	const struct strings lines = instance_read(run->remote->pool, instance);

	for (struct consumer *c = run->consumers; c < run->consumers + MAX_CONSUMERS; c++)
		for (size_t i = 0; c->instance == instance && i < lines.count; i++)
			c->traced += is_line_of(lines.items[i], c->probe);
}

static bool check_all(struct run *run)
{
	bool ok = true;

	for (int task = 0; task < MAX_TASKS; task++)
		if (run->remote->tasks[task].tid && !call_and_check(run, task))
			return false;
	for (struct consumer *c = run->consumers; c < run->consumers + MAX_CONSUMERS; c++) {
		uint64_t count;

		if (c->instance)
			read_trace(run, c->instance);
		count = c->traced;
		for (size_t i = 0; i < c->nr_counters; i++)
			count += counter_read(c->counters[i]);
		if (c->pool)
			ok &= check_as(run->t, count == c->expected, "kernel.count",
				       "'%s' has counted %" PRIu64 " of %" PRIu64 " calls %s",
				       c->description, count, c->expected, run->when);
	}
	return ok;
}

static void find_cpus(struct run *run)
{
	cpu_set_t allowed;

	run->first_cpu = run->last_cpu = sched_getcpu();
	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return;
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET(cpu, &allowed) && cpu != run->first_cpu)
			run->last_cpu = cpu;
}

bool run_script(struct test *t, const char *script)
{
	struct pool *pool = pool_new(NULL);
	struct run run = { .t = t, .remote = remote_new(t, pool) };
	bool ok = run.remote;

	find_cpus(&run);
	for (const char *step = script; ok && *step;) {
		const char *end = step + strcspn(step, ",;");

		run.when = pool_printf(pool, "after '%.*s'", (int)(end - script), script);
		ok = take_step(&run,
			       split(pool, pool_strndup(pool, step, (size_t)(end - step)), " ")
				       .items) &&
		     (*end == ',' || check_all(&run));
		step = end + !!*end;
	}
	pool_free(pool);
	return ok;
}
