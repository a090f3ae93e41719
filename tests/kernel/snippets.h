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
	struct object *program;
	struct tracee *plain, *probed;
	/* The classes return* have return probes, and all others entry probes. */
	const struct probe *entries, *returns;
	int entry_counter, return_counter;
};

/* These two fail the case unless they succeed. */
const struct snippet *snippet_find(struct test *t, struct object *program, const char *name);
bool add_snippet_sites(struct test *t, struct sites *sites, struct object *program,
		       const char *const *names);
/* The name of the snippet whose probe this kernel makes a call of, or NULL. */
const char *optimised_snippet(void);
/*
 * The batch's, in the native program or the one of 32 bits. NULL if it skipped or failed the case.
 */
const struct snippets *test_snippets(struct test *t, bool narrow);
/* Fails the case unless the @snippets, called CLASS.NAME, have all the @classes and no others. */
bool check_snippet_classes(struct test *t, const char *const *snippets, const char *const *classes);
/* Runs it in both processes and compares their states. False if it failed the case. */
bool snippet_compare(struct test *t, const struct snippets *snippets, const struct snippet *snippet,
		     uint64_t conditions, uint64_t *hits);

#endif
