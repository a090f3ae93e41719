// SPDX-License-Identifier: GPL-2.0
#include "cause.h"

#include <dwarf.h>
#include <string.h>
#include <sys/utsname.h>

#include "control.h"
#include "harness/builds.h"
#include "harness/faults.h"
#include "harness/kinds.h"
#include "probe/tags.h"

/* The tags that any program's functions and lines have. */
#define ORDINARY_TAGS                                                                    \
	"entry line offset return line-0 in-file file-line function inlined plain-line " \
	"inlined-line own-line at-entry same-function other-function abstract-origin pie"

/* What perf says when it has looked for a place in vain, as it has in every known refusal. */
#define LOOKUP_FAILURES                                                                        \
	LIST("not found", "Failed to find", "Failed to get entry address", "offset is out of", \
	     "sharing the address", "has no debug information", "Failed to load symbols")
/* All that it says when it gives no reason. */
#define NO_REASON "Error: Failed to add events."

/* Traits for which perf refuses a point on purpose, and then says so. */
static const struct {
	const char *tag, *words;
} stated_reasons[] = {
	{ "shared-address", "sharing the address" },
	{ "no-decl-line", "doesn't have decl_line" },
};

struct causes {
	struct object *object;
	/* Only those about placement that apply to this perf. */
	struct faults faults;
	struct controls *controls;
};

/* An entry that fits a finding, and the key by which it does. */
struct candidate {
	const struct fault *fault;
	const char *key;
};

struct candidates {
	struct candidate *items;
	size_t count;
};

static bool is_about_placement(const struct fault *fault)
{
	for (const char *const *glob = fault->cases.items; glob && *glob; glob++)
		if (starts_with(*glob, "placement") || starts_with(*glob, "lines") ||
		    starts_with(*glob, "module_offline"))
			return true;
	return false;
}

/* The kind of @key, and those of its tags that are among the @tags, or else those that are not. */
static const char *filter_key(struct pool *pool, const char *key, const char *tags, bool among)
{
	const struct strings words = split(pool, key, " ");
	struct text kept = { .pool = pool };

	for (size_t i = 0; i < words.count; i++)
		if (!i || key_has(tags, words.items[i]) == among)
			text_printf(&kept, "%s%s", i ? " " : "", words.items[i]);
	return text_string(&kept);
}

/* An entry that fits the ordinary tags alone is about what its cases do, and explains nothing. */
static bool fits(struct pool *pool, const struct fault *fault, const char *key, const char *line)
{
	return fault_describes(fault, key, line) &&
	       !fault_describes(fault, filter_key(pool, key, ORDINARY_TAGS, true), "");
}

static bool any_fits(const void *arg, const char *key)
{
	const struct faults *faults = arg;
	struct pool *pool = pool_new(NULL);
	bool found = false;

	for (size_t i = 0; i < faults->count && !found; i++)
		found = fits(pool, &faults->items[i], key, "");
	pool_free(pool);
	return found;
}

struct causes *causes_new(const struct asker *asker, const char *perf_version)
{
	struct pool *pool = asker->pool;
	struct causes *causes = pool_alloc(pool, sizeof(*causes));
	struct lines *lines = lines_open(pool, suite_file(pool, "known-faults"));
	struct faults all = { .pool = pool }, *kept = &causes->faults;
	struct utsname names;
	const struct platform platform = { .perf = perf_version, .arch = names.machine };

	uname(&names);
	if (!lines || faults_read(&all, lines)) {
		fprintf(stderr, "probeaudit: known faults will not be named: %s\n", error_text());
		all.count = 0;
	}
	for (size_t i = 0; i < all.count; i++)
		if (is_about_placement(&all.items[i]) && fault_applies(&all.items[i], &platform))
			*PUSH(pool, kept->items, kept->count) = all.items[i];
	causes->object = asker->object;
	causes->controls = controls_new(asker, any_fits, kept);
	return causes;
}

bool causes_expect_failure(const struct causes *causes, const struct resolution *resolved)
{
	struct pool *pool = pool_new(NULL);
	const char *tags = point_tags(pool, causes->object, resolved);
	bool expected = false;

	for (const char *const *kind = LIST("probe.refused", "probe.missed", "perf.crashed");
	     *kind && !expected; kind++)
		expected = any_fits(&causes->faults, pool_printf(pool, "%s %s", *kind, tags));
	pool_free(pool);
	return expected;
}

static bool is_optimised_at_link_time(const struct resolution *resolved)
{
	for (size_t i = 0; i < resolved->count; i++) {
		const struct instance *instance = resolved->locations[i].instance;
		Dwarf_Attribute attribute;
		const char *producer =
			instance ? dwarf_formstring(dwarf_attr(&instance->unit->die, DW_AT_producer,
							       &attribute)) :
				   NULL;

		if (producer && starts_with(producer, "GNU GIMPLE"))
			return true;
	}
	return false;
}

/* dwz too moves declarations to other units, but the entries with that tag are about gcc -flto. */
static const char *key_of(struct pool *pool, const struct resolution *resolved,
			  const struct mismatch *mismatch)
{
	return key_has(mismatch->key, "dwz") && !is_optimised_at_link_time(resolved) ?
		       filter_key(pool, mismatch->key, "cross-unit", false) :
		       mismatch->key;
}

