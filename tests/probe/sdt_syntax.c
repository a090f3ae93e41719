// SPDX-License-Identifier: GPL-2.0
/*
 * A marker is found by each form of its name, in one file or in all that the cache has, and each
 * form of operand in its note becomes the fetch that the assembler's syntax calls for.
 *
 * Each command is "perf probe -x markers ...". In fixtures/markers.c, each marker lies at a
 * function, whose symbol gives the expected address.
 *
 * EVENTS() is all that -D prints, or else all that uprobe_events then has of the file. A refusal is
 * an exit status other than 0, with a message and no change of events.
 */
#include "probetest.h"

static void by_name(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, t->data);

	expect_events(s, LIST("-D", "%begin", "-D", "sdt_one:middle", "-D", "%sdt_t?o:*nd"),
		      EVENTS({ "sdt_one:begin", .at = LIST("begin") },
			     { "sdt_two:end", .at = LIST("end") },
			     { "sdt_one:middle", .at = LIST("middle") }));
	expect_events(s, LIST("-D", "%sdt_two:shared"),
		      EVENTS({ "sdt_two:shared", .at = LIST("shared_two") }));
	/* The first is accepted, and the others are refused. */
	expect_only_first(s, "-D", LIST("%end", "%en", "%end+4", "%end%return", "%two:end"));
}

/* As the names of hotspot and Python have them. */
static void underscores(struct test *t)
{
	expect_events(probe_fixture(t, "markers"), LIST("-D", "%begin__again"),
		      EVENTS({ "sdt_one:begin__again", .at = LIST("begin__again") }));
}

/* Without -x: the cache has two files, and @FILE or @BUILDID picks one. */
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
	expect_events(s,
		      LIST("-D", "%extra", "-D",
			   pool_printf(t->pool, "%%begin@%s", s->object->path), "-D",
			   pool_printf(t->pool, "%%end@%s", id)),
		      EVENTS({ "sdt_twin:extra", .at = LIST("extra"), .in = twin },
			     { "sdt_one:begin", .at = LIST("begin") },
			     { "sdt_two:end", .at = LIST("end"), .in = twin }));
	expect_events(s, LIST("-D", "%end"),
		      EVENTS({ .name = "sdt_two:end" }, { .name = "sdt_two:end*" }));
}

/* An operand that cannot be fetched is left out, and the others keep their numbers. */
static void operands(struct test *t)
{
#if defined(__x86_64__)
	const char *registers =
		"arg1=%ax:u64 arg2=%bx:u64 arg3=%cx:u64 arg4=%dx:u64 arg5=%si:u64 "
		"arg6=%di:u64 arg7=%bp:u64 arg8=%sp:u64 arg9=%r8:u64 arg10=%r15:u64 "
		"arg11=%ax:s32 arg12=%bx:s32 arg13=%cx:s32 arg14=%dx:s32 arg15=%si:s32 "
		"arg16=%di:s32 arg17=%bp:s32 arg18=%r8:u32 arg19=%r10:u32 arg20=%r15:u32 "
		"arg21=%ax:s16 arg22=%r9:u16 arg23=%r12:u16 arg24=%ax:s8 arg25=%bx:u8 "
		"arg26=%cx:u8 arg27=%dx:u8 arg28=%si:u8 arg29=%di:u8 arg30=%bp:u8 "
		"arg31=%r11:u8 arg32=%r14:u8";
	const char *memory =
		"arg1=+0(%ax):s64 arg2=+16(%sp):u32 arg3=-1028(%bp):s16 arg4=+3(%r13):u8 arg5=%di";
	const char *unfetchable = "arg1=%di:u64 arg4=%si:s32";
#elif defined(__aarch64__)
	const char *registers = "arg1=%x0:u64 arg2=%x9:s32 arg3=%x19:u16 arg4=%x28:s8";
	const char *memory = "arg1=+0(%sp):s64 arg2=+16(%sp):u32 arg3=%x1:s16";
	const char *unfetchable = "arg1=%x0:u64 arg3=%x1:s32";
#else
	const char *registers = NULL, *memory = NULL, *unfetchable = NULL;
#endif

	if (!registers)
		skip(t, "the fixture has no operands for this architecture",
		     "add them to fixtures/markers.c");
	else
		expect_events(
			probe_fixture(t, "markers"), LIST("-D", "%sdt_cpu:*"),
			EVENTS({ "*:registers", .at = LIST("registers"), .arguments = registers },
			       { "*:memory", .at = LIST("memory"), .arguments = memory },
			       { "*:unfetchable", .at = LIST("unfetchable"),
				 .arguments = unfetchable }));
}

const struct test_case cases[] = {
	{ "by-name", by_name, "markers", .needs = NEED_PERF, .in_build = "gcc-O0" },
	{ "i386", by_name, "markers_i386", .needs = NEED_PERF, .in_build = "gcc-O0" },
	{ "underscores", underscores, .needs = NEED_PERF, .in_build = "gcc-O0" },
	{ "in-one-file", in_one_file, .needs = NEED_PERF, .in_build = "gcc-O0" },
	{ "operands", operands, .needs = NEED_PERF, .in_build = "gcc-O0" },
	{},
};
