// SPDX-License-Identifier: GPL-2.0
#include "sweeper.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "record/tracefs.h"

/* A probe cannot be deleted until perf and the command have died too. */
#define TRIES 100
#define PAUSE_MICROSECONDS 100000

static _Noreturn void sweep(int alive, const char *group, const char *scratch)
{
	char none;

	setsid();
	dup2(alive, STDIN_FILENO);
	closefrom(STDOUT_FILENO);
	TEMP_FAILURE_RETRY(read(STDIN_FILENO, &none, 1));
	for (int tries = TRIES; tries && tracefs_delete(group); tries--)
		usleep(PAUSE_MICROSECONDS);
	remove_tree(scratch);
	_exit(0);
}

static void dismiss(void *pid)
{
	kill((pid_t)(intptr_t)pid, SIGKILL);
	waitpid((pid_t)(intptr_t)pid, NULL, 0);
}

int sweeper_start(struct pool *pool, const char *group, const char *scratch)
{
	int alive[2];
	pid_t pid;

	if (pipe2(alive, O_CLOEXEC))
		return error_set(errno, "cannot make a pipe");
	pool_fd(pool, alive[0]);
	pool_fd(pool, alive[1]);
	pid = fork();
	if (pid < 0)
		return error_set(errno, "cannot start a process");
	if (!pid)
		sweep(alive[0], group, scratch);
	pool_defer(pool, dismiss, (void *)(intptr_t)pid);
	return 0;
}
