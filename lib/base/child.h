/* SPDX-License-Identifier: GPL-2.0 */
/* Child processes: no shell, a time limit, and none that outlives its pool. */
#ifndef BASE_CHILD_H
#define BASE_CHILD_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/pool.h"

#define CHILD_SECONDS 10
/* A child that has to stop gets SIGINT, and this much later SIGKILL. Both times are scaled. */
#define CHILD_GRACE_SECONDS 2
/* A child that prints more than this is stopped. */
#define CHILD_OUTPUT_LIMIT (256u << 20)

struct command {
	const char *const *argv;
	/* Changes to our environment: "NAME=value" sets, "NAME" unsets. */
	const char *const *env;
	const char *dir;
	/* Before scaling by time_limit(); 0 means CHILD_SECONDS. */
	double seconds;
	/*
	 * The user's own command: it keeps our input and terminal, prints to our standard error
	 * and has no time limit. Other children read nothing, their output is collected, and they
	 * get the usual stack limit and address layout whatever ours are.
	 */
	bool foreground;
	/* If not NULL, its standard input, output and error. For -1 it gets the usual one. */
	const int *streams;
};

struct outcome {
	/* The command line, quoted for a shell. */
	const char *line;
	const char *out, *err;
	/* "exited with status 1", "was killed by SIGSEGV", "timed out after 10 s", ... */
	const char *how;
	/* The exit status, or -1 if it did not exit by itself. */
	int status;
	/* Then, whether it was we who stopped it, as at its time limit. */
	bool stopped;
	/* The signal that killed it, or 0. */
	int signal;
};

struct child;

/* Forks, but holds the child before its exec until child_finish(). */
struct child *child_start(struct pool *pool, const struct command *command);
/* The same for one that runs at once, which costs less. */
struct child *child_spawn(struct pool *pool, const struct command *command);
pid_t child_pid(const struct child *child);
/* Lets it run beside us. */
void child_release(struct child *child);
/* Lets it run and waits for it. NULL only if it could not be run. */
const struct outcome *child_finish(struct child *child);

/*
 * child_spawn() and child_finish(). Threads may call it at the same time, each with its own pool.
 */
const struct outcome *child_run(struct pool *pool, const struct command *command);
/* 0 if it exited with status 0; otherwise an error that says how @who ended and what it said. */
int outcome_check(const struct outcome *outcome, const char *who);
/* Describes a status from wait(). */
const char *wait_status_text(struct pool *pool, int status);

#endif
