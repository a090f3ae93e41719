// SPDX-License-Identifier: GPL-2.0
#include "observe/route.h"

#include <sys/param.h>

#include "base/file.h"
#include "fixture/features.h"

#define MAX_STACK_SYSCTL "/proc/sys/kernel/perf_event_max_stack"
/* Below this, the kernel refuses the limits that cases ask for. */
#define LEAST_MAX_STACK 8

const struct route routes[NR_ROUTES] = {
	{ .name = "native.fp", .source = NATIVE, .unwinder = FP },
	{ .name = "native.dwarf", .source = NATIVE, .unwinder = DWARF },
	{ .name = "script.fp", .source = SCRIPT, .unwinder = FP },
	{ .name = "script.dwarf", .source = SCRIPT, .unwinder = DWARF },
	{ .name = "trace.fp", .source = TRACE, .unwinder = FP },
	{ .name = "trace.dwarf", .source = TRACE, .unwinder = DWARF },
};

const struct route *route_of(enum source source, enum unwinder_kind unwinder)
{
	return &routes[source * 2 + unwinder];
}

const struct route *route_keep(struct suite *suite, struct route route)
{
	return pool_copy(suite_pool(suite), &route, sizeof(route));
}

struct route *test_route(struct test *t)
{
	struct route *route = pool_copy(t->pool, t->route, sizeof(*route));

	t->route = route;
	return route;
}

void prefer_back_end(struct test *t, const char *tag)
{
	const bool can = tag && perf_pin(t->pool, test_perf_features(t), tag);

	test_route(t)->back_end = can ? tag : NULL;
}

void vary_unwinder(struct test *t)
{
	if (t->route->source != NATIVE && t->route->unwinder == DWARF)
		prefer_back_end(t, t->route->source == TRACE ? "unwind-libunwind" : "unwind-libdw");
}

bool route_limits_script(const struct route *route)
{
	return route->source == SCRIPT && route->max_stack && !route->script_options &&
	       !route->options;
}

unsigned int route_needs(const struct route *route)
{
	const unsigned int unwinder = route->unwinder == DWARF ? NEED_PERF_UNWIND : 0;
	const unsigned int tool = route->source == TRACE ? NEED_PERF_TRACE : 0;

	return NEED_UPROBES | NEED_ARCH |
	       (route->source == NATIVE ? 0 : NEED_PERF | unwinder | tool);
}

uint16_t kernel_max_stack(void)
{
	static long limit;

	if (!limit)
		limit = file_number(MAX_STACK_SYSCTL);
	return (uint16_t)MIN(MAX(limit, 0), UINT16_MAX);
}

static bool has_back_end(struct test *t, const char *tag)
{
	const struct perf_features *perf = test_perf_features(t);

	if (perf_pin(t->pool, perf, tag) ||
	    (perf->unwinders.count && equal(perf->unwinders.items[0], tag)) ||
	    (perf->line_sources.count && equal(perf->line_sources.items[0], tag)))
		return true;
	return skip(
		t, pool_printf(t->pool, "this perf cannot be set to use %s", tag),
		"build perf 7.2 or later with LIBUNWIND=1, BUILD_NONDISTRO=1 and LLVM's libraries");
}

/* Only arch.old_kernels_do_not_walk allows a skip. Elsewhere, such a kernel fails. */
static bool has_user_chains(struct test *t)
{
	const struct arch *arch = arch_host();
	const int walks = arch && arch->old_kernels_do_not_walk ? kernel_walks(t) : 1;

	if (!walks)
		skip(t, "this kernel gives no user frame-pointer chain", "boot Linux 6.7 or later");
	return walks > 0;
}

bool route_is_available(struct test *t, const struct route *route)
{
	if (route->unwinder == NO_CHAINS)
		return true;
	if (kernel_max_stack() < LEAST_MAX_STACK)
		return skip(t, "kernel.perf_event_max_stack cannot be read, or is below 8",
			    "mount /proc, and set it to 127");
	if (route->since && !perf_at_least(test_perf_features(t), route->since))
		return skip(t, pool_printf(t->pool, "needs perf %s or later", route->since),
			    "name a newer one in PERF");
	return (!route->back_end || has_back_end(t, route->back_end)) &&
	       (route->unwinder != FP || route->kernel || has_user_chains(t));
}

const char *route_author(const struct route *route)
{
	static const char *const authors[] = { "the recorder", "perf script", "perf trace" };

	return authors[route->source];
}

/* Of these back ends, those that the route leaves to perf; the first choice first. */
static const char *const *choices(struct test *t, const struct route *route,
				  struct strings back_ends)
{
	if (!list_has(back_ends.items, route->back_end))
		return back_ends.items;
	return split(t->pool, route->back_end, "").items;
}

bool route_may_use(struct test *t, const struct route *route, const char *tag)
{
	return key_has(route_key(t, route, ""), tag);
}

/* The first unwinder has the say unless it finds no frame at all. Any source of lines may. */
const char *route_key(struct test *t, const struct route *route, const char *key)
{
	static const char *const sources[] = { "recorder", "perf-script", "perf-trace" };
	const struct perf_features *perf = route->source == NATIVE ? NULL : test_perf_features(t);
	const char *const *lines = perf ? choices(t, route, perf->line_sources) : NULL;

	key = tagged(t, key, t->tags);
	if (route->unwinder == NO_CHAINS)
		return key;
	key = tagged(t, tagged(t, key, sources[route->source]), route->tags);
	key = tagged(t, key,
		     route->kernel	   ? "kernel-chain" :
		     route->unwinder == FP ? "fp" :
					     "dwarf");
	key = tagged(t, key, route->back_end ? "pinned" : NULL);
	if (perf && route->unwinder == DWARF && perf->unwinders.count)
		key = tagged(t, key, *choices(t, route, perf->unwinders));
	for (; lines && *lines; lines++)
		key = tagged(t, key, *lines);
	return key;
}
