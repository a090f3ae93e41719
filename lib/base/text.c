// SPDX-License-Identifier: GPL-2.0
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

void strings_add(struct strings *strings, const char *string)
{
	*PUSH(strings->pool, strings->items, strings->count) = string;
}

void strings_extend(struct strings *strings, const char *const *list)
{
	for (; list && *list; list++)
		strings_add(strings, *list);
}

bool list_has(const char *const *list, const char *string)
{
	for (; list && *list; list++)
		if (equal(*list, string))
			return true;
	return false;
}

struct strings split(struct pool *pool, const char *string, const char *separators)
{
	struct strings pieces = { .pool = pool };
	char *rest = pool_strdup(pool, string);

	while (rest) {
		const char *piece = strsep(&rest, separators);

		if (*piece)
			strings_add(&pieces, piece);
	}
	return pieces;
}

struct strings lines_with(struct pool *pool, const char *string, const char *part)
{
	const struct strings all = split(pool, string, "\n");
	struct strings lines = { .pool = pool };

	for (size_t i = 0; i < all.count; i++)
		if (strstr(all.items[i], part))
			strings_add(&lines, all.items[i]);
	return lines;
}

void text_append(struct text *text, const void *bytes, size_t len)
{
	if (!text->data || text->len + len >= text->room) {
		text->room = (text->len + len) * 2 + 1;
		text->data = pool_resize(text->pool, text->data, text->room);
	}
	memcpy(text->data + text->len, bytes, len);
	text->len += len;
	text->data[text->len] = '\0';
}

void text_printf(struct text *text, const char *format, ...)
{
	struct pool *pool = pool_new(NULL);
	const char *piece;
	va_list args;

	va_start(args, format);
	piece = pool_vprintf(pool, format, args);
	va_end(args);
	text_append(text, piece, strlen(piece));
	pool_free(pool);
}

const char *text_string(const struct text *text)
{
	return text->data ? text->data : "";
}

bool equal(const char *a, const char *b)
{
	return a && b ? *a == *b && !strcmp(a, b) : a == b;
}

bool starts_with(const char *string, const char *prefix)
{
	return !strncmp(string, prefix, strlen(prefix));
}

bool ends_with(const char *string, const char *suffix)
{
	const size_t len = strlen(string), suffix_len = strlen(suffix);

	return len >= suffix_len && !strcmp(string + len - suffix_len, suffix);
}

const char *base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

char *trim(char *string)
{
	size_t len;

	while (isspace((unsigned char)*string))
		string++;
	len = strlen(string);
	while (len && isspace((unsigned char)string[len - 1]))
		string[--len] = '\0';
	return string;
}

bool wildcard_match(const char *pattern, const char *string)
{
	const char *after_star = NULL, *resume = NULL;

	while (*string) {
		if (*pattern == '*') {
			after_star = ++pattern;
			resume = string;
		} else if (*pattern == *string) {
			pattern++;
			string++;
		} else if (after_star) {
			pattern = after_star;
			string = ++resume;
		} else {
			return false;
		}
	}
	return !pattern[strspn(pattern, "*")];
}

/* How many characters must be added, dropped, changed or swapped with their neighbour. */
static size_t edit_distance(struct pool *pool, const char *a, const char *b)
{
	const size_t rows = strlen(a), columns = strlen(b);
	size_t(*d)[columns + 1] = pool_alloc(pool, (rows + 1) * sizeof(*d));

	for (size_t i = 0; i <= rows; i++) {
		for (size_t j = 0; j <= columns; j++) {
			d[i][j] = i + j;
			if (i && j)
				d[i][j] = MIN(MIN(d[i - 1][j], d[i][j - 1]) + 1,
					      d[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				d[i][j] = MIN(d[i][j], d[i - 2][j - 2] + 1);
		}
	}
	return d[rows][columns];
}

const char *nearest_name(struct pool *pool, const char *name, const char *const *names)
{
	const char *nearest = NULL;
	size_t least = SIZE_MAX;

	for (; names && *names; names++) {
		struct pool *own = pool_new(NULL);
		const size_t distance = edit_distance(own, name, *names);

		pool_free(own);
		if (distance < least) {
			least = distance;
			nearest = *names;
		}
	}
	return nearest ? pool_printf(pool, "; the nearest is '%s'", nearest) : "";
}

int parse_number(const char *string, unsigned long min, unsigned long max, unsigned long *number)
{
	char *end;

	errno = 0;
	*number = strtoul(string, &end, 10);
	if (!isdigit((unsigned char)*string) || *end || errno || *number < min || *number > max)
		return error_set(0, "'%s' is not a number from %lu to %lu", string, min, max);
	return 0;
}

static bool needs_quotes(const char *word)
{
	for (const char *c = word; *c; c++)
		if (!isalnum((unsigned char)*c) && !strchr("_-+=.,:/@%", *c))
			return true;
	return !*word;
}

const char *shell_words(struct pool *pool, const char *const *argv)
{
	struct text line = { .pool = pool };

	for (const char *const *word = argv; *word; word++) {
		const char *quote = needs_quotes(*word) ? "'" : "";

		text_printf(&line, "%s%s", word == argv ? "" : " ", quote);
		for (const char *c = *word; *c; c++)
			text_append(&line, *c == '\'' ? "'\\''" : c, *c == '\'' ? 4 : 1);
		text_printf(&line, "%s", quote);
	}
	return text_string(&line);
}

const char *squeeze(struct pool *pool, const char *line)
{
	const struct strings words = split(pool, line, " \t");
	struct text text = { .pool = pool };

	for (size_t i = 0; i < words.count; i++)
		text_printf(&text, "%s%s", i ? " " : "", words.items[i]);
	return text_string(&text);
}
