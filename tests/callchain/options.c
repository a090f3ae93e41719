// SPDX-License-Identifier: GPL-2.0
/*
 * Every way to choose the unwinder and to limit the depth does what it says, in perf record, script
 * and trace, and in the kernel: options, event terms and ~/.perfconfig, at their boundaries here
 * and in pairs in option_pairs.c. A row runs one of
 *
 *	perf record RECORD -e PROBE/TERMS/ chain inlined deep wide; perf script SCRIPT
 *	perf trace --no-syscalls TRACE -e PROBE/TERMS/ chain inlined deep wide
 *
 * The fixture prints the return addresses of its three calls. The chains must have just those, as
 * the unwinder in .gives finds them and as far as .expect says. The two unwinders differ on
 * "inlined", "deep" is deeper than the kernel's limit, and "wide" is wider than a usual stack dump.
 */
#include <sys/param.h>

#include "option_pairs.h"
#include "probetest.h"

static const char dwarf_16384[] = "[call-graph]\nrecord-mode = dwarf\ndump-size = 16384\n";

static const struct option_case singles[] = {
	{ "script.fp.kernel-limit", .record = "--call-graph fp", .gives = FP },
	{ "script.fp.g", .record = "-g", .gives = FP },
	{ "script.fp.record-depth-3", .record = "--call-graph fp,3", .gives = FP, .expect.depth = 3,
	  .expect.cut_by_kernel = true },
	{ "script.fp.user-callchains", .record = "-g --user-callchains", .gives = FP },
	{ "script.fp.term", .record = "", .terms = "call-graph=fp", .gives = FP },
	{ "script.fp.term-over-option", .record = "--call-graph dwarf", .terms = "call-graph=fp",
	  .gives = FP, .tags = "term-over-dwarf" },
	{ "script.fp.term-max-stack-1", .record = "-g", .terms = "max-stack=1", .gives = FP,
	  .expect.depth = 1, .expect.cut_by_kernel = true },
	{ "script.fp.term-max-stack-3", .record = "", .terms = "max-stack=3", .gives = FP,
	  .expect.depth = 3, .expect.cut_by_kernel = true },
	/* These two leave only the sample's own address. */
	{ "script.fp.term-none", .record = "-g", .terms = "call-graph=no",
	  .script = "-F tid,event,ip,sym,symoff,dso", .gives = FP, .expect.depth = 1 },
	{ "script.fp.hidden", .record = "--call-graph fp",
	  .script = "-F tid,event,ip,sym,symoff,dso -G", .gives = FP, .expect.depth = 1 },

	{ "script.dwarf.defaults", .record = "--call-graph dwarf", .gives = DWARF },
	{ "script.dwarf.no-inline", .record = "--call-graph dwarf", .script = "--no-inline",
	  .gives = DWARF, .expect.no_inline = true },
	{ "script.dwarf.inline", .record = "--call-graph dwarf", .script = "--inline",
	  .gives = DWARF },
	{ "script.dwarf.dump-4096", .record = "--call-graph dwarf,4096", .gives = DWARF,
	  .expect.dump_size = 4096 },
	{ "script.dwarf.dump-rounded", .record = "--call-graph dwarf,4089", .gives = DWARF,
	  .expect.dump_size = 4096 },
	{ "script.dwarf.per-thread", .record = "--call-graph dwarf --per-thread", .gives = DWARF },
	{ "script.dwarf.dump-65528", .record = "--call-graph dwarf,65528", .gives = DWARF,
	  .expect.dump_size = 65528 },
	{ "script.dwarf.past-kernel-limit", .record = "--call-graph dwarf,65528",
	  .script = "--max-stack 300", .gives = DWARF, .expect.depth = 300,
	  .expect.dump_size = 65528 },
	{ "script.dwarf.term", .record = "", .terms = "call-graph=dwarf", .gives = DWARF },
	{ "script.dwarf.term-over-option", .record = "-g",
	  .terms = "call-graph=dwarf,stack-size=16384", .gives = DWARF, .expect.dump_size = 16384 },
	{ "script.dwarf.config", .record = "-g", .config = dwarf_16384, .gives = DWARF,
	  .expect.dump_size = 16384, .tags = "dwarf-by-config" },
	{ "script.dwarf.config-with-data", .record = "-g -d", .config = dwarf_16384, .gives = DWARF,
	  .expect.dump_size = 16384 },

	{ "trace.fp.kernel-limit", .trace = "--call-graph fp", .gives = FP },
	{ "trace.fp.max-stack-1", .trace = "--call-graph fp --max-stack 1", .gives = FP,
	  .expect.depth = 1 },
	{ "trace.fp.max-stack-3", .trace = "--call-graph fp --max-stack 3", .gives = FP,
	  .expect.depth = 3 },
	{ "trace.fp.min-stack-3", .trace = "--call-graph fp --min-stack 3 --max-stack 3",
	  .gives = FP, .expect.depth = 3 },
	{ "trace.fp.term", .trace = "", .terms = "call-graph=fp", .gives = FP },
	{ "trace.fp.term-max-stack-3", .trace = "", .terms = "max-stack=3", .gives = FP,
	  .expect.depth = 3 },
	{ "trace.fp.term-over-option", .trace = "--call-graph fp --max-stack 2",
	  .terms = "max-stack=4", .gives = FP, .expect.depth = 4 },

	{ "trace.dwarf.defaults", .trace = "--call-graph dwarf", .gives = DWARF },
	{ "trace.dwarf.max-stack-1", .trace = "--call-graph dwarf --max-stack 1", .gives = DWARF,
	  .expect.depth = 1 },
	{ "trace.dwarf.max-stack-2", .trace = "--call-graph dwarf --max-stack 2", .gives = DWARF,
	  .expect.depth = 2 },
	{ "trace.dwarf.max-stack-alone", .trace = "--max-stack 4", .gives = DWARF,
	  .expect.depth = 4 },
	{ "trace.dwarf.dump-16384", .trace = "--call-graph dwarf,16384", .gives = DWARF,
	  .expect.dump_size = 16384 },
	{ "trace.dwarf.term", .trace = "", .terms = "call-graph=dwarf,max-stack=3", .gives = DWARF,
	  .expect.depth = 3 },
	{},
};

