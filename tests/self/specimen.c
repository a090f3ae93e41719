// SPDX-License-Identifier: GPL-2.0
/* Cases that end in every way that a case can, for harness.bats to watch. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "harness/test.h"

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
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "specimen", define);
}
