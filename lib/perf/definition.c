// SPDX-License-Identifier: GPL-2.0
#include "perf/definition.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define COMPLAINT_LINES 4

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

/* Each point gets an event name that holds its number, which tells whose a definition is. */
static int ask(struct pool *pool, const struct perf *perf, const char *const *options,
	       const char *const *points, size_t count, struct definitions *results)
{
	struct strings args = { .pool = pool }, lines;
	const struct outcome *outcome;

	strings_add(&args, "probe");
	strings_extend(&args, options);
	for (size_t i = 0; i < count; i++)
		strings_extend(&args, LIST("-D", pool_printf(pool, "at%zu=%s", i, points[i])));
	outcome = perf_run(pool, perf, args.items);
	if (!outcome)
		return -1;
	for (size_t i = 0; i < count; i++)
		results[i] = (struct definitions){ .outcome = outcome };
	lines = split(pool, outcome->out, "\n");
	for (size_t i = 0; i < lines.count; i++) {
		struct definition definition;
		size_t number;

		if (!definition_parse(pool, lines.items[i], &definition) ||
		    !starts_with(definition.event, "at"))
			continue;
		number = strtoul(definition.event + 2, NULL, 10);
		if (number < count)
			*PUSH(pool, results[number].items, results[number].count) = definition;
	}
	return 0;
}

struct definitions *perf_define(struct pool *pool, const struct perf *perf,
				const char *const *options, const char *const *points, size_t count)
{
	struct definitions *results = pool_alloc(pool, (count + 1) * sizeof(*results));
	const struct outcome *batch;
	bool all_accepted = true;

	if (count && ask(pool, perf, options, points, count, results))
		return NULL;
	batch = results->outcome;
	if (count < 2 || !batch->status)
		return results;
	for (size_t i = 0; i < count; i++) {
		if (ask(pool, perf, options, &points[i], 1, &results[i]))
			return NULL;
		all_accepted &= !results[i].outcome->status;
	}
	/* On a large file, many points may honestly take longer than one call is given. */
	if (all_accepted && !batch->stopped)
		results->bad_batch = batch;
	return results;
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
