// SPDX-License-Identifier: GPL-2.0
/*
 * A kprobe leaves the registers, flags and memory as they are without it, fires once at its exact
 * address, and reports the true registers, whether it is stepped, emulated or has become a jump.
 *
 * `cat /proc/probetest_kmod_subjects` runs the snippets of fixtures/module/instructions_*.S,
 * which are called CLASS.NAME, and prints the state after each. That is done without probes, which
 * gives the right states; with this probe in each snippet; and once more when they are gone:
 *
 *	p:GROUP/entries probetest_kmod:FUNCTION+OFFSET ax=%ax ... flags=%flags top=$stack0 pc=%ip
 *
 * The class "return" gets r: in place of p:. The kernel must refuse the class "refused", and may
 * refuse "optional". Each case checks the snippets of one class.
 */
#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "counts.h"
#include "kernel_features.h"
#include "kprobes.h"
#include "probetest.h"
#include "raw_fields.h"
#include "snippets.h"

#define JUMP_OPCODE 0xe9

static const struct snippet_set {
	const char *const *classes;
	/* As the module and tracefs call them. */
	const char *const *registers, *flags, *pc;
} x86_64 = {
	LIST("conditional", "loop", "jump", "call", "return", "flags", "relative", "plain", "fault",
	     "optimised", "unoptimised", "refused", "optional"),
	LIST("ax", "bx", "cx", "dx", "si", "di", "r8", "r9", "r10", "r11", "r12", "r13", "r14",
	     "r15", "flags"),
	"flags",
	"ip",
}, aarch64 = {
	LIST("conditional", "jump", "call", "return", "flags", "relative", "plain", "refused",
	     "optional"),
	LIST("x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13",
	     "x14", "x15", "pstate"),
	"pstate",
	"pc",
};

/* This architecture's, or NULL. */
static const struct snippet_set *set;

/* The module's reports before, with and after the probes have the same lines. */
struct runs {
	const struct self_report *plain, *probed, *after;
	const struct recording *recording;
	const struct probe *entries, *returns;
	/* The optional snippets that have no probe. */
	struct strings declined;
};

static bool is_in(const struct report_line *line, const char *class_name)
{
	const char *name = reported(line, "name") ?: "";

	return starts_with(name, class_name) && name[strlen(class_name)] == '.';
}

static bool is_left_out(struct test *t, const struct report_line *line)
{
	/* Before Linux 7.2.8, a probe on the first crashes the kernel. Old ones take the others. */
	const char *const *need_fixes = LIST("call.prefixed", "refused.memory_copy", "refused.ud2",
					     "refused.ud1", "refused.int_n", "refused.int1");

	return list_has(need_fixes, reported(line, "name") ?: "") && !kernel_has(t, FIXED_GUEST);
}

static bool can_optimise(void)
{
	return file_number("/proc/sys/debug/kprobes-optimization") > 0;
}

static bool need_optimiser(struct test *t)
{
	return can_optimise() || skip(t, "the kernel does not optimise kprobes",
				      "set debug.kprobes-optimization to 1");
}

/*
 * The kernel writes and removes jumps in its own time, and only the code shows when it has. It may
 * make a jump of any probe, and must of those that are called optimised.
 */
static const struct self_report *await_code(struct test *t, const struct self_report *plain,
					    bool jumps)
{
	const double deadline = now() + time_limit(CHILD_SECONDS);

	for (;; sched_yield()) {
		const struct self_report *report = run_subjects(t);
		bool ready = true;

		for (size_t i = 0; report && i < report->count; i++)
			if (!jumps || is_in(&report->lines[i], "optimised"))
				ready &= reported_number(&report->lines[i], "code") ==
					 (jumps ? JUMP_OPCODE :
						  reported_number(&plain->lines[i], "code"));
		if (ready || now() > deadline)
			return report;
	}
}

static bool set_probes(struct test *t, const struct fixture_module *module, struct runs *runs)
{
	struct text arguments = { .pool = t->pool };

	for (const char *const *name = set->registers; *name; name++)
		text_printf(&arguments, " %s=%%%s", *name, *name);
	for (size_t i = 0; i < runs->plain->count; i++) {
		const struct report_line *line = &runs->plain->lines[i];
		const uint64_t site = reported_number(line, "site");
		const struct loaded_symbol *function = module_symbol_at(module->loaded, site);
		const bool on_return = is_in(line, "return");
		const struct probe *probe;

		if (!function || is_in(line, "refused") || is_left_out(t, line))
			continue;
		probe = kprobe_add(t->pool, t->group, on_return ? "returns" : "entries",
				   on_return ? "r" : "p",
				   pool_printf(t->pool, "%s+%" PRIu64 "%s top=$stack0 pc=%%%s",
					       function->symbol->name, site - function->start,
					       arguments.data, set->pc));
		if (!probe && is_in(line, "optional"))
			strings_add(&runs->declined, reported(line, "name"));
		else if (must_as(t, probe, "kernel.refused"))
			*(on_return ? &runs->returns : &runs->entries) = probe;
		else
			return false;
	}
	return true;
}

