// SPDX-License-Identifier: GPL-2.0
/*
 * Backtraces are true through frames of a varying size or alignment, wherever a signal came, by
 * the CFI of a debug file, and up to a frame pointer that strays into data.
 *
 *	script.*  perf record --call-graph fp|dwarf -e PROBE FIXTURE; perf script
 *	native.*  our own recorder
 *
 * The fixture prints the return addresses of each probed call, under the name of its shape. The
 * chain must have just those, with the names, offsets and inlined frames that the file has for
 * them.
 */
#include "probetest.h"

static void chain_is_true(struct test *t)
{
	expect_scene(t,
		     &(struct scene){ .argv = LIST(fixture_path(t, "frames")), .shape = t->data });
}

static void stray_data_is_ignored(struct test *t)
{
	if (need_fixture(t, "stray"))
		expect_scene(
			t, &(struct scene){ .argv = LIST(fixture_path(t, "stray")), .shape = "*" });
}

/* All of this program's CFI is in the .debug_frame of its debug file. */
static void debug_file_is_used(struct test *t)
{
	expect_scene(t, &(struct scene){ .argv = LIST(fixture_path(t, "debug_frame"), "nested"),
					 .shape = "nested" });
}

#define IN_OPTIMISED_BUILDS \
	.needs = NEED_OWN_DEBUG_FILES, .builds = "gcc-O2 gcc-O2-fp clang-O2-fp-dwarf4"

const struct test_case cases[] = {
	{ "alloca", chain_is_true, "alloca", .routes = "native.* script.*", IN_OPTIMISED_BUILDS },
	{ "realigned", chain_is_true, "realigned", .routes = "native.* script.*",
	  IN_OPTIMISED_BUILDS },
	{ "signal-at-entry", chain_is_true, "signal-at-entry", .routes = "native.* script.*",
	  IN_OPTIMISED_BUILDS },
	{ "signal-in-vdso", chain_is_true, "signal-in-vdso", .routes = "native.* script.*",
	  IN_OPTIMISED_BUILDS },
	{ "signal-stack", chain_is_true, "signal-stack", .routes = "native.* script.*",
	  IN_OPTIMISED_BUILDS },
	{ "stray", stray_data_is_ignored, .routes = "*.fp", .in_build = "gcc-O0" },
	{ "debug-file", debug_file_is_used, .routes = "native.dwarf script.dwarf",
	  .needs = NEED_OWN_DEBUG_FILES, .builds = "buildid debuglink" },
	{},
};
