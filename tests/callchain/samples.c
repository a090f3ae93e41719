// SPDX-License-Identifier: GPL-2.0
/*
 * perf shows each hit once, in order and at its time, with the name, ids and CPU that its task had
 * then and in the right function: also when it attaches to a running program, when it is told to
 * leave some tasks out, and when the file has been replaced since the recording.
 */
#include "probetest.h"

static void hits_are_shown(struct test *t)
{
	expect_task_samples(t, t->data);
}

#define IN(build, ...)                                                                         \
	hits_are_shown, &(const struct task_samples){ __VA_ARGS__ }, NEED_UPROBES | NEED_PERF, \
		.in_build = (build)
#define WAY(...) IN("gcc-O0", __VA_ARGS__)

const struct test_case cases[] = {
	{ "script.all", WAY(0) },
	{ "script.nanoseconds", WAY(.nanoseconds = true) },
	{ "script.by-name", WAY(.same = "name", .filter = "--comms") },
	{ "script.by-process", WAY(.same = "pid", .filter = "--pid") },
	{ "script.by-thread", WAY(.same = "tid", .filter = "--tid") },
	{ "script.by-cpu", WAY(.same = "cpu", .filter = "--cpu") },
	{ "script.no-inherit", WAY(.options = LIST("--no-inherit"), .same = "tid") },
	{ "script.attached", WAY(.attach = "-p") },
	{ "script.attached-non-pie", IN("gcc-O2-gold-nopie", .attach = "-p") },
	{ "script.attached-chains", hits_are_shown,
	  &(const struct task_samples){
		  .attach = "-p", .options = LIST("--call-graph", "dwarf"), .chains = true },
	  NEED_UPROBES | NEED_PERF_UNWIND, .in_build = "gcc-O0" },
	{ "script.attached-thread", WAY(.attach = "-t", .same = "tid") },
	{ "script.replaced-cached", WAY(.replaced = "touch"), .batch = "cached" },
	{ "script.replaced", WAY(.options = LIST("-N"), .replaced = UNKNOWN), .batch = "replaced" },
	{ "trace.all", hits_are_shown, &(const struct task_samples){ .trace = true },
	  NEED_UPROBES | NEED_PERF_TRACE, .in_build = "gcc-O0" },
	{},
};
