/* SPDX-License-Identifier: GPL-2.0 */
/* Compares what perf report or perf script prints of a recording with lines that a test gives. */
#ifndef OBSERVE_VIEW_H
#define OBSERVE_VIEW_H

#include "observe/observe.h"

/* Before a glob: no other line may come between that line and the one before. */
#define NEXT "\n"

struct view {
	/* What follows "perf". */
	const char *const *args;
	/* A glob for each line that is not blank, with one space between words. */
	const char *const *lines;
	/* Other lines may come before, between and after these. */
	bool among_others;
	/* No line may hold this text; or NULL. */
	const char *never;
};

/* Does nothing if @recorded is NULL. */
void expect_view(struct test *t, const struct observation *recorded, const struct view *view);

#endif
