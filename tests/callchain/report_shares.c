// SPDX-License-Identifier: GPL-2.0
/*
 * Under each way to sort, sum up and filter a recording, perf report gives the shares, chains and
 * lines that fixtures/shares.c has by its source.
 */
#include "callchain/shares.h"
#include "probetest.h"

/* perf ends each question with a comma, and knows LLVM's tool by its echo. */
static void by_llvm_addr2line(struct test *t)
{
	const char *tool = program_find(t->pool, "llvm-addr2line");
	const struct outcome *asked =
		tool ? run_program(t, LIST(tool, "-a", "-e", fixture_path(t, "shares"), ",")) :
		       NULL;

	if (!tool)
		skip(t, "llvm-addr2line is not installed", "install llvm");
	if (!asked)
		return;
	test_route(t)->tags = starts_with(asked->out, ",") ? NULL : "no-echo";
	expect_shares(t);
}

/* What follows the remainder is a finding of its own, which cannot hide a wrong share. */
static void remainder_is_plain(struct test *t)
{
	struct shares_view plain = *(const struct shares_view *)t->data;

	expect_shares(t);
	plain.view.lines = LIST(NULL);
	plain.view.never = "[...] ";
	test_route(t)->tags = "remainder";
	expect_shares_view(t, &plain);
}

#define REPORT(...) LIST("report", "--stdio", "-q", __VA_ARGS__)
#define SELF(...) REPORT("--no-children", __VA_ARGS__)
#define SELF_BY(...) SELF("-g", "none", "-s", __VA_ARGS__)
#define CHILDREN_BY(...) REPORT("--children", "-g", "none", "-s", __VA_ARGS__)

