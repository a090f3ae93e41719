// SPDX-License-Identifier: GPL-2.0
#include "harness/faults.h"

#include <fnmatch.h>
#include <string.h>

#include "base/version.h"
#include "harness/kinds.h"

/*
 * Findings that a `fails` pattern excuses only if it has one of these words. They are known by
 * their kind, or by the first of the words in their first line.
 */
static const struct {
	const char *kind;
	const char *const *words;
} grave[] = {
	{ "perf.crashed", LIST("killed by", "SIG") },
	{ "perf.hung", LIST("timed out") },
	{ "perf.sanitizer", LIST("Sanitizer", "runtime error") },
};

static const char *upper_bound(const char *range)
{
	const char *dots = strstr(range, "..");

	return dots ? dots + 2 : range;
}

static bool in_range(const char *range, const char *version)
{
	return version && version_compare(version, range) >= 0 &&
	       version_compare(version, upper_bound(range)) <= 0;
}

static bool in_ranges(const struct strings *ranges, const char *version)
{
	struct pool *pool;
	bool found = false;

	if (!ranges->count || !version_is_known(version))
		return true;
	pool = pool_new(NULL);
	for (size_t i = 0; i < ranges->count; i++)
		found |= in_range(ranges->items[i], version) ||
			 in_range(ranges->items[i], version_coming(pool, version));
	pool_free(pool);
	return found;
}

bool fault_applies(const struct fault *fault, const struct platform *platform)
{
	bool arch = !fault->arch.count;

	for (size_t i = 0; i < fault->arch.count; i++)
		arch |= wildcard_match(fault->arch.items[i], platform->arch);
	return arch && in_ranges(&fault->kernel, platform->stable ?: platform->kernel) &&
	       in_ranges(&fault->perf, version_of_perf(platform->perf, platform->kernel ?: ""));
}

static bool begins_in_series(const struct strings *ranges, const char *version)
{
	bool begins = ranges->count && version_is_known(version);

	for (size_t i = 0; begins && i < ranges->count; i++)
		begins = *ranges->items[i] != '.' &&
			 version_series_compare(ranges->items[i], version) >= 0;
	return begins;
}

bool fault_is_new(const struct fault *fault, const struct platform *platform)
{
	return fault_applies(fault, platform) &&
	       (begins_in_series(&fault->kernel, platform->stable ?: platform->kernel) ||
		begins_in_series(&fault->perf, platform->perf));
}

bool fault_has_case(const struct fault *fault, const char *name)
{
	for (size_t i = 0; i < fault->cases.count; i++)
		if (!fnmatch(fault->cases.items[i], name, 0))
			return true;
	return false;
}

/* Whether @key fits the +TAG and -TAG in @words. */
static bool tags_match(const char *const *words, const char *key)
{
	for (; *words; words++)
		if (key_has_tag(key, *words + 1) != (**words == '+'))
			return false;
	return true;
}

/* Release 0.2 had one finding for lost frames and the false ones in their place. */
static bool names_replacement(const char *const *words, const char *key)
{
	return equal(*words, "frame.lost") && list_has(words, "+replaced") &&
	       key_has(key, "frame.false");
}

static bool key_matches(const char *match, const char *key)
{
	struct pool *pool = pool_new(NULL);
	const char *const *words = split(pool, match, FAULT_SEPARATORS).items;
	const bool matches = (key_has(key, *words) || names_replacement(words, key)) &&
			     tags_match(words + 1, key);

	pool_free(pool);
	return matches;
}

/* How far a check has come when it finds the @kind: to no answer, an empty one, or its content. */
static int progress_at(const char *kind)
{
	if (list_has(LIST("perf.crashed", "perf.hung", "perf.failed", "program.failed"), kind))
		return 0;
	if (ends_with(kind, ".refused") ||
	    list_has(LIST("probe.nothing", "sample.missing", "sample.frameless"), kind))
		return 1;
	return 2;
}

