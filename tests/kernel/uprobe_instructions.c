// SPDX-License-Identifier: GPL-2.0
/*
 * A probed instruction leaves the registers, the flags, memory and any signal as it does without
 * the probe, and the probe fires once.
 *
 * fixtures/instructions_*.S has snippets called CLASS.NAME, each around one instruction. Two
 * processes of it run under ptrace. One has a perf event on all those instructions:
 *
 *	p:GROUP/entries instructions:OFFSET		r:GROUP/returns for the classes return*
 *
 * Both start each snippet from the same state, and run up to the fault that ends it. The state of
 * the process without probes is the right one. Each case runs the snippets of one class; on x86-64,
 * CLASS-32 does so in a 32-bit program.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#include "snippets.h"
#include "probetest.h"

static const struct snippet_class {
	const char *name;
	enum {
		ONCE,
		/* The kernel must refuse the instruction, or cannot catch the return. */
		NEVER,
		/* Kernels differ in whether they take it. */
		AT_MOST_ONCE,
		AT_LEAST_ONCE
	} fires;
	/* The hit raises a signal; see interrupt(). */
	bool interrupts;
	/* Run under every combination of the conditions, and not only under none and all. */
	bool every_condition;
	/* What the machine must be able to single-step. */
	bool branches, comparisons;
	/* The architectures that have it, with i386 for 32-bit programs on x86-64. NULL for all. */
	const char *const *arches;
} classes[] = {
	{ "conditional", .every_condition = true, .branches = true },
	{ "jump", .branches = true },
	{ "call", .branches = true },
	{ .name = "stack" },
	{ "relative", .arches = LIST("x86_64", "aarch64", "s390x") },
	{ .name = "plain" },
	{ .name = "nop" },
	{ .name = "fault" },
	{ .name = "return" },
	/* It calls C code, each instruction of which has a probe too. */
	{ "compiled", .branches = true, .comparisons = true },
	{ "interrupted", .interrupts = true },
	{ "refused", .fires = NEVER },
	{ "optional", .fires = AT_MOST_ONCE,
	  .arches = LIST("x86_64", "i386", "aarch64", "ppc64le") },
	{ "vector", .fires = AT_MOST_ONCE, .arches = LIST("x86_64", "i386") },
	{ "repeated", .fires = AT_LEAST_ONCE, .arches = LIST("x86_64", "i386") },
	{ "boundary", .arches = LIST("x86_64", "i386") },
	{ "traced", .arches = LIST("x86_64", "i386") },
	{ "returnless", .fires = NEVER, .arches = LIST("x86_64", "i386") },
	{ "pushf", .arches = LIST("x86_64", "i386") },
	{ "exchange", .arches = LIST("x86_64") },
	{ "undefined", .arches = LIST("aarch64", "ppc64le", "s390x") },
	{ "link", .arches = LIST("aarch64") },
	{ "literal", .fires = AT_MOST_ONCE, .arches = LIST("aarch64") },
	{ "integer", .arches = LIST("ppc64le") },
	{ "flags", .comparisons = true, .arches = LIST("s390x") },
	{ "absolute", .branches = true, .arches = LIST("s390x") },
	{ "emulated_fault", .arches = LIST("s390x") },
};

struct variant {
	const struct snippet_class *kind;
	const char *arch;
};

static bool fires_rightly(struct test *t, const struct snippet_class *kind,
			  const struct snippet *snippet, uint64_t hits)
{
	const uint64_t expected = kind->fires == NEVER ? 0 : snippet->hits;

	return check_as(t,
			hits == expected || (kind->fires == AT_MOST_ONCE && !hits) ||
				(kind->fires == AT_LEAST_ONCE && hits),
			"kernel.count", "the probe on %s fires %" PRIu64 " times, not %" PRIu64,
			snippet->name, hits, expected);
}

