// SPDX-License-Identifier: GPL-2.0
/*
 * The readers of perf probe --list and -V, of perf script's arguments, and of a fixture's values.
 */
#include "../probe/values.h"
#include "run/program.h"
#include "../probe/fields.h"
#include "perf/probe_list.h"
#include "perf/probe_vars.h"

static void same(struct test *t, const char *got, const char *wanted)
{
	check(t, equal(got, wanted), "got '%s' for '%s'", got ?: "NULL", wanted ?: "NULL");
}

static void list_is_read(struct test *t)
{
	const char *text = "  g:a                  (on walk:3@my src/a.c in /x/y with steps pair)\n"
			   "  g:b__return (on walk%return in /x/y)\n"
			   "  probe:c (on schedule+4@kernel/core.c with prev)\n";
	struct list_output list;

	if (!must(t, !list_output_parse(t->pool, text, &list)) ||
	    !check(t, list.count == 3, "%zu probes", list.count))
		return;
	same(t, list.probes[0].event, "g:a");
	same(t, list.probes[0].point, "walk:3");
	same(t, list.probes[0].source, "my src/a.c");
	same(t, list.probes[0].file, "/x/y");
	same(t, list.probes[0].arguments, "steps pair");
	same(t, list.probes[1].point, "walk%return");
	same(t, list.probes[1].source, NULL);
	same(t, list.probes[1].arguments, NULL);
	same(t, list.probes[2].source, "kernel/core.c");
	same(t, list.probes[2].file, NULL);
	same(t, list.probes[2].arguments, "prev");
	for (const char *const *bad = LIST("g:a", "g:a (on f", "a (on f)", "g:a (on )", ")", " ");
	     *bad; bad++)
		check(t, list_output_parse(t->pool, *bad, &list), "'%s' was read", *bad);
}

static void vars_are_read(struct test *t)
{
	const char *text = "Available variables at f\n\t@<f+0>\n\t\tlong int\ta\n"
			   "\t@<main+17>\n\t\t(No matched variables)\n"
			   "Available variables at g:2\n\t@<g+4>\n"
			   "\t\t[INV]\tstruct p*\tb\t@<g+[8-12,20-24]>\n\t\t[EXT]\tint\tc\n";
	struct vars_output vars;
	const struct vars_location *at;

	if (!must(t, !vars_output_parse(t->pool, text, &vars)))
		return;
	at = vars.items;
	if (!check(t, vars.count == 3 && at[0].count == 1 && !at[1].count && at[2].count == 2,
		   "wrong counts"))
		return;
	check(t, at[1].point == 0 && at[1].offset == 17 && at[2].point == 1, "wrong locations");
	same(t, at[1].function, "main");
	same(t, at[0].variables->type, "long int");
	same(t, at[0].variables->name, "a");
	same(t, at[0].variables->state, NULL);
	same(t, at[2].variables[0].state, "[INV]");
	same(t, at[2].variables[0].ranges, "@<g+[8-12,20-24]>");
	same(t, at[2].variables[1].name, "c");
	same(t, at[2].variables[1].ranges, NULL);
	for (const char *const *bad = LIST("\t@<f+0>", "Available variables at f\n\t\tint\ta",
					   "Available variables at f\n\t@<f+>",
					   "Available variables at f\n\t@<f+0>\n\t\tint");
	     *bad; bad++)
		check(t, vars_output_parse(t->pool, *bad, &vars), "'%s' was read", *bad);
}

