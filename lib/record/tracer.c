// SPDX-License-Identifier: GPL-2.0
#include "record/tracer.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <search.h>
#include <sys/ioctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "record/decode.h"

/* A thread that is killed just after a hit still stops at its exit, with its memory in place. */
#define OPTIONS                                                                                \
	(PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC | \
	 PTRACE_O_TRACEEXIT | PTRACE_O_EXITKILL)

/* With a shorter one, a thread may as well stop at every hit. */
#define LEAST_PERIOD 4

struct tracee {
	struct thread thread;
	/* @event has the perf events that stop it. */
	struct pool *pool, *event;
	/* It stops after so many spared hits; 0 if none is spared. */
	size_t period;
	/* Of its last stop. */
	int status;
	struct tracee *next_held;
};

struct tracer {
	struct pool *pool;
	const struct probe *probe;
	const char *program;
	pid_t pid;
	/* A byte on it lets the child run; it answers with errno if its exec fails. */
	int gate;
	int status;
	/* A tree by thread id. */
	void *tracees;
	struct tracee *held;
	size_t nr_spared;
	bool detaching, empty;
};

uint64_t sample_time(void)
{
	struct timespec time;

	clock_gettime(SAMPLE_CLOCK, &time);
	return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static int by_tid(const void *left, const void *right)
{
	const struct thread *a = left, *b = right;

	return (a->tid > b->tid) - (a->tid < b->tid);
}

static struct tracee *find(const struct tracer *tracer, pid_t tid)
{
	struct tracee *const *found =
		tfind(&(struct thread){ .tid = tid }, &tracer->tracees, by_tid);

	return found ? *found : NULL;
}

static struct tracee *add(struct tracer *tracer, pid_t tid)
{
	struct pool *pool = pool_new(tracer->pool);
	struct tracee *tracee = pool_alloc(pool, sizeof(*tracee));

	*tracee = (struct tracee){ .thread.tid = tid, .pool = pool };
	tsearch(tracee, &tracer->tracees, by_tid);
	return tracee;
}

static void forget(struct tracer *tracer, struct tracee *tracee)
{
	struct tracee **link = &tracer->held;

	if (!tracee)
		return;
	while (tracee->thread.held && *link != tracee)
		link = &(*link)->next_held;
	if (tracee->thread.held)
		*link = tracee->next_held;
	tdelete(tracee, &tracer->tracees, by_tid);
	tracer->nr_spared -= !!tracee->period;
	pool_free(tracee->pool);
}

/* At every @period-th of the hits that pass the @filter, which may be NULL. */
static int stop_at_hits(struct tracer *tracer, struct tracee *tracee, size_t period,
			const char *filter)
{
	const struct f_owner_ex owner = { F_OWNER_TID, tracee->thread.tid };
	const int fd =
		probe_open(tracee->event, tracer->probe,
			   (struct perf_event_attr){ .sample_period = period }, owner.pid, -1);

	/* It may have been killed since it stopped. */
	if (fd < 0)
		return error_number() == ESRCH ? 0 : error_wrap("thread %d", owner.pid);
	if ((filter && ioctl(fd, PERF_EVENT_IOC_SET_FILTER, filter)) ||
	    fcntl(fd, F_SETOWN_EX, &owner) || fcntl(fd, F_SETSIG, SIGSTOP) ||
	    fcntl(fd, F_SETFL, O_ASYNC))
		return error_set(errno, "cannot have thread %d stop at its hits", owner.pid);
	return 0;
}

static uint64_t stack_pointer_of(pid_t tid)
{
	uint64_t registers[REGISTER_LIMIT] = { 0 };

	ptrace(PTRACE_GETREGSET, tid, (long)NT_PRSTATUS,
	       &(struct iovec){ registers, sizeof(registers) });
	return arch_host() ? registers[arch_host()->sets->sp] : 0;
}

int tracer_spare(struct tracer *tracer, pid_t tid, uint64_t low, uint64_t high, size_t burst)
{
	struct tracee *tracee = find(tracer, tid);
	struct thread *thread = &tracee->thread;
	const size_t period = burst / (tracer->nr_spared + !tracee->period);

	if (tracer->detaching || (!tracee->period && period < LEAST_PERIOD) ||
	    (low == thread->spared_low && high == thread->spared_high && period == tracee->period))
		return 0;
	tracer->nr_spared += !tracee->period;
	tracee->period = period;
	thread->spared_low = low;
	thread->spared_high = high;
	pool_free(tracee->event);
	tracee->event = pool_new(tracee->pool);
	return stop_at_hits(tracer, tracee, period, NULL) ?:
							    stop_at_hits(tracer, tracee, 1,
									 pool_printf(tracee->event, "sp < %" PRIu64 " || sp > %" PRIu64,
										     low, high));
}

static int take_status(struct tracer *tracer, pid_t tid, int status)
{
	struct tracee *tracee = find(tracer, tid);
	unsigned long former;

	if (!WIFSTOPPED(status)) {
		if (tid == tracer->pid && tracer->status < 0)
			tracer->status = status;
		forget(tracer, tracee);
		return 0;
	}
	/* The thread that calls exec takes over the id of the first, which leaves no status. */
	if (status >> 16 == PTRACE_EVENT_EXEC) {
		if (!ptrace(PTRACE_GETEVENTMSG, tid, 0, &former) && (pid_t)former != tid)
			forget(tracer, find(tracer, (pid_t)former));
		forget(tracer, tracee);
		tracee = NULL;
	}
	tracee = tracee ?: add(tracer, tid);
	tracee->status = status;
	if (!tracee->thread.held) {
		tracee->thread.held = true;
		tracee->next_held = tracer->held;
		tracer->held = tracee;
	}
	if (tracee->thread.nr_stops++ || tracer->detaching)
		return 0;
	tracee->thread.first_stack_pointer = stack_pointer_of(tid);
	tracee->event = pool_new(tracee->pool);
	return stop_at_hits(tracer, tracee, 1, NULL);
}

/* With __WCLONE, wait() tells of all tracees, but of none of our ordinary children. */
int tracer_collect(struct tracer *tracer)
{
	int status;
	pid_t tid;

	while ((tid = waitpid(-1, &status, (int)(__WCLONE | WNOHANG))) > 0)
		if (take_status(tracer, tid, status))
			return -1;
	tracer->empty = tid < 0;
	return 0;
}

static bool is_ours(const siginfo_t *info)
{
	return info->si_signo == SIGSTOP && info->si_code == POLL_IN;
}

/* The signal that the thread has stopped to receive, unless we sent it; or 0. */
static int signal_of(const struct tracee *tracee)
{
	const int number = tracee->status >> 16 ? 0 : WSTOPSIG(tracee->status);
	siginfo_t info;

	if (number == SIGSTOP && !ptrace(PTRACE_GETSIGINFO, tracee->thread.tid, 0, &info) &&
	    is_ours(&info))
		return 0;
	return number;
}

static bool has_ours_pending(pid_t tid)
{
	struct __ptrace_peeksiginfo_args next = { .nr = 1 };
	siginfo_t info;

	for (; ptrace(PTRACE_PEEKSIGINFO, tid, &next, &info) == 1; next.off++)
		if (is_ours(&info))
			return true;
	return false;
}

void tracer_resume(struct tracer *tracer)
{
	while (tracer->held) {
		struct tracee *tracee = tracer->held;
		const pid_t tid = tracee->thread.tid;
		const long number = signal_of(tracee);
		const bool job_stopped = tracee->status >> 16 == PTRACE_EVENT_STOP &&
					 WSTOPSIG(tracee->status) != SIGTRAP;

		tracer->held = tracee->next_held;
		tracee->thread.held = false;
		if (!tracer->detaching)
			ptrace(job_stopped ? PTRACE_LISTEN : PTRACE_CONT, tid, 0, number);
		else if (has_ours_pending(tid))
			ptrace(PTRACE_CONT, tid, 0, number);
		else if (!ptrace(PTRACE_DETACH, tid, 0, number))
			forget(tracer, tracee);
	}
}

struct visit {
	void (*act)(struct tracee *tracee, int number);
	int number;
};

static void visit_node(const void *node, VISIT order, void *arg)
{
	const struct visit *visit = arg;

	if (order == postorder || order == leaf)
		visit->act(*(struct tracee *const *)node, visit->number);
}

static void for_each(struct tracer *tracer, void (*act)(struct tracee *, int), int number)
{
	twalk_r(tracer->tracees, visit_node, &(struct visit){ act, number });
}

/* tgkill() finds a thread under its own id only if it is the first of its process. */
static void signal_process(struct tracee *tracee, int number)
{
	const pid_t tid = tracee->thread.tid;

	if (!tgkill(tid, tid, 0) && (number == SIGKILL || getpgid(tid) == getpgrp()))
		kill(tid, number);
}

void tracer_signal(struct tracer *tracer, int number)
{
	if (tracer->status < 0 && getpgid(tracer->pid) != getpgrp())
		kill(tracer->pid, number);
	for_each(tracer, signal_process, number);
}

static void interrupt(struct tracee *tracee, int unused)
{
	(void)unused;
	pool_free(tracee->event);
	tracee->event = NULL;
	ptrace(PTRACE_INTERRUPT, tracee->thread.tid, 0, 0);
}

void tracer_detach(struct tracer *tracer)
{
	tracer->detaching = true;
	for_each(tracer, interrupt, 0);
}

/* A child that is born meanwhile shows itself by its first stop. */
static void kill_all(void *arg)
{
	struct tracer *tracer = arg;
	int status;

	tracer->detaching = true;
	for_each(tracer, signal_process, SIGKILL);
	for (pid_t tid; (tid = waitpid(-1, &status, (int)__WCLONE)) > 0 || errno == EINTR;) {
		if (tid > 0 && WIFSTOPPED(status)) {
			kill(tid, SIGKILL);
			ptrace(PTRACE_CONT, tid, 0, 0);
		}
	}
	while (tracer->tracees)
		forget(tracer, *(struct tracee **)tracer->tracees);
}

static _Noreturn void become(const char *const *argv, const sigset_t *mask, int gate)
{
	char go;
	int cause;

	if (read(gate, &go, 1) == 1 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 &&
	    !sigprocmask(SIG_SETMASK, mask, NULL))
		execvp(*argv, (char *const *)argv);
	cause = errno;
	send(gate, &cause, sizeof(cause), MSG_NOSIGNAL);
	_exit(127);
}

struct tracer *tracer_start(struct pool *pool, const char *const *argv, const struct probe *probe,
			    const sigset_t *mask)
{
	struct tracer *tracer = pool_alloc(pool, sizeof(*tracer));
	int gate[2] = { -1, -1 };

	*tracer = (struct tracer){
		.pool = pool_new(pool), .probe = probe, .program = *argv, .status = -1
	};
	tracer->pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gate) ? -1 : fork();
	if (!tracer->pid) {
		close(gate[0]);
		become(argv, mask, gate[1]);
	}
	tracer->gate = pool_fd(pool, gate[0]);
	if (tracer->pid < 0 || ptrace(PTRACE_SEIZE, tracer->pid, 0, OPTIONS)) {
		error_set(errno, "cannot %s %s", tracer->pid < 0 ? "start" : "trace", *argv);
		close(gate[1]);
		return NULL;
	}
	close(gate[1]);
	/* If whoever started us ignores it, the child does too, but we would hear of no stop. */
	signal(SIGCHLD, SIG_DFL);
	add(tracer, tracer->pid);
	pool_defer(pool, kill_all, tracer);
	return tracer;
}

int tracer_release(struct tracer *tracer)
{
	int status = 0, cause;

	send(tracer->gate, "", 1, MSG_NOSIGNAL);
	while (TEMP_FAILURE_RETRY(waitpid(tracer->pid, &status, 0)) > 0 && WIFSTOPPED(status)) {
		if (status >> 16 == PTRACE_EVENT_EXEC)
			return take_status(tracer, tracer->pid, status);
		ptrace(PTRACE_CONT, tracer->pid, 0, status >> 16 ? 0L : (long)WSTOPSIG(status));
	}
	take_status(tracer, tracer->pid, status);
	if (recv(tracer->gate, &cause, sizeof(cause), MSG_DONTWAIT) != sizeof(cause))
		cause = EINTR;
	return error_set(cause, "cannot run %s", tracer->program);
}

const struct thread *tracer_thread(const struct tracer *tracer, pid_t tid)
{
	const struct tracee *tracee = find(tracer, tid);

	return tracee ? &tracee->thread : NULL;
}

pid_t tracer_pid(const struct tracer *tracer)
{
	return tracer->pid;
}

bool tracer_is_empty(const struct tracer *tracer)
{
	return tracer->empty;
}

int tracer_status(const struct tracer *tracer)
{
	return tracer->status;
}