static const struct runs *run_all(struct test *t)
{
	const void **known = memo(t, "runs");
	const struct fixture_module *module = *known ? NULL : test_module(t);
	struct runs runs = { .plain = module ? run_subjects(t) : NULL, .declined.pool = t->pool };
	struct pool *holds = pool_new(t->pool);

	if (!runs.plain || !set_probes(t, module, &runs) ||
	    !must_as(t, !probe_hold(holds, runs.entries) && !probe_hold(holds, runs.returns),
		     "kernel.refused") ||
	    (can_optimise() && !await_code(t, runs.plain, true)))
		return *known;
	runs.recording =
		record(t->pool, t->objects,
		       &(struct record_options){ .probes = PROBES(runs.entries, runs.returns),
						 .command.argv = LIST("cat", SUBJECTS),
						 .max_stack = 1 });
	pool_free(holds);
	if (!must(t,
		  runs.recording && !recording_check(runs.recording) &&
			  !outcome_check(runs.recording->outcome, "cat") &&
			  (runs.probed = self_report_parse(t->pool, runs.recording->outcome->out))))
		return NULL;
	runs.after = await_code(t, runs.plain, false);
	return runs.after ? *known = pool_copy(t->pool, &runs, sizeof(runs)) : NULL;
}

static void compare(struct test *t, const char *what, const struct report_line *got,
		    const struct report_line *plain, const char *except)
{
	for (size_t i = 0; i < plain->names.count; i++)
		if (!equal(plain->names.items[i], except) &&
		    !check_as(
			    t, equal(got->values.items[i], plain->values.items[i]),
			    except ? "kernel.changed result-differs" :
				     "kernel.changed result-differs after-removal",
			    "%s changes %s in %s\nthe last value and the hash of all are %s, not %s",
			    what, plain->names.items[i], reported(plain, "name"),
			    got->values.items[i], plain->values.items[i]))
			return;
}

static void expect_fetched(struct test *t, const struct report_line *line,
			   const struct raw_sample *hit, const char *name, uint64_t expected)
{
	const uint64_t mask = equal(name, set->flags) ? arch_host()->sets->conditions : UINT64_MAX;
	const uint64_t got = field_number(t->pool, hit, name);

	check_as(t, !((got ^ expected) & mask), "kernel.value",
		 "the probe in %s fetches %s as %#" PRIx64 ", not %#" PRIx64,
		 reported(line, "name"), name, got & mask, expected & mask);
}

/* The snippets CLASS.registers change nothing, so the state after them is the one at the probe. */
static void check_registers(struct test *t, const struct report_line *line,
			    const struct raw_sample *hit)
{
	for (const char *const *name = set->registers; *name; name++)
		expect_fetched(t, line, hit, *name, strtoull(reported(line, *name), NULL, 16));
	expect_fetched(t, line, hit, "top", strtoull(reported(line, "top"), NULL, 16));
	expect_fetched(t, line, hit, "pc",
		       reported_number(line, "site") + arch_host()->kprobe_bias);
}

static void check_hits(struct test *t, const struct runs *runs, const struct report_line *line)
{
	const bool on_return = is_in(line, "return");
	const struct probe *probe = on_return ? runs->returns : runs->entries;
	struct raw_sample raw = { .format = event_format(t->pool, probe) ?: "" }, last = raw;
	const uint64_t site = reported_number(line, "site");
	uint64_t count = 0;

	for (const struct hit *hit = runs->recording->hits;
	     hit < runs->recording->hits + runs->recording->count; hit++) {
		raw.data = hit->raw;
		raw.size = hit->raw_size;
		if (hit->probe == probe &&
		    (on_return || field_number(t->pool, &raw, "__probe_ip") == site)) {
			last = raw;
			count++;
		}
	}
	if (check_as(t, count == reported_number(line, "runs"), "kernel.count",
		     "the probe in %s fires %" PRIu64 " times in %s runs", reported(line, "name"),
		     count, reported(line, "runs")) &&
	    !on_return && ends_with(reported(line, "name"), ".registers"))
		check_registers(t, line, &last);
}

/* Its FUNCTION+OFFSET, so many @bytes on. */
static const char *place_of(struct test *t, const struct report_line *line, int bytes)
{
	const uint64_t site = reported_number(line, "site") + (uint64_t)bytes;
	const struct loaded_symbol *function = module_symbol_at(test_module(t)->loaded, site);

	return function ? pool_printf(t->pool, "%s+%" PRIu64, function->symbol->name,
				      site - function->start) :
			  "";
}

