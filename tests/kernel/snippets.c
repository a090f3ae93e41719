// SPDX-License-Identifier: GPL-2.0
#include "snippets.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>

#include "base/file.h"
#include "fixture/copy.h"
#include "fixture/features.h"
#include "command/probes.h"
#include "counts.h"
#include "kernel_features.h"

#define MAX_STEPS 10000

static void list_snippets(struct pool *pool, struct object *program, struct snippets *snippets)
{
	const struct symbol *const *sites = symbols_starting(pool, program, "probed.");

	for (; *sites; sites++) {
		const struct symbol *function = symbol_at(program, (*sites)->address);

		if (function)
			*PUSH(pool, snippets->items, snippets->count) =
				(struct snippet){ function->name, function->address,
						  (*sites)->address, 1 };
	}
}

const struct snippet *snippet_find(struct test *t, struct object *program, const char *name)
{
	struct snippets all = { 0 };

	list_snippets(t->pool, program, &all);
	for (size_t i = 0; i < all.count; i++)
		if (equal(all.items[i].name, name))
			return &all.items[i];
	fail_as(t, HARNESS_ERROR, "no snippet is called '%s'", name);
	return NULL;
}

bool add_snippet_sites(struct test *t, struct sites *sites, struct object *program,
		       const char *const *names)
{
	for (; *names; names++) {
		const struct snippet *snippet = snippet_find(t, program, *names);

		if (!snippet || !must(t, !sites_add(t->pool, sites, program, snippet->site)))
			return false;
	}
	return true;
}

const char *optimised_snippet(void)
{
	const int size = optimised_nop_size();

	return !size ? NULL : size == 5 ? "nop.5" : "optional.nop_10";
}

static int add_once(struct pool *pool, struct sites *sites, const struct object *program,
		    uint64_t address)
{
	uint64_t offset;

	if (object_offset_of(program, address, &offset))
		return -1;
	for (size_t i = 0; i < sites->count; i++)
		if (sites->items[i].offset == offset && equal(sites->items[i].path, program->path))
			return 0;
	return sites_add(pool, sites, program, address);
}

/* Single steps show where the instructions are and how often each runs, with no disassembler. */
static int add_every_step(struct test *t, const struct tracee *plain, const struct object *program,
			  struct snippet *snippet, struct sites *sites)
{
	const struct symbol *own = symbol_at((struct object *)program, snippet->start);
	struct machine_state state;

	if (tracee_reset(plain, snippet->start, 0))
		return -1;
	for (int steps = 0; steps < MAX_STEPS; steps++) {
		uint64_t pc;

		if (tracee_resume(plain, ONE_STEP, &state))
			return -1;
		if (state.signal != SIGTRAP)
			return 0;
		pc = state.registers[plain->set->pc];
		if (pc - own->address < own->size || !can_be_probed(t, program, pc))
			continue;
		if (add_once(t->pool, sites, program, pc))
			return -1;
		snippet->hits++;
	}
	return error_set(0, "%s does not end", snippet->name);
}

/* Starts the process without probes, and adds the sites. */
static bool prepare(struct test *t, const char *name, struct snippets *snippets,
		    struct sites *entries, struct sites *returns)
{
	struct object *program = private_object(t, name);
	struct tracee *plain = program ? tracee_new(t, program) : NULL;

	if (!plain || !tracee_start(t, plain))
		return false;
	*snippets = (struct snippets){ .program = program, .plain = plain };
	list_snippets(t->pool, program, snippets);
	for (struct snippet *s = snippets->items; s < snippets->items + snippets->count; s++) {
		struct sites *sites = starts_with(s->name, "return") ? returns : entries;

		if (!must(t, !sites_add(t->pool, sites, program, s->site)) ||
		    (starts_with(s->name, "compiled.") && machine_steps(t, STEPPED_BRANCH) &&
		     !must(t, !add_every_step(t, plain, program, s, sites))))
			return false;
	}
	return true;
}

