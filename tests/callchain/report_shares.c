// SPDX-License-Identifier: GPL-2.0
/*
 * Under each way to sort, sum up and filter a recording, perf report gives the shares, chains and
 * lines that fixtures/shares.c has by its source.
 *
 *	perf record --call-graph fp|dwarf -e PROBE shares
 *
 * The event is on target() (line 10) and aside() (line 11), and has 20 hits, in this order:
 *
 *	1  main:18 > ping:12 > pong:13 > ping:12 > pong:13 > ping:12 > target
 *	2  main:19 > target
 *	3  main:20 > first_enter:15, in libfirst_caller.so > target
 *	5  main:21 > other_enter:15, in libother_caller.so > target
 *	9  main:22 > relay:14, which is inlined > aside
 *
 * A view is a command of perf's, with globs for the lines that it must print in this order. It may
 * print no others, unless the view says .among_others. Its .known_wrong is what a known fault
 * makes of it.
 */
#include "probetest.h"
#include "shares.h"

static const struct view by_symbol = {
	.command = "report --stdio -q --no-children -g none -s sym -n",
	.lines = LIST("55.00% 11 [.] target*", "45.00% 9 [.] aside*"),
};

static const struct view by_line = {
	.command = "report --stdio -q --no-children -g none -s srcline",
	.lines = LIST("55.00% shares.c:10", "45.00% shares.c:11"),
};

static const struct view by_file = {
	.command = "report --stdio -q --no-children -g none -s srcfile,sym --symbols aside,main",
	.lines = LIST("45.00% shares.c [.] aside*"),
};

static const struct view relative = {
	.command =
		"report --stdio -q --no-children -g none -s comm,sym --symbols aside,main --percentage relative",
	.lines = LIST("100.00% shares [.] aside*"),
};

static const struct view limited = {
	.command = "report --stdio -q --no-children -g none -s sym --percent-limit 50",
	.lines = LIST("55.00% [.] target*"),
};

static const struct view children = {
	.command = "report --stdio -q --children -g none -s sym",
	.among_others = true,
	.lines = LIST("100.00% 0.00% [.] main*", "55.00% 55.00% [.] target*",
		      "45.00% 0.00% [.] relay (inlined)*", "25.00% 0.00% [.] other_enter*",
		      "15.00% 0.00% [.] first_enter*", "5.00% 0.00% [.] ping*",
		      "5.00% 0.00% [.] pong*"),
};

static const struct view children_by_object = {
	.command = "report --stdio -q --children -g none -s dso",
	.among_others = true,
	.lines = LIST("100.00% 100.00% shares", "25.00% 0.00% libother_caller.so",
		      "15.00% 0.00% libfirst_caller.so"),
};

static const struct view children_by_line = {
	.command = "report --stdio -q --children -g none -s srcline",
	.among_others = true,
	.lines = LIST("45.00% 0.00% shares.c:22", "25.00% 0.00% shares.c:21",
		      "10.00% 0.00% shares.c:19", "5.00% 0.00% shares.c:18"),
};

static const struct view self_by_line = {
	.command = "report --stdio -q --children -g none -s srcline",
	.among_others = true,
	.lines = LIST("55.00% 55.00% shares.c:10"),
	.known_wrong = &(const struct view){ .among_others = true,
					     .lines = LIST("110.00% 55.00% shares.c:10",
							   "90.00% 45.00% shares.c:11") },
};

/* With --children, chains go from the caller by default, and start at the entry. */
static const struct view children_chains = {
	.command = "report --stdio -q --children -s sym -g folded,0,count",
	.among_others = true,
	.lines = LIST("100.00% 0.00% [.] main*", "9 main;relay (inlined);aside",
		      "5 main;other_enter;target", "3 main;first_enter;target", "2 main;target",
		      "1 main;ping;pong;ping;pong;ping;target", "25.00% 0.00% [.] other_enter*",
		      "5 other_enter;target"),
};

static const struct view folded = {
	.command = "report --stdio -q --no-children -s sym -g folded,0,callee,function,count",
	.lines = LIST("55.00% [.] target*", "5 target;other_enter;main;*",
		      "3 target;first_enter;main;*", "2 target;main;*",
		      "1 target;ping;pong;ping;pong;ping;main;*", "45.00% [.] aside*",
		      "9 aside;relay (inlined);main;*"),
};