static void survives(struct test *t)
{
	const char *class_name = t->data;
	const struct runs *runs = run_all(t);
	struct strings names = { .pool = t->pool };

	if (!runs)
		return;
	for (size_t i = 0; i < runs->plain->count; i++)
		if (equal(runs->plain->lines[i].kind, "snippet"))
			strings_add(&names, reported(&runs->plain->lines[i], "name"));
	if (!check_snippet_classes(t, names.items, set->classes))
		return;
	if (equal(class_name, "optimised") && !need_optimiser(t))
		return;
	for (size_t i = 0; i < runs->plain->count; i++) {
		const struct report_line *plain = &runs->plain->lines[i],
					 *probed = &runs->probed->lines[i];

		if (!is_in(plain, class_name) || is_left_out(t, plain))
			continue;
		if (list_has(runs->declined.items, reported(plain, "name"))) {
			compare(t, "a probe that was refused", probed, plain, NULL);
			continue;
		}
		if (is_in(plain, "refused")) {
			check_as(t,
				 !kprobe_add(t->pool, t->group, "refused", "p",
					     place_of(t, plain, 0)),
				 "kernel.accepted", "the kernel takes a probe in %s",
				 reported(plain, "name"));
			continue;
		}
		if (is_in(plain, "optimised"))
			check_as(t, reported_number(probed, "code") == JUMP_OPCODE, "kernel.memory",
				 "the probe in %s does not become a jump", reported(plain, "name"));
		compare(t, "a probe", probed, plain, "code");
		compare(t, "a probe that has been removed", &runs->after->lines[i], plain, NULL);
		check_hits(t, runs, plain);
	}
}

/* Waits until the first byte at the site of line @index is, or is not, a jump. */
static const struct self_report *await_jump(struct test *t, size_t index, bool jump)
{
	const double deadline = now() + time_limit(CHILD_SECONDS);
	const struct self_report *report;

	while ((report = run_subjects(t)) && now() < deadline &&
	       (reported_number(&report->lines[index], "code") == JUMP_OPCODE) != jump)
		sched_yield();
	return report && check_as(t,
				  (reported_number(&report->lines[index], "code") == JUMP_OPCODE) ==
					  jump,
				  "kernel.memory", "the probe %s a jump",
				  jump ? "does not become" : "stays") ?
		       report :
		       NULL;
}

/* One run gives each of the @probes that is enabled a hit for each run of the snippet. */
static bool expect_run(struct test *t, const struct self_report *plain, size_t index,
		       const struct counted_kprobe *probes, const char *when)
{
	const uint64_t before[] = { counter_read(probes[0].fd),
				    probes[1].pool ? counter_read(probes[1].fd) : 0 };
	const struct self_report *probed = run_subjects(t);
	bool ok = probed;

	if (ok)
		compare(t, when, &probed->lines[index], &plain->lines[index], "code");
	for (int i = 0; ok && i < 2; i++)
		ok = !probes[i].pool ||
		     expect_kprobe_hits(t, &probes[i],
					before[i] + reported_number(&plain->lines[index], "runs"),
					when);
	return ok;
}

/* A second probe goes on the next instruction, which the jump of the first has written over. */
static void neighbours(struct test *t)
{
	static const char sysctl[] = "/proc/sys/debug/kprobes-optimization";
	const struct runs *runs = run_all(t);
	struct counted_kprobe probes[2] = { 0 };
	size_t at = 0;
	bool ok;

	if (!runs || !need_optimiser(t))
		return;
	while (!equal(reported(&runs->plain->lines[at], "name"), "optimised.neighbours"))
		at++;
	ok = counted_define(t, &probes[0], "p", place_of(t, &runs->plain->lines[at], 0)) &&
	     counted_enable(t, &probes[0]) && await_jump(t, at, true) &&
	     counted_define(t, &probes[1], "p", place_of(t, &runs->plain->lines[at], 3)) &&
	     expect_run(t, runs->plain, at, probes, "beside a disabled probe") &&
	     counted_enable(t, &probes[1]) &&
	     expect_run(t, runs->plain, at, probes, "beside another");
	counted_disable(&probes[1]);
	ok = ok && expect_run(t, runs->plain, at, probes, "once the other is disabled");
	/* This is too quick for the kernel to take the jump out. */
	counted_disable(&probes[0]);
	ok = ok && counted_enable(t, &probes[0]) &&
	     expect_run(t, runs->plain, at, probes, "enabled again");
	if (ok && kernel_has(t, GUEST)) {
		ok = must(t, !file_append(sysctl, "0")) && await_jump(t, at, false) &&
		     expect_run(t, runs->plain, at, probes, "with optimisation off");
		if (must(t, !file_append(sysctl, "1")) && ok && await_jump(t, at, true))
			expect_run(t, runs->plain, at, probes, "with optimisation on again");
	}
	counted_disable(&probes[0]);
}

static void is_not_written(struct test *t)
{
	skip(t, "this architecture has no such snippets", "use tools/guest.sh --arch amd64");
}

void generate_cases(struct suite *suite)
{
	if (arch_host() == &arch_x86_64)
		set = &x86_64;
	else if (arch_host() == &arch_aarch64)
		set = &aarch64;
	for (const char *const *name = x86_64.classes; *name; name++) {
		const bool written = set && list_has(set->classes, *name);
		const struct test_case c = {
			.run = written ? survives : is_not_written,
			.data = *name,
			.needs = written ? NEED_MODULES : 0,
			.batch = "module",
		};

		add_case(suite, c, "%s", *name);
	}
	if (set == &x86_64)
		add_case(suite,
			 (struct test_case){
				 .run = neighbours, .needs = NEED_MODULES, .batch = "module" },
			 "neighbours");
}
