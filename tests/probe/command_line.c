// SPDX-License-Identifier: GPL-2.0
/*
 * One command of perf probe takes several files and probes, and obeys its limit and its options
 * for messages. What cannot go together is refused.
 */
#include <string.h>

#include "probetest.h"

/* An option -x holds until the next one, and nothing of one probe is left for the next. */
static void several_files(struct test *t)
{
	const struct probe_session *place = probe_fixture(t, "place");
	const struct probe_session *bare = probe_fixture(t, "place_bare");
	const struct probe_session *nested = probe_fixture(t, "nested");

	if (place && bare && nested)
		expect_events(place,
			      LIST("-D", "main", "-D", "walk:7", "-x", nested->object->path, "-D",
				   "main $stack", "-D", "own:host=host%return", "-D", "inner",
				   "--exec", bare->object->path, "-D", "main", "-x",
				   place->object->path, "-D", "other"),
			      EVENTS(WANTED("probe_place:main", "main"),
				     WANTED("probe_place:walk_L7", "walk:7"),
				     WANTED("probe_nested:main*", "main", "$stack", nested),
				     WANTED("own:host*", "host%return", NULL, nested),
				     WANTED("probe_nested:inner*", "inner", NULL, nested),
				     WANTED("probe_place_bare:main*", "main", NULL, bare),
				     WANTED("probe_place:other", "other")));
}

static void max_probes(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place"),
				   *bare = probe_fixture(t, "place_bare");
	const char *three = "e=[ows][tao][hlm]*", *points = "other walk sometimes";

	expect_events(s, LIST("--max-probes=3", "-D", three, "-D", "f=plain"),
		      EVENTS(WANTED("*:e*", points), WANTED("*:f", "plain")));
	expect_refused(s, LIST("--max-probes=2", "-D", three));
	expect_refused(s, LIST("--max-probes=2", "-V", three + 2));
	expect_events(bare, LIST("--max-probes=4", "-D", three), EVENTS(WANTED("*:e*", points)));
	expect_refused(bare, LIST("--max-probes=2", "-D", three));
}

static void verbosity(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place");
	const struct outcome *quiet = perf_probe(s, LIST("-q", "-D", "absent"));
	const struct outcome *verbose = perf_probe(s, LIST("-vv", "-D", "walk:7"));
	/* Whatever perf prints in every call. */
	const struct outcome *plain = perf_probe(s, LIST("-D", "plain"));

	if (!quiet || !verbose || !plain)
		return;
	check(t, quiet->status && strlen(quiet->err) <= strlen(plain->err) && !*quiet->out,
	      "under -q, perf does not refuse in silence\n%s%s", quiet->out, quiet->err);
	check(t, strlen(verbose->err) > strlen(plain->err),
	      "under -v, perf says no more than without");
	check_wanted(s, verbose, verbose->out, EVENTS(WANTED("*:walk_L7", "walk:7")));
	expect_events(s, LIST("-q", "-D", "walk:7"), EVENTS(WANTED("*:walk_L7", "walk:7")));
}

static void conflicts(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place");

	if (!expect_events(s, LIST("-D", "walk"), EVENTS(WANTED("*:walk", "walk"))))
		return;
	expect_refused(s, LIST("-D", "walk", "-x", s->object->path));
	expect_refused(s, LIST("-x", "absent", "-D", "walk"));
	expect_refused(s, LIST("-D", "walk", "-L", "walk"));
	expect_refused(s, LIST("-D", "walk", "-V", "walk"));
	expect_refused(s, LIST("-D", "walk", "-q", "-v"));
	expect_refused(s, LIST("-n", "-L", "walk", "walk"));
	expect_refused(s, LIST("-D", "walk", "--bootconfig"));
	expect_only_first(s, "-V", LIST("walk", "walk steps", "absent", "stir%return"));
}

#define IN(row) .needs = NEED_PERF_DWARF, .in_build = (row)

const struct test_case cases[] = {
	{ "several-files", several_files, IN("gcc-O2") },
	{ "max-probes", max_probes, IN("gcc-O2") },
	{ "verbosity", verbosity, IN("gcc-O0") },
	{ "conflicts", conflicts, IN("gcc-O0") },
	{},
};
