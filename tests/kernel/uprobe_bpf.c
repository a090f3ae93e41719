// SPDX-License-Identifier: GPL-2.0
/*
 * A BPF program on a uprobe may write to the task's registers, on x86-64 from Linux 6.18 on. The
 * task then goes on with them, and if it is sent elsewhere, the probed instruction does not run.
 *
 * ptrace starts a snippet of fixtures/instructions_x86.S twice, since a probe may become a call at
 * its first hit. The right state is that of a run without the probe, but for the register.
 */
#include <errno.h>
#include <inttypes.h>

#include "bpf.h"
#include "probetest.h"
#include "snippets.h"

/* Offsets in the kernel's struct pt_regs. ptrace has the same order. */
enum {
	R11 = 48,
	AX = 80,
	CX = 88,
	ORIG_AX = 120,
	IP = 128,
	CS = 136,
	FLAGS = 144,
	SP = 152
};

#define VALUE 0x5eed0

static const struct write {
	const char *name;
	/* NULL for the nop that this kernel optimises. */
	const char *snippet;
	bool on_return;
} places[] = {
	{ "stepped", "plain.setcc", false },
	{ "emulated", "stack.push_rbx", false },
	{ "optimised", NULL, false },
	{ "return", "return.at_once", true },
};

static bool attach(struct pool *pool, int perf_event, short offset, int value)
{
	return bpf_attach(pool,
			  &(struct bpf_request){ ON_PERF_EVENT, .perf_event = perf_event,
						 .store = { offset, sizeof(uint64_t), value } });
}

struct subject {
	const struct snippet *snippet;
	const struct probe *probe;
	struct tracee *tracee;
	/* Far from every snippet, with an instruction that stops the task. */
	uint64_t elsewhere;
};

/* False if it skipped or failed the case. */
static bool prepare(struct test *t, const struct write *place, struct subject *s)
{
	const char *name =
		need_bpf(t, ON_PERF_EVENT) ? place->snippet ?: optimised_snippet(t) : NULL;
	struct object *program = name ? private_object(t, "instructions") : NULL;
	struct sites sites = { 0 };

	s->snippet = program ? snippet_find(t, program, name) : NULL;
	if (!s->snippet || !must(t, !sites_add(t->pool, &sites, program, s->snippet->site)))
		return false;
	s->elsewhere = symbol_find(program, "ahead")->address;
	s->probe = test_probe(t, "written", &sites, place->on_return);
	s->tracee = s->probe ? tracee_new(t, program) : NULL;
	return s->tracee && tracee_start(t, s->tracee);
}

static bool run(struct test *t, const struct subject *s, uint64_t start, struct machine_state *end)
{
	return must(t, !tracee_reset(s->tracee, start, 0)) &&
	       must_as(t, !tracee_resume(s->tracee, TO_FAULT, end), "kernel.changed");
}

/* False if the kernel takes no such program. */
static bool try_write(struct test *t, const struct write *place, const struct subject *s,
		      short offset)
{
	const uint64_t start = place->on_return ? s->snippet->start : s->snippet->site;
	const uint64_t value = offset == IP ? s->elsewhere : VALUE;
	struct pool *pool = pool_new(t->pool);
	struct machine_state expected, got;
	int fd;

	/* What is sent elsewhere at an entry has run nothing. */
	if (!run(t, s, offset == IP && !place->on_return ? value : start, &expected))
		return true;
	expected.registers[offset / sizeof(uint64_t)] = value;
	fd = probe_open(pool, s->probe, (struct perf_event_attr){ 0 }, s->tracee->pid, -1);
	if (must(t, fd >= 0) && !attach(pool, fd, offset, (int)value)) {
		pool_free(pool);
		return false;
	}
	for (int hit = 1; fd >= 0 && hit <= 2 && run(t, s, start, &got); hit++)
		for (size_t i = 0; i < s->tracee->names.count; i++)
			if (i != s->tracee->set->flags && !equal(s->tracee->names.items[i], "-"))
				check_as(t, got.registers[i] == expected.registers[i],
					 "kernel.changed result-differs",
					 "after a write to %s at hit %d, %s is %#" PRIx64
					 ", not %#" PRIx64,
					 s->tracee->names.items[offset / sizeof(uint64_t)], hit,
					 s->tracee->names.items[i], got.registers[i],
					 expected.registers[i]);
	pool_free(pool);
	return true;
}

