// SPDX-License-Identifier: GPL-2.0
/*
 * perf probe --list gives back what was asked for, --del removes what it names and nothing else,
 * the exit status tells which happened, and a refusal or a dry run changes nothing.
 *
 * Each command is "perf probe -x COPY ...", without -x for --list and --del, on a copy of
 * fixtures/names.c in which TAG stands for a name unique to the run. EVENTS() is all that
 * uprobe_events then has of that copy.
 *
 * Both halves of each --del pattern hold TAG, and none has a `!`: even a perf that misreads one
 * cannot delete anybody else's events.
 */
#include "probetest.h"

static const struct wanted_event a1 = { .name = "TAG:a1_TAG" };
static const struct wanted_event a2 = { .name = "TAG:a2_TAG" };
static const struct wanted_event a2_more = { .name = "TAG:a2_TAG_more" };
static const struct wanted_event b1 = { .name = "TAG_other:b1_TAG" };
static const struct wanted_event b2 = { .name = "TAG_other:b2_TAG", .probes = 2 };

/* NULL after a failure, and then the checks do nothing. */
static const struct probe_session *with_five_events(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");
	const char *const *add =
		LIST("-a", "TAG:a1_TAG=walk_TAG", "-a", "TAG:a2_TAG=walk_TAG", "-a",
		     "TAG:a2_TAG_more=aside_TAG", "-a", "TAG_other:b1_TAG=main", "-a",
		     "TAG_other:b2_TAG=inlined_TAG");

	return expect_events(s, add, EVENTS(a1, a2, a2_more, b1, b2)) ? s : NULL;
}

/*
 * After "-a EVENT=REQUEST" for each request of the row, --list shows that request again, with its
 * source file and the probed file.
 */
static void listed(struct test *t)
{
	expect_round_trip(probe_copy(t, "names", ""), t->data, ADD_AS_LISTED);
}

static void listed_in_place(struct test *t)
{
	expect_round_trip(probe_copy(t, "place", ""), t->data, ADD_AS_LISTED);
}

/* It is added as FILE:LINE, and listed as FUNC:LINE. */
static void listed_by_file(struct test *t)
{
	expect_round_trip(probe_copy(t, "names", ""), t->data, ADD_BY_FILE);
}

static void listed_without_dwarf(struct test *t)
{
	expect_round_trip(probe_copy(t, "names_bare", ""), t->data, ADD_AS_LISTED);
}

/* The offset of one probe is not left for the next in the list. */
static void listed_after_offset(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");
	const char *request =
		s ? pool_printf(t->pool, "%s:a0_TAG=walk_TAG+16", s->copy->name) : NULL;

	if (s && perf_succeeded(t, perf_probe(probe_copy(t, "names_bare", ""), LIST(request)),
				"perf probe"))
		expect_round_trip(s, LIST("aside_TAG"), ADD_AS_LISTED);
}

/* --list FILTER */
static void list_filters(struct test *t)
{
	const struct probe_session *s = with_five_events(t);

	expect_filtered(s, "*TAG*", EVENTS(a1, a2, a2_more, b1, b2));
	expect_filtered(s, "TAG:a2_TAG", EVENTS(a2));
	expect_filtered(s, "TAG_other:*", EVENTS(b1, b2));
	expect_filtered(s, "[!b]?_TAG | b1_TAG", EVENTS(a1, a2, b1));
	expect_filtered(s, "TAG:* & !TAG:*more", EVENTS(a1, a2));
	expect_filtered(s, "TAG:b1_TAG", no_events);
}

/* The kernel keeps an event that is open. */
static void del_busy(struct test *t)
{
	const struct probe_session *s = with_five_events(t);
	const struct probe *probe =
		s ? probe_find(t->pool, s->copy->name, name_expand(s->copy, "a1_TAG")) : NULL;

	if (!s || !must(t, probe && !probe_hold(t->pool, probe)))
		return;
	expect_events(s, LIST("--del", "TAG_other:*TAG"), EVENTS(a1, a2, a2_more));
	expect_refused(s, LIST("--del", "TAG:a1_TAG"));
}

static void del_by_name(struct test *t)
{
	const struct probe_session *s = with_five_events(t);

	expect_events(s, LIST("--del", "TAG:a2_TAG"), EVENTS(a1, a2_more, b1, b2));
	expect_events(s, LIST("--del", "b2_TAG"), EVENTS(a1, a2_more, b1));
	expect_events(s, LIST("--del", "TAG:a1_TAG", "--del", "TAG_other:b1_TAG"), EVENTS(a2_more));
	expect_events(s, LIST("TAG:a1_TAG=aside_TAG"), EVENTS(a1, a2_more));
}

static void del_wildcards(struct test *t)
{
	const struct probe_session *s = with_five_events(t);

	expect_events(s, LIST("--del", "TAG:?1_TAG"), EVENTS(a2, a2_more, b1, b2));
	expect_events(s, LIST("--del", "TAG*:[b-d]2_TAG"), EVENTS(a2, a2_more, b1));
	expect_events(s, LIST("--del", "TAG:*TAG*"), EVENTS(b1));
}

/* b1 is in the other group. */
static void del_nothing(struct test *t)
{
	expect_events_or_refusal(with_five_events(t), LIST("--del", "TAG:b1_TAG"),
				 EVENTS(a1, a2, a2_more, b1, b2));
}

static void del_longest(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	if (expect_events(s,
			  LIST("TAG_is_a_name_of_exactly_63_characters:"
			       "TAG_is_a_name_of_exactly_63_characters=main"),
			  EVENTS({ .name = "TAG*:TAG*" })))
		expect_events(s, LIST("--del", "TAG*:TAG*"), no_events);
}

