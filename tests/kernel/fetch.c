// SPDX-License-Identifier: GPL-2.0
/*
 * Every type and form of fetch argument gives the value that fixtures/fetched.h has, both in the
 * trace and in a sample of perf_event_open(); perf itself does not run. Each kind of probe gets all
 * the rows that apply to it, in one line that is written to tracefs:
 *
 *	p:GROUP/EVENT fetched:OFFSET_OF_SUBJECT a0=+0(%di):s64 a1=+0(%di):u64 ...
 *	r:GROUP/EVENT fetched:OFFSET_OF_SUBJECT a0=+0($retval):s64 ...
 *	p:GROUP/EVENT probetest_kmod:kfix_fetch a0=+0($arg1):s64 ...	and with %return
 *	f:GROUP/EVENT kfix_fetch a0=+0($arg1):s64 ...			and with %return
 *
 * Then `fetched` runs, or `cat /proc/probetest_kmod_subjects`, which calls
 * kfix_fetch(data, argv[0], -3, 4, -5, 6, -7, 8). The case KIND.GROUP checks the rows of its group.
 *
 * DATA is the first argument, or the result: both point to the data. ADDRESS is that pointer as a
 * number, and OFFSET is the same as a uprobe's @+ takes it. In a value, * is any text.
 * At 72 the data has four pointers to strings, the third of them bad; at 104 one to a long string,
 * at 112 to itself, at 120 to its own byte 56, and at 128 to the probed function.
 *
 * .kinds limits a row to some kinds of probe; KERNEL_ENTRY is a kprobe or an fprobe, and only the
 * first can fetch arguments from the stack. A row with .readme needs that text in tracefs's README.
 */
#include <inttypes.h>
#include <string.h>

#include "../../fixtures/fetched.h"
#include "fetch_hit.h"
#include "probetest.h"

static const char saved_arguments[] = "kernel return probes support: $retval, $arg<N>";