static const struct view folded_by_address = {
	.command = "report --stdio -q --no-children -s comm -g folded,0,callee,address,percent",
	.among_others = true,
	.lines = LIST("45.00% aside shares.c:11;relay shares.c:14 (inlined);main shares.c:22;*",
		      "25.00% target shares.c:10;other_enter shares.c:15;main shares.c:21;*",
		      "15.00% target shares.c:10;first_enter shares.c:15;main shares.c:20;*"),
	.known_wrong = &(
		const struct
		view){ .tags = "unread",
		       .among_others = true,
		       .lines = LIST(
			       "45.00% aside shares.c:11;relay shares.c:14 (inlined);main shares.c:22;*",
			       "25.00% target shares.c:10;other_enter +*;main shares.c:21;*",
			       "15.00% target shares.c:10;first_enter +*;main shares.c:20;*") },
};

static const struct view folded_by_line = {
	.command = "report --stdio -q --no-children -s comm -G -g folded,0,srcline,period",
	.among_others = true,
	.lines = LIST("9 *;main shares.c:22;relay shares.c:14 (inlined);aside shares.c:11",
		      "5 *;main shares.c:21;*", "3 *;main shares.c:20;*",
		      "2 *;main shares.c:19;target shares.c:10",
		      "1 *;main shares.c:18;ping shares.c:12;pong shares.c:13;ping shares.c:12;*"),
};

static const struct view lines_no_inline = {
	.command =
		"report --stdio -q --no-children --no-inline -s sym -g folded,0,callee,address,count",
	.among_others = true,
	.lines = LIST("5 target shares.c:10;other_enter shares.c:15;main shares.c:21;*",
		      "9 aside shares.c:11;main shares.c:14;*"),
	.known_wrong =
		&(const struct view){
			.tags = "unread",
			.among_others = true,
			.lines = LIST("5 target shares.c:10;other_enter +*;main shares.c:21;*",
				      "9 aside shares.c:11;main shares.c:14;*") },
};

static const struct view lines_by_fp = {
	.command =
		"report --stdio -q --no-children --no-inline -s sym -g folded,0,callee,address,count",
	.among_others = true,
	.lines = LIST("1 target shares.c:10;*pong shares.c:13;ping shares.c:12;*"),
};

static const struct view graph = {
	.command = "report --stdio -q --no-children -s sym -g graph,0,callee,function,percent",
	.among_others = true,
	.lines = LIST("55.00% [.] target*", "|--25.00%--other_enter", "| main",
		      "|--15.00%--first_enter", "|--10.00%--main", "--5.00%--ping", "pong",
		      "45.00% [.] aside*", "---relay (inlined)", "main"),
};

static const struct view graph_of_callers = {
	.command = "report --stdio -q --no-children -s comm -g graph,12,caller,function,count",
	.among_others = true,
	.lines = LIST("main", "|--9--relay (inlined)", "| aside", "|--5--other_enter", "| target",
		      "*--3--first_enter", "*target"),
};

static const struct view flat = {
	.command = "report --stdio -q --no-children -s sym -g flat,0,caller,count",
	.among_others = true,
	.lines = LIST("5", "main", "other_enter", "target", "3", "first_enter", "9", "main",
		      "relay (inlined)", "aside"),
};

/* perf looks for a parent only in the kernel's chains. */
static const struct view parent = {
	.command = "report --stdio -q --no-children -g none -s parent -p ^pong$ -x",
	.lines = LIST("5.00% pong"),
};

static const struct view ignore_callees = {
	.command =
		"report --stdio -q --no-children -s sym -g folded,0,callee,count --ignore-callees ^pong$",
	.among_others = true,
	.lines = LIST("50.00% [.] target*", "5.00% [.] pong*", "1 pong;ping;main*"),
};

/* In fixtures/unnamed.c, main() calls target() through a function that has no symbol. */
static void hide_unresolved(struct test *t)
{
	const struct view shown = {
		.command = "report --stdio -q --no-children -s comm -g folded,0,callee,count",
		.among_others = true,
		.lines = LIST("1 target;0x*;main*"),
	};
	const struct view hidden = {
		.command = "report --stdio -q --no-children -U -s comm -g folded,0,callee,count",
		.among_others = true,
		.lines = LIST("1 target;main*"),
		.never = "0x",
	};
	const char *program = fixture_path(t, "unnamed");
	const struct workload workload = {
		.probes = PROBES(test_shared_function(t, program, "target")),
		.argv = LIST(program),
	};
	const struct observation *recorded = test_recording(t, &workload);

	expect_view(t, recorded, &shown);
	expect_view(t, recorded, &hidden);
}