static void dry_run_add(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	expect_events(s, LIST("-n", "TAG:a1_TAG=walk_TAG"), no_events);
	expect_refused(s, LIST("-n", "TAG:a1_TAG=absent_TAG"));
}

static void dry_run_del(struct test *t)
{
	expect_events(with_five_events(t), LIST("-n", "--del", "TAG:a1_TAG"),
		      EVENTS(a1, a2, a2_more, b1, b2));
}

static void refused_place(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	expect_events(s, LIST("TAG:a1_TAG=walk_TAG:4"), EVENTS(a1));
	expect_refused(s, LIST("absent_TAG"));
	/* An empty line. */
	expect_refused(s, LIST("walk_TAG:5"));
	expect_refused(s, LIST("walk_TAG:3%return"));
	expect_refused(s, LIST("inlined_TAG%return"));
	expect_refused(s, LIST("--max-probes=1", "inlined_TAG"));
}

static void refused_argument(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	expect_events(s, LIST("TAG:a1_TAG=walk_TAG steps pair->left"), EVENTS(a1));
	expect_refused(s, LIST("walk_TAG absent"));
	expect_refused(s, LIST("walk_TAG pair->absent"));
	expect_refused(s, LIST("walk_TAG pair.left"));
	expect_refused(s, LIST("walk_TAG steps->left"));
	expect_refused(s, LIST("walk_TAG steps:string"));
	expect_refused(s, LIST("walk_TAG pair:string"));
}

static void refused_by_kernel(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	expect_events(s, LIST("TAG:a1_TAG=walk_TAG $stack"), EVENTS(a1));
	expect_refused(s, LIST("walk_TAG $retval"));
	expect_refused(s, LIST("walk_TAG %absent"));
}

static void refused_one_place_of_two(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	expect_events(s, LIST("TAG:a1_TAG=walk_TAG"), EVENTS(a1));
	expect_refused(s, LIST("-a", "walk_TAG", "-a", "absent_TAG"));
}

/* Nothing promises that several events are added all or none. */
static void refused_one_event_of_two(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	expect_events(s, LIST("TAG:a1_TAG=walk_TAG $stack"), EVENTS(a1));
	expect_refused_midway(s, LIST("-a", "aside_TAG", "-a", "walk_TAG %absent"),
			      EVENTS(a1, { .name = "probe_TAG:aside_TAG" }));
}

const struct test_case cases[] = {
	{ "list.BUILD.functions", listed, LIST("walk_TAG", "aside_TAG", "walk_TAG%return"),
	  .needs = NEED_PERF_DWARF | NEED_UPROBES, .batch = "list",
	  .builds = "gcc-O0 gcc-O2-gold-nopie gcc-O2-lld-dwarf4 user" },
	{ "list.BUILD.lines", listed,
	  LIST("walk_TAG:3", "walk_TAG:4 pair", "walk_TAG:6", "walk_TAG:8", "walk_TAG:10",
	       "walk_TAG:12", "aside_TAG:3", "nearby_TAG:3"),
	  .needs = NEED_PERF_DWARF | NEED_UPROBES, .batch = "list",
	  .builds = "gcc-O0 gcc-O2 gcc-O0-nopie-dwarf4 gcc-O2-lld-dwarf4 clang-O2-fp-dwarf4 user" },
	{ "list.BUILD.split-and-cloned", listed_in_place,
	  LIST("hotcold", "hotcold:9", "hotcold%return", "cloned:3", "sometimes:4"),
	  .needs = NEED_PERF_DWARF | NEED_UPROBES, .batch = "list", .builds = "gcc-O2-gold-nopie" },
	{ "list.BUILD.inlined-from-header", listed, LIST("inlined_TAG:3"),
	  .needs = NEED_PERF_DWARF | NEED_UPROBES, .batch = "list", .builds = "gcc-O2" },
	{ "list.BUILD.file-lines", listed_by_file, LIST("walk_TAG:2 steps pair", "aside_TAG:4"),
	  .needs = NEED_PERF_DWARF | NEED_UPROBES, .batch = "list", .builds = "gcc-O0" },
	{ "list.BUILD.symbols", listed_without_dwarf, LIST("walk_TAG", "aside_TAG%return"),
	  .needs = NEED_PERF_DWARF | NEED_UPROBES, .batch = "list",
	  .builds = "gcc-O0 gcc-O0-nopie-dwarf4" },
	{ "list.after-offset", listed_after_offset, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0", .batch = "list" },
	{ "list.filters", list_filters, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0", .batch = "list" },
	{ "del.busy", del_busy, .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0",
	  .batch = "del" },
	{ "del.by-name", del_by_name, .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0",
	  .batch = "del" },
	{ "del.wildcards", del_wildcards, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0", .batch = "del" },
	{ "del.nothing", del_nothing, .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0",
	  .batch = "del" },
	{ "del.longest", del_longest, .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0",
	  .batch = "del" },
	{ "dry-run.add", dry_run_add, .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0",
	  .batch = "dry-run" },
	{ "dry-run.del", dry_run_del, .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0",
	  .batch = "dry-run" },
	{ "refused.place", refused_place, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0", .batch = "refused" },
	{ "refused.argument", refused_argument, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0", .batch = "refused" },
	{ "refused.by-kernel", refused_by_kernel, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0", .batch = "refused" },
	{ "refused.one-place-of-two", refused_one_place_of_two,
	  .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0", .batch = "refused" },
	{ "refused.one-event-of-two", refused_one_event_of_two,
	  .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0", .batch = "refused" },
	{},
};