static void expect_chains(struct test *t, const struct route *route, struct expectation expect)
{
	const char *const *argv = LIST(fixture_path(t, "chain"), "inlined", "deep", "wide");

	expect_scene(
		t, &(struct scene){ .argv = argv, .shape = "*", .route = route, .expect = expect });
}

static void row_holds(struct test *t)
{
	const struct option_case *row = t->data;
	struct route route = *t->route;

	route.options = split(t->pool, row->record ?: row->trace, " ").items ?: LIST(NULL);
	route.script_options = split(t->pool, row->script ?: "", " ").items;
	route.terms = row->terms;
	route.config = row->config;
	route.back_end = optional_back_end(t, row->back_end);
	t->tags = row->tags;
	expect_chains(t, &route, row->expect);
}

/*
 * Such a chain may lack the one caller whose inlined frames show that perf has read the DWARF. Two
 * known faults about the other inlined frames would then look alike, so it is printed without any.
 */
static void deferred(struct test *t)
{
	struct route route = *t->route;

	route.options = LIST("--call-graph", "fp,defer");
	route.script_options = LIST("--no-inline");
	t->tags = "deferred";
	if (need_perf_release(t, "7.2"))
		expect_chains(t, &route, (struct expectation){ .no_inline = true });
}

/* One below the kernel's usual limit. It refuses more than it is set to. */
static void long_term(struct test *t)
{
	const uint16_t depth = MIN(126, kernel_max_stack());
	struct route route = *t->route;

	route.options = LIST("-g");
	route.terms = pool_printf(t->pool, "max-stack=%u", depth);
	expect_chains(t, &route, (struct expectation){ .depth = depth, .cut_by_kernel = true });
}

