// SPDX-License-Identifier: GPL-2.0
/* Every kind and tag that a finding can have. Users' known faults name them, so they stay. */
#include "harness/kinds.h"

const struct term finding_kinds[] = {
	{ HARNESS_ERROR, .meaning = "the suite could not do its work" },
	{ HARNESS_SKIPPED, .meaning = "a case that had to run was skipped" },
	{ HARNESS_MEMORY, .meaning = "perf ran out of memory, or was killed as for that" },
	{ "check.failed", .meaning = "a check that has no kind of its own" },

	/* Any call of perf. */
	{ "perf.crashed", .meaning = "perf died of a signal" },
	{ "perf.hung", .meaning = "perf did not end in time" },
	{ "perf.failed", .meaning = "perf exited with a status other than 0" },
	{ "perf.sanitizer", .meaning = "a sanitizer found a bug in perf" },
	{ "perf.unreported", .meaning = "perf printed an error, but exited with status 0" },
	{ "perf.output", .meaning = "perf printed something that is not of the documented form" },

	/* Samples and call chains. */
	{ "program.failed", .meaning = "the probed program did not end as it does without probes" },
	{ "sample.lost", .meaning = "the kernel or perf says that samples were lost" },
	{ "sample.missing", .meaning = "a hit has no sample" },
	{ "sample.count", .meaning = "there are more or fewer samples than hits" },
	{ "sample.task",
	  .meaning = "a sample has the wrong name, ids or CPU, or is not where its hit was" },
	{ "sample.event", .meaning = "a sample is under the wrong event" },
	{ "sample.address", .meaning = "a sample has the wrong address of its probe" },
	{ "sample.time", .meaning = "a sample has the wrong time" },
	{ "sample.value", .meaning = "a sample of a kprobe has the wrong argument or result" },
	{ "sample.frameless", .meaning = "a sample has no frames" },
	{ "frame.lost", .meaning = "one or more physical frames in a row are missing" },
	{ "frame.false", .meaning = "a chain has frames that are not on the stack" },
	{ "frame.inlined-lost", .meaning = "an inlined frame is missing" },
	{ "frame.inlined-false", .meaning = "a chain has a function that is not inlined there" },
	{ "frame.address", .meaning = "a frame has the wrong address" },
	{ "frame.name", .meaning = "a frame has the wrong name" },
	{ "frame.nameless", .meaning = "a frame has no name, though its file has one" },
	{ "frame.offset", .meaning = "a frame has the wrong offset, or none" },
	{ "frame.object", .meaning = "a frame is put in the wrong file" },
	{ "frame.line", .meaning = "a frame has the wrong source line, or none" },
	{ "frame.marked-inlined", .meaning = "a physical frame is marked as inlined" },
	{ "frame.unmarked", .meaning = "an inlined frame is not marked" },
	{ "frame.report",
	  .meaning = "perf report, or an option of perf script, shows other chains or shares" },
	{ "frame.pattern", .meaning = "a chain does not match a pattern" },

	/* perf probe. */
	{ HARNESS_CONTROL,
	  .meaning =
		  "perf failed at a request that any perf can meet, so its refusals show nothing" },
	{ "probe.refused", .meaning = "perf refused a probe point that the file has" },
	{ "probe.accepted", .meaning = "perf accepted a probe point that the file does not have" },
	{ "probe.misplaced", .meaning = "a probe is at no location of its point" },
	{ "probe.missed", .meaning = "a location of the point has no probe" },
	{ "probe.twice", .meaning = "an address has two probes" },
	{ "probe.type", .meaning = "an entry probe stands for a return probe, or the reverse" },
	{ "probe.nothing", .meaning = "perf exited with status 0, but defined no probe" },
	{ "probe.together",
	  .meaning = "perf refused several points, each of which it accepts alone" },
	{ "probe.hits",
	  .meaning = "a probe did not fire once each time that the program passed it" },
	{ "probe.corrupts", .meaning = "a probe changed what the program computes" },
	{ "line.refused", .meaning = "--line refused a function or a range" },
	{ "line.text", .meaning = "--line shows other source text or another range" },
	{ "line.offered", .meaning = "--line offers a line that cannot be probed" },
	{ "line.omitted", .meaning = "--line does not offer a line that can be probed" },
	{ "line.by-file-only",
	  .meaning = "--line offers a line when asked by file, but not by function" },
	{ "line.by-function-only",
	  .meaning = "--line offers a line when asked by function, but not by file" },
	{ "line.same-address", .meaning = "two lines are probed at one address" },
	{ "event.refused", .meaning = "perf refused to add, name or delete an event" },
	{ "event.accepted", .meaning = "perf exited with status 0 where it had to refuse" },
	{ "event.missing", .meaning = "an event is not there, or has another name" },
	{ "event.extra", .meaning = "an event is there that should not be" },
	{ "event.silent", .meaning = "perf did not say what it added, deleted or refused" },
	{ "event.unparsable", .meaning = "perf record cannot use a name that perf probe takes" },
	{ "list.count", .meaning = "--list shows too few or too many probes" },
	{ "list.point", .meaning = "--list shows another probe point" },
	{ "list.source", .meaning = "--list shows another source file, or none" },
	{ "list.file", .meaning = "--list shows another binary or module" },
	{ "list.arguments", .meaning = "--list shows other arguments" },
	{ "funcs.extra",
	  .meaning = "--funcs shows a name that the file or the filter does not have" },
	{ "funcs.omitted", .meaning = "--funcs leaves a function out" },
	{ "vars.refused", .meaning = "--vars refused a probe point" },
	{ "vars.misplaced", .meaning = "--vars looks at no location of its point" },
	{ "vars.missed", .meaning = "--vars leaves a location out" },
	{ "vars.extra", .meaning = "--vars shows a variable that is not available" },
	{ "vars.omitted", .meaning = "--vars leaves a variable out" },
	{ "vars.type", .meaning = "--vars gives a variable the wrong type" },
	{ "vars.range", .meaning = "--vars --range is wrong about where a variable is valid" },
	{ "arg.refused", .meaning = "perf refused to fetch a value that a probe can fetch" },
	{ "arg.missing", .meaning = "a sample lacks an argument" },
	{ "arg.extra", .meaning = "an event has an argument that was not asked for" },
	{ "arg.fetch",
	  .meaning = "a definition fetches an argument otherwise than it was asked to" },
	{ "arg.type", .meaning = "an argument is fetched with the wrong width or sign" },
	{ "arg.value", .meaning = "an argument has another value than the program had" },
	{ "arg.sign-lost", .meaning = "a negative argument is printed as unsigned" },
	{ "arg.sign-gained", .meaning = "an unsigned argument is printed as negative" },

	/* The kernel's probes. */
	{ "kernel.changed", .meaning = "a probe changed what the probed code does" },
	{ "kernel.count", .meaning = "a probe fired too often, or too seldom" },
	{ "kernel.value", .meaning = "a hit reports a wrong value" },
	{ "kernel.memory",
	  .meaning = "the code or a semaphore does not show whether it is probed" },
	{ "kernel.refused", .meaning = "the kernel refused a valid request" },
	{ "kernel.accepted", .meaning = "the kernel accepted a request that it must refuse" },
	{ "kernel.listing", .meaning = "tracefs lists other events than were defined" },
	{ "kernel.log", .meaning = "the kernel logged a warning" },
	{ 0 },
};

