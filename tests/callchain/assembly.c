// SPDX-License-Identifier: GPL-2.0
/*
 * Chains lead through code that no compiler wrote: fixtures/assembly.S, in both widths,
 * and PLT stubs.
 */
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
	test_route(t)->no_inline = true;
	/* libunwind needs a library of its own for 32 bits. */
	if (t->route->unwinder == DWARF && ends_with(t->data, "-32"))
		test_route(t)->back_end = "unwind-libdw";
	seen = observe(t, t->route, &(struct workload){ .probes = PROBES(probe_targets(t)), argv });
	if (seen)
		expect_frames(t, t->route,
			      LIST("target", "by_other_register", "typeless", "sizeless", "_start"),
			      true, &seen->samples[0].chain);
}

/* On x86-64 a stub has 16 bytes, and with -z now each call runs just one. */
static bool add_stubs(struct test *t, struct sites *sites, const char *name)
{
	struct object *program = test_object(t, fixture_path(t, name));
	Elf_Scn *stubs =
		program ? object_section(program, ".plt.sec") ?: object_section(program, ".plt") :
			  NULL;
	GElf_Shdr header = { 0 };
	bool ok = program && check_as(t, stubs && gelf_getshdr(stubs, &header), HARNESS_ERROR,
				      "%s has no PLT", name);

	for (uint64_t at = 0; ok && at < header.sh_size; at += 16)
		ok = must(t, !sites_add(t->pool, sites, program, header.sh_addr + at));
	return ok;
}

/* No symbol names a stub: the calls that pass through it show whose it is. */
static void from_stubs(struct test *t)
{
	struct view view = { .args = LIST("report", "--stdio", "-q", "--no-children", "-s", "comm",
					  "-g", "folded,0,callee,count"),
			     .lines = LIST("100.00% *", "*;main;*"),
			     .among_others = true };
	const struct observation *recorded;
	struct sites sites = { 0 };

	if (!need_fixture(t, "shares_ibt") || !add_stubs(t, &sites, "shares") ||
	    !add_stubs(t, &sites, "shares_ibt"))
		return;
	recorded = test_recording(
		t, t->route,
		&(struct workload){ .probes = PROBES(test_probe(t, "stubs", &sites, false)),
				    LIST(fixture_path(t, t->data)) });
	/* The callers first, so that a known fault in the stubs' names does not excuse those. */
	expect_view(t, recorded, &view);
	view.lines = LIST("100.00% *", "5 other_enter@plt;main;*", "3 first_enter@plt;main;*");
	view.among_others = false;
	test_route(t)->tags = "on-plt";
	expect_view(t, recorded, &view);
}

#define STUBS NEED_OWN_DEBUG_FILES, .routes = "script.dwarf", .in_build = "gcc-O0-nopie-dwarf4"
#define BY(globs) .routes = (globs), .in_build = "gcc-O0"

const struct test_case cases[] = {
	{ "64-bit", through_assembly, "assembly", BY("native.* script.*") },
	{ "frame-in-rbx", through_assembly, "assembly-rbx", BY("native.dwarf script.dwarf") },
	{ "32-bit", through_assembly, "assembly-32", BY("native.fp script.*") },
	{ "plt", from_stubs, "shares", STUBS },
	{ "plt-sec", from_stubs, "shares_ibt", STUBS },
	{},
};
