// SPDX-License-Identifier: GPL-2.0
#include "scenario.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/cpus.h"
#include "command/probes.h"
#include "counts.h"
#include "trace_instance.h"

const struct uprobe_event entry = { .name = "entry" };
const struct uprobe_event two_entries = { .name = "two", .two_sites = true };
const struct uprobe_event returns = { .name = "return", .on_return = true, .two_sites = true };
const struct round nothing = { .probed = NO_TASK };

struct consumer {
	/* NULL once it is closed. */
	struct pool *pool;
	const struct probe *probe;
	const char *name;
	/* It has perf events, a BPF program or both; or an instance. */
	const volatile uint64_t *runs;
	int *counters;
	size_t nr_counters;
	const struct trace_instance *instance;
	/* Its lines in the trace, and its hits up to the last round. */
	uint64_t traced, earlier;
};

struct scenario {
	struct test *t;
	struct pool *pool;
	struct remote *remote;
	struct object *const *copies;
	bool ok, optimised;
	/* The oldest first, ending in NULL. */
	struct consumer **consumers;
	size_t nr_consumers, nr_open;
	int first_cpu, second_cpu;
	unsigned int on_second_cpu;
	int rounds;
	/* For messages. */
	const char *when;
};

struct scenario *scenario_new(struct test *t, struct object *program, struct object *const *copies)
{
	struct pool *pool = pool_new(t->pool);
	struct scenario *s = pool_alloc(pool, sizeof(*s));
	cpu_set_t allowed;

	*s = (struct scenario){ .t = t, .pool = pool, .when = "before the first round" };
	s->copies = copies;
	s->remote = remote_new(t, pool, program);
	s->ok = s->remote;
	s->first_cpu = s->second_cpu = sched_getcpu();
	if (!sched_getaffinity(0, sizeof(allowed), &allowed))
		for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
			if (CPU_ISSET(cpu, &allowed) && cpu != s->first_cpu)
				s->second_cpu = cpu;
	return s;
}

void scenario_free(struct scenario *s)
{
	pool_free(s->pool);
}

bool scenario_goes_on(const struct scenario *s)
{
	return s->ok;
}

void expect_optimised(struct scenario *s)
{
	s->optimised = true;
}

bool has_second_cpu(const struct scenario *s)
{
	return s->second_cpu != s->first_cpu;
}

/* NULL if the case has failed, as it does unless @set is one task that is @running or is not. */
static struct remote_task *find_task(struct scenario *s, enum task_set set, bool running)
{
	for (int i = 0; s->ok && i < MAX_TASKS; i++)
		if (set == 1u << i && running == !!s->remote->tasks[i].tid)
			return &s->remote->tasks[i];
	s->ok = s->ok && fail_as(s->t, HARNESS_ERROR, "%s, a step needs one task that is %s",
				 s->when, running ? "running" : "new");
	return NULL;
}

static bool bind_task(const struct scenario *s, const struct remote_task *task, int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	return must(s->t, !sched_setaffinity(task->tid, sizeof(set), &set) ||
				  !error_set(errno, "cannot bind a task to CPU %d", cpu));
}

void start_process(struct scenario *s, enum task_set task)
{
	struct remote_task *its = find_task(s, task, false);

	s->ok = its && remote_start(s->remote, its) && bind_task(s, its, s->first_cpu);
}

static void spawn(struct scenario *s, enum task_set parent, enum remote_command command,
		  enum task_set child)
{
	struct remote_task *old = find_task(s, parent, true), *new = find_task(s, child, false);

	s->ok = old && new &&remote_send(s->remote, old, command, new) &&
		remote_await(s->remote, old, s->when) && remote_await(s->remote, new, s->when) &&
		bind_task(s, new, s->first_cpu);
}

void fork_process(struct scenario *s, enum task_set parent, enum task_set child)
{
	spawn(s, parent, FORK_CHILD, child);
}

void start_thread(struct scenario *s, enum task_set parent, enum task_set thread)
{
	spawn(s, parent, START_THREAD, thread);
}

void kill_process(struct scenario *s, enum task_set task)
{
	struct remote_task *its = find_task(s, task, true);
	struct pollfd ended = { .events = POLLIN };

	if (!its)
		return;
	ended.fd = pool_fd(s->pool, (int)syscall(SYS_pidfd_open, its->tid, 0));
	if (ended.fd < 0 || kill(its->tid, SIGKILL))
		s->ok = must(s->t, !error_set(errno, "cannot kill task %c", its->name));
	else if (poll(&ended, 1, milliseconds_until(now() + time_limit(CHILD_SECONDS))) <= 0)
		s->ok = fail_as(s->t, "kernel.changed", "task %c does not end", its->name);
	its->tid = 0;
}

