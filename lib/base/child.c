// SPDX-License-Identifier: GPL-2.0
#include "base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/text.h"

#define USUAL_STACK (8u << 20)

struct child {
	/* The caller's pool gets the outcome; @own holds this and the descriptors. */
	struct pool *pool, *own;
	struct command command;
	pid_t pid;
	bool reaped;
	/* A byte on it lets the child run; it answers with errno if its exec fails. */
	int gate;
	int out, err, pidfd;
};

static bool same_variable(const char *a, const char *b)
{
	const size_t len = strcspn(a, "=");

	return len == strcspn(b, "=") && !strncmp(a, b, len);
}

static const char *const *environment(struct pool *pool, const char *const *changes)
{
	struct strings env = { .pool = pool };

	for (char **variable = environ; *variable; variable++) {
		bool changed = false;

		for (const char *const *change = changes; change && *change; change++)
			changed |= same_variable(*change, *variable);
		if (!changed)
			strings_add(&env, *variable);
	}
	for (; changes && *changes; changes++)
		if (strchr(*changes, '='))
			strings_add(&env, *changes);
	strings_add(&env, NULL);
	return env.items;
}

/* The stack's limit and the personality decide where the kernel puts libraries and stacks. */
static void ask_for_usual_layout(void)
{
	struct rlimit stack;

	if (!getrlimit(RLIMIT_STACK, &stack)) {
		stack.rlim_cur = MIN(USUAL_STACK, stack.rlim_max);
		setrlimit(RLIMIT_STACK, &stack);
	}
	personality(PER_LINUX);
}

/* One byte is too little for a file, and the only limit that stops a pipe to a crash reporter. */
static int forbid_core_dumps(void)
{
	return setrlimit(RLIMIT_CORE, &(struct rlimit){ 1, 1 }) &&
	       setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
}

static int connect_stream(const struct command *command, int number, int usual)
{
	const int given = command->streams ? command->streams[number] : -1;

	return dup2(given < 0 ? usual : given, number) < 0;
}

static int set_up(const struct command *command, int out, int err)
{
	if (command->foreground)
		return dup2(STDERR_FILENO, STDOUT_FILENO) < 0;
	ask_for_usual_layout();
	/* A chroot may have no /dev/null, and perf takes a pipe for its input. */
	return setpgid(0, 0) || forbid_core_dumps() ||
	       connect_stream(command, STDIN_FILENO, memfd_create("empty", MFD_CLOEXEC)) ||
	       connect_stream(command, STDOUT_FILENO, out) ||
	       connect_stream(command, STDERR_FILENO, err);
}

/* What a child needs up to its exec. */
struct launch {
	const struct command *command;
	const char *path, *const *env;
	pid_t parent;
	int gate, out, err;
	bool held;
};

/* It may make only async-signal-safe calls, and may share our memory. All signals are blocked. */
static _Noreturn void become(const struct launch *launch)
{
	const struct command *command = launch->command;
	sigset_t blocked;
	char go;
	int cause;

	if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != launch->parent)
		_exit(127);
	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
	sigemptyset(&blocked);
	sigprocmask(SIG_SETMASK, &blocked, NULL);
	if (!set_up(command, launch->out, launch->err) && !(command->dir && chdir(command->dir)) &&
	    (!launch->held || read(launch->gate, &go, 1) == 1))
		execve(launch->path, (char *const *)command->argv, (char *const *)launch->env);
	cause = errno;
	send(launch->gate, &cause, sizeof(cause), MSG_NOSIGNAL);
	_exit(127);
}

/*
 * A fork copies our page tables, and we then fault on each page that we write. So a child that need
 * not wait borrows our memory up to its exec, as that of posix_spawn() does.
 */
static pid_t create(const struct launch *launch)
{
	sigset_t all, before;
	pid_t pid;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	/* NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
	pid = launch->held ? fork() : vfork();
	if (!pid)
		become(launch); /* NOLINT(clang-analyzer-unix.Vfork) */
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return pid;
}

/* Ends what is left of the child and of its process group, and returns its status. */
static int reap(struct child *child)
{
	int status = 0;

	if (!child->command.foreground)
		kill(-child->pid, SIGKILL);
	kill(child->pid, SIGKILL);
	TEMP_FAILURE_RETRY(waitpid(child->pid, &status, 0));
	child->reaped = true;
	return status;
}

static void release(void *arg)
{
	struct child *child = arg;

	if (!child->reaped)
		reap(child);
}

static struct child *start(struct pool *pool, const struct command *command, bool held)
{
	const char *path = program_find(pool, command->argv[0]);
	const char *const *env = environment(pool, command->env);
	struct pool *own = pool_new(pool), *theirs = pool_new(NULL);
	struct child *child = pool_alloc(own, sizeof(*child));
	int gate[2] = { -1, -1 }, out[2] = { -1, -1 }, err[2] = { -1, -1 };

