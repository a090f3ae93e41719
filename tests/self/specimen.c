// SPDX-License-Identifier: GPL-2.0
/* Cases that end in every way that a case can, for harness.bats to watch. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "run/program.h"

static void passes(struct test *t)
{
	note(t, "a note");
	check(t, !file_append(pool_printf(t->pool, "%s/left", t->scratch), "x"), "%s",
	      error_text());
}

static void fails(struct test *t)
{
	fail(t, "%s", (const char *)t->data);
}

static void fails_twice(struct test *t)
{
	fail(t, "the usual way");
	fail(t, "another way");
}

static void checks_nothing(struct test *t)
{
	must(t, true);
}

static void skips(struct test *t)
{
	skip(t, "no teapot", "buy one");
}

static void fails_then_skips(struct test *t)
{
	fail(t, "too late to skip");
	skips(t);
}

static void crashes(struct test *t)
{
	passes(t);
	signal(SIGSEGV, SIG_DFL);
	raise(SIGSEGV);
}

static void exits(struct test *t)
{
	passes(t);
	_exit(0);
}

static void hangs(struct test *t)
{
	passes(t);
	pause();
}

static void prints(struct test *t)
{
	puts("E");
	fflush(stdout);
	fail(t, "odd text\nok 99 forged\nBail out!\n1..1\r\xff\033[2J");
}

/* The variable of the case's name says how it ends: in a skip, or with these keys, if any. */
static void as_told(struct test *t)
{
	const struct strings keys = split(t->pool, getenv(t->data) ?: "", ",");

	check(t, true, "nothing");
	for (size_t i = 0; i < keys.count; i++) {
		if (equal(keys.items[i], "skip"))
			skips(t);
		else
			fail_as(t, keys.items[i], "finding %zu", i + 1);
	}
}

static void define(struct suite *suite)
{
	static const struct {
		const char *name;
		void (*run)(struct test *t);
	} cases[] = {
		{ "good.first", passes },
		{ "bad.known", fails },
		{ "bad.twice", fails_twice },
		{ "bad.nothing", checks_nothing },
		{ "bad.late-skip", fails_then_skips },
		{ "bad.crash", crashes },
		{ "bad.exit", exits },
		{ "bad.text", prints },
		{ "slow.hang", hangs },
		{ "skipped", skips },
		{ "good.last", passes },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		add_case(suite,
			 (struct test_case){
				 .run = cases[i].run, .batch = "one", .data = "the usual way" },
			 "%s", cases[i].name);
	for (const char *const *name = LIST("A", "B", "C"); *name; name++)
		add_case(suite, (struct test_case){ .run = as_told, .batch = "one", .data = *name },
			 "told.%s", *name);
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "specimen", define);
}
