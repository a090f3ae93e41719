// SPDX-License-Identifier: GPL-2.0
/*
 * What each write to tracefs does to the listing and to the trace, for probes in the kernel. The
 * forms are those of the kernel's Documentation/trace/{k,f,e}probetrace.rst; steps.h explains the
 * rows. TYPE is p, f or t, for the cases kprobe.*, fprobe.* and tprobe.*.
 *
 * The words that are written to CALLS run the functions of fixtures/module/calls.c. kfix_one() and
 * kfix_two() each have a tracepoint of their own name.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <sys/ioctl.h>

#include "kernel_features.h"
#include "kprobes.h"
#include "probetest.h"
#include "steps.h"

#define ENABLE_A "events/GROUP/a/enable"
#define ENABLE_B "events/GROUP/b/enable"
#define TIMES_8(text) text text text text text text text text

/* It makes an argument as long as one may be. */
#define LONG_NUMBER TIMES_8("0000000000000000000000000000000") "007"

static const struct step several_sites[] = {
	{ "TYPE:GROUP/a kfix_one x=\\1:u8", .listing = LIST("TYPE:GROUP/a kfix_one x=\\1:u8") },
	{ "TYPE:GROUP/a kfix_two x=\\2:u8",
	  .listing = LIST("* kfix_one x=\\1:u8", "* kfix_two x=\\2:u8") },
	{ .text = "^TYPE:GROUP/a kfix_two x=\\2:u8" },
	{ .text = "TYPE:GROUP/a kfix_two ^x=\\2:u16" },
	{ .text = "TYPE:GROUP/a kfix_two ^y=\\2:u8" },
	{ "TYPE:GROUP/a kfix_two", .refused = true },
	{ "TYPE:GROUP/a kfix_two x=\\2:u8 y=\\2:u8", .refused = true },
	{ "TYPE:GROUP/a kfix_two%return x=\\3:u8", .refused = true },
	{ .text = "TYPE:GROUP/a kfix_two x=\\3:u8" },
	{ "-:GROUP/a kfix_on", .refused = true },
	{ "-:GROUP/a kfix_two x=\\4:u8", .refused = true },
	{ "-:GROUP/a kfix_two x=\\3:u8 y=\\3:u8", .refused = true },
	{ "-:GROUP/a kfix_two x=\\2:u8",
	  .listing = LIST("* kfix_one x=\\1:u8", "* kfix_two x=\\3:u8") },
	{ "1", .file = ENABLE_A },
	{ "both", CALLS, .trace = LIST("a: (*kfix_one+*) x=1", "a: (*kfix_two+*) x=3") },
	{ "0", .file = ENABLE_A },
	{ "TYPE:GROUP/a kfix_nest x=\\" LONG_NUMBER ":u8", .needs = FIXED_GUEST },
	{ "-:GROUP/a kfix_nest x=\\" LONG_NUMBER ":u8", .needs = FIXED_GUEST },
	/* The event outlives the site that made it. Older kernels free its fields' names. */
	{ "-:GROUP/a kfix_one", .listing = LIST("* kfix_two x=\\3:u8") },
	{ .text = "TYPE:GROUP/b kfix_one y=\\9:s8" },
	{ .file = "events/GROUP/a/format", .shows = "field:u8 x; *", .needs = FIXED_GUEST },
	{ "x == 3", .file = "events/GROUP/a/filter", .needs = FIXED_GUEST },
	{ "1", .file = ENABLE_A },
	{ "both", CALLS, .trace = LIST("a: (*kfix_two+*) x=3") },
	{},
};

static const struct step append[] = {
	{ .text = "TYPE:GROUP/a kfix_one" },
	{ "1", .file = ENABLE_A },
	{ .text = "TYPE:GROUP/a kfix_two" },
	{ "both", CALLS, .trace = LIST("a: (*kfix_one+*)", "a: (*kfix_two+*)") },
	{ "0", .file = ENABLE_A },
	{ "both", .file = CALLS },
	{},
};

static const struct step busy_site[] = {
	{ .text = "TYPE:GROUP/a kfix_one" },
	{ .text = "TYPE:GROUP/a kfix_two" },
	{ "1", .file = ENABLE_A },
	{ "-:GROUP/a kfix_one", .refused = true, .tag = "event-enabled" },
	{ "both", CALLS, .trace = LIST("a: (*kfix_one+*)", "a: (*kfix_two+*)") },
	{},
};

static const struct step instances[] = {
	{ .text = "TYPE:GROUP/a kfix_one" },
	{ "1", .file = ENABLE_A },
	{ "-:GROUP/a", .refused = true },
	{ "1", .file = "OTHER/" ENABLE_A },
	{ "both", CALLS, .trace = LIST("a: *"), .other_trace = LIST("a: *") },
	{ "0", .file = ENABLE_A },
	{ "both", CALLS, .other_trace = LIST("a: *") },
	{ "0", .file = "OTHER/" ENABLE_A },
	{ "both", .file = CALLS },
	{ "1", .file = ENABLE_A },
	{ "both", CALLS, .trace = LIST("a: *") },
	{ "0", .file = ENABLE_A },
	{ "-:GROUP/a", .listing = NOTHING },
	{},
};

static struct counted_kprobe counted;

