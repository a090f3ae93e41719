// SPDX-License-Identifier: GPL-2.0
#include "perf/frame_line.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/text.h"
#include "perf/words.h"

static bool starts_word(const char *text, const char *at)
{
	return at == text || isblank((unsigned char)at[-1]);
}

static bool opens_object(const char *text, const char *open)
{
	return *open == '(' && starts_word(text, open) &&
	       (open[1] == '/' || open[1] == '[' || starts_with(open, "(./") ||
		starts_with(open, "(inlined)"));
}

/* The bracket that the last character of @text closes, or NULL. */
static const char *find_opening(const char *text)
{
	size_t depth = 0;

	if (!ends_with(text, ")"))
		return NULL;
	for (const char *at = text + strlen(text); at-- > text;) {
		depth += *at == ')';
		if (*at == '(' && !--depth)
			return at;
	}
	return NULL;
}

const char *object_find(const char *text)
{
	const char *open = find_opening(text);

	if (open && opens_object(text, open))
		return open;
	/* A path need not balance its brackets. */
	for (open = text; ends_with(text, ")") && (open = strchr(open, '(')); open++)
		if (opens_object(text, open))
			return strstr(open, ") (") ? NULL : open;
	return NULL;
}

size_t objects_count(const char *text, const char *end)
{
	bool quoted = false;
	size_t count = 0;

	for (const char *at = text; at < end; at++) {
		quoted ^= *at == '"';
		count += !quoted && opens_object(text, at);
	}
	return count;
}

/* An object that is a bare name, as for BPF programs, or empty, as in old versions. */
static const char *find_bare_object(const char *text)
{
	const char *open = find_opening(text);

	return open && starts_word(text, open) && (!*next_word(open) || ends_with(open, "d))")) ?
		       open :
		       NULL;
}

/* Cuts a last "+0x1f" off @text. */
static bool cut_offset(char *text, uint64_t *offset)
{
	char *plus = strrchr(text, '+');

	if (!plus || !starts_with(plus, "+0x") || !word_is_hex(plus + 3) || *next_word(plus))
		return false;
	*offset = strtoull(plus + 3, NULL, 16);
	*plus = '\0';
	return true;
}

static void take_object(struct pool *pool, const char *open, struct frame *frame)
{
	char *object = pool_strndup(pool, open + 1, strlen(open) - 2);
	uint64_t dsoff;

	cut_offset(object, &dsoff);
	if (ends_with(object, " (deleted)"))
		object[strlen(object) - strlen(" (deleted)")] = '\0';
	frame->inlined = equal(object, "inlined");
	frame->object = frame->inlined ? NULL : *object ? object : UNKNOWN;
}

static void take_symbol(char *symbol, struct frame *frame)
{
	frame->has_offset = cut_offset(symbol, &frame->offset);
	/* perf trace puts the address in place of a name that it does not know. */
	if (starts_with(symbol, "[0") && ends_with(symbol, "]")) {
		frame->address = strtoull(symbol + 1, NULL, 16);
		frame->has_address = true;
	} else if (*symbol && !equal(symbol, UNKNOWN)) {
		frame->symbol = symbol;
	}
}

static bool is_plain_symbol(const char *text)
{
	const char *scope = strstr(text, "::");

	return !*next_word(text) || starts_with(text, "operator") ||
	       (scope && !starts_word(text, scope)) ||
	       (strchr(text, '(') && ends_with(text, ")")) ||
	       (strchr(text, '<') && ends_with(text, ">"));
}

struct printed_frame frame_parse(struct pool *pool, const char *text, bool addressed)
{
	const char *start = addressed ? next_word(text) : text, *open = object_find(start);
	struct printed_frame printed = { .addressed = addressed, .has_object = open };
	size_t objects;
	char *symbol;

	open = open ?: find_bare_object(start);
	symbol = trim(pool_strndup(pool, start, open ? (size_t)(open - start) : strlen(start)));
	if (open)
		take_object(pool, open, &printed.frame);
	if (addressed) {
		printed.frame.address = strtoull(text, NULL, 16);
		printed.frame.has_address = true;
	}
	/* Old versions leave the column empty for a name that they do not know. */
	printed.nameless = !*symbol && start <= text + word_length(text) + 1;
	objects = objects_count(symbol, object_find(symbol) ?: strchr(symbol, '\0'));
	printed.cut = !open && objects == 1 && !strchr(strrchr(symbol, '('), ')');
	printed.joined = objects > printed.cut || strstr(symbol, "(inlined)");
	take_symbol(symbol, &printed.frame);
	printed.plain_symbol = is_plain_symbol(symbol);
	return printed;
}

bool source_parse(struct pool *pool, const char *text, struct frame *frame)
{
	const char *open = object_find(text), *colon, *mark;

	if (open == text || equal(open, "(inlined)")) {
		take_object(pool, open, frame);
		text = trim(pool_strndup(pool, text, (size_t)(open - text)));
	}
	colon = strrchr(text, ':');
	if (colon && word_is_of(colon + 1, DIGITS) && !*next_word(colon)) {
		frame->line = (unsigned int)strtoul(colon + 1, NULL, 10);
		if (colon > text && !starts_with(text, "??"))
			frame->file = pool_strndup(pool, text, (size_t)(colon - text));
		return true;
	}
	mark = strrchr(text, '[');
	if (mark && !starts_word(text, mark) && equal(mark + 1 + strspn(mark + 1, HEX_DIGITS), "]"))
		return true;
	mark = strrchr(text, '+');
	return !*text || (mark && word_is_of(mark + 1, DIGITS) && !*next_word(mark));
}
