/* SPDX-License-Identifier: GPL-2.0 */
/* Compares what perf report or perf script prints of a recording with lines that a test gives. */
#ifndef OBSERVE_VIEW_H
#define OBSERVE_VIEW_H

#include "observe/observe.h"

/* Lines are globs. Blank lines do not count, and any run of blanks reads as one. */
struct view {
	/* What follows "perf", with blanks between the words. */
	const char *command;
	/* It prints these lines and no others; or these in this order, among others. */
	const char *const *only, *const *includes;
	/* No line may hold this text. */
	const char *never;
};

/* Does nothing if @recorded is NULL. */
void expect_view(struct test *t, const struct observation *recorded, const struct view *view);

#endif
