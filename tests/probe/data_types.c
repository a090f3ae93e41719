// SPDX-License-Identifier: GPL-2.0
/*
 * The less usual types, scopes and frames of fixtures/types.c.
 *
 * For each topic, the fixture names a probe and prints its values. After
 * "perf probe -x types -a 'EVENT=POINT VALUE...'" and "perf record -e EVENT types",
 * "perf script -F event,trace" must print the same ones. data.c has an example.
 *
 * "perf probe -x types -V POINT" must show the variables and types that the DWARF has there.
 */
#include <inttypes.h>

#include "probetest.h"

#include "arguments.h"

static const struct test_case topics[] = {
	/* For this program the second row has DWARF 2, where a member's offset is an expression. */
	{ "types", .builds = "gcc-O0 gcc-O0-nopie-dwarf4 clang-O2-fp-dwarf4" },
	{ "unusual", .builds = "gcc-O0" },
	{ "pointers", .builds = "gcc-O0" },
	{ "registers", .builds = "gcc-O2 clang-O2-fp-dwarf4" },
	/* In the second row, its CFI is in the debug file's .debug_frame. */
	{ "alloca", .builds = "gcc-O2 buildid" },
	{ "one-line", .builds = "gcc-O0" },
	{ "mixed", .builds = "gcc-O0" },
	{ "nested", .builds = "gcc-O2 clang-O2-fp-dwarf4" },
	{ "nested-params", .builds = "gcc-O0" },
	{},
};

static void are_listed(struct test *t)
{
	expect_variables(probe_fixture(t, "types"),
			 LIST("qualified:5", "pointers", "crowded:7", "inner:3", "outer"),
			 (struct vars_options){});
}

/* A variable with one location is valid in all of its function. */
static void whole_range(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "types");
	const struct outcome *outcome =
		perf_probe(s, LIST("--range", "--externs", "-V", "one_line"));
	const struct symbol *function = s ? symbol_find(s->object, "one_line") : NULL;
	const struct shown_variable *shown;
	struct vars_output vars;

	if (!perf_succeeded(t, outcome, "perf probe -V") || !must(t, function) ||
	    !must_as(t, !vars_output_parse(t->pool, outcome->out, &vars), "perf.output") ||
	    !check_as(t, vars.count == 1 && vars.items->count > 1, "vars.omitted",
		      "-V does not show first and the globals\n%s", outcome->out))
		return;
	for (shown = vars.items->variables; shown < vars.items->variables + vars.items->count;
	     shown++)
		check_as(t,
			 !equal(shown->name, "first") ?
				 equal(shown->state, "[EXT]") :
				 equal(shown->state, "[VAL]") &&
					 equal(shown->ranges,
					       pool_printf(t->pool, "@<one_line+[0-%" PRIu64 "]>",
							   function->size)),
			 "vars.range", "-V --range is wrong about %s\n%s", shown->name,
			 outcome->out);
}

/* Its line has a row of the line table at the address that its declaration has too. */
static void listed_once(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "types");

	expect_variables(s, LIST(as_file_line(s, "one_line:0")), (struct vars_options){});
}

const struct test_case cases[] = {
	{ "vars", are_listed, .needs = NEED_PERF_DWARF, .builds = "gcc-O0 gcc-O2 buildid" },
	{ "vars-once", listed_once, .needs = NEED_PERF_DWARF, .builds = "gcc-O0" },
	{ "range", whole_range, .needs = NEED_PERF_DWARF, .builds = "gcc-O0" },
	{},
};

void generate_cases(struct suite *suite)
{
	add_argument_cases(suite, "types", topics, PRINT_SCRIPT);
}
