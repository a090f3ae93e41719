// SPDX-License-Identifier: GPL-2.0
/*
 * perf probe --cache keeps a probe, which can then be added by its name, or without the DWARF. An
 * entry answers only its own request, and only for its own build of the file.
 *
 * Each command is "perf probe -x COPY ...", on a copy of fixtures/names.c in which TAG stands for a
 * name unique to the run. The locations of a point, and each <variable>, come from the DWARF.
 *
 * EVENTS() is all that -D prints, or else all that uprobe_events then has of the file. A refusal is
 * an exit status other than 0, with a message and no change of events.
 */
#include "probetest.h"

static const struct wanted_event one = {
	"TAG:one_TAG",
	.at = LIST("walk_TAG:3"),
	.arguments = "steps=<steps>:s32 right=+4(<pair>):s32",
};
static const struct wanted_event two = { "TAG:two_TAG", .at = LIST("inlined_TAG") };
static const struct wanted_event nearby = { "probe_TAG:nearby_TAG", .at = LIST("nearby_TAG") };
/* The kernel names the argument; -D does not. */
static const struct wanted_event out = {
	"TAG_other:out_TAG*",
	.at = LIST("aside_TAG%return"),
	.arguments = "*$retval",
};

static bool fill_cache(const struct probe_session *s)
{
	return expect_events(s,
			     LIST("--cache", "-a", "TAG:one_TAG=walk_TAG:3 steps pair->right", "-a",
				  "TAG:two_TAG=inlined_TAG", "-a", "nearby_TAG", "-a",
				  "TAG_other:out_TAG=aside_TAG%return $retval"),
			     EVENTS(one, two, nearby, out));
}

/* "--cache --list @filter" shows these entries. A line that ends in a colon names a file. */
static void expect_cached(const struct probe_session *s, const char *filter,
			  const struct wanted_event *wanted)
{
	const struct outcome *outcome = perf_probe(s, LIST("--cache", "--list", filter));
	struct strings lines, shown;

	if (!outcome || !perf_succeeded(s->t, outcome, "perf probe --cache --list"))
		return;
	lines = split(s->t->pool, name_abbreviate(s->copy, outcome->out), "\n");
	shown = (struct strings){ .pool = lines.pool };
	for (size_t i = 0; i < lines.count; i++)
		if (!ends_with(lines.items[i], ":"))
			strings_add(&shown, split(lines.pool, lines.items[i], "=").items[0]);
	check_event_names(s->t, "--cache --list", NULL, wanted, shown);
}

static void by_name(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	if (!fill_cache(s))
		return;
	expect_events(s, LIST("-D", "%one_TAG", "-D", "%TAG_other:*"), EVENTS(one, out));
	expect_events(without_options(s), LIST("-D", "%TAG:*_TAG"), EVENTS(one, two));
	expect_refused(s, LIST("-D", "%TAG_other:one_TAG"));
	expect_refused(s, LIST("--max-probes=1", "-D", "%two_TAG"));
	expect_refused(s, LIST("--max-probes=2", "-D", "%TAG:*"));
	expect_refused(s, LIST("--max-probes=1", "-D", "TAG:two_TAG=inlined_TAG"));
	if (expect_events(s, LIST("--del", "*TAG*:*TAG*"), no_events))
		expect_events(without_options(s), LIST("%two_TAG"), EVENTS(two));
}

/* Neither the kernel's events nor the cache change with the other. */
static void listed_and_deleted(struct test *t)
{
	const struct wanted_event uncached = { "TAG:uncached_TAG", .at = LIST("main") };
	const struct wanted_event two_again = { "TAG:two_TAG_1", .at = LIST("inlined_TAG") };
	const struct probe_session *s = probe_copy(t, "names", "");
	struct probe_session *other = fill_cache(s) ? probe_copy(t, "place", "") : NULL;

	if (!other)
		return;
	/* Both files are in one cache. */
	other->perf = s->perf;
	other->copy = s->copy;
	expect_events(other, LIST("--cache", "-n", "TAG_far:off_TAG=main"), no_events);
	expect_events(s, LIST("TAG:uncached_TAG=main"), EVENTS(one, two, nearby, out, uncached));
	expect_events(s, LIST("--cache", "-f", "TAG:two_TAG=inlined_TAG"),
		      EVENTS(one, two, nearby, out, uncached, two_again));
	expect_cached(s, "*",
		      EVENTS({ .name = "TAG:one_TAG" }, { .name = "TAG:two_TAG" },
			     { .name = "TAG_other:out_TAG" }, { .name = "nearby_TAG" },
			     { .name = "TAG_far:off_TAG" }));
	expect_cached(s, "TAG:o*", EVENTS({ .name = "TAG:one_TAG" }));

	expect_events(s, LIST("--cache", "--del", "TAG*:o*_TAG"),
		      EVENTS(one, two, nearby, out, uncached, two_again));
	expect_cached(s, "*", EVENTS({ .name = "TAG:two_TAG" }, { .name = "nearby_TAG" }));
	expect_refused(s, LIST("-D", "%one_TAG"));
}

