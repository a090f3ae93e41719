// SPDX-License-Identifier: GPL-2.0
#include "binary/place.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define SPECIAL "=@+:;%"
#define UNSUPPORTED "=;*?[ \t\r\n"

/* Reads up to the next special character that has no backslash. NULL if that is nothing. */
static const char *read_name(struct pool *pool, const char **rest)
{
	struct text name = { .pool = pool };
	const char *at = *rest;

	for (; *at && !strchr(SPECIAL UNSUPPORTED, *at); at++) {
		if (*at == '\\' && at[1])
			at++;
		text_append(&name, at, 1);
	}
	*rest = at;
	return name.len ? text_string(&name) : NULL;
}

static bool read_number(const char *string, int base, uint64_t *number)
{
	char *end;

	errno = 0;
	*number = strtoull(string, &end, base);
	return isdigit((unsigned char)*string) && !*end && !errno && *number <= INT_MAX;
}

static bool read_suffix(const char *suffix, struct place *place)
{
	switch (*suffix) {
	case ':':
		place->form = PLACE_LINE;
		return read_number(suffix + 1, 10, &place->number);
	case '+':
		place->form = PLACE_OFFSET;
		return read_number(suffix + 1, 0, &place->number);
	case '%':
		place->form = PLACE_RETURN;
		return equal(suffix, "%return");
	default:
		return !*suffix;
	}
}

int place_parse(struct pool *pool, const char *text, struct place *place)
{
	const char *rest = text;
	bool good;

	if (strlen(text) > PLACE_LIMIT)
		return error_set(0, "a place is longer than %d bytes", PLACE_LIMIT);
	*place = (struct place){ .text = pool_strdup(pool, text) };
	place->function = read_name(pool, &rest);
	/* An address is no name, though a file's may start with a digit. */
	good = place->function && (!isdigit((unsigned char)*text) || strchr(text, '.'));
	if (good && *rest == '@') {
		rest++;
		place->file = read_name(pool, &rest);
		good = place->file;
	}
	if (!good || !read_suffix(rest, place))
		return error_set(0, "'%s' is not FUNC[@FILE][:LINE|+OFFSET|%%return] or FILE:LINE",
				 text);
	/* A dot is all that tells FILE:LINE from FUNC:LINE. */
	if (place->form == PLACE_LINE && !place->file && strchr(place->function, '.')) {
		place->file = place->function;
		place->function = NULL;
	}
	return 0;
}

const char *place_escape(struct pool *pool, const char *name)
{
	struct text escaped = { .pool = pool };

	for (; *name; name++)
		text_printf(&escaped, "%s%c", strchr(SPECIAL UNSUPPORTED "\\", *name) ? "\\" : "",
			    *name);
	return text_string(&escaped);
}
