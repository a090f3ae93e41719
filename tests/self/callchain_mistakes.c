// SPDX-License-Identifier: GPL-2.0
/* Cases with a mistake each, for callchain.bats. */
#include "probetest.h"

static void wrong_shape(struct test *t)
{
	expect_scene(t, &(struct scene){ .argv = LIST(fixture_path(t, "chain"), "nested"),
					 .shape = "nestd" });
}

static void wrong_function(struct test *t)
{
	expect_scene(t, &(struct scene){ .argv = LIST(fixture_path(t, "chain"), "nested"),
					 .shape = "nested",
					 .returning = "midle" });
}

static void wrong_back_end(struct test *t)
{
	struct route route = *t->route;

	route.back_end = "unwind-libwd";
	route_is_available(t, &route);
}

static void wrong_optional_back_end(struct test *t)
{
	optional_back_end(t, "lines-lvm");
}

static void empty_view(struct test *t)
{
	expect_view(t, NULL, &(struct view){ .command = "script" });
}

const struct test_case cases[] = {
	{ "shape", wrong_shape, .routes = "native.dwarf", .in_build = "gcc-O0" },
	{ "function", wrong_function, .routes = "native.dwarf", .in_build = "gcc-O0" },
	{ "back-end", wrong_back_end, .routes = "script.dwarf" },
	{ "optional-back-end", wrong_optional_back_end, .routes = "script.dwarf" },
	{ "view", empty_view, .routes = "script.dwarf" },
	{},
};
