// SPDX-License-Identifier: GPL-2.0
/*
 * perf probe names an event as its manual says: after the function, with _L and the line or with
 * __return, in a group named after the file, unless it is given names. A name that is taken is
 * refused, or under -f gets a number. What the kernel cannot hold is refused, never cut silently.
 */
#include <string.h>

#include "checks/stage.h"
#include "probetest.h"

#define WALK "probe_TAG:walk_TAG"
#define LONG "a_name_that_is_62_characters_long_TAG"
/* Unlike "e" and "cycles", it means nothing to perf record -e. */
#define ORDINARY "step_L2_1"
#define NAME_63 "TAG_is_a_name_of_exactly_63_characters"
#define NAME_64 "TAG_is_a_name_of_exactly_64_characters_"

static const struct subject {
	const char *name, *program, *suffix;
	const struct stage_step *steps;
} subjects[] = {
	{ "function", "names", "",
	  STEPS({ LIST("-D", "walk_TAG"), ACCEPTED, WALK },
		{ LIST("-D", "walk_TAG@names.c", "-D", "aside_TAG+0"), ACCEPTED,
		  WALK " probe_TAG:aside_TAG" },
		{ LIST("-D", "wal?_TAG", "-D", "inlined_TAG"), ACCEPTED,
		  WALK " probe_TAG:inlined_TAG probe_TAG:inlined_TAG" }) },
	{ "line", "names", "",
	  STEPS({ LIST("-D", "walk_TAG:3", "-D", "walk_TAG@names.c:10"), ACCEPTED,
		  WALK "_L3 " WALK "_L10" }) },
	{ "line-0", "names", "", STEPS({ LIST("-D", "walk_TAG:0"), ACCEPTED, WALK }) },
	{ "return", "names", "",
	  STEPS({ LIST("-D", "walk_TAG%return"), ACCEPTED, WALK "__return%return" }) },
	{ "symbols-only", "names_bare", "",
	  STEPS({ LIST("-D", "walk_TAG", "-D", "asi*_TAG", "-D", "walk_TAG%return"), ACCEPTED,
		  WALK " probe_TAG:aside_TAG " WALK "__return%return" }) },
	{ "group-of-library", "names", "-2.1.so",
	  STEPS({ LIST("-D", "walk_TAG"), ACCEPTED, WALK }) },
	{ "versioned", "libplace.so", "",
	  STEPS({ LIST("-D", "versioned\\@PLACE_1"), ACCEPTED, "probe_TAG:versioned" },
		{ LIST("-D", "versioned\\@\\@PLACE_2%return"), ACCEPTED,
		  "probe_TAG:versioned__return%return" }) },
	{ "given", "names", "",
	  STEPS({ LIST("-D", "one=walk_TAG", "-D", "_Two2=walk_TAG:3", "-D", "TAG:three=aside_TAG"),
		  ACCEPTED, "probe_TAG:one probe_TAG:_Two2 TAG:three" },
		{ LIST("-D", "TAG:out=walk_TAG%return"), ACCEPTED,
		  "TAG:out%return|TAG:out__return%return" }) },
	{ "malformed", "names", "",
	  STEPS({ LIST("-D", "1st=walk_TAG"), REFUSED, NULL },
		{ LIST("-D", "a/b=walk_TAG"), REFUSED, NULL },
		{ LIST("-D", "1st:one=walk_TAG"), REFUSED, NULL },
		{ LIST("-D", "TAG:=walk_TAG"), REFUSED, NULL }) },

	{ "added.duplicate", "names", "",
	  STEPS({ LIST("walk_TAG"), ACCEPTED, WALK }, { LIST("walk_TAG"), REFUSED, NULL },
		{ LIST("-f", "walk_TAG"), ACCEPTED, WALK " " WALK "_1" },
		{ LIST("-f", "walk_TAG"), ACCEPTED, WALK " " WALK "_1 " WALK "_2" }) },
	{ "added.duplicate-line", "names", "",
	  STEPS({ LIST("-f", "walk_TAG:3"), ACCEPTED, WALK "_L3" },
		{ LIST("walk_TAG:3"), REFUSED, NULL },
		{ LIST("walk_TAG:4"), ACCEPTED, WALK "_L3 " WALK "_L4" },
		{ LIST("-f", "walk_TAG:3"), ACCEPTED, WALK "_L3 " WALK "_L4 " WALK "_L3_1" }) },
	{ "added.duplicate-return", "names", "",
	  STEPS({ LIST("-a", "walk_TAG", "-a", "walk_TAG%return"), ACCEPTED,
		  WALK " " WALK "__return%return" },
		{ LIST("walk_TAG%return"), REFUSED, NULL },
		{ LIST("-f", "walk_TAG%return"), ACCEPTED,
		  WALK " " WALK "__return%return " WALK "__return_1%return|" WALK
		       "_1__return%return" }) },
	/* The kernel would take the second place as one more site of the first event. */
	{ "added.duplicate-given", "names", "",
	  STEPS({ LIST("TAG:my_TAG=walk_TAG"), ACCEPTED, "TAG:my_TAG" },
		{ LIST("TAG:my_TAG=aside_TAG"), REFUSED, NULL },
		{ LIST("-f", "TAG:my_TAG=inlined_TAG"), ACCEPTED,
		  "TAG:my_TAG TAG:my_TAG_1 TAG:my_TAG_1" }) },
	{ "added.longest", "names", "",
	  STEPS({ LIST(NAME_64 "=walk_TAG"), REFUSED, NULL },
		{ LIST(NAME_64 ":my_TAG=walk_TAG"), REFUSED, NULL },
		{ LIST(NAME_63 ":" NAME_63 "=walk_TAG"), ACCEPTED, NAME_63 ":" NAME_63 }) },
	{ "added.no-room-for-suffix", "names", "",
	  STEPS({ LIST(LONG), ACCEPTED, "probe_TAG:" LONG },
		{ LIST("-f", LONG), ACCEPTED_OR_REFUSED, "probe_TAG:" LONG " probe_TAG:*_1" },
		{ LIST("--del", "probe_TAG:*TAG*"), ACCEPTED, "" },
		{ LIST(LONG ":3"), ACCEPTED_OR_REFUSED, "probe_TAG:*_L3" }) },
};

