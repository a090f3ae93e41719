/* SPDX-License-Identifier: GPL-2.0 */
/* The command line that test programs and run_tests.sh share. */
#ifndef RUN_OPTIONS_H
#define RUN_OPTIONS_H

#include "base/text.h"

enum status {
	STATUS_GO_ON = -1,
	STATUS_PASSED = 0,
	STATUS_FAILED = 1,
	STATUS_BAD_CALL = 2,
	STATUS_SKIPPED = 4,
	/* Under --bisect, in place of the two above. */
	STATUS_CANNOT_TELL = 125,
};

/* What --require takes. A worker gives these names to the needs that it finds unmet. */
#define NEED_NAMES "uprobes, modules, perf, ping, fixtures, namespaces, arch"

/* What a case tests: perf if it needs one. */
#define SUBJECT_KERNEL "kernel"
#define SUBJECT_PERF "perf"

struct options {
	/* What messages call us. */
	const char *self;
	struct strings filters, fault_files;
	/* From --fault and --require. */
	struct strings fault_ids, required;
	/* A file and a folder, or NULL. */
	const char *baseline, *reproducer;
	/* If set, diagnostics go into this file and not into the stream. */
	const char *log;
	/* If set, the one subject whose cases run. */
	const char *only;
	unsigned long jobs, shard, nr_shards;
	bool list, verbose, keep, strict, no_skip, fail_fast, load_modules, bisect, suggest;
	/* The filters are then globs for ids. */
	bool list_faults;
	/* Progress and a summary on standard error. */
	bool summary;
};

/* Returns STATUS_GO_ON, or the status to exit with after it has printed help or an error. */
int options_parse(struct pool *pool, struct options *options, const char *self, int argc,
		  char **argv);
/* Prints the current error. Returns @status, or under --bisect that it cannot tell. */
int complain(const struct options *options, int status);

#endif
