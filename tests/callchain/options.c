// SPDX-License-Identifier: GPL-2.0
/*
 * Every way to choose the unwinder and to limit the depth does what it says, in perf record, script
 * and trace, and in the kernel: options, event terms and ~/.perfconfig, at their boundaries and in
 * pairs.
 *
 * The two unwinders give different chains for the "inlined" shape, so using the wrong one shows.
 */
#include "probetest.h"

#define CONFIG "[call-graph]\nrecord-mode = dwarf\ndump-size = 16384\n"
#define OWN_FRAME "-F", "tid,event,ip,sym,symoff,dso"
#define RECORD(...) .source = SCRIPT, .options = LIST(__VA_ARGS__)
#define TRACING(...) .source = TRACE, .options = LIST(__VA_ARGS__)
#define NO_OPTIONS(from) .source = (from), .options = LIST(NULL)

static const struct route ways[] = {
	{ "native.fp.kernel-limit", NATIVE, .unwinder = FP },
	{ "native.dwarf.past-kernel-limit", NATIVE, .unwinder = DWARF },
	{ "native.dwarf.dump-4096", NATIVE, .unwinder = DWARF, .dump_size = 4096 },
	{ "native.dwarf.dump-65528", NATIVE, .unwinder = DWARF, .dump_size = 65528 },

	{ "script.fp.kernel-limit", SCRIPT, .unwinder = FP },
	{ "script.fp.g", RECORD("-g") },
	{ "script.fp.record-depth-3", RECORD("--call-graph", "fp,3"), .max_stack = 3 },
	{ "script.fp.defer", RECORD("--call-graph", "fp,defer"), .since = "7.2",
	  .tags = "deferred" },
	{ "script.fp.user-callchains", RECORD("-g", "--user-callchains") },
	{ "script.fp.term", NO_OPTIONS(SCRIPT), .terms = "call-graph=fp" },
	{ "script.fp.term-over-option", RECORD("--call-graph", "dwarf"), .terms = "call-graph=fp",
	  .tags = "fp-term-after-dwarf" },
	{ "script.fp.term-max-stack-1", RECORD("-g"), .term_max_stack = 1 },
	{ "script.fp.term-max-stack-3", NO_OPTIONS(SCRIPT), .term_max_stack = 3 },
	{ "script.fp.term-max-stack-126", RECORD("-g"), .term_max_stack = 126 },

	{ "script.fp.term-none", RECORD("-g"), .terms = "call-graph=no",
	  .script_options = LIST(OWN_FRAME), .max_stack = 1 },
	{ "script.fp.hidden", SCRIPT, .script_options = LIST(OWN_FRAME, "-G"), .max_stack = 1 },

	{ "script.dwarf.defaults", SCRIPT, .unwinder = DWARF },
	{ "script.dwarf.no-inline", SCRIPT, .unwinder = DWARF, .no_inline = true },
	{ "script.dwarf.inline", SCRIPT, .unwinder = DWARF, .script_options = LIST("--inline") },
	{ "script.dwarf.dump-4096", SCRIPT, .unwinder = DWARF, .dump_size = 4096 },
	{ "script.dwarf.dump-rounded", RECORD("--call-graph", "dwarf,4089"), .unwinder = DWARF,
	  .dump_size = 4096 },
	{ "script.dwarf.per-thread", RECORD("--call-graph", "dwarf", "--per-thread"),
	  .unwinder = DWARF },
	{ "script.dwarf.dump-65528", SCRIPT, .unwinder = DWARF, .dump_size = 65528 },
	{ "script.dwarf.past-kernel-limit", SCRIPT, .unwinder = DWARF, .max_stack = 300,
	  .dump_size = 65528 },
	{ "script.dwarf.term", NO_OPTIONS(SCRIPT), .unwinder = DWARF, .terms = "call-graph=dwarf" },
	{ "script.dwarf.term-over-option", RECORD("-g"), .unwinder = DWARF, .dump_size = 16384,
	  .terms = "call-graph=dwarf,stack-size=16384" },
	{ "script.dwarf.config", RECORD("-g"), .unwinder = DWARF, .dump_size = 16384,
	  .config = CONFIG, .tags = "dwarf-by-config" },
	{ "script.dwarf.config-with-data", RECORD("-g", "-d"), .unwinder = DWARF,
	  .dump_size = 16384, .config = CONFIG },

	{ "trace.fp.kernel-limit", TRACE, .unwinder = FP },
	{ "trace.fp.max-stack-1", TRACE, .unwinder = FP, .max_stack = 1 },
	{ "trace.fp.max-stack-3", TRACE, .unwinder = FP, .max_stack = 3 },
	{ "trace.fp.min-stack-3",
	  TRACING("--call-graph", "fp", "--min-stack", "3", "--max-stack", "3"), .max_stack = 3 },
	{ "trace.fp.term", NO_OPTIONS(TRACE), .terms = "call-graph=fp" },
	{ "trace.fp.term-max-stack-3", NO_OPTIONS(TRACE), .term_max_stack = 3 },
	{ "trace.fp.term-over-option", TRACING("--call-graph", "fp", "--max-stack", "2"),
	  .term_max_stack = 4 },

	{ "trace.dwarf.defaults", TRACE, .unwinder = DWARF },
	{ "trace.dwarf.max-stack-1", TRACE, .unwinder = DWARF, .max_stack = 1 },
	{ "trace.dwarf.max-stack-2", TRACE, .unwinder = DWARF, .max_stack = 2 },
	{ "trace.dwarf.max-stack-alone", TRACING("--max-stack", "4"), .unwinder = DWARF,
	  .max_stack = 4 },
	{ "trace.dwarf.dump-16384", TRACE, .unwinder = DWARF, .dump_size = 16384 },
	{ "trace.dwarf.term", NO_OPTIONS(TRACE), .unwinder = DWARF, .terms = "call-graph=dwarf",
	  .term_max_stack = 3 },
};

