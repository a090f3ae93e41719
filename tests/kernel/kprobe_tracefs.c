// SPDX-License-Identifier: GPL-2.0
/*
 * Which definitions of probes in the kernel tracefs takes, how it lists them, and where its errors
 * point. The forms are those of the kernel's Documentation/trace/{k,f,e}probetrace.rst;
 * kprobe_scripts.h explains the rows.
 */
#include <sys/ioctl.h>

#include "kprobe_scripts.h"

#define NAME_32 TIMES_8("name")
#define NAME_63 TIMES_8("_234567") "_234567"
#define SELF_12 "fetched" TIMES_8("->self") "->self->self->self->self"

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
	{ .text = "TYPE:GROUP/b kfix_one ^common_pid=$stack" },
	{ .text = "TYPE:GROUP/b kfix_one x=\\1 y=\\2 ^x=\\3" },
	{ .text = "TYPE:GROUP/b kfix_one $stack:^u7" },
	{ .text = "TYPE:GROUP/b kfix_one $stack:^b1x0/8" },
	{ .text = "TYPE:GROUP/b kfix_one x=-8(+8(^$nothing))" },
	{ "TYPE:GROUP/b kfix_one +0(\\\"text\")", .refused = true },
	{ "TYPE:GROUP/b kfix_one $comm:string[2]", .refused = true },
	{ "-:GROUP/b", .refused = true },
	{ "-:GROUP_/a", .refused = true },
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

/* The last that is taken of each, and the first that is not. */
static const struct step limits[] = {
	{ .text = "p:GROUP/" NAME_63 " kfix_one" },
	{ .text = "p:GROUP/^x" NAME_63 " kfix_one" },
	{ .text = "p:GROUP_a-b/a kfix_one " NAME_32 "=@8:u8[64]" },
	{ .text = "p:GROUP/b kfix_one ^x" NAME_32 "=@8" },
	{ .text = "r4096:GROUP/c kfix_one+0 " TIMES_8("+0(") "$retval" TIMES_8(")") },
	{ .text = "r^4097:GROUP/b kfix_one" },
	{ .text = "r^" TIMES_8("00000000") "1:GROUP/b kfix_one" },
	{ .text = "p:GROUP/d kfix_one @8:u64[64] @8:u64[64] @8:u64[64] @8:u64[64] @8:u64[64] @8:u64[64]" },
	{ .text = "p:GROUP/b kfix_one @8:u64[64] @8:u64[64] @8:u64[64] @8:u64[64] @8:u64[64] @8:u64[64] ^@8:u8" },
	{ .text = "p:GROUP/b kfix_one x=^$arg10000" },
	{ "p:GROUP/b kfix_one @kfix_fetched+x", .refused = true },
	{ "p:GROUP/b kfix_one" TIMES_8(" $stack:%pD $stack:%pD"), .refused = true },
	/* An argument may take 15 operations. */
	{ .text = "p:GROUP/e kfix_fetch " SELF_12 "->self->word", .needs = BTF },
	{ "p:GROUP/b kfix_fetch " SELF_12 "->self->self->word", .refused = true },
	{ "p:GROUP/b kfix_fetch " SELF_12 "->self->low", .refused = true },
	{ "p:GROUP/b kfix_fetch " SELF_12 "->self->word:b1@0/32", .refused = true },
	{ "p:GROUP/b kfix_fetch " SELF_12 "->self->middle:string", .refused = true },
	{ "p:GROUP/b kfix_fetch " SELF_12 "->self->function:symstr", .refused = true },
	{ "p:GROUP/b kfix_fetch " SELF_12 "->self->words:u32[2]", .refused = true },
	{ "p:GROUP/b kfix_fetch +0(" SELF_12 "->self->self)", .refused = true },
	{ "p:GROUP/b kfix_fetch this_cpu_ptr(" SELF_12 "->per_cpu)", .refused = true },
	{ "p:GROUP/b kfix_fetch this_cpu_read(" SELF_12 "->per_cpu)", .refused = true },
	{},
};

