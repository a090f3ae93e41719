// SPDX-License-Identifier: GPL-2.0
#include "printed.h"

#include <string.h>

#include "perf/header.h"
#include "perf/transcript.h"

static bool is_loss(const char *line, size_t len)
{
	static const char word[] = "PERF_RECORD_LOST";

	return memmem(line, len, word, strlen(word));
}

/* Ends the sample in hand before the current line. False if there is none. */
static bool hand_over(struct cutter *cutter, struct printed *printed)
{
	struct text *sample = &cutter->sample;

	if (!cutter->body)
		return false;
	sample->pool = cutter->text.pool;
	sample->len = 0;
	text_append(sample, cutter->text.data + cutter->start, cutter->line - cutter->start);
	*printed = (struct printed){ sample->data, sample->data + cutter->body };
	cutter->body = 0;
	return true;
}

static void drop_read_text(struct cutter *cutter)
{
	const size_t read = cutter->body ? cutter->start : cutter->line;

	if (!read)
		return;
	cutter->text.len -= read;
	memmove(cutter->text.data, cutter->text.data + read, cutter->text.len);
	cutter->line -= read;
	cutter->start = 0;
}

bool cutter_next(struct cutter *cutter, bool at_end, struct printed *printed)
{
	while (cutter->line < cutter->text.len) {
		const char *line = cutter->text.data + cutter->line;
		const char *end = memchr(line, '\n', cutter->text.len - cutter->line);
		const size_t len = end ? (size_t)(end - line) + 1 : cutter->text.len - cutter->line;
		const char *name = *line == '\t' ?
					   NULL :
					   memmem(line, len, cutter->event, strlen(cutter->event));
		const bool loss = *line != '\t' && is_loss(line, len);

		if (!end && !at_end)
			break;
		if ((name || loss) && hand_over(cutter, printed))
			return true;
		cutter->loss |= loss;
		if (name && !loss) {
			cutter->start = cutter->line;
			cutter->body = (size_t)(name - line) + strlen(cutter->event);
		}
		cutter->stray |= !cutter->body && !loss && *line != '\n';
		cutter->line += len;
	}
	if (at_end && hand_over(cutter, printed))
		return true;
	drop_read_text(cutter);
	return false;
}

struct sample printed_header(struct pool *pool, const struct printed *printed)
{
	const char *line = pool_strndup(pool, printed->text, strcspn(printed->text, "\n"));

	return header_parse(pool, line, strchr(line, '\0')).sample;
}

int printed_chain(struct pool *pool, const struct printed *printed, struct chain *chain)
{
	struct transcript transcript = { .lines = lines_from(pool, "a sample", printed->text) };
	struct sample sample, other;
	const int found = transcript.lines ? transcript_next(&transcript, pool, &sample) : -1;

	if (found > 0 && !transcript_next(&transcript, pool, &other) && !transcript.stray_line) {
		*chain = sample.chain;
		return 0;
	}
	if (found >= 0)
		error_set(0, "some lines are no part of a sample");
	return error_wrap("perf's text cannot be read");
}
