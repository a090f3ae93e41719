// SPDX-License-Identifier: GPL-2.0
/* diff_text() of compare.h. */
#include <string.h>
#include <sys/param.h>

#include "base/text.h"
#include "frames/compare.h"

#define CONTEXT_ROWS 8
#define MAX_COLUMN 60

static bool worth_showing(const struct diff *diff, size_t row)
{
	const size_t end = MIN(diff->count, row + CONTEXT_ROWS + 1);

	for (size_t i = row > CONTEXT_ROWS ? row - CONTEXT_ROWS : 0; i < end; i++)
		if (diff->rows[i].mark)
			return true;
	return row < CONTEXT_ROWS;
}

/* In a row that is wrong, the difference may be in the source line. */
static const char *with_line(struct pool *pool, const struct diff_row *row, const char *text,
			     const struct frame *frame)
{
	if (row->mark != MARK_WRONG || !frame->file)
		return text;
	return pool_printf(pool, "%s %s:%u", text, base_name(frame->file), frame->line);
}

static const char *label_of(struct pool *pool, const struct diff_row *row)
{
	return row->expected ? with_line(pool, row, row->expected->label, &row->expected->frame) :
			       "";
}

const char *diff_text(struct pool *pool, const struct diff *diff, const char *source)
{
	struct text text = { .pool = pool };
	size_t width = strlen("expected");
	bool folded = false;

	for (size_t i = 0; i < diff->count; i++)
		width = MAX(width, MIN(strlen(label_of(pool, &diff->rows[i])), MAX_COLUMN));
	text_printf(&text, "    %-*s   %s\n", (int)width, "expected", source);
	for (size_t i = 0; i < diff->count; i++) {
		const struct diff_row *row = &diff->rows[i];
		const char *label = label_of(pool, row);
		const int mark = row->mark ? (int)row->mark : ' ';
		const bool show = worth_showing(diff, i);

		if (show && !row->seen)
			text_printf(&text, "  %c %s\n", mark, label);
		else if (show)
			text_printf(&text, "  %c %-*s   %s\n", mark, (int)width, label,
				    with_line(pool, row, frame_text(pool, row->seen), row->seen));
		else if (!folded)
			text_printf(&text, "    ...\n");
		folded = !show;
	}
	return text_string(&text);
}
