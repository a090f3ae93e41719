// SPDX-License-Identifier: GPL-2.0
/*
 * Backtraces through C++ and Rust are true, and perf shows each frame, inlined ones too, by its
 * demangled name.
 *
 *	script.*  perf record --call-graph fp|dwarf -e PROBE FIXTURE; perf script
 *	trace.*   perf trace --no-syscalls --call-graph dwarf -e PROBE FIXTURE
 *	native.*  our own recorder
 *
 * fixtures/methods.cc prints the return addresses of each probed call, under the name of its shape.
 * The chain must have just those, with the file's names for them as libiberty demangles them.
 */
#include "probetest.h"

static void expect_shape(struct test *t, const char *shape, const char *const *script_options,
			 struct expectation expect)
{
	struct route route = *t->route;

	route.script_options = script_options;
	if (need_fixture(t, "methods"))
		expect_scene(t, &(struct scene){ .argv = LIST(fixture_path(t, "methods")),
						 .shape = shape,
						 .route = &route,
						 .expect = expect });
}

static void cxx(struct test *t)
{
	expect_shape(t, t->data, NULL, (struct expectation){ 0 });
}

static void cxx_mangled(struct test *t)
{
	expect_shape(t, "*", LIST("--no-demangle"), (struct expectation){ .mangled = true });
}

static void cxx_lines(struct test *t)
{
	expect_shape(t, "*", LIST("-F", "pid,tid,event,ip,sym,symoff,dso,srcline"),
		     (struct expectation){ .lines = true });
}

/* Rust cannot print its return addresses. They come from the CFI, and the names from traits.rs. */
static void rust(struct test *t)
{
	const char *name = t->data, *path = fixture_path(t, name);
	struct object *object = need_fixture(t, name) ? test_object(t, path) : NULL;
	struct sites sites = { 0 };

	if (!object || !must(t, !entries_find(t->pool, &sites, object, "traits::target", false)))
		return;
	expect_lookups(
		t, t->route,
		&(struct workload){ .probes = PROBES(test_shared_probe(t, name, &sites, false)),
				    .argv = LIST(path) },
		LIST("*target*", "*sow*", "*water*", "*grow*", "*season*", "main"), 0);
}

#define BY_BOTH_COMPILERS \
	.needs = NEED_OWN_DEBUG_FILES, .builds = "gcc-O2-gold-nopie clang-O2-fp-dwarf4"

const struct test_case cases[] = {
	{ "methods", cxx, "methods", .routes = "native.dwarf script.*", BY_BOTH_COMPILERS },
	{ "inlined", cxx, "inlined", .routes = "native.dwarf script.*", BY_BOTH_COMPILERS },
	{ "templates", cxx, "templates", .routes = "native.dwarf script.*", BY_BOTH_COMPILERS },
	{ "lambda", cxx, "lambda", .routes = "native.dwarf script.*", BY_BOTH_COMPILERS },
	/* One function has a name that is mangled as OCaml does it. */
	{ "ocaml", cxx, "ocaml", .routes = "native.dwarf script.*", BY_BOTH_COMPILERS },
	{ "no-demangle", cxx_mangled, .routes = "script.dwarf", .needs = NEED_OWN_DEBUG_FILES,
	  .builds = "gcc-O2-gold-nopie" },
	{ "lines", cxx_lines, .routes = "script.dwarf", .needs = NEED_OWN_DEBUG_FILES,
	  .builds = "gcc-O2-gold-nopie" },
	{ "all", cxx, "*", .routes = "trace.dwarf", .needs = NEED_OWN_DEBUG_FILES,
	  .builds = "gcc-O2-gold-nopie" },
	{ "rust", rust, "traits", .routes = "script.dwarf", .needs = NEED_OWN_DEBUG_FILES,
	  .builds = "gcc-O2-fp" },
	/* In the same batch, its probe would need a further event, and so a teardown. */
	{ "rust-v0", rust, "traits_v0", .routes = "script.dwarf", .needs = NEED_OWN_DEBUG_FILES,
	  .builds = "gcc-O2-fp", .batch = "v0" },
	{},
};