/* -L, -V and -F are commands of their own, so no refusal of a probe is in their way. */
static bool comes_before(const char *kind, const char *other)
{
	const size_t len = strcspn(other, ".") + 1;
	const bool apart = starts_with(other, "line.") || starts_with(other, "vars.") ||
			   starts_with(other, "funcs.");

	return progress_at(kind) < progress_at(other) &&
	       (!progress_at(kind) || !apart || !strncmp(kind, other, len));
}

/* Where perf has read no DWARF, it has made none of the mistakes that take one. */
static bool is_lookup_behind(const char *key, const char *const *words)
{
	return key_has(key, "unread") && !list_has(words, "+unread") &&
	       list_has(LIST("frame.line", "frame.inlined-lost", "frame.inlined-false",
			     "frame.marked-inlined"),
			*words);
}

bool fault_could_use(const struct fault *fault, const char *const *back_ends)
{
	struct pool *pool = pool_new(NULL);
	bool any = fault->fails.count;

	for (size_t i = 0; i < fault->matches.count; i++) {
		const char *const *word =
			split(pool, fault->matches.items[i], FAULT_SEPARATORS).items;
		bool all = true;

		for (; *word; word++)
			all &= **word != '+' || !is_back_end(*word + 1) ||
			       list_has(back_ends, *word + 1);
		any |= all;
	}
	pool_free(pool);
	return any;
}

bool fault_may_be_behind(const struct fault *fault, const char *key, bool same_tags)
{
	struct pool *pool = pool_new(NULL);
	const char *kind = pool_strndup(pool, key, strcspn(key, " "));
	bool behind = false;

	for (size_t i = 0; i < fault->matches.count; i++) {
		const struct strings words = split(pool, fault->matches.items[i], FAULT_SEPARATORS);

		behind |= is_lookup_behind(key, words.items) ||
			  (!same_tags && key_has(key, "frame.lost") && key_has(key, "chain-ends") &&
			   starts_with(words.items[0], "frame.") && !equal(words.items[0], kind));
		behind |= comes_before(kind, words.items[0]) &&
			  (!same_tags || tags_match(words.items + 1, key));
	}
	pool_free(pool);
	return behind;
}

static bool has_any(const char *text, const char *const *words)
{
	for (; *words; words++)
		if (strstr(text, *words))
			return true;
	return false;
}

static bool line_matches(const char *glob, const char *key, const char *line)
{
	for (size_t i = 0; i < ARRAY_SIZE(grave); i++)
		if ((key_has(key, grave[i].kind) || strstr(line, grave[i].words[0])) &&
		    !has_any(glob, grave[i].words))
			return false;
	return wildcard_match(glob, line);
}

bool fault_describes(const struct fault *fault, const char *key, const char *line)
{
	if (starts_with(key, HARNESS_KINDS))
		return false;
	for (size_t i = 0; i < fault->matches.count; i++)
		if (key_matches(fault->matches.items[i], key))
			return true;
	for (size_t i = 0; i < fault->fails.count; i++)
		if (line_matches(fault->fails.items[i], key, line))
			return true;
	return false;
}

const struct fault *faults_find(const struct faults *faults, const struct platform *platform,
				const char *name, const char *key, const char *line)
{
	for (const struct fault *f = faults->items; f < faults->items + faults->count; f++)
		if (fault_has_case(f, name) && fault_applies(f, platform) &&
		    fault_describes(f, key, line))
			return f;
	return NULL;
}

const struct fault *faults_only_in(const struct faults *faults, const char *name,
				   const struct platform *one, const struct platform *other)
{
	for (const struct fault *f = faults->items; f < faults->items + faults->count; f++)
		if (fault_has_case(f, name) && fault_applies(f, one) && !fault_applies(f, other))
			return f;
	return NULL;
}

int faults_lack(const struct faults *faults, const char *id)
{
	struct strings ids = { .pool = faults->pool };

	for (size_t i = 0; i < faults->count; i++)
		strings_add(&ids, faults->items[i].id);
	return error_set(0, "no known fault is called '%s'%s. %s", id,
			 nearest_name(faults->pool, id, ids.items),
			 "--list-faults lists them, and the changelog has the ids of 0.2");
}
