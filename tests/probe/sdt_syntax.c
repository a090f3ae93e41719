// SPDX-License-Identifier: GPL-2.0
/*
 * A marker is found by each form of its name, in one file or in all that the cache has, and each
 * form of operand in its note becomes the fetch that the assembler's syntax calls for.
 */
#include "binary/debugfile.h"
#include "probetest.h"

static void by_name(struct test *t)
{
	const struct probe_session *s = need_fixture(t, t->data) ? probe_fixture(t, t->data) : NULL;

	expect_events(s, LIST("-D", "%begin", "-D", "sdt_one:middle", "-D", "%sdt_t?o:*nd"),
		      EVENTS(WANTED("sdt_one:begin", "begin"), WANTED("sdt_two:end", "end"),
			     WANTED("sdt_one:middle", "middle")));
	expect_events(s, LIST("-D", "%sdt_two:shared"),
		      EVENTS(WANTED("sdt_two:shared", "shared_two")));
	expect_only_first(s, "-D", LIST("%end", "%en", "%end+4", "%end%return", "%two:end"));
}

/* As the names of hotspot and Python have them. */
static void underscores(struct test *t)
{
	expect_events(probe_fixture(t, "markers"), LIST("-D", "%begin__again"),
		      EVENTS(WANTED("sdt_one:begin__again", "begin__again")));
}

static void in_one_file(struct test *t)
{
	const struct probe_session *s = without_options(probe_fixture(t, "markers"));
	const struct probe_session *twin = probe_fixture(t, "markers_twin");
	const char *id;

	if (!s || !twin || !must(t, !hide_kernel_symbols(t)) ||
	    !perf_succeeded(t,
			    run_perf(t, &s->perf,
				     LIST("buildid-cache", "--add",
					  pool_printf(t->pool, "%s,%s", s->object->path,
						      twin->object->path))),
			    "perf buildid-cache"))
		return;
	/* The first digits will do. */
	id = base_name(dir_name(t->pool, build_id_path(t->pool, twin->object->module)));
	id = pool_printf(t->pool, "%s%.8s", id,
			 base_name(build_id_path(t->pool, twin->object->module)));
	expect_events(
		s,
		LIST("-D", "%extra", "-D", pool_printf(t->pool, "%%begin@%s", s->object->path),
		     "-D", pool_printf(t->pool, "%%end@%s", id)),
		EVENTS(WANTED("sdt_twin:extra", "extra", NULL, twin),
		       WANTED("sdt_one:begin", "begin"), WANTED("sdt_two:end", "end", NULL, twin)));
	expect_steps(s, STEPS({ LIST("-D", "%end"), ACCEPTED, "sdt_two:end sdt_two:end*" }));
}

/* An operand that cannot be fetched is left out, and the others keep their numbers. */
static void operands(struct test *t)
{
#if defined(__x86_64__)
	const char *registers =
		"arg1=%ax:u64 *=%bx:u64 *=%cx:u64 *=%dx:u64 *=%si:u64 *=%di:u64 *=%bp:u64 *=%sp:u64 "
		"*=%r8:u64 arg10=%r15:u64 *=%ax:s32 *=%bx:s32 *=%cx:s32 *=%dx:s32 *=%si:s32 *=%di:s32 "
		"*=%bp:s32 *=%r8:u32 *=%r10:u32 *=%r15:u32 *=%ax:s16 *=%r9:u16 *=%r12:u16 *=%ax:s8 "
		"*=%bx:u8 *=%cx:u8 *=%dx:u8 *=%si:u8 *=%di:u8 *=%bp:u8 *=%r11:u8 arg32=%r14:u8";
	const char *memory = "*=+0(%ax):s64 *=+16(%sp):u32 *=-1028(%bp):s16 *=+3(%r13):u8 *=%di";
	const char *unfetchable = "arg1=%di:u64 arg4=%si:s32";
#elif defined(__aarch64__)
	const char *registers = "*=%x0:u64 *=%x9:s32 *=%x19:u16 *=%x28:s8";
	const char *memory = "*=+0(%sp):s64 *=+16(%sp):u32 arg3=%x1:s16";
	const char *unfetchable = "arg1=%x0:u64 arg3=%x1:s32";
#else
	const char *registers = NULL, *memory = NULL, *unfetchable = NULL;
#endif

	if (!registers)
		skip(t, "the fixture has no operands for this architecture",
		     "add them to fixtures/markers.c");
	else
		expect_events(probe_fixture(t, "markers"), LIST("-D", "%sdt_cpu:*"),
			      EVENTS(WANTED("*:registers", "registers", registers),
				     WANTED("*:memory", "memory", memory),
				     WANTED("*:unfetchable", "unfetchable", unfetchable)));
}

#define O0 .needs = NEED_PERF, .in_build = "gcc-O0"

const struct test_case cases[] = {
	{ "by-name", by_name, "markers", O0 }, { "i386", by_name, "markers_i386", O0 },
	{ "underscores", underscores, O0 },    { "in-one-file", in_one_file, O0 },
	{ "operands", operands, O0 },	       {},
};