/* Tools print an event by its format file. */
static const struct step formats[] = {
	{ .text = "TYPE:GROUP/a FIRST n=@8:s8[2] u=@8:ustring s=@8:symstr v=@8:string[2]" },
	{ .file = "events/GROUP/a/format",
	  .shows =
		  "print fmt: \"* n={%d,%d} u=\\\"%s\\\" s=\\\"%s\\\" v={\\\"%s\\\",\\\"%s\\\"}\"*, "
		  "REC->n[0], REC->n[1], __get_str(u), __get_str(s), __get_str(v[0]), __get_str(v[1])" },
	{ .text = "p:GROUP/b kfix_one x=@8:x16" },
	{ .file = "events/GROUP/b/format",
	  .shows = "print fmt: \"(%lx) x=0x%x\", REC->__probe_ip, REC->x" },
	{ .text = "f:GROUP/c kfix_one%return", .needs = FPROBES },
	{ .file = "events/GROUP/c/format",
	  .needs = FPROBES,
	  .shows = "print fmt: \"(%lx <- %lx)\", REC->__probe_func, REC->__probe_ret_ip" },
	{},
};

/* These events are outside our groups. */
static const struct step default_names[] = {
	{ .text = "p kfix_one" },
	{ .text = "r5 " MODULE_NAME ":kfix_one" },
	{ .text = "f kfix_one" },
	{ .text = "t kfix_one" },
	{ .text = "e " MODULE_NAME ".kfix_one" },
	{ .shows = "r5:kprobes/r_" MODULE_NAME "_kfix_one_0 *", .file = KPROBE_EVENTS },
	{ .shows = "t:tracepoints/kfix_one *", .file = DYNAMIC_EVENTS },
	{ .shows = "e:eprobes/kfix_one *", .file = DYNAMIC_EVENTS },
	{ "-:fprobes/kfix_one__entry", KPROBE_EVENTS, .refused = true },
	{ "f:GROUP/a kfix_one", KPROBE_EVENTS, .refused = true },
	{ "!p", .refused = true },
	{ .text = "!p:kprobes/p_kfix_one_0" },
	{ .text = "-:r_" MODULE_NAME "_kfix_one_0" },
	{ .text = "-:fprobes/kfix_one__entry" },
	{ .text = "-:kfix_one" },
	{ .lacks = "*kfix_one*", .file = DYNAMIC_EVENTS },
	{ "p:GROUP/ ADDRESS", .listing = LIST("p:GROUP/p_0x* 0x*") },
	{ .text = "^q:GROUP/a kfix_one" },
	{},
};

