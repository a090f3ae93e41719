// SPDX-License-Identifier: GPL-2.0
/*
 * The readers of perf probe --list and -V, of perf script's arguments, and of a fixture's values.
 */
#include "checks/ledger.h"
#include "harness/test.h"
#include "perf/available.h"
#include "perf/fields.h"
#include "perf/inventory.h"

static void same(struct test *t, const char *got, const char *wanted)
{
	check(t, equal(got, wanted), "got '%s' for '%s'", got ?: "NULL", wanted ?: "NULL");
}

static void inventory_is_read(struct test *t)
{
	const char *text = "  g:a                  (on walk:3@my src/a.c in /x/y with steps pair)\n"
			   "  g:b__return (on walk%return in /x/y)\n"
			   "  probe:c (on schedule+4@kernel/core.c with prev)\n";
	struct inventory list;

	if (!must(t, !inventory_parse(t->pool, text, &list)) ||
	    !check(t, list.count == 3, "%zu sites", list.count))
		return;
	same(t, list.sites[0].event, "g:a");
	same(t, list.sites[0].place, "walk:3");
	same(t, list.sites[0].source, "my src/a.c");
	same(t, list.sites[0].file, "/x/y");
	same(t, list.sites[0].arguments, "steps pair");
	same(t, list.sites[1].place, "walk%return");
	same(t, list.sites[1].source, NULL);
	same(t, list.sites[1].arguments, NULL);
	same(t, list.sites[2].source, "kernel/core.c");
	same(t, list.sites[2].file, NULL);
	same(t, list.sites[2].arguments, "prev");
	for (const char *const *bad = LIST("g:a", "g:a (on f", "a (on f)", "g:a (on )", ")", " ");
	     *bad; bad++)
		check(t, inventory_parse(t->pool, *bad, &list), "'%s' was read", *bad);
}

static void offers_are_read(struct test *t)
{
	const char *text = "Available variables at f\n\t@<f+0>\n\t\tlong int\ta\n"
			   "\t@<main+17>\n\t\t(No matched variables)\n"
			   "Available variables at g:2\n\t@<g+4>\n"
			   "\t\t[INV]\tstruct p*\tb\t@<g+[8-12,20-24]>\n\t\t[EXT]\tint\tc\n";
	struct offers offers;
	const struct offer *at;

	if (!must(t, !offers_parse(t->pool, text, &offers)))
		return;
	at = offers.items;
	if (!check(t, offers.count == 3 && at[0].count == 1 && !at[1].count && at[2].count == 2,
		   "wrong counts"))
		return;
	check(t, at[1].place == 0 && at[1].offset == 17 && at[2].place == 1, "wrong sites");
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
		check(t, offers_parse(t->pool, *bad, &offers), "'%s' was read", *bad);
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

static void ledger_is_read(struct test *t)
{
	const char *text =
		"hit one f%return\nx64 $retval 5\ns8 p->a.b[-1] -2\nstring s=p:string \"a b\"\n"
		"hit two g\nu8 other 1\nhit one a.c:3 $vars\n";
	const struct told_value *told;
	struct ledger ledger;

	if (!must(t, !ledger_parse(t->pool, text, "one", &ledger)) ||
	    !check(t, ledger.count == 2 && ledger.hits[0].count == 3 && !ledger.hits[1].count,
		   "wrong counts"))
		return;
	told = ledger.hits->values;
	same(t, ledger.hits[0].arguments, NULL);
	same(t, ledger.hits[1].place, "a.c:3");
	same(t, ledger.hits[1].arguments, "$vars");
	same(t, told[0].name, "arg1");
	same(t, told[1].name, "b");
	same(t, told[1].variable, "p");
	same(t, told[2].name, "s");
	same(t, told[2].value, "\"a b\"");
	check(t, ledger_parse(t->pool, text, "three", &ledger), "an absent topic was read");
	check(t, ledger_parse(t->pool, "hit one\n", "one", &ledger), "a short line was read");
}

static void values_are_compared(struct test *t)
{
	const struct told_value plain = { .type = "u16", .fetch = "v", .value = "255" };
	const struct told_value cast = { .type = "u16", .fetch = "v:u16", .value = "255" };
	const struct told_value negative = { .type = "s8", .fetch = "v", .value = "-2" };

	check(t, told_value_is(&plain, "255") && told_value_is(&plain, "0xff"), "255 is not 255");
	for (const char *const *bad = LIST("0x255", "0xffz", "-1", "", "2550"); *bad; bad++)
		check(t, !told_value_is(&plain, *bad), "'%s' is 255", *bad);
	check(t,
	      !told_value_is(&negative, "254") && !told_value_is(&negative, "0xfffffffffffffffe"),
	      "a sign may be lost");
	check(t,
	      told_value_lost_sign(&negative, "254") && !told_value_lost_sign(&negative, "253") &&
		      !told_value_lost_sign(&negative, "-2") &&
		      !told_value_lost_sign(&plain, "255"),
	      "a lost sign is not told from a wrong value");
	check(t, told_type_is(&plain, "u16") && told_type_is(&plain, "x16"), "u16 is refused");
	check(t,
	      !told_type_is(&plain, "s16") && !told_type_is(&plain, "x32") &&
		      !told_type_is(&plain, NULL) && !told_type_is(&cast, "x16") &&
		      !told_type_is(&negative, "x8"),
	      "a wrong type is accepted");
}

static void define(struct suite *suite)
{
	add_case(suite, (struct test_case){ .run = inventory_is_read }, "list");
	add_case(suite, (struct test_case){ .run = offers_are_read }, "vars");
	add_case(suite, (struct test_case){ .run = fields_are_read }, "fields");
	add_case(suite, (struct test_case){ .run = ledger_is_read }, "ledger");
	add_case(suite, (struct test_case){ .run = values_are_compared }, "values");
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "probe_output", define);
}