const struct test_case cases[] = {
	ROW("by-symbol",
	    ONLY(SELF_BY("sym", "-n"), "55.00% 11 [.] target*", "45.00% 9 [.] aside*")),
	ROW("by-line", ONLY(SELF_BY("srcline"), "55.00% shares.c:10", "45.00% shares.c:11")),
	ROW("by-file",
	    ONLY(SELF_BY("srcfile,sym", "--symbols", "aside,main"), "45.00% shares.c [.] aside*")),
	ROW("relative",
	    ONLY(SELF_BY("comm,sym", "--symbols", "aside,main", "--percentage", "relative"),
		 "100.00% shares [.] aside*")),
	ROW("limited", ONLY(SELF_BY("sym", "--percent-limit", "50"), "55.00% [.] target*")),
	ROW("children", SOME(CHILDREN_BY("sym"), "100.00% 0.00% [.] main*",
			     "55.00% 55.00% [.] target*", "45.00% 0.00% [.] relay (inlined)*",
			     "25.00% 0.00% [.] other_enter*", "15.00% 0.00% [.] first_enter*",
			     "5.00% 0.00% [.] ping*", "5.00% 0.00% [.] pong*")),
	ROW("children-by-object",
	    SOME(CHILDREN_BY("dso"), "100.00% 100.00% shares", "25.00% 0.00% libother_caller.so",
		 "15.00% 0.00% libfirst_caller.so")),
	ROW("children-by-line",
	    SOME(CHILDREN_BY("srcline"), "45.00% 0.00% shares.c:22", "25.00% 0.00% shares.c:21",
		 "10.00% 0.00% shares.c:19", "5.00% 0.00% shares.c:18")),
	ROW("self-by-line", SOME(CHILDREN_BY("srcline"), "55.00% 55.00% shares.c:10")),
	/* With --children, chains go from the caller by default, and start at the entry. */
	ROW("children-chains", SOME(REPORT("--children", "-s", "sym", "-g", "folded,0,count"),
				    "100.00% 0.00% [.] main*", "9 main;relay (inlined);aside",
				    "5 main;other_enter;target", "3 main;first_enter;target",
				    "2 main;target", "1 main;ping;pong;ping;pong;ping;target",
				    "25.00% 0.00% [.] other_enter*", "5 other_enter;target")),
	ROW("folded",
	    ONLY(SELF("-s", "sym", "-g", "folded,0,callee,function,count"), "55.00% [.] target*",
		 "5 target;other_enter;main;*", "3 target;first_enter;main;*", "2 target;main;*",
		 "1 target;ping;pong;ping;pong;ping;main;*", "45.00% [.] aside*",
		 "9 aside;relay (inlined);main;*")),
	ROW("folded-by-address",
	    SOME(SELF("-s", "comm", "-g", "folded,0,callee,address,percent"),
		 "45.00% aside shares.c:11;relay shares.c:14 (inlined);main shares.c:22;*",
		 "25.00% target shares.c:10;other_enter shares.c:15;main shares.c:21;*",
		 "15.00% target shares.c:10;first_enter shares.c:15;main shares.c:20;*")),
	ROW("folded-by-line",
	    SOME(SELF("-s", "comm", "-G", "-g", "folded,0,srcline,period"),
		 "9 *;main shares.c:22;relay shares.c:14 (inlined);aside shares.c:11",
		 "5 *;main shares.c:21;*", "3 *;main shares.c:20;*",
		 "2 *;main shares.c:19;target shares.c:10",
		 "1 *;main shares.c:18;ping shares.c:12;pong shares.c:13;ping shares.c:12;*")),
	ROW("lines-no-inline",
	    SOME(SELF("--no-inline", "-s", "sym", "-g", "folded,0,callee,address,count"),
		 "5 target shares.c:10;other_enter shares.c:15;main shares.c:21;*",
		 "9 aside shares.c:11;main shares.c:14;*")),
	{ "lines-by-fp",
	  SHARES("script.fp",
		 SOME(SELF("--no-inline", "-s", "sym", "-g", "folded,0,callee,address,count"),
		      "1 target shares.c:10;*pong shares.c:13;ping shares.c:12;*")) },
	/* Without its debug file, the C library has frames with no name. */
	ROW("hide-unresolved", .view = { SELF("-U", "-s", "comm", "-g", "folded,0,callee,count"),
					 LIST("9 aside;*", "2 target;main;*"), true, "0x" }),
	ROW("configured",
	    SOME(SELF("-s", "comm"),
		 "45.00% *;main shares.c:22;relay shares.c:14 (inlined);aside shares.c:11"),
	    .config = "[call-graph]\nprint-type = folded\norder = caller\nsort-key = address\n"),
	ROW("graph",
	    SOME(SELF("-s", "sym", "-g", "graph,0,callee,function,percent"), "55.00% [.] target*",
		 "|--25.00%--other_enter", "| main", "|--15.00%--first_enter", "|--10.00%--main",
		 "--5.00%--ping", "pong", "45.00% [.] aside*", "---relay (inlined)", "main")),
	ROW("graph-of-callers",
	    SOME(SELF("-s", "comm", "-g", "graph,12,caller,function,count"), "main",
		 "|--9--relay (inlined)", "| aside", "|--5--other_enter", "| target",
		 "*--3--first_enter", "*target")),
	{ "fractal", remainder_is_plain,
	  &(const struct shares_view){ SOME(SELF("-s", "sym", "-g", "fractal,20,callee,function"),
					    "|--45.45%--other_enter", "|--27.27%--first_enter",
					    "--27.27%--[...]*") },
	  NEED_OWN_DEBUG_FILES, .routes = "script.dwarf", .in_build = "gcc-O0-nopie-dwarf4" },
	ROW("flat", SOME(SELF("-s", "sym", "-g", "flat,0,caller,count"), "5", "main", "other_enter",
			 "target", "3", "first_enter", "9", "main", "relay (inlined)", "aside")),
	{ "llvm-addr2line", by_llvm_addr2line,
	  &(const struct shares_view){
		  SOME(SELF("--addr2line=llvm-addr2line", "-s", "comm", "-g",
			    "folded,0,callee,address,count"),
		       "9 aside shares.c:11;relay shares.c:14 (inlined);main shares.c:22;*",
		       "2 target shares.c:10;main shares.c:19;*"),
		  .back_end = "lines-addr2line", .since = "6.12" },
	  NEED_OWN_DEBUG_FILES, .routes = "script.dwarf", .in_build = "gcc-O0-nopie-dwarf4" },
	/* perf looks for a parent only in the kernel's chains. */
	{ "parent",
	  SHARES("script.fp", ONLY(SELF_BY("parent", "-p", "^pong$", "-x"), "5.00% pong")) },
	{ "ignore-callees",
	  SHARES("script.fp", SOME(SELF("-s", "sym", "-g", "folded,0,callee,count",
					"--ignore-callees", "^pong$"),
				   "50.00% [.] target*", "5.00% [.] pong*", "1 pong;ping;main*")) },
	{},
};
