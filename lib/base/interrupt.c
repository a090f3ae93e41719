// SPDX-License-Identifier: GPL-2.0
#include "base/interrupt.h"

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t caught;

static void remember(int number)
{
	caught = number;
}

void interrupts_catch(void)
{
	const struct sigaction action = { .sa_handler = remember };

	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	sigaction(SIGQUIT, &action, NULL);
	/* nohup means it. */
	if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
		sigaction(SIGHUP, &action, NULL);
	signal(SIGPIPE, SIG_IGN);
	/* If whoever started us ignored it, our children would leave no status. */
	signal(SIGCHLD, SIG_DFL);
}

bool interrupted(void)
{
	return caught;
}

void interrupts_resume(void)
{
	if (caught) {
		signal(caught, SIG_DFL);
		raise(caught);
	}
}
