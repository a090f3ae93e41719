// SPDX-License-Identifier: GPL-2.0
/*
 * A probe on libc's inet_pton() fires under ping, and its backtrace leads back to ping as far as
 * the CFI allows. pinglike, a small program that looks an address up as ping does, has the names
 * that ping lacks.
 */
#include "probetest.h"

struct variant {
	/* The frame that the chain must arrive at; by default, any in the program. */
	const char *caller;
	uint16_t max_stack;
	/* perf probe, record and script, as a user types them. */
	bool as_typed;
};

static const struct probe *add_with_perf(struct test *t, const char *libc)
{
	/* perf refuses an event name that any group has. */
	const char *point = pool_printf(t->pool, "%s:%s=inet_pton", t->group, t->group);
	const struct probe *probe;

	if (!perf_succeeded(t, run_perf(t, test_perf(t), LIST("probe", "-x", libc, "-a", point)),
			    "perf probe"))
		return NULL;
	probe = probe_find(t->pool, t->group, t->group);
	return must(t, probe && !probe_hold(t->pool, probe)) ? probe : NULL;
}

static void reaches_program(struct test *t)
{
	const struct variant *variant = t->data;
	const char *const *argv = t->build ? LIST(fixture_path(t, "pinglike")) : ping_command(t);
	const char *libc = argv ? test_libc(t, argv[0], "inet_pton") : NULL;
	struct route *route = test_route(t);
	const struct probe *probe;
	const char *caller;

	if (!libc)
		return;
	route->max_stack = variant->max_stack;
	route->without = variant->as_typed ? EXTRA_OPTIONS : 0;
	probe = variant->as_typed ? add_with_perf(t, libc) :
				    test_probe_function(t, "inet_pton", libc, "inet_pton", false);
	caller = pool_printf(t->pool, "%s@%s", variant->caller ?: "*",
			     base_name(real_path(t->pool, argv[0])));
	/* A walk of frame pointers skips the probed function's caller, and some pings need none. */
	expect_lookups(t, route, &(struct workload){ .probes = PROBES(probe), argv },
		       LIST("*inet_pton", "*getaddrinfo?", caller));
}

static const struct variant any = { 0 }, named = { .caller = "main" },
			    stripped = { .caller = UNKNOWN };
static const struct variant limited = { .max_stack = 3 }, as_typed = { .as_typed = true };

#define EVERY_ROUTE .routes = "*", .batch = "SOURCE"

const struct test_case cases[] = {
	{ "ping", reaches_program, &any, NEED_PING, EVERY_ROUTE },
	{ "named", reaches_program, &named, .in_build = "gcc-O2-fp", EVERY_ROUTE },
	{ "stripped", reaches_program, &stripped, .in_build = "stripped", EVERY_ROUTE },
	{ "ping-max-stack-3", reaches_program, &limited, NEED_PING, EVERY_ROUTE },
	{ "named-max-stack-3", reaches_program, &limited, .in_build = "gcc-O2-fp", EVERY_ROUTE },
	{ "ping-defaults", reaches_program, &as_typed, NEED_PING, .routes = "script.dwarf" },
	{},
};
