// SPDX-License-Identifier: GPL-2.0
/*
 * "perf probe -m probetest_kmod.ko -D POINT", for each point of a row, agrees with the module's
 * symbols and DWARF: each module:symbol+offset lies inside that symbol, and is the right copy or
 * line. So do -L and -F. Nothing is loaded, so this needs neither root nor kprobes.
 *
 * EVENTS() is all that -D prints, or else all that kprobe_events then has of the file.
 */
#include "probetest.h"

#include "points.h"

static const struct probe_session *module_beside_kernel(struct test *t)
{
	const char *dir = suite_file(t->pool, "fixtures/module");
	char *missing = file_read(t->pool, pool_printf(t->pool, "%s/missing", dir), NULL);

	if (!missing)
		return probe_file(t, pool_printf(t->pool, "%s/probetest_kmod.ko", dir), dir);
	skip(t, trim(missing), "install the kernel's headers, or set KDIR, and run make again");
	return NULL;
}

/* The running kernel's symbols have no say in the results, and take most of the time. */
static const struct probe_session *module(struct test *t)
{
	return must(t, !hide_kernel_symbols(t)) ? module_beside_kernel(t) : NULL;
}

static void placed_beside_kernel(struct test *t)
{
	expect_locations_in(module_beside_kernel(t), t->data);
}

static void placed(struct test *t)
{
	expect_locations_in(module(t), t->data);
}

/* perf accepts kfix_leaf, and refuses each point of the row. */
static void refused(struct test *t)
{
	expect_refusals(module(t), "kfix_leaf", t->data);
}

/* Each FUNC:LINE as FILE:LINE and as FUNC+OFFSET too. */
static void spelled_three_ways(struct test *t)
{
	const struct probe_session *s = module(t);
	struct strings points = { .pool = t->pool };

	for (const char *const *point = t->data; *point; point++)
		strings_extend(&points,
			       LIST(*point, as_file_line(s, *point), as_offset(s, *point)));
	expect_locations_in(s, points.items);
}

/* By whatever symbols the compiler gave them. */
static void clones_by_symbol(struct test *t)
{
	const struct probe_session *s = module(t);

	expect_locations_in(s, symbols_like(s, t->data));
}

/* "-L FUNC" numbers just the lines N for which "-D FUNC:N" is accepted, and that is right. */
static void lines_agree(struct test *t)
{
	expect_lines(module(t), t->data);
}

/* "-F FILTER" lists the functions of the symbol table that fit the glob. */
static void listed(struct test *t)
{
	expect_functions(module(t), "kfix_* & !*.*", "kfix_*([!.])");
}

static void beside_program(struct test *t)
{
	const struct probe_session *s = module(t), *program = s ? probe_fixture(t, "place") : NULL;

	if (program)
		expect_events(s,
			      LIST("-D", "kfix_leaf:3", "-x", program->object->path, "-D", "walk:7",
				   "-m", s->object->path, "-D", "kfix_run"),
			      EVENTS({ "probe:kfix_leaf_L3", .at = LIST("kfix_leaf:3") },
				     { "probe_place:walk_L7", .at = LIST("walk:7"), .in = program },
				     { "probe:kfix_run", .at = LIST("kfix_run") }));
}

const struct test_case cases[] = {
	{ "defaults", placed_beside_kernel, LIST("kfix_leaf", "kfix_inlined", "kfix_leaf:3"),
	  .needs = NEED_PERF_DWARF },
	{ "functions", placed, LIST("kfix_leaf", "kfix_run", "journal_note@journal.c"),
	  .needs = NEED_PERF_DWARF, .batch = "module" },
	{ "sections", placed, LIST("kfix_cold", "kfix_init", "kfix_exit"), .needs = NEED_PERF_DWARF,
	  .batch = "module" },
	{ "inlined", placed, LIST("kfix_inlined", "kfix_scattered", "kfix_scattered:3"),
	  .needs = NEED_PERF_DWARF, .batch = "module" },
	{ "clones", placed, LIST("kfix_isra", "kfix_constprop", "kfix_isra:5"),
	  .needs = NEED_PERF_DWARF, .batch = "module" },
	{ "clone-symbols", clones_by_symbol, LIST("kfix_isra", "kfix_constprop"),
	  .needs = NEED_PERF_DWARF, .batch = "module" },
	{ "aliases", placed, LIST("init_module", "cleanup_module"), .needs = NEED_PERF_DWARF,
	  .batch = "module" },
	{ "returns", placed, LIST("kfix_leaf%return", "kfix_cold%return"), .needs = NEED_PERF_DWARF,
	  .batch = "module" },
	{ "clone-returns", placed, LIST("kfix_isra%return", "kfix_constprop%return"),
	  .needs = NEED_PERF_DWARF, .batch = "module" },
	{ "spellings", spelled_three_ways, LIST("kfix_leaf:3", "kfix_middle:8", "kfix_cold:4"),
	  .needs = NEED_PERF_DWARF, .batch = "module" },
	{ "absent", refused,
	  LIST("kfix_absent", "kfix_inlined%return", "kfix_leaf+0x10000", "workload.c:1"),
	  .needs = NEED_PERF_DWARF, .batch = "module" },
	{ "funcs", listed, .needs = NEED_PERF_DWARF, .batch = "module" },
	{ "beside-program", beside_program, .in_build = "gcc-O0", .needs = NEED_PERF_DWARF,
	  .batch = "module" },
	{ "lines.plain", lines_agree, "kfix_middle", .needs = NEED_PERF_DWARF, .batch = "module" },
	{ "lines.inlined", lines_agree, "kfix_inlined", .needs = NEED_PERF_DWARF,
	  .batch = "module" },
	{ "lines.clone", lines_agree, "kfix_isra", .needs = NEED_PERF_DWARF, .batch = "module" },
	{ "lines.init", lines_agree, "kfix_init", .needs = NEED_PERF_DWARF, .batch = "module" },
	{ "lines.global", lines_agree, "journal_call", .needs = NEED_PERF_DWARF,
	  .batch = "module" },
	{},
};
