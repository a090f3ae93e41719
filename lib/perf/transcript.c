// SPDX-License-Identifier: GPL-2.0
#include "perf/transcript.h"

#include <string.h>

#include "base/text.h"
#include "perf/syntax.h"

struct reading {
	struct pool *pool;
	struct sample *sample;
	bool started, has_header;
	/* A blank or foreign line has come since the last frame. */
	bool after_gap;
	/* So has a paragraph of prose. */
	bool after_prose;
};

/* An inlined frame has the address of its host, which follows it. */
static void find_hosts(struct chain *chain)
{
	for (size_t i = chain->count; i-- > 1;) {
		const struct frame *host = &chain->frames[i];
		struct frame *frame = &chain->frames[i - 1];

		if (frame->inlined && frame->has_address && host->has_address &&
		    frame->address == host->address && host->symbol &&
		    frame->offset == host->offset)
			frame->object = host->object;
	}
}

static void add_sequel(struct reading *r, const struct frame *sequel)
{
	struct chain *chain = &r->sample->chain;
	struct frame *frame = &chain->frames[chain->count - 1];

	if (sequel->file && !frame->file) {
		frame->file = pool_strdup(r->pool, sequel->file);
		frame->line = sequel->line;
	}
	if (!frame->object && !frame->inlined) {
		frame->object = pool_strdup(r->pool, sequel->object);
		frame->inlined = sequel->inlined;
	}
}

static int add_frame(struct reading *r, struct frame frame)
{
	struct chain *chain = &r->sample->chain;

	if (chain->count == CHAIN_LIMIT)
		return error_set(0, "the chain is deeper than the limit of %d frames", CHAIN_LIMIT);
	frame.symbol = pool_strdup(r->pool, frame.symbol);
	frame.object = pool_strdup(r->pool, frame.object);
	*PUSH(r->pool, chain->frames, chain->count) = frame;
	return 0;
}

/* A blank line does not end a sample with a header, so that double-spaced text reads the same. */
static bool starts_sample(const struct reading *r, const struct line *line)
{
	return line->kind == LINE_HEADER ||
	       (line->kind == LINE_FRAME &&
		(!r->started || r->after_prose || (!r->has_header && r->after_gap)));
}

/* Two words with nothing else to them, such as "a test", are a frame only among frames. */
static bool is_prose(const struct reading *r, const struct line *line)
{
	const struct frame *frame = &line->frame;

	return line->kind == LINE_FRAME && !frame->object && !frame->inlined &&
	       !frame->has_offset && frame->address < 0x100 && (r->after_gap || !r->started);
}

static int take_line(struct transcript *transcript, struct reading *r, const struct line *line)
{
	const unsigned long number = transcript->lines->number;

	if (starts_sample(r, line)) {
		transcript->sample_line = number;
		r->started = true;
		r->has_header = line->kind == LINE_HEADER;
		*r->sample = line->sample;
		r->sample->event = pool_strdup(r->pool, line->sample.event);
		r->sample->details = pool_strdup(r->pool, line->sample.details);
	}
	if (line->kind == LINE_SEQUEL && r->sample->chain.count)
		add_sequel(r, &line->frame);
	else if ((line->kind == LINE_OTHER || line->kind == LINE_SEQUEL) && !transcript->stray_line)
		transcript->stray_line = number;
	else if (line->kind == LINE_LOSS && !transcript->loss_line)
		transcript->loss_line = number;
	r->after_prose |= line->kind == LINE_OTHER && r->after_gap && r->sample->chain.count;
	r->after_gap = line->kind == LINE_BLANK || line->kind == LINE_OTHER;
	return line->has_frame && add_frame(r, line->frame) ? lines_blame(transcript->lines) : 0;
}

int transcript_next(struct transcript *transcript, struct pool *pool, struct sample *sample)
{
	struct reading r = { .pool = pool, .sample = sample };
	int ret = 0;

	*sample = (struct sample){ 0 };
	do {
		struct pool *work;
		struct line line;
		char *text;

		if (!transcript->pending) {
			ret = lines_next(transcript->lines, &text);
			if (ret <= 0)
				break;
			transcript->pending = text + strspn(text, ">| \t");
		}
		work = pool_new(NULL);
		line = line_parse(work, transcript->pending);
		if (is_prose(&r, &line))
			line = (struct line){ .kind = LINE_OTHER };
		ret = 1;
		if (!r.started || !starts_sample(&r, &line)) {
			transcript->pending = NULL;
			ret = take_line(transcript, &r, &line);
		}
		pool_free(work);
	} while (!ret);
	find_hosts(&sample->chain);
	return ret < 0 ? -1 : r.started;
}
