/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a running case can do. docs/writing-tests.md has examples.
 *
 * The cases of one batch run in order in one process, and share its pool, scratch folder, event
 * group and namespaces. All of that is released however the batch ends. Any case may also be run
 * without the others, and must then give the same verdict.
 */
#ifndef HARNESS_TEST_H
#define HARNESS_TEST_H

#include <stdio.h>

#include "base/text.h"
#include "binary/object.h"
#include "harness/builds.h"
#include "harness/kinds.h"
#include "harness/protocol.h"

struct route;
struct suite;

struct test {
	const struct build *build;
	const struct route *route;
	const void *data;
	unsigned int needs;
	/*
	 * A case may set this to tags that say what is special about its chains; see route_key().
	 */
	const char *tags;

	/* The batch's. */
	struct pool *pool;
	struct objects *objects;
	const char *scratch;
	/* For probe events. So are "@group_ANYTHING", and both after "probe_" or "sdt_". */
	const char *group;
	/* Under -v, --load-modules, --reproducer and -j 1. */
	bool verbose, load_modules, reproducing, one_job;
	/*
	 * Runs this case and the batch's later ones with @rehearsing set, and then calls @last.
	 * Nothing of that is reported. So the cases that were chosen can prepare one step together.
	 */
	void (*rehearse)(struct test *t, void (*last)(struct test *t, void *arg), void *arg);
	bool rehearsing;

	/* The rest is the harness's own. */
	FILE *channel;
	/* The names of the cases that are not over yet, and where to find them. */
	char *const *remaining;
	const struct suite *suite;
	struct memo *memos;
	/* Whether the case has checked anything, or skipped; its notes, and the keys that have
	 * held. */
	bool concluded;
	struct strings said, keys;
	/* The name of the need that a skip would now be for, or "". */
	const char *need;
	/* If not NULL, it is called after each failed check. */
	void (*on_finding)(struct test *t, const char *kind);
};

/*
 * One check: a case that makes none fails. Returns @ok. The @key is a kind and tags from kinds.c,
 * which known faults match. The message's first line says what was wrong; evidence follows it.
 */
bool check_as(struct test *t, bool ok, const char *key, const char *format, ...) PRINTF(4, 5);
/* A check that failed. Returns false. */
bool fail_as(struct test *t, const char *key, const char *format, ...) PRINTF(3, 4);
/* The same two with the kind check.failed. */
bool check(struct test *t, bool ok, const char *format, ...) PRINTF(3, 4);
bool fail(struct test *t, const char *format, ...) PRINTF(2, 3);
/* Joins a kind and tags, or tags and more tags. @more may be NULL. */
const char *tagged(struct test *t, const char *key, const char *more);
/* For a step that is no check: unless @ok, fails the case with the library's error. Returns @ok. */
static inline bool must_as(struct test *t, bool ok, const char *key)
{
	if (!ok)
		fail_as(t, key, "%s", error_text());
	return ok;
}
/* The same for a step of our own, whose failure is no fault of perf or the kernel. */
static inline bool must(struct test *t, bool ok)
{
	return must_as(t, ok, HARNESS_ERROR);
}
/* For a missing prerequisite only. Both texts are fixed: no pids or paths. Returns false. */
bool skip(struct test *t, const char *reason, const char *remedy);

/* Shown if the case fails, and under -v. */
void note(struct test *t, const char *format, ...) PRINTF(2, 3);
/* Always shown. */
void explain(struct test *t, const char *format, ...) PRINTF(2, 3);

/* Sends the supervisor the first line of the text as @first, and the others as @rest. */
void test_send(struct test *t, enum message first, enum message rest, const char *line);

/* A place for the batch to keep a result under a key; NULL until something is put there. */
const void **memo(struct test *t, const char *format, ...) PRINTF(2, 3);

/* The path of the program @name in the case's build. If there is none, the case ends in error. */
const char *fixture_path(struct test *t, const char *name);
/* Skips the case if that program was not built, as when its language has no compiler here. */
bool need_fixture(struct test *t, const char *name);

/* NULL after failing the case. */
struct object *test_object(struct test *t, const char *path);

#endif
