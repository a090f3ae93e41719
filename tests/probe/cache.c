// SPDX-License-Identifier: GPL-2.0
/*
 * perf probe --cache keeps a probe, which can then be added by its name, or without the DWARF. An
 * entry answers only its own request, and only for its own build of the file.
 */
#include "probetest.h"

#define ONE WANTED("TAG:one_TAG", "walk_TAG:3", "steps=*:s32 right=+4(*):s32")
#define TWO WANTED("TAG:two_TAG", "inlined_TAG")
#define OUT WANTED("TAG_other:out_TAG*", "aside_TAG%return", "*$retval")

static const struct probe_session *filled(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	return expect_events(s,
			     LIST("--cache", "-a", "TAG:one_TAG=walk_TAG:3 steps pair->right", "-a",
				  "TAG:two_TAG=inlined_TAG", "-a", "nearby_TAG", "-a",
				  "TAG_other:out_TAG=aside_TAG%return $retval"),
			     EVENTS(ONE, TWO, OUT)) ?
		       s :
		       NULL;
}

/* A line that ends in a colon names a file. */
static void expect_cached(const struct probe_session *s, const char *filter, const char *events)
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
	check_events(s->t, "--cache --list", NULL, split(lines.pool, events, " "), shown);
}

static void by_name(struct test *t)
{
	const struct probe_session *s = filled(t);

	expect_events(s, LIST("-D", "%one_TAG", "-D", "%TAG_other:*"), EVENTS(ONE, OUT));
	expect_events(without_options(s), LIST("-D", "%TAG:*_TAG"), EVENTS(ONE, TWO));
	expect_refused(s, LIST("-D", "%TAG_other:one_TAG"));
	expect_refused(s, LIST("--max-probes=1", "-D", "%two_TAG"));
	expect_refused(s, LIST("--max-probes=2", "-D", "%TAG:*"));
	expect_refused(s, LIST("--max-probes=1", "-D", "TAG:two_TAG=inlined_TAG"));
	if (expect_steps(s, STEPS({ LIST("--del", "*TAG*:*TAG*"), ACCEPTED, "" })))
		expect_events(without_options(s), LIST("%two_TAG"), EVENTS(TWO));
}

/* Neither the kernel's events nor the cache change with the other. */
static void listed_and_deleted(struct test *t)
{
	const struct probe_session *s = filled(t);
	struct probe_session *other = probe_copy(t, "place", "");

	if (!s || !other)
		return;
	/* Both files are in one cache. */
	other->perf = s->perf;
	other->copy = s->copy;
	expect_steps(other,
		     STEPS({ LIST("--cache", "-n", "TAG_far:off_TAG=main"), ACCEPTED, NULL }));
	expect_events(s, LIST("TAG:uncached_TAG=main"), EVENTS(WANTED("TAG:uncached_TAG", "main")));
	expect_events(s, LIST("--cache", "-f", "TAG:two_TAG=inlined_TAG"), EVENTS(TWO));
	expect_cached(s, "*",
		      "TAG:one_TAG TAG:two_TAG TAG_other:out_TAG nearby_TAG TAG_far:off_TAG");
	expect_cached(s, "TAG:o*", "TAG:one_TAG");
	expect_steps(s, STEPS({ LIST("--cache", "--del", "TAG*:o*_TAG"), ACCEPTED, NULL }));
	expect_cached(s, "*", "TAG:two_TAG nearby_TAG");
	expect_refused(s, LIST("-D", "%one_TAG"));
}

static void other_requests(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	if (expect_events(s, LIST("--cache", "-a", "walk_TAG", "-a", "aside_TAG%return"),
			  EVENTS(WANTED("probe_TAG:walk_TAG", "walk_TAG"),
				 WANTED("probe_TAG:aside_TAG__return", "aside_TAG%return"))))
		for (const struct wanted_event *c = t->data; c->event; c++)
			expect_events(s, LIST("-D", c->event),
				      EVENTS(WANTED("*", c->points, c->arguments)));
}

/* Without the DWARF, only the cache can give these. Nothing is added to the kernel. */
static void round_trip(struct test *t, const char *const *requests,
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
	round_trip(t,
		   LIST("TAG:a=inlined_TAG", "TAG:b=nearby_TAG:3",
			"TAG:c=walk_TAG%return result=$retval:u8",
			"walk_TAG@names.c steps mine=pair->right:x", "aside_TAG:3"),
		   EVENTS(WANTED("TAG:a", "inlined_TAG"), WANTED("TAG:b", "nearby_TAG:3"),
			  WANTED("TAG:c*", "walk_TAG%return", "result=$retval:u8"),
			  WANTED("*:walk_TAG", "walk_TAG", "steps=*:s32 mine=+4(*):x32"),
			  WANTED("*_L3", "aside_TAG:3")));
}

static void unnamed_argument(struct test *t)
{
	round_trip(t, LIST("walk_TAG $stack"), EVENTS(WANTED("*:walk_TAG", "walk_TAG", "$stack")));
}

static void rebuilt(struct test *t)
{
	struct probe_session *s = probe_copy(t, "names", "");
	const struct wanted_event *wanted = EVENTS(WANTED("TAG:main_TAG", "main"));

	if (!expect_events(s, LIST("--cache", "TAG:main_TAG=main"), wanted) ||
	    !test_copy(t, fixture_path(t, "place"), s->copy->path))
		return;
	s->object = object_open(t->pool, s->copy->path);
	if (must(t, s->object))
		expect_events(s, LIST("-D", "TAG:main_TAG=main"), wanted);
}

#define IN(row) .needs = NEED_PERF_DWARF | NEED_UPROBES, .in_build = (row), .batch = "all"

const struct test_case cases[] = {
	{ "by-name", by_name, IN("gcc-O0") },
	{ "listed-and-deleted", listed_and_deleted, IN("gcc-O0") },
	{ "other-requests", other_requests,
	  EVENTS(WANTED("walk_TAG", "walk_TAG"), WANTED("walk_TAG:3", "walk_TAG:3"),
		 WANTED("walk_TAG%return", "walk_TAG%return"),
		 WANTED("walk_TAG $stack", "walk_TAG", "$stack"), WANTED("aside_TAG", "aside_TAG")),
	  IN("gcc-O0") },
	{ "lazy-request", other_requests, EVENTS(WANTED("walk_TAG;sink^=1;", "walk_TAG:3")),
	  IN("gcc-O0") },
	{ "unnamed-argument", unnamed_argument, IN("stripped") },
	{ "stripped", stripped, IN("stripped") },
	{ "rebuilt", rebuilt, IN("gcc-O0") },
	{},
};