static bool open_perf(struct test *t, const char *group)
{
	counted = (struct counted_kprobe){ .description = "the event",
					   .probe = probe_find(t->pool, group, "a") };
	return must(t, counted.probe) && counted_enable(t, &counted);
}

static bool close_perf_after_two_hits(struct test *t, const char *group __attribute__((unused)))
{
	const bool ok = expect_kprobe_hits(t, &counted, 2, "beside the trace");

	counted_disable(&counted);
	return ok;
}

/* In the kernel, perf and the trace can share an event. */
static const struct step beside_perf[] = {
	{ .text = "TYPE:GROUP/a kfix_one" },
	{ .call = open_perf },
	{ "-:GROUP/a", .refused = true },
	{ "1", .file = ENABLE_A },
	{ "both", CALLS, .trace = LIST("a: *") },
	{ "0", .file = ENABLE_A },
	{ "both", .file = CALLS },
	{ "1", .file = ENABLE_A },
	{ .call = close_perf_after_two_hits },
	{ "both", CALLS, .trace = LIST("a: *") },
	{},
};

/* Two events on one function, and one of them on another too. */
static const struct step shared_function[] = {
	{ .text = "TYPE:GROUP/a kfix_one" },
	{ .text = "TYPE:GROUP/b kfix_one" },
	{ .text = "TYPE:GROUP/b kfix_two" },
	{ "1", .file = ENABLE_A },
	{ "1", .file = "OTHER/" ENABLE_B },
	{ "both", CALLS, .trace = LIST("a: *"), .other_trace = LIST("b: *", "b: *") },
	{ "0", .file = "OTHER/" ENABLE_B },
	{ "both", CALLS, .trace = LIST("a: *") },
	{ "1", .file = "OTHER/" ENABLE_B },
	{ "0", .file = ENABLE_A },
	{ "both", CALLS, .other_trace = LIST("b: *", "b: *") },
	{},
};

/* A trigger makes the probe fire, but must not put its hits into the trace. */
static const struct step triggers[] = {
	{ .text = "TYPE:GROUP/a kfix_one x=\\1:u8" },
	{ .text = "TYPE:GROUP/a kfix_two x=\\2:u8" },
	{ "hist:keys=x if x > 1", .file = "events/GROUP/a/trigger" },
	{ "both", .file = CALLS },
	{ "1", .file = ENABLE_A },
	{ "both", CALLS, .trace = LIST("a: * x=1", "a: * x=2") },
	{ .file = "events/GROUP/a/hist", .shows = "{ x: 2 } hitcount: 2" },
	{ .file = "events/GROUP/a/hist", .shows = "Hits: 2" },
	{ "!hist:keys=x if x > 1", .file = "events/GROUP/a/trigger" },
	{ "enable_event:GROUP:b", .file = "events/GROUP/a/trigger", .refused = true },
	{ .text = "TYPE:GROUP/b kfix_two" },
	{ "0", .file = ENABLE_A },
	{ "enable_event:GROUP:b:1", .file = "events/GROUP/a/trigger" },
	{ "both", CALLS, .trace = LIST("b: *") },
	{ "!enable_event:GROUP:b:1", .file = "events/GROUP/a/trigger" },
	{},
};

