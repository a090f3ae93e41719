/* SPDX-License-Identifier: GPL-2.0 */
/* What a case needs of the machine. */
#ifndef COMMAND_NEEDS_H
#define COMMAND_NEEDS_H

#include "harness/test.h"

enum need {
	/* Root, tracefs, perf events and a kernel with uprobes. */
	NEED_UPROBES = 1 << 0,
	/* With NEED_UPROBES, a perf that has libtraceevent. */
	NEED_PERF = 1 << 1,
	NEED_PING = 1 << 2,
	/* An architecture that lib/arch knows. */
	NEED_ARCH = 1 << 3,
	/* The batch sees no debug files under /usr/lib/debug but its build's. */
	NEED_OWN_DEBUG_FILES = 1 << 4,
	/* Root, kprobes, modules and --load-modules. */
	NEED_MODULES = 1 << 5,
	/*
	 * A perf that was built with DWARF for perf probe, an unwinder, libtraceevent, perf trace.
	 */
	NEED_PERF_DWARF = 1 << 6 | NEED_PERF,
	NEED_PERF_UNWIND = 1 << 7 | NEED_PERF,
	NEED_PERF_TRACEEVENT = 1 << 8 | NEED_PERF,
	NEED_PERF_TRACE = 1 << 9 | NEED_PERF,
	/* NEED_UPROBES for test_shared_probe(): the batch starts when the others that share do. */
	NEED_SHARED_UPROBES = 1 << 10 | NEED_UPROBES,
	/* A mount namespace of the batch's own, for isolate_bind(). */
	NEED_MOUNTS = 1 << 14,
	/* With NEED_UPROBES, the right to use probe_on_pmu(). */
	NEED_UPROBE_PMU = 1 << 15,
};

/* Skips or fails the case, and returns false, unless all @needs are met. */
bool needs_meet(struct test *t, unsigned int needs);

#endif
