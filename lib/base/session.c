// SPDX-License-Identifier: GPL-2.0
#include "base/session.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

#define DYING_SECONDS 5

static pid_t pid_of(const char *name)
{
	pid_t pid = 0;

	for (; *name >= '0' && *name <= '9'; name++)
		pid = pid * 10 + (*name - '0');
	return pid;
}

unsigned int session_kill(pid_t session)
{
	const int proc = open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	_Alignas(struct dirent64) char entries[8192];
	unsigned int count = 0;
	ssize_t len;

	while ((len = getdents64(proc, entries, sizeof(entries))) > 0) {
		for (const char *at = entries; at < entries + len;) {
			const struct dirent64 *entry = (const struct dirent64 *)at;
			const pid_t pid = pid_of(entry->d_name);

			if (pid && pid != getpid() && getsid(pid) == session &&
			    !kill(pid, SIGKILL) && waitpid(pid, NULL, WNOHANG) != pid)
				count++;
			at += entry->d_reclen;
		}
	}
	close(proc);
	return count;
}

void session_end(pid_t session)
{
	const double deadline = now() + time_limit(DYING_SECONDS);

	while (session_kill(session) && now() < deadline)
		poll(NULL, 0, 1);
}
