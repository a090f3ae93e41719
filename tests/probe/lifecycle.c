// SPDX-License-Identifier: GPL-2.0
/*
 * perf probe --list gives back what was asked for, --del removes what it names and nothing else,
 * the exit status tells which happened, and a refusal or a dry run changes nothing.
 *
 * Both halves of each --del pattern hold the tag, and none has a `!`: even a perf that misreads
 * one cannot delete anybody else's events.
 */
#include "probetest.h"

#define A1 "TAG:a1_TAG"
#define A2 "TAG:a2_TAG"
#define A2_MORE "TAG:a2_TAG_more"
#define B1 "TAG_other:b1_TAG"
/* An event with two probes. */
#define B2 "TAG_other:b2_TAG TAG_other:b2_TAG"
#define ALL A1 " " A2 " " A2_MORE " " B1 " " B2
#define ADD_ALL                                                                                    \
	{                                                                                          \
		LIST("-a", A1 "=walk_TAG", "-a", A2 "=walk_TAG", "-a", A2_MORE "=aside_TAG", "-a", \
		     B1 "=main", "-a", "TAG_other:b2_TAG=inlined_TAG"),                            \
			ACCEPTED, ALL                                                              \
	}
#define DEL(pattern, left)                             \
	{                                              \
		LIST("--del", pattern), ACCEPTED, left \
	}
#define REFUSE(...)                              \
	{                                        \
		LIST(__VA_ARGS__), REFUSED, NULL \
	}
#define CONTROL(request)                           \
	{                                          \
		LIST(A1 "=" request), ACCEPTED, A1 \
	}

static void steps(struct test *t)
{
	expect_steps(probe_copy(t, "names", ""), t->data);
}

static void listed(struct test *t)
{
	expect_round_trip(probe_copy(t, "names", ""), t->data, false);
}

static void listed_in_place(struct test *t)
{
	expect_round_trip(probe_copy(t, "place", ""), t->data, false);
}

static void listed_by_file(struct test *t)
{
	expect_round_trip(probe_copy(t, "names", ""), t->data, true);
}

static void listed_without_dwarf(struct test *t)
{
	expect_round_trip(probe_copy(t, "names_bare", ""), t->data, false);
}

/* Nothing of one probe is left for the next. */
static void listed_after_offset(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");
	const char *request =
		s ? pool_printf(t->pool, "%s:a0_TAG=walk_TAG+16", s->copy->name) : NULL;

	if (s && perf_succeeded(t, perf_probe(probe_copy(t, "names_bare", ""), LIST(request)),
				"perf probe"))
		expect_round_trip(s, LIST("aside_TAG"), false);
}

static void list_filters(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");

	if (!expect_steps(s, STEPS(ADD_ALL)))
		return;
	expect_filtered(s, "*TAG*", ALL);
	expect_filtered(s, A2, A2);
	expect_filtered(s, "TAG_other:*", B1 " " B2);
	expect_filtered(s, "[!b]?_TAG | b1_TAG", A1 " " A2 " " B1);
	expect_filtered(s, "TAG:* & !TAG:*more", A1 " " A2);
	expect_filtered(s, "TAG:b1_TAG", "");
}

/* The kernel keeps an event that is open. */
static void busy_is_refused(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");
	const struct probe *probe;

	if (!expect_steps(s, STEPS(ADD_ALL)))
		return;
	probe = probe_find(t->pool, s->copy->name, name_expand(s->copy, "a1_TAG"));
	if (must(t, probe && !probe_hold(t->pool, probe)))
		expect_steps(s, STEPS(DEL("TAG_other:*TAG", A1 " " A2 " " A2_MORE),
				      REFUSE("--del", A1)));
}

#define NEEDS .needs = (NEED_PERF_DWARF | NEED_UPROBES)
#define IN(name) NEEDS, .batch = (name), .in_build = "gcc-O0"
#define ON(rows) NEEDS, .batch = "list", .builds = rows

