// SPDX-License-Identifier: GPL-2.0
/*
 * Backtraces are true through frames of a varying size or alignment, wherever a signal came, by
 * the CFI of a debug file, and up to a frame pointer that strays into data.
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

#define WHERE                                                                  \
	NEED_OWN_DEBUG_FILES, .builds = "gcc-O2 gcc-O2-fp clang-O2-fp-dwarf4", \
			      .routes = "native.* script.*"

const struct test_case cases[] = {
	{ "alloca", chain_is_true, "alloca", WHERE },
	{ "realigned", chain_is_true, "realigned", WHERE },
	{ "signal-at-entry", chain_is_true, "signal-at-entry", WHERE },
	{ "signal-in-vdso", chain_is_true, "signal-in-vdso", WHERE },
	{ "signal-stack", chain_is_true, "signal-stack", WHERE },
	{ "stray", stray_data_is_ignored, .in_build = "gcc-O0", .routes = "*.fp" },
	{ "debug-file", debug_file_is_used, NULL, NEED_OWN_DEBUG_FILES,
	  .builds = "buildid debuglink", .routes = "native.dwarf script.dwarf" },
	{},
};
