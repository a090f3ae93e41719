// SPDX-License-Identifier: GPL-2.0
/*
 * "perf probe -D POINT", for the running kernel, gives the address that /proc/kallsyms has, and
 * gives no probe on the first function of the kprobes blacklist. The first needs no kprobes.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "probetest.h"

/* A line is "ADDRESS TYPE NAME". Returns 0 if there is none, or if we may not see addresses. */
static uint64_t address_of(struct test *t, const char *symbols, const char *name)
{
	const char *at = strstr(symbols, pool_printf(t->pool, " %s\n", name));

	while (at && at > symbols && at[-1] != '\n')
		at--;
	return at ? strtoull(at, NULL, 16) : 0;
}

static void check_point(struct test *t, const char *symbols, const char *point,
			const struct definitions *defined)
{
	const uint64_t right = address_of(t, symbols, split(t->pool, point, "+%").items[0]) +
			       (strchr(point, '+') ? strtoull(strchr(point, '+'), NULL, 0) : 0);
	/* With ftrace's no-ops or a local entry point, a function may be entered further on. */
	const uint64_t slack = arch_host() == &arch_x86_64 ? 0 : MAX_PADDING;
	bool found = false;

	for (const struct definition *at = defined->items; at < defined->items + defined->count;
	     at++)
		found |= at->at_return == ends_with(point, "%return") &&
			 (at->symbol ? address_of(t, symbols, at->symbol) : 0) + at->offset -
					 right <=
				 slack;
	check_as(t, found, "probe.missed vmlinux", "%s has no probe at 0x%" PRIx64 "\n%s", point,
		 right, defined->outcome->out);
}

static void placed(struct test *t)
{
	const char *const points[] = { "vfs_read", "vfs_write+16", "kernel_read%return" };
	const char *symbols = file_read(t->pool, "/proc/kallsyms", NULL);
	const struct perf *perf = test_perf(t);
	const struct definitions *defined;

	if (!symbols || !address_of(t, symbols, "vfs_read")) {
		skip(t, "/proc/kallsyms gives no addresses",
		     "run with sudo, and kernel.kptr_restrict below 2");
		return;
	}
	defined = perf ? perf_define(t->pool, perf, NULL, points, ARRAY_SIZE(points)) : NULL;
	for (size_t i = 0; must(t, defined) && i < ARRAY_SIZE(points); i++)
		if (check_perf(t, defined[i].outcome, "perf probe", NULL) &&
		    perf_succeeded(t, defined[i].outcome, "perf probe"))
			check_point(t, symbols, points[i], &defined[i]);
}

/* A line of the kernel's list is "START-END NAME". */
static void blacklisted(struct test *t)
{
	const char *list = file_read(t->pool, "/sys/kernel/debug/kprobes/blacklist", NULL);
	const struct strings words = split(t->pool, list ?: "", "\t\n ");
	const struct perf *perf = test_perf(t);
	const struct definitions *defined;

	if (words.count < 2 || !strtoull(words.items[0], NULL, 0)) {
		skip(t, "the kernel shows no blacklist of kprobes",
		     "use tools/guest.sh, or mount debugfs");
		return;
	}
	defined =
		perf ? perf_define(t->pool, perf, NULL, LIST("vfs_read", words.items[1]), 2) : NULL;
	if (perf && must(t, defined) && perf_succeeded(t, defined[0].outcome, "perf probe") &&
	    check_as(t, defined[0].count, "probe.nothing vmlinux",
		     "perf defines no probe on vfs_read") &&
	    check_perf(t, defined[1].outcome, "perf probe", NULL))
		check_as(t, !defined[1].count, "probe.accepted vmlinux",
			 "perf defines a probe on %s, which is blacklisted", words.items[1]);
}

/* It runs without the kernel's debug file, so perf goes by symbols. */
const struct test_case cases[] = {
	{ "points", placed, .needs = NEED_PERF | NEED_UPROBES | NEED_OWN_DEBUG_FILES,
	  .in_build = "gcc-O0" },
	{ "blacklist", blacklisted, .needs = NEED_PERF | NEED_UPROBES | NEED_OWN_DEBUG_FILES,
	  .in_build = "gcc-O0" },
	{},
};
