// SPDX-License-Identifier: GPL-2.0
/*
 * perf probe names an event as its manual says: after the function, with _L and the line or with
 * __return, in a group named after the file, unless it is given names. A name that is taken is
 * refused, or under -f gets a number. What the kernel cannot hold is refused, never cut silently.
 *
 * Each command is "perf probe -x COPY ...", on a copy of fixtures/names.c. TAG stands for a name
 * unique to the run, which is also the copy's. EVENTS() is all that -D prints, or else all that
 * uprobe_events then has of that copy.
 */
#include "probetest.h"

static const struct wanted_event walk = { .name = "probe_TAG:walk_TAG" };
static const struct wanted_event walk_return = { "probe_TAG:walk_TAG__return", .at_return = true };
static const struct wanted_event aside = { .name = "probe_TAG:aside_TAG" };

static void function(struct test *t)
{
	const struct probe_session *s = need_tracefs_readme(t) ? probe_copy(t, "names", "") : NULL;

	expect_events(s, LIST("-D", "walk_TAG"), EVENTS(walk));
	expect_events(s, LIST("-D", "walk_TAG@names.c", "-D", "aside_TAG+0"), EVENTS(walk, aside));
	expect_events(s, LIST("-D", "wal?_TAG", "-D", "inlined_TAG"),
		      EVENTS(walk, { "probe_TAG:inlined_TAG", .probes = 2 }));
}

static void line(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	expect_events(
		s, LIST("-D", "walk_TAG:3", "-D", "walk_TAG@names.c:10"),
		EVENTS({ .name = "probe_TAG:walk_TAG_L3" }, { .name = "probe_TAG:walk_TAG_L10" }));
}

static void line_0(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	expect_events(s, LIST("-D", "walk_TAG:0"), EVENTS(walk));
}

static void at_return(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	expect_events(s, LIST("-D", "walk_TAG%return"), EVENTS(walk_return));
}

static void symbols_only(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names_bare", "");

	expect_events(s, LIST("-D", "walk_TAG", "-D", "asi*_TAG", "-D", "walk_TAG%return"),
		      EVENTS(walk, aside, walk_return));
}

/* The file is called TAG-2.1.so. */
static void group_of_library(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "-2.1.so");

	expect_events(s, LIST("-D", "walk_TAG"), EVENTS(walk));
}

/* The manual leaves it open whether the version is part of the name. */
static void versioned(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "libplace.so", "");

	expect_events(s, LIST("-D", "versioned\\@PLACE_1"),
		      EVENTS({ "probe_TAG:versioned", .or_name = "probe_TAG:versioned_PLACE_1" }));
	expect_events(
		s, LIST("-D", "versioned\\@\\@PLACE_2%return"),
		EVENTS({ "probe_TAG:versioned__return",
			 .or_name = "probe_TAG:versioned_PLACE_2__return", .at_return = true }));
}

static void given(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	expect_events(
		s,
		LIST("-D", "one=walk_TAG", "-D", "Two_2=walk_TAG:3", "-D", "TAG:three=aside_TAG"),
		EVENTS({ .name = "probe_TAG:one" }, { .name = "probe_TAG:Two_2" },
		       { .name = "TAG:three" }));
	expect_events(s, LIST("-D", "TAG:out=walk_TAG%return"),
		      EVENTS({ "TAG:out", .or_name = "TAG:out__return", .at_return = true }));
}

static void given_underscore(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	expect_events(s, LIST("-D", "_one=walk_TAG"),
		      EVENTS({ "probe_TAG:_one", .at = LIST("walk_TAG") }));
}

static void malformed(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	expect_events(s, LIST("-D", "TAG:first=walk_TAG"), EVENTS({ .name = "TAG:first" }));
	expect_refused(s, LIST("-D", "1st=walk_TAG"));
	expect_refused(s, LIST("-D", "a/b=walk_TAG"));
	expect_refused(s, LIST("-D", "1st:one=walk_TAG"));
	expect_refused(s, LIST("-D", "TAG:=walk_TAG"));
}

static void duplicate(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	expect_events(s, LIST("walk_TAG"), EVENTS(walk));
	expect_refused(s, LIST("walk_TAG"));
	expect_events(s, LIST("-f", "walk_TAG"), EVENTS(walk, { .name = "probe_TAG:walk_TAG_1" }));
	expect_events(s, LIST("-f", "walk_TAG"),
		      EVENTS(walk, { .name = "probe_TAG:walk_TAG_1" },
			     { .name = "probe_TAG:walk_TAG_2" }));
}

static void duplicate_line(struct test *t)
{
	const struct wanted_event line_3 = { .name = "probe_TAG:walk_TAG_L3" };
	const struct wanted_event line_4 = { .name = "probe_TAG:walk_TAG_L4" };
	const struct probe_session *s = probe_copy(t, "names", "");

	expect_events(s, LIST("-f", "walk_TAG:3"), EVENTS(line_3));
	expect_refused(s, LIST("walk_TAG:3"));
	expect_events(s, LIST("walk_TAG:4"), EVENTS(line_3, line_4));
	expect_events(s, LIST("-f", "walk_TAG:3"),
		      EVENTS(line_3, line_4, { .name = "probe_TAG:walk_TAG_L3_1" }));
}

/* The manual does not say where the number goes, or that __return stays. */
static void duplicate_return(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	expect_events(s, LIST("-a", "walk_TAG", "-a", "walk_TAG%return"),
		      EVENTS(walk, walk_return));
	expect_refused(s, LIST("walk_TAG%return"));
	expect_events(s, LIST("-f", "walk_TAG%return"),
		      EVENTS(walk, walk_return,
			     { "probe_TAG:walk_TAG__return_1",
			       .or_name = "probe_TAG:walk_TAG_1__return probe_TAG:walk_TAG_1",
			       .at_return = true }));
}