const struct term finding_tags[] = {
#include "harness/tags_probe.inc"
#include "harness/tags_programs.inc"
#include "harness/tags_chain.inc"
	/* What a probe changes. */
	{ "result-differs", "a register or a result is not as without the probe", true, NULL },
	{ "memory-differs", "memory is not as without the probe", true, NULL },
	{ "pc-differs", "the code ends at another address than without the probe", true, NULL },
	{ "signal-differs", "another signal comes than without the probe", true, NULL },
	{ "siginfo-differs", "a signal has another code or address than without the probe", true,
	  NULL },
	{ "program-dies", "the probed program dies, or never ends", true, NULL },
	{ "stray-probe", "the code is changed in a task that is not probed", true, NULL },
	{ "after-removal", "the probe has been removed", true, NULL },
	{ "without-ibt", "the kernel was built without CONFIG_X86_KERNEL_IBT", true, NULL },

	/* What a hit reports. */
	{ "frame-twice", "the kernel's chain has one address twice in a row", true, NULL },
	{ "first-frame-lost", "the kernel's chain lacks only its first frame", true, NULL },
	{ "by-file-offset", "memory is fetched by its offset in the file", true, NULL },
	{ "sign-lost", "a negative number is fetched as a positive one", true, NULL },
	{ "string-unread", "a string that can be read is fetched as a fault", true, NULL },

	/* Why the kernel must refuse. */
	{ "event-enabled", "the event is enabled", true, NULL },
	{ "name-prefix", "only the start of a name is given", true, NULL },
	{ "register-write", "a BPF program writes to a register that ptrace guards", true, NULL },

	/* Which samples are shown. */
	{ "new-task", "the task began after perf had attached", true, NULL },
	{ "callers-file", "only a caller is in that file", true, NULL },
	{ "filter-unsorted", "perf report filters by a key that it does not sort by", true, NULL },

	/* Any finding. */
	{ "beside", "the same answer has another difference too", true, NULL },

	/* The back ends of the perf under test. No other tag starts as these do. */
	{ "unwind-libdw", .meaning = "perf unwound with libdw" },
	{ "unwind-libunwind", .meaning = "perf unwound with libunwind" },
	{ "lines-libdw", .meaning = "perf took lines from libdw" },
	{ "lines-llvm", .meaning = "perf took lines from libLLVM" },
	{ "lines-libbfd", .meaning = "perf took lines from libbfd" },
	{ "lines-addr2line", .meaning = "perf took lines from the addr2line command" },

	{ 0 },
};
