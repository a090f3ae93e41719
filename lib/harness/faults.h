/* SPDX-License-Identifier: GPL-2.0 */
/* Known faults; docs/known-faults.md has the format. */
#ifndef HARNESS_FAULTS_H
#define HARNESS_FAULTS_H

#include "base/lines.h"
#include "base/text.h"

/* Between the words of a value. */
#define FAULT_SEPARATORS " \t,"
#define FAULT_CLASSES LIST("bug", "limit")
/* The worst first. */
#define FAULT_IMPACTS LIST("silently wrong", "crash", "refused", "cosmetic")

struct fault {
	const char *file, *id, *symptom, *right, *shows, *upstream;
	/* Whose it is, and one of the FAULT_CLASSES and FAULT_IMPACTS. Each may be NULL. */
	const char *component, *class, *impact;
	/* "chance" if a case can pass although the fault is there; otherwise NULL. */
	const char *shows_by;
	/* Globs. */
	struct strings cases, fails;
	/* Each is a kind, and then +TAG or -TAG. */
	struct strings matches;
	/* Where it applies; an empty list is everywhere. The first two hold ranges of versions. */
	struct strings perf, kernel, arch;
};

/* Start with { .pool = pool }. */
struct faults {
	struct pool *pool;
	struct fault *items;
	size_t count;
};

/* What is under test. Every range holds a version that is NULL or a vendor's. */
struct platform {
	const char *perf, *kernel, *arch;
	/* What the kernel counts as, by version_of_kernel(); or NULL. */
	const char *stable;
};

/* Adds the entries of one file. */
int faults_read(struct faults *faults, struct lines *lines);

bool fault_applies(const struct fault *fault, const struct platform *platform);
bool fault_has_case(const struct fault *fault, const char *name);
/* Whether the entry describes the finding with this @key and first @line. */
bool fault_describes(const struct fault *fault, const char *key, const char *line);
/* Whether the oldest version that it applies to is of the series under test. */
bool fault_is_new(const struct fault *fault, const struct platform *platform);
/*
 * Whether the finding with this @key ends a check before the fault can show, as a refusal does
 * before a misplaced probe. With @same_tags, only if it has the tags that the entry asks for.
 */
bool fault_may_be_behind(const struct fault *fault, const char *key, bool same_tags);
/* False if every `match` wants a back end that is not among the @back_ends. */
bool fault_could_use(const struct fault *fault, const char *const *back_ends);
/*
 * The first entry that has the case, and applies to @one platform but not to the @other; or NULL.
 */
const struct fault *faults_only_in(const struct faults *faults, const char *name,
				   const struct platform *one, const struct platform *other);
/* Sets the error that no entry has the @id. Returns -1. */
int faults_lack(const struct faults *faults, const char *id);
/* The first entry that applies, has the case and describes the finding; or NULL. */
const struct fault *faults_find(const struct faults *faults, const struct platform *platform,
				const char *name, const char *key, const char *line);

#endif
