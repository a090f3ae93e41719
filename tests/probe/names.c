// SPDX-License-Identifier: GPL-2.0
/*
 * perf probe names an event as its manual says: after the function, with _L and the line or with
 * __return, in a group named after the file, unless it is given names. A name that is taken is
 * refused, or under -f gets a number. What the kernel cannot hold is refused, never cut silently.
 */
#include "probetest.h"

#define WALK "probe_TAG:walk_TAG"
#define LONG "a_name_that_is_62_characters_long_TAG"
/* Unlike "e" and "cycles", it means nothing to perf record -e. */
#define ORDINARY "step_L2_1"
#define NAME_63 "TAG_is_a_name_of_exactly_63_characters"
#define NAME_64 "TAG_is_a_name_of_exactly_64_characters_"

static void in_program(struct test *t)
{
	expect_steps(probe_copy(t, "names", ""), t->data);
}

static void with_several_probes(struct test *t)
{
	if (need_tracefs_readme(t))
		in_program(t);
}

static void without_dwarf(struct test *t)
{
	expect_steps(probe_copy(t, "names_bare", ""), t->data);
}

static void as_library(struct test *t)
{
	expect_steps(probe_copy(t, "names", "-2.1.so"), t->data);
}

static void in_library(struct test *t)
{
	expect_steps(probe_copy(t, "libplace.so", ""), t->data);
}

/* Such a name may be anybody's, and perf would refuse it then. So we add the event ourselves. */
static void can_be_recorded(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");
	const char *name = t->data;
	const struct outcome *outcome;
	const struct probe *probe;

	if (!expect_steps(s,
			  STEPS({ LIST("-D", ORDINARY "=main"), ACCEPTED, "probe_TAG:" ORDINARY })))
		return;
	outcome = perf_probe(s, LIST("-D", pool_printf(t->pool, "%s=main", name)));
	probe = outcome && !outcome->status ?
			test_probe_function(t, name, s->copy->path, "main", false) :
			NULL;
	if (probe)
		expect_recordable(s, probe->event);
}

#define IN(name, more) .needs = NEED_PERF_DWARF | (more), .in_build = "gcc-O0", .batch = name
#define DEFINED IN("defined", 0)
#define ADDED IN("added", NEED_UPROBES)

