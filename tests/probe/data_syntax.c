// SPDX-License-Identifier: GPL-2.0
/*
 * What is in the kernel's own syntax reaches the definition unchanged, however perf finds the probe
 * point. Attributes and types of a variable do too, and a malformed argument is refused.
 *
 * Each command is "perf probe -x FIXTURE -s SOURCES ...". The locations of a point come from the
 * DWARF, and <variable> stands for where it has that variable there, such as %di or -24(%bp).
 *
 * EVENTS() is all that -D prints, or else all that uprobe_events then has of the file. A refusal is
 * an exit status other than 0, with a message and no change of events.
 */
#include "probetest.h"

/* The most that the kernel takes. */
static const int max_arguments = 128;

/* Without a variable, the probe stays before the prologue. */
static void raw(struct test *t)
{
	const char *all =
		"%ax named=%r1:u16 $stack $stack2:s32 $comm -8(+16(%sp)):x8 text=+0(%di):string "
		"\\42 @0x1000:u8 @+0x20 row=+4(%si):u32[3] bits=+0(%si):b3@2/32";
	const char *returned = pool_printf(t->pool, "$retval:u8 %s", all);

	expect_events(probe_fixture(t, t->data),
		      LIST("-D", pool_printf(t->pool, "in=plain %s", all), "-D",
			   pool_printf(t->pool, "out=plain%%return %s", returned)),
		      EVENTS({ "*:in", .at = LIST("plain"), .arguments = all },
			     { "*:out*", .at = LIST("plain%return"), .arguments = returned }));
}

/* The offsets are those in struct shape of fixtures/data.c. */
static void types(struct test *t)
{
	const struct wanted_event wanted[] = {
		{ "*:a", .at = LIST("members"),
		  .arguments =
			  "a=<text>:u8 b=<text>:s16 c=<text>:x32 d=<text>:u64 e=<text>:b5@9/16" },
		{ "*:b", .at = LIST("members"),
		  .arguments = "a=+0(<text>):ustring %ax b=+160(<shape>):ustring" },
		{ "*:c", .at = LIST("members"),
		  .arguments =
			  "tilt=+u1(<shape>):s8 numbers=+u8(<numbers>):u16 text=+u0(<text>):string" },
		{},
	};

	if (need_tracefs_readme(t))
		expect_events(
			probe_fixture(t, "data"),
			LIST("-D",
			     "a=members a=text:u8 b=text:s16 c=text:x32 d=text:u64 e=text:b5@9/16",
			     "-D", "b=members  a=text:ustring\t%ax b=shape->label:ustring ", "-D",
			     "c=members shape->tilt@user numbers[2]:u16@user text=text:string@user"),
			wanted);
}

/* A variable is found however the point is written. */
static void with_each_form(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place");
	const char *offset = as_offset(s, "walk:7"), *line = as_file_line(s, "walk:7");
	const struct wanted_event wanted[] = {
		{ "*:a", .at = LIST(offset), .arguments = "i=<i>:s32" },
		{ "*:b", .at = LIST("walk:7"), .arguments = "i=<i>:s32" },
		{ "*:c", .at = LIST("walk:7"), .arguments = "i=<i>:s32 total=<total>:s32" },
		{ "*:d", .at = LIST("walk:7"), .arguments = "i=<i>:s32" },
		{ "*:e*", .at = LIST("twin:3"), .arguments = "value=<value>:s32" },
		{},
	};

	if (offset && line)
		expect_events(s,
			      LIST("-D", pool_printf(t->pool, "a=%s i", offset), "-D",
				   pool_printf(t->pool, "b=%s i", line), "-D",
				   "c=walk;sink+=i; i total", "-D", "d=w?lk@place.c:7 i", "-D",
				   "e=twin:3 $params"),
			      wanted);
}

static const char *most_arguments(struct test *t)
{
	struct text all = { .pool = t->pool };

	for (int i = 0; i < max_arguments; i++)
		text_printf(&all, " a%d=$stack%d", i, i);
	return all.data;
}

/* With 128 arguments it is accepted, and with one more refused. */
static void too_many(struct test *t)
{
	const char *most = pool_printf(t->pool, "plain%s", most_arguments(t));

	expect_only_first(probe_fixture(t, "place"), "-D",
			  LIST(most, pool_printf(t->pool, "%s $stack", most)));
}

/* perf reads the kernel's long line back whole. */
static void most_listed(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "names", "");
	struct text names = { .pool = t->pool };

	for (int i = 0; i < max_arguments; i++)
		text_printf(&names, " a%d", i);
	if (expect_events(
		    s, LIST(pool_printf(t->pool, "TAG:all_TAG=main%s", most_arguments(t))),
		    EVENTS({ "TAG:all_TAG", .at = LIST("main"), .arguments = most_arguments(t) })))
		expect_listed(s, "TAG:all_TAG", pool_printf(t->pool, "main%s", names.data));
}

/* -D accepts the first, and refuses each of the others. */
static void malformed(struct test *t)
{
	expect_only_first(probe_fixture(t, "data"), "-D",
			  LIST("members numbers[1] shape->box.low.x", "members numbers[]",
			       "members numbers[i]", "members numbers[1", "members shape-box",
			       "members shape->box->low", "members shape->box[1]",
			       "members shape->tag[0]", "members shape->tag.x", "members shape->ta",
			       "members numbers->x", "members shape->sides:string",
			       "members%return shape"));
}

/* Of an __int128, a probe fetches one word. */
static void too_wide(struct test *t)
{
	expect_events(probe_fixture(t, "types"), LIST("-D", "awkward:2 wide cell.right"),
		      EVENTS({ "*", .at = LIST("awkward:2"),
			       .arguments = "wide=<wide>:s64 right=<cell+4>:s32" }));
}

/*
 * -D accepts only the first. A register has no address to count a member's offset from, and void
 * has no size.
 */
static void out_of_reach(struct test *t)
{
	expect_only_first(probe_fixture(t, "types"), "-D",
			  LIST("awkward blob", "awkward cell.right", "awkward blob[1]",
			       "awkward blob->x", "awkward blob:string", "crowded a"));
}

const struct test_case cases[] = {
	{ "raw", raw, "place", .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "raw-by-symbol", raw, "place_bare", .needs = NEED_PERF_DWARF, .in_build = "gcc-O2" },
	{ "types", types, .needs = NEED_PERF_DWARF, .in_build = "gcc-O2" },
	{ "each-form", with_each_form, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "too-wide", too_wide, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "out-of-reach", out_of_reach, .needs = NEED_PERF_DWARF, .in_build = "gcc-O2" },
	{ "too-many", too_many, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{ "most-listed", most_listed, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0" },
	{ "malformed", malformed, .needs = NEED_PERF_DWARF, .in_build = "gcc-O0" },
	{},
};
