// SPDX-License-Identifier: GPL-2.0
/*
 * perf probe --list gives back what was asked for, --del removes what it names and nothing else,
 * the exit status tells which happened, and a refusal or a dry run changes nothing.
 *
 * Both halves of each --del pattern hold the tag, and none has a `!`: even a perf that misreads
 * one cannot delete anybody else's events.
 */
#include "checks/listed.h"
#include "probetest.h"

#define A1 "TAG:a1_TAG"
#define A2 "TAG:a2_TAG"
#define A2_MORE "TAG:a2_TAG_more"
#define B1 "TAG_other:b1_TAG"
/* An event with two sites. */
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

static const struct script {
	const char *name;
	const struct stage_step *steps;
} scripts[] = {
	{ "del.by-name", STEPS(ADD_ALL, DEL(A2, A1 " " A2_MORE " " B1 " " B2),
			       DEL("b2_TAG", A1 " " A2_MORE " " B1),
			       { LIST("--del", A1, "--del", B1), ACCEPTED, A2_MORE },
			       { LIST(A1 "=aside_TAG"), ACCEPTED, A1 " " A2_MORE }) },
	{ "del.wildcards",
	  STEPS(ADD_ALL, DEL("TAG:?1_TAG", A2 " " A2_MORE " " B1 " " B2),
		DEL("TAG*:[b-d]2_TAG", A2 " " A2_MORE " " B1), DEL("TAG:*TAG*", B1)) },
	{ "del.nothing",
	  STEPS(ADD_ALL, { LIST("--del", "TAG:b1_TAG"), ACCEPTED_OR_REFUSED, NULL }) },
	{ "del.longest", STEPS({ LIST("TAG_is_a_name_of_exactly_63_characters:"
				      "TAG_is_a_name_of_exactly_63_characters=main"),
				 ACCEPTED, "TAG*:TAG*" },
			       DEL("TAG*:TAG*", "")) },
	{ "dry-run.add",
	  STEPS({ LIST("-n", A1 "=walk_TAG"), ACCEPTED, NULL }, REFUSE("-n", A1 "=absent_TAG")) },
	{ "dry-run.del", STEPS(ADD_ALL, { LIST("-n", "--del", A1), ACCEPTED, NULL }) },
	{ "refused.place",
	  STEPS(REFUSE("absent_TAG"), REFUSE("walk_TAG:5"), REFUSE("walk_TAG:3%return"),
		REFUSE("inlined_TAG%return"), REFUSE("--max-probes=1", "inlined_TAG")) },
	{ "refused.argument",
	  STEPS(REFUSE("walk_TAG absent"), REFUSE("walk_TAG pair->absent"),
		REFUSE("walk_TAG pair.left"), REFUSE("walk_TAG steps->left"),
		REFUSE("walk_TAG steps:string"), REFUSE("walk_TAG pair:string")) },
	{ "refused.by-kernel", STEPS(REFUSE("walk_TAG $retval"), REFUSE("walk_TAG %absent")) },
	{ "refused.one-place-of-two", STEPS(REFUSE("-a", "walk_TAG", "-a", "absent_TAG")) },
	{ "refused.one-event-of-two", STEPS(REFUSE("-a", "aside_TAG", "-a", "walk_TAG %absent")) },
};

static const struct trip {
	const char *name, *program;
	const char *const *rows, *const *requests;
	bool by_file;
} trips[] = {
	{ "functions", "names", LIST("gcc-O0", "gcc-O2-gold-nopie", "gcc-O2-lld-dwarf4", "user"),
	  LIST("walk_TAG", "aside_TAG", "walk_TAG%return"), false },
	{ "lines", "names",
	  LIST("gcc-O0", "gcc-O2", "gcc-O0-nopie-dwarf4", "gcc-O2-lld-dwarf4", "clang-O2-fp-dwarf4",
	       "user"),
	  LIST("walk_TAG:3", "walk_TAG:4 pair", "walk_TAG:6", "walk_TAG:8", "walk_TAG:10",
	       "walk_TAG:12", "aside_TAG:3", "nearby_TAG:3"),
	  false },
	{ "inlined-from-header", "names", LIST("gcc-O2"), LIST("inlined_TAG:3"), false },
	{ "file-lines", "names", LIST("gcc-O0"), LIST("walk_TAG:2 steps pair", "aside_TAG:4"),
	  true },
	{ "symbols", "names_bare", LIST("gcc-O0", "gcc-O0-nopie-dwarf4"),
	  LIST("walk_TAG", "aside_TAG%return"), false },
};

static void script_holds(struct test *t)
{
	expect_steps(stage_new(t, "names", ""), t->data);
}

static void list_gives_back(struct test *t)
{
	const struct trip *trip = t->data;

	expect_round_trip(stage_new(t, trip->program, ""), trip->requests, trip->by_file);
}

static void list_filters(struct test *t)
{
	const struct stage *stage = stage_new(t, "names", "");

	if (!expect_steps(stage, STEPS(ADD_ALL)))
		return;
	expect_filtered(stage, "*TAG*", ALL);
	expect_filtered(stage, A2, A2);
	expect_filtered(stage, "TAG_other:*", B1 " " B2);
	expect_filtered(stage, "[!b]?_TAG | b1_TAG", A1 " " A2 " " B1);
	expect_filtered(stage, "TAG:* & !TAG:*more", A1 " " A2);
	expect_filtered(stage, "TAG:b1_TAG", "");
}

/* The kernel keeps an event that is open. */
static void busy_is_refused(struct test *t)
{
	const struct stage *stage = stage_new(t, "names", "");
	const struct probe *probe;

	if (!expect_steps(stage, STEPS({ LIST(A1 "=walk_TAG"), ACCEPTED, A1 })))
		return;
	probe = probe_find(t->pool, stage->tag, stage_fill(stage, "a1_TAG"));
	if (must(t, probe && !probe_hold(t->pool, probe)))
		expect_steps(stage, STEPS(REFUSE("--del", A1)));
}

static void add(struct suite *suite, void (*run)(struct test *t), const void *data, const char *row,
		const char *name)
{
	const struct test_case c = { .run = run,
				     .needs = NEED_PERF | NEED_UPROBES,
				     .batch = split(suite_pool(suite), name, ".").items[0],
				     .build = suite_build(suite, row),
				     .data = data };

	add_case(suite, c, "%s", name);
}

static void define(struct suite *suite)
{
	for (size_t i = 0; i < ARRAY_SIZE(trips); i++)
		for (const char *const *row = trips[i].rows; *row; row++)
			add(suite, list_gives_back, &trips[i], *row,
			    pool_printf(suite_pool(suite), "list.%s.%s", *row, trips[i].name));
	add(suite, list_filters, NULL, "gcc-O0", "list.filters");
	add(suite, busy_is_refused, NULL, "gcc-O0", "del.busy");
	for (size_t i = 0; i < ARRAY_SIZE(scripts); i++)
		add(suite, script_holds, scripts[i].steps, "gcc-O0", scripts[i].name);
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "lifecycle", define);
}
