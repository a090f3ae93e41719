// SPDX-License-Identifier: GPL-2.0
/*
 * Chains lead through code that no compiler wrote: fixtures/assembly.S, in both widths, and PLT
 * stubs. The expected frames are the calls in the fixtures' sources.
 *
 *	perf record --call-graph fp|dwarf -e PROBE FIXTURE
 *	perf script --no-inline		(native.* reads the kernel's samples without perf)
 */
#include <errno.h>

#include "probetest.h"

/* One event on target() serves all three programs. */
static const struct probe *probe_targets(struct test *t)
{
	struct sites sites = { 0 };

	for (const char *const *name = LIST("assembly", "assembly-rbx", "assembly-32"); *name;
	     name++) {
		const char *path = fixture_path(t, *name);

		if (file_exists(path) && !test_add_sites(t, &sites, path, "target"))
			return NULL;
	}
	return test_shared_probe(t, "targets", &sites, false);
}

static void through_assembly(struct test *t)
{
	const char *program = t->data;
	const char *const *argv = LIST(fixture_path(t, program));
	struct route route = *t->route;
	const struct observation *seen;
	const struct chain *chain;

	if (!need_fixture(t, program))
		return;
	if (!child_run(t->pool, &(struct command){ .argv = argv }) && error_number() == ENOEXEC) {
		skip(t, "the kernel runs no 32-bit programs",
		     "boot one with CONFIG_IA32_EMULATION, and without ia32_emulation=0");
		return;
	}
	route.script_options = LIST("--no-inline");
	/* libunwind needs a library of its own for 32 bits. */
	if (route.unwinder == DWARF && equal(program, "assembly-32"))
		route.back_end = "unwind-libdw";
	seen = observe(t, &route,
		       &(struct workload){ .probes = PROBES(probe_targets(t)), .argv = argv });
	if (!seen)
		return;
	chain = &seen->samples[0].chain;
	if (equal(program, "assembly-32"))
		t->tags = "compat-task";
	else if (chain->count == 2)
		t->tags = described_if(t, chain, LIST("target", "by_other_register"));
	expect_frames(t, &route,
		      LIST("target", "by_other_register", "typeless", "sizeless", "_start"), true,
		      chain);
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

/* Every stub is probed. No symbol names one: the calls that pass through it show whose it is. */
static void from_stubs(struct test *t)
{
	const char *report = "report --stdio -q --no-children -s comm -g folded,0,callee,count";
	const struct view in_init = { .among_others = true, .lines = LIST("* _init;main;*") };
	const struct observation *recorded;
	struct sites sites = { 0 };

	if (!need_fixture(t, "shares_ibt") || !add_stubs(t, &sites, "shares") ||
	    !add_stubs(t, &sites, "shares_ibt"))
		return;
	recorded = test_recording(
		t,
		&(struct workload){ .probes = PROBES(test_shared_probe(t, "stubs", &sites, false)),
				    .argv = LIST(fixture_path(t, t->data)) });
	/* The callers first, so that a known fault in the stubs' names does not excuse those. */
	expect_view(t, recorded,
		    &(struct view){ .command = report,
				    .among_others = true,
				    .lines = LIST("100.00% shares*", "*;main;*") });
	t->tags = "on-plt";
	expect_view(t, recorded,
		    &(struct view){ .command = report,
				    .lines = LIST("100.00% shares*", "5 other_enter@plt;main;*",
						  "3 first_enter@plt;main;*"),
				    .known_wrong = &in_init });
}

/* The third field names the fixture. */
const struct test_case cases[] = {
	{ "64-bit", through_assembly, "assembly", .routes = "native.* script.*",
	  .in_build = "gcc-O0" },
	{ "frame-in-rbx", through_assembly, "assembly-rbx", .routes = "native.dwarf script.dwarf",
	  .in_build = "gcc-O0" },
	{ "32-bit", through_assembly, "assembly-32", .routes = "native.fp script.*",
	  .in_build = "gcc-O0" },
	{ "plt", from_stubs, "shares", .needs = NEED_OWN_DEBUG_FILES, .routes = "script.dwarf",
	  .in_build = "gcc-O0-nopie-dwarf4" },
	{ "plt-sec", from_stubs, "shares_ibt", .needs = NEED_OWN_DEBUG_FILES,
	  .routes = "script.dwarf", .in_build = "gcc-O0-nopie-dwarf4" },
	{},
};
