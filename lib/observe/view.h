/* SPDX-License-Identifier: GPL-2.0 */
/* Compares what perf report or perf script prints of a recording with lines that a test gives. */
#ifndef OBSERVE_VIEW_H
#define OBSERVE_VIEW_H

#include "observe/observe.h"

/* Lines are globs. Blank lines do not count, and any run of blanks reads as one. */
struct view {
	/* What follows "perf", word by word; or else see @command. */
	const char *const *args;
	/* It prints these lines in this order, and no others unless @among_others. */
	const char *const *lines;
	bool among_others;
	/* No line may hold this text. */
	const char *never;
	/* The @args as one would type them, if none has a blank in it. */
	const char *command;
	/*
	 * What a known fault makes of it, or NULL. If that fits, findings are tagged as-described.
	 */
	const struct view *known_wrong;
	/* In such a view: more tags for those findings, or NULL. */
	const char *tags;
};

/* Does nothing if @recorded is NULL. */
void expect_view(struct test *t, const struct observation *recorded, const struct view *view);

#endif
