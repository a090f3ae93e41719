// SPDX-License-Identifier: GPL-2.0
/*
 * Under their fields and filters, perf script and perf trace print the samples, chains and lines
 * that fixtures/shares.c has by its source.
 *
 *	perf record --call-graph dwarf -e PROBE shares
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
 * print no others, unless the view says .among_others.
 */
#include <inttypes.h>
#include <string.h>

#include "probetest.h"
#include "shares.h"

/* @before, and then @each once for each of the nine hits of aside(). */
static const char *const *nine_times(struct test *t, const char *const *before,
				     const char *const *each)
{
	struct strings lines = { .pool = t->pool };

	strings_extend(&lines, before);
	for (int i = 0; i < 9; i++)
		strings_extend(&lines, each);
	return lines.items;
}

/* The fixture's DWARF names a source in the current folder, so the case writes one there. */
static void source_code(struct test *t)
{
	const struct view view = {
		.command = "script -F ip,sym,srccode -G",
		.among_others = true,
		.lines = LIST("* target", "|10 of target", "* aside", "|11 of aside"),
	};
	const struct observation *recorded = record_shares(t, t->route);

	if (recorded && test_write(t, pool_printf(t->pool, "%s/shares.c", recorded->perf->dir),
				   "1\n2\n3\n4\n5\n6\n7\n8\n9\nof target\nof aside\n"))
		expect_view(t, recorded, &view);
}

static const struct view line_of_sample = {
	.command = "script -F ip,sym,srcline -G",
	.among_others = true,
	.lines = LIST("* target", "shares.c:10", "* aside", "shares.c:11"),
};

static const struct view lines_no_inline = {
	.command = "script -F ip,sym,srcline --no-inline",
	.among_others = true,
	.lines = LIST("* ping", "shares.c:12", "* first_enter", "shares.c:15", "* main",
		      "shares.c:20", "* aside", "shares.c:11", "* main", "shares.c:14"),
	.known_wrong = &(const struct view){ .tags = "unread",
					     .among_others = true,
					     .lines = LIST("* ping", "shares.c:12", "* first_enter",
							   "libfirst_caller.so[*]", "* main",
							   "shares.c:20", "* aside", "shares.c:11",
							   "* main", "shares.c:14") },
};

static const struct view full_path = {
	.command = "script -F ip,sym,srcline --full-source-path",
	.among_others = true,
	.lines = LIST("* relay", "/proc/self/cwd/shares.c:14 (inlined)", "* main",
		      "/proc/self/cwd/shares.c:22"),
};

/* The event's name as perf prints it, between two globs. Which event it is depends on the run. */
static const char *event_line(struct test *t, const char *before, const char *after)
{
	const struct probe *probe = probe_shares(t);

	return pool_printf(t->pool, "%s*%s:%s", before, probe ? strchr(probe->event, ':') : "",
			   after);
}

static void fields_by_type(struct test *t)
{
	const struct view view = {
		.command = "script -F trace:event,period,ip,sym -F +dso",
		.among_others = true,
		.lines = LIST(event_line(t, "1 ", ""), "* target (*/shares)", "* ping (*/shares)"),
	};

	expect_view(t, record_shares(t, t->route), &view);
}

/* By our own unwinder. On ppc64le _start has no frame, and perf stops at a signed address. */
static bool reaches_start(struct test *t)
{
	const struct workload workload = { .probes = PROBES(probe_shares(t)),
					   .argv = LIST(fixture_path(t, "shares")) };
	const struct recording *ours = test_record(t, &workload, 0, 0);
	const struct stack *stack = ours ? &ours->hits[0].dwarf : NULL;

	return stack && stack->count && !stack_has_signed_return(stack, stack->count) &&
	       equal(stack_symbolise(t->pool, stack, false).frames[stack->count - 1].symbol,
		     "_start");
}

/* libdw finds no line for _start, which must not stop it for the later samples. */
static void lines_libdw(struct test *t)
{
	const struct view view = {
		.command = "script -F ip,sym,srcline --no-inline",
		.among_others = true,
		.lines = LIST(reaches_start(t) ? "* _start" : "* main", "* first_enter", "* main",
			      "shares.c:20", "* aside", "shares.c:11"),
	};
	struct route route = *t->route;

	route.back_end = "lines-libdw";
	if (!equal(*view.lines, "* _start"))
		explain(t, "no chain gets to _start here, so no frame lacks a line");
	expect_view(t, record_shares(t, &route), &view);
}

/* addr2line adds a discriminator to a line in a loop, which perf must leave out. */
static void lines_addr2line(struct test *t)
{
	const struct view view = {
		.command = "script -F ip,sym,srcline",
		.among_others = true,
		.lines = LIST("* main", "shares.c:19", "* relay", "shares.c:14 (inlined)", "* main",
			      "shares.c:22"),
	};
	struct route route = *t->route;

	route.back_end = "lines-addr2line";
	expect_view(t, record_shares(t, &route), &view);
}

static void one_symbol(struct test *t)
{
	const struct view view = {
		.command = "script -F ip,sym --symbols aside -G",
		.lines = nine_times(t, NULL, LIST("* aside")),
	};

	expect_view(t, record_shares(t, t->route), &view);
}

static void stop(struct test *t)
{
	const struct view view = {
		.command = "script -F ip,sym --symbols aside --stop-bt main",
		.lines = nine_times(t, NULL, LIST("* aside", "* relay (inlined)", "* main")),
	};

	expect_view(t, record_shares(t, t->route), &view);
}

/* Adds -e GROUP:first/@terms/, an event on main(). */
static const struct observation *record_with_first(struct test *t, const char *terms)
{
	const struct probe *first =
		test_probe_function(t, "first", fixture_path(t, "shares"), "main", false);
	struct route route = *t->route;

	if (!first)
		return NULL;
	route.options = LIST("--call-graph", "dwarf", "-e",
			     pool_printf(t->pool, "%s/%s/", first->event, terms));
	return record_shares(t, &route);
}

