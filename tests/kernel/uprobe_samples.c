// SPDX-License-Identifier: GPL-2.0
/*
 * A hit reports the state that the task has at the probe. ptrace gives the program `instructions`
 * known registers and a known stack, and starts it at an addition that has this probe:
 *
 *	p:GROUP/all instructions:OFFSET stack=$stack stack0=$stack0 ... ax=%ax bx=%bx ...
 *
 * The sample must have that state in PERF_SAMPLE_IP, _REGS_USER and _STACK_USER, and in the
 * fetched arguments. On x86-64, the cases optimised.* take the second hit of a long nop, which by
 * then may have become a call, and return.* take that of a return probe on a lone ret.
 */
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "kernel_features.h"
#include "raw_fields.h"
#include "snippets.h"
#include "probetest.h"

struct variant {
	/* NULL for the nop that this kernel optimises. */
	const char *snippet;
	bool on_return;
};

static const struct variant plain = { "plain.add", false }, optimised = { NULL, false },
			    returned = { "return.at_once", true };

/* With pages of 4 KiB, this is more than there is above the stack pointer. */
#define DUMP_SIZE 8192
#define UD2 "\x0f\x0b"

struct sampled {
	const struct tracee *tracee;
	/* In the order of perf's mask, with "-" for those that cannot be sampled. */
	struct strings perf_names;
	struct machine_state state;
	const struct record *record;
	struct raw_sample raw;
};

static const char *all_arguments(struct pool *pool, const struct strings *names, uint64_t *mask)
{
	struct text text = { .pool = pool };

	text_printf(
		&text,
		"stack=$stack stack0=$stack0 stack1=$stack1 stack20=$stack20 beyond=$stack2000");
	for (size_t i = 0; i < names->count; i++) {
		if (equal(names->items[i], "-"))
			continue;
		text_printf(&text, " %s=%%%s", names->items[i], names->items[i]);
		*mask |= 1ull << i;
	}
	return text.data;
}

static const struct sampled *sample(struct test *t)
{
	const struct variant *v = t->data;
	const char *name = v->snippet || !optimised_nop(t) ? v->snippet : optimised_snippet();
	const void **known = memo(t, "sample %s", name ?: "");
	struct object *program = *known || !name ? NULL : private_object(t, "instructions");
	struct tracee *tracee = program ? tracee_new(t, program) : NULL;
	struct sampled s = { .tracee = tracee };
	const struct record *const *records;
	struct recording counts = { 0 };
	struct sites sites = { 0 };
	const struct probe *probe;
	const struct snippet *snippet;
	struct events *events;
	struct machine_state end;
	uint64_t mask = 0;

	snippet = tracee ? snippet_find(t, program, name) : NULL;
	/* The entries share their event. */
	if (!snippet || !add_snippet_sites(t, &sites, program,
					   v->on_return ? LIST(name) :
							  LIST(plain.snippet, optimised_snippet())))
		return *known;
	s.perf_names = split(t->pool, tracee->set->by_perf, " ");
	for (size_t i = 0; i < sites.count; i++)
		sites.items[i].arguments = all_arguments(t->pool, &s.perf_names, &mask);
	probe = test_probe(t, "all", &sites, v->on_return);
	events = probe ? events_open(t->pool,
				     &(struct record_options){ .probes = PROBES(probe),
							       .dump_size = DUMP_SIZE },
				     mask, tracee->pid) :
			 NULL;
	if (!probe || !must(t, events) || !tracee_start(t, tracee))
		return NULL;
	s.state = tracee->first;
	s.state.registers[tracee->set->pc] = v->on_return ? snippet->start : snippet->site;
	s.state.registers[tracee->set->flags] |= tracee->set->conditions;
	for (int run = 0; run < 2; run++)
		if (!must(t, !tracee_reset(tracee, s.state.registers[tracee->set->pc],
					   tracee->set->conditions) &&
				     !tracee_resume(tracee, TO_FAULT, &end)))
			return NULL;
	/* It returns to the instruction that stops it. */
	if (v->on_return) {
		s.state.registers[tracee->set->pc] = snippet->site - strlen(UD2);
		s.state.registers[tracee->set->sp] = end.registers[tracee->set->sp];
	}
	records = events_close(events, &counts);
	if (!must(t, records))
		return NULL;
	for (; *records; records++)
		if ((*records)->kind == RECORD_SAMPLE)
			s.record = *records;
	if (!s.record || !s.record->sample.registers) {
		fail_as(t, "kernel.count", "the hit gives no sample with registers");
		return NULL;
	}
	s.raw = (struct raw_sample){ event_format(t->pool, probe) ?: "", s.record->sample.raw,
				     s.record->sample.raw_size };
	return *known = pool_copy(t->pool, &s, sizeof(s));
}

