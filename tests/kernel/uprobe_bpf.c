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
#include <string.h>
#include <unistd.h>

#include "bpf.h"
#include "kernel_features.h"
#include "probetest.h"
#include "snippets.h"

/* Offsets in the kernel's struct pt_regs. ptrace has the same order. */
enum {
	R11 = 48,
	AX = 80,
	CX = 88,
	DI = 112,
	ORIG_AX = 120,
	IP = 128,
	CS = 136,
	FLAGS = 144,
	SP = 152,
	SS = 160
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

static bool attach(struct pool *pool, struct bpf_request request, short offset, int value)
{
	request.store = (typeof(request.store)){ offset, sizeof(uint64_t), value };
	return bpf_attach(pool, &request);
}

/* The batch's event. Its first site is on a program that every architecture has, and never runs. */
static const struct probe *entries(struct test *t, struct sites *sites)
{
	struct object *first = private_object(t, "fetched");

	if (!first || !must(t, !sites_add_function(t->pool, sites, first, "subject")) ||
	    (arch_host() == &arch_x86_64 &&
	     !add_snippet_sites(t, sites, private_object(t, "instructions"),
				LIST(places[0].snippet, places[1].snippet, optimised_snippet()))))
		return NULL;
	sites->items->semaphore = 0x80;
	return test_probe(t, "entries", sites, false);
}

struct subject {
	const struct snippet *snippet;
	/* A return has no event, but a link to its site. */
	const struct probe *probe;
	struct sites sites;
	struct tracee *tracee;
	/* Far from every snippet, with an instruction that stops the task. */
	uint64_t elsewhere;
};

/* False if it skipped or failed the case. */
static bool prepare(struct test *t, const struct write *place, struct subject *s)
{
	const char *name = place->snippet ?: optimised_snippet();
	struct object *program = private_object(t, "instructions");

	*s = (struct subject){ 0 };
	if (!program || !need_bpf(t, place->on_return ? UPROBE_MULTI : ON_PERF_EVENT) ||
	    (!place->snippet && !optimised_nop(t)) ||
	    !(place->on_return ? add_snippet_sites(t, &s->sites, program, LIST(name)) :
				 !!(s->probe = entries(t, &s->sites))))
		return false;
	s->snippet = snippet_find(t, program, name);
	s->elsewhere = symbol_find(program, "ahead")->address;
	s->tracee = tracee_new(t, program);
	return s->tracee && tracee_start(t, s->tracee);
}

/* Where a program goes. Opens the perf event, if that takes one. */
static bool find_target(struct test *t, struct pool *pool, const struct subject *s,
			struct bpf_request *request)
{
	*request = (struct bpf_request){ s->probe ? ON_PERF_EVENT : UPROBE_MULTI,
					 .on_return = !s->probe, .sites = s->sites,
					 .pid = s->tracee->pid };
	if (s->probe)
		request->perf_event =
			probe_open(pool, s->probe, (struct perf_event_attr){ 0 }, request->pid, -1);
	return must(t, request->perf_event >= 0);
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
	struct bpf_request target;

