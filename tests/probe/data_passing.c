// SPDX-License-Identifier: GPL-2.0
/*
 * A probe fetches the true value of a variable that is passed in registers, in pieces or by
 * reference, and fires once for each call however the function starts.
 *
 * For each topic, the fixture names a probe and prints its values. After
 * "perf probe -x FIXTURE -a 'EVENT=POINT VALUE...'" and "perf record -e EVENT FIXTURE",
 * "perf script -F event,trace" must print the same ones, once for each call. data.c has an example.
 * perf may refuse a variable that the DWARF computes, but may not give it a wrong value.
 */
#include "probetest.h"

#include "arguments.h"

static const struct test_case in_c[] = {
	/* wrapped handle.id */
	{ "in-register", .builds = "gcc-O2 clang-O2-fp-dwarf4", .data = ADDED_ALONE },
	/* in_two_registers extent.first extent.last */
	{ "in-registers", .builds = "gcc-O2 clang-O2-fp-dwarf4", .data = ADDED_ALONE },
	/* in_halves corner.x corner.y */
	{ "in-halves", .builds = "clang-O2-fp-dwarf4" },
	/* weighted $params, of (int before, double ratio, long after) */
	{ "beside-double", .builds = "gcc-O2", .data = ADDED_ALONE },
	/* variable_length:6 first=squares[0] third=squares[2] */
	{ "variable-length", .builds = "gcc-O0" },
	{},
};

static const struct test_case in_cxx[] = {
	/* by_value copy.zone copy.grams, of a class that has a copy constructor */
	{ "hidden-reference", .builds = "gcc-O0" },
	{},
};

static const struct test_case loops[] = {
	/* test_first left */
	{ "while", .builds = "clang-O0-gold" },
	/* test_last left */
	{ "do-while", .builds = "gcc-O0" },
	{},
};

static const struct test_case in_go[] = {
	/* main.descend, which starts again once its stack has grown */
	{ "stack-growth", .builds = "gcc-O0" },
	{},
};

/* C++ has a dot after a reference, and perf may take it for a pointer. Either spelling will do. */
static void expect_grams(const struct probe_session *s, const char *function, const char *reference)
{
	struct pool *pool = s->t->pool;
	bool accepted = false;

	for (const char *const *sign = LIST(".", "->"); *sign; sign++) {
		const char *const *args = LIST(
			"-D", pool_printf(pool, "e=%s:2 %s%sgrams", function, reference, *sign));
		const struct outcome *outcome = perf_probe(s, args);

		if (!outcome || outcome->status)
			continue;
		accepted = true;
		check_printed(s, outcome, outcome->out,
			      EVENTS({ "*:e", .at = LIST(pool_printf(pool, "%s:2", function)),
				       .arguments = pool_printf(pool, "grams=+4(<%s>):s32",
								reference) }));
	}
	check_as(s->t, accepted, "arg.refused reference",
		 "%s: perf probe refused both %s.grams and %s->grams", function, reference,
		 reference);
}

static void member_of_reference(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "references");

	if (!s)
		return;
	expect_grams(s, "by_reference", "original");
	expect_grams(s, "by_rvalue_reference", "temporary");
}

const struct test_case cases[] = {
	{ "reference", member_of_reference, .needs = NEED_PERF_DWARF, .builds = "gcc-O0" },
	{},
};

void generate_cases(struct suite *suite)
{
	add_argument_cases(suite, "passing", in_c, PRINT_SCRIPT);
	add_argument_cases(suite, "references", in_cxx, PRINT_SCRIPT);
	add_argument_cases(suite, "loop_first", loops, PRINT_SCRIPT);
	add_argument_cases(suite, "stack_check", in_go, PRINT_SCRIPT);
}
