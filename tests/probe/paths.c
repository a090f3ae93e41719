// SPDX-License-Identifier: GPL-2.0
/* An event is added, listed and deleted whatever its file is called, and whatever becomes of it. */
#include <inttypes.h>
#include <string.h>

#include "probetest.h"

/* The words after the options are one probe, and an absolute path before them is its file. */
static void plain_words(struct test *t)
{
	const struct probe_session *s = without_options(probe_copy(t, "names", ""));

	if (s)
		expect_events(s, LIST(s->copy->path, "walk_TAG:3", "steps", "pair->right:u32"),
			      EVENTS(WANTED("probe_TAG:walk_TAG_L3", "walk_TAG:3",
					    "steps=*:s32 right=+4(*):u32")));
}

/* The group is named after as much of the file's name as C would take for a name. */
static void punctuation(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", t->data);

	if (expect_events(s, LIST("walk_TAG:3"),
			  EVENTS(WANTED("probe_TAG:walk_TAG_L3", "walk_TAG:3"))))
		expect_listed(s, "probe_TAG:walk_TAG_L3", "walk_TAG:3");
}

/* The kernel has no way to quote a blank, so such a probe can be shown but not added. */
static void blank(struct test *t)
{
	expect_steps(probe_copy(t, "names", " copy"),
		     STEPS({ LIST("-D", "walk_TAG"), ACCEPTED, "probe_TAG:walk_TAG" },
			   { LIST("walk_TAG"), REFUSED, NULL }));
}

static void offset_listed(struct test *t)
{
	expect_round_trip(probe_copy(t, "names_bare", ""), LIST("walk_TAG+16"), false);
}

/* All that is left to show is the offset. */
static void deleted(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");
	const struct definitions *added = expect_added(s, "walk_TAG:3", "TAG:gone_TAG", false);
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
	expect_steps(s, STEPS({ LIST("--del", "TAG:gone_TAG"), ACCEPTED, "" }));
}

#define ADDED .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0"

const struct test_case cases[] = {
	{ "plain-words", plain_words, ADDED },
	{ "punctuation", punctuation, "+1,a=b@c;d%e(f)", ADDED },
	{ "colon", punctuation, ":1", ADDED },
	{ "blank", blank, ADDED },
	{ "offset-listed", offset_listed, ADDED },
	{ "deleted", deleted, ADDED },
	{},
};
