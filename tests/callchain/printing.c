// SPDX-License-Identifier: GPL-2.0
/*
 * Under their fields and filters, perf script and perf trace print the samples, chains and lines
 * that fixtures/shares.c has by its source.
 */
#include <inttypes.h>

#include "callchain/shares.h"
#include "probetest.h"

/* Only one chain is that deep, however many frames the C library adds. */
static void min_stack(struct test *t)
{
	const struct workload workload = { .probes = PROBES(probe_shares(t)),
					   LIST(fixture_path(t, "shares")) };
	const struct observation *seen;

	test_route(t)->options =
		LIST("--call-graph", "dwarf", "--min-stack", "8", "--max-stack", "16");
	seen = observe(t, t->route, &workload);
	if (seen && expect_sample_count(t, t->route, seen->count, 1))
		expect_frames(t, t->route,
			      LIST("target", "ping", "pong", "ping", "pong", "ping", "main"), true,
			      &seen->samples->chain);
}

/* In that mode the stream itself has to carry what a file has in its header. */
static void through_pipe(struct test *t)
{
	const char *const launcher[] = { fixture_path(t, "launch"), "pipe", "stream", NULL };

	test_route(t)->launcher = pool_copy(t->pool, launcher, sizeof(launcher));
	expect_shares(t);
}

static void file_offset(struct test *t)
{
	struct object *program = test_object(t, fixture_path(t, "shares"));
	struct shares_view shares = { .since = "6.12" };
	struct sites sites = { 0 };

	if (!program || !must(t, !sites_add_function(t->pool, &sites, program, "aside")))
		return;
	shares.view =
		(struct view){ .args = LIST("script", "-F", "ip,sym,dso,dsoff"),
			       .lines = LIST(pool_printf(t->pool, "* aside (*/shares+%#" PRIx64 ")",
							 sites.items->offset)),
			       .among_others = true };
	expect_shares_view(t, &shares);
}

#define HERE(route) NEED_OWN_DEBUG_FILES, .routes = (route), .in_build = "gcc-O0-nopie-dwarf4"
#define FIELDS(...) LIST("script", "-F", __VA_ARGS__)
#define THREE(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define NINE(...) THREE(THREE(__VA_ARGS__))

const struct test_case cases[] = {
	ROW("source-code", SOME(FIELDS("ip,sym,srccode", "-G"), "* target", "|10 of target",
				"* aside", "|11 of aside")),
	ROW("line-of-sample", SOME(FIELDS("ip,sym,srcline", "-G"), "* target", "shares.c:10",
				   "* aside", "shares.c:11")),
	ROW("lines-no-inline",
	    SOME(FIELDS("ip,sym,srcline", "--no-inline"), "* ping", "shares.c:12", "* first_enter",
		 "shares.c:15", "* main", "shares.c:20", "* aside", "shares.c:11", "* main",
		 "shares.c:14")),
	/* It finds no line for some frames below main(), which must not stop it for later samples.
	 */
	ROW("lines-libdw",
	    SOME(FIELDS("ip,sym,srcline", "--no-inline"), "* first_enter", "* main", "shares.c:20",
		 "* aside", "shares.c:11"),
	    .back_end = "lines-libdw"),
	/* It adds a discriminator to a line in a loop. */
	ROW("lines-addr2line",
	    SOME(FIELDS("ip,sym,srcline"), "* main", "shares.c:19", "* relay",
		 "shares.c:14 (inlined)", "* main", "shares.c:22"),
	    .back_end = "lines-addr2line"),
	ROW("full-path",
	    SOME(FIELDS("ip,sym,srcline", "--full-source-path"), "* relay",
		 "/proc/self/cwd/shares.c:14 (inlined)", "* main", "/proc/self/cwd/shares.c:22")),
	ROW("one-symbol", ONLY(FIELDS("ip,sym", "--symbols", "aside", "-G"), NINE("* aside"))),
	ROW("stop", ONLY(FIELDS("ip,sym", "--symbols", "aside", "--stop-bt", "main"),
			 NINE("* aside", "* relay (inlined)", "* main"))),
	ROW("fields-by-type", SOME(FIELDS("trace:event,period,ip,sym", "-F", "+dso"),
				   "1 *:both:", "* target (*/shares)", "* ping (*/shares)")),
	ROW("beside-flat-event",
	    SOME(LIST("script"), "*:first: *", (NEXT "*:both: *"), "* target+* (*/shares)",
		 "* ping+* (*/shares)", "* pong+* (*/shares)"),
	    .main_terms = "call-graph=no"),
	/* The options test has the first event's own chain. */
	ROW("beside-other-unwinder",
	    SOME(FIELDS("event,ip,sym"), "*:first:", "*:both:", "* aside", "* relay (inlined)",
		 "* main"),
	    .main_terms = "call-graph=fp"),
	ROW("overwrite", SOME(FIELDS("ip,sym"), "* target", "* ping", NINE("* relay (inlined)")),
	    .options = LIST("--overwrite")),
	ROW("threads", SOME(FIELDS("ip,sym"), "* target", "* ping", NINE("* relay (inlined)")),
	    .options = LIST("--threads")),
	{ "pipe", through_pipe,
	  &(const struct shares_view){ SOME(FIELDS("comm,event,trace,ip,sym,symoff,dso", "-i", "-"),
					    "shares *:both: (*)", "* target+* (*/shares)",
					    "* ping+* (*/shares)", NINE("* relay+* (inlined)")),
				       .options = LIST("-o", "-") },
	  HERE("script.dwarf") },
	{ "file-offset", file_offset, NULL, HERE("script.dwarf") },
	{ "min-stack", min_stack, NULL, HERE("trace.dwarf") },
	{},
};
