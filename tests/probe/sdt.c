// SPDX-License-Identifier: GPL-2.0
/*
 * An SDT marker fires as often as the program reaches it, at each of its locations and with its
 * arguments. One behind a semaphore is reached only if perf has the kernel raise that semaphore,
 * and no other. Each topic below is a marker whose hits and arguments fixtures/sdt.c prints. After
 *
 *	perf probe -x COPY -a %sdt_TAG:TOPIC_TAG
 *	perf record -e EVENT COPY
 *
 * "perf script -F event,trace" must print the same. TAG stands for a name unique to the run.
 *
 * The other cases find markers by name, by wildcard, and through the build-id cache.
 *
 * EVENTS() is all that -D prints, or else all that uprobe_events then has of the file. A refusal is
 * an exit status other than 0, with a message and no change of events.
 */
#include "probetest.h"

#include "arguments.h"

static const struct wanted_event sites = { "sdt_TAG:sites_TAG", .probes = 2 };
static const struct wanted_event semaphore = { .name = "sdt_TAG:semaphore_TAG" };

/* The build `user` is made with the compiler and flags that were given to make. */
static const struct test_case topics[] = {
	/* Linkers differ in how far the semaphore's address is from its offset. */
	{ "semaphore", .builds = "gcc-O0", .data = UNMERGED },
	{ "semaphore",
	  .builds = "gcc-O2-gold-nopie gcc-O2-lld-dwarf4 clang-O0-gold stripped user" },
	{ "sites", .builds = "gcc-O0 gcc-O2-gold-nopie" },
	/* An argument is an immediate operand. */
	{ "constant", .builds = "gcc-O0" },
	{},
};

static void are_defined(struct test *t)
{
	const struct probe_session *s = need_tracefs_readme(t) ? probe_copy(t, "sdt", "") : NULL;

	expect_events(s, LIST("-D", "%sites_TAG"), EVENTS(sites));
	expect_events(s, LIST("-D", "%sdt_TAG:s*"), EVENTS(sites, semaphore));
	expect_refused(s, LIST("-D", "%sdt_other:sites_TAG"));
	expect_refused(s, LIST("-D", "%sdt_TAG:absent_TAG"));
}

/* A point that starts with "sdt_" is given without -x, so perf must find it in its cache. */
static void come_from_cache(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "sdt", "");

	if (!s ||
	    !perf_succeeded(t, run_perf(t, &s->perf, LIST("buildid-cache", "--add", s->copy->path)),
			    "perf buildid-cache"))
		return;
	expect_events(s, LIST("sdt_TAG:sites_TAG"), EVENTS(sites));
	/* It exists already. */
	expect_refused(s, LIST("sdt_TAG:sites_TAG"));
	expect_events(s, LIST("sdt_TAG:semaphore_TAG"), EVENTS(sites, semaphore));
	expect_events(s, LIST("--del", "sdt_TAG:semaphore_TAG"), EVENTS(sites));
}

/* The kernel lists it as FILE:OFFSET(SEMAPHORE), from which perf must still get the file. */
static void is_listed(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "sdt", "");
	const struct outcome *list;

	if (!expect_events(s, LIST("%semaphore_TAG"), EVENTS(semaphore)))
		return;
	list = perf_probe(s, LIST("--list", "sdt_TAG:semaphore_TAG"));
	if (perf_succeeded(t, list, "perf probe --list"))
		check_as(t,
			 wildcard_match("*sdt_TAG:semaphore_TAG (on *@*sdt.c in */TAG*)\n",
					name_abbreviate(s->copy, list->out)),
			 "list.file", "--list does not show the marker's source and file\n%s",
			 list->out);
}

const struct test_case cases[] = {
	{ "defined", are_defined, .needs = NEED_PERF, .in_build = "gcc-O0", .batch = "names" },
	{ "cached", come_from_cache, .needs = NEED_PERF | NEED_UPROBES, .in_build = "gcc-O0",
	  .batch = "names" },
	{ "listed", is_listed, .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0",
	  .batch = "names" },
	{},
};

void generate_cases(struct suite *suite)
{
	add_argument_cases(suite, "sdt", topics, PRINT_SCRIPT);
}
