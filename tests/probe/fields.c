// SPDX-License-Identifier: GPL-2.0
#include "fields.h"

#include <string.h>

/* Strings are not escaped, so one ends at the first quote that ends a word. 0 if it never does. */
static size_t value_length(const char *value, const char *separator)
{
	if (*value != '"')
		return strcspn(value, separator);
	for (const char *at = value + 1; (at = strchr(at, '"')); at++)
		if (!at[1] || starts_with(at + 1, separator))
			return (size_t)(at + 1 - value);
	return 0;
}

/* Each field is a name, @sign and a value. */
static bool read_fields(struct pool *pool, const char *rest, const char *sign,
			const char *separator, struct fetched *fetched)
{
	while (*(rest += strspn(rest, separator))) {
		const char *name = pool_strndup(pool, rest, strcspn(rest, sign));
		size_t len;

		rest += strlen(name);
		if (!*name || !starts_with(rest, sign) || strchr(name, ' '))
			return false;
		rest += strlen(sign);
		len = value_length(rest, separator);
		if (!len)
			return false;
		*PUSH(pool, fetched->fields, fetched->count) =
			(struct field){ name, pool_strndup(pool, rest, len) };
		rest += len;
	}
	return true;
}

static bool read_line(struct pool *pool, char *rest, struct fetched *fetched)
{
	char *event = strsep(&rest, " ");

	if (!rest || !ends_with(event, ":") || *trim(rest) != '(' || !(rest = strchr(rest, ')')))
		return false;
	event[strlen(event) - 1] = '\0';
	fetched->event = event;
	return read_fields(pool, rest + 1, "=", " ", fetched);
}

int fields_parse(struct pool *pool, const char *line, struct fetched *fetched)
{
	*fetched = (struct fetched){ 0 };
	if (!read_line(pool, trim(pool_strdup(pool, line)), fetched))
		return error_set(0, "perf script printed a line that is no probe's sample\n%s",
				 line);
	return 0;
}

static bool read_traced(struct pool *pool, char *rest, struct fetched *fetched)
{
	const char *head = strsep(&rest, "("), *blank = strrchr(head, ' ');

	fetched->event = blank ? blank + 1 : head;
	if (!rest || !ends_with(rest, ")") || !strchr(fetched->event, ':'))
		return false;
	rest[strlen(rest) - 1] = '\0';
	return read_fields(pool, rest, ": ", ", ", fetched);
}

int fields_parse_traced(struct pool *pool, const char *line, struct fetched *fetched)
{
	*fetched = (struct fetched){ 0 };
	if (!read_traced(pool, trim(pool_strdup(pool, line)), fetched))
		return error_set(0, "perf trace printed a line that is no probe's sample\n%s",
				 line);
	return 0;
}

const char *field_value(const struct fetched *fetched, const char *name)
{
	for (size_t i = 0; i < fetched->count; i++)
		if (equal(fetched->fields[i].name, name))
			return fetched->fields[i].value;
	return NULL;
}
