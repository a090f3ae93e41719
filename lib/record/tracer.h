/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs a command under ptrace, so that each of its threads stops at each hit of a probe.
 *
 * Every thread has a perf event on the probe, which sends that thread a SIGSTOP: the one signal
 * that it cannot block. The thread runs the probed instruction and then stops for us, and never
 * gets the signal. All other signals reach the command as they would without us.
 */
#ifndef RECORD_TRACER_H
#define RECORD_TRACER_H

#include <signal.h>

#include "record/probe.h"

/* The fetch argument that each site of the probe must have. */
#define TRACER_ARGUMENT "sp=$stack"

struct thread {
	pid_t tid;
	/* It has stopped, and waits for tracer_resume(). */
	bool held;
	/* Its stack pointer when it was born, or at its last exec. */
	uint64_t first_stack_pointer;
	/* See tracer_spare(); both are 0 until then. */
	uint64_t spared_low, spared_high;
	size_t nr_stops;
};

struct tracer;

/*
 * Forks, and holds the child before its exec. It will have the signal @mask, our input and
 * environment, and our standard error for both of its outputs. Whatever is still traced when @pool
 * is freed, or when we die, is killed.
 */
struct tracer *tracer_start(struct pool *pool, const char *const *argv, const struct probe *probe,
			    const sigset_t *mask);
pid_t tracer_pid(const struct tracer *tracer);
/* Lets the child exec, and waits until it has. Its first thread is then held. */
int tracer_release(struct tracer *tracer);

/* Holds the threads that have stopped, each of which sends us SIGCHLD. It does not wait. */
int tracer_collect(struct tracer *tracer);
void tracer_resume(struct tracer *tracer);
/*
 * For a held thread. A hit with the stack pointer from @low to @high will stop it only now and
 * then: so often that all such threads together make about @burst hits between two of our rounds.
 */
int tracer_spare(struct tracer *tracer, pid_t tid, uint64_t low, uint64_t high, size_t burst);
/* NULL if it is not traced, or has ended. */
const struct thread *tracer_thread(const struct tracer *tracer, pid_t tid);
/* tracer_collect() has found that nothing is traced any more. */
bool tracer_is_empty(const struct tracer *tracer);
/* How the first process ended, as wait() has it; -1 while it runs. */
int tracer_status(const struct tracer *tracer);

/* To the first process, and to the others that are in our process group, as a terminal would. */
void tracer_signal(struct tracer *tracer, int number);
/* From now on no thread stops at a hit, and tracer_resume() lets each go for good. */
void tracer_detach(struct tracer *tracer);

/* Now, by the clock of the samples. */
uint64_t sample_time(void);

#endif
