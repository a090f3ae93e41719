// SPDX-License-Identifier: GPL-2.0
#include "perf/features.h"

#include <string.h>

#include "base/version.h"

/* The answers are this and a reason, or else words. */
#define PROBLEM "problem="
#define VERSION "version="
#define UNWINDER "unwind-"
#define LINES "lines-"

/* What perf said. A question that it did not understand has an empty answer. */
struct replies {
	const char *build_options, *commands, *libraries;
	struct strings report_options;
};

static const char *output_of(const struct outcome *outcome)
{
	/* The status says nothing: --list-opts exits with 130. */
	return outcome ? outcome->out : "";
}

static struct replies ask(struct pool *pool, const struct perf *perf)
{
	struct strings env = { .pool = pool };
	struct perf traced = *perf;
	const struct outcome *commands;

	/* perf 6.12 does not list libLLVM among its options, but the loader names it. */
	strings_extend(&env, perf->env);
	strings_add(&env, "LD_DEBUG=libs");
	traced.env = env.items;
	commands = perf_run(pool, &traced, LIST("--list-cmds"));
	return (struct replies){
		output_of(perf_run(pool, perf, LIST("version", "--build-options"))),
		output_of(commands),
		commands ? commands->err : "",
		split(pool, output_of(perf_run(pool, perf, LIST("report", "--list-opts"))), " \n"),
	};
}

/* Finds a line like "  libunwind: [ on  ]  # HAVE_LIBUNWIND_SUPPORT". */
static bool says(const struct replies *replies, const char *option, const char *state)
{
	struct pool *pool = pool_new(NULL);
	const struct strings lines = split(pool, replies->build_options, "\n");
	bool found = false;

	for (size_t i = 0; i < lines.count; i++) {
		const struct strings words = split(pool, lines.items[i], " :[]");

		found |= words.count > 1 && equal(words.items[0], option) &&
			 equal(words.items[1], state);
	}
	pool_free(pool);
	return found;
}

/* Without unwind.style, perf has one unwinder, and libunwind is preferred. */
static void add_unwinders(struct text *words, const struct replies *replies)
{
	const bool style = list_has(replies->report_options.items, "--unwind-style");
	const bool libunwind = says(replies, "libunwind", "on");

	if (says(replies, "dwarf-unwind", "OFF"))
		return;
	if (!says(replies, "libdw-dwarf-unwind", "OFF") && (style || !libunwind))
		text_printf(words, " " UNWINDER "libdw");
	if (libunwind)
		text_printf(words, " " UNWINDER "libunwind");
	if (style)
		text_printf(words, " unwind.style");
}

/* Without addr2line.style, perf uses the first of these that it has. */
static void add_line_sources(struct text *words, const struct replies *replies)
{
	const bool style = list_has(replies->report_options.items, "--addr2line-style");
	const struct {
		const char *name;
		bool present;
	} sources[] = {
		{ "libdw", style && says(replies, "dwarf", "on") },
		{ "llvm", says(replies, "libLLVM", "on") ||
				  (!says(replies, "libLLVM", "OFF") &&
				   strstr(replies->libraries, "find library=libLLVM")) },
		{ "libbfd", says(replies, "libbfd", "on") },
		{ "addr2line", true },
	};

	for (size_t i = 0; i < ARRAY_SIZE(sources); i++) {
		if (!sources[i].present)
			continue;
		text_printf(words, " " LINES "%s", sources[i].name);
		if (!style)
			return;
	}
	text_printf(words, " addr2line.style");
}

const char *perf_features_ask(struct pool *pool, const struct perf *perf, bool version_only)
{
	const char *version = perf ? perf_version(pool, perf) : NULL;
	struct text words = { .pool = pool };
	struct strings commands;
	struct replies replies;

	if (!version) {
		char *problem = pool_printf(pool, PROBLEM "%.300s", error_text());

		for (char *newline = problem; (newline = strchr(newline, '\n'));)
			*newline = ' ';
		return trim(problem);
	}
	text_printf(&words, VERSION "%s", version);
	if (version_only)
		return text_string(&words);
	replies = ask(pool, perf);
	for (const char *const *name = LIST("libelf", "dwarf", "lzma", "libtraceevent"); *name;
	     name++)
		if (!says(&replies, *name, "OFF"))
			text_printf(&words, " %s", *name);
	commands = split(pool, replies.commands, " \n");
	if (list_has(commands.items, "trace") || !list_has(commands.items, "record"))
		text_printf(&words, " trace");
	add_unwinders(&words, &replies);
	add_line_sources(&words, &replies);
	return text_string(&words);
}

const struct perf_features *perf_features_read(struct pool *pool, const char *answers)
{
	struct perf_features *features = pool_alloc(pool, sizeof(*features));
	const struct strings words = split(pool, answers, " ");

	features->built_in.pool = features->unwinders.pool = features->line_sources.pool = pool;
	if (starts_with(answers, PROBLEM))
		features->problem = answers + strlen(PROBLEM);
	for (size_t i = 0; !features->problem && i < words.count; i++) {
		const char *word = words.items[i];

		if (starts_with(word, VERSION))
			features->version = word[strlen(VERSION)] ? word + strlen(VERSION) : NULL;
		else if (starts_with(word, UNWINDER))
			strings_add(&features->unwinders, word);
		else if (starts_with(word, LINES))
			strings_add(&features->line_sources, word);
		else
			strings_add(&features->built_in, word);
	}
	return features;
}

const char *perf_pin(struct pool *pool, const struct perf_features *features, const char *tag)
{
	if (list_has(features->unwinders.items, tag) &&
	    list_has(features->built_in.items, "unwind.style"))
		return pool_printf(pool, "[unwind]\nstyle = %s\n", tag + strlen(UNWINDER));
	if (list_has(features->line_sources.items, tag) &&
	    list_has(features->built_in.items, "addr2line.style"))
		return pool_printf(pool, "[addr2line]\nstyle = %s\n", tag + strlen(LINES));
	return NULL;
}

bool perf_at_least(const struct perf_features *features, const char *release)
{
	return features->version && version_compare(features->version, release) >= 0;
}
