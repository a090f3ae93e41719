// SPDX-License-Identifier: GPL-2.0
#include "frames/pattern.h"

#include <string.h>

#include "base/text.h"

/* The diff of a longer one may not show its end. */
#define SHORT_CHAIN 8

/* The last lone `@`: a double one belongs to a symbol version. */
static char *find_separator(char *text)
{
	for (size_t i = strlen(text); i--;)
		if (text[i] == '@' && text[i + 1] != '@' && (!i || text[i - 1] != '@'))
			return text + i;
	return NULL;
}

static int parse_frame(struct pool *pool, const char *text, struct expected_frame *frame)
{
	char *symbol, *separator;

	if (strlen(text) > PATTERN_FRAME_LIMIT)
		return error_set(0, "a frame of the pattern is longer than the limit of %d bytes",
				 PATTERN_FRAME_LIMIT);
	frame->label = pool_strdup(pool, text);
	frame->optional = ends_with(text, "?");
	frame->symbol = symbol = pool_strndup(pool, text, strlen(text) - frame->optional);
	separator = find_separator(symbol);
	if (separator && !equal(separator, "@plt")) {
		*separator = '\0';
		frame->object = separator + 1;
	}
	if (!*symbol)
		return error_set(0, "frame '%s' has no symbol; write * for any", text);
	if (frame->object && !*frame->object)
		return error_set(0, "frame '%s' has no object after its @", text);
	if (frame->object && strchr(frame->object, '/'))
		return error_set(0, "frame '%s' has a path; give the object's base name", text);
	if (ends_with(frame->object ? frame->object : symbol, "?") || ends_with(symbol, "?"))
		return error_set(0, "frame '%s' has a misplaced ?; one goes at the very end", text);
	return 0;
}

const struct expected_frames *pattern_parse(struct pool *pool, const char *const *frames,
					    bool exact)
{
	struct expected_frames *pattern = pool_alloc(pool, sizeof(*pattern));

	pattern->gaps = !exact;
	pattern->open_ended = true;
	for (; frames && *frames; frames++) {
		if (pattern->count == PATTERN_LIMIT) {
			error_set(0, "the pattern has more than the limit of %d frames",
				  PATTERN_LIMIT);
			return NULL;
		}
		if (parse_frame(pool, *frames, PUSH(pool, pattern->items, pattern->count)))
			return NULL;
	}
	if (!pattern->count) {
		error_set(0, "the pattern has no frame");
		return NULL;
	}
	pattern->reach = pattern->count;
	return pattern;
}

bool pattern_match(const struct expected_frames *pattern, const struct chain *chain)
{
	struct pool *pool = pool_new(NULL);
	const bool matches = frames_compare(pool, pattern, chain).matches;

	pool_free(pool);
	return matches;
}

static const char *first_difference(struct pool *pool, const struct diff *diff)
{
	const struct diff_row *row = diff->rows;

	while (!row->mark)
		row++;
	if (row->misplaced)
		return pool_printf(pool, "%s is not in its place", row->expected->label);
	if (row->expected)
		return pool_printf(pool, "no frame matches %s", row->expected->label);
	return pool_printf(pool, "%s is %s", frame_text(pool, row->seen),
			   row == diff->rows ? "at the top of the chain" : "an extra frame");
}

const char *pattern_diff(struct pool *pool, const struct expected_frames *pattern,
			 const struct chain *chain, const char *source)
{
	const struct diff diff = frames_compare(pool, pattern, chain);
	struct text text = { .pool = pool };

	text_printf(&text, "%s\n%s",
		    chain->count ? first_difference(pool, &diff) : "the sample has no frames",
		    diff_text(pool, &diff, source));
	if (chain->count > SHORT_CHAIN)
		text_printf(&text, "the chain has %zu frames, and ends at %s\n", chain->count,
			    frame_text(pool, &chain->frames[chain->count - 1]));
	return text_string(&text);
}
