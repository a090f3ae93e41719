/* SPDX-License-Identifier: GPL-2.0 */
/* One hit of a probe with many fetch arguments, as both the trace and a perf ring give it. */
#ifndef KERNEL_FETCH_HIT_H
#define KERNEL_FETCH_HIT_H

#include "command/command.h"
#include "kernel_features.h"
#include "raw_fields.h"
#include "trace_instance.h"

enum probe_kind {
	UPROBE = 1 << 0,
	URETPROBE = 1 << 1,
	KPROBE = 1 << 2,
	KRETPROBE = 1 << 3,
	FPROBE = 1 << 4,
	FRETPROBE = 1 << 5,
	TPROBE = 1 << 6,
	EPROBE = 1 << 7,

	IN_USER = UPROBE | URETPROBE,
	ON_FUNCTION = KPROBE | KRETPROBE | FPROBE | FRETPROBE,
	WITH_ARGUMENTS = ON_FUNCTION | TPROBE,
	IN_KERNEL = WITH_ARGUMENTS | EPROBE,
	KERNEL_ENTRY = KPROBE | FPROBE,
	KERNEL_RETURN = KRETPROBE | FRETPROBE,
	ON_RETURN = URETPROBE | KRETPROBE | FRETPROBE,
};

struct fetch {
	/* The case that checks it. */
	const char *group;
	const char *argument, *value;
	/* If not 0, the kinds of probe that have it. */
	unsigned int kinds;
	/* The ring holds it in another form. */
	bool trace_only;
	/* The features of the kernel that it takes. */
	unsigned int needs;
};

struct fetched_hit {
	/* The probed function, and where it returns to. */
	uint64_t function, caller;
	/* The argument of fetch number N is called aN. */
	const char *trace_line;
	/* An eprobe gives none. */
	struct raw_sample sample;
};

bool fetch_applies(struct test *t, const struct fetch *fetch, enum probe_kind kind);
/* The batch makes it once for each kind. NULL if it skipped or failed the case. */
const struct fetched_hit *test_fetch(struct test *t, enum probe_kind kind,
				     const struct fetch *fetches, size_t count);

#endif