static bool cache_entry_and_return(const struct probe_session *s)
{
	return expect_events(
		s, LIST("--cache", "-a", "walk_TAG", "-a", "aside_TAG%return"),
		EVENTS({ "probe_TAG:walk_TAG", .at = LIST("walk_TAG") },
		       { "probe_TAG:aside_TAG__return", .at = LIST("aside_TAG%return") }));
}

/* Only the first of these is in the cache. */
static void other_requests(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	if (!cache_entry_and_return(s))
		return;
	expect_events(s, LIST("-D", "walk_TAG"), EVENTS({ "*", .at = LIST("walk_TAG") }));
	expect_events(s, LIST("-D", "walk_TAG:3"), EVENTS({ "*", .at = LIST("walk_TAG:3") }));
	expect_events(s, LIST("-D", "walk_TAG%return"),
		      EVENTS({ "*", .at = LIST("walk_TAG%return") }));
	expect_events(s, LIST("-D", "walk_TAG $stack"),
		      EVENTS({ "*", .at = LIST("walk_TAG"), .arguments = "$stack" }));
	expect_events(s, LIST("-D", "aside_TAG"), EVENTS({ "*", .at = LIST("aside_TAG") }));
}

static void lazy_request(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	if (cache_entry_and_return(s))
		expect_events(s, LIST("-D", "walk_TAG;sink^=1;"),
			      EVENTS({ "probe_TAG:walk_TAG", .at = LIST("walk_TAG:3") }));
}

/*
 * "--cache -n -a REQUEST..." sees the file with its DWARF, and "-D REQUEST..." sees it stripped. So
 * only the cache can give the @wanted events.
 */
static void expect_after_stripping(struct test *t, const char *const *requests,
				   const struct wanted_event *wanted)
{
	const struct probe_session *s = probe_copy(t, "names.full", "");
	struct strings add = { .pool = t->pool }, define = { .pool = t->pool };

	strings_extend(&add, LIST("--cache", "-n"));
	for (; *requests; requests++) {
		strings_extend(&add, LIST("-a", *requests));
		strings_extend(&define, LIST("-D", *requests));
	}
	if (perf_succeeded(t, perf_probe(s, add.items), "perf probe --cache") &&
	    test_copy(t, fixture_path(t, "names"), s->copy->path))
		expect_events(s, define.items, wanted);
}

static void stripped(struct test *t)
{
	expect_after_stripping(t,
			       LIST("TAG:a_TAG=inlined_TAG", "TAG:b_TAG=nearby_TAG:3",
				    "TAG:c_TAG=walk_TAG%return result=$retval:u8",
				    "walk_TAG@names.c steps mine=pair->right:x", "aside_TAG:3"),
			       EVENTS({ "TAG:a_TAG", .at = LIST("inlined_TAG") },
				      { "TAG:b_TAG", .at = LIST("nearby_TAG:3") },
				      { "TAG:c_TAG*", .at = LIST("walk_TAG%return"),
					.arguments = "result=$retval:u8" },
				      { "*:walk_TAG", .at = LIST("walk_TAG"),
					.arguments = "steps=<steps>:s32 mine=+4(<pair>):x32" },
				      { "*_L3", .at = LIST("aside_TAG:3") }));
}

static void unnamed_argument(struct test *t)
{
	expect_after_stripping(
		t, LIST("walk_TAG $stack"),
		EVENTS({ "*:walk_TAG", .at = LIST("walk_TAG"), .arguments = "$stack" }));
}

/* Another program takes the file's place, and has its main() elsewhere. */
static void rebuilt(struct test *t)
{
	const struct wanted_event at_main = { "TAG:main_TAG", .at = LIST("main") };
	struct probe_session *s = probe_copy(t, "names", "");

	if (!expect_events(s, LIST("--cache", "TAG:main_TAG=main"), EVENTS(at_main)) ||
	    !test_copy(t, fixture_path(t, "place"), s->copy->path))
		return;
	s->object = object_open(t->pool, s->copy->path);
	if (must(t, s->object))
		expect_events(s, LIST("-D", "TAG:main_TAG=main"), EVENTS(at_main));
}

const struct test_case cases[] = {
	{ "by-name", by_name, .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0",
	  .batch = "all" },
	{ "listed-and-deleted", listed_and_deleted, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0", .batch = "all" },
	{ "other-requests", other_requests, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0", .batch = "all" },
	{ "lazy-request", lazy_request, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0", .batch = "all" },
	{ "unnamed-argument", unnamed_argument, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "stripped", .batch = "all" },
	{ "stripped", stripped, .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "stripped",
	  .batch = "all" },
	{ "rebuilt", rebuilt, .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0",
	  .batch = "all" },
	{},
};