static const struct step refusals[] = {
	{ .text = "TYPE:GROUP/a kfix_one x=+0($stack):u8[2] y=\\\"\"" },
	{ .text = "TYPE:^/b kfix_one" },
	{ .text = "TYPE:^1GROUP/b kfix_one" },
	{ .text = "TYPE:^GROUP" TIMES_8("_23456789") "/b kfix_one" },
	{ .text = "TYPE:GROUP/^b" TIMES_8("_23456789") " kfix_one" },
	{ .text = "TYPE:GROUP/^b.c kfix_one" },
	{ .text = "TYPE:^ kfix_one" },
	{ .text = "^TYPE:" MODULE_NAME "/kfix_two kfix_one" },
	{ .text = "TYPE:GROUP/b kfix_one^%leave" },
	{ .text = "TYPE:GROUP/b kfix_one ^$retval2" },
	{ .text = "TYPE:GROUP/b kfix_one ^$stack10000" },
	{ .text = "TYPE:GROUP/b kfix_one ^$stackx" },
	{ .text = "TYPE:GROUP/b kfix_one ^$stack1x" },
	{ .text = "TYPE:GROUP/b kfix_one ^$nothing" },
	{ .text = "TYPE:GROUP/b kfix_one x=^$arg0" },
	{ .text = "TYPE:GROUP/b kfix_one x=^$arg1x" },
	{ .text = "TYPE:GROUP/b kfix_one ^%nothing" },
	{ .text = "TYPE:GROUP/b kfix_one ^@1x" },
	{ .text = "TYPE:GROUP/b kfix_one ^@+8" },
	{ .text = "TYPE:GROUP/b kfix_one ^+8" },
	{ .text = "TYPE:GROUP/b kfix_one ^+x($stack)" },
	{ .text = "TYPE:GROUP/b kfix_one +8($stack^" },
	{ .text = "TYPE:GROUP/b kfix_one +8(^$comm)" },
	{ .text = "TYPE:GROUP/b kfix_one \\^x" },
	{ .text = "TYPE:GROUP/b kfix_one \\\"open^" },
	{ .text = "TYPE:GROUP/b kfix_one ^?" },
	{ "TYPE:GROUP/b kfix_one " TIMES_8("+0(+0(") "@8" TIMES_8("))"), .refused = true },
	{ "TYPE:GROUP/b kfix_one $comm:u8", .refused = true },
	{ .text = "TYPE:GROUP/b kfix_one +0($stack):u8[4^" },
	{ .text = "TYPE:GROUP/b kfix_one +0($stack):u8[4]^x" },
	{ .text = "TYPE:GROUP/b kfix_one +0($stack):u8[^0]" },
	{ .text = "TYPE:GROUP/b kfix_one +0($stack):u8[^65]" },
	{ .text = "TYPE:GROUP/b kfix_one $stack:^u8[2]" },
	{ .text = "TYPE:GROUP/b kfix_one $stack:^string" },
	{ .text = "TYPE:GROUP/b kfix_one \\1:^symstr" },
	{ .text = "TYPE:GROUP/b kfix_one $stack:^b1@0" },
	{ .text = "TYPE:GROUP/b kfix_one $stack:^b1@0/x" },
	{ .text = "TYPE:GROUP/b kfix_one $stack:^b1@0/7" },
	{ .text = "TYPE:GROUP/b kfix_one $stack:^b0@0/8" },
	{ .text = "TYPE:GROUP/b kfix_one $stack:^b1@/8" },
	{ .text = "TYPE:GROUP/b kfix_one $stack:^b8@1/8" },
	{ .text = "TYPE:GROUP/b kfix_one ^=$stack" },
	{ .text = "TYPE:GROUP/b kfix_one x=^" },
	{ .text = "TYPE:GROUP/b kfix_one ^1x=$stack" },
	{ .text = "TYPE:GROUP/b kfix_one ^" TIMES_8("abcde") "=$stack" },
	{ .text = "TYPE:GROUP/b kfix_one ^__probe_ip=$stack" },
	{ "TYPE:GROUP/b kfix_one x=\\" TIMES_8(TIMES_8("0000")), .refused = true },
	{ "TYPE:GROUP/b kfix_one x=nothing", .refused = true },
	{ "TYPE5:GROUP/b kfix_one", .refused = true },
	{ "TYPE:GROUP/b", .refused = true },
	{ "-GROUP/a", .refused = true },
	{ "-:", .refused = true },
	{ .text = "TYPE:GROUP/b kfix_one ^$currents", .needs = CURRENT },
	{ .text = "TYPE:GROUP/b kfix_one this_cpu_read($stack^", .needs = CURRENT },
	/* Older kernels take these, and then read or write out of bounds. */
	{ "TYPE:GROUP/b kfix_one" TIMES_8(TIMES_8(" \\1 \\2")) " \\3", .refused = true,
	  .needs = FIXED_GUEST },
	{ "TYPE:GROUP/b kfix_one" TIMES_8(" @8:u64[64]"), .refused = true, .needs = FIXED_GUEST },
	{ .text = "TYPE:GROUP/b kfix_one \\\"^", .needs = FIXED_GUEST },
	{ .text = "TYPE:GROUP/b kfix_one \\8:^string[2]", .needs = FIXED_GUEST },
	{ .text = "TYPE:GROUP/b kfix_one ^$arg0", .needs = FIXED_GUEST },
	{ "TYPE:GROUP/b kfix_one" TIMES_8(TIMES_8(" \\1 \\2")),
	  .listing = LIST("*", "* arg128=\\2") },
	{},
};

