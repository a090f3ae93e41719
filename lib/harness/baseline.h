/* SPDX-License-Identifier: GPL-2.0 */
/* What an earlier run found, read from its output. */
#ifndef HARNESS_BASELINE_H
#define HARNESS_BASELINE_H

#include "base/lines.h"
#include "base/text.h"

/* What report.c and verdict.c print, and a baseline is read by. */
#define STREAM_MARK "probetest: "
#define KEY_MARK "key: "
#define NOT_RUN "not run, after a failure under --fail-fast"

struct earlier_key {
	const char *key;
	/* How many failures had it. */
	size_t count;
};

struct earlier_case {
	const char *name;
	/* The version of the perf under test, or NULL. */
	const char *perf;
	/* Release 0.2 counted no failures, and had fewer tags. */
	bool from_0_2;
	bool skipped, excused;
	struct earlier_key *keys;
	size_t nr_keys;
};

struct baseline;

/*
 * Takes any number of our streams, each whole, with other text around them and in front of their
 * lines, as in the log of a CI job. Takes the NULL of lines_open().
 */
const struct baseline *baseline_read(struct pool *pool, struct lines *lines);
/* NULL if the case did not run then: it was absent, skipped, or had an error of the suite. */
const struct earlier_case *baseline_find(const struct baseline *baseline, const char *name);
/*
 * Whether two keys are the same finding, as far as the @earlier run could tell. It stays the same
 * when perf changes its back ends.
 */
bool same_finding(const struct earlier_case *earlier, const char *key, const char *other);
/* How many failures with this @key are no worse than what the case had. */
size_t baseline_count(const struct earlier_case *earlier, const char *key);

#endif
