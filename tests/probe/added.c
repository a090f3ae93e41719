// SPDX-License-Identifier: GPL-2.0
#include "added.h"

#include <string.h>

struct added_probes {
	struct added_probe *items;
	size_t count;
	/* perf has added each of them and nothing else, with no defect. */
	bool all_well;
};

const char *unprobed_output(struct test *t, const char *program)
{
	const struct private_copy original = { t->pool, NAME_PLACEHOLDER,
					       fixture_path(t, program) };
	const void **known = memo(t, "output of %s", original.path);
	const struct outcome *alone;

	if (!*known && need_fixture(t, program) && (alone = run_program(t, LIST(original.path))))
		*known = name_abbreviate(&original, alone->out);
	return *known;
}

/* perf may add a suffix to the name. The only probe of a call takes events of any name. */
static struct added_probe probe_of(const struct probe_session *s, const char *request,
				   const struct definitions *all, bool only)
{
	const char *name = request + (*request == '%');
	struct added_probe probe = { s, pool_strndup(s->t->pool, name, strcspn(name, "=")),
				     .definitions.outcome = all->outcome };
	struct definitions *own = &probe.definitions;

	for (size_t i = 0; i < all->count; i++)
		if (only || starts_with(event_of(s, &all->items[i]), probe.name))
			*PUSH(s->t->pool, own->items, own->count) = all->items[i];
	if (own->count && !all->outcome->status)
		probe.event = event_of(s, own->items);
	return probe;
}

static const struct added_probes *add_all(struct test *t, const char *program,
					  const char *const *requests)
{
	const void **known =
		memo(t, "added %s %s", fixture_path(t, program), shell_words(t->pool, requests));
	const struct probe_session *s = *known ? NULL : probe_copy(t, program, "");
	struct strings args = { .pool = t->pool };
	struct added_probes added = { 0 };
	const struct outcome *outcome;
	struct definitions *all;
	size_t taken = 0;

	if (!s)
		return *known;
	for (size_t i = 0; requests[i]; i++)
		strings_extend(&args, LIST("-a", requests[i]));
	outcome = perf_probe_unchecked(s, args.items);
	all = must(t, outcome) ? kernel_definitions(s, "*") : NULL;
	if (!all)
		return NULL;
	all->outcome = outcome;
	added.all_well = !perf_defect(outcome, "perf probe");
	for (size_t i = 0; requests[i]; i++) {
		const struct added_probe probe = probe_of(s, requests[i], all, !requests[1]);

		*PUSH(t->pool, added.items, added.count) = probe;
		added.all_well &= probe.event != NULL;
		taken += probe.definitions.count;
	}
	added.all_well &= taken == all->count;
	*known = pool_copy(t->pool, &added, sizeof(added));
	return *known;
}

const struct added_probe *add_probe(struct test *t, const char *program,
				    const char *const *requests, size_t index)
{
	const struct added_probes *added = t->reproducing ? NULL : add_all(t, program, requests);

	if (added && added->all_well)
		return &added->items[index];
	added = add_all(t, program, LIST(requests[index]));
	return added ? added->items : NULL;
}
