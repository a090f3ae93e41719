// SPDX-License-Identifier: GPL-2.0
/*
 * An SDT marker fires as often as the program reaches it, at each of its sites and with its
 * arguments. One behind a semaphore is reached only if perf has the kernel raise that semaphore,
 * and no other. Markers are found through the build-id cache, by name or by wildcard.
 */
#include "checks/stage.h"
#include "checks/values.h"
#include "probetest.h"

#define SITES "sdt_TAG:sites_TAG sdt_TAG:sites_TAG"
#define SEMAPHORE "sdt_TAG:semaphore_TAG"

static const struct topic topics[] = {
	/* Linkers differ in how far the semaphore's address is from its offset. */
	{ "semaphore", LIST("gcc-O0", "gcc-O2-gold-nopie", "gcc-O2-lld-dwarf4", "clang-O0-gold",
			    "stripped", "user") },
	{ "sites", LIST("gcc-O0", "gcc-O2-gold-nopie") },
	{ "constant", LIST("gcc-O0") },
	{ 0 },
};

static void are_defined(struct test *t)
{
	expect_steps(stage_new(t, "sdt", ""),
		     STEPS({ LIST("-D", "%sites_TAG"), ACCEPTED, SITES },
			   { LIST("-D", "%sdt_TAG:s*"), ACCEPTED, SITES " " SEMAPHORE },
			   { LIST("-D", "%sdt_other:sites_TAG"), REFUSED, NULL },
			   { LIST("-D", "%sdt_TAG:absent_TAG"), REFUSED, NULL }));
}

static void come_from_cache(struct test *t)
{
	const struct stage *stage = stage_new(t, "sdt", "");
	const struct outcome *cached =
		stage ? run_perf(t, stage->perf, LIST("buildid-cache", "--add", stage->path)) :
			NULL;

	if (cached && must(t, !outcome_check(cached, "perf buildid-cache")))
		expect_steps(stage, STEPS({ LIST("sdt_TAG:sites_TAG"), ACCEPTED, SITES },
					  { LIST("sdt_TAG:sites_TAG"), REFUSED, NULL },
					  { LIST(SEMAPHORE), ACCEPTED, SITES " " SEMAPHORE },
					  { LIST("--del", SEMAPHORE), ACCEPTED, SITES }));
}

static void define(struct suite *suite)
{
	struct test_case c = { .run = are_defined,
			       .needs = NEED_PERF,
			       .batch = "names",
			       .build = suite_build(suite, "gcc-O0") };

	add_case(suite, c, "defined");
	c.run = come_from_cache;
	c.needs |= NEED_UPROBES;
	add_case(suite, c, "cached");
	add_value_cases(suite, "sdt", topics, false);
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "sdt", define);
}
