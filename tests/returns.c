// SPDX-License-Identifier: GPL-2.0
/*
 * A return probe fires in the caller, with the caller's true backtrace. And while one is pending,
 * the trampoline that stands in for a return address on the stack shows in nobody's backtrace.
 */
#include "probetest.h"

#define PENDING "a return probe is pending"

/* With frame pointers, since only the kernel's chain can say what a trampoline stands for. */
static const char *const builds[] = { "gcc-O0", "gcc-O2-fp" };

static const struct subject {
	const char *name;
	struct scene scene;
} subjects[] = {
	{ "own", { .shape = "nested", .returning = "middle", .returns = true } },
	{ "pending", { .shape = "nested", .returning = "middle", .circumstance = PENDING } },
	{ "bystander", { .shape = "recursion", .returning = "middle" } },
	{ "recursion-own",
	  { .shape = "recursion",
	    .returning = "descend",
	    .returns = true,
	    .circumstance = PENDING } },
	{ "recursion-pending",
	  { .shape = "recursion", .returning = "descend", .circumstance = PENDING } },
};

static void chain_is_true(struct test *t)
{
	struct scene scene = ((const struct subject *)t->data)->scene;

	scene.argv = LIST(fixture_path(t, "chain"), "nested", "recursion");
	expect_scene(t, &scene);
}

static void define(struct suite *suite)
{
	for (size_t i = 0; i < ARRAY_SIZE(builds); i++) {
		for (const struct route *route = routes; route < routes + NR_ROUTES; route++) {
			struct test_case c = {
				.run = chain_is_true,
				.needs = route_needs(route) | NEED_OWN_DEBUG_FILES,
				.build = suite_build(suite, builds[i]),
				.route = route,
			};

			for (size_t j = 0; j < ARRAY_SIZE(subjects); j++) {
				c.data = &subjects[j];
				add_case(suite, c, "%s.%s.%s", builds[i], route->name,
					 subjects[j].name);
			}
		}
	}
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "returns", define);
}
