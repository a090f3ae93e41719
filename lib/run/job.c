// SPDX-License-Identifier: GPL-2.0
#include "run/job.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/session.h"
#include "harness/protocol.h"
#include "record/module.h"
#include "record/tracefs.h"

/* Longer than a child's limit, which gives the better message. */
#define CASE_SECONDS 30

static _Noreturn void become_worker(const char *const *argv, int messages, pid_t supervisor)
{
	sigset_t none;

	sigemptyset(&none);
	signal(SIGTERM, SIG_DFL);
	if (setsid() > 0 && !prctl(PR_SET_PDEATHSIG, SIGTERM) && getppid() == supervisor &&
	    !sigprocmask(SIG_SETMASK, &none, NULL) && dup2(messages, STDOUT_FILENO) >= 0)
		execv(argv[0], (char *const *)argv);
	dprintf(messages, "%ccannot run %s: %m\n", MESSAGE_FINDING, argv[0]);
	_exit(127);
}

static int spawn(struct job *job)
{
	const struct options *options = job->place->options;
	const char flags[] = { options->verbose ? FLAG_VERBOSE : '-',
			       options->load_modules ? FLAG_LOAD_MODULES : '-',
			       options->reproducer ? FLAG_REPRODUCING : '-',
			       options->keep ? FLAG_KEEP : '-',
			       options->jobs == 1 ? FLAG_ONE_JOB : '-',
			       '\0' };
	struct strings argv = { .pool = job->pool };
	const pid_t supervisor = getpid();
	int ends[2];

	strings_extend(&argv, LIST(job->cases[0]->program, WORKER_OPTION, job->scratch, job->group,
				   flags, job->place->perf_answers));
	for (size_t i = 0; i < job->count; i++)
		strings_add(&argv, job->cases[i]->name);
	if (mkdir(job->scratch, 0700))
		return error_set(errno, "cannot make %s", job->scratch);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error_set(errno, "cannot start a worker");
	job->messages = pool_fd(job->pool, ends[0]);
	fcntl(job->messages, F_SETFL, O_NONBLOCK);
	/* NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
	job->pid = vfork();
	if (!job->pid)
		become_worker(argv.items, ends[1],
			      supervisor); /* NOLINT(clang-analyzer-unix.Vfork) */
	if (job->pid > 0)
		job->exited = pool_fd(job->pool, (int)syscall(SYS_pidfd_open, job->pid, 0));
	if (job->exited < 0)
		error_set(errno, "cannot start a worker");
	close(ends[1]);
	return job->exited < 0 ? -1 : 0;
}

void job_start(struct job *job, struct workplace *place, struct planned *first)
{
	const struct plan *plan = place->plan;
	struct pool *pool = pool_new(NULL);
	const unsigned int number = ++place->nr_started;

	*job = (struct job){
		.pool = pool,
		.place = place,
		.scratch = pool_printf(pool, "%s/%u", place->scratch, number),
		.group = pool_printf(pool, "%s_%u", place->prefix ?: "probetest", number),
		.messages = -1,
		.exited = -1,
		.partial.pool = pool,
		.deadline = now() + time_limit(CASE_SECONDS),
	};
	for (struct planned *c = first; c < plan->cases + plan->count; c++) {
		if (c->stage != WAITING || !same_batch(c, first))
			continue;
		c->stage = RUNNING;
		*PUSH(pool, job->cases, job->count) = c;
		if (place->options->keep)
			text_printf(&c->notes, "files: %s\n", job->scratch);
	}
	if (spawn(job))
		job_end(job, pool_strdup(pool, error_text()));
}

/* If the worker has died, its pidfd says so. */
void job_make_ready(struct job *job)
{
	if (!job->pool || !job->paused || job->ready)
		return;
	job->ready = true;
	send(job->messages, "", 1, MSG_NOSIGNAL);
}

void job_resume(struct job *job)
{
	job_make_ready(job);
	job->paused = job->ready = false;
	job->deadline = now() + time_limit(CASE_SECONDS);
	send(job->messages, "", 1, MSG_NOSIGNAL);
}

struct planned *job_case(const struct job *job)
{
	return job->cases[job->current - (job->current == job->count)];
}

static void finish(struct planned *c)
{
	c->stage = DONE;
	c->ended = now();
}

static void note_rehearsal(struct job *job, const char *name)
{
	job->rehearsed = true;
	job->rehearsing = NULL;
	for (size_t i = job->current; i < job->count; i++)
		if (equal(job->cases[i]->name, name))
			job->rehearsing = job->cases[i];
	job->deadline = now() + time_limit(CASE_SECONDS);
}