static const struct fetch fetches[] = {
	{ "integers", "+0(DATA):s64", .value = "-1311768467463790320" },
	{ "integers", "+0(DATA):u64", .value = "17134975606245761296" },
	{ "integers", "+0(DATA):x64", .value = "0xedcba98765432110" },
	{ "integers", "+8(DATA):s32", .value = "-305419896" },
	{ "integers", "+8(DATA):u32", .value = "3989547400" },
	{ "integers", "+8(DATA):x32", .value = "0xedcba988" },
	{ "integers", "+12(DATA):s16", .value = "-4660" },
	{ "integers", "+12(DATA):u16", .value = "60876" },
	{ "integers", "+12(DATA):x16", .value = "0xedcc" },
	{ "integers", "+14(DATA):s8", .value = "-18" },
	{ "integers", "+14(DATA):u8", .value = "238" },
	{ "integers", "+14(DATA):x8", .value = "0xee" },
	{ "integers", "+15(DATA):char", .value = "'k'", .readme = " char," },
	{ "integers", "+0(DATA)", .value = "0xedcba98765432110" },
	{ "constants", "\\0x8182838485868788:x64", .value = "0x8182838485868788" },
	{ "constants", "\\0x8182838485868788:x32", .value = "0x85868788" },
	{ "constants", "\\0x8182838485868788:s16", .value = "-30840" },
	{ "constants", "\\0x8182838485868788:u8", .value = "136" },
	{ "constants", "\\-5:s64", .value = "-5" },
	{ "constants", "\\\"literal\"", .value = "\"literal\"", .kinds = IN_KERNEL },
	{ "bit-fields", "+14(DATA):b3@1/8", .value = "7" },
	{ "bit-fields", "+12(DATA):b7@4/16", .value = "92" },
	{ "bit-fields", "+8(DATA):b13@9/32", .value = "1492" },
	{ "bit-fields", "+8(DATA):b4@28/32", .value = "14" },
	{ "bit-fields", "+0(DATA):b20@30/64", .value = "960029" },
	{ "bit-fields", "\\0xabc:b8@4/32", .value = "171" },
	{ "arrays", "+16(DATA):u8[4]", .value = "{1,130,3,244}" },
	{ "arrays", "+20(DATA):s16[2]", .value = "{-2,300}" },
	{ "arrays", "+24(DATA):x32[4]", .value = "{0x7,0x80000001,0x9,0xdeadbeef}" },
	{ "arrays", "+40(DATA):x64[2]", .value = "{0x1111111122222222,0xf333333344444444}" },
	{ "arrays", "+24(+112(DATA)):u32[3]", .value = "{7,2147483649,9}" },
	{ "arrays", "+72(DATA):string[4]", .value = "{\"first\",\"\",(fault),\"the-last\"}" },
	{ "strings", "+56(DATA):string", .value = "\"in-place\"" },
	{ "strings", "+2(+72(DATA)):string", .value = "\"rst\"" },
	{ "strings", "+0(+80(DATA)):string", .value = "\"\"" },
	{ "strings", "+0(+88(DATA)):string", .value = "(fault)" },
	{ "strings", "+0(+104(DATA)):string", .value = "\"" FETCHED_LONG_TEXT "\"" },
	{ "strings", "+0(+96(DATA)):string", .value = "\"the-last\"" },
	{ "strings", "+56(DATA):ustring", .value = "\"in-place\"", .kinds = IN_USER },
	{ "strings", "+0($arg2):ustring", .value = "\"cat\"", .kinds = KERNEL_ENTRY },
	{ "strings", "$comm", .value = "\"fetched\"", .kinds = IN_USER },
	{ "strings", "$comm", .value = "\"cat\"", .kinds = IN_KERNEL },
	{ "memory", "+8(+112(+112(DATA))):s32", .value = "-305419896" },
	{ "memory", "-44(+120(DATA)):s16", .value = "-4660" },
	{ "memory", "+1(+0x10(+120(DATA))):u8", .value = "105" },
	{ "memory", "+8(+56(+120(DATA))):s32", .value = "-305419896" },
	/* It takes the text of a string for a pointer. */
	{ "memory", "+0(+0(+72(+112(DATA)))):string", .value = "(fault)" },
	{ "memory", "+u8(+u112(DATA)):s32", .value = "-305419896", .kinds = IN_USER },
	{ "memory", "+u1($arg2):u8", .value = "97", .kinds = KERNEL_ENTRY },
	{ "memory", "@ADDRESS:x64", .value = "0xedcba98765432110" },
	{ "memory", "@+OFFSET:x64", .value = "0xedcba98765432110", .kinds = IN_USER },
	{ "arguments", "$arg3:s64", .value = "-3", .kinds = KERNEL_ENTRY },
	{ "arguments", "$arg4:s64", .value = "4", .kinds = KERNEL_ENTRY },
	{ "arguments", "$arg5:s64", .value = "-5", .kinds = KERNEL_ENTRY },
	{ "arguments", "$arg6:s64", .value = "6", .kinds = KERNEL_ENTRY },
	{ "arguments", "$arg7:s64", .value = "-7", .kinds = KPROBE },
	{ "arguments", "$arg8:s64", .value = "8", .kinds = KPROBE },
	/* The kernel saves these at entry. Their order here is not that of the arguments. */
	{ "arguments", "$arg3:s64", .value = "-3", .kinds = KERNEL_RETURN,
	  .readme = saved_arguments },
	{ "arguments", "$arg4:s64", .value = "4", .kinds = KERNEL_RETURN,
	  .readme = saved_arguments },
	{ "arguments", "$arg6:s64", .value = "6", .kinds = KERNEL_RETURN,
	  .readme = saved_arguments },
	{ "arguments", "$arg5:s64", .value = "-5", .kinds = KERNEL_RETURN,
	  .readme = saved_arguments },
	{ "arguments", "+8($arg1):s32", .value = "-305419896", .kinds = KERNEL_RETURN,
	  .readme = saved_arguments },
	{ "arguments", "$arg3:s8", .value = "-3", .kinds = KERNEL_RETURN,
	  .readme = saved_arguments },
	{ "symbols", "+128(DATA):symbol", .value = "kfix_fetch+0x0/*", .kinds = IN_KERNEL,
	  .trace_only = true },
	{ "symbols", "+128(DATA):symstr", .value = "\"kfix_fetch+0x0/*", .kinds = IN_KERNEL,
	  .readme = "symstr" },
};

struct variant {
	enum probe_kind kind;
	const char *group;
};

static void check_value(struct test *t, const struct fetch *fetch, const char *source,
			const char *got)
{
	check_as(t, got && wildcard_match(fetch->value, got), "kernel.value",
		 "in the %s, %s is %.200s, not %.200s", source, fetch->argument, got ?: "missing",
		 fetch->value);
}