static void survives(struct test *t, const struct snippets *snippets, const struct snippet *snippet)
{
	const struct snippet_class *kind = ((const struct variant *)t->data)->kind;
	const uint64_t all = snippets->plain->set->conditions;
	uint64_t conditions = 0, hits;

	do {
		if (!snippet_compare(t, snippets, snippet, conditions, &hits) ||
		    !fires_rightly(t, kind, snippet, hits))
			return;
		/* The next subset of the flags, or from none to all and back. */
		conditions = kind->every_condition ? (conditions - all) & all : conditions ^ all;
	} while (conditions);
}

/* Until @pool is freed, each hit of the @probe raises SIGIO. */
static bool signal_hits(struct test *t, struct pool *pool, const struct probe *probe, pid_t pid)
{
	const int fd =
		probe_open(pool, probe, (struct perf_event_attr){ .sample_period = 1 }, pid, -1);

	return must(t, fd >= 0 && ((!fcntl(fd, F_SETOWN, pid) && !fcntl(fd, F_SETFL, O_ASYNC)) ||
				   !error_set(errno, "cannot ask for SIGIO")));
}

/*
 * The hit itself raises SIGIO, which has to wait for the step. An endless loop follows the
 * instruction, since on PREEMPT_RT the signal comes from a thread, at any later time.
 */
static void interrupt(struct test *t, const struct snippets *snippets,
		      const struct snippet *snippet)
{
	const struct tracee *tracee = snippets->probed;
	struct pool *pool = pool_new(t->pool);
	struct machine_state state;

	if (signal_hits(t, pool, snippets->entries, tracee->pid) &&
	    must(t, !tracee_reset(tracee, snippet->start, 0)) &&
	    must_as(t, !tracee_resume(tracee, TO_FAULT_OR_SIGIO, &state), "kernel.changed") &&
	    check_as(t, state.signal == SIGIO, "kernel.changed",
		     "a signal that comes while %s is stepped is not delivered", snippet->name))
		check_as(t, state.registers[tracee->set->pc] - snippet->site - 1 < 32,
			 "kernel.changed",
			 "a signal interrupts %s at %#" PRIx64 ", not just after %#" PRIx64,
			 snippet->name, state.registers[tracee->set->pc], snippet->site);
	pool_free(pool);
}

static bool is_for(const struct snippet_class *kind, const char *arch)
{
	return !kind->arches || list_has(kind->arches, arch);
}

static bool table_fits_program(struct test *t, const struct snippets *snippets, const char *arch)
{
	struct strings names = { .pool = t->pool }, rows = { .pool = t->pool };

	for (size_t i = 0; i < snippets->count; i++)
		strings_add(&names, snippets->items[i].name);
	for (size_t i = 0; i < ARRAY_SIZE(classes); i++)
		if (is_for(&classes[i], arch))
			strings_add(&rows, classes[i].name);
	return check_snippet_classes(t, names.items, rows.items);
}

static void run_class(struct test *t)
{
	const struct variant *variant = t->data;
	const char *prefix = pool_printf(t->pool, "%s.", variant->kind->name);
	const struct snippets *snippets;

	if ((variant->kind->branches && !need_stepping(t, STEPPED_BRANCH)) ||
	    (variant->kind->comparisons && !need_stepping(t, STEPPED_COMPARISON)))
		return;
	snippets = test_snippets(t, equal(variant->arch, "i386"));
	if (!snippets || !table_fits_program(t, snippets, variant->arch))
		return;
	for (size_t i = 0; i < snippets->count; i++) {
		if (!starts_with(snippets->items[i].name, prefix))
			continue;
		if (variant->kind->interrupts)
			interrupt(t, snippets, &snippets->items[i]);
		else
			survives(t, snippets, &snippets->items[i]);
		/* A class may take thousands of stops, which is long on a busy or emulated CPU. */
		test_send(t, MESSAGE_PROGRESS, MESSAGE_PROGRESS, "");
	}
}

/*
 * A debugger's single step ends after the instruction, whether the kernel steps or emulates that.
 */