/* perf must add the program counter and the stack pointer. */
static void few_registers(struct test *t)
{
	struct route route = *t->route;

	route.options = LIST("--call-graph", "dwarf", "--user-regs=bp");
	expect_chains(t, &route, (struct expectation){ 0 });
}

/* Our recorder asks the kernel for so many bytes of stack, or with no data for its default. */
static void native_dump(struct test *t)
{
	const uint32_t size = t->data ? *(const uint32_t *)t->data : 0;
	struct route route = *t->route;

	route.dump_size = size;
	expect_chains(t, &route, (struct expectation){ .dump_size = size });
}

/* perf script --max-stack N, or that limit for our recorder, gives N frames. */
static void expect_depth(struct test *t, uint16_t depth, const char *back_end)
{
	struct route route = *t->route;

	route.max_stack = depth;
	route.back_end = optional_back_end(t, back_end);
	expect_chains(t, &route, (struct expectation){ .depth = depth });
}

static void limited(struct test *t)
{
	expect_depth(t, *(const uint16_t *)t->data, NULL);
}

static void limited_libunwind(struct test *t)
{
	expect_depth(t, *(const uint16_t *)t->data, "unwind-libunwind");
}

static void add(struct suite *suite, const char *name, const struct route *route,
		void (*run)(struct test *t), const void *data)
{
	const struct test_case c = {
		.run = run,
		.data = data,
		.needs = route_needs(route) | NEED_OWN_DEBUG_FILES,
		.batch = route->name,
		.build = suite_build(suite, "gcc-O2-fp"),
		.route = route,
	};

	add_case(suite, c, "%s", name);
}

static void add_rows(struct suite *suite, const struct option_case *row)
{
	for (; row->name; row++)
		add(suite, row->name, route_of(row->trace ? TRACE : SCRIPT, row->gives), row_holds,
		    row);
}

/* These are cheap: the recorder is quick, and one perf record serves every perf script. */
static void add_limits(struct suite *suite, const struct route *route)
{
	/* The shortest chain has 5 to 7 frames, depending on the unwinder and on libc. */
	static const uint16_t limits[] = { 1, 2, 4, 5, 6, 7, 8, 126 };
	struct pool *pool = suite_pool(suite);

	for (const uint16_t *limit = limits; limit < limits + ARRAY_SIZE(limits); limit++) {
		const char *name = pool_printf(pool, "%s.max-stack-%u", route->name, *limit);

		add(suite, name, route, limited, limit);
		if (route == route_of(SCRIPT, DWARF) && *limit <= 4)
			add(suite, pool_printf(pool, "%s-libunwind", name), route,
			    limited_libunwind, limit);
	}
}

void generate_cases(struct suite *suite)
{
	static const uint32_t small = 4096, largest = 65528;

	add(suite, "native.fp.kernel-limit", route_of(NATIVE, FP), native_dump, NULL);
	add(suite, "native.dwarf.past-kernel-limit", route_of(NATIVE, DWARF), native_dump, NULL);
	add(suite, "native.dwarf.dump-4096", route_of(NATIVE, DWARF), native_dump, &small);
	add(suite, "native.dwarf.dump-65528", route_of(NATIVE, DWARF), native_dump, &largest);
	add(suite, "script.fp.defer", route_of(SCRIPT, FP), deferred, NULL);
	add(suite, "script.fp.term-max-stack-126", route_of(SCRIPT, FP), long_term, NULL);
	add_rows(suite, singles);
	if (arch_host() == &arch_x86_64)
		add(suite, "script.dwarf.user-regs", route_of(SCRIPT, DWARF), few_registers, NULL);
	add_rows(suite, option_pairs);
	add_limits(suite, route_of(NATIVE, FP));
	add_limits(suite, route_of(NATIVE, DWARF));
	add_limits(suite, route_of(SCRIPT, FP));
	add_limits(suite, route_of(SCRIPT, DWARF));
}