void tell_task(struct scenario *s, enum task_set task, enum remote_command command)
{
	struct remote_task *its = find_task(s, task, true);

	s->ok = its && remote_ask(s->remote, its, command, s->when);
	if (its && command == EXIT_THREAD)
		its->tid = 0;
}

void migrate_task(struct scenario *s, enum task_set task)
{
	const struct remote_task *its = find_task(s, task, true);

	s->on_second_cpu ^= task;
	s->ok = its && bind_task(s, its, s->on_second_cpu & task ? s->second_cpu : s->first_cpu);
}

static struct consumer *add_consumer(struct scenario *s, const struct uprobe_event *event)
{
	struct consumer *c = pool_alloc(s->pool, sizeof(*c));

	c->pool = pool_new(s->pool);
	c->name = event->name ?: "the PMU";
	*PUSH(s->pool, s->consumers, s->nr_consumers) = c;
	s->nr_open++;
	return c;
}

static struct sites sites_of(const struct scenario *s, const struct uprobe_event *event)
{
	return (struct sites){ s->remote->sites, event->two_sites ? 2 : 1 };
}

static void open_counter(struct scenario *s, struct consumer *c, unsigned int flags, pid_t pid,
			 int cpu)
{
	const struct perf_event_attr attr = { .inherit = !!(flags & INHERIT),
					      .exclude_kernel = !!(flags & EXCLUDE_KERNEL) };
	const int fd = probe_open(c->pool, c->probe, attr, pid, cpu);

	*PUSH(c->pool, c->counters, c->nr_counters) = fd;
	s->ok = must_as(s->t, fd >= 0, "kernel.refused");
}

struct consumer *open_perf(struct scenario *s, const struct uprobe_event *event, enum task_set task,
			   unsigned int flags)
{
	const struct remote_task *its = task == EVERY_TASK ? NULL : find_task(s, task, true);
	struct consumer *c = add_consumer(s, event);
	const struct cpus *cpus;

	if (!s->ok)
		return c;
	c->probe = event->name ? remote_probe(s->t, s->copies, event) :
				 probe_on_pmu(c->pool, s->remote->sites, event->on_return);
	cpus = c->probe ? cpus_online(c->pool) : NULL;
	if (!must(s->t, cpus))
		s->ok = false;
	else if (flags & FIRST_CPU)
		open_counter(s, c, flags, its ? its->tid : -1, s->first_cpu);
	else if (its)
		open_counter(s, c, flags, its->tid, -1);
	else
		for (size_t i = 0; s->ok && i < cpus->count; i++)
			open_counter(s, c, flags, -1, cpus->items[i]);
	return c;
}

static void disable_trace(void *arg)
{
	const struct consumer *c = arg;

	/* If this fails, the breakpoint stays, and that is reported. */
	instance_enable(c->instance, c->probe, false);
}

struct consumer *enable_trace(struct scenario *s, const struct uprobe_event *event, int instance)
{
	/* perf and the trace cannot share an event. */
	const char *name = pool_printf(s->pool, "traced_%s", event->name);
	struct consumer *c = add_consumer(s, event);
	struct sites sites;

	if (!s->ok)
		return c;
	sites = sites_of(s, event);
	c->probe = probe_find(c->pool, s->t->group, name);
	if (!c->probe)
		c->probe = probe_add(c->pool, s->t->group, name, &sites, event->on_return);
	c->instance = must(s->t, c->probe) ? test_instance(s->t, instance) : NULL;
	if (c->instance)
		pool_defer(c->pool, disable_trace, c);
	s->ok = c->instance &&
		must_as(s->t, !instance_enable(c->instance, c->probe, true), "kernel.refused");
	return c;
}

struct consumer *attach_bpf(struct scenario *s, const struct uprobe_event *event,
			    enum task_set task, enum bpf_way way, int result)
{
	const struct remote_task *its = task == EVERY_TASK ? NULL : find_task(s, task, true);
	struct consumer *c =
		way == ON_PERF_EVENT ? open_perf(s, event, task, 0) : add_consumer(s, event);

