// SPDX-License-Identifier: GPL-2.0
/* Our unwinder and symboliser give what gdb's bt gives: addresses, names, inlined frames, lines. */
#include <stdlib.h>
#include <string.h>

#include "probetest.h"

#define SHAPES "nested", "inlined", "clone", "tail", "recursion", "callback", "signal", "noreturn"

/* gdb makes up frames for tail calls, which are not on the stack. */
static const char script[] =
	"set backtrace past-main on\nset backtrace past-entry on\nhandle SIGUSR1 nostop noprint\n"
	"break *target\n"
	"python\n"
	"gdb.execute('run')\n"
	"while gdb.selected_inferior().pid:\n"
	"    frame = gdb.newest_frame()\n"
	"    print('@ sample')\n"
	"    while frame:\n"
	"        if frame.type() != gdb.TAILCALL_FRAME:\n"
	"            print('@', frame.pc(), int(frame.type() == gdb.INLINE_FRAME),\n"
	"                  frame.find_sal().line, frame.name() or '*')\n"
	"        frame = frame.older()\n"
	"    gdb.execute('continue')\n"
	"end\n";

static void compare(struct test *t, const struct chain *chain, size_t depth, const char *const *gdb)
{
	const struct frame *ours = depth < chain->count ? &chain->frames[depth] : NULL;
	/*
	 * Several lines start at a function's first address, and gdb picks another than addr2line.
	 */
	const unsigned long line = depth ? strtoul(gdb[3], NULL, 10) : 0;
	/* Without DWARF, gdb may drop the number from a clone's symbol. */
	const char *clone = pool_printf(t->pool, "%s.0", gdb[4]);

	check(t,
	      ours && (ours->address - strtoull(gdb[1], NULL, 10)) % 4096 == 0 &&
		      ours->inlined == (*gdb[2] == '1') && (!line || ours->line == line) &&
		      (frame_is_named(ours, gdb[4]) || frame_is_named(ours, clone)),
	      "gdb has %s, and we have %s at line %u", shell_words(t->pool, gdb + 1),
	      ours ? frame_text(t->pool, ours) : "nothing", ours ? ours->line : 0);
}

static void agrees_with_gdb(struct test *t)
{
	const char *path = fixture_path(t, "chain");
	const char *file = pool_printf(t->pool, "%s/script", t->scratch);
	const struct workload workload = { .probes = PROBES(test_probe_function(t, "target", path,
										"target", false)),
					   LIST(path, SHAPES) };
	const struct observation *ours = observe(t, route_of(NATIVE, DWARF), &workload);
	const struct chain *chain = NULL;
	const struct outcome *gdb;
	size_t samples = 0, depth = 0;
	struct strings lines;

	if (!ours || !must(t, !file_append(file, script)))
		return;
	gdb = run_program(t, LIST("gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off",
				  "-x", file, "--args", path, SHAPES));
	lines = split(t->pool, gdb ? gdb->out : "", "\n");
	for (size_t i = 0; i < lines.count; i++) {
		if (equal(lines.items[i], "@ sample") && samples < ours->count) {
			check(t, !chain || depth == chain->count, "we have more frames than gdb");
			chain = &ours->samples[samples++].chain;
			depth = 0;
		} else if (chain && starts_with(lines.items[i], "@ ")) {
			compare(t, chain, depth++, split(t->pool, lines.items[i], " ").items);
		}
	}
	check(t, chain && samples == ours->count && depth == chain->count,
	      "gdb stopped %zu times for our %zu samples, or its last chain is shorter", samples,
	      ours->count);
}

static void define(struct suite *suite)
{
	static const char *const builds[] = {
		"gcc-O0",
		"gcc-O2",
		"gcc-O2-static",
		"gcc-O2-lto",
		"gcc-O2-debugframe",
		"clang-O2-nopie-lld",
		"split-gcc",
		"dwz",
		"debuglink",
		"minidebug",
	};

	for (size_t i = 0; i < ARRAY_SIZE(builds); i++) {
		const struct test_case c = { .run = agrees_with_gdb,
					     .needs = NEED_UPROBES | NEED_ARCH |
						      NEED_OWN_DEBUG_FILES,
					     .build = suite_build(suite, builds[i]) };

		add_case(suite, c, "%s", builds[i]);
	}
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "gdb", define);
}