/* kfix_fetch(struct fetch_data *fetched, unsigned long user_text, long a3, long a4, ...) */
static const struct step btf[] = {
	{ "TYPE:GROUP/a kfix_one $arg*", .listing = LIST("TYPE:GROUP/a kfix_one value=value") },
	{ "TYPE:GROUP/b kfix_two \\7:u8 $arg1:x8",
	  .listing = LIST("*", "* arg1=\\7:u8 value=value:x8") },
	{ "1", .file = "events/GROUP/enable" },
	{ "both", CALLS, .trace = LIST("a: (*) value=1", "b: (*) arg1=7 value=0x2") },
	{ "TYPE:GROUP/c kfix_fetch $arg*",
	  .listing = LIST("*", "*", "* fetched=fetched user_text=user_text a3=a3 a4=a4*") },
	{ .text = "TYPE:GROUP/d kfix_one $arg* ^$arg*" },
	{ .text = "TYPE:GROUP/d kfix_one ^$arg2" },
	{ .text = "TYPE:GROUP/d kfix_one ^$arg1x" },
	{ .text = "TYPE:GROUP/d kfix_one ^$argx" },
	{ .text = "TYPE:GROUP/d kfix_one ^nothing" },
	{ .text = "TYPE:GROUP/d kfix_one value->^member" },
	{ .text = "TYPE:GROUP/d kfix_fetch fetched->^nothing" },
	{ .text = "TYPE:GROUP/d kfix_fetch fetched^-word" },
	{ .text = "TYPE:GROUP/d kfix_fetch fetched->inner^-number" },
	{ "TYPE:GROUP/d kfix_fetch fetched.word", .refused = true },
	{ "TYPE:GROUP/d kfix_fetch fetched->word.low", .refused = true },
	{ "TYPE:GROUP/d kfix_fetch fetched->self:string", .refused = true },
	{ "TYPE:GROUP/d kfix_fetch fetched->words:string", .refused = true },
	{ "TYPE:GROUP/d kfix_fetch fetched->argv:string", .refused = true },
	{ "TYPE:GROUP/d kfix_fetch fetched->letter:string", .refused = true, .needs = FIXED_GUEST },
	{ "TYPE:GROUP/d kfix_fetch fetched->inner:string", .refused = true, .needs = FIXED_GUEST },
	{ .text = "TYPE:GROUP/d kfix_fetch (fetch_data^", .needs = CASTS },
	{ .text = "TYPE:GROUP/d kfix_fetch (^nothing)a3->word", .needs = CASTS },
	{ .text = "TYPE:GROUP/d kfix_fetch (fetch_data)a3^", .needs = CASTS },
	{ .text = "TYPE:GROUP/d kfix_fetch (fetch_data)(a3)^", .needs = CASTS },
	{ .text = "TYPE:GROUP/d kfix_fetch (fetch_data)^(a3->word", .needs = CASTS },
	{ .text = "TYPE:GROUP/d kfix_fetch (fetch_data)^+8->word", .needs = CASTS },
	{ .text = "TYPE:GROUP/d kfix_fetch (fetch_data)+8(a3->word^", .needs = CASTS },
	{ .text = "TYPE:GROUP/d kfix_fetch (fetch_data)+8(a3)^", .needs = CASTS },
	{ .text = "TYPE:GROUP/d kfix_fetch (fetch_data)^@kfix_fetched+8->word", .needs = CASTS },
	{ .text = "TYPE:GROUP/d kfix_fetch (fetch_data)a3->^nothing", .needs = CASTS },
	{ .text = "TYPE:GROUP/d kfix_fetch (fetch_data,^nothing)a3->word", .needs = CASTS },
	{ .text = "TYPE:GROUP/d kfix_fetch (fetch_data,^across)a3->word", .needs = CASTS },
	{ .text = "TYPE:GROUP/d kfix_fetch (fetch_data,self^->word)a3->word", .needs = CASTS },
	{},
};

static bool unload(struct test *t, const char *group __attribute__((unused)))
{
	return must_as(t, !module_remove(), "kernel.refused");
}

static bool load(struct test *t, const char *group __attribute__((unused)))
{
	return must(t, !module_insert(t->pool, test_module(t)->loaded->object->path));
}

/* A probe holds no module back, and ends with it. */
static const struct step reload[] = {
	{ .text = "TYPE:GROUP/a kfix_one" },
	{ .text = "f:GROUP/r kfix_two%return" },
	{ "1", .file = "events/GROUP/enable" },
	{ .call = unload },
	{ "0", .file = "events/GROUP/enable" },
	{ "-:GROUP/", .listing = NOTHING },
	{ .call = load },
	{ .text = "TYPE:GROUP/a kfix_one" },
	{ .text = "f:GROUP/r kfix_two%return" },
	{ "1", .file = "events/GROUP/enable" },
	{ "both", CALLS, .trace = LIST("a: *", "r: *") },
	{},
};

/* A kprobe that names its module waits for it. */
static const struct step kprobe_reload[] = {
	{ .text = "p:GROUP/a " MODULE_NAME ":kfix_one" },
	{ .text = "p:GROUP/b " MODULE_NAME ":kfix_one" },
	{ "1", .file = ENABLE_A },
	{ .call = unload },
	{ .text = "p:GROUP/b " MODULE_NAME ":kfix_two" },
	{ "1", .file = "OTHER/" ENABLE_B },
	{ .call = load },
	{ "both", CALLS, .trace = LIST("a: *"), .other_trace = LIST("b: *", "b: *") },
	{},
};

/* A tprobe waits for its tracepoint. */
static const struct step tprobe_reload[] = {
	{ .call = unload }, { .text = "t:GROUP/a kfix_one" },	      { "1", .file = ENABLE_A },
	{ .call = load },   { "both", CALLS, .trace = LIST("a: *") }, { .call = unload },
	{ .call = load },   { "both", CALLS, .trace = LIST("a: *") }, {},
};

/* An event that cannot be enabled is left as it was. */
static const struct step failed_enabling[] = {
	{ .text = "f:GROUP/a kfix_one x=\\1" },
	{ .text = "f:GROUP/a kfix_two x=@kfix_no_such_data" },
	{ "1", .file = ENABLE_A, .refused = true },
	{ "both", .file = CALLS },
	{ .text = "-:GROUP/a kfix_two" },
	{ "1", .file = ENABLE_A },
	{ "both", CALLS, .trace = LIST("a: *") },
	{},
};

/* With no number of instances, a return probe follows ten calls at least. */
static const struct step recursion[] = {
	{ .text = "TYPE:GROUP/a kfix_nest%return level=$retval:s32" },
	{ "level == 1 || level >= 9", .file = "events/GROUP/a/filter" },
	{ "1", .file = ENABLE_A },
	{ "nest 10", CALLS,
	  .trace = LIST("a: (kfix_nest+* <- kfix_nest*) level=1",
			"a: (kfix_nest+* <- kfix_nest*) level=9",
			"a: (calls_write+* <- kfix_nest*) level=10") },
	{ "nest 1", CALLS, .trace = LIST("a: * level=1") },
	{},
};

