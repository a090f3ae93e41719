// SPDX-License-Identifier: GPL-2.0
#include "kernel/module_snippets.h"

#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>

#include "arch/arch.h"
#include "base/clock.h"
#include "base/file.h"
#include "command/probes.h"
#include "kernel/fields.h"
#include "kernel/kprobes.h"
#include "record/recorder.h"

#define JUMP_OPCODE 0xe9
#define REGISTERS "ax bx cx dx si di r8 r9 r10 r11 r12 r13 r14 r15"

/* The module's reports before, with and after the probes have the same lines. */
struct runs {
	const struct self_report *plain, *probed, *after;
	const struct recording *recording;
	const struct probe *entries, *returns;
};

static bool is_in(const struct report_line *line, const char *class_name)
{
	return wildcard_match(class_name, reported(line, "name") ?: "");
}

static bool can_optimise(void)
{
	return file_number("/proc/sys/debug/kprobes-optimization") > 0;
}

/*
 * The kernel writes and removes jumps in its own time, and only the code shows when it has. It may
 * make a jump of any probe, and must of those that are called optimised.
 */
static const struct self_report *await_code(struct test *t, const struct self_report *plain,
					    bool jumps)
{
	const double deadline = now() + time_limit(5);

	for (;; sched_yield()) {
		const struct self_report *report = run_subjects(t);
		bool ready = true;

		for (size_t i = 0; report && i < report->count; i++)
			if (!jumps || is_in(&report->lines[i], "optimised.*"))
				ready &= reported_number(&report->lines[i], "code") ==
					 (jumps ? JUMP_OPCODE :
						  reported_number(&plain->lines[i], "code"));
		if (ready || now() > deadline)
			return report;
	}
}

static bool set_probes(struct test *t, const struct fixture_module *module, struct runs *runs)
{
	const struct strings names = split(t->pool, REGISTERS " flags", " ");
	struct text arguments = { .pool = t->pool };

	for (size_t i = 0; i < names.count; i++)
		text_printf(&arguments, " %s=%%%s", names.items[i], names.items[i]);
	for (size_t i = 0; i < runs->plain->count; i++) {
		const struct report_line *line = &runs->plain->lines[i];
		const uint64_t site = reported_number(line, "site");
		const struct loaded_symbol *function = module_symbol_at(module->loaded, site);
		const bool on_return = is_in(line, "return.*");
		const struct probe **probe = on_return ? &runs->returns : &runs->entries;

		if (!function)
			continue;
		*probe = module_probe(t, on_return ? "r" : "p", on_return ? "returns" : "entries",
				      pool_printf(t->pool, "%s+%" PRIu64 "%s top=$stack0 pc=%%ip",
						  function->symbol->name, site - function->start,
						  arguments.data));
		if (!must_as(t, *probe, "kernel.refused"))
			return false;
	}
	return true;
}

static const struct runs *run_all(struct test *t)
{
	const void **known = memo(t, "runs");
	const struct fixture_module *module = *known ? NULL : test_module(t);
	struct runs runs = { .plain = module ? run_subjects(t) : NULL };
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
			    "kernel.changed",
			    "%s changes %s in %s\nthe last value and the hash of all are %s, not %s",
			    what, plain->names.items[i], reported(plain, "name"),
			    got->values.items[i], plain->values.items[i]))
			return;
}

/* These snippets change nothing, so the state after them is the one at the probe. */
static void check_registers(struct test *t, const struct report_line *line,
			    const struct raw_sample *hit)
{
	const struct strings names = split(t->pool, REGISTERS " flags top pc", " ");

	for (size_t i = 0; i < names.count; i++) {
		const char *name = names.items[i];
		const uint64_t mask =
			equal(name, "flags") ? arch_x86_64.sets->conditions : UINT64_MAX;
		const uint64_t got = field_number(t->pool, hit, name) & mask;
		const uint64_t expected =
			equal(name, "pc") ?
				reported_number(line, "site") + arch_x86_64.kprobe_bias :
				strtoull(reported(line, name), NULL, 16) & mask;

		check_as(t, got == expected, "kernel.value",
			 "the probe in %s fetches %s as %#" PRIx64 ", not %#" PRIx64,
			 reported(line, "name"), name, got, expected);
	}
}

static void check_hits(struct test *t, const struct runs *runs, const struct report_line *line)
{
	const bool on_return = is_in(line, "return.*");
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
	    !on_return && is_in(line, "*.registers"))
		check_registers(t, line, &last);
}

void expect_module_snippets(struct test *t, const char *glob)
{
	const struct runs *runs = run_all(t);

	if (runs && starts_with(glob, "optimised") && !can_optimise()) {
		skip(t, "the kernel does not optimise kprobes",
		     "set debug.kprobes-optimization to 1");
		return;
	}
	for (size_t i = 0; runs && i < runs->plain->count; i++) {
		const struct report_line *plain = &runs->plain->lines[i],
					 *probed = &runs->probed->lines[i];

		if (!is_in(plain, glob))
			continue;
		if (is_in(plain, "optimised.*"))
			check_as(t, reported_number(probed, "code") == JUMP_OPCODE, "kernel.memory",
				 "the probe in %s does not become a jump", reported(plain, "name"));
		compare(t, "a probe", probed, plain, "code");
		compare(t, "a probe that has been removed", &runs->after->lines[i], plain, NULL);
		check_hits(t, runs, plain);
	}
}
