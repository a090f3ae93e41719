/* SPDX-License-Identifier: GPL-2.0 */
/* Probes on the code of fixtures/module/subjects.c, for cases that have called test_module(). */
#ifndef KERNEL_KPROBES_H
#define KERNEL_KPROBES_H

#include "fixture/module.h"
#include "fixture/report.h"
#include "record/kprobe.h"

/* Reading it runs that code once, in the reading task. */
#define SUBJECTS "/proc/" MODULE_NAME "_subjects"
/* It takes the words of fixtures/module/calls.c. */
#define CALLS "/proc/" MODULE_NAME "_calls"
#define KPROBES_DEBUGFS "/sys/kernel/debug/kprobes"

/* Reads SUBJECTS. NULL if it failed the case. */
const struct self_report *run_subjects(struct test *t);
/* Where the module's function is in memory; 0 if it has none of that name. */
uint64_t function_address(const struct fixture_module *module, const char *name);
/* Writes "@type:GROUP/@name @place", for a probe of any kind. NULL if it failed the case. */
const struct probe *define_event(struct test *t, const char *type, const char *name,
				 const char *place);

struct counted_kprobe {
	/* kprobe_profile names no group, so the event's name starts with ours. */
	const char *name, *description;
	const struct probe *probe;
	struct pool *pool;
	int fd;
};

/* These return false if they failed the case. @type and @location are kprobe_add()'s. */
bool counted_define(struct test *t, struct counted_kprobe *c, const char *type,
		    const char *location);
/* Opens a perf event that counts our own calls. */
bool counted_enable(struct test *t, struct counted_kprobe *c);
void counted_disable(struct counted_kprobe *c);
bool expect_kprobe_hits(struct test *t, const struct counted_kprobe *c, uint64_t hits,
			const char *when);
bool expect_kprobe_profile(struct test *t, const struct counted_kprobe *c, int hits, int missed);

#endif
