// SPDX-License-Identifier: GPL-2.0
/*
 * One command of perf probe takes several files and probes, and obeys its limit and its options
 * for messages. What cannot go together is refused.
 *
 * Each command is "perf probe -x place -s SOURCES ...". The locations of a point come from the
 * DWARF.
 *
 * EVENTS() is all that -D prints, or else all that uprobe_events then has of the file. A refusal is
 * an exit status other than 0, with a message and no change of events.
 */
#include <string.h>

#include "probetest.h"

/* An option -x holds until the next one, and nothing of one probe is left for the next. */
static void several_files(struct test *t)
{
	const struct probe_session *place = probe_fixture(t, "place");
	const struct probe_session *bare = probe_fixture(t, "place_bare");
	const struct probe_session *nested = probe_fixture(t, "nested");
	const struct wanted_event wanted[] = {
		{ "probe_place:main", .at = LIST("main") },
		{ "probe_place:walk_L7", .at = LIST("walk:7") },
		{ "probe_nested:main*", .at = LIST("main"), .arguments = "$stack", .in = nested },
		{ "own:host*", .at = LIST("host%return"), .in = nested },
		{ "probe_nested:inner*", .at = LIST("inner"), .in = nested },
		{ "probe_place_bare:main*", .at = LIST("main"), .in = bare },
		{ "probe_place:other", .at = LIST("other") },
		{},
	};

	if (place && bare && nested)
		expect_events(place,
			      LIST("-D", "main", "-D", "walk:7", "-x", nested->object->path, "-D",
				   "main $stack", "-D", "own:host=host%return", "-D", "inner",
				   "--exec", bare->object->path, "-D", "main", "-x",
				   place->object->path, "-D", "other"),
			      wanted);
}

/* The limit is for each probe. place_bare has only symbols. */
static void max_probes(struct test *t)
{
	const struct wanted_event three = { "*:e*", .at = LIST("other", "walk", "sometimes") };
	const struct probe_session *s = probe_fixture(t, "place");
	const struct probe_session *bare = probe_fixture(t, "place_bare");

	expect_events(s, LIST("--max-probes=3", "-D", "e=[ows][tao][hlm]*", "-D", "f=plain"),
		      EVENTS(three, { "*:f", .at = LIST("plain") }));
	expect_refused(s, LIST("--max-probes=2", "-D", "e=[ows][tao][hlm]*"));
	expect_refused(s, LIST("--max-probes=2", "-V", "[ows][tao][hlm]*"));
	expect_events(bare, LIST("--max-probes=4", "-D", "e=[ows][tao][hlm]*"), EVENTS(three));
	expect_refused(bare, LIST("--max-probes=2", "-D", "e=[ows][tao][hlm]*"));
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
	check_printed(s, verbose, verbose->out, EVENTS({ "*:walk_L7", .at = LIST("walk:7") }));
	expect_events(s, LIST("-q", "-D", "walk:7"), EVENTS({ "*:walk_L7", .at = LIST("walk:7") }));
}

static void conflicts(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place");

	if (!expect_events(s, LIST("-D", "walk"), EVENTS({ "*:walk", .at = LIST("walk") })))
		return;
	expect_refused(s, LIST("-D", "walk", "-x", s->object->path));
	expect_refused(s, LIST("-x", "absent", "-D", "walk"));
	expect_refused(s, LIST("-D", "walk", "-L", "walk"));
	expect_refused(s, LIST("-D", "walk", "-V", "walk"));
	expect_refused(s, LIST("-D", "walk", "-q", "-v"));
	expect_refused(s, LIST("-n", "-L", "walk", "walk"));
	expect_refused(s, LIST("-D", "walk", "--bootconfig"));
	/* The first is accepted, and the others are refused. */
	expect_only_first(s, "-V", LIST("walk", "walk steps", "absent", "stir%return"));
}

const struct test_case cases[] = {
	{ "several-files", several_files, .needs = NEED_PERF_DWARF, .in_build = "gcc-O2" },
	{ "max-probes", max_probes, .needs = NEED_PERF_DWARF, .in_build = "gcc-O2" },
	{ "verbosity", verbosity, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "conflicts", conflicts, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{},
};
