// SPDX-License-Identifier: GPL-2.0
#include "perf/definition.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/text.h"

#define COMPLAINT_LINES 4
/* How many calls take the place of one that failed. */
#define PARTS 8

static bool read_offset(const char *string, uint64_t *offset)
{
	char *end;

	*offset = strtoull(string, &end, 0);
	return isdigit((unsigned char)*string) && (!*end || *end == ' ' || *end == '(');
}

/* PATH:0xOFFSET, where the path may hold spaces and colons. */
static bool read_uprobe(char *where, struct definition *definition)
{
	char *last = NULL;

	for (char *at = where; (at = strstr(at, ":0x")); at++)
		last = at;
	if (!last)
		return false;
	*last = '\0';
	definition->file = where;
	definition->arguments = strchrnul(last + 1, ' ');
	return read_offset(last + 1, &definition->offset);
}

/* [MODULE:]SYMBOL[+OFFSET] or [MODULE:]ADDRESS. */
static bool read_kprobe(char *where, struct definition *definition)
{
	char *rest = strsep(&where, " ");

	definition->arguments = where ?: "";
	if (strchr(rest, ':'))
		definition->file = strsep(&rest, ":");
	if (read_offset(rest, &definition->offset))
		return true;
	definition->offset = 0;
	definition->symbol = strsep(&rest, "+");
	return *definition->symbol && (!rest || read_offset(rest, &definition->offset));
}

bool definition_parse(struct pool *pool, const char *line, struct definition *definition)
{
	/* The kernel puts a return probe's number of instances after the r. */
	const char *colon = *line == 'r' ? line + 1 + strspn(line + 1, "0123456789") : line + 1;
	char *rest;

	if ((*line != 'p' && *line != 'r') || *colon != ':')
		return false;
	rest = pool_strdup(pool, colon + 1);
	*definition = (struct definition){ .line = line, .at_return = *line == 'r' };
	definition->group = strsep(&rest, "/");
	definition->event = strsep(&rest, " ");
	if (!rest)
		return false;
	return memchr(rest, '/', strcspn(rest, " ")) ? read_uprobe(rest, definition) :
						       read_kprobe(rest, definition);
}

/* perf adds __return or a number to the @name that it was given. */
static bool is_named(const struct definition *definition, const char *name)
{
	return starts_with(definition->event, name) && strchr("_", definition->event[strlen(name)]);
}

/* One call. Its event name tells whose a definition is. */
static int ask(struct pool *pool, const struct perf *perf, const char *const *options,
	       const char *const *events, const char *const *points, size_t count,
	       struct definitions *results)
{
	struct strings args = { .pool = pool }, names = { .pool = pool }, lines;
	const struct outcome *outcome;

	strings_add(&args, "probe");
	strings_extend(&args, options);
	for (size_t i = 0; i < count; i++) {
		const char *name = events ? events[i] : pool_printf(pool, "at%zu", i);

		strings_add(&names, name);
		strings_extend(&args, LIST("-D", pool_printf(pool, "%s%s%s", name, *name ? "=" : "",
							     points[i])));
	}
	outcome = perf_run(pool, perf, args.items);
	if (!outcome)
		return -1;
	for (size_t i = 0; i < count; i++)
		results[i] = (struct definitions){ .outcome = outcome, .shared = count > 1 };
	lines = split(pool, outcome->out, "\n");
	for (size_t l = 0; l < lines.count; l++) {
		struct definition definition;

		if (!definition_parse(pool, lines.items[l], &definition))
			continue;
		for (size_t i = 0; i < count; i++)
			if (*names.items[i] ? is_named(&definition, names.items[i]) : count == 1)
				*PUSH(pool, results[i].items, results[i].count) = definition;
	}
	return 0;
}

/* perf stops at the first point that it refuses, and then prints no definition at all. */
static int ask_in_parts(struct pool *pool, const struct perf *perf, const char *const *options,
			const char *const *events, const char *const *points, size_t count,
			struct definitions *results)
{
	const struct outcome *batch;
	bool all_accepted = true;
	size_t size;

	if (ask(pool, perf, options, events, points, count, results))
		return -1;
	batch = results->outcome;
	if (count < 2 || !(batch->status || perf_defect(batch, "perf")))
		return 0;
	size = batch->stopped ? 1 : (count + PARTS - 1) / PARTS;
	for (size_t i = 0; i < count; i += size)
		if (ask_in_parts(pool, perf, options, events ? events + i : NULL, points + i,
				 MIN(size, count - i), results + i))
			return -1;
	for (size_t i = 0; i < count; i++)
		all_accepted &= !results[i].outcome->status && !results[i].bad_batch;
	/* On a large file, many points may honestly take longer than one call is given. */
	if (all_accepted && batch->status && !batch->stopped)
		results->bad_batch = batch;
	return 0;
}

struct definitions *perf_define_as(struct pool *pool, const struct perf *perf,
				   const char *const *options, const char *const *events,
				   const char *const *points, size_t count)
{
	struct definitions *results = pool_alloc(pool, (count + 1) * sizeof(*results));

	return count && ask_in_parts(pool, perf, options, events, points, count, results) ? NULL :
											    results;
}

struct definitions *perf_define_once(struct pool *pool, const struct perf *perf,
				     const char *const *options, const char *const *points,
				     size_t count)
{
	struct definitions *results = pool_alloc(pool, count * sizeof(*results));

	return ask(pool, perf, options, NULL, points, count, results) ? NULL : results;
}

struct definitions *perf_define(struct pool *pool, const struct perf *perf,
				const char *const *options, const char *const *points, size_t count)
{
	return perf_define_as(pool, perf, options, NULL, points, count);
}

const char *perf_complaint(struct pool *pool, const struct outcome *outcome)
{
	const struct strings lines = split(pool, outcome->err, "\r\n");
	struct text text = { .pool = pool };

	/* The last lines say why it gave up; warnings come before them. */
	for (size_t i = lines.count > COMPLAINT_LINES ? lines.count - COMPLAINT_LINES : 0;
	     i < lines.count; i++)
		text_printf(&text, "%s%.200s", text.len ? " " : "",
			    trim(pool_strdup(pool, lines.items[i])));
	return text_string(&text);
}
