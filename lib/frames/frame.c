// SPDX-License-Identifier: GPL-2.0
#include "frames/frame.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

size_t unversioned_length(const char *symbol)
{
	/* A PLT stub is another function, not a version. */
	return ends_with(symbol, "@plt") ? strlen(symbol) : strcspn(symbol, "@");
}

static bool name_fits(const char *pattern, const char *name)
{
	const size_t len = unversioned_length(name);

	return wildcard_match(pattern, name) ||
	       (name[len] && wildcard_match(pattern, strndupa(name, len)));
}

bool frame_is_named(const struct frame *frame, const char *pattern)
{
	for (const char *const *alias = frame->aliases; alias && *alias; alias++)
		if (name_fits(pattern, *alias))
			return true;
	return name_fits(pattern, frame->symbol ? frame->symbol : UNKNOWN);
}

const char *frame_text(struct pool *pool, const struct frame *frame)
{
	struct text text = { .pool = pool };

	text_printf(&text, "%s", frame->symbol ? frame->symbol : UNKNOWN);
	if (frame->has_offset)
		text_printf(&text, "+0x%" PRIx64, frame->offset);
	if (frame->inlined || frame->object)
		text_printf(&text, " (%s)", frame->inlined ? "inlined" : base_name(frame->object));
	return text_string(&text);
}

const char *chain_text(struct pool *pool, const struct chain *chain)
{
	struct text text = { .pool = pool };

	for (size_t i = 0; i < chain->count; i++) {
		const struct frame *frame = &chain->frames[i];

		if (frame->has_address)
			text_printf(&text, "%16" PRIx64, frame->address);
		text_printf(&text, "  %s", frame_text(pool, frame));
		if (frame->file)
			text_printf(&text, " %s:%u", base_name(frame->file), frame->line);
		text_printf(&text, "\n");
	}
	return chain->count ? text_string(&text) : "  (no frames)\n";
}