static void expect(struct test *t, const char *what, const char *name, uint64_t got,
		   uint64_t expected)
{
	check_as(t, got == expected, "kernel.value", "%s%s is %#" PRIx64 ", not %#" PRIx64, what,
		 name, got, expected);
}

/* Of the flags, a trap changes all but the conditions. */
static void expect_register(struct test *t, const struct sampled *s, const char *what,
			    const char *name, uint64_t got)
{
	const struct tracee *tracee = s->tracee;

	for (size_t i = 0; i < tracee->names.count; i++) {
		const uint64_t mask =
			i == tracee->set->flags ? tracee->set->conditions : UINT64_MAX;

		if (equal(tracee->names.items[i], name)) {
			expect(t, what, name, got & mask, s->state.registers[i] & mask);
			return;
		}
	}
	fail_as(t, HARNESS_ERROR, "ptrace has no register called '%s'%s", name,
		nearest_name(t->pool, name, tracee->names.items));
}

static void sampled_registers(struct test *t)
{
	const struct sampled *s = sample(t);

	for (size_t i = 0, n = 0; s && i < s->perf_names.count; i++)
		if (!equal(s->perf_names.items[i], "-"))
			expect_register(t, s, "the sampled %", s->perf_names.items[i],
					s->record->sample.registers[n++]);
	if (s)
		expect(t, "the sample's ", "address", s->record->sample.ip,
		       s->state.registers[s->tracee->set->pc]);
}

static void fetched_registers(struct test *t)
{
	const struct sampled *s = sample(t);

	for (size_t i = 0; s && i < s->perf_names.count; i++)
		if (!equal(s->perf_names.items[i], "-"))
			expect_register(t, s, "the fetched %", s->perf_names.items[i],
					field_number(t->pool, &s->raw, s->perf_names.items[i]));
}

static void fetched_stack(struct test *t)
{
	static const int slots[] = { 0, 1, 20 };
	const struct sampled *s = sample(t);

	for (size_t i = 0; s && i < ARRAY_SIZE(slots); i++) {
		const char *name = pool_printf(t->pool, "stack%d", slots[i]);
		uint64_t word;

		memcpy(&word, s->state.memory + STATE_MEMORY / 2 + slots[i] * sizeof(word),
		       sizeof(word));
		expect(t, "$", name, field_number(t->pool, &s->raw, name), word);
	}
	if (!s)
		return;
	expect(t, "$", "stack", field_number(t->pool, &s->raw, "stack"),
	       s->state.registers[s->tracee->set->sp]);
	expect(t, "a word beyond the ", "stack", field_number(t->pool, &s->raw, "beyond"), 0);
}

static void stack_dump(struct test *t)
{
	const struct sampled *s = sample(t);
	const struct stack_dump *dump = s ? &s->record->sample.stack : NULL;
	uint8_t stack[DUMP_SIZE];
	ssize_t size;

	if (!s)
		return;
	size = pread(s->tracee->memory, stack, DUMP_SIZE,
		     (off_t)s->state.registers[s->tracee->set->sp]);
	check_as(t, (ssize_t)dump->size == size,
		 (size_t)size - dump->size <= 64 ? "kernel.value last-block-lost" : "kernel.value",
		 "the dump has %zu bytes of a stack of %zd", dump->size, size);
	if ((ssize_t)dump->size <= size)
		check_as(t,
			 !memcmp(dump->own, stack, dump->own_size) &&
				 (dump->size == dump->own_size ||
				  !memcmp(dump->shared, stack + dump->own_size,
					  dump->size - dump->own_size)),
			 "kernel.value", "the dump is not what lies at the stack pointer");
}

static void add_checks(struct suite *suite, const char *prefix, const struct variant *variant)
{
	static const struct {
		const char *name;
		void (*run)(struct test *t);
	} checks[] = {
		{ "sampled-registers", sampled_registers },
		{ "fetched-registers", fetched_registers },
		{ "fetched-stack", fetched_stack },
		{ "stack-dump", stack_dump },
	};

	/* A return is on another stack. */
	for (size_t i = 0; i < (variant->on_return ? 2 : ARRAY_SIZE(checks)); i++) {
		const struct test_case c = { .run = checks[i].run,
					     .data = variant,
					     .needs = NEED_UPROBES,
					     .build = suite_build(suite, "gcc-O2") };

		add_case(suite, c, "%s%s", prefix, checks[i].name);
	}
}

void generate_cases(struct suite *suite)
{
	add_checks(suite, "", &plain);
	if (arch_host() != &arch_x86_64)
		return;
	add_checks(suite, "optimised.", &optimised);
	add_checks(suite, "return.", &returned);
}