	*child = (struct child){ .pool = pool, .own = own, .command = *command, .pid = -1 };
	if (path && !socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gate) &&
	    !pipe2(out, O_CLOEXEC) && !pipe2(err, O_CLOEXEC))
		child->pid = create(&(struct launch){ command, path, env, getpid(), gate[1], out[1],
						      err[1], held });
	if (child->pid > 0) {
		pool_defer(own, release, child);
		child->pidfd = pool_fd(own, (int)syscall(SYS_pidfd_open, child->pid, 0));
	}
	if (path && (child->pid < 0 || child->pidfd < 0))
		error_set(errno, "cannot start %s", path);
	child->gate = pool_fd(own, gate[0]);
	child->out = pool_fd(own, out[0]);
	child->err = pool_fd(own, err[0]);
	pool_fd(theirs, gate[1]);
	pool_fd(theirs, out[1]);
	pool_fd(theirs, err[1]);
	pool_free(theirs);
	return child->pid < 0 || child->pidfd < 0 ? NULL : child;
}

struct child *child_start(struct pool *pool, const struct command *command)
{
	return start(pool, command, true);
}

struct child *child_spawn(struct pool *pool, const struct command *command)
{
	return start(pool, command, false);
}

pid_t child_pid(const struct child *child)
{
	return child->pid;
}

void child_release(struct child *child)
{
	send(child->gate, "", 1, MSG_NOSIGNAL);
}

const char *wait_status_text(struct pool *pool, int status)
{
	if (WIFEXITED(status))
		return pool_printf(pool, "exited with status %d", WEXITSTATUS(status));
	if (sigabbrev_np(WTERMSIG(status)))
		return pool_printf(pool, "was killed by SIG%s", sigabbrev_np(WTERMSIG(status)));
	return pool_printf(pool, "was killed by signal %d", WTERMSIG(status));
}

static void collect(struct pollfd *pipe, struct text *text)
{
	char piece[65536];
	ssize_t len;

	if (!pipe->revents)
		return;
	len = TEMP_FAILURE_RETRY(read(pipe->fd, piece, sizeof(piece)));
	if (len > 0)
		text_append(text, piece, (size_t)len);
	else
		pipe->fd = -1;
}

/* Takes in what comes within a moment. True once the child has exited and all is read. */
static bool has_ended(struct pollfd fds[3], struct text *out, struct text *err)
{
	/* A signal may be deferred or go to another thread, so no wait is long. */
	if (poll(fds, 3, 50) < 0)
		return false;
	collect(&fds[1], out);
	collect(&fds[2], err);
	return fds[0].revents && !fds[1].revents && !fds[2].revents;
}

/* Collects output until the child has exited. Returns why it had to be cut short, or NULL. */
static const char *watch(struct child *child, struct text *out, struct text *err)
{
	const struct command *command = &child->command;
	const double limit = time_limit(command->seconds > 0 ? command->seconds : CHILD_SECONDS);
	double deadline = now() + limit;
	/* poll() looks in this order. Otherwise the child could write and exit in between. */
	struct pollfd fds[] = {
		{ .fd = child->pidfd, .events = POLLIN },
		{ .fd = child->out, .events = POLLIN },
		{ .fd = child->err, .events = POLLIN },
	};
	const char *why = NULL;

	while (!has_ended(fds, out, err)) {
		const bool late = now() > deadline;

		if (out->len + err->len > CHILD_OUTPUT_LIMIT)
			return pool_printf(child->pool, "printed more than %u MiB",
					   CHILD_OUTPUT_LIMIT >> 20);
		if (why && late)
			break;
		if (why || !(interrupted() || (late && !command->foreground)))
			continue;
		why = interrupted() ? "was interrupted" :
				      pool_printf(child->pool, "timed out after %g s", limit);
		/* Only on this signal does every perf tool remove its files from /tmp. */
		kill(child->pid, SIGINT);
		deadline = now() + time_limit(CHILD_GRACE_SECONDS);
	}
	return why;
}

const struct outcome *child_finish(struct child *child)
{
	struct pool *pool = child->pool;
	struct outcome *outcome = pool_alloc(pool, sizeof(*outcome));
	struct text out = { .pool = pool }, err = { .pool = pool };
	int status, cause;

	interrupts_defer(child->own);
	child_release(child);
	outcome->how = watch(child, &out, &err);
	outcome->stopped = outcome->how;
	status = reap(child);
	outcome->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	outcome->status = !outcome->how && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
	if (!outcome->how)
		outcome->how = wait_status_text(pool, status);
	outcome->line = shell_words(pool, child->command.argv);
	outcome->out = text_string(&out);
	outcome->err = text_string(&err);
	if (recv(child->gate, &cause, sizeof(cause), MSG_DONTWAIT) == sizeof(cause)) {
		error_set(cause, "cannot run %s", child->command.argv[0]);
		outcome = NULL;
	}
	pool_free(child->own);
	return outcome;
}

const struct outcome *child_run(struct pool *pool, const struct command *command)
{
	struct child *child = child_spawn(pool, command);

	return child ? child_finish(child) : NULL;
}

int outcome_check(const struct outcome *outcome, const char *who)
{
	if (!outcome)
		return -1;
	if (!outcome->status)
		return 0;
	return error_set(0, "%s %s%s%.1000s", who, outcome->how, *outcome->err ? "\n" : "",
			 outcome->err);
}
