// SPDX-License-Identifier: GPL-2.0
/*
 * Every type and form of fetch argument gives the value that fixtures/fetched.h has, on each kind
 * of probe, both in the trace and in a perf sample.
 */
#include <inttypes.h>
#include <string.h>

#include "../fixtures/fetched.h"
#include "kernel/event.h"
#include "kernel/fetch.h"
#include "probetest.h"

#define ON_ENTRY (KPROBE | FPROBE)
#define SAVED_ARGUMENTS "kernel return probes support: $retval, $arg<N>"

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
	{ "integers", "+15(DATA):char", "'k'", .since = " char," },
	{ "integers", "+0(DATA)", .value = "0xedcba98765432110" },
	{ "constants", "\\0x8182838485868788:x64", .value = "0x8182838485868788" },
	{ "constants", "\\0x8182838485868788:x32", .value = "0x85868788" },
	{ "constants", "\\0x8182838485868788:s16", .value = "-30840" },
	{ "constants", "\\0x8182838485868788:u8", .value = "136" },
	{ "constants", "\\-5:s64", .value = "-5" },
	{ "constants", "\\\"literal\"", "\"literal\"", .kinds = IN_KERNEL },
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
	{ "strings", "+56(DATA):ustring", "\"in-place\"", .kinds = IN_USER },
	{ "strings", "+0($arg2):ustring", "\"cat\"", .kinds = ON_ENTRY },
	{ "strings", "$comm", "\"fetched\"", .kinds = IN_USER },
	{ "strings", "$comm", "\"cat\"", .kinds = IN_KERNEL },
	{ "memory", "+8(+112(+112(DATA))):s32", .value = "-305419896" },
	{ "memory", "-44(+120(DATA)):s16", .value = "-4660" },
	{ "memory", "+1(+0x10(+120(DATA))):u8", .value = "105" },
	{ "memory", "+8(+56(+120(DATA))):s32", .value = "-305419896" },
	{ "memory", "+0(+0(+72(+112(DATA)))):string", .value = "(fault)" },
	{ "memory", "+u8(+u112(DATA)):s32", "-305419896", .kinds = IN_USER },
	{ "memory", "+u1($arg2):u8", "97", .kinds = ON_ENTRY },
	{ "memory", "@ADDRESS:x64", .value = "0xedcba98765432110" },
	{ "memory", "@+OFFSET:x64", "0xedcba98765432110", .kinds = IN_USER },
	{ "arguments", "$arg3:s64", "-3", .kinds = ON_ENTRY },
	{ "arguments", "$arg4:s64", "4", .kinds = ON_ENTRY },
	{ "arguments", "$arg5:s64", "-5", .kinds = ON_ENTRY },
	{ "arguments", "$arg6:s64", "6", .kinds = ON_ENTRY },
	{ "arguments", "$arg7:s64", "-7", .kinds = KPROBE },
	{ "arguments", "$arg8:s64", "8", .kinds = KPROBE },
	{ "arguments", "$arg3:s64", "-3", KRETPROBE | FRETPROBE, .since = SAVED_ARGUMENTS },
	{ "arguments", "$arg4:s64", "4", KRETPROBE | FRETPROBE, .since = SAVED_ARGUMENTS },
	{ "arguments", "$arg6:s64", "6", KRETPROBE | FRETPROBE, .since = SAVED_ARGUMENTS },
	{ "arguments", "$arg5:s64", "-5", KRETPROBE | FRETPROBE, .since = SAVED_ARGUMENTS },
	{ "arguments", "+8($arg1):s32", "-305419896", KRETPROBE | FRETPROBE,
	  .since = SAVED_ARGUMENTS },
	{ "arguments", "$arg3:s8", "-3", KRETPROBE | FRETPROBE, .since = SAVED_ARGUMENTS },
	{ "symbols", "+128(DATA):symbol", "kfix_fetch+0x0/*", IN_KERNEL, .trace_only = true },
	{ "symbols", "+128(DATA):symstr", "\"kfix_fetch+0x0/*", IN_KERNEL, .since = "symstr" },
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

/* In the kernel, the entry may lie behind a landing pad, and the trace has symbols. */
static void location(struct test *t)
{
	const struct variant *v = t->data;
	const struct fetched_hit *hit = test_fetch(t, v->kind, fetches, ARRAY_SIZE(fetches));
	const bool on_return = v->kind & ON_RETURN, in_user = v->kind & IN_USER;
	const char *expected = on_return ? "*(subjects_show+* <- kfix_fetch*" : "*(kfix_fetch+0x*";
	uint64_t function, caller;

	if (!hit)
		return;
	function = field_number(t->pool, &hit->sample, on_return ? "__probe_func" : "__probe_ip");
	caller = on_return ? field_number(t->pool, &hit->sample, "__probe_ret_ip") : hit->caller;
	check_as(t, function - hit->function <= (in_user ? 0 : MAX_PADDING), "kernel.value",
		 "the sample has the function at %#" PRIx64 ", not %#" PRIx64, function,
		 hit->function);
	check_as(t, caller == hit->caller, "kernel.value",
		 "the sample has the caller at %#" PRIx64 ", not %#" PRIx64, caller, hit->caller);
	if (in_user && on_return)
		expected = pool_printf(t->pool, "*(%#" PRIx64 " <- %#" PRIx64 ")*", hit->caller,
				       hit->function);
	else if (in_user)
		expected = pool_printf(t->pool, "*(%#" PRIx64 ")*", hit->function);
	check_as(t, wildcard_match(expected, hit->trace_line), "kernel.value",
		 "the trace does not have the location %s\n%.200s", expected, hit->trace_line);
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
	static const char *const probes[] = { "uprobe",	   "uretprobe", "kprobe",
					      "kretprobe", "fprobe",	"fretprobe" };

	for (size_t p = 0; p < ARRAY_SIZE(probes); p++) {
		struct variant variant = { 1 << p, "location" };

		add_group(suite, probes[p], variant);
		for (const struct fetch *f = fetches; f < fetches + ARRAY_SIZE(fetches); f++) {
			if (equal(f->group, variant.group) ||
			    (f->kinds && !(f->kinds & variant.kind)))
				continue;
			variant.group = f->group;
			add_group(suite, probes[p], variant);
		}
	}
}