	s->ok = s->ok && need_bpf(s->t, way);
	if (!s->ok)
		return c;
	c->name = "a BPF program";
	c->runs = bpf_attach(c->pool,
			     &(struct bpf_request){ way, event->on_return, result,
						    .perf_event = c->counters ? *c->counters : -1,
						    .sites = sites_of(s, event),
						    .pid = its ? its->tid : 0 });
	s->ok = must_as(s->t, c->runs, "kernel.refused");
	return c;
}

void set_filter(struct scenario *s, const struct consumer *c, const char *filter)
{
	s->ok = s->ok && check_as(s->t, !ioctl(*c->counters, PERF_EVENT_IOC_SET_FILTER, filter),
				  "kernel.refused", "the kernel refuses the filter '%s'", filter);
}

void switch_perf(struct scenario *s, const struct consumer *c, bool on)
{
	s->ok = s->ok && check_as(s->t,
				  !ioctl(*c->counters,
					 on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0),
				  "kernel.refused", "the kernel does not switch the event");
}

void append_site(struct scenario *s, const struct consumer *c, enum remote_site site)
{
	s->ok = s->ok && must_as(s->t,
				 probe_add(c->pool, s->t->group, strchr(c->probe->event, ':') + 1,
					   &(struct sites){ &s->remote->sites[site], 1 }, false),
				 "kernel.refused");
}

void close_consumer(struct scenario *s, struct consumer *c)
{
	pool_free(c->pool);
	*c = (struct consumer){ 0 };
	s->nr_open--;
}

static bool ask_and_check(const struct scenario *s, struct remote_task *task,
			  enum remote_command command, bool probed)
{
	return remote_ask(s->remote, task, command, s->when) &&
	       check_as(s->t, task->code_changed == probed,
			probed ? "kernel.memory" : "kernel.memory stray-probe",
			"task %c has %s breakpoint %s", task->name, probed ? "no" : "a stray",
			s->when) &&
	       check_as(s->t, probed ? task->semaphore > 0 : !task->semaphore, "kernel.memory",
			"task %c is %s, but its semaphore is %ld %s", task->name,
			probed ? "probed" : "not probed", task->semaphore, s->when) &&
	       check_as(s->t, !s->optimised || !task->int3, "kernel.memory",
			"task %c still has a breakpoint, and no call, %s", task->name, s->when);
}

void expect_no_breakpoint(struct scenario *s, enum task_set task)
{
	struct remote_task *its = find_task(s, task, true);

	s->ok = its && ask_and_check(s, its, REPORT_STATE, false);
}

static uint64_t take_new_hits(const struct scenario *s, struct consumer *c)
{
	const struct strings lines =
		c->instance ? instance_read(s->pool, c->instance) : (struct strings){ 0 };
	const uint64_t earlier = c->earlier;

	/* The lines of an instance go to all of its consumers. */
	for (struct consumer **each = s->consumers; *each; each++)
		for (size_t i = 0; (*each)->instance == c->instance && i < lines.count; i++)
			(*each)->traced += is_line_of(lines.items[i], (*each)->probe);
	c->earlier = c->runs ? *c->runs : c->traced;
	for (size_t i = 0; i < c->nr_counters; i++)
		c->earlier += counter_read(c->counters[i]);
	return c->earlier - earlier;
}

void expect_round(struct scenario *s, struct round expected)
{
	size_t next = 0;

	s->when = pool_printf(s->pool, "in round %d", ++s->rounds);
	for (int i = 0; s->ok && i < MAX_TASKS; i++) {
		struct remote_task *task = &s->remote->tasks[i];

		/* While there are consumers, a child may keep a breakpoint until it hits it. */
		if (task->tid)
			s->ok = (s->nr_open || ask_and_check(s, task, REPORT_STATE, false)) &&
				ask_and_check(s, task, CALL_ONCE, expected.probed >> i & 1);
	}
	if (s->ok && s->nr_open > ARRAY_SIZE(expected.hits))
		s->ok = fail_as(s->t, HARNESS_ERROR, "too many consumers are open %s", s->when);
	for (size_t i = 0; s->ok && i < s->nr_consumers; i++) {
		struct consumer *c = s->consumers[i];
		uint64_t hits;

		if (!c->pool)
			continue;
		hits = take_new_hits(s, c);
		s->ok = check_as(s->t, hits == expected.hits[next],
				 hits < expected.hits[next] ? "kernel.count too-few" :
							      "kernel.count",
				 "open consumer %zu, of %s, has %" PRIu64 " hits %s, not %u",
				 next + 1, c->name, hits, s->when, expected.hits[next]);
		next++;
	}
	s->when = pool_printf(s->pool, "after round %d", s->rounds);
}
