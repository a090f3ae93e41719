// SPDX-License-Identifier: GPL-2.0
/*
 * "perf probe -k vmlinux -s SOURCES -D POINT", for a kernel that is not running, gives each probe
 * as a symbol of that file and an offset, where the DWARF says, and a global variable by its name.
 * fixtures/vmlinux.c stands in for the kernel.
 *
 * EVENTS() is all that -D prints, or else all that kprobe_events then has of the file.
 */
#include <string.h>

#include "probetest.h"

static const struct probe_session *kernel(struct test *t)
{
	return need_fixture(t, "vmlinux") && must(t, !hide_kernel_symbols(t)) ?
		       probe_fixture(t, "vmlinux") :
		       NULL;
}

static void placed(struct test *t)
{
	expect_locations_in(kernel(t), t->data);
}

/* The compiler gives the symbol of the static variable a suffix. */
static void globals(struct test *t)
{
	const char *request = "schedule:6 switches queue.tail queue.slots[3] queue.total[1] "
			      "current_queue->tail name=queue.name:string banner=banner:string";
	const char *arguments = "switches=@switches*+0:s16 tail=@queue+4:s32 slots=@queue+14:*16 "
				"total=+8(@queue+16):s64 tail=+4(@current_queue+0):s32 "
				"name=@queue+24:string banner=+0(@banner+0):string";

	expect_events(
		kernel(t), LIST("-D", request),
		EVENTS({ "probe:schedule_L6", .at = LIST("schedule:6"), .arguments = arguments }));
}

/* "--externs -V" shows these, and by default holds back what exports leave behind. */
static void externs(struct test *t)
{
	expect_variables(
		kernel(t), LIST("schedule:6"),
		(struct vars_options){ .externs = true,
				       .passes = LIST("cpu", "switches", "parameter", "queue",
						      "current_queue", "banner", "ticks") });
}

/* Rewrites each line KEY.EVENT.probe = 'PROBE', 'PROBE' as definitions. */
static void bootconfig(struct test *t)
{
	static const char key[] = "ftrace.event.kprobes.";
	const struct probe_session *s = kernel(t);
	const struct outcome *outcome = perf_probe(
		s, LIST("--bootconfig", "-D", "tick", "-D", "named=schedule:6 queue.tail $stack"));
	struct text definitions = { .pool = t->pool };
	struct strings lines;

	if (!perf_succeeded(t, outcome, "perf probe --bootconfig"))
		return;
	lines = split(t->pool, outcome->out, "\n");
	for (size_t i = 0; i < lines.count; i++) {
		const struct strings parts = split(t->pool, lines.items[i], "'");
		const char *event = parts.items[0] + strlen(key);

		if (!check_as(t,
			      wildcard_match("ftrace.event.kprobes.*.probe = '*'", lines.items[i]),
			      "perf.output", "--bootconfig prints %s", lines.items[i]))
			return;
		for (size_t j = 1; j < parts.count; j += 2) {
			text_printf(&definitions, "p:probe/%.*s %s\n", (int)strcspn(event, "."),
				    event, parts.items[j]);
			check_as(t, j == 1 || equal(parts.items[j - 1], ", "), "perf.output",
				 "--bootconfig prints %s", lines.items[i]);
		}
	}
	check_printed(s, outcome, text_string(&definitions),
		      EVENTS({ "probe:tick*", .at = LIST("tick") },
			     { "probe:named", .at = LIST("schedule:6"),
			       .arguments = "tail=@queue+4:s32 $stack" }));
}

const struct test_case cases[] = {
	{ "points", placed,
	  LIST("schedule", "schedule:6", "tick", "tick:3", "enqueue", "enqueue:3"),
	  .needs = NEED_PERF_DWARF, .in_build = "gcc-O2-gold-nopie" },
	{ "init", placed, LIST("start_kernel", "start_kernel:3"), .needs = NEED_PERF_DWARF,
	  .in_build = "gcc-O2-gold-nopie" },
	{ "globals", globals, .needs = NEED_PERF_DWARF, .in_build = "gcc-O2-gold-nopie" },
	{ "externs", externs, .needs = NEED_PERF_DWARF, .in_build = "gcc-O2-gold-nopie" },
	{ "bootconfig", bootconfig, .needs = NEED_PERF_DWARF, .in_build = "gcc-O2-gold-nopie" },
	{},
};
