// SPDX-License-Identifier: GPL-2.0
/*
 * Every type and form of fetch argument gives the value that fixtures/fetched.h has, both in the
 * trace and in a sample of perf_event_open(); perf itself does not run. Each kind of probe gets all
 * the rows that apply to it, in one line that is written to tracefs:
 *
 *	p:GROUP/EVENT fetched:OFFSET_OF_SUBJECT a0=+0(%di):s64 a1=+0(%di):u64 ...
 *	r:GROUP/EVENT fetched:OFFSET_OF_SUBJECT a0=+0($retval):s64 ...
 *	p:GROUP/EVENT kfix_fetch a0=+0($arg1):s64 ...			and with %return
 *	f:GROUP/EVENT kfix_fetch a0=+0($arg1):s64 ...			and with %return
 *	t:GROUP/EVENT kfix_fetch a0=+0($arg1):s64 ...
 *	e:GROUP/EVENT probetest_kmod.kfix_fetch a0=+0($data):s64 ...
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
 * first can fetch arguments from the stack. TYPED is DATA with its type from BTF. The tracepoint
 * has the first four arguments, and fixtures/module/events.h has its fields.
 */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "../../fixtures/fetched.h"
#include "fetch_hit.h"
#include "kprobes.h"
#include "probetest.h"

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
	{ "integers", "+15(DATA):char", .value = "'k'", .needs = CHAR_TYPE },
	{ "integers", "+0(DATA)", .value = "0xedcba98765432110" },
	{ "constants", "\\0x8182838485868788:x64", .value = "0x8182838485868788" },
	{ "constants", "\\0x8182838485868788:x32", .value = "0x85868788" },
	{ "constants", "\\0x8182838485868788:s16", .value = "-30840" },
	{ "constants", "\\0x8182838485868788:u8", .value = "136" },
	{ "constants", "\\-5:s64", .value = "-5" },
	{ "constants", "\\\"literal\"", .value = "\"literal\"", .kinds = WITH_ARGUMENTS },
	{ "constants", "\\\"typed\":string", .value = "\"typed\"", .kinds = IN_KERNEL },
	{ "constants", "\\+5:s64", .value = "5" },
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
	{ "strings", "$comm", .value = "\"cat\"", .kinds = WITH_ARGUMENTS },
	{ "strings", "$COMM:string", .value = "\"cat\"", .kinds = IN_KERNEL },
	{ "strings", "+0(+u0(+136(DATA))):ustring", .value = "\"cat\"", .kinds = IN_KERNEL },
	{ "strings", "+u0(+136(DATA)):ustring[2]", .value = "{\"cat\",\"" SUBJECTS "\"}",
	  .kinds = IN_KERNEL },
	{ "strings", "+u0(+136(DATA)):string[2]", .value = "{\"cat\",*}", .kinds = IN_KERNEL,
	  .needs = FIXED_GUEST },
	/*
	 * Where an address tells whose it is, the kernel goes by that, but takes none for a user's.
	 */
	{ "strings", "+0($arg2):string", .value = "\"cat\"", .kinds = KERNEL_ENTRY,
	  .needs = X86_64 },
	{ "strings", "+56(DATA):ustring", .value = "(fault)", .kinds = IN_KERNEL, .needs = X86_64 },
	{ "strings", "+u56(DATA):string", .value = "(fault)", .kinds = IN_KERNEL, .needs = X86_64 },
	{ "strings", "+144(DATA):%pD", .value = "\"" MODULE_NAME "_subjects\"",
	  .kinds = ON_FUNCTION, .needs = DENTRY_TYPES },
	{ "strings", "+152(DATA):%pd", .value = "\"" MODULE_NAME "_subjects\"",
	  .kinds = ON_FUNCTION, .needs = DENTRY_TYPES },
	{ "memory", "+8(+112(+112(DATA))):s32", .value = "-305419896" },
	{ "memory", "-44(+120(DATA)):s16", .value = "-4660" },
	{ "memory", "+1(+0x10(+120(DATA))):u8", .value = "105" },
	{ "memory", "+8(+56(+120(DATA))):s32", .value = "-305419896" },
	/* It takes the text of a string for a pointer. */
	{ "memory", "+0(+0(+72(+112(DATA)))):string", .value = "(fault)" },
	{ "memory", "+u8(+u112(DATA)):s32", .value = "-305419896", .kinds = IN_USER },
	{ "memory", "+u1($arg2):u8", .value = "97", .kinds = KERNEL_ENTRY },
	{ "memory", "+1($arg2):u8", .value = "97", .kinds = KERNEL_ENTRY, .needs = X86_64 },
	{ "memory", "-u8(+136(DATA)):s64", .value = "2", .kinds = IN_KERNEL },
	{ "memory", "@ADDRESS:x64", .value = "0xedcba98765432110" },
	{ "memory", "@+OFFSET:x64", .value = "0xedcba98765432110", .kinds = IN_USER },
	{ "memory", "@kfix_fetched+8:s32", .value = "-305419896", .kinds = IN_KERNEL,
	  .needs = DATA_SYMBOLS },
	{ "memory", "+0(@kfix_fetched+72):string", .value = "\"first\"", .kinds = IN_KERNEL,
	  .needs = DATA_SYMBOLS },
	{ "memory", "this_cpu_read(+160(DATA)):s64", .value = "-1234567", .kinds = WITH_ARGUMENTS,
	  .needs = CURRENT },
	{ "memory", "+0(this_cpu_ptr(+160(DATA))):s64", .value = "-1234567",
	  .kinds = WITH_ARGUMENTS, .needs = CURRENT },
	{ "memory", "this_cpu_read(@kfix_per_cpu):s64", .value = "-1234567",
	  .kinds = WITH_ARGUMENTS, .needs = CURRENT | DATA_SYMBOLS },
	{ "fields", "$u8:s64", .value = "238", .kinds = EPROBE },
	{ "fields", "$s16:s64", .value = "-4660", .kinds = EPROBE },
	{ "fields", "$u16:s64", .value = "60876", .kinds = EPROBE },
	{ "fields", "$s32:s64", .value = "-305419896", .kinds = EPROBE },
	{ "fields", "$u32:s64", .value = "3989547400", .kinds = EPROBE },
	{ "fields", "$s64:s64", .value = "-1311768467463790320", .kinds = EPROBE },
	/* Linux 6.12 still takes the first word of an array for its address. */
	{ "fields", "+4($words):x32", .value = "0x80000001", .kinds = EPROBE,
	  .needs = FIXED_GUEST },
	{ "fields", "$fixed:string", .value = "\"in-place\"", .kinds = EPROBE },
	{ "fields", "$dynamic:string", .value = "\"first\"", .kinds = EPROBE },
	{ "fields", "$comm:string", .value = "\"field\"", .kinds = EPROBE },
	{ "signed-byte", "$s8:s64", .value = "-18", .kinds = EPROBE },
	{ "string-pointer", "$pointer:string", .value = "\"the-last\"", .kinds = EPROBE },
	{ "arguments", "$arg3:s64", .value = "-3", .kinds = KERNEL_ENTRY | TPROBE },
	{ "arguments", "$arg4:s64", .value = "4", .kinds = KERNEL_ENTRY | TPROBE },
	{ "arguments", "$arg5:s64", .value = "-5", .kinds = KERNEL_ENTRY },
	{ "arguments", "$arg6:s64", .value = "6", .kinds = KERNEL_ENTRY },
	{ "arguments", "$arg7:s64", .value = "-7", .kinds = KPROBE },
	{ "arguments", "$arg8:s64", .value = "8", .kinds = KPROBE },
	/* The kernel saves these at entry. Their order here is not that of the arguments. */
	{ "arguments", "$arg3:s64", .value = "-3", .kinds = KERNEL_RETURN,
	  .needs = SAVED_ARGUMENTS },
	{ "arguments", "$arg4:s64", .value = "4", .kinds = KERNEL_RETURN,
	  .needs = SAVED_ARGUMENTS },
	{ "arguments", "$arg6:s64", .value = "6", .kinds = KERNEL_RETURN,
	  .needs = SAVED_ARGUMENTS },
	{ "arguments", "$arg5:s64", .value = "-5", .kinds = KERNEL_RETURN,
	  .needs = SAVED_ARGUMENTS },
	{ "arguments", "+8($arg1):s32", .value = "-305419896", .kinds = KERNEL_RETURN,
	  .needs = SAVED_ARGUMENTS },
	{ "arguments", "$arg3:s8", .value = "-3", .kinds = KERNEL_RETURN,
	  .needs = SAVED_ARGUMENTS },
	{ "arguments", "+56($arg1):string", .value = "\"in-place\"", .kinds = KERNEL_RETURN,
	  .needs = SAVED_ARGUMENTS },
	{ "symbols", "+128(DATA):symbol", .value = "kfix_fetch+0x0/*", .kinds = IN_KERNEL,
	  .trace_only = true },
	{ "symbols", "+128(DATA):symstr", .value = "\"kfix_fetch+0x0/*", .kinds = IN_KERNEL,
	  .needs = SYMSTR_TYPE },
	{ "symbols", "$stack0:symstr", .value = "\"subjects_show+*", .kinds = KERNEL_ENTRY,
	  .needs = SYMSTR_TYPE | X86_64 },
	{ "symbols", "+0($stack):symstr", .value = "\"subjects_show+*", .kinds = KERNEL_ENTRY,
	  .needs = SYMSTR_TYPE | X86_64 },
	{ "symbols", "$stack2:s64", .value = "8", .kinds = KERNEL_ENTRY, .needs = X86_64 },
	/* This is past the end of the stack. */
	{ "symbols", "$stack2040:s64", .value = "0", .kinds = KERNEL_ENTRY, .needs = X86_64 },
	{ "symbols", "+0(+72(DATA)):string", .value = "\"first\"", .kinds = IN_KERNEL },
	/* Without a type, an argument has that of its declaration. */
	{ "btf", "a3", .value = "-3", .kinds = KERNEL_ENTRY | TPROBE, .needs = BTF },
	{ "btf", "a4", .value = "4", .kinds = KERNEL_RETURN, .needs = BTF | SAVED_ARGUMENTS },
	{ "btf", "TYPED->wide", .value = "-1311768467463790320", .kinds = WITH_ARGUMENTS,
	  .needs = BTF },
	{ "btf", "TYPED->word", .value = "-305419896", .kinds = WITH_ARGUMENTS, .needs = BTF },
	{ "btf", "TYPED->word:x32", .value = "0xedcba988", .kinds = WITH_ARGUMENTS, .needs = BTF },
	{ "btf", "TYPED->half", .value = "-4660", .kinds = WITH_ARGUMENTS, .needs = BTF },
	{ "btf", "TYPED->byte", .value = "-18", .kinds = WITH_ARGUMENTS, .needs = BTF },
	{ "btf", "TYPED->letter", .value = "107", .kinds = WITH_ARGUMENTS, .needs = BTF },
	{ "btf", "TYPED->u16", .value = "65000", .kinds = WITH_ARGUMENTS, .needs = BTF },
	{ "btf", "TYPED->u32", .value = "4000000000", .kinds = WITH_ARGUMENTS, .needs = BTF },
	{ "btf", "TYPED->u64", .value = "18000000000000000000", .kinds = WITH_ARGUMENTS,
	  .needs = BTF },
	{ "btf", "TYPED->sign", .value = "-2", .kinds = WITH_ARGUMENTS, .needs = BTF },
	{ "btf", "TYPED->self", .value = "0x*", .kinds = WITH_ARGUMENTS, .needs = BTF },
	{ "btf", "TYPED->text:string", .value = "\"in-place\"", .kinds = WITH_ARGUMENTS,
	  .needs = BTF },
	{ "btf", "TYPED->middle:string", .value = "\"in-place\"", .kinds = WITH_ARGUMENTS,
	  .needs = BTF },
	{ "btf", "TYPED->inner.number", .value = "-77", .kinds = WITH_ARGUMENTS, .needs = BTF },
	{ "btf", "TYPED->inner.outer->half", .value = "-4660", .kinds = WITH_ARGUMENTS,
	  .needs = BTF },
	{ "btf", "+8(TYPED->self):s32", .value = "-305419896", .kinds = WITH_ARGUMENTS,
	  .needs = BTF },
	{ "btf", "+0(TYPED->self)", .value = "0xedcba98765432110", .kinds = WITH_ARGUMENTS,
	  .needs = BTF | FIXED_GUEST },
	/* Before 7.3.7, the kernel wrote past the end of such a field. */
	{ "btf-bit-fields", "TYPED->low", .value = "5", .kinds = WITH_ARGUMENTS,
	  .needs = BTF | FIXED_GUEST },
	{ "btf-bit-fields", "TYPED->across", .value = "1234", .kinds = WITH_ARGUMENTS,
	  .needs = BTF | FIXED_GUEST },
	{ "btf-bit-fields", "TYPED->high", .value = "99", .kinds = WITH_ARGUMENTS,
	  .needs = BTF | FIXED_GUEST },
	{ "btf-bit-fields", "TYPED->twenty", .value = "1000001", .kinds = WITH_ARGUMENTS,
	  .needs = BTF | FIXED_GUEST },
	{ "btf-bit-fields", "TYPED->forty", .value = "1000000000001", .kinds = WITH_ARGUMENTS,
	  .needs = BTF | FIXED_GUEST },
	/* What follows a bit field is none. */
	{ "btf-bit-fields", "a3", .value = "-3", .kinds = WITH_ARGUMENTS,
	  .needs = BTF | FIXED_GUEST },
	{ "btf-bit-fields", "TYPED->plain", .value = "-9", .kinds = WITH_ARGUMENTS,
	  .needs = BTF | FIXED_GUEST },
	{ "casts", "(fetch_data)data->inner.number", .value = "-77", .kinds = EPROBE,
	  .needs = BTF | CASTS },
	{ "casts", "(fetch_data)(DATA)->half", .value = "-4660", .kinds = IN_KERNEL,
	  .needs = BTF | CASTS },
	{ "casts", "(fetch_data)+112(DATA)->word", .value = "-305419896", .kinds = IN_KERNEL,
	  .needs = BTF | CASTS },
	{ "casts", "(fetch_data,text)(TYPED->middle)->half", .value = "-4660", .kinds = IN_KERNEL,
	  .needs = BTF | CASTS },
	{ "casts", "(fetch_data,text)+120(DATA)->inner.outer->byte", .value = "-18",
	  .kinds = IN_KERNEL, .needs = BTF | CASTS },
	{ "casts", "(fetch_data)@kfix_self->half", .value = "-4660", .kinds = IN_KERNEL,
	  .needs = BTF | CASTS | DATA_SYMBOLS },
	{ "casts", "$current->comm:string", .value = "\"cat\"", .kinds = WITH_ARGUMENTS,
	  .needs = BTF | CURRENT },
	{ "casts", "(task_struct)$current->comm:string", .value = "\"cat\"",
	  .kinds = WITH_ARGUMENTS, .needs = BTF | CASTS | CURRENT },
};