const struct test_case cases[] = {
	{ "list.BUILD.functions", listed, LIST("walk_TAG", "aside_TAG", "walk_TAG%return"),
	  ON("gcc-O0 gcc-O2-gold-nopie gcc-O2-lld-dwarf4 user") },
	{ "list.BUILD.lines", listed,
	  LIST("walk_TAG:3", "walk_TAG:4 pair", "walk_TAG:6", "walk_TAG:8", "walk_TAG:10",
	       "walk_TAG:12", "aside_TAG:3", "nearby_TAG:3"),
	  ON("gcc-O0 gcc-O2 gcc-O0-nopie-dwarf4 gcc-O2-lld-dwarf4 clang-O2-fp-dwarf4 user") },
	{ "list.BUILD.split-and-cloned", listed_in_place,
	  LIST("hotcold", "hotcold:9", "hotcold%return", "cloned:3", "sometimes:4"),
	  ON("gcc-O2-gold-nopie") },
	{ "list.BUILD.inlined-from-header", listed, LIST("inlined_TAG:3"), ON("gcc-O2") },
	{ "list.BUILD.file-lines", listed_by_file, LIST("walk_TAG:2 steps pair", "aside_TAG:4"),
	  ON("gcc-O0") },
	{ "list.BUILD.symbols", listed_without_dwarf, LIST("walk_TAG", "aside_TAG%return"),
	  ON("gcc-O0 gcc-O0-nopie-dwarf4") },
	{ "list.after-offset", listed_after_offset, IN("list") },
	{ "list.filters", list_filters, IN("list") },
	{ "del.busy", busy_is_refused, IN("del") },
	{ "del.by-name", steps,
	  STEPS(ADD_ALL, DEL(A2, A1 " " A2_MORE " " B1 " " B2),
		DEL("b2_TAG", A1 " " A2_MORE " " B1),
		{ LIST("--del", A1, "--del", B1), ACCEPTED, A2_MORE },
		{ LIST(A1 "=aside_TAG"), ACCEPTED, A1 " " A2_MORE }),
	  IN("del") },
	{ "del.wildcards", steps,
	  STEPS(ADD_ALL, DEL("TAG:?1_TAG", A2 " " A2_MORE " " B1 " " B2),
		DEL("TAG*:[b-d]2_TAG", A2 " " A2_MORE " " B1), DEL("TAG:*TAG*", B1)),
	  IN("del") },
	{ "del.nothing", steps,
	  STEPS(ADD_ALL, { LIST("--del", "TAG:b1_TAG"), ACCEPTED_OR_REFUSED, NULL }), IN("del") },
	{ "del.longest", steps,
	  STEPS({ LIST("TAG_is_a_name_of_exactly_63_characters:"
		       "TAG_is_a_name_of_exactly_63_characters=main"),
		  ACCEPTED, "TAG*:TAG*" },
		DEL("TAG*:TAG*", "")),
	  IN("del") },
	{ "dry-run.add", steps,
	  STEPS({ LIST("-n", A1 "=walk_TAG"), ACCEPTED, NULL }, REFUSE("-n", A1 "=absent_TAG")),
	  IN("dry-run") },
	{ "dry-run.del", steps, STEPS(ADD_ALL, { LIST("-n", "--del", A1), ACCEPTED, NULL }),
	  IN("dry-run") },
	{ "refused.place", steps,
	  STEPS(CONTROL("walk_TAG:4"), REFUSE("absent_TAG"), REFUSE("walk_TAG:5"),
		REFUSE("walk_TAG:3%return"), REFUSE("inlined_TAG%return"),
		REFUSE("--max-probes=1", "inlined_TAG")),
	  IN("refused") },
	{ "refused.argument", steps,
	  STEPS(CONTROL("walk_TAG steps pair->left"), REFUSE("walk_TAG absent"),
		REFUSE("walk_TAG pair->absent"), REFUSE("walk_TAG pair.left"),
		REFUSE("walk_TAG steps->left"), REFUSE("walk_TAG steps:string"),
		REFUSE("walk_TAG pair:string")),
	  IN("refused") },
	{ "refused.by-kernel", steps,
	  STEPS(CONTROL("walk_TAG $stack"), REFUSE("walk_TAG $retval"), REFUSE("walk_TAG %absent")),
	  IN("refused") },
	{ "refused.one-place-of-two", steps,
	  STEPS(CONTROL("walk_TAG"), REFUSE("-a", "walk_TAG", "-a", "absent_TAG")), IN("refused") },
	{ "refused.one-event-of-two", steps,
	  STEPS(CONTROL("walk_TAG $stack"), REFUSE("-a", "aside_TAG", "-a", "walk_TAG %absent")),
	  IN("refused") },
	{}
};
