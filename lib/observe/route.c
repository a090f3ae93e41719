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

static bool is_known_back_end(struct test *t, const char *name)
{
	struct strings names = { .pool = t->pool };

	for (const struct term *tag = finding_tags; tag->name; tag++)
		if (is_back_end(tag->name))
			strings_add(&names, tag->name);
	return list_has(names.items, name) ||
	       fail_as(t, HARNESS_ERROR, "perf has no back end '%s'%s", name,
		       nearest_name(t->pool, name, names.items));
}

const char *optional_back_end(struct test *t, const char *name)
{
	if (!name || !is_known_back_end(t, name))
		return NULL;
	return perf_pin(t->pool, test_perf_features(t), name) ? name : NULL;
}

const char *one_unwinder(struct test *t, const struct route *route)
{
	if (route->source == NATIVE || route->unwinder != DWARF)
		return NULL;
	return optional_back_end(t, route->source == TRACE ? "unwind-libunwind" : "unwind-libdw");
}

bool need_perf_release(struct test *t, const char *release)
{
	return perf_at_least(test_perf_features(t), release) ||
	       skip(t, pool_printf(t->pool, "needs perf %s or later", release),
		    "name a newer one in PERF");
}

unsigned int route_needs(const struct route *route)
{
	const unsigned int unwinder = route->unwinder == DWARF ? NEED_PERF_UNWIND : 0;
	const unsigned int tool = route->source == TRACE ? NEED_PERF_TRACE : 0;

	return NEED_SHARED_UPROBES | NEED_ARCH |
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

	if (!is_known_back_end(t, tag))
		return false;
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

/* The first unwinder has the say unless it finds no frame at all. Any source of lines may. */
const char *route_key(struct test *t, const struct route *route, const char *key)
{
	static const char *const sources[] = { "recorder", "perf-script", "perf-trace" };
	const struct perf_features *perf = route->source == NATIVE ? NULL : test_perf_features(t);
	const char *const *lines = perf ? choices(t, route, perf->line_sources) : NULL;

	key = tagged(t, key, t->tags);
	if (route->unwinder == NO_CHAINS)
		return key;
	key = tagged(t, key, sources[route->source]);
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
