// SPDX-License-Identifier: GPL-2.0
/*
 * An SDT marker fires as often as the program reaches it, at each of its locations and with its
 * arguments. One behind a semaphore is reached only if perf has the kernel raise that semaphore,
 * and no other. Markers are found through the build-id cache, by name or by wildcard.
 */
#include "probetest.h"

#define SITES "sdt_TAG:sites_TAG sdt_TAG:sites_TAG"
#define SEMAPHORE "sdt_TAG:semaphore_TAG"

static const struct topic topics[] = {
	/* Linkers differ in how far the semaphore's address is from its offset. */
	{ "semaphore", "gcc-O0 gcc-O2-gold-nopie gcc-O2-lld-dwarf4 clang-O0-gold stripped user" },
	{ "sites", "gcc-O0 gcc-O2-gold-nopie" },
	{ "constant", "gcc-O0" },
	{}
};

static void are_defined(struct test *t)
{
	if (need_tracefs_readme(t))
		expect_steps(probe_copy(t, "sdt", ""),
			     STEPS({ LIST("-D", "%sites_TAG"), ACCEPTED, SITES },
				   { LIST("-D", "%sdt_TAG:s*"), ACCEPTED, SITES " " SEMAPHORE },
				   { LIST("-D", "%sdt_other:sites_TAG"), REFUSED, NULL },
				   { LIST("-D", "%sdt_TAG:absent_TAG"), REFUSED, NULL }));
}

static void come_from_cache(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "sdt", "");

	if (s &&
	    perf_succeeded(t, run_perf(t, &s->perf, LIST("buildid-cache", "--add", s->copy->path)),
			   "perf buildid-cache"))
		expect_steps(s, STEPS({ LIST("sdt_TAG:sites_TAG"), ACCEPTED, SITES },
				      { LIST("sdt_TAG:sites_TAG"), REFUSED, NULL },
				      { LIST(SEMAPHORE), ACCEPTED, SITES " " SEMAPHORE },
				      { LIST("--del", SEMAPHORE), ACCEPTED, SITES }));
}

/* The kernel puts the semaphore after the file and the offset. */
static void is_listed(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "sdt", "");
	const struct outcome *list;

	if (!expect_steps(s, STEPS({ LIST("%semaphore_TAG"), ACCEPTED, SEMAPHORE })))
		return;
	list = perf_probe(s, LIST("--list", SEMAPHORE));
	if (perf_succeeded(t, list, "perf probe --list"))
		check_as(t,
			 wildcard_match("*" SEMAPHORE " (on *@*sdt.c in */TAG*)\n",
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
