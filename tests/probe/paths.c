// SPDX-License-Identifier: GPL-2.0
/*
 * An event is added, listed and deleted whatever its file is called, and whatever becomes of it.
 *
 * Each command is "perf probe -x COPY ...", on a copy of fixtures/names.c. TAG stands for a name
 * unique to the run, with which the copy's own name starts. The locations of a point, and each
 * <variable>, come from the DWARF.
 *
 * EVENTS() is all that -D prints, or else all that uprobe_events then has of the file. A refusal is
 * an exit status other than 0, with a message and no change of events.
 */
#include <inttypes.h>
#include <string.h>

#include "probetest.h"

/* Without -x: the words are one probe, and an absolute path before them is its file. */
static void plain_words(struct test *t)
{
	const struct probe_session *s = without_options(probe_copy(t, "names", ""));

	if (s)
		expect_events(s, LIST(s->copy->path, "walk_TAG:3", "steps", "pair->right:u32"),
			      EVENTS({ "probe_TAG:walk_TAG_L3", .at = LIST("walk_TAG:3"),
				       .arguments = "steps=<steps>:s32 right=+4(<pair>):u32" }));
}

/* The file's name ends in the row's text. The group ends where a name in C would. */
static void punctuation(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", t->data);

	if (expect_events(s, LIST("walk_TAG:3"),
			  EVENTS({ "probe_TAG:walk_TAG_L3", .at = LIST("walk_TAG:3") })))
		expect_listed(s, "probe_TAG:walk_TAG_L3", "walk_TAG:3");
}

/* The kernel has no way to quote a blank, so such a probe can be shown but not added. */
static void blank(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", " copy");

	expect_events(s, LIST("-D", "walk_TAG"), EVENTS({ .name = "probe_TAG:walk_TAG" }));
	expect_refused(s, LIST("walk_TAG"));
}

/* After "-a EVENT=walk_TAG+16" in a file without DWARF, --list shows walk_TAG+16 again. */
static void offset_listed(struct test *t)
{
	expect_round_trip(probe_copy(t, "names_bare", ""), LIST("walk_TAG+16"), ADD_AS_LISTED);
}

/* "-a TAG:gone_TAG=walk_TAG:3", and then the file goes. All that is left to show is the offset. */
static void deleted(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");
	const struct definitions *added = expect_added(s, "walk_TAG:3", "TAG:gone_TAG", NAME_GIVEN);
	const struct outcome *outcome;

	if (!added || !must(t, !remove_tree(s->copy->path)))
		return;
	outcome = perf_probe(s, LIST("--list", "TAG:gone_TAG"));
	if (perf_succeeded(t, outcome, "perf probe --list"))
		check_as(t,
			 strstr(outcome->out, pool_printf(t->pool, "(on 0x%" PRIx64 " in %s)",
							  added->items->offset, s->copy->path)),
			 "list.point", "--list does not show the probe's offset and file\n%s",
			 outcome->out);
	expect_events(s, LIST("--del", "TAG:gone_TAG"), no_events);
}

const struct test_case cases[] = {
	{ "plain-words", plain_words, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0" },
	{ "punctuation", punctuation, "+1,a=b@c;d%e(f)", .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0" },
	{ "colon", punctuation, ":1", .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0" },
	{ "blank", blank, .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0" },
	{ "offset-listed", offset_listed, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0" },
	{ "deleted", deleted, .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0" },
	{},
};
