// SPDX-License-Identifier: GPL-2.0
/* perf probe finds Rust functions by their plain, mangled and demangled names, in both manglings.
 */
#include "probetest.h"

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

static void demangled(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, t->data);

	expect_demangled(s, symbols_like(s, LIST("_ZN6traits6target", "_ZN6traits6garden3Bed",
						 "_RNvC", "_RNvM")));
}

#define HERE NEED_PERF_DWARF, .in_build = "gcc-O2-fp"

const struct test_case cases[] = { { "default.plain", plain, "traits", HERE },
				   { "default.mangled", mangled, "traits", HERE },
				   { "default.demangled", demangled, "traits", HERE },
				   { "v0.mangled", mangled, "traits_v0", HERE },
				   { "v0.demangled", demangled, "traits_v0", HERE },
				   {} };
