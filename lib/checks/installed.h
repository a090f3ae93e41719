/* SPDX-License-Identifier: GPL-2.0 */
/* Holds the kprobes that `perf probe` has set, as the kernel and --list show them, to the file. */
#ifndef CHECKS_INSTALLED_H
#define CHECKS_INSTALLED_H

#include "checks/audit.h"
#include "harness/test.h"

/* An event that perf is to make. */
struct kprobe_request {
	/* A module or a vmlinux, and the options that name it to perf. */
	struct object *object;
	const char *const *options;
	const char *place;
	const char *group, *event;
	/* perf is not told the group and the event: it must come up with them. */
	bool by_default;
};

/* The sites of one event in kprobe_events. */
struct reply kprobes_installed(struct pool *pool, const char *group, const char *event);
/* Runs perf probe. The event must then exist, with the sites that the resolver wants. */
bool expect_installed(struct test *t, const struct kprobe_request *request);
/* For a line: perf probe --list must show that line for each site of the event. */
void expect_listed(struct test *t, const struct kprobe_request *request);

#endif
