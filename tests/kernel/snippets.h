/* SPDX-License-Identifier: GPL-2.0 */
/* The fixture `instructions`, twice: without probes, and with one in every snippet. */
#ifndef KERNEL_SNIPPETS_H
#define KERNEL_SNIPPETS_H

#include "binary/symbols.h"
#include "tracee.h"
#include "record/probe.h"

struct snippet {
	/* CLASS.NAME */
	const char *name;
	uint64_t start, site;
	/* How many probes a run passes. */
	uint64_t hits;
};

struct snippets {
	struct snippet *items;
	size_t count;
	struct tracee *plain, *probed;
	/* The class "return" has return probes, and all others entry probes. */
	const struct probe *entries, *returns;
	int entry_counter, return_counter;
};

/* These two return NULL if they skipped or failed the case. */
const struct snippet *snippet_find(struct test *t, struct object *program, const char *name);
/* The name of the snippet whose probe becomes a call. */
const char *optimised_snippet(struct test *t);
/* The batch's, from the build's program @name. NULL if it skipped or failed the case. */
const struct snippets *test_snippets(struct test *t, const char *name);
/* Fails the case unless the @snippets, called CLASS.NAME, have all the @classes and no others. */
bool check_snippet_classes(struct test *t, const char *const *snippets, const char *const *classes);
/* Runs it in both processes and compares their states. False if it failed the case. */
bool snippet_compare(struct test *t, const struct snippets *snippets, const struct snippet *snippet,
		     uint64_t conditions, uint64_t *hits);

#endif