/* The kernel would take the second place as one more probe of the first event. */
static void duplicate_given(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	expect_events(s, LIST("TAG:my_TAG=walk_TAG"), EVENTS({ .name = "TAG:my_TAG" }));
	expect_refused(s, LIST("TAG:my_TAG=aside_TAG"));
	expect_events(s, LIST("-f", "TAG:my_TAG=inlined_TAG"),
		      EVENTS({ .name = "TAG:my_TAG" }, { "TAG:my_TAG_1", .probes = 2 }));
}

static void longest(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	expect_refused(s, LIST("TAG_is_a_name_of_exactly_64_characters_=walk_TAG"));
	expect_refused(s, LIST("TAG_is_a_name_of_exactly_64_characters_:my_TAG=walk_TAG"));
	expect_events(s,
		      LIST("TAG_is_a_name_of_exactly_63_characters:"
			   "TAG_is_a_name_of_exactly_63_characters=walk_TAG"),
		      EVENTS({ .name = "TAG_is_a_name_of_exactly_63_characters:"
				       "TAG_is_a_name_of_exactly_63_characters" }));
}

/* perf may cut a name of its own making, but not the suffix. */
static void no_room_for_suffix(struct test *t)
{
	const struct wanted_event whole = {
		.name = "probe_TAG:a_name_that_is_62_characters_long_TAG"
	};
	const struct probe_session *s = probe_copy(t, "names", "");

	expect_events(s, LIST("a_name_that_is_62_characters_long_TAG"), EVENTS(whole));
	expect_events_or_refusal(s, LIST("-f", "a_name_that_is_62_characters_long_TAG"),
				 EVENTS(whole, { .name = "probe_TAG:*_1" }));
	expect_events(s, LIST("--del", "probe_TAG:*TAG*"), no_events);
	expect_events_or_refusal(s, LIST("a_name_that_is_62_characters_long_TAG:3"),
				 EVENTS({ .name = "probe_TAG:*_L3" }));
}

static const struct outcome *record_event(const struct probe_session *s, const char *event)
{
	const struct route route = { .source = SCRIPT, .unwinder = NO_CHAINS };
	const struct workload workload = { .events = LIST(event),
					   .argv = LIST(s->copy->path),
					   .perf = &s->perf };
	const struct observation *seen = try_recording(s->t, &route, &workload);

	return seen ? seen->recorded : NULL;
}

/*
 * If "-D NAME=main" takes the row's name, then "perf record -e GROUP:NAME" must take it too. But
 * there a letter is a modifier, so for such a name a wildcard will do.
 */
static void can_be_recorded(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");
	const char *name = t->data;
	const struct outcome *outcome =
		perf_probe(s, LIST("-D", pool_printf(t->pool, "%s=main", name)));
	const struct probe *probe;

	/* It may refuse the name, but not every name. */
	if (outcome && outcome->status)
		expect_events(s, LIST("-D", "step_L2_1=main"),
			      EVENTS({ "probe_TAG:step_L2_1", .at = LIST("main") }));
	if (!outcome || outcome->status ||
	    !check_printed(
		    s, outcome, outcome->out,
		    EVENTS({ pool_printf(t->pool, "probe_TAG:%s", name), .at = LIST("main") })))
		return;
	/* Such a name may be anybody's, and perf would refuse it then. So we add the event. */
	probe = test_probe_function(t, name, s->copy->path, "main", false);
	outcome = probe ? record_event(s, probe->event) : NULL;
	/* If perf record takes the event under a wildcard, then its name is to blame. */
	if (!outcome ||
	    (outcome->status &&
	     !perf_succeeded(t, record_event(s, pool_printf(t->pool, "%s*", probe->event)),
			     "perf record")))
		return;
	if (!check_as(t, !outcome->status || !name[1],
		      equal(name, "cycles") ? "event.unparsable special-name" : "event.unparsable",
		      "perf probe takes the name %s, but perf record cannot parse it\n%s", name,
		      outcome->err))
		reproduce(t, (struct recipe){ outcome, .right = "a recording",
					      .tests = { LIST("succeeds") } });
}

const struct test_case cases[] = {
	{ "function", function, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0",
	  .batch = "defined" },
	{ "line", line, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0", .batch = "defined" },
	{ "line-0", line_0, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0", .batch = "defined" },
	{ "return", at_return, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0", .batch = "defined" },
	{ "symbols-only", symbols_only, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0",
	  .batch = "defined" },
	{ "group-of-library", group_of_library, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0",
	  .batch = "defined" },
	{ "versioned", versioned, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0",
	  .batch = "defined" },
	{ "given", given, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0", .batch = "defined" },
	{ "given-underscore", given_underscore, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0",
	  .batch = "defined" },
	{ "malformed", malformed, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0",
	  .batch = "defined" },
	{ "added.duplicate", duplicate, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0", .batch = "added" },
	{ "added.duplicate-line", duplicate_line, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0", .batch = "added" },
	{ "added.duplicate-return", duplicate_return, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0", .batch = "added" },
	{ "added.duplicate-given", duplicate_given, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0", .batch = "added" },
	{ "added.longest", longest, .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0",
	  .batch = "added" },
	{ "added.no-room-for-suffix", no_room_for_suffix, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0", .batch = "added" },
	/* Unlike the other two, the first means nothing to perf record -e. */
	{ "recorded.step_L2_1", can_be_recorded, "step_L2_1",
	  .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0", .batch = "recorded" },
	{ "recorded.e", can_be_recorded, "e", .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0", .batch = "recorded" },
	{ "recorded.cycles", can_be_recorded, "cycles", .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0", .batch = "recorded" },
	{},
};
