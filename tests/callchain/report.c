// SPDX-License-Identifier: GPL-2.0
/* perf report shows call chains apart, in the order asked for, with or without inlined frames. */
#include "probetest.h"

struct folded {
	/* The order for -g, and more options. */
	const char *order;
	const char *const *options;
	/* The one entry, and each of its chains after its count. */
	const char *const *lines;
	const char *back_end, *program;
};

static void chain_is_shown(struct test *t)
{
	const struct folded *f = t->data;
	const char *program = fixture_path(t, f->program ?: "chain");
	const struct workload workload = {
		.probes = PROBES(
			test_probe_function(t, base_name(program), program, "target", false)),
		LIST(program, "inlined"),
	};
	struct strings args = { .pool = t->pool };

	test_route(t)->back_end = f->back_end;
	strings_extend(&args, LIST("report", "--stdio", "-q", "--no-children", "-s", "comm", "-g",
				   pool_printf(t->pool, "folded,0,%s,count", f->order)));
	strings_extend(&args, f->options);
	expect_view(t, test_recording(t, t->route, &workload),
		    &(struct view){ .args = args.items, .lines = f->lines });
}

#define CHAINS(...) LIST("100.00% *", __VA_ARGS__)
#define CALLEE \
	CHAINS("1 target;inner_inline (inlined);outer_inline (inlined);host;far_inline (inlined);inlined;main;*")
#define CALLER \
	CHAINS("1 *;main;inlined;far_inline (inlined);host;outer_inline (inlined);inner_inline (inlined);target")
#define FOLDED(...) \
	chain_is_shown, &(const struct folded){ .order = __VA_ARGS__ }, NEED_OWN_DEBUG_FILES
#define VIEW(...) FOLDED(__VA_ARGS__), .in_build = "gcc-O0"
#define DWARF_ROUTE .routes = "script.dwarf"
#define BRANCHES(order, ...)                                                \
	FOLDED(order, NULL, CHAINS(__VA_ARGS__), .program = "two_inlines"), \
		.builds = "gcc-O0 gcc-O0-nopie-dwarf4", DWARF_ROUTE
/* Each source of lines puts the inlined frames in order by itself, and gives each its line. */
#define IN_ORDER(source, order, chain)                                                    \
	FOLDED(order ",srcline", NULL, CHAINS("2 " chain, "1 *"), source, "two_inlines"), \
		.in_build = "gcc-O0-nopie-dwarf4", DWARF_ROUTE
#define CALLER_BY(source)         \
	IN_ORDER(                 \
		source, "caller", \
		"*;main two_inlines.c:306;right two_inlines.c:202 (inlined);deeper header.h:102 (inlined);target *")
#define CALLEE_BY(source)         \
	IN_ORDER(                 \
		source, "callee", \
		"target *;deeper header.h:102 (inlined);right two_inlines.c:202 (inlined);main two_inlines.c:306;*")

const struct test_case cases[] = {
	{ "callee", VIEW("callee", NULL, CALLEE), DWARF_ROUTE },
	{ "caller", VIEW("caller", NULL, CALLER), DWARF_ROUTE },
	{ "caller-libunwind", VIEW("caller", NULL, CALLER, "unwind-libunwind"), DWARF_ROUTE },
	{ "caller-addr2line", CALLER_BY("lines-addr2line") },
	{ "callee-addr2line", CALLEE_BY("lines-addr2line") },
	{ "caller-libdw", CALLER_BY("lines-libdw") },
	{ "callee-libdw", CALLEE_BY("lines-libdw") },
	{ "caller-llvm", CALLER_BY("lines-llvm") },
	{ "caller-no-inline",
	  VIEW("caller", LIST("--no-inline"), CHAINS("1 *;main;inlined;*target")),
	  .routes = "script.*" },
	{ "callee-no-inline",
	  VIEW("callee", LIST("--no-inline"), CHAINS("1 target;host;inlined;main;*")),
	  DWARF_ROUTE },
	{ "max-stack-2",
	  VIEW("callee", LIST("--no-inline", "--max-stack", "2"), CHAINS("1 target;host")),
	  DWARF_ROUTE },
	{ "callee-branches", BRANCHES("callee", "2 target;deeper (inlined);right (inlined);main;*",
				      "1 target;left (inlined);main;*") },
	{ "caller-branches", BRANCHES("caller", "2 *;main;right (inlined);deeper (inlined);target",
				      "1 *;main;left (inlined);target") },
	{},
};