static void values(struct test *t)
{
	const struct variant *v = t->data;
	const struct fetched_hit *hit = test_fetch(t, v->kind, fetches, ARRAY_SIZE(fetches));
	bool any = false;

	for (size_t i = 0; hit && i < ARRAY_SIZE(fetches); i++) {
		const char *name = pool_printf(t->pool, "a%zu", i);

		if (!equal(fetches[i].group, v->group) || !fetch_applies(t, &fetches[i], v->kind))
			continue;
		any = true;
		check_value(t, &fetches[i], "trace", trace_value(t->pool, hit->trace_line, name));
		if (!fetches[i].trace_only)
			check_value(t, &fetches[i], "sample",
				    field_text(t->pool, &hit->sample, name));
	}
	if (hit && !any)
		skip(t, "this kernel keeps no arguments for a return probe",
		     "boot Linux 6.9 or later");
}

static void expect_in_trace(struct test *t, const struct fetched_hit *hit, const char *glob)
{
	check_as(t, wildcard_match(glob, hit->trace_line), "kernel.value",
		 "the trace does not have the location %s\n%.200s", glob, hit->trace_line);
}

static void expect_in_sample(struct test *t, const struct fetched_hit *hit, const char *field,
			     uint64_t address, uint64_t slack)
{
	const uint64_t got = field_number(t->pool, &hit->sample, field);

	check_as(t, got - address <= slack, "kernel.value",
		 "the sample's %s is %#" PRIx64 ", not %#" PRIx64, field, got, address);
}

/* The function's address comes from its symbol, and the caller's from the function itself. */
static void location(struct test *t)
{
	const enum probe_kind kind = ((const struct variant *)t->data)->kind;
	const struct fetched_hit *hit = test_fetch(t, kind, fetches, ARRAY_SIZE(fetches));
	/* In the kernel, the entry may lie behind a landing pad. */
	const uint64_t padding = kind & IN_KERNEL ? MAX_PADDING : 0;

	if (!hit)
		return;
	if (kind & ON_RETURN) {
		expect_in_sample(t, hit, "__probe_func", hit->function, padding);
		expect_in_sample(t, hit, "__probe_ret_ip", hit->caller, 0);
	} else {
		expect_in_sample(t, hit, "__probe_ip", hit->function, padding);
	}
	if (kind == UPROBE)
		expect_in_trace(t, hit, pool_printf(t->pool, "*(%#" PRIx64 ")*", hit->function));
	else if (kind == URETPROBE)
		expect_in_trace(t, hit,
				pool_printf(t->pool, "*(%#" PRIx64 " <- %#" PRIx64 ")*",
					    hit->caller, hit->function));
	else if (kind & ON_RETURN)
		expect_in_trace(t, hit, "*(subjects_show+* <- kfix_fetch*");
	else
		expect_in_trace(t, hit, "*(kfix_fetch+0x*");
}

static void add_group(struct suite *suite, const char *probe, struct variant variant)
{
	const bool in_user = variant.kind & IN_USER;
	const struct test_case c = {
		.run = equal(variant.group, "location") ? location : values,
		.data = pool_copy(suite_pool(suite), &variant, sizeof(variant)),
		.needs = in_user ? NEED_UPROBES : NEED_MODULES,
		.build = in_user ? suite_build(suite, "gcc-O2") : NULL,
		.batch = in_user ? "user" : "module",
	};

	add_case(suite, c, "%s.%s", probe, variant.group);
}

void generate_cases(struct suite *suite)
{
	static const struct {
		const char *name;
		enum probe_kind kind;
	} probes[] = {
		{ "uprobe", UPROBE },	    { "uretprobe", URETPROBE }, { "kprobe", KPROBE },
		{ "kretprobe", KRETPROBE }, { "fprobe", FPROBE },	{ "fretprobe", FRETPROBE },
	};

	for (size_t p = 0; p < ARRAY_SIZE(probes); p++) {
		struct variant variant = { probes[p].kind, "location" };

		add_group(suite, probes[p].name, variant);
		for (const struct fetch *f = fetches; f < fetches + ARRAY_SIZE(fetches); f++) {
			if (equal(f->group, variant.group) ||
			    (f->kinds && !(f->kinds & variant.kind)))
				continue;
			variant.group = f->group;
			add_group(suite, probes[p].name, variant);
		}
	}
}