static void writes(struct test *t)
{
	const struct write *place = t->data;
	/* The trampolines keep the first two, and ax, on the stack. */
	const short *offsets = (const short[]){ R11, CX, IP, AX, SP, 0 };
	struct subject s;

	if (!prepare(t, place, &s))
		return;
	for (const short *offset = offsets; *offset; offset++) {
		/* The other two snippets use these themselves. */
		if (place->snippet && !place->on_return && (*offset == AX || *offset == SP))
			continue;
		if (try_write(t, place, &s, *offset))
			continue;
		if (offset == offsets && error_number() == EACCES)
			skip(t, "the kernel lets no program write to registers",
			     "boot Linux 6.18 or later");
		else
			must_as(t, false, "kernel.refused");
		return;
	}
}

/* ptrace would check a write to these, so a program may make none. No probe ever runs it here. */
static void forbidden_writes(struct test *t)
{
	struct pool *pool = pool_new(t->pool);
	struct subject s;
	int fd;

	if (!prepare(t, &places[0], &s))
		return;
	for (const short *offset = (const short[]){ ORIG_AX, CS, FLAGS, 0 }; *offset; offset++) {
		fd = probe_open(pool, s.probe, (struct perf_event_attr){ 0 }, s.tracee->pid, -1);
		if (must(t, fd >= 0))
			check_as(t, !attach(pool, fd, *offset, 0), "kernel.accepted register-write",
				 "a program may write to offset %d of the registers", *offset);
	}
	pool_free(pool);
}

/* BPF_TASK_FD_QUERY, as bpftool shows a perf event. */
static void description(struct test *t)
{
	struct object *program = need_bpf(t, ON_PERF_EVENT) ? private_object(t, "fetched") : NULL;
	struct sites sites = { 0 };

	for (int pmu = 0; program && pmu < 2 &&
			  must(t, !sites_add_function(t->pool, &sites, program, "subject"));
	     pmu++) {
		const struct probe *probe = pmu ? probe_on_pmu(t->pool, sites.items, true) :
						  test_probe(t, "described", &sites, false);
		struct pool *pool = pool_new(t->pool);
		const int fd =
			probe ? probe_open(pool, probe, (struct perf_event_attr){ 0 }, 0, -1) : -1;
		const char *expected =
			pool_printf(pool, "%s %s+%" PRIu64, pmu ? "uretprobe" : "uprobe",
				    pmu ? program->path : "/proc/*", sites.items->offset);

		if (must(t, fd >= 0 && bpf_attach(pool, &(struct bpf_request){ ON_PERF_EVENT,
									       .perf_event = fd })))
			check_as(t, wildcard_match(expected, bpf_describe(pool, fd) ?: ""),
				 "kernel.listing", "the kernel calls the probe '%s', not '%s'",
				 bpf_describe(pool, fd) ?: "", expected);
		pool_free(pool);
	}
}

void generate_cases(struct suite *suite)
{
	struct test_case c = { .run = description,
			       .needs = NEED_UPROBES | NEED_UPROBE_PMU,
			       .build = suite_build(suite, "gcc-O2") };

	add_case(suite, c, "description");
	if (arch_host() != &arch_x86_64)
		return;
	c.needs = NEED_UPROBES;
	c.run = forbidden_writes;
	add_case(suite, c, "forbidden-writes");
	c.run = writes;
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		c.data = &places[i];
		add_case(suite, c, "writes.%s", places[i].name);
	}
}