/* Return probes come and go while a task sleeps in their function. */
static const struct step sleeper[] = {
	{ .text = "TYPE:GROUP/a kfix_nest%return level=$retval:s32" },
	{ .text = "TYPE:GROUP/b kfix_nest%return level=$retval:s32" },
	{ "1", .file = ENABLE_A },
	{ "enter 2", .file = CALLS },
	{ "nest 1", CALLS, .trace = LIST("a: * level=1") },
	{ "1", .file = "OTHER/" ENABLE_B },
	{ "leave", CALLS, .trace = LIST("a: * level=1", "a: * level=2") },
	{ "enter 2", .file = CALLS },
	{ "0", .file = ENABLE_A },
	{ .text = "-:GROUP/a" },
	{ "leave", CALLS, .other_trace = LIST("b: * level=1", "b: * level=2") },
	{ "enter 2", .file = CALLS },
	{ "0", .file = "OTHER/" ENABLE_B },
	{ .text = "-:GROUP/b" },
	{ "leave", .file = CALLS },
	{},
};

/* Each of two probes keeps its own arguments for each pending return. */
static const struct step saved_arguments[] = {
	{ .text = "TYPE:GROUP/a kfix_nest%return level=$arg1:s32" },
	{ .text = "TYPE:GROUP/b kfix_nest%return stay=$arg2:u8 level=$arg1:s32" },
	{ "1", .file = ENABLE_A },
	{ "1", .file = "OTHER/" ENABLE_B },
	{ "enter 2", .file = CALLS },
	{ "nest 2", CALLS, .trace = LIST("a: * level=1", "a: * level=2"),
	  .other_trace = LIST("b: * stay=0 level=1", "b: * stay=0 level=2") },
	{ "leave", CALLS, .trace = LIST("a: * level=1", "a: * level=2"),
	  .other_trace = LIST("b: * stay=1 level=1", "b: * stay=1 level=2") },
	{ "enter 1", .file = CALLS },
	{ "0", .file = "OTHER/" ENABLE_B },
	{ "leave", CALLS, .trace = LIST("a: * level=1") },
	{ "1", .file = "OTHER/" ENABLE_B },
	{ "enter 1", .file = CALLS },
	{ "0", .file = ENABLE_A },
	{ "leave", CALLS, .other_trace = LIST("b: * stay=1 level=1") },
	{},
};

static const struct step kprobe_forms[] = {
	{ .text = "r7:GROUP/a " MODULE_NAME ":kfix_one $retval:s32" },
	{ .text = "p:GROUP/b INNER" },
	{ .text = "p:GROUP.c ADDRESS" },
	{ "p:GROUP/ kfix_two", .needs = DEFAULT_NAMES },
	{ "r:GROUP/ kfix_two", .needs = DEFAULT_NAMES },
	{ "-:GROUP/p_kfix_two_0", .needs = DEFAULT_NAMES },
	{ "-:GROUP/r_kfix_two_0", .needs = DEFAULT_NAMES },
	{ "1", "events/GROUP/enable",
	  .listing = LIST("r7:GROUP/a " MODULE_NAME ":kfix_one arg1=$retval:s32", "p:GROUP/b INNER",
			  "p:GROUP/c 0x*") },
	{ "both", CALLS,
	  .trace = LIST("a: (calls_write+* <- kfix_one*) arg1=11", "c: (kfix_two+*)") },
	{ "0", .file = "events/GROUP/enable" },
	{ "-:GROUP/b subjects_show", .refused = true },
	{ "-:GROUP/b subjects_show+1", .refused = true },
	{ "-:GROUP/c kfix_two", .refused = true },
	{ "-:GROUP/b INNER", .listing = LIST("r7:*", "p:GROUP/c *") },
	{ .text = "p:GROUP/d ^kfix_no_such_function" },
	{ .text = "p:GROUP/d ^kfix_one+x" },
	{ .text = "p:GROUP/d ^kfix_one-1" },
	{ .text = "p:GROUP/d kfix_one ^$retval" },
	{ .text = "r:GROUP/d ^INNER" },
	{ .text = "p:GROUP/d INNER x=^$arg1" },
	{ .text = "r^5000:GROUP/d kfix_one" },
	{ .text = "r^0:GROUP/d kfix_one" },
	{ "p:GROUP/d INNER $arg1", .refused = true },
	{ "p:GROUP/d INNER out", .refused = true },
	{ "p:GROUP/d INNER (fetch_data)$stack->word", .refused = true },
	{ "p:GROUP/d kfix_one @kfix_no_such_data", .refused = true },
	{ "p:GROUP/d kfix_fetched", .refused = true },
	{ "r:GROUP/d kfix_forbidden", .refused = true },
	{ "r:GROUP/d kfix_forbidden $retval", .refused = true },
	/* It is marked NOKPROBE_SYMBOL(). */
	{ "p:GROUP/d kfix_forbidden", .refused = true },
	/* Two of the module's files have a function of this name. */
	{ "p:GROUP/d " MODULE_NAME ":kfix_twin", .refused = true, .needs = FIXED_GUEST },
	{ "p:GROUP/d kfix_twin", .refused = true, .needs = FIXED_GUEST },
	{},
};

