// SPDX-License-Identifier: GPL-2.0
#include "remedies.h"

#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "base/version.h"
#include "harness/builds.h"
#include "harness/faults.h"
#include "harness/kinds.h"

/* What the chains of any program can have. */
#define ORDINARY_TAGS                                                                     \
	"chain-ends several-lost replaced below-top below-library beside debug-file pie " \
	"perf-script fp dwarf pinned"

/* If a known fault needs this kind or tag, then this avoids it. */
static const struct {
	const char *word, *remedy;
} ways_around[] = {
	{ "frame.marked-inlined", "use --no-inline" },
	{ "+short-name", "use --no-inline" },
	{ "+namesake", "use --no-inline" },
	{ "+type-code", "give the function a longer name" },
	{ "+after-call", "use --call-graph dwarf" },
	{ "+context-value", "use --call-graph dwarf" },
	{ "+dump-end", "make the dump hold the whole stack" },
	{ "+after-exec", "make the program itself the COMMAND, with no shell before it" },
	{ "+second-program", "make the program itself the COMMAND, with no shell before it" },
	{ "+no-eh-frame-hdr", "link with -Wl,--eh-frame-hdr" },
	{ "+debug-frame", "rebuild with -fasynchronous-unwind-tables" },
	{ "+debug-frame", "use --call-graph fp for code with frame pointers, such as Go's" },
	{ "+shifted-code", "link with -fuse-ld=bfd" },
	{ "+no-aranges", "rebuild with -gdwarf-aranges" },
};

struct remedies {
	struct faults faults;
	struct platform platform;
	const struct perf_features *perf;
};

struct remedies *remedies_load(struct pool *pool, const struct perf_features *perf)
{
	struct remedies *remedies = pool_alloc(pool, sizeof(*remedies));
	struct utsname *names = pool_alloc(pool, sizeof(*names));
	struct lines *lines = lines_open(pool, suite_file(pool, "known-faults"));

	uname(names);
	remedies->faults.pool = pool;
	remedies->perf = perf;
	remedies->platform = (struct platform){
		perf->version, names->release, names->machine,
		version_of_kernel(pool, names->release, names->version,
				  file_read(pool, "/proc/version_signature", NULL))
	};
	if (!lines || faults_read(&remedies->faults, lines))
		fprintf(stderr, "chainaudit: known faults will not be named: %s\n", error_text());
	return remedies;
}

static const char *ordinary_key(struct pool *pool, const char *key)
{
	const struct strings words = split(pool, key, " ");
	struct text ordinary = { .pool = pool };

	text_printf(&ordinary, "%s", words.items[0]);
	for (const char *const *tag = words.items + 1; *tag; tag++)
		if (key_has(ORDINARY_TAGS, *tag) || is_back_end(*tag))
			text_printf(&ordinary, " %s", *tag);
	return ordinary.data;
}

/*
 * An entry for some cases alone may owe its fault to what they do. So it explains a finding only
 * if it asks for something unusual that the finding has. So does any entry if the @key is not
 * @exact.
 */
static bool explains(struct pool *pool, const struct fault *fault, const char *key,
		     const char *line, bool exact)
{
	const char *any_case =
		key_has(key, "fp") ? "any.any.script.fp.any" : "any.any.script.dwarf.any";

	return fault_describes(fault, key, line) &&
	       ((exact && fault_has_case(fault, any_case)) ||
		!fault_describes(fault, ordinary_key(pool, key), ""));
}

/* Whether each of the entry's matches that fit the finding has the @word. */
static bool needs(struct pool *pool, const struct fault *fault, const char *key, const char *word)
{
	for (size_t i = 0; i < fault->matches.count; i++) {
		const struct fault one = { .matches = { pool, &fault->matches.items[i], 1 } };

		if (fault_describes(&one, key, "") &&
		    !list_has(split(pool, fault->matches.items[i], FAULT_SEPARATORS).items, word))
			return false;
	}
	return fault->matches.count;
}