/* The first event has no frames, and the other still has its chain. */
static void beside_flat_event(struct test *t)
{
	const struct view view = {
		.command = "script",
		.among_others = true,
		.lines = LIST("*:first: *", event_line(t, "", " *"), "* target+0x* (*/shares)",
			      "* ping+0x* (*/shares)", "* pong+0x* (*/shares)"),
	};
	const struct observation *recorded = record_with_first(t, "call-graph=no");
	const struct outcome *script = run_on_recording(t, recorded, LIST("script"));
	const struct strings lines = split(t->pool, script ? script->out : "", "\n");

	expect_view(t, recorded, &view);
	for (size_t i = 0; i + 1 < lines.count; i++)
		if (strstr(lines.items[i], ":first: "))
			check_as(t, strstr(lines.items[i + 1], probe_shares(t)->event),
				 route_key(t, t->route, "frame.report"),
				 "perf script gives a frame to an event with call-graph=no\n%s",
				 lines.items[i + 1]);
}

/* The second event is still unwound with DWARF. options.c checks the first one's own chain. */
static void beside_other_unwinder(struct test *t)
{
	const struct view view = {
		.command = "script -F event,ip,sym",
		.among_others = true,
		.lines = LIST("*:first:", event_line(t, "", ""), "* aside", "* relay (inlined)",
			      "* main"),
	};

	expect_view(t, record_with_first(t, "call-graph=fp"), &view);
}

/* The case's data is one more option of perf record, which changes how it writes its file. */
static void recorded_with(struct test *t)
{
	const struct view view = {
		.command = "script -F ip,sym",
		.among_others = true,
		.lines = nine_times(t, LIST("* target", "* ping"), LIST("* relay (inlined)")),
	};
	struct route route = *t->route;

	route.options = LIST("--call-graph", "dwarf", t->data);
	expect_view(t, record_shares(t, &route), &view);
}

/* perf record -o - >stream; perf script -i - <stream. The stream must carry the file's header. */
static void through_pipe(struct test *t)
{
	const char *program = fixture_path(t, "shares");
	const struct symbol *target = test_function(t, test_object(t, program), "target");
	const struct perf *fresh = test_perf(t);
	struct route route = *t->route;
	const char *top;
	struct perf perf;

	if (!target || !fresh)
		return;
	/* The offset is 0, but on ppc64le, where calls enter a function past its start. */
	top = pool_printf(t->pool, "* target+0x%" PRIx64 " (*/shares)",
			  target->entry - target->address);
	perf = *fresh;
	perf.launcher = LIST(fixture_path(t, "launch"), "pipe", "stream");
	route.options = LIST("--call-graph", "dwarf", "-o", "-");

	const struct workload workload = { .probes = PROBES(probe_shares(t)),
					   .argv = LIST(program),
					   .perf = &perf };
	const struct view view = {
		.command = "script -F comm,event,trace,ip,sym,symoff,dso -i -",
		.among_others = true,
		.lines = nine_times(
			t, LIST(event_line(t, "shares ", " (*)"), top, "* ping+0x* (*/shares)"),
			LIST("* relay+0x* (inlined)")),
	};

	expect_view(t, record_by_route(t, &route, &workload), &view);
}

/* dsoff is where the probe is in the file. */
static void file_offset(struct test *t)
{
	struct sites aside = { 0 };
	const char *line;

	if (!need_perf_release(t, "6.12") ||
	    !test_add_sites(t, &aside, fixture_path(t, "shares"), "aside"))
		return;
	line = pool_printf(t->pool, "* aside (*/shares+%#" PRIx64 ")", aside.items[0].offset);
	expect_view(t, record_shares(t, t->route),
		    &(struct view){ .command = "script -F ip,sym,dso,dsoff",
				    .among_others = true,
				    .lines = LIST(line) });
}

/* perf trace shows one sample: only its chain is that deep, however many frames libc adds. */
static void min_stack(struct test *t)
{
	const struct workload workload = { .probes = PROBES(probe_shares(t)),
					   .argv = LIST(fixture_path(t, "shares")) };
	struct route route = *t->route;
	const struct observation *seen;

	route.options = LIST("--call-graph", "dwarf", "--min-stack", "8", "--max-stack", "16");
	seen = observe(t, &route, &workload);
	if (seen && expect_sample_count(t, &route, seen->count, 1))
		expect_frames(t, &route,
			      LIST("target", "ping", "pong", "ping", "pong", "ping", "main"), true,
			      &seen->samples[0].chain);
}

const struct test_case cases[] = {
	{ "source-code", source_code, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "line-of-sample", view_shares, &line_of_sample, .routes = "script.dwarf",
	  IN_SHARES_BUILD },
	{ "lines-no-inline", view_shares, &lines_no_inline, .routes = "script.dwarf",
	  IN_SHARES_BUILD },
	{ "lines-libdw", lines_libdw, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "lines-addr2line", lines_addr2line, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "full-path", view_shares, &full_path, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "one-symbol", one_symbol, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "stop", stop, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "fields-by-type", fields_by_type, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "beside-flat-event", beside_flat_event, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "beside-other-unwinder", beside_other_unwinder, .routes = "script.dwarf",
	  IN_SHARES_BUILD },
	{ "overwrite", recorded_with, "--overwrite", .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "threads", recorded_with, "--threads", .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "pipe", through_pipe, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "file-offset", file_offset, .routes = "script.dwarf", IN_SHARES_BUILD },
	{ "min-stack", min_stack, .routes = "trace.dwarf", IN_SHARES_BUILD },
	{},
};