static const struct step fprobe_forms[] = {
	{ "f:GROUP/ kfix_one", .listing = LIST("f:GROUP/kfix_one__entry kfix_one") },
	/* $retval alone makes it a return probe. */
	{ "f:GROUP/ kfix_one r=$retval:s32",
	  .listing = LIST("*", "f:GROUP/kfix_one__exit kfix_one%return r=$retval:s32") },
	{ .text = "f:GROUP/a kfix_[ot][nw][eo]" },
	{ "1", .file = "events/GROUP/kfix_one__exit/enable" },
	{ "1", .file = ENABLE_A },
	{ "both", CALLS,
	  .trace = LIST("a: (kfix_one+*)", "kfix_one__exit: (calls_write+* <- kfix_one*) r=11",
			"a: (kfix_two+*)") },
	{ .text = "f:GROUP/b ^kfix_no_such_function" },
	{ .text = "f:GROUP/b ^kfix_breakpoint" },
	{ .text = "f:GROUP/b kfix_one ^%sp" },
	{ "f:GROUP/a kfix_no_such_function", .refused = true },
	{ "f:GROUP/b kfix_forbidden $retval", .refused = true, .needs = BTF },
	{ "f:GROUP/ kfix_two*", .listing = LIST("*", "*", "*", "f:GROUP/kfix_two___entry *"),
	  .needs = FIXED_GUEST },
	{},
};

static const struct step tprobe_forms[] = {
	{ "t:GROUP/ kfix_one", .listing = LIST("t:GROUP/kfix_one kfix_one") },
	{ .text = "^f:GROUP/kfix_one kfix_two" },
	{ .text = "t:GROUP/b kfix_one^%return" },
	{ .text = "t:GROUP/b kfix_one ^$retval" },
	{ .text = "t:GROUP/b " MODULE_NAME "^/kfix_one" },
	/* The tracepoint's own event comes and goes beside it. */
	{ "1", .file = "events/GROUP/enable" },
	{ "1", .file = "OTHER/events/" MODULE_NAME "/kfix_one/enable" },
	{ "both", CALLS, .trace = LIST("kfix_one: (*)"), .other_trace = LIST("kfix_one: value=1") },
	{ "0", .file = "OTHER/events/" MODULE_NAME "/kfix_one/enable" },
	{ "both", CALLS, .trace = LIST("kfix_one: (*)") },
	{},
};

#define ONE MODULE_NAME ".kfix_one"
#define TWO MODULE_NAME ".kfix_two"

static const struct step eprobe_forms[] = {
	{ "e:GROUP/a " ONE " v=$value:s32", .listing = LIST("e:GROUP/a " ONE " v=$value:s32") },
	{ "e:GROUP/b " MODULE_NAME "/kfix_one $value:u8",
	  .listing = LIST("*", "e:GROUP/b " ONE " arg1=$value:u8") },
	{ "1", .file = ENABLE_A },
	{ "1", .file = ENABLE_B },
	{ "both", CALLS, .trace = LIST("a: (" ONE ") v=1", "b: (" ONE ") arg1=1") },
	{ .file = "events/" MODULE_NAME "/kfix_one/trigger", .lacks = "eprobe*" },
	{ "-:GROUP/b", .refused = true },
	{ "0", .file = ENABLE_B },
	{ "1", .file = "events/" MODULE_NAME "/kfix_one/enable" },
	{ "both", CALLS, .trace = LIST("*=1", "*=1") },
	{ "0", .file = ENABLE_A },
	{ "both", CALLS, .trace = LIST("kfix_one: value=1") },
	{ "-:GROUP/a " TWO, .refused = true },
	{ "-:GROUP/a kfix_one", .refused = true },
	{ "-:GROUP/a " ONE " v=$value:u32", .refused = true },
	{ "-:GROUP/a " ONE " v=$value:s32", .listing = LIST("e:GROUP/b *") },
	{ "-:GROUP/b " MODULE_NAME "/kfix_one", .listing = NOTHING },
	{ "e:GROUP/ " TWO, .listing = LIST("e:GROUP/kfix_two " TWO), .needs = DEFAULT_NAMES },
	{ .text = "e:GROUP/c ^" MODULE_NAME ".nothing" },
	{ .text = "e:GROUP/^1c " ONE },
	{ "e:GROUP/c kfix_one", .refused = true },
	{ "e:" MODULE_NAME "/kfix_two " ONE, .refused = true },
	{ "e:GROUP/c " ONE " $nothing", .refused = true },
	{ .text = "e:GROUP/c " ONE " ^$nothing", .needs = FIXED_GUEST },
	{ .text = "e:GROUP/c " ONE " x=$value y=^$stack", .needs = FIXED_GUEST },
	{ .text = "e:GROUP/c " ONE " ^nothing", .needs = FIXED_GUEST },
	{ .text = "e:GROUP/c " ONE " ^this_cpu_read($value)", .needs = CURRENT },
	{ "e:GROUP/c " ONE " %ax", .refused = true },
	{ "e:GROUP/c " ONE TIMES_8(TIMES_8(" \\1 \\2")) " \\3", .refused = true,
	  .needs = FIXED_GUEST },
	{ .text = "p:GROUP/k kfix_one" },
	{ "e:GROUP/c GROUP.k", .refused = true },
	{ .text = "f:GROUP/f kfix_one", .needs = FPROBES | FIXED_GUEST },
	{ "e:GROUP/c GROUP.f", .refused = true, .needs = FPROBES | FIXED_GUEST },
	{ "q:GROUP/c kfix_one", .refused = true },
	{},
};

