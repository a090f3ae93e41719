/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A stage is a copy of a fixture, and the events that perf makes of it. The copy is named after a
 * tag that no other stage of any run has, and carries it in its own names (fixtures/unique.h). So
 * whatever perf calls an event, it is ours alone. In all text that goes in or out, "TAG" is the
 * tag.
 */
#ifndef CHECKS_STAGE_H
#define CHECKS_STAGE_H

#include "harness/test.h"

struct stage {
	struct test *t;
	const struct perf *perf;
	const char *tag, *path;
};

enum ending {
	ACCEPTED,
	REFUSED,
	/* A refusal will do, if it changes nothing. */
	ACCEPTED_OR_REFUSED,
};

/* One call of perf probe, and what it must leave. */
struct stage_step {
	const char *const *args;
	enum ending ending;
	/*
	 * Every site on the stage afterwards, or under -D every one printed: words of the form
	 * GROUP:EVENT, with "%return" after a return probe. `*` is a wildcard and `|` gives a
	 * choice. NULL if nothing may change.
	 */
	const char *events;
};

#define STEPS(...) ((const struct stage_step[]){ __VA_ARGS__, { 0 } })

/* Every function here fails the case when it returns NULL or false, and takes a NULL @stage. */

/* Copies the @program of the case's build to "TAG@suffix". */
const struct stage *stage_new(struct test *t, const char *program, const char *suffix);
/* Runs perf probe, with -x and the copy unless it lists, deletes or is given a cached "sdt_"
 * marker. */
const struct outcome *stage_probe(const struct stage *stage, const char *const *args);
/* The exit status, the events and perf's own account of them are all right. */
bool expect_step(const struct stage *stage, const struct stage_step *step);
/* @steps end in an empty one. Stops at the first that goes wrong. */
bool expect_steps(const struct stage *stage, const struct stage_step *steps);

/* The @sites, which the @call left or showed, are the @wanted ones and no others. */
bool expect_sites(struct test *t, const char *call, struct strings wanted, struct strings sites);

/* The rest need a @stage. This is stage_probe() with no note and no failure: see perf_run(). */
const struct outcome *stage_try(const struct stage *stage, const char *const *args);
/* How many of the sites that the kernel lists fit @event. */
size_t stage_count(const struct stage *stage, const char *event);
/* These two put the tag in for "TAG", and take it out again. */
const char *stage_fill(const struct stage *stage, const char *text);
const char *stage_blank(const struct stage *stage, const char *text);

#endif