static void add_fitting(struct pool *pool, const struct faults *faults, const char *key,
			const char *line, struct candidates *found)
{
	for (const struct fault *f = faults->items; f < faults->items + faults->count; f++) {
		bool is_new = true;

		for (size_t i = 0; i < found->count; i++)
			is_new &= found->items[i].fault != f;
		if (is_new && fits(pool, f, key, line))
			*PUSH(pool, found->items, found->count) = (struct candidate){ f, key };
	}
}

/* An entry may leave a failure to another, and yet fit once a trait of that one is avoided. */
static void add_hidden(struct pool *pool, const struct faults *faults, const char *traits,
		       struct candidates *found)
{
	const struct strings tags = split(pool, traits, " ");

	for (size_t i = 0; i < found->count; i++) {
		for (size_t t = 0; t < tags.count; t++) {
			const char *key =
				filter_key(pool, found->items[i].key, tags.items[t], false);

			if (!key_has(ORDINARY_TAGS, tags.items[t]) &&
			    !fault_describes(found->items[i].fault, key, ""))
				add_fitting(pool, faults, key, "", found);
		}
	}
}

/* Whether what perf said on refusing a point is what it says for this entry. */
static bool reason_fits(struct pool *pool, const struct candidate *candidate,
			const struct outcome *outcome)
{
	for (size_t i = 0; i < ARRAY_SIZE(stated_reasons); i++)
		if (key_has(candidate->key, stated_reasons[i].tag) &&
		    !fault_describes(candidate->fault,
				     filter_key(pool, candidate->key, stated_reasons[i].tag, false),
				     ""))
			return strstr(outcome->err, stated_reasons[i].words);
	for (const char *const *words = LOOKUP_FAILURES; *words; words++)
		if (strstr(outcome->err, *words))
			return true;
	return equal(perf_complaint(pool, outcome), NO_REASON);
}

static bool any_reason_fits(struct pool *pool, const struct candidates *candidates,
			    const struct outcome *outcome)
{
	for (size_t i = 0; i < candidates->count; i++)
		if (reason_fits(pool, &candidates->items[i], outcome))
			return true;
	return false;
}

/* A probe that went astray for no known reason may be the very one that is missed. */
static bool has_unexplained_stray(const struct causes *causes, const struct mismatches *found)
{
	for (size_t i = 0; i < found->count; i++)
		if (key_has(found->items[i].key, "probe.misplaced") &&
		    !any_fits(&causes->faults, found->items[i].key))
			return true;
	return false;
}

static struct cause doubt(struct pool *pool, const char *why, const char *detail)
{
	return (struct cause){
		pool_printf(pool, "cannot tell the cause: it has a known fault's traits, but %s",
			    why),
		detail
	};
}

static struct cause name_candidates(struct pool *pool, const struct candidates *candidates,
				    const char *caveat)
{
	struct text ids = { .pool = pool }, detail = { .pool = pool };
	const struct fault *fault = candidates->items->fault;

	if (candidates->count == 1)
		return (struct cause){
			pool_printf(pool, "known fault %s: %s", fault->id, fault->symptom), caveat
		};
	for (size_t i = 0; i < candidates->count; i++) {
		fault = candidates->items[i].fault;
		text_printf(&ids, "%s%s", i ? ", " : "", fault->id);
		text_printf(&detail, "  perhaps known fault %s: %s\n", fault->id, fault->symptom);
	}
	return (struct cause){
		pool_printf(
			pool,
			"cannot tell the cause: several known faults fit (%s), so expect no gain from avoiding only one",
			text_string(&ids)),
		text_string(&detail)
	};
}

struct cause cause_of(struct causes *causes, struct pool *pool, const struct resolution *resolved,
		      const struct definitions *defined, const struct mismatches *found,
		      const struct mismatch *mismatch)
{
	const char *kind = split(pool, mismatch->key, " ").items[0];
	struct candidates candidates = { 0 };
	struct control control;

	add_fitting(pool, &causes->faults, key_of(pool, resolved, mismatch), mismatch->text,
		    &candidates);
	if (!candidates.count)
		return (struct cause){ pool_printf(pool, "no known fault: %s",
						   term_find(finding_kinds, kind)->meaning),
				       "" };
	if (equal(kind, "probe.refused") && !any_reason_fits(pool, &candidates, defined->outcome))
		return doubt(pool, "perf gives another reason", "");
	if (mismatch->missed && has_unexplained_stray(causes, found))
		return doubt(pool, "perf also misplaces a probe, which no entry explains", "");
	control = control_for(causes->controls, resolved, mismatch, kind);
	if (control.failed)
		return doubt(pool, "perf fails in the same way without them",
			     pool_printf(pool, "  as it does at %s", control.point));
	add_hidden(pool, &causes->faults,
		   mismatch->missed ?
			   location_tags(pool, causes->object, resolved, mismatch->missed) :
			   point_tags(pool, causes->object, resolved),
		   &candidates);
	return name_candidates(
		pool, &candidates,
		control.point ?
			"" :
			"  no like point without its traits was found, so another cause is not ruled out");
}
