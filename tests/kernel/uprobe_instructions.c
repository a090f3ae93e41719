// SPDX-License-Identifier: GPL-2.0
/*
 * A probed instruction leaves the registers, the flags, memory and any signal as it does without
 * the probe, and the probe fires once. The classes are those of fixtures/instructions.S.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>

#include "kernel/snippets.h"
#include "probetest.h"

static const struct snippet_class {
	const char *name;
	enum {
		ONCE,
		NEVER,
		AT_MOST_ONCE,
		AT_LEAST_ONCE
	} fires;
	/* Run under every combination of the conditions, and not only under none and all. */
	bool every_condition;
	/* What the machine must be able to single-step. */
	bool branches, comparisons;
	/* The architectures that have it, with i386 for 32-bit programs on x86-64. NULL for all. */
	const char *arches;
} classes[] = {
	{ "conditional", .every_condition = true, .branches = true },
	{ "jump", .branches = true },
	{ "call", .branches = true },
	{ .name = "stack" },
	{ "relative", .arches = "x86_64 aarch64 s390x" },
	{ .name = "plain" },
	{ .name = "nop" },
	{ .name = "fault" },
	{ .name = "return" },
	{ "compiled", .branches = true, .comparisons = true },
	{ .name = "interrupted" },
	{ "refused", .fires = NEVER },
	{ "optional", .fires = AT_MOST_ONCE, .arches = "x86_64 i386 aarch64 ppc64le" },
	{ "vector", .fires = AT_MOST_ONCE, .arches = "x86_64 i386" },
	{ "repeated", .fires = AT_LEAST_ONCE, .arches = "x86_64 i386" },
	{ "boundary", .arches = "x86_64 i386" },
	{ "traced", .arches = "x86_64 i386" },
	{ "pushf", .arches = "x86_64 i386" },
	{ "exchange", .arches = "x86_64" },
	{ "undefined", .arches = "aarch64 ppc64le s390x" },
	{ "link", .arches = "aarch64" },
	{ "literal", .fires = AT_MOST_ONCE, .arches = "aarch64" },
	{ "integer", .arches = "ppc64le" },
	{ "flags", .comparisons = true, .arches = "s390x" },
	{ "absolute", .branches = true, .arches = "s390x" },
	{ "emulated_fault", .arches = "s390x" },
};

struct variant {
	const struct snippet_class *kind;
	const char *program;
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
		conditions = kind->every_condition ? (conditions - all) & all : conditions ^ all;
	} while (conditions);
}

/* The hit itself raises a signal, which has to wait for the step and then stop the snippet's loop.
 */
static void interrupt(struct test *t, const struct snippets *snippets,
		      const struct snippet *snippet)
{
	const struct tracee *tracee = snippets->probed;
	const struct perf_event_attr attr = { .sample_period = 1 };
	struct pool *pool = pool_new(t->pool);
	const int fd = probe_open(pool, snippets->entries, attr, tracee->pid, -1);
	struct machine_state state;

	if (fd >= 0 && (fcntl(fd, F_SETOWN, tracee->pid) || fcntl(fd, F_SETFL, O_ASYNC)))
		fail_as(t, HARNESS_ERROR, "cannot ask for SIGIO: %s", strerror(errno));
	else if (must(t, fd >= 0 && !tracee_reset(tracee, snippet->start, 0) &&
				 !tracee_resume(tracee, false, &state)) &&
		 check_as(t, state.signal == SIGIO, "kernel.changed",
			  "a signal that comes while %s is stepped is not delivered",
			  snippet->name))
		check_as(t, state.registers[tracee->set->pc] - snippet->site - 1 < 32,
			 "kernel.changed",
			 "a signal interrupts %s at %#" PRIx64 ", not just after %#" PRIx64,
			 snippet->name, state.registers[tracee->set->pc], snippet->site);
	pool_free(pool);
}

static void run_class(struct test *t)
{
	const struct variant *variant = t->data;
	const char *prefix = pool_printf(t->pool, "%s.", variant->kind->name);
	const struct snippets *snippets;

	if ((variant->kind->branches && !need_stepping(t, STEPPED_BRANCH)) ||
	    (variant->kind->comparisons && !need_stepping(t, STEPPED_COMPARISON)))
		return;
	snippets = test_snippets(t, variant->program);
	for (size_t i = 0; snippets && i < snippets->count; i++)
		if (starts_with(snippets->items[i].name, prefix))
			(equal(prefix, "interrupted.") ? interrupt : survives)(t, snippets,
									       &snippets->items[i]);
}

static void add_class(struct suite *suite, const struct snippet_class *kind, const char *width)
{
	struct pool *pool = suite_pool(suite);
	const struct variant variant = { kind, pool_printf(pool, "instructions%s", width) };
	const struct test_case c = {
		.run = run_class,
		.data = pool_copy(pool, &variant, sizeof(variant)),
		.needs = NEED_UPROBES | NEED_ARCH,
		.build = suite_build(suite, "gcc-O2"),
		.batch = variant.program,
	};

	add_case(suite, c, "%s%s", kind->name, width);
}

static void add_classes(struct suite *suite, const char *arch, const char *width)
{
	for (size_t i = 0; i < ARRAY_SIZE(classes); i++)
		if (!classes[i].arches || strstr(classes[i].arches, arch))
			add_class(suite, &classes[i], width);
}

void generate_cases(struct suite *suite)
{
	add_classes(suite, arch_host() ? arch_host()->name : "unknown", "");
	if (register_set_of(EM_386))
		add_classes(suite, "i386", "-32");
}