static void fields_are_read(struct test *t)
{
	const char *line = "   g:e__return: (55d0 <- 55e8) a=-1 s=\"x=1 (y)\" empty=\"\" b=0xff";
	struct fetched sample;

	if (!must(t, !fields_parse(t->pool, line, &sample)))
		return;
	same(t, sample.event, "g:e__return");
	same(t, field_value(&sample, "a"), "-1");
	same(t, field_value(&sample, "s"), "\"x=1 (y)\"");
	same(t, field_value(&sample, "empty"), "\"\"");
	same(t, field_value(&sample, "b"), "0xff");
	same(t, field_value(&sample, "x"), NULL);
	check(t, !fields_parse(t->pool, "g:e: (55d0)", &sample) && !sample.count, "no arguments");
	for (const char *const *bad = LIST("", "g:e:", "g:e (1)", "g:e: a=1", "g:e: (1) a",
					   "g:e: (1) a=", "g:e: (1) s=\"open", "g:e: (1) a b=1");
	     *bad; bad++)
		check(t, fields_parse(t->pool, *bad, &sample), "'%s' was read", *bad);
	if (!must(t, !fields_parse_traced(t->pool, " 0.1 a b/7 g:e(a: -1, s: \"x, (y)\", b: 2)",
					  &sample)))
		return;
	same(t, sample.event, "g:e");
	same(t, field_value(&sample, "s"), "\"x, (y)\"");
	same(t, field_value(&sample, "b"), "2");
	for (const char *const *bad =
		     LIST("", "g:e(", "e(a: 1)", "g:e(a)", "g:e(a:)", "g:e(a:1)", "g:e(s: \"open)");
	     *bad; bad++)
		check(t, fields_parse_traced(t->pool, *bad, &sample), "'%s' was read", *bad);
}

static void hits_are_read(struct test *t)
{
	const char *text =
		"hit topic=one probe=\"f%return\"\nvalue type=x64 fetch=$retval is=5\n"
		"value type=s8 fetch=p->a.b[-1] is=-2\nvalue type=string fetch=s=p:string is=\"a b\"\n"
		"hit topic=two probe=\"g\"\nvalue type=u8 fetch=other is=1\n"
		"hit topic=one probe=\"a.c:3 $vars\"\n";
	const struct reported_value *values;
	struct value_hits hits;

	if (!must(t, !value_hits_parse(t->pool, text, "one", &hits)) ||
	    !check(t, hits.count == 2 && hits.items[0].count == 3 && !hits.items[1].count,
		   "wrong counts"))
		return;
	values = hits.items->values;
	same(t, hits.items[0].arguments, NULL);
	same(t, hits.items[1].point, "a.c:3");
	same(t, hits.items[1].arguments, "$vars");
	same(t, values[0].name, "arg1");
	same(t, values[1].name, "b");
	same(t, values[1].variable, "p");
	same(t, values[2].name, "s");
	same(t, values[2].value, "\"a b\"");
	check(t, value_hits_parse(t->pool, text, "three", &hits), "an absent topic was read");
	check(t, value_hits_parse(t->pool, "hit topic=one probe=f\nvalue type=u8\n", "one", &hits),
	      "a short line was read");
}

static void values_are_compared(struct test *t)
{
	const struct reported_value plain = { .type = "u16", .fetch = "v", .value = "255" };
	const struct reported_value cast = { .type = "u16", .fetch = "v:u16", .value = "255" };
	const struct reported_value negative = { .type = "s8", .fetch = "v", .value = "-2" };

	check(t, value_is(&plain, "255") && value_is(&plain, "0xff"), "255 is not 255");
	for (const char *const *bad = LIST("0x255", "0xffz", "-1", "", "2550"); *bad; bad++)
		check(t, !value_is(&plain, *bad), "'%s' is 255", *bad);
	check(t, !value_is(&negative, "254") && !value_is(&negative, "0xfffffffffffffffe"),
	      "a sign may be lost");
	check(t,
	      value_lost_sign(&negative, "254") && !value_lost_sign(&negative, "253") &&
		      !value_lost_sign(&negative, "-2") && !value_lost_sign(&plain, "255"),
	      "a lost sign is not told from a wrong value");
	check(t, value_type_is(&plain, "u16") && value_type_is(&plain, "x16"), "u16 is refused");
	check(t,
	      !value_type_is(&plain, "s16") && !value_type_is(&plain, "x32") &&
		      !value_type_is(&plain, NULL) && !value_type_is(&cast, "x16") &&
		      !value_type_is(&negative, "x8"),
	      "a wrong type is accepted");
}

static void define(struct suite *suite)
{
	add_case(suite, (struct test_case){ .run = list_is_read }, "list");
	add_case(suite, (struct test_case){ .run = vars_are_read }, "vars");
	add_case(suite, (struct test_case){ .run = fields_are_read }, "fields");
	add_case(suite, (struct test_case){ .run = hits_are_read }, "hits");
	add_case(suite, (struct test_case){ .run = values_are_compared }, "values");
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "probe_output", define);
}
