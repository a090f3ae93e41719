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

static void restore_mask(void *mask)
{
	pthread_sigmask(SIG_SETMASK, mask, NULL);
}

void interrupts_defer(struct pool *pool)
{
	sigset_t term, *before = pool_alloc(pool, sizeof(*before));

	sigemptyset(&term);
	sigaddset(&term, SIGTERM);
	pthread_sigmask(SIG_BLOCK, &term, before);
	pool_defer(pool, restore_mask, before);
}

bool interrupts_forwarded;

bool interrupted(void)
{
	sigset_t pending;

	return caught ||
	       (!interrupts_forwarded && !sigpending(&pending) && sigismember(&pending, SIGTERM));
}

void interrupts_resume(void)
{
	if (caught) {
		signal(caught, SIG_DFL);
		raise(caught);
	}
}
