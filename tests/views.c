// SPDX-License-Identifier: GPL-2.0
/*
 * Under each way to sort, sum up, filter or print a recording, perf report and perf script give the
 * shares, chains and lines that fixtures/shares.c has by its source.
 */
#include "probetest.h"

static const struct probe *probe_both(struct test *t, const char *path)
{
	struct object *program = test_object(t, path);
	struct sites sites = { 0 };

	return program && must(t, !sites_add_function(t->pool, &sites, program, "target") &&
					  !sites_add_function(t->pool, &sites, program, "aside")) ?
		       test_probe(t, "both", &sites, false) :
		       NULL;
}

static void shown(struct test *t)
{
	const char *path = fixture_path(t, "shares");
	const struct perf_call *recorded =
		test_recording(t, &(struct workload){ PROBES(probe_both(t, path)), LIST(path) });

	if (recorded && test_write(t, pool_printf(t->pool, "%s/shares.c", recorded->perf->dir),
				   "1\n2\n3\n4\n5\n6\n7\n8\n9\nof target\nof aside\n"))
		expect_view(t, recorded, t->data);
}

/* An event without chains comes first. */
static void beside_flat_event(struct test *t)
{
	const struct probe *flat =
		test_probe_function(t, "flat", fixture_path(t, "shares"), "main", false);

	if (!flat)
		return;
	test_route(t)->options = LIST("--call-graph", "dwarf", "-e",
				      pool_printf(t->pool, "%s/call-graph=no/", flat->event));
	shown(t);
}

#define REPORT(...) LIST("report", "--stdio", "-q", __VA_ARGS__)
#define SELF(...) REPORT("--no-children", __VA_ARGS__)
#define SCRIPT_F(...) LIST("script", "-F", __VA_ARGS__)
#define ONLY(args, ...) shown, &(const struct view){ args, LIST(__VA_ARGS__), false }, HERE
#define SOME(args, ...) shown, &(const struct view){ args, LIST(__VA_ARGS__), true }, HERE
#define HERE NEED_OWN_DEBUG_FILES, .routes = "script.dwarf", .in_build = "gcc-O0-nopie-dwarf4"

const struct test_case cases[] = {
	{ "by-symbol", ONLY(SELF("-s", "sym", "-g", "none", "-n"), "55.00% 11 [.] target*",
			    "45.00% 9 [.] aside*") },
	{ "by-line",
	  ONLY(SELF("-s", "srcline", "-g", "none"), "55.00% shares.c:10", "45.00% shares.c:11") },
	{ "by-file", ONLY(SELF("-s", "srcfile,sym", "-g", "none", "--symbols", "aside,main"),
			  "45.00% shares.c [.] aside*") },
	{ "children",
	  SOME(REPORT("--children", "-s", "sym", "-g", "none"), "100.00% 0.00% [.] main*",
	       "55.00% 55.00% [.] target*", "45.00% 0.00% [.] relay (inlined)*",
	       "25.00% 0.00% [.] other_enter*", "15.00% 0.00% [.] first_enter*",
	       "5.00% 0.00% [.] ping*", "5.00% 0.00% [.] pong*") },
	{ "children-by-object",
	  SOME(REPORT("--children", "-s", "dso", "-g", "none"), "100.00% 100.00% shares",
	       "25.00% 0.00% libother_caller.so", "15.00% 0.00% libfirst_caller.so") },
	{ "children-by-line",
	  SOME(REPORT("--children", "-s", "srcline", "-g", "none"), "45.00% 0.00% shares.c:22",
	       "25.00% 0.00% shares.c:21", "10.00% 0.00% shares.c:19", "5.00% 0.00% shares.c:18") },
	{ "self-by-line",
	  SOME(REPORT("--children", "-s", "srcline", "-g", "none"), "55.00% 55.00% shares.c:10") },
	{ "folded",
	  ONLY(SELF("-s", "sym", "-g", "folded,0,callee,function,count"), "55.00% [.] target*",
	       "5 target;other_enter;main;*", "3 target;first_enter;main;*", "2 target;main;*",
	       "1 target;ping;pong;ping;pong;ping;main;*", "45.00% [.] aside*",
	       "9 aside;relay (inlined);main;*") },
	{ "folded-by-address",
	  ONLY(SELF("-s", "comm", "-g", "folded,0,callee,address,percent"), "100.00% shares",
	       "45.00% aside shares.c:11;relay shares.c:14 (inlined);main shares.c:22;*",
	       "25.00% target shares.c:10;other_enter shares.c:15;main shares.c:21;*",
	       "15.00% target shares.c:10;first_enter shares.c:15;main shares.c:20;*",
	       "10.00% target shares.c:10;main shares.c:19;*",
	       "5.00% target shares.c:10;ping shares.c:12;*") },
	{ "folded-by-line",
	  SOME(SELF("-s", "comm", "-G", "-g", "folded,0,srcline,count"),
	       "9 *;main shares.c:22;relay shares.c:14 (inlined);aside shares.c:11",
	       "5 *;main shares.c:21;*", "3 *;main shares.c:20;*",
	       "2 *;main shares.c:19;target shares.c:10",
	       "1 *;main shares.c:18;ping shares.c:12;pong shares.c:13;ping shares.c:12;*") },
	{ "graph",
	  SOME(SELF("-s", "sym", "-g", "graph,0,callee,function,percent"), "55.00% [.] target*",
	       "|--25.00%--other_enter", "| main", "|--15.00%--first_enter", "|--10.00%--main",
	       "--5.00%--ping", "pong", "45.00% [.] aside*", "---relay (inlined)", "main") },
	{ "fractal", SOME(SELF("-s", "sym", "-g", "fractal,20,callee,function"),
			  "|--45.45%--other_enter", "|--27.27%--first_enter", "--27.27%--[...]") },
	{ "flat", SOME(SELF("-s", "sym", "-g", "flat,0,caller,count"), "5", "main", "other_enter",
		       "target", "3", "first_enter", "9", "main", "relay (inlined)", "aside") },
	{ "source-code", SOME(SCRIPT_F("ip,sym,srccode", "-G"), "* target", "|10 of target",
			      "* aside", "|11 of aside") },
	{ "line-of-sample", SOME(SCRIPT_F("ip,sym,srcline", "-G"), "* target", "shares.c:10",
				 "* aside", "shares.c:11") },
	{ "lines-no-inline",
	  SOME(SCRIPT_F("ip,sym,srcline", "--no-inline"), "* ping", "shares.c:12", "* first_enter",
	       "shares.c:15", "* main", "shares.c:20", "* aside", "shares.c:11", "* main",
	       "shares.c:14") },
	{ "full-path",
	  SOME(SCRIPT_F("ip,sym,srcline", "--full-source-path"), "* relay",
	       "/proc/self/cwd/shares.c:14 (inlined)", "* main", "/proc/self/cwd/shares.c:22") },
	{ "one-symbol",
	  ONLY(SCRIPT_F("ip,sym", "--symbols", "aside", "-G"), "* aside", "* aside", "* aside",
	       "* aside", "* aside", "* aside", "* aside", "* aside", "* aside") },
	{ "beside-flat-event", beside_flat_event,
	  &(const struct view){ LIST("script"),
				LIST("*:flat: *", "*:both: *", "* target+* (*/shares)",
				     "* ping+* (*/shares)", "* pong+* (*/shares)"),
				true },
	  HERE },
	{},
};
