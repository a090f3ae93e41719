// SPDX-License-Identifier: GPL-2.0
/*
 * What is in the kernel's own syntax reaches the definition unchanged, however perf finds the probe
 * point. Attributes and types of a variable do too, and a malformed argument is refused.
 */
#include "probetest.h"

#define RAW                                                                                    \
	"%ax named=%r1:u16 $stack $stack2:s32 $comm -8(+16(%sp)):x8 text=+0(%di):string \\42 " \
	"@0x1000:u8 @+0x20 row=+4(%si):u32[3] bits=+0(%si):b3@2/32"
/* The most that the kernel takes. */
#define MAX_ARGUMENTS 128

/* Without a variable, the probe stays before the prologue. */
static void raw(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, t->data);

	expect_events(s, LIST("-D", "in=plain " RAW, "-D", "out=plain%return $retval:u8 " RAW),
		      EVENTS(WANTED("*:in", "plain", RAW),
			     WANTED("*:out*", "plain%return", "$retval:u8 " RAW)));
}

static void types(struct test *t)
{
	if (need_tracefs_readme(t))
		expect_events(
			probe_fixture(t, "data"),
			LIST("-D",
			     "a=members a=text:u8 b=text:s16 c=text:x32 d=text:u64 e=text:b5@9/16",
			     "-D", "b=members  a=text:ustring\t%ax b=shape->label:ustring ", "-D",
			     "c=members shape->tilt@user numbers[2]:u16@user text=text:string@user"),
			EVENTS(WANTED("*:a", "members",
				      "a=%*:u8 b=%*:s16 c=%*:x32 d=%*:u64 e=%*:b5@9/16"),
			       WANTED("*:b", "members", "a=+0(%*):ustring %ax b=+*(%*):ustring"),
			       WANTED("*:c", "members",
				      "tilt=+u1(%*):s8 numbers=+u8(%*):u16 text=+u0(%*):string")));
}

/* A variable is found however the point is written. */
static void with_each_form(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "place");
	const char *offset = as_offset(s, "walk:7"), *line = as_file_line(s, "walk:7");

	if (offset && line)
		expect_events(
			s,
			LIST("-D", pool_printf(t->pool, "a=%s i", offset), "-D",
			     pool_printf(t->pool, "b=%s i", line), "-D", "c=walk;sink+=i; i total",
			     "-D", "d=w?lk@place.c:7 i", "-D", "e=twin:3 $params"),
			EVENTS(WANTED("*:a", offset, "i=*:s32"), WANTED("*:b", "walk:7", "i=*:s32"),
			       WANTED("*:c", "walk:7", "i=*:s32 total=*:s32"),
			       WANTED("*:d", "walk:7", "i=*:s32"),
			       WANTED("*:e*", "twin:3", "value=*:s32")));
}

static const char *most_arguments(struct test *t)
{
	struct text all = { .pool = t->pool };

	for (int i = 0; i < MAX_ARGUMENTS; i++)
		text_printf(&all, " a%d=$stack%d", i, i);
	return all.data;
}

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

	for (int i = 0; i < MAX_ARGUMENTS; i++)
		text_printf(&names, " a%d", i);
	if (expect_events(s, LIST(pool_printf(t->pool, "TAG:all_TAG=main%s", most_arguments(t))),
			  EVENTS(WANTED("TAG:all_TAG", "main", most_arguments(t)))))
		expect_listed(s, "TAG:all_TAG", pool_printf(t->pool, "main%s", names.data));
}

static void malformed(struct test *t)
{
	expect_only_first(probe_fixture(t, "data"), "-D", t->data);
}

static void too_wide(struct test *t)
{
	expect_events(probe_fixture(t, "types"), LIST("-D", "awkward:2 wide cell.right"),
		      EVENTS(WANTED("*", "awkward:2", "wide=*:s64 right=*:s32")));
}

/* A register has no address to count a member's offset from, and void has no size. */
static void out_of_reach(struct test *t)
{
	expect_only_first(probe_fixture(t, "types"), "-D",
			  LIST("awkward blob", "awkward cell.right", "awkward blob[1]",
			       "awkward blob->x", "awkward blob:string", "crowded a"));
}

#define IN(row) .needs = NEED_PERF_DWARF, .in_build = (row)

const struct test_case cases[] = {
	{ "raw", raw, "place", IN("gcc-O0") },
	{ "raw-by-symbol", raw, "place_bare", IN("gcc-O2") },
	{ "types", types, IN("gcc-O2") },
	{ "each-form", with_each_form, IN("gcc-O0") },
	{ "too-wide", too_wide, IN("gcc-O0") },
	{ "out-of-reach", out_of_reach, IN("gcc-O2") },
	{ "too-many", too_many, IN("gcc-O0") },
	{ "most-listed", most_listed, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0" },
	{ "malformed", malformed,
	  LIST("members numbers[1] shape->box.low.x", "members numbers[]", "members numbers[i]",
	       "members numbers[1", "members shape-box", "members shape->box->low",
	       "members shape->box[1]", "members shape->tag[0]", "members shape->tag.x",
	       "members shape->ta", "members numbers->x", "members shape->sides:string",
	       "members%return shape"),
	  IN("gcc-O0") },
	{},
};
