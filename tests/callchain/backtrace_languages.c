// SPDX-License-Identifier: GPL-2.0
/*
 * Backtraces through C++ and Rust are true, and perf shows each frame, inlined ones too, by its
 * demangled name.
 */
#include "probetest.h"
#include "record/entries.h"

static void cxx(struct test *t)
{
	if (need_fixture(t, "methods"))
		expect_scene(t, &(struct scene){ .argv = LIST(fixture_path(t, "methods")),
						 .shape = t->data });
}

static void cxx_mangled(struct test *t)
{
	static const char *const options[] = { "--no-demangle", NULL };

	test_route(t)->script_options = options;
	cxx(t);
}

static void cxx_lines(struct test *t)
{
	test_route(t)->lines = true;
	cxx(t);
}

/* Rust cannot report its return addresses. They come from the CFI, and the names from the source.
 */
static void rust(struct test *t)
{
	const char *path = fixture_path(t, t->data);
	struct object *object = need_fixture(t, t->data) ? test_object(t, path) : NULL;
	struct sites sites = { 0 };

	if (!object || !must(t, !entries_find(t->pool, &sites, object, "traits::target", false)))
		return;
	expect_lookups(t, t->route,
		       &(struct workload){ .probes = PROBES(test_probe(t, t->data, &sites, false)),
					   LIST(path) },
		       LIST("*target*", "*sow*", "*water*", "*grow*", "*season*", "main"));
}

#define CXX                                                                     \
	NEED_OWN_DEBUG_FILES, .builds = "gcc-O2-gold-nopie clang-O2-fp-dwarf4", \
			      .routes = "native.dwarf script.*"
#define ONE(route) NEED_OWN_DEBUG_FILES, .builds = "gcc-O2-gold-nopie", .routes = route
#define RUST NEED_OWN_DEBUG_FILES, .builds = "gcc-O2-fp", .routes = "script.dwarf"

const struct test_case cases[] = {
	{ "methods", cxx, "methods", CXX },
	{ "inlined", cxx, "inlined", CXX },
	{ "templates", cxx, "templates", CXX },
	{ "lambda", cxx, "lambda", CXX },
	{ "ocaml", cxx, "ocaml", CXX },
	{ "no-demangle", cxx_mangled, "*", ONE("script.dwarf") },
	{ "lines", cxx_lines, "*", ONE("script.dwarf") },
	{ "all", cxx, "*", ONE("trace.dwarf") },
	{ "rust", rust, "traits", RUST },
	{ "rust-v0", rust, "traits_v0", RUST },
	{},
};
