// SPDX-License-Identifier: GPL-2.0
/*
 * In every build of the fixture table, each way to get a backtrace gives the true one: the return
 * addresses that the fixture itself reports, with the symbols, offsets, objects, inlined frames and
 * source lines that its file has for them. Frame-pointer chains must be what the CFI predicts.
 */
#include "probetest.h"

/* One run goes through all of them. The last one does not return. */
static const char *const shapes[] = {
	"nested",   "leaf",   "inlined", "clone",    "tail", "recursion",
	"callback", "signal", "steps",	 "noreturn", NULL,
};

static void chain_is_true(struct test *t)
{
	struct strings argv = { .pool = t->pool };

	strings_add(&argv, fixture_path(t, "chain"));
	strings_extend(&argv, shapes);
	expect_scene(t, &(struct scene){ .argv = argv.items, .shape = t->data });
}

static void add(struct suite *suite, const struct build *build, const struct route *route,
		const char *shape, const char *name)
{
	const struct test_case c = {
		.run = chain_is_true,
		.needs = route_needs(route) | NEED_OWN_DEBUG_FILES,
		.build = build,
		.route = route,
		.data = shape,
	};

	add_case(suite, c, "%s.%s.%s", build->name, route->name, name);
}

static void define(struct suite *suite)
{
	for (const struct build *const *build = suite_builds(suite); *build; build++) {
		for (const struct route *route = routes; route < routes + NR_ROUTES; route++) {
			struct route with_lines = *route;

			for (const char *const *shape = shapes; *shape; shape++)
				add(suite, *build, route, *shape, *shape);
			with_lines.lines = true;
			if (route->source == SCRIPT)
				add(suite, *build, route_keep(suite, with_lines), "*", "lines");
		}
	}
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "backtrace", define);
}
