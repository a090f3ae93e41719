// SPDX-License-Identifier: GPL-2.0
/*
 * "perf probe -x LIBC -D POINT" agrees with the symbols and the DWARF of the system's own C
 * library, both with whatever debug file is installed and with none: for a few well-known
 * functions, and for a repeatable sample of the exported ones. probeaudit does the same for all of
 * them.
 */
#include "probetest.h"

static const struct probe_session *probe_libc(struct test *t)
{
	const struct object *program = test_object(t, fixture_path(t, "place"));
	const char *libc = program ? libc_of(t->pool, program) : NULL;

	return program && must(t, libc) ? probe_file(t, libc, NULL) : NULL;
}

static void placed(struct test *t)
{
	expect_locations_in(probe_libc(t), t->data);
}

static void sample_placed(struct test *t)
{
	const struct probe_session *s = probe_libc(t);
	struct strings sample;
	Dwarf_Addr bias;

	if (!s)
		return;
	sample = enumerate_functions(t->pool, s->object,
				     (struct function_filter){ .exported = true });
	/* With a debug file, perf takes a tenth of a second for each. */
	sample_points(&sample, object_dwarf(s->object, &bias) ? 4 : 32);
	expect_locations_in(s, sample.items);
}

const struct test_case cases[] = {
	{ "as-installed.alias", placed, LIST("inet_pton", "inet_pton%return"),
	  .needs = NEED_PERF_DWARF, .in_build = "gcc-O2", .batch = "as-installed" },
	{ "as-installed.syscall", placed, LIST("socket"), .needs = NEED_PERF_DWARF,
	  .in_build = "gcc-O2", .batch = "as-installed" },
	{ "as-installed.versions", placed, LIST("glob"), .needs = NEED_PERF_DWARF,
	  .in_build = "gcc-O2", .batch = "as-installed" },
	{ "as-installed.interposable", placed, LIST("malloc"), .needs = NEED_PERF_DWARF,
	  .in_build = "gcc-O2", .batch = "as-installed" },
	{ "as-installed.also-inline", placed, LIST("argz_next"), .needs = NEED_PERF_DWARF,
	  .in_build = "gcc-O2", .batch = "as-installed" },
	{ "as-installed.sample", sample_placed, .needs = NEED_PERF_DWARF, .in_build = "gcc-O2",
	  .batch = "as-installed" },

	{ "no-debug-file.alias", placed, LIST("inet_pton", "inet_pton%return"),
	  .needs = NEED_PERF | NEED_OWN_DEBUG_FILES, .in_build = "gcc-O2",
	  .batch = "no-debug-file" },
	{ "no-debug-file.syscall", placed, LIST("socket"),
	  .needs = NEED_PERF | NEED_OWN_DEBUG_FILES, .in_build = "gcc-O2",
	  .batch = "no-debug-file" },
	{ "no-debug-file.versions", placed, LIST("glob"), .needs = NEED_PERF | NEED_OWN_DEBUG_FILES,
	  .in_build = "gcc-O2", .batch = "no-debug-file" },
	{ "no-debug-file.interposable", placed, LIST("malloc"),
	  .needs = NEED_PERF | NEED_OWN_DEBUG_FILES, .in_build = "gcc-O2",
	  .batch = "no-debug-file" },
	{ "no-debug-file.also-inline", placed, LIST("argz_next"),
	  .needs = NEED_PERF | NEED_OWN_DEBUG_FILES, .in_build = "gcc-O2",
	  .batch = "no-debug-file" },
	{ "no-debug-file.sample", sample_placed, .needs = NEED_PERF | NEED_OWN_DEBUG_FILES,
	  .in_build = "gcc-O2", .batch = "no-debug-file" },
	{},
};