/* A process that has yet to map the file just goes without the probes that are refused. */
static bool start_probed(struct test *t, struct snippets *s, const struct sites *entries,
			 const struct sites *returns)
{
	s->entries = test_probe(t, "entries", entries, false);
	s->returns = test_probe(t, "returns", returns, true);
	s->probed = s->entries && s->returns ? tracee_new(t, s->program) : NULL;
	if (!s->probed)
		return false;
	s->entry_counter = counter_open(t->pool, s->entries, s->probed->pid);
	s->return_counter = counter_open(t->pool, s->returns, s->probed->pid);
	return must(t, s->entry_counter >= 0 && s->return_counter >= 0) &&
	       tracee_start(t, s->probed);
}

/* The two programs share their events. */
static const struct snippets *start_both(struct test *t)
{
	struct snippets *both = pool_alloc(t->pool, 2 * sizeof(*both));
	struct sites entries = { 0 }, returns = { 0 };

	if (!prepare(t, "instructions", &both[0], &entries, &returns) ||
	    (file_exists(pool_printf(t->pool, "%s/instructions-32", t->build->dir)) &&
	     !prepare(t, "instructions-32", &both[1], &entries, &returns) &&
	     error_number() != ENOEXEC))
		return NULL;
	for (int i = 0; i < 2; i++)
		if (both[i].plain && !start_probed(t, &both[i], &entries, &returns))
			return NULL;
	return both;
}

const struct snippets *test_snippets(struct test *t, bool narrow)
{
	const void **known = memo(t, "snippets");
	const struct snippets *both;

	if (narrow && !need_fixture(t, "instructions-32"))
		return NULL;
	both = *known = *known ?: start_both(t);
	if (both && !both[narrow].plain)
		skip(t, "the kernel runs no 32-bit programs",
		     "boot one with CONFIG_IA32_EMULATION, and without ia32_emulation=0");
	return both && both[narrow].plain ? &both[narrow] : NULL;
}

static bool all_are_in(struct test *t, const char *const *names, const char *const *others,
		       const char *lack)
{
	for (; names && *names; names++)
		if (!list_has(others, *names))
			return fail_as(t, HARNESS_ERROR, "%s the class '%s'%s", lack, *names,
				       nearest_name(t->pool, *names, others));
	return true;
}

bool check_snippet_classes(struct test *t, const char *const *snippets, const char *const *classes)
{
	struct strings found = { .pool = t->pool };

	for (; snippets && *snippets; snippets++)
		strings_add(&found, pool_strndup(t->pool, *snippets, strcspn(*snippets, ".")));
	return all_are_in(t, classes, found.items, "no snippet has") &&
	       all_are_in(t, found.items, classes, "no case runs");
}

static int run(const struct tracee *tracee, const struct snippet *snippet, uint64_t conditions,
	       struct machine_state *state)
{
	if (tracee_reset(tracee, snippet->start, conditions))
		return -1;
	return tracee_resume(tracee, TO_FAULT, state);
}

bool snippet_compare(struct test *t, const struct snippets *snippets, const struct snippet *snippet,
		     uint64_t conditions, uint64_t *hits)
{
	const int counter = starts_with(snippet->name, "return") ? snippets->return_counter :
								   snippets->entry_counter;
	const uint64_t before = counter_read(counter);
	struct machine_state expected, got;
	struct text key = { .pool = t->pool };
	const char *difference;

	if (!must(t, !run(snippets->plain, snippet, conditions, &expected)) ||
	    !must_as(t, !run(snippets->probed, snippet, conditions, &got), "kernel.changed"))
		return false;
	*hits = counter_read(counter) - before;
	text_printf(&key, "kernel.changed");
	difference = state_difference(snippets->probed, &got, &expected, &key);
	return check_as(t, !difference, text_string(&key),
			"a probe changes what %s does: %s\nthe conditions were %#" PRIx64,
			snippet->name, difference ?: "", conditions);
}