const struct test_case cases[] = {
	{ "function", with_several_probes,
	  STEPS({ LIST("-D", "walk_TAG"), ACCEPTED, WALK },
		{ LIST("-D", "walk_TAG@names.c", "-D", "aside_TAG+0"), ACCEPTED,
		  WALK " probe_TAG:aside_TAG" },
		{ LIST("-D", "wal?_TAG", "-D", "inlined_TAG"), ACCEPTED,
		  WALK " probe_TAG:inlined_TAG probe_TAG:inlined_TAG" }),
	  DEFINED },
	{ "line", in_program,
	  STEPS({ LIST("-D", "walk_TAG:3", "-D", "walk_TAG@names.c:10"), ACCEPTED,
		  WALK "_L3 " WALK "_L10" }),
	  DEFINED },
	{ "line-0", in_program, STEPS({ LIST("-D", "walk_TAG:0"), ACCEPTED, WALK }), DEFINED },
	{ "return", in_program,
	  STEPS({ LIST("-D", "walk_TAG%return"), ACCEPTED, WALK "__return%return" }), DEFINED },
	{ "symbols-only", without_dwarf,
	  STEPS({ LIST("-D", "walk_TAG", "-D", "asi*_TAG", "-D", "walk_TAG%return"), ACCEPTED,
		  WALK " probe_TAG:aside_TAG " WALK "__return%return" }),
	  DEFINED },
	{ "group-of-library", as_library, STEPS({ LIST("-D", "walk_TAG"), ACCEPTED, WALK }),
	  DEFINED },
	/* The manual leaves it open whether the version is part of the name. */
	{ "versioned", in_library,
	  STEPS({ LIST("-D", "versioned\\@PLACE_1"), ACCEPTED,
		  "probe_TAG:versioned|probe_TAG:versioned_PLACE_1" },
		{ LIST("-D", "versioned\\@\\@PLACE_2%return"), ACCEPTED,
		  "probe_TAG:versioned__return%return|probe_TAG:versioned_PLACE_2__return%return" }),
	  DEFINED },
	{ "given", in_program,
	  STEPS({ LIST("-D", "one=walk_TAG", "-D", "Two_2=walk_TAG:3", "-D", "TAG:three=aside_TAG"),
		  ACCEPTED, "probe_TAG:one probe_TAG:Two_2 TAG:three" },
		{ LIST("-D", "TAG:out=walk_TAG%return"), ACCEPTED,
		  "TAG:out%return|TAG:out__return%return" }),
	  DEFINED },
	{ "given-underscore", in_program,
	  STEPS({ LIST("-D", "_one=walk_TAG"), ACCEPTED, "probe_TAG:_one" }), DEFINED },
	{ "malformed", in_program,
	  STEPS({ LIST("-D", "TAG:first=walk_TAG"), ACCEPTED, "TAG:first" },
		{ LIST("-D", "1st=walk_TAG"), REFUSED, NULL },
		{ LIST("-D", "a/b=walk_TAG"), REFUSED, NULL },
		{ LIST("-D", "1st:one=walk_TAG"), REFUSED, NULL },
		{ LIST("-D", "TAG:=walk_TAG"), REFUSED, NULL }),
	  DEFINED },
	{ "added.duplicate", in_program,
	  STEPS({ LIST("walk_TAG"), ACCEPTED, WALK }, { LIST("walk_TAG"), REFUSED, NULL },
		{ LIST("-f", "walk_TAG"), ACCEPTED, WALK " " WALK "_1" },
		{ LIST("-f", "walk_TAG"), ACCEPTED, WALK " " WALK "_1 " WALK "_2" }),
	  ADDED },
	{ "added.duplicate-line", in_program,
	  STEPS({ LIST("-f", "walk_TAG:3"), ACCEPTED, WALK "_L3" },
		{ LIST("walk_TAG:3"), REFUSED, NULL },
		{ LIST("walk_TAG:4"), ACCEPTED, WALK "_L3 " WALK "_L4" },
		{ LIST("-f", "walk_TAG:3"), ACCEPTED, WALK "_L3 " WALK "_L4 " WALK "_L3_1" }),
	  ADDED },
	{ "added.duplicate-return", in_program,
	  STEPS({ LIST("-a", "walk_TAG", "-a", "walk_TAG%return"), ACCEPTED,
		  WALK " " WALK "__return%return" },
		{ LIST("walk_TAG%return"), REFUSED, NULL },
		{ LIST("-f", "walk_TAG%return"), ACCEPTED,
		  WALK " " WALK "__return%return " WALK "__return_1%return|" WALK
		       "_1__return%return" }),
	  ADDED },
	/* The kernel would take the second place as one more site of the first event. */
	{ "added.duplicate-given", in_program,
	  STEPS({ LIST("TAG:my_TAG=walk_TAG"), ACCEPTED, "TAG:my_TAG" },
		{ LIST("TAG:my_TAG=aside_TAG"), REFUSED, NULL },
		{ LIST("-f", "TAG:my_TAG=inlined_TAG"), ACCEPTED,
		  "TAG:my_TAG TAG:my_TAG_1 TAG:my_TAG_1" }),
	  ADDED },
	{ "added.longest", in_program,
	  STEPS({ LIST(NAME_64 "=walk_TAG"), REFUSED, NULL },
		{ LIST(NAME_64 ":my_TAG=walk_TAG"), REFUSED, NULL },
		{ LIST(NAME_63 ":" NAME_63 "=walk_TAG"), ACCEPTED, NAME_63 ":" NAME_63 }),
	  ADDED },
	{ "added.no-room-for-suffix", in_program,
	  STEPS({ LIST(LONG), ACCEPTED, "probe_TAG:" LONG },
		{ LIST("-f", LONG), ACCEPTED_OR_REFUSED, "probe_TAG:" LONG " probe_TAG:*_1" },
		{ LIST("--del", "probe_TAG:*TAG*"), ACCEPTED, "" },
		{ LIST(LONG ":3"), ACCEPTED_OR_REFUSED, "probe_TAG:*_L3" }),
	  ADDED },
	{ "recorded." ORDINARY, can_be_recorded, ORDINARY, IN("recorded", NEED_UPROBES) },
	{ "recorded.e", can_be_recorded, "e", IN("recorded", NEED_UPROBES) },
	{ "recorded.cycles", can_be_recorded, "cycles", IN("recorded", NEED_UPROBES) },
	{}
};