static const struct step eprobe_filter[] = {
	{ .text = "e:GROUP/a " ONE " if value == 1 && value < 2" },
	{ .text = "e:GROUP/b " TWO " $value if value == 1" },
	{ "1", .file = "events/GROUP/enable" },
	{ "both", CALLS, .trace = LIST("a: *") },
	{ "e:GROUP/c " ONE " if", .refused = true },
	{ "e:GROUP/c " ONE " if nothing == 1", .refused = true },
	{},
};

/* Older kernels leave the trigger behind, and then use freed memory. */
static const struct step eprobe_instances[] = {
	{ .text = "e:GROUP/a " ONE },
	{ "1", .file = ENABLE_A },
	{ "1", .file = "OTHER/" ENABLE_A },
	{ "both", CALLS, .trace = LIST("a: *"), .other_trace = LIST("a: *") },
	{ "0", .file = ENABLE_A },
	{ "both", CALLS, .other_trace = LIST("a: *") },
	{},
};

static const struct step eprobe_exact_name[] = {
	{ .text = "e:GROUP/a " ONE },
	{ "-:GROUP/a probetest.kfix_one", .refused = true, .tag = "name-prefix" },
	{ "-:GROUP/a " ONE, .listing = NOTHING },
	{},
};

static const struct step debugfs_list[] = {
	{ .text = "p:GROUP/a kfix_one" },
	{ .file = KPROBES_DEBUGFS "/list",
	  .shows = "* k kfix_one+0x* " MODULE_NAME " [DISABLED]*" },
	{ .text = "r:GROUP/b kfix_one" },
	{ "1", .file = ENABLE_B },
	{ .file = KPROBES_DEBUGFS "/list",
	  .shows = "* k kfix_one+0x* " MODULE_NAME " [DISABLED]*" },
	{ .file = KPROBES_DEBUGFS "/list", .shows = "* r kfix_one+0x* " MODULE_NAME "*" },
	{ .file = KPROBES_DEBUGFS "/list", .lacks = "* r kfix_one+0x* [DISABLED]*" },
	{ .file = KPROBES_DEBUGFS "/blacklist",
	  .shows = "0x*-0x* kfix_forbidden [" MODULE_NAME "]" },
	{ .call = unload },
	{ .file = KPROBES_DEBUGFS "/list", .shows = "* r *[GONE]*" },
	{ .file = KPROBES_DEBUGFS "/blacklist", .lacks = "0xFORBIDDEN-*" },
	{ .call = load },
	{},
};

/* While all kprobes are off, one of them can still be disabled. */
static const struct step debugfs_switch[] = {
	{ .text = "p:GROUP/a kfix_one" },
	{ .text = "p:GROUP/b kfix_two" },
	{ .text = "p:GROUP/c kfix_two" },
	{ "1", .file = ENABLE_A },
	{ "1", .file = ENABLE_B },
	{ "0", .file = KPROBES_DEBUGFS "/enabled" },
	{ .file = KPROBES_DEBUGFS "/enabled", .shows = "0" },
	{ "both", .file = CALLS },
	{ "1", .file = KPROBES_DEBUGFS "/enabled" },
	{ .file = KPROBES_DEBUGFS "/enabled", .shows = "1" },
	{ "both", CALLS, .trace = LIST("a: *", "b: *") },
	{ "0", .file = KPROBES_DEBUGFS "/enabled" },
	{ "0", .file = ENABLE_A },
	{ "1", .file = KPROBES_DEBUGFS "/enabled" },
	{ "both", CALLS, .trace = LIST("b: *") },
	{},
};

static const struct step enabled_while_off[] = {
	{ .text = "p:GROUP/a kfix_one" },
	{ "0", .file = KPROBES_DEBUGFS "/enabled" },
	{ "1", .file = ENABLE_A },
	{ "both", .file = CALLS },
	{ "1", .file = KPROBES_DEBUGFS "/enabled" },
	{ "both", CALLS, .trace = LIST("a: *") },
	{},
};

static bool truncation_fails(struct test *t, const char *group __attribute__((unused)))
{
	return check_as(
		t, pool_fd(t->pool, open(KPROBE_EVENTS, O_WRONLY | O_TRUNC | O_CLOEXEC)) < 0,
		"kernel.accepted", "kprobe_events can be emptied while an event is enabled");
}

/* echo >kprobe_events deletes no event while one is enabled. */
static const struct step truncation[] = {
	{ .text = "p:GROUP/a kfix_one" },
	{ .text = "p:GROUP/b kfix_two" },
	{ "1", .file = ENABLE_B },
	{ .call = truncation_fails },
	{ "0", ENABLE_B, .listing = LIST("p:GROUP/a *", "p:GROUP/b *") },
	{},
};