static void take_message(struct job *job, const char *line)
{
	struct planned *c = job_case(job);
	struct pool *pool = job->place->plan->pool;
	const char *text = line + 1;

	if (*line == MESSAGE_FINDING) {
		plan_fail(c, "%s", text);
	} else if (*line == MESSAGE_EVIDENCE && c->nr_findings) {
		text_printf(&c->findings[c->nr_findings - 1].evidence, "%s\n", text);
	} else if (*line == MESSAGE_KEY && c->nr_findings) {
		c->findings[c->nr_findings - 1].key = pool_strdup(pool, text);
	} else if ((*line == MESSAGE_RECIPE || *line == MESSAGE_RECIPE_LINE) && c->nr_findings) {
		struct text *recipe = &c->findings[c->nr_findings - 1].recipe;

		if (*line == MESSAGE_RECIPE)
			*recipe = (struct text){ .pool = pool };
		text_printf(recipe, "%s\n", text);
	} else if (*line == MESSAGE_NOTE || *line == MESSAGE_EXPLANATION) {
		text_printf(*line == MESSAGE_NOTE ? &c->notes : &c->explanations, "%s\n", text);
	} else if (*line == MESSAGE_SKIP || *line == MESSAGE_REMEDY) {
		*(*line == MESSAGE_SKIP ? &c->skip_reason : &c->remedy) = pool_strdup(pool, text);
	} else if (*line == MESSAGE_UNMET) {
		c->unmet = pool_strdup(pool, text);
	} else if (*line == MESSAGE_BACK_END) {
		strings_add(&c->back_ends, pool_strdup(pool, text));
	} else if (*line == MESSAGE_PROGRESS) {
		job->deadline = now() + time_limit(CASE_SECONDS);
	} else if (*line == MESSAGE_REHEARSAL) {
		note_rehearsal(job, text);
	} else if (*line == MESSAGE_PAUSE) {
		job->paused = true;
		job->paused_at = now();
	} else if (*line == MESSAGE_NO_EVENTS) {
		job->left_no_events = true;
	} else if (*line == MESSAGE_END && job->current < job->count) {
		/* The last case also answers for how the worker ends. */
		if (++job->current < job->count)
			finish(c);
		job->deadline = now() + time_limit(CASE_SECONDS);
	} else {
		plan_fail(c, "the test program printed: %s", line);
	}
}

static void job_read(struct job *job)
{
	struct text *partial = &job->partial;
	char piece[16384];
	ssize_t len;

	while ((len = read(job->messages, piece, sizeof(piece))) > 0) {
		for (const char *at = piece, *end = piece + len; at < end;) {
			const char *newline = memchr(at, '\n', (size_t)(end - at));

			text_append(partial, at, (size_t)((newline ? newline : end) - at));
			if (!newline)
				break;
			take_message(job, partial->data);
			partial->len = 0;
			at = newline + 1;
		}
	}
	if (!len)
		job->messages = -1;
}

/* Returns how the worker ended, unless that was with status 0 or by our hand. */
static const char *stop_worker(const struct job *job)
{
	int status = 0;

	if (job->pid <= 0)
		return NULL;
	if (waitpid(job->pid, &status, WNOHANG) != job->pid) {
		struct pollfd exited = { .fd = job->exited, .events = POLLIN };

		/* First it lets its child clean up. */
		kill(job->pid, SIGTERM);
		poll(&exited, 1, milliseconds_until(now() + time_limit(CHILD_GRACE_SECONDS)));
		/* It may not have made its session yet. */
		kill(job->pid, SIGKILL);
		status = 0;
	}
	session_end(job->pid);
	return status ? wait_status_text(job->pool, status) : NULL;
}

/* NFS keeps a deleted file while a shared event has it. It goes with the run's folder. */
static int remove_scratch(const struct job *job)
{
	if (job->place->options->keep || !remove_tree(job->scratch))
		return 0;
	return error_number() == ENOTEMPTY || error_number() == EBUSY ? 0 : -1;
}

/* It will say again what it has said. */
static void start_over(struct planned *c)
{
	c->stage = WAITING;
	c->nr_findings = 0;
	c->notes = (struct text){ .pool = c->notes.pool };
}

void job_end(struct job *job, const char *why)
{
	const char *how = stop_worker(job);
	struct planned *c;

	job_read(job);
	c = job->rehearsing ?: job_case(job);
	if (why)
		plan_fail(c, "%s", why);
	else if (how || job->current < job->count)
		plan_fail(c, "the test program %s", how ? how : "exited in the middle of the case");
	if ((job->place->prefix &&
	     ((!job->left_no_events && tracefs_delete(job->group)) || module_sweep())) ||
	    remove_scratch(job))
		plan_fail(c, "cleaning up: %s", error_text());
	for (size_t i = job->current; i < job->count; i++)
		if (job->cases[i] != c)
			start_over(job->cases[i]);
	finish(c);
	pool_free(job->pool);
	job->pool = NULL;
}

bool jobs_tend(struct job *jobs, size_t count)
{
	struct pollfd fds[count][2];
	struct job *running[count];
	double deadline = now() + 1;
	size_t nr_running = 0;

	for (struct job *job = jobs; job < jobs + count; job++) {
		if (!job->pool || job->paused)
			continue;
		fds[nr_running][0] = (struct pollfd){ job->messages, POLLIN, 0 };
		fds[nr_running][1] = (struct pollfd){ job->exited, POLLIN, 0 };
		running[nr_running++] = job;
		deadline = MIN(deadline, job->deadline);
	}
	if (!nr_running || poll(*fds, 2 * nr_running, milliseconds_until(deadline)) < 0)
		return nr_running;
	for (size_t i = 0; i < nr_running; i++) {
		if (fds[i][0].revents)
			job_read(running[i]);
		if (fds[i][1].revents)
			job_end(running[i], NULL);
		else if (!running[i]->paused && now() > running[i]->deadline)
			job_end(running[i], "the case timed out");
	}
	return true;
}
