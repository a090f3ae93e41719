// SPDX-License-Identifier: GPL-2.0
/*
 * perf report shows call chains apart, in the order asked for, with or without inlined frames. It
 * reads a recording of a probe on target():
 *
 *	perf record --call-graph fp|dwarf -e PROBE chain inlined	(or two_inlines)
 *
 * It must print the one entry, and then each chain after its count. Those are the calls in
 * fixtures/chain.c and fixtures/two_inlines.c; a `*` at an end stands for libc's frames. A second
 * list is the wrong answer of a known fault, by which its entry tells that from other failures.
 */
#include "probetest.h"

#define WITHOUT_DWARF(...) (&(struct view){ .lines = LIST(__VA_ARGS__), .tags = "unread" })

/* The case's data, if it has any, is the one unwinder or source of lines that perf may use. */
static void expect_report(struct test *t, const char *fixture, const char *options,
			  const char *const *lines, const struct view *known_wrong)
{
	const char *program = fixture_path(t, fixture);
	const struct workload workload = {
		.probes = PROBES(test_shared_function(t, program, "target")),
		.argv = LIST(program, "inlined"),
	};
	const char *command =
		pool_printf(t->pool, "report --stdio -q --no-children -s comm %s", options);
	struct route route = *t->route;

	route.back_end = t->data;
	expect_view(
		t, record_by_route(t, &route, &workload),
		&(struct view){ .command = command, .lines = lines, .known_wrong = known_wrong });
}

static void callee(struct test *t)
{
	expect_report(t, "chain", "-g folded,0,callee,count",
		      LIST("100.00% chain",
			   ("1 target;inner_inline (inlined);outer_inline (inlined);host;"
			    "far_inline (inlined);inlined;main;*")),
		      WITHOUT_DWARF("100.00% chain", "1 target;host;inlined;main;*"));
}

static void caller(struct test *t)
{
	expect_report(t, "chain", "-g folded,0,caller,count",
		      LIST("100.00% chain",
			   ("1 *;main;inlined;far_inline (inlined);host;outer_inline (inlined);"
			    "inner_inline (inlined);target")),
		      WITHOUT_DWARF("100.00% chain", "1 *;main;inlined;host;target"));
}

/* Each source of lines puts the inlined frames in order by itself, and gives each its line. */
static void caller_lines(struct test *t)
{
	expect_report(
		t, "two_inlines", "-g folded,0,caller,srcline,count",
		LIST("100.00% two_inlines",
		     ("2 *;main two_inlines.c:306;right two_inlines.c:202 (inlined);"
		      "deeper header.h:102 (inlined);target *"),
		     "1 *;main two_inlines.c:305;left two_inlines.c:12 (inlined);target *"),
		&(struct view){
			.lines = LIST("100.00% two_inlines",
				      "2 *;main *;right * (inlined);deeper * (inlined);target *",
				      "1 *;main *;left * (inlined);target *") });
}

static void callee_lines(struct test *t)
{
	expect_report(t, "two_inlines", "-g folded,0,callee,srcline,count",
		      LIST("100.00% two_inlines",
			   ("2 target *;deeper header.h:102 (inlined);"
			    "right two_inlines.c:202 (inlined);main two_inlines.c:306;*"),
			   "1 target *;left two_inlines.c:12 (inlined);main two_inlines.c:305;*"),
		      NULL);
}

/* Whether frame pointers show host(), the probed function's caller, depends on the kernel. */
static void caller_no_inline(struct test *t)
{
	expect_report(t, "chain", "-g folded,0,caller,count --no-inline",
		      LIST("100.00% chain", t->route->unwinder == FP ?
						    "1 *;main;inlined;*target" :
						    "1 *;main;inlined;host;target"),
		      NULL);
}

static void callee_no_inline(struct test *t)
{
	expect_report(t, "chain", "-g folded,0,callee,count --no-inline",
		      LIST("100.00% chain", "1 target;host;inlined;main;*"), NULL);
}

static void max_stack(struct test *t)
{
	expect_report(t, "chain", "-g folded,0,callee,count --no-inline --max-stack 2",
		      LIST("100.00% chain", "1 target;host"), NULL);
}

/* These chains differ only in their inlined frames. */
static void callee_branches(struct test *t)
{
	expect_report(t, "two_inlines", "-g folded,0,callee,count",
		      LIST("100.00% two_inlines",
			   "2 target;deeper (inlined);right (inlined);main;*",
			   "1 target;left (inlined);main;*"),
		      WITHOUT_DWARF("100.00% two_inlines", "3 target;main;*"));
}

static void caller_branches(struct test *t)
{
	expect_report(t, "two_inlines", "-g folded,0,caller,count",
		      LIST("100.00% two_inlines",
			   "2 *;main;right (inlined);deeper (inlined);target",
			   "1 *;main;left (inlined);target"),
		      WITHOUT_DWARF("100.00% two_inlines", "3 *;main;target"));
}

#define IN_PIE .needs = NEED_OWN_DEBUG_FILES, .in_build = "gcc-O0"
#define IN_NON_PIE .needs = NEED_OWN_DEBUG_FILES, .in_build = "gcc-O0-nopie-dwarf4"

const struct test_case cases[] = {
	{ "callee", callee, .routes = "script.dwarf", IN_PIE },
	{ "caller", caller, .routes = "script.dwarf", IN_PIE },
	{ "caller-libunwind", caller, "unwind-libunwind", .routes = "script.dwarf", IN_PIE },
	{ "caller-addr2line", caller_lines, "lines-addr2line", .routes = "script.dwarf",
	  IN_NON_PIE },
	{ "callee-addr2line", callee_lines, "lines-addr2line", .routes = "script.dwarf",
	  IN_NON_PIE },
	{ "caller-libdw", caller_lines, "lines-libdw", .routes = "script.dwarf", IN_NON_PIE },
	{ "callee-libdw", callee_lines, "lines-libdw", .routes = "script.dwarf", IN_NON_PIE },
	{ "caller-llvm", caller_lines, "lines-llvm", .routes = "script.dwarf", IN_NON_PIE },
	{ "caller-no-inline", caller_no_inline, .routes = "script.*", IN_PIE },
	{ "callee-no-inline", callee_no_inline, .routes = "script.dwarf", IN_PIE },
	{ "max-stack-2", max_stack, .routes = "script.dwarf", IN_PIE },
	{ "gcc-O0-nopie-dwarf4.ROUTE.callee-branches", callee_branches, .routes = "script.dwarf",
	  IN_NON_PIE },
	{ "gcc-O0-nopie-dwarf4.ROUTE.caller-branches", caller_branches, .routes = "script.dwarf",
	  IN_NON_PIE },
	/* With a batch for each program, all of them share one event. */
	{ "gcc-O0.ROUTE.callee-branches", callee_branches, .routes = "script.dwarf", IN_PIE,
	  .batch = "branches" },
	{ "gcc-O0.ROUTE.caller-branches", caller_branches, .routes = "script.dwarf", IN_PIE,
	  .batch = "branches" },
	{},
};