static void add_setting(struct strings *ways, const struct perf_features *perf, const char *setting,
			const char *tag)
{
	if (list_has(perf->built_in.items, tag) && list_has(perf->built_in.items, setting))
		strings_add(ways, pool_printf(ways->pool, "run perf config %s=%s", setting,
					      strchr(tag, '-') + 1));
}

static void add_settings(struct strings *ways, const struct perf_features *perf,
			 const struct fault *fault, const char *key)
{
	struct pool *pool = ways->pool;

	if (needs(pool, fault, key, "+unwind-libdw"))
		add_setting(ways, perf, "unwind.style", "unwind-libunwind");
	if (needs(pool, fault, key, "+unwind-libunwind"))
		add_setting(ways, perf, "unwind.style", "unwind-libdw");
	if (needs(pool, fault, key, "+lines-libdw") || needs(pool, fault, key, "+lines-llvm"))
		add_setting(ways, perf, "addr2line.style", "lines-addr2line");
	if (needs(pool, fault, key, "+addr2line-too"))
		add_setting(ways, perf, "addr2line.style", "lines-llvm");
}

/* A version that lies past all the @ranges, or else before them. */
static void add_version(struct strings *ways, const char *what, const struct strings *ranges)
{
	const char *first = ranges->count ? ranges->items[0] : "..";
	const char *last = ranges->count ? ranges->items[ranges->count - 1] : "..";
	const char *dots = strstr(last, ".."), *first_dots = strstr(first, "..");

	if (!dots || dots[2])
		strings_add(ways, pool_printf(ways->pool, "use a %s later than %s", what,
					      dots ? dots + 2 : last));
	else if (first_dots != first)
		strings_add(ways,
			    pool_printf(ways->pool, "use a %s earlier than %.*s", what,
					(int)(first_dots ? first_dots - first : (int)strlen(first)),
					first));
}

static const char *remedy_for(struct pool *pool, const struct remedies *remedies,
			      const struct fault *fault, const char *key)
{
	const char *patch = suite_file(pool, pool_printf(pool, "repairs/%s.patch", fault->id));
	struct strings ways = { .pool = pool };
	struct text text = { .pool = pool };

	add_settings(&ways, remedies->perf, fault, key);
	for (size_t i = 0; i < ARRAY_SIZE(ways_around); i++)
		if (needs(pool, fault, key, ways_around[i].word))
			strings_add(&ways, ways_around[i].remedy);
	add_version(&ways, "perf", &fault->perf);
	add_version(&ways, "kernel", &fault->kernel);
	if (file_exists(patch))
		strings_add(&ways, pool_printf(pool, "build perf 7.3 with %s", patch));
	for (size_t i = 0; i < ways.count; i++)
		text_printf(&text, "%s%s", i ? "; or " : "", ways.items[i]);
	return text.data;
}

struct cause cause_of_finding(struct pool *pool, const struct remedies *remedies, const char *key,
			      const char *line)
{
	const struct faults *faults = &remedies->faults;
	const struct term *kind = term_find(finding_kinds, split(pool, key, " ").items[0]);
	/* Some entries know their fault only as a chain that does not match a pattern. */
	const char *const keys[] = { key, pool_printf(pool, "frame.pattern%s",
						      key + strlen(kind->name)) };

	if (starts_with(key, HARNESS_KINDS))
		return (struct cause){ UNSURE, .text = line };
	for (size_t k = 0; k < ARRAY_SIZE(keys); k++)
		for (const struct fault *f = faults->items; f < faults->items + faults->count; f++)
			if (fault_applies(f, &remedies->platform) &&
			    explains(pool, f, keys[k], line, !k))
				return (struct cause){
					WRONG,
					.text = pool_printf(pool, "known fault %s: %s", f->id,
							    f->symptom),
					.remedy = remedy_for(pool, remedies, f, keys[k])
				};
	return (struct cause){ WRONG,
			       .text = pool_printf(pool, "no known fault: %s", kind->meaning) };
}
