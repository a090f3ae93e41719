// SPDX-License-Identifier: GPL-2.0
/*
 * "perf probe -x PROGRAM -s SOURCES -D NAME" finds the functions of fixtures/traits.rs where the
 * symbols and the DWARF say, by their plain, mangled and demangled names. A row names the program:
 * traits has rustc's default mangling, and traits_v0 has v0.
 */
#include "probetest.h"

#include "points.h"

static void plain(struct test *t)
{
	expect_locations(t, t->data, LIST("target", "sow<u8>", "water", "rake", "grow", "water:2"));
}

/* The names have a hash, which differs with the compiler. */
static void mangled(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, t->data);

	expect_locations_in(s, symbols_like(s, LIST("_ZN", "_R")));
}

/* -F shows each of these symbols demangled, and -D takes the name that it shows. */
static void demangled(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, t->data);

	expect_demangled(s, symbols_like(s, LIST("_ZN6traits6target", "_ZN6traits6garden3Bed",
						 "_RNvC", "_RNvM")));
}

const struct test_case cases[] = {
	{ "default.plain", plain, "traits", .needs = NEED_PERF_DWARF, .in_build = "gcc-O2-fp" },
	{ "default.mangled", mangled, "traits", .needs = NEED_PERF_DWARF, .in_build = "gcc-O2-fp" },
	{ "default.demangled", demangled, "traits", .needs = NEED_PERF_DWARF,
	  .in_build = "gcc-O2-fp" },
	{ "v0.mangled", mangled, "traits_v0", .needs = NEED_PERF_DWARF, .in_build = "gcc-O2-fp" },
	{ "v0.demangled", demangled, "traits_v0", .needs = NEED_PERF_DWARF,
	  .in_build = "gcc-O2-fp" },
	{},
};
