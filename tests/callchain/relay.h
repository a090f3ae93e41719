/* SPDX-License-Identifier: GPL-2.0 */
/*
 * fixtures/relay.c calls touch() from threads and processes that take turns, under changing names,
 * and prints each call with its task. The probe fetches the task's name, for filters to test:
 *
 *	p:GROUP/touch relay:OFFSET name=$comm:string
 *
 * Where a command has -p or -t, relay starts it, puts its ids in for PID, PIDS and TID, and makes
 * its calls while perf is attached. NULL, or no hits, means that the case has failed or skipped.
 */
#ifndef CALLCHAIN_RELAY_H
#define CALLCHAIN_RELAY_H

#include "probetest.h"

enum relay_hits {
	ALL_HITS,
	/* Those of the thread that is there from the start. */
	FIRST_THREAD,
	/* Those that share one field with a hit of the second thread, under its name "thread". */
	SECOND_NAME,
	SECOND_THREAD,
	SECOND_PROCESS,
	SECOND_CPU,
};

/* Options of perf, and the hits that it must then show. */
struct relay_call {
	const char *const *options;
	enum relay_hits hits;
};

#define CALL(options, hits) (&(const struct relay_call){ options, hits })

const struct probe *probe_touch(struct test *t);
/* Runs "perf @command -e EVENT @options -- relay @args". It must succeed. */
const struct outcome *run_relay(struct test *t, const char *const *command,
				const char *const *options, const char *const *args);
/* Reads what relay has printed as the output of @run. */
struct self_report relay_hits(struct test *t, const struct outcome *run, enum relay_hits which);
/* The field that chooses such hits; NULL for all. */
const char *relay_field(enum relay_hits which);
size_t count_hits_with(const struct self_report *hits, const char *field, const char *value);

#endif