static const struct script {
	const char *name;
	const struct step *steps;
	/* The letters that TYPE stands for in turn. */
	const char *types;
	unsigned int needs;
} scripts[] = {
	{ "forms", kprobe_forms, .types = "p" },
	{ "forms", fprobe_forms, .types = "f" },
	{ "forms", tprobe_forms, .types = "t" },
	{ "forms", eprobe_forms, .types = "e" },
	{ "refusals", refusals, .types = "pft" },
	{ "several-sites", several_sites, .types = "pft" },
	{ "append", append, .types = "pft" },
	{ "busy-site", busy_site, .types = "p" },
	{ "busy-site", busy_site, .types = "ft", .needs = FIXED_GUEST },
	{ "instances", instances, .types = "pft" },
	{ "instances", eprobe_instances, .types = "e", .needs = FIXED_GUEST },
	{ "filter", eprobe_filter, .types = "e", .needs = EPROBE_FILTERS },
	{ "exact-name", eprobe_exact_name, .types = "e" },
	{ "beside-perf", beside_perf, .types = "pft" },
	{ "shared-function", shared_function, .types = "pft" },
	{ "triggers", triggers, .types = "pft", .needs = HISTOGRAMS },
	{ "btf", btf, .types = "pft", .needs = BTF },
	{ "recursion", recursion, .types = "pf" },
	{ "sleeper", sleeper, .types = "pf" },
	{ "saved-arguments", saved_arguments, .types = "pf", .needs = SAVED_ARGUMENTS },
	{ "failed-enabling", failed_enabling, .types = "f", .needs = FIXED_GUEST },
	{ "switch", debugfs_switch, .types = "p", .needs = KPROBE_LIST | GUEST },
	{ "enabled-while-off", enabled_while_off, .types = "p", .needs = KPROBE_LIST | GUEST },
	{ "truncation", truncation, .types = "p", .needs = GUEST },
	/* These move the module, so they come last. */
	{ "list", debugfs_list, .types = "p", .needs = KPROBE_LIST },
	{ "reload", reload, .types = "ft", .needs = FIXED_GUEST },
	{ "before-module", kprobe_reload, .types = "p" },
	{ "before-module", tprobe_reload, .types = "t", .needs = FIXED_GUEST },
};

/* An instruction that is no function's first. */
static const char *inner_location(struct test *t)
{
	const void **known = memo(t, "inner");

	for (int offset = 32; !*known && offset < 64; offset++) {
		const char *location = pool_printf(t->pool, "subjects_show+%d", offset);

		if (kprobe_add(t->pool, t->group, "inner", "p", location))
			*known = location;
	}
	return must_as(t, *known, "kernel.refused") ? *known : NULL;
}

static void run_script(struct test *t)
{
	const struct script *script = t->data;
	const char type = *script->types;
	const struct fixture_module *module = test_module(t);
	const char *inner = module ? inner_location(t) : NULL;

	if (!inner || !need_features(t, script->needs | (type == 'f' ? FPROBES :
							 type == 't' ? TPROBES :
							 type == 'e' ? EPROBES :
								       0)))
		return;
	take_steps(
		t, type == 'p' ? KPROBE_EVENTS : DYNAMIC_EVENTS, script->steps,
		LIST("TYPE", script->types, "INNER", inner, "ADDRESS",
		     pool_printf(t->pool, "%#" PRIx64, function_address(module, "kfix_two")),
		     "FORBIDDEN",
		     pool_printf(t->pool, "%" PRIx64, function_address(module, "kfix_forbidden"))));
	/* A case that has failed may have left these so. */
	file_append(CALLS, "leave");
	counted_disable(&counted);
	if (script->needs & GUEST)
		file_append(KPROBES_DEBUGFS "/enabled", "1");
}

static void inside_instruction(struct test *t)
{
	const struct step steps[] = {
		{ .text = "p:GROUP/a ^subjects_show.load+2" },
		{ "p:GROUP/a subjects_show.load", .listing = LIST("*") },
		{},
	};

	if (test_module(t))
		take_steps(t, KPROBE_EVENTS, steps, NULL);
}

/* The count shows the value, since a filter lets only the right one through. */
static void filter(struct test *t)
{
	struct counted_kprobe c = { 0 };

	if (test_module(t) && need_features(t, DATA_SYMBOLS) &&
	    counted_define(t, &c, "p", "kfix_fetch word=@kfix_fetched+8:s32") &&
	    counted_enable(t, &c) &&
	    check_as(t, !ioctl(c.fd, PERF_EVENT_IOC_SET_FILTER, "word == -305419896"),
		     "kernel.refused", "the kernel refuses a filter") &&
	    run_subjects(t))
		expect_kprobe_hits(t, &c, 1, "with a filter for the right value");
	counted_disable(&c);
}

void generate_cases(struct suite *suite)
{
	struct test_case c = { .run = filter, .needs = NEED_MODULES, .batch = "module" };

	add_case(suite, c, "filter-on-symbol");
	c.run = inside_instruction;
	if (arch_host() == &arch_x86_64)
		add_case(suite, c, "inside-instruction");
	c.run = run_script;
	for (size_t i = 0; i < ARRAY_SIZE(scripts); i++) {
		for (const char *type = scripts[i].types; *type; type++) {
			struct script one = scripts[i];

			one.types = pool_strndup(suite_pool(suite), type, 1);
			c.data = pool_copy(suite_pool(suite), &one, sizeof(one));
			if (*type == 'p' && one.steps == refusals)
				add_case(suite, c, "refusals");
			else
				add_case(suite, c, "%cprobe.%s", *type == 'p' ? 'k' : *type,
					 one.name);
		}
	}
}