static void names_are_right(struct test *t)
{
	const struct subject *subject = t->data;

	expect_steps(stage_new(t, subject->program, subject->suffix), subject->steps);
}

/* Such a name may be anybody's, and perf would refuse it then. So we add the event ourselves. */
static void can_be_recorded(struct test *t)
{
	const char *name = t->data, *path = fixture_path(t, "names");
	const struct stage *stage = stage_new(t, "names", "");
	const struct outcome *outcome =
		stage_probe(stage, LIST("-D", pool_printf(t->pool, "%s=main", name)));
	const struct probe *probe;

	if (!outcome)
		return;
	if (outcome->status) {
		check(t, !equal(name, ORDINARY), "perf probe refuses the name %s", name);
		return;
	}
	probe = test_probe_function(t, name, path, "main", false);
	if (!probe)
		return;
	outcome = run_perf(t, stage->perf,
			   LIST("record", "--no-bpf-event", "-B", "-N", "-e", probe->event, path));
	if (outcome)
		check(t, !outcome->status, "perf probe takes the name %s, but perf record %s\n%s",
		      name, strstr(outcome->err, "syntax error") ? "cannot parse it" : outcome->how,
		      outcome->err);
}

static void define(struct suite *suite)
{
	struct test_case c = { .run = names_are_right, .build = suite_build(suite, "gcc-O0") };

	for (size_t i = 0; i < ARRAY_SIZE(subjects); i++) {
		const bool added = starts_with(subjects[i].name, "added.");

		c.needs = NEED_PERF | (added ? NEED_UPROBES : 0);
		c.batch = added ? "added" : "defined";
		c.data = &subjects[i];
		add_case(suite, c, "%s", subjects[i].name);
	}
	c.run = can_be_recorded;
	c.batch = "recorded";
	for (const char *const *name = LIST(ORDINARY, "e", "cycles"); *name; name++) {
		c.data = *name;
		add_case(suite, c, "recorded.%s", *name);
	}
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "names", define);
}
