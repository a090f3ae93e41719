/* SPDX-License-Identifier: GPL-2.0 */
/* Strings, lists of strings, and text that grows. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>

#include "base/pool.h"

/* A list of strings that ends in NULL, such as an argv. */
#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Start with { .pool = pool }. @items ends in NULL once something has been added. */
struct strings {
	struct pool *pool;
	const char **items;
	size_t count;
};

/* Neither copies the strings. A NULL @list adds nothing. */
void strings_add(struct strings *strings, const char *string);
void strings_extend(struct strings *strings, const char *const *list);
bool list_has(const char *const *list, const char *string);
/* The pieces of @string between any of the @separators, without the empty ones. */
struct strings split(struct pool *pool, const char *string, const char *separators);

/* The lines of @string that hold @part. */
struct strings lines_with(struct pool *pool, const char *string, const char *part);

/* Start with { .pool = pool }. */
struct text {
	struct pool *pool;
	char *data;
	size_t len, room;
};

void text_append(struct text *text, const void *bytes, size_t len);
void text_printf(struct text *text, const char *format, ...) PRINTF(2, 3);
const char *text_string(const struct text *text) __attribute__((returns_nonnull));

/* NULL equals only NULL. */
bool equal(const char *a, const char *b);
bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);
const char *base_name(const char *path);
/* Cuts white space from both ends, in place. */
char *trim(char *string);
/* With one space between words, and none around them. */
const char *squeeze(struct pool *pool, const char *line);
/* `*` stands for any run of characters, and nothing else is special. */
bool wildcard_match(const char *pattern, const char *string);
/* For an error about the unknown @name: "; the nearest is 'X'", or "" if @names is empty. */
const char *nearest_name(struct pool *pool, const char *name, const char *const *names);
/* Reads a whole string as a decimal number from @min to @max. */
int parse_number(const char *string, unsigned long min, unsigned long max, unsigned long *number);
/* @argv as one would type it into a shell. */
const char *shell_words(struct pool *pool, const char *const *argv);

#endif