static void single_step(struct test *t)
{
	const char *const *names =
		LIST("plain.add", "jump.near", "call.near", "stack.push_rbx", "relative.load_rax");
	const struct snippets *snippets = test_snippets(t, false);

	for (size_t i = 0; snippets && i < snippets->count; i++) {
		const struct snippet *snippet = &snippets->items[i];
		struct text key = { .pool = t->pool };
		struct machine_state expected, got;
		const char *difference;

		if (!list_has(names, snippet->name))
			continue;
		if (!must(t, !tracee_reset(snippets->plain, snippet->start, 0) &&
				     !tracee_resume(snippets->plain, ONE_STEP, &expected) &&
				     !tracee_reset(snippets->probed, snippet->start, 0)) ||
		    !must_as(t, !tracee_resume(snippets->probed, ONE_STEP, &got), "kernel.changed"))
			return;
		/* The kernel sends that SIGTRAP itself. */
		got.code = expected.code;
		got.address = expected.address;
		text_printf(&key, "kernel.changed");
		difference = state_difference(snippets->probed, &got, &expected, &key);
		check_as(t, !difference, text_string(&key), "a probe changes a step over %s: %s",
			 snippet->name, difference ?: "");
	}
}

/* A signal that comes with each hit, and is ignored, changes nothing either. */
static void signalled(struct test *t)
{
	const char *const *kinds =
		LIST("return.*", "fault.*", "nop.5", "optional.nop_10", "call.near");
	const struct snippets *snippets = test_snippets(t, false);
	struct pool *pool = pool_new(t->pool);
	uint64_t hits;

	if (snippets && signal_hits(t, pool, snippets->entries, snippets->probed->pid) &&
	    signal_hits(t, pool, snippets->returns, snippets->probed->pid))
		for (size_t i = 0; i < snippets->count; i++)
			for (const char *const *kind = kinds; *kind; kind++)
				if (wildcard_match(*kind, snippets->items[i].name))
					snippet_compare(t, snippets, &snippets->items[i], 0, &hits);
	pool_free(pool);
}

/* For a process that has the file mapped, one refused instruction fails the whole event. */
static void refused_when_mapped(struct test *t)
{
	const struct snippets *snippets = test_snippets(t, false);
	struct pool *pool = pool_new(t->pool);
	uint8_t byte = 0;

	if (!snippets)
		return;
	check_as(t,
		 probe_open(pool, snippets->entries, (struct perf_event_attr){ 0 },
			    snippets->plain->pid, -1) < 0,
		 "kernel.accepted", "an event opens although some of its sites cannot be probed");
	pool_free(pool);
	for (size_t i = 0; i < snippets->count && byte != 0xcc; i++)
		if (must(t, pread(snippets->plain->memory, &byte, 1,
				  (off_t)snippets->items[i].site) == 1))
			check_as(t, byte != 0xcc, "kernel.memory",
				 "the refused event leaves a breakpoint in %s",
				 snippets->items[i].name);
}

static void add_classes(struct suite *suite, const char *arch, const char *width)
{
	struct pool *pool = suite_pool(suite);

	for (size_t i = 0; i < ARRAY_SIZE(classes); i++) {
		const struct variant variant = { &classes[i], arch };
		const struct test_case c = {
			.run = run_class,
			.data = pool_copy(pool, &variant, sizeof(variant)),
			.needs = NEED_UPROBES | NEED_ARCH,
			.build = suite_build(suite, "gcc-O2"),
		};

		if (is_for(&classes[i], arch))
			add_case(suite, c, "%s%s", classes[i].name, width);
	}
}

void generate_cases(struct suite *suite)
{
	/* The last may leave a signal pending. */
	static const struct test_case for_x86[] = {
		{ "single-step", single_step, .needs = NEED_UPROBES, .in_build = "gcc-O2" },
		{ "refused-when-mapped", refused_when_mapped, .needs = NEED_UPROBES,
		  .in_build = "gcc-O2" },
		{ "signalled", signalled, .needs = NEED_UPROBES, .in_build = "gcc-O2" },
		{},
	};

	add_classes(suite, arch_host() ? arch_host()->name : "unknown", "");
	if (arch_host() == &arch_x86_64)
		add_cases(suite, for_x86);
	if (register_set_of(EM_386))
		add_classes(suite, "i386", "-32");
}