	/* What is sent elsewhere at an entry has run nothing. */
	if (!run(t, s, offset == IP && !place->on_return ? value : start, &expected))
		return true;
	expected.registers[offset / sizeof(uint64_t)] = value;
	if (!find_target(t, pool, s, &target))
		return true;
	if (!attach(pool, target, offset, (int)value)) {
		pool_free(pool);
		return false;
	}
	for (int hit = 1; hit <= 2 && run(t, s, start, &got); hit++)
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

static void skip_writes(struct test *t)
{
	skip(t, "the kernel lets no program write to registers", "use tools/guest.sh --kernel 7.3");
}

static void writes(struct test *t)
{
	const struct write *place = t->data;
	/* The trampolines keep the first two, and ax, on the stack. */
	const short *offsets = (const short[]){ R11, CX, DI, IP, AX, SP, 0 };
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
			skip_writes(t);
		else
			must_as(t, false, "kernel.refused");
		return;
	}
}

/* ptrace would check a write to these, so a program may make none. No probe ever runs it here. */
static void forbidden_writes(struct test *t)
{
	struct pool *pool = pool_new(t->pool);
	struct bpf_request target;
	struct subject s;

	if (!prepare(t, &places[0], &s) || !find_target(t, pool, &s, &target))
		return;
	if (!attach(pool, target, DI, 0)) {
		skip_writes(t);
		return;
	}
	for (const short *offset = (const short[]){ ORIG_AX, CS, FLAGS, SS, 0 }; *offset; offset++)
		if (find_target(t, pool, &s, &target))
			check_as(t, !attach(pool, target, *offset, 0),
				 "kernel.accepted register-write",
				 "a program may write to offset %d of the registers", *offset);
	pool_free(pool);
}

/* BPF_TASK_FD_QUERY, as bpftool shows a perf event. */
static void description(struct test *t)
{
	struct sites sites = { 0 };
	const struct probe *event = need_bpf(t, ON_PERF_EVENT) ? entries(t, &sites) : NULL;
	/* Older kernels do not tell it. */
	const char *semaphore = event && kernel_has(t, FIXED_GUEST) ? "(0x80)" : "*";

	for (int pmu = 0; event && pmu < 2; pmu++) {
		const struct probe *probe = pmu ? probe_on_pmu(t->pool, sites.items, true) : event;
		struct pool *pool = pool_new(t->pool);
		const int fd =
			probe ? probe_open(pool, probe, (struct perf_event_attr){ 0 }, 0, -1) : -1;
		const char *expected = pool_printf(
			pool, "%s %s+%" PRIu64 "%s", pmu ? "uretprobe" : "uprobe",
			pmu ? sites.items->path : "/proc/*", sites.items->offset, semaphore);

		if (must(t, fd >= 0 && bpf_attach(pool, &(struct bpf_request){ ON_PERF_EVENT,
									       .perf_event = fd })))
			check_as(t, wildcard_match(expected, bpf_describe(pool, fd) ?: ""),
				 "kernel.listing", "the kernel calls the probe '%s', not '%s'",
				 bpf_describe(pool, fd) ?: "", expected);
		pool_free(pool);
	}
}

/* BPF_OBJ_GET_INFO_BY_FD, as bpftool shows a link. */
static void link_description(struct test *t)
{
	struct bpf_request request = { UPROBE_MULTI, .on_return = true, .pid = getpid(),
				       .link = &(int){ -1 } };
	struct text expected = { .pool = t->pool };
	const struct sites *sites = &request.sites;
	struct pool *pool = pool_new(t->pool);
	const char *told;

	/* Older kernels tell nothing, or not the size. */
	if (!need_features(t, FIXED_GUEST) || !need_bpf(t, UPROBE_MULTI) ||
	    !entries(t, &request.sites))
		return;
	request.sites.count = 1;
	text_printf(&expected, "%s/%zu pid=%d return=1 %#" PRIx64 "(0x80)", sites->items->path,
		    strlen(sites->items->path) + 1, request.pid, sites->items->offset);
	if (must_as(t, bpf_attach(pool, &request), "kernel.refused")) {
		told = bpf_describe_link(pool, *request.link);
		check_as(t, equal(told, expected.data), "kernel.listing",
			 "the kernel calls the link '%s', not '%s'", told ?: "", expected.data);
	}
	pool_free(pool);
}

void generate_cases(struct suite *suite)
{
	struct test_case c = { .run = description,
			       .needs = NEED_UPROBES | NEED_UPROBE_PMU,
			       .build = suite_build(suite, "gcc-O2") };

	add_case(suite, c, "description");
	c.needs = NEED_UPROBES;
	c.run = link_description;
	add_case(suite, c, "link-description");
	if (arch_host() != &arch_x86_64)
		return;
	c.run = forbidden_writes;
	add_case(suite, c, "forbidden-writes");
	c.run = writes;
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		c.data = &places[i];
		add_case(suite, c, "writes.%s", places[i].name);
	}
}
