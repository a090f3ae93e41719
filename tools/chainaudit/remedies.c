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

#define NO_INLINE "use --no-inline"
#define WITHOUT_SHELL "if a shell starts it, make the program itself the COMMAND"

/* The known faults that ordinary programs meet once perf uses this back end. */
static const struct {
	const char *back_end, *faults;
} side_effects[] = {
	{ "lines-addr2line",
	  "physical-marked-inlined namesake-unmarked short-name-ends-answer addr2line-names-host addr2line-omits-inlined" },
	{ "lines-llvm", "physical-marked-inlined namesake-unmarked llvm-dwz" },
	{ "unwind-libunwind",
	  "stale-after-exec libunwind-drops-chain debug-frame-unused debug-file-for-binary" },
	{ "unwind-libdw", "libdw-load-address libdw-one-thread libdw-stale-after-exec" },
};

/* If a known fault needs this kind or tag, then this avoids it. */
static const struct {
	const char *word, *remedy;
} ways_around[] = {
	{ "+type-code", "give the function a longer name" },
	{ "+after-call", "use --call-graph dwarf" },
	{ "+context-value", "use --call-graph dwarf" },
	{ "+dump-end", "make the dump hold the whole stack" },
	{ "+after-exec", WITHOUT_SHELL },
	{ "+second-program", WITHOUT_SHELL },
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
	bool no_inline;
};

struct remedies *remedies_load(struct pool *pool, const struct request *request,
			       const struct perf_features *perf)
{
	struct remedies *remedies = pool_alloc(pool, sizeof(*remedies));
	struct utsname *names = pool_alloc(pool, sizeof(*names));
	struct lines *lines = lines_open(pool, suite_file(pool, "known-faults"));

	uname(names);
	remedies->faults.pool = pool;
	remedies->perf = perf;
	remedies->no_inline = request->no_inline;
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

/* What to put after a remedy that leads to the @back_end. */
static const char *warning_for(struct pool *pool, const struct remedies *remedies,
			       const char *back_end)
{
	const struct faults *faults = &remedies->faults;
	struct text ids = { .pool = pool };

	for (size_t i = 0; i < ARRAY_SIZE(side_effects); i++)
		for (const struct fault *f = faults->items; f < faults->items + faults->count; f++)
			if (equal(side_effects[i].back_end, back_end) &&
			    key_has(side_effects[i].faults, f->id) &&
			    fault_applies(f, &remedies->platform))
				text_printf(&ids, "%s%s", ids.len ? ", " : "", f->id);
	return ids.len ?
		       pool_printf(pool, " (which can bring in other known faults: %s)", ids.data) :
		       "";
}

/* False if this perf has no such choice. */
static bool add_setting(struct strings *ways, const struct remedies *remedies, const char *setting,
			const char *tag)
{
	const char *const *built_in = remedies->perf->built_in.items;

	if (!list_has(built_in, tag) || !list_has(built_in, setting))
		return false;
	strings_add(ways,
		    pool_printf(ways->pool, "run perf config %s=%s%s", setting,
				strchr(tag, '-') + 1, warning_for(ways->pool, remedies, tag)));
	return true;
}

static void add_settings(struct strings *ways, const struct remedies *remedies,
			 const struct fault *fault, const char *key)
{
	struct pool *pool = ways->pool;

	if (needs(pool, fault, key, "+unwind-libdw"))
		add_setting(ways, remedies, "unwind.style", "unwind-libunwind");
	if (needs(pool, fault, key, "+unwind-libunwind") &&
	    !add_setting(ways, remedies, "unwind.style", "unwind-libdw"))
		strings_add(ways,
			    pool_printf(pool, "use perf 7.2 or later with its libdw unwinder%s",
					warning_for(pool, remedies, "unwind-libdw")));
	if (needs(pool, fault, key, "+lines-libdw") || needs(pool, fault, key, "+lines-llvm"))
		add_setting(ways, remedies, "addr2line.style", "lines-addr2line");
	if (needs(pool, fault, key, "+addr2line-too"))
		add_setting(ways, remedies, "addr2line.style", "lines-llvm");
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

static bool no_inline_avoids(const struct remedies *remedies, const char *key)
{
	return !remedies->no_inline &&
	       (key_has(key, "frame.inlined-lost") || key_has(key, "frame.inlined-false") ||
		key_has(key, "frame.marked-inlined") || key_has(key, "frame.unmarked"));
}

static const char *remedy_for(struct pool *pool, const struct remedies *remedies,
			      const struct fault *fault, const char *key)
{
	const char *patch = suite_file(pool, pool_printf(pool, "repairs/%s.patch", fault->id));
	struct strings ways = { .pool = pool };
	struct text text = { .pool = pool };
	size_t other_perfs;

	if (no_inline_avoids(remedies, key) || needs(pool, fault, key, "+short-name") ||
	    needs(pool, fault, key, "+host-named"))
		strings_add(&ways, NO_INLINE);
	add_settings(&ways, remedies, fault, key);
	for (size_t i = 0; i < ARRAY_SIZE(ways_around); i++)
		if (needs(pool, fault, key, ways_around[i].word))
			strings_add(&ways, ways_around[i].remedy);
	other_perfs = ways.count;
	add_version(&ways, "perf", &fault->perf);
	add_version(&ways, "kernel", &fault->kernel);
	if (file_exists(patch))
		strings_add(&ways, pool_printf(pool, "build perf 7.3 with %s", patch));
	for (size_t i = 0; i < ways.count; i++)
		text_printf(
			&text, "%s%s%s", i ? "; or " : "", ways.items[i],
			i >= other_perfs && needs(pool, fault, key, "+unread") ?
				" (which can bring in the known faults of a perf that reads that DWARF, such as physical-marked-inlined)" :
				"");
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
					.remedy = remedy_for(pool, remedies, f, keys[k]),
					/*
					 * --no-inline is no remedy if the fault spoils lines too.
					 */
					.need = key_has(key, "frame.line"),
				};
	return (struct cause){ WRONG,
			       .text = pool_printf(pool, "no known fault: %s", kind->meaning),
			       .remedy = no_inline_avoids(remedies, key) ? NO_INLINE : NULL };
}