/* kfix_fetch(struct fetch_data *fetched, unsigned long user_text, long a3, long a4, ...) */
static const struct step btf[] = {
	{ "TYPE:GROUP/a kfix_one $arg*", .listing = LIST("TYPE:GROUP/a kfix_one value=value") },
	{ "TYPE:GROUP/b kfix_two \\7:u8 $arg1:x8",
	  .listing = LIST("*", "* arg1=\\7:u8 value=value:x8") },
	{ "1", .file = ENABLE_ALL },
	{ "both", CALLS, .trace = LIST("a: (*) value=1", "b: (*) arg1=7 value=0x2") },
	{ "TYPE:GROUP/c kfix_fetch $arg*",
	  .listing = LIST("*", "*", "* fetched=fetched user_text=user_text a3=a3 a4=a4*") },
	{ .text = "TYPE:GROUP/d kfix_one $arg* ^$arg*" },
	{ .text = "TYPE:GROUP/d kfix_one ^$arg2" },
	{ .text = "TYPE:GROUP/d kfix_one ^$arg1x" },
	{ .text = "TYPE:GROUP/d kfix_one ^$argx" },
	{ .text = "TYPE:GROUP/d kfix_one ^nothing" },
	{ .text = "TYPE:GROUP/d kfix_one ^valu" },
	{ "TYPE:GROUP/d kfix_one value-x", .refused = true },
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

static const struct step kprobe_forms[] = {
	{ .text = "r7:GROUP/a " MODULE_NAME ":kfix_one $retval:s32" },
	{ .text = "p:GROUP/b INNER" },
	{ .text = "p:GROUP.c ADDRESS" },
	{ "p:GROUP/ kfix_two", .needs = DEFAULT_NAMES },
	{ "r:GROUP/ kfix_two", .needs = DEFAULT_NAMES },
	{ "-:GROUP/p_kfix_two_0", .needs = DEFAULT_NAMES },
	{ "-:GROUP/r_kfix_two_0", .needs = DEFAULT_NAMES },
	{ "1", ENABLE_ALL,
	  .listing = LIST("r7:GROUP/a " MODULE_NAME ":kfix_one arg1=$retval:s32", "p:GROUP/b INNER",
			  "p:GROUP/c 0x*") },
	{ "both", CALLS,
	  .trace = LIST("a: (calls_write+* <- kfix_one*) arg1=11", "c: (kfix_two+*)") },
	{ "0", .file = ENABLE_ALL },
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
	/* The kernel and the module each have one of this name. */
	{ "p:GROUP/e kernel_halt", .needs = FIXED_GUEST },
	{ "p:GROUP/e " MODULE_NAME ":kernel_halt", .needs = FIXED_GUEST },
	{ "p:GROUP/d kfix_forbidden.part", .refused = true },
	{ "p:GROUP/d kfix_breakpoint", .refused = true, .needs = NOTRACE_REFUSED },
	{ "p:GROUP/d " MODULE_NAME ":kfix_init", .refused = true },
	{ "p:GROUP/c " MODULE_NAME ":kfix_no_such_function", .refused = true },
	{ "p:GROUP/c kfix_forbidden", .refused = true },
	{ "r:GROUP/f kfix_nest $arg*", .needs = BTF | SAVED_ARGUMENTS },
	{ "1", "events/GROUP/f/enable", .needs = BTF | SAVED_ARGUMENTS },
	{ "nest 1", CALLS, .trace = LIST("f: (*) level=1 stay=0"), .needs = BTF | SAVED_ARGUMENTS },
	{},
};

/* fixtures/module/jumps_x86.S has these functions, which have no BTF. */
static const struct step x86_forms[] = {
	{ .text = "p:GROUP/a ^subjects_show.load+2" },
	{ "p:GROUP/a subjects_show.load", .listing = LIST("*") },
	{ "p:GROUP/b calls_write.jump_memory", .refused = true, .needs = FIXED_GUEST },
	{ "p:GROUP/b calls_write.adds $arg*", .refused = true, .needs = FIXED_GUEST },
	{ "p:GROUP/b calls_write.adds value", .refused = true, .needs = FIXED_GUEST },
	{ "r:GROUP/b calls_write.adds $retval->word", .refused = true, .needs = FIXED_GUEST | BTF },
	{ "r:GROUP/b calls_write.adds $arg1", .needs = FIXED_GUEST },
	{ "p:GROUP/c do_int3", .refused = true, .needs = FIXED_GUEST },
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
	/* It can keep 15 arguments for the return. */
	{ "f:GROUP/b kfix_one%return a=$arg1 b=$arg2 c=$arg3 d=$arg4 e=$arg5 f=$arg6 g=$arg7 h=$arg8 "
	  "i=$arg9 j=$arg10 k=$arg11 l=$arg12 m=$arg13 n=$arg14 o=$arg15 p=$arg16",
	  .refused = true, .needs = FIXED_GUEST },
	{ "f:GROUP/b kfix_forbidden $arg*", .refused = true, .needs = FIXED_GUEST },
	{},
};

static const struct step tprobe_forms[] = {
	{ "t:GROUP/ kfix_one", .listing = LIST("t:GROUP/kfix_one kfix_one") },
	{ .text = "^f:GROUP/kfix_one kfix_two" },
	{ .text = "t:GROUP/b kfix_one^%return" },
	{ .text = "t:GROUP/b kfix_one ^$retval" },
	{ .text = "t:GROUP/b " MODULE_NAME "^/kfix_one" },
	/* The tracepoint's own event comes and goes beside it. */
	{ "1", .file = ENABLE_ALL },
	{ "1", .file = "OTHER/events/" MODULE_NAME "/kfix_one/enable" },
	{ "both", CALLS, .trace = LIST("kfix_one: (*)"), .other_trace = LIST("kfix_one: value=1") },
	{ "0", .file = "OTHER/events/" MODULE_NAME "/kfix_one/enable" },
	{ "both", CALLS, .trace = LIST("kfix_one: (*)") },
	/* One of the kernel's own. */
	{ "t:GROUP/c task_rename name=+0($arg2):string", .needs = ARGUMENTS },
	{ "name == \"kfix-renamed\"", "events/GROUP/c/filter", .needs = ARGUMENTS },
	{ "1", "events/GROUP/c/enable", .needs = ARGUMENTS },
	{ "kfix-renamed", "/proc/self/comm", .trace = LIST("c: (*) name=\"kfix-renamed\""),
	  .needs = ARGUMENTS },
	{},
};

static const struct step eprobe_forms[] = {
	{ "e:GROUP/a FIRST v=$value:s32", .listing = LIST("e:GROUP/a FIRST v=$value:s32") },
	{ "e:GROUP/b " MODULE_NAME "/kfix_one $value:u8",
	  .listing = LIST("*", "e:GROUP/b FIRST arg1=$value:u8") },
	{ "1", .file = ENABLE_A },
	{ "1", .file = ENABLE_B },
	{ "both", CALLS, .trace = LIST("a: (FIRST) v=1", "b: (FIRST) arg1=1") },
	{ .file = "events/" MODULE_NAME "/kfix_one/trigger", .lacks = "eprobe*" },
	{ "-:GROUP/b", .refused = true },
	{ "0", .file = ENABLE_B },
	{ "1", .file = "events/" MODULE_NAME "/kfix_one/enable" },
	{ "both", CALLS, .trace = LIST("*=1", "*=1") },
	{ "0", .file = ENABLE_A },
	{ "both", CALLS, .trace = LIST("kfix_one: value=1") },
	{ "-:GROUP/a SECOND", .refused = true },
	{ "-:GROUP/a kfix_one", .refused = true },
	{ "-:GROUP/a FIRST v=$value:u32", .refused = true },
	{ "-:GROUP/a FIRST v=$value:s32", .listing = LIST("e:GROUP/b *") },
	{ "-:GROUP/b " MODULE_NAME "/kfix_one", .listing = NOTHING },
	{ "e:GROUP/ SECOND", .listing = LIST("e:GROUP/kfix_two SECOND"), .needs = DEFAULT_NAMES },
	{ .text = "e:GROUP/c ^" MODULE_NAME ".nothing" },
	{ .text = "e:GROUP/^1c FIRST" },
	{ "e:GROUP/c kfix_one", .refused = true },
	{ "e:" MODULE_NAME "/kfix_two FIRST", .refused = true },
	{ "e:GROUP/c FIRST $nothing", .refused = true },
	{ .text = "e:GROUP/c FIRST ^$nothing", .needs = FIXED_GUEST },
	{ .text = "e:GROUP/c FIRST x=$value y=^$stack", .needs = FIXED_GUEST },
	{ .text = "e:GROUP/c FIRST ^nothing", .needs = FIXED_GUEST },
	{ .text = "e:GROUP/c FIRST ^this_cpu_read($value)", .needs = CURRENT },
	{ "e:GROUP/c FIRST %ax", .refused = true },
	{ "e:GROUP/c FIRST" TIMES_8(TIMES_8(" \\1 \\2")) " \\3", .refused = true,
	  .needs = FIXED_GUEST },
	{ .text = "p:GROUP/k kfix_one" },
	{ "e:GROUP/c GROUP.k", .refused = true },
	{ .text = "f:GROUP/f kfix_one", .needs = FPROBES | FIXED_GUEST },
	{ "e:GROUP/c GROUP.f", .refused = true, .needs = FPROBES | FIXED_GUEST },
	{ "q:GROUP/c kfix_one", .refused = true },
	{ "e:GROUP/c ftrace.print", .refused = true },
	{ "e:GROUP/c FIRST @kfix_no_such_data", .refused = true, .needs = FIXED_GUEST },
	{},
};

static const struct step eprobe_exact_name[] = {
	{ .text = "e:GROUP/a FIRST" },
	{ "-:GROUP/a probetest.kfix_one", .refused = true, .tag = "name-prefix" },
	{ "-:GROUP/a FIRST", .listing = NOTHING },
	{},
};

static const struct script scripts[] = {
	{ "forms", kprobe_forms, .types = "kprobe" },
	{ "forms", fprobe_forms, .types = "fprobe" },
	{ "forms", tprobe_forms, .types = "tprobe" },
	{ "forms", eprobe_forms, .types = "eprobe" },
	{ ".x86-forms", x86_forms, "kprobe", X86_64 },
	{ ".refusals", refusals, .types = "kprobe" },
	{ "refusals", refusals, .types = "fprobe" },
	{ ".limits", limits, "kprobe", FIXED_GUEST },
	{ "format", formats, "eprobe", FIXED_GUEST },
	{ ".default-names", default_names, "tprobe", EPROBES | FIXED_GUEST },
	{ "exact-name", eprobe_exact_name, .types = "eprobe" },
	{ "btf", btf, "kprobe tprobe", BTF },
};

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
	const struct test_case c = { .run = filter, .needs = NEED_MODULES, .batch = "module" };

	add_case(suite, c, "filter-on-symbol");
	add_scripts(suite, scripts, ARRAY_SIZE(scripts));
}
