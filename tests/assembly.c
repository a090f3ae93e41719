// SPDX-License-Identifier: GPL-2.0
/* Chains lead through code that no compiler wrote: fixtures/assembly.S, in both widths. */
#include <errno.h>

#include "probetest.h"

/* One event serves them all. */
static const struct probe *probe_targets(struct test *t)
{
	struct sites sites = { 0 };

	for (const char *const *name = LIST("assembly", "assembly-rbx", "assembly-32"); *name;
	     name++) {
		const char *path = fixture_path(t, *name);
		struct object *program = file_exists(path) ? test_object(t, path) : NULL;

		if (program && !must(t, !sites_add_function(t->pool, &sites, program, "target")))
			return NULL;
	}
	return test_probe(t, "targets", &sites, false);
}

static void through_assembly(struct test *t)
{
	const char *const *argv = LIST(fixture_path(t, t->data));
	const struct observation *seen;

	if (!need_fixture(t, t->data))
		return;
	if (!child_run(t->pool, &(struct command){ .argv = argv }) && error_number() == ENOEXEC) {
		skip(t, "the kernel runs no 32-bit programs",
		     "boot one with CONFIG_IA32_EMULATION, and without ia32_emulation=0");
		return;
	}
	/* libunwind needs a library of its own for 32 bits. */
	if (t->route->unwinder == DWARF && ends_with(t->data, "-32"))
		test_route(t)->back_end = "unwind-libdw";
	seen = observe(t, t->route, &(struct workload){ PROBES(probe_targets(t)), argv });
	if (seen)
		expect_frames(t, t->route,
			      LIST("target", "by_other_register", "typeless", "sizeless", "_start"),
			      true, &seen->samples[0].chain);
}

#define BY(globs) .routes = (globs), .in_build = "gcc-O0"

const struct test_case cases[] = {
	{ "64-bit", through_assembly, "assembly", BY("native.* script.*") },
	{ "frame-in-rbx", through_assembly, "assembly-rbx", BY("native.dwarf script.dwarf") },
	{ "32-bit", through_assembly, "assembly-32", BY("native.fp script.*") },
	{},
};
