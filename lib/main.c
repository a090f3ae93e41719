// SPDX-License-Identifier: GPL-2.0
/* The main() of a test program: it makes cases of the rows of the program's table. */
#include <string.h>

#include "base/self.h"
#include "probetest.h"

/* A program has one of these, or both. */
extern const struct test_case cases[] __attribute__((weak));
#pragma weak generate_cases

static bool is_among(struct pool *pool, const char *name, const char *globs)
{
	const struct strings each = split(pool, globs, " ");

	for (size_t i = 0; i < each.count; i++)
		if (wildcard_match(each.items[i], name))
			return true;
	return false;
}

/* Puts @value where @name has @mark, or else in front of it. */
static const char *name_with(struct pool *pool, const char *name, const char *mark,
			     const char *value)
{
	const char *at = strstr(name, mark);

	if (!at)
		return pool_printf(pool, "%s.%s", value, name);
	return pool_printf(pool, "%.*s%s%s", (int)(at - name), name, value, at + strlen(mark));
}

/* Adds the case that row @c makes with @build and @route, if it makes one. Either may be NULL. */
static void add_variant(struct suite *suite, struct test_case c, const struct build *build,
			const struct route *route)
{
	struct pool *pool = suite_pool(suite);
	const char *name = c.name;

	if (!build != !c.builds || (build && !is_among(pool, build->name, c.builds)) ||
	    !route != !c.routes || (route && !is_among(pool, route->name, c.routes)))
		return;
	if (route)
		name = name_with(pool, name, "ROUTE", route->name);
	if (build)
		name = name_with(pool, name, "BUILD", build->name);
	c.build = c.in_build ? suite_build(suite, c.in_build) : build;
	c.route = route ?: c.route;
	if (c.route)
		c.needs |= route_needs(c.route);
	add_case(suite, c, "%s", name);
}

static void check_names(struct suite *suite, const struct test_case *table)
{
	struct pool *pool = suite_pool(suite);
	const char *const *builds = build_names(pool);
	struct strings route_names = { .pool = pool };

	for (int r = 0; r < NR_ROUTES; r++)
		strings_add(&route_names, routes[r].name);
	for (const struct test_case *c = table; c->name || c->run; c++) {
		const struct strings in_builds = split(pool, c->builds ?: "*", " ");
		const struct strings by_routes = split(pool, c->routes ?: "*", " ");

		if (!c->name || !c->run || !in_builds.count || !by_routes.count)
			suite_abort(
				suite,
				"row %td of the table lacks its name, function, builds or routes",
				c - table + 1);
		for (size_t i = 0; i < in_builds.count; i++)
			suite_check_name(suite, "build", in_builds.items[i], builds);
		for (size_t i = 0; i < by_routes.count; i++)
			suite_check_name(suite, "route", by_routes.items[i], route_names.items);
	}
}

void add_cases(struct suite *suite, const struct test_case *table)
{
	const struct build *const *builds = suite_builds(suite);

	check_names(suite, table);
	/* Build by build, as they run. -1 stands for the rows without that dimension. */
	for (int b = -1; b < 0 || builds[b]; b++)
		for (int r = -1; r < NR_ROUTES; r++)
			for (const struct test_case *c = table; c->run; c++)
				add_variant(suite, *c, b < 0 ? NULL : builds[b],
					    r < 0 ? NULL : &routes[r]);
}

static void define(struct suite *suite)
{
	if (cases)
		add_cases(suite, cases);
	if (generate_cases)
		generate_cases(suite);
}

/* Weak, since a program that has its own main() may still call add_cases(). */
__attribute__((weak)) int main(int argc, char **argv)
{
	struct pool *pool = pool_new(NULL);
	const char *self = self_path(pool);
	const int status = suite_main(argc, argv, base_name(self ?: argv[0]), define);

	pool_free(pool);
	return status;
}