/* perf must add the program counter and the stack pointer. The name is x86-64's. */
static const struct route few_registers = { "script.dwarf.user-regs",
					    RECORD("--call-graph", "dwarf", "--user-regs=bp"),
					    .unwinder = DWARF };

static void chains_obey(struct test *t)
{
	/* Deeper than the kernel's limit, and wider than a usual stack dump. */
	const char *const *argv = LIST(fixture_path(t, "chain"), "inlined", "deep", "wide");

	if (t->route->back_end)
		prefer_back_end(t, t->route->back_end);
	expect_scene(t, &(struct scene){ .argv = argv, .shape = "*" });
}

static void add(struct suite *suite, struct route route)
{
	const struct test_case c = {
		.run = chains_obey,
		.needs = route_needs(&route) | NEED_OWN_DEBUG_FILES,
		.batch = route_of(route.source, route.unwinder)->name,
		.build = suite_build(suite, "gcc-O2-fp"),
		.route = route_keep(suite, route),
	};

	add_case(suite, c, "%s", route.name);
}

void generate_cases(struct suite *suite)
{
	/* The shortest chain has 5 to 7 frames, depending on the unwinder and on libc. */
	static const uint16_t limits[] = { 1, 2, 4, 5, 6, 7, 8, 126 };

	for (size_t i = 0; i < ARRAY_SIZE(ways); i++)
		add(suite, ways[i]);
	if (arch_host() == &arch_x86_64)
		add(suite, few_registers);
	for (enum source tool = SCRIPT; tool <= TRACE; tool++)
		for (const struct route *route = option_pairs(suite_pool(suite), tool); route->name;
		     route++)
			add(suite, *route);
	/* These are cheap: the recorder is quick, and one perf record serves every perf script. */
	for (const struct route *route = routes; route->source != TRACE; route++) {
		for (size_t i = 0; i < ARRAY_SIZE(limits); i++) {
			struct route limited = *route;

			limited.max_stack = limits[i];
			limited.name = pool_printf(suite_pool(suite), "%s.max-stack-%u",
						   route->name, limits[i]);
			add(suite, limited);
			if (route->source != SCRIPT || route->unwinder != DWARF || limits[i] > 4)
				continue;
			limited.back_end = "unwind-libunwind";
			limited.name = pool_printf(suite_pool(suite), "%s-libunwind", limited.name);
			add(suite, limited);
		}
	}
}
