/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A recipe says how to show one finding outside the suite, for --reproducer: the calls of perf
 * that led to it, and a test of perf's answer. tools/reproducer/ makes a script of it, and
 * docs/reproducers.md has the parts and the tests. Without --reproducer, nothing here does
 * anything.
 *
 * A finding whose kind says that perf crashed, failed, refused or accepted gets its recipe by
 * itself.
 */
#ifndef COMMAND_RECIPE_H
#define COMMAND_RECIPE_H

#include "command/command.h"

struct recipe {
	/* The call that gave the answer; by default, the last that the case has looked at. */
	const struct outcome *outcome;
	/* Of the probe points that it has after -D or -V, the one that matters; NULL for all. */
	const char *point;
	/* The right answer, for people. */
	const char *right;
	/* It is as right if perf probe refuses. */
	bool may_refuse;
	/* Each is a list of words: what picks a part of the answer, and its tests. */
	const char *const *parts[2], *const *tests[2];
	/* More that a test needs to know, from recipe_put(); or NULL. */
	const char *records;
};

/* Appends a record: its kind, and then @words, which may be NULL. */
void recipe_put(struct text *text, const char *kind, const char *const *words);

/* Gives a recipe to the latest finding. */
void reproduce(struct test *t, struct recipe recipe);
/* Tests: so many lines of the answer fit the patterns, which have `|` between them. */
const char *const *at_least(struct test *t, size_t count, const char *format, ...) PRINTF(3, 4);
const char *const *at_most(struct test *t, size_t count, const char *format, ...) PRINTF(3, 4);

/* A record that a recipe needs, if any of its calls has the word @subject in it. */
void recipe_setup(struct test *t, const char *subject, const char *const *record);
/* How a recipe names @address, wherever the linker puts its function. */
const char *recipe_location(struct test *t, const struct object *object, uint64_t address);

/* For a test's on_finding. */
void reproduce_by_kind(struct test *t, const char *kind);

#endif