struct variant {
	enum probe_kind kind;
	const char *group;
};

static const char *key_of(const struct fetch *fetch, const char *got)
{
	if (starts_with(fetch->argument, "@+"))
		return "kernel.value by-file-offset";
	if (got && *fetch->value == '-' && isdigit((unsigned char)*got))
		return "kernel.value sign-lost";
	if (got && *fetch->value == '"' && (equal(got, "(fault)") || equal(got, "\"\"")))
		return "kernel.value string-unread";
	return "kernel.value";
}

static void check_value(struct test *t, const struct fetch *fetch, const char *source,
			const char *got)
{
	check_as(t, got && wildcard_match(fetch->value, got), key_of(fetch, got),
		 "in the %s, %s is %.200s, not %.200s", source, fetch->argument, got ?: "missing",
		 fetch->value);
}

static void values(struct test *t)
{
	const struct variant *v = t->data;
	const struct fetched_hit *hit = test_fetch(t, v->kind, fetches, ARRAY_SIZE(fetches));
	unsigned int needs = 0;
	bool any = false;

	for (size_t i = 0; hit && i < ARRAY_SIZE(fetches); i++) {
		const char *name = pool_printf(t->pool, "a%zu", i);

		if (!equal(fetches[i].group, v->group))
			continue;
		needs |= fetches[i].needs;
		if (!fetch_applies(t, &fetches[i], v->kind))
			continue;
		any = true;
		check_value(t, &fetches[i], "trace", trace_value(t->pool, hit->trace_line, name));
		if (hit->sample.data && !fetches[i].trace_only)
			check_value(t, &fetches[i], "sample",
				    field_text(t->pool, &hit->sample, name));
	}
	if (hit && !any)
		need_features(t, needs);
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
	if (kind & (TPROBE | EPROBE)) {
		expect_in_trace(t, hit,
				kind == TPROBE ? "*(__probestub_kfix_fetch+0x*" :
						 "*(" MODULE_NAME ".kfix_fetch)*");
		return;
	}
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

/* The kernel reserves what the strings take, and rounds up to 8 bytes. */
static void size(struct test *t)
{
	const enum probe_kind kind = ((const struct variant *)t->data)->kind;
	const struct fetched_hit *hit = test_fetch(t, kind, fetches, ARRAY_SIZE(fetches));
	size_t end = 0;

	if (!hit || !need_features(t, FIXED_GUEST))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(fetches); i++)
		end = MAX(end, string_end(t->pool, &hit->sample, pool_printf(t->pool, "a%zu", i)));
	check_as(t, hit->sample.size - end < 8, "kernel.value",
		 "the sample has %zu bytes, but its strings end at %zu", hit->sample.size, end);
}

static void add_group(struct suite *suite, const char *probe, struct variant variant)
{
	const bool in_user = variant.kind & IN_USER;
	const struct test_case c = {
		.run = equal(variant.group, "location") ? location :
		       equal(variant.group, "size")	? size :
							  values,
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
		{ "tprobe", TPROBE },	    { "eprobe", EPROBE },
	};

	for (size_t p = 0; p < ARRAY_SIZE(probes); p++) {
		struct variant variant = { probes[p].kind, "location" };

		add_group(suite, probes[p].name, variant);
		if (variant.kind & ON_FUNCTION)
			add_group(suite, probes[p].name, (struct variant){ variant.kind, "size" });
		for (const struct fetch *f = fetches; f < fetches + ARRAY_SIZE(fetches); f++) {
			if (equal(f->group, variant.group) ||
			    (f->kinds && !(f->kinds & variant.kind)))
				continue;
			variant.group = f->group;
			add_group(suite, probes[p].name, variant);
		}
	}
}