static void configured(struct test *t)
{
	const struct view view = {
		.command = "report --stdio -q --no-children -s comm",
		.among_others = true,
		.lines = LIST(
			"45.00% *;main shares.c:22;relay shares.c:14 (inlined);aside shares.c:11"),
	};
	struct route route = *t->route;

	route.config = "[call-graph]\nprint-type = folded\norder = caller\nsort-key = address\n";
	expect_view(t, record_shares(t, &route), &view);
}

static void fractal(struct test *t)
{
	const char *command =
		"report --stdio -q --no-children -s sym -g fractal,20,callee,function";
	const struct view shares = {
		.command = command,
		.among_others = true,
		.lines = LIST("|--45.45%--other_enter", "| main", "|--27.27%--first_enter",
			      "| main", "--27.27%--[...]*"),
	};
	const struct observation *recorded = record_shares(t, t->route);

	expect_view(t, recorded, &shares);
	/* Text after the remainder is a finding of its own, which cannot hide a wrong share. */
	t->tags = "remainder";
	expect_view(t, recorded, &(struct view){ .command = command, .never = "[...] " });
}

static void llvm_addr2line(struct test *t)
{
	const struct view view = {
		.command =
			"report --stdio -q --no-children --addr2line=llvm-addr2line -s comm -g folded,0,callee,address,count",
		.among_others = true,
		.lines = LIST("9 aside shares.c:11;relay shares.c:14 (inlined);main shares.c:22;*",
			      "2 target shares.c:10;main shares.c:19;*"),
	};
	const char *tool = program_find(t->pool, "llvm-addr2line");
	struct route route = *t->route;
	const struct outcome *asked;

	if (!tool) {
		skip(t, "llvm-addr2line is not installed",
		     pool_printf(t->pool, "install %s", package_for(t->pool, "llvm")));
		return;
	}
	/* perf ends each question with a comma, and knows LLVM's tool by its echo. */
	asked = need_perf_release(t, "6.12") ?
			run_program(t, LIST(tool, "-a", "-e", fixture_path(t, "shares"), ",")) :
			NULL;
	if (!asked)
		return;
	t->tags = starts_with(asked->out, ",") ? NULL : "no-echo";
	route.back_end = "lines-addr2line";
	expect_view(t, record_shares(t, &route), &view);
}

const struct test_case cases[] = {
	{ "by-symbol", view_shares, &by_symbol, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "by-line", view_shares, &by_line, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "by-file", view_shares, &by_file, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "relative", view_shares, &relative, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "limited", view_shares, &limited, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "children", view_shares, &children, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "children-by-object", view_shares, &children_by_object, .routes = "script.dwarf",
	  IN_SHARES_BUILD },
	{ "children-by-line", view_shares, &children_by_line, .routes = "script.dwarf",
	  IN_SHARES_BUILD },
	{ "self-by-line", view_shares, &self_by_line, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "children-chains", view_shares, &children_chains, .routes = "script.dwarf",
	  IN_SHARES_BUILD },
	{ "folded", view_shares, &folded, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "folded-by-address", view_shares, &folded_by_address, .routes = "script.dwarf",
	  IN_SHARES_BUILD },
	{ "folded-by-line", view_shares, &folded_by_line, .routes = "script.dwarf",
	  IN_SHARES_BUILD },
	{ "lines-no-inline", view_shares, &lines_no_inline, .routes = "script.dwarf",
	  IN_SHARES_BUILD },
	{ "lines-by-fp", view_shares, &lines_by_fp, .routes = "script.fp", IN_SHARES_BUILD },
	{ "hide-unresolved", hide_unresolved, .routes = "script.dwarf", IN_SHARES_BUILD,
	  .batch = "unnamed" },
	{ "configured", configured, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "graph", view_shares, &graph, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "graph-of-callers", view_shares, &graph_of_callers, .routes = "script.dwarf",
	  IN_SHARES_BUILD },
	{ "fractal", fractal, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "flat", view_shares, &flat, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "llvm-addr2line", llvm_addr2line, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "parent", view_shares, &parent, .routes = "script.fp", IN_SHARES_BUILD },
	{ "ignore-callees", view_shares, &ignore_callees, .routes = "script.fp", IN_SHARES_BUILD },
	{},
};
