// SPDX-License-Identifier: GPL-2.0
/* Reads patterns, and holds one frame of a pattern against one of a chain. */
#include "frames/pattern.h"

#include <string.h>

#include "base/text.h"

/* The last lone `@`: a double one belongs to a symbol version. */
static char *find_separator(char *text)
{
	for (size_t i = strlen(text); i--;)
		if (text[i] == '@' && text[i + 1] != '@' && (!i || text[i - 1] != '@'))
			return text + i;
	return NULL;
}

static int parse_frame(struct pool *pool, const char *text, struct pattern_frame *frame)
{
	char *symbol, *separator;

	if (strlen(text) > PATTERN_FRAME_LIMIT)
		return error_set(0, "a frame of the pattern is longer than the limit of %d bytes",
				 PATTERN_FRAME_LIMIT);
	frame->text = pool_strdup(pool, text);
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

const struct pattern *pattern_parse(struct pool *pool, const char *const *frames, bool exact)
{
	struct pattern *pattern = pool_alloc(pool, sizeof(*pattern));

	pattern->exact = exact;
	for (; frames && *frames; frames++) {
		if (pattern->count == PATTERN_LIMIT) {
			error_set(0, "the pattern has more than the limit of %d frames",
				  PATTERN_LIMIT);
			return NULL;
		}
		if (parse_frame(pool, *frames, PUSH(pool, pattern->frames, pattern->count)))
			return NULL;
	}
	if (!pattern->count) {
		error_set(0, "the pattern has no frame");
		return NULL;
	}
	return pattern;
}

bool pattern_frame_fits(const struct pattern_frame *want, const struct frame *frame)
{
	const bool named = want->symbol[strspn(want->symbol, "*")];

	if (!frame_is_named(frame, want->symbol))
		return false;
	if (!want->object)
		return true;
	if (!frame->object)
		return frame->inlined && named;
	return wildcard_match(want->object, base_name(frame->object));
}
