// SPDX-License-Identifier: GPL-2.0
/*
 * A probe on libc's inet_pton() fires under ping, and its backtrace leads back to ping:
 *
 *	perf probe -x /lib/.../libc.so.6 -a inet_pton
 *	perf record --call-graph dwarf -e probe_libc:inet_pton ping -6 -c 1 ::1
 *	perf script
 *
 * A row makes a case for each route: perf script, perf trace and our own recorder, each with
 * frame pointers and with DWARF. Besides matching the pattern below, the chain must have just the
 * frames that the CFI of this libc and this ping allows. If those end before ping, the pattern
 * need not get there.
 */
#include "probetest.h"

/* `*` is a wildcard, "@" gives the file, and a frame with "?" may be absent. */
static void expect_backtrace(struct test *t, const struct route *route, const struct probe *probe,
			     const char *const *argv, const char *caller)
{
	const struct workload workload = { .probes = PROBES(probe), .argv = argv };
	const char *program = base_name(real_path(t->pool, argv[0]));
	const char *in_program = pool_printf(t->pool, "%s@%s", caller, program);

	/* A walk of frame pointers skips the probed function's caller, and some pings need none. */
	expect_lookups(t, route, &workload, LIST("*inet_pton", "*getaddrinfo?", in_program),
		       route->max_stack);
}

/* pinglike looks an address up as ping does, and has the symbols that ping lacks. */
static void expect_caller(struct test *t, const struct route *route, const char *caller)
{
	const char *const *argv = t->build ? LIST(fixture_path(t, "pinglike")) : ping_command(t);
	const char *libc = argv ? test_libc(t, argv[0], "inet_pton") : NULL;
	const struct probe *probe =
		libc ? test_probe_function(t, "inet_pton", libc, "inet_pton", false) : NULL;

	test_record_ahead(t);
	if (probe)
		expect_backtrace(t, route, probe, argv, caller);
}

static void reaches(struct test *t)
{
	expect_caller(t, t->route, t->data);
}

/* --max-stack 3 leaves the first three frames. */
static void stops_at_three(struct test *t)
{
	struct route route = *t->route;

	route.max_stack = 3;
	expect_caller(t, &route, "*");
}

/* The other cases set the probe through tracefs, and give perf record options that save time. */
static void as_typed(struct test *t)
{
	const struct route plain = { .source = SCRIPT,
				     .unwinder = DWARF,
				     .without = EXTRA_OPTIONS };
	const char *const *ping = ping_command(t);
	const char *libc = ping ? test_libc(t, ping[0], "inet_pton") : NULL;
	const char *point = pool_printf(t->pool, "%s:%s=inet_pton", t->group, t->group);
	const char *const *add = LIST("probe", "-x", libc, "-a", point);
	const struct probe *probe;

	if (!libc || !perf_succeeded(t, run_perf(t, test_perf(t), add), "perf probe"))
		return;
	probe = probe_find(t->pool, t->group, t->group);
	if (must(t, probe && !probe_hold(t->pool, probe)))
		expect_backtrace(t, &plain, probe, ping, "*");
}

/* A row with .in_build runs that build of pinglike, and the others run the system's ping. */
const struct test_case cases[] = {
	{ "ping", reaches, "*", .needs = NEED_PING, .routes = "*", .batch = "libc" },
	{ "named", reaches, "main", .in_build = "gcc-O2-fp", .routes = "*", .batch = "libc" },
	{ "stripped", reaches, "[unknown]", .in_build = "stripped", .routes = "*",
	  .batch = "libc" },
	{ "ping-max-stack-3", stops_at_three, .needs = NEED_PING, .routes = "*", .batch = "libc" },
	{ "named-max-stack-3", stops_at_three, .in_build = "gcc-O2-fp", .routes = "*",
	  .batch = "libc" },
	{ "ping-defaults", as_typed, .needs = NEED_PING, .routes = "script.dwarf" },
	{},
};
