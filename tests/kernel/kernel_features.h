/* SPDX-License-Identifier: GPL-2.0 */
/* What only some kernels have. For those of the module, call test_module() first. */
#ifndef KERNEL_KERNEL_FEATURES_H
#define KERNEL_KERNEL_FEATURES_H

#include "command/command.h"

enum kernel_feature {
	FPROBES = 1 << 0,
	TPROBES = 1 << 1,
	EPROBES = 1 << 2,
	EPROBE_FILTERS = 1 << 3,
	/* $argN at a function's entry, and at its return. */
	ARGUMENTS = 1 << 4,
	SAVED_ARGUMENTS = 1 << 5,
	/* Arguments and members by name, and (TYPE) before a pointer. */
	BTF = 1 << 6,
	CASTS = 1 << 7,
	CHAR_TYPE = 1 << 8,
	SYMSTR_TYPE = 1 << 9,
	DENTRY_TYPES = 1 << 10,
	/* $current, this_cpu_read() and this_cpu_ptr(). */
	CURRENT = 1 << 11,
	DATA_SYMBOLS = 1 << 12,
	/* An event with a group and no name. */
	DEFAULT_NAMES = 1 << 13,
	HISTOGRAMS = 1 << 14,
	X86_64 = 1 << 15,
	KPROBE_LIST = 1 << 16,
	/* A guest of tools/guest.sh, where a case may switch all kprobes off. */
	GUEST = 1 << 17,
	/*
	 * Such a guest, of a kernel that has the fixes without which some steps crash it or fail.
	 */
	FIXED_GUEST = 1 << 18,
	/* Fprobes that follow any number of returns, and not just two for each CPU. */
	DEEP_FPROBES = 1 << 19,
	/* Tracefs sets no kprobe in a function that ftrace cannot trace. */
	NOTRACE_REFUSED = 1 << 20,
	/* Several tprobes on one tracepoint. */
	SHARED_TPROBES = 1 << 21,
	/* A kretprobe has ten instances or more, unless it is given a number. */
	TEN_INSTANCES = 1 << 22,
};

bool kernel_has(struct test *t, unsigned int features);
/* Skips the case unless the kernel has them all. */
bool need_features(struct test *t, unsigned int features);
/* The size of the nop whose uprobe the kernel turns into a call, or 0. */
int optimised_nop_size(void);
/* The same, but 0 skips the case. */
int optimised_nop(struct test *t);

#endif
