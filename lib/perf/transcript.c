// SPDX-License-Identifier: GPL-2.0
#include "perf/transcript.h"

#include <string.h>

#include "base/text.h"

/* With no header fields, perf script puts two blank lines between chains. */
#define BLANKS_BETWEEN_CHAINS 2
#define USE_TIME "; print it with the field time"

struct reading {
	struct transcript *transcript;
	struct pool *pool;
	struct sample *sample;
	bool started;
	/* Its header, if any. */
	enum likelihood header;
	bool traced, only_details;
	size_t header_tabs;
	/* Of its last frame. */
	enum layout layout;
	bool addressed, has_object, has_source;
	/* Its one frame is on its first line. */
	bool single_line;
	bool double_spaced;
	/* Its last line so far, and the foreign line right after that, or 0. */
	unsigned long last_line, interruption;
	/* A trailer or a paragraph of prose has come since. */
	bool closed;
};

static int refuse(const struct reading *r, unsigned long number, const char *why)
{
	return error_set(0, "%s:%lu: %s", r->transcript->lines->name, number, why);
}

static unsigned long line_number(const struct reading *r)
{
	return r->transcript->lines->number;
}

/* Whether this line comes right after one of the sample's. */
static bool adjoins(const struct reading *r)
{
	return r->started && !r->closed && !r->interruption &&
	       r->transcript->blanks <= r->double_spaced;
}

static bool follows_text(const struct reading *r)
{
	return r->transcript->previous.kind == LINE_OTHER;
}

static bool follows_possible_header(const struct reading *r)
{
	return follows_text(r) && r->transcript->previous.header.likelihood;
}

static bool doubtful_frame_fits(const struct reading *r, const struct printed_frame *printed)
{
	if (!adjoins(r) || r->single_line)
		return follows_possible_header(r) && printed->addressed && !r->interruption;
	if (!r->sample->chain.count)
		return printed->addressed != r->traced;
	return printed->addressed == r->addressed &&
	       (printed->plain_symbol || printed->has_object == r->has_object);
}

/* Settles what the line is where that depends on the lines before it. */
static void put_in_context(const struct reading *r, struct line *line)
{
	const bool has_frames = r->sample->chain.count;
	bool fits = true;

	if (line->kind == LINE_FRAME && line->doubtful)
		fits = doubtful_frame_fits(r, &line->printed);
	else if (line->kind == LINE_SOURCE)
		fits = adjoins(r) && has_frames && !r->has_source;
	else if (line->kind == LINE_TRAILER)
		fits = adjoins(r) && (r->addressed || !line->tabs);
	else if (line->kind == LINE_HEADER && line->header.only_details && adjoins(r) &&
		 !has_frames && equal(r->sample->details, ""))
		line->kind = LINE_SOURCE;
	if (!fits)
		line->kind = LINE_OTHER;
}

static bool starts_sample(const struct reading *r, const struct line *line)
{
	if (line->kind != LINE_FRAME)
		return line->kind == LINE_HEADER;
	if (!r->started || r->closed)
		return true;
	if (r->single_line)
		return !adjoins(r) || line->layout == LAYOUT_ALONE;
	/* Under -F trace, a sample of an event that is no tracepoint has an empty header. */
	if (r->only_details && r->sample->chain.count && !r->double_spaced &&
	    r->transcript->blanks >= BLANKS_BETWEEN_CHAINS)
		return true;
	/* Blank lines do not end such a sample, so that double-spaced text reads the same. */
	if (r->header == HEADER_CERTAIN)
		return false;
	if (r->interruption)
		return r->transcript->blanks || (r->header && follows_possible_header(r) &&
						 (r->layout != LAYOUT_CHAIN || !r->addressed));
	return r->transcript->blanks;
}

/* The line before is not a header, now that no frame follows it. */
static int count_stray(struct reading *r)
{
	struct transcript *transcript = r->transcript;
	const unsigned long number = line_number(r) - 1;

	if (transcript->previous.doubtful && !transcript->previous.has_frame)
		return refuse(r, number, "these fields belong to no sample" USE_TIME);
	if (!transcript->stray_count++)
		transcript->stray_line = number;
	if (transcript->previous.header.likelihood && !transcript->possible_header)
		transcript->possible_header = number;
	return 0;
}

static int check_blanks(const struct reading *r)
{
	const unsigned long blanks = r->transcript->blanks;

	if (r->header || r->layout != LAYOUT_CHAIN || !r->addressed ||
	    blanks <= BLANKS_BETWEEN_CHAINS)
		return 0;
	return refuse(r, line_number(r) - blanks + 1,
		      "the blank lines may be a sample with no frames" USE_TIME);
}

static void take_header(struct reading *r, const struct line *line)
{
	r->header = HEADER_CERTAIN;
	r->header_tabs = line->tabs;
	r->traced = line->header.traced;
	r->only_details = line->header.only_details;
	r->single_line = line->has_frame && line->layout != LAYOUT_CHAIN;
	*r->sample = line->header.sample;
	r->sample->event = pool_strdup(r->pool, r->sample->event);
	r->sample->details = pool_strdup(r->pool, r->sample->details);
}

/* A frame starts the sample. Its header, if it has one, is the line before. */
static int start_at_frame(struct reading *r, const struct line *line)
{
	struct transcript *transcript = r->transcript;
	const struct line *previous = &transcript->previous;

	r->single_line = line->layout == LAYOUT_ALONE;
	r->layout = line->layout;
	r->addressed = line->printed.addressed;
	if (!follows_text(r))
		return check_blanks(r);
	if (previous->has_frame && !previous->printed.nameless && line->layout != LAYOUT_CHAIN)
		return refuse(r, line_number(r) - 1, "this may be a frame or not" USE_TIME);
	if (r->single_line && previous->header.likelihood)
		return refuse(r, line_number(r) - 1, "this may be a header or not" USE_TIME);
	if (r->single_line || !previous->header.likelihood)
		return count_stray(r);
	r->header = HEADER_POSSIBLE;
	r->header_tabs = previous->tabs;
	transcript->sample_line--;
	transcript->vague_headers = true;
	return 0;
}

static int check_frame(struct reading *r, const struct line *line)
{
	struct chain *chain = &r->sample->chain;

	if (r->interruption)
		return refuse(r, r->interruption, "this line is inside a sample, but is no frame");
	/* What looked like a frame was the data address, in a header. */
	if (chain->count == 1 && r->last_line == r->transcript->sample_line &&
	    r->layout != LAYOUT_CHAIN && line->layout == LAYOUT_CHAIN && r->addressed) {
		chain->count = 0;
		r->header = r->header ?: HEADER_POSSIBLE;
		r->single_line = false;
	}
	if (r->single_line)
		return refuse(r, r->last_line, "this line has a frame, yet a chain follows it");
	if (chain->count && line->printed.addressed != r->addressed)
		return refuse(r, line_number(r), "only some frames of this chain have an address");
	if (chain->count == CHAIN_LIMIT) {
		error_set(0, "the chain is deeper than the limit of %d frames", CHAIN_LIMIT);
		return lines_blame(r->transcript->lines);
	}
	if (!chain->count)
		r->double_spaced = r->transcript->blanks;
	return 0;
}

static void add_frame(struct reading *r, const struct line *line)
{
	struct chain *chain = &r->sample->chain;
	struct frame frame = line->printed.frame;

	r->transcript->nameless =
		line->printed.nameless && (!chain->count || r->transcript->nameless);
	r->layout = line->layout;
	r->addressed = line->printed.addressed;
	r->has_object = line->printed.has_object;
	r->has_source = false;
	frame.symbol = pool_strdup(r->pool, frame.symbol);
	frame.object = pool_strdup(r->pool, frame.object);
	*PUSH(r->pool, chain->frames, chain->count) = frame;
}

static void add_source(struct reading *r, const struct frame *source)
{
	struct chain *chain = &r->sample->chain;
	struct frame *frame = &chain->frames[chain->count - 1];

	r->has_source = !source->object;
	if (source->file) {
		frame->file = pool_strdup(r->pool, source->file);
		frame->line = source->line;
	}
	if (!frame->object && !frame->inlined) {
		frame->object = pool_strdup(r->pool, source->object);
		frame->inlined = source->inlined;
	}
}

/* A line that is no part of the sample ends it, and it is an error if more frames follow. */
static int take_foreign(struct reading *r, const struct line *line)
{
	if (!r->started)
		return 0;
	if (!adjoins(r) || r->transcript->blanks) {
		r->closed |= r->transcript->blanks;
		return 0;
	}
	r->interruption = line_number(r);
	if (line->kind == LINE_OTHER &&
	    (line->layout == LAYOUT_CHAIN ||
	     (line->tabs > r->header_tabs && (r->header || r->layout == LAYOUT_CHAIN))))
		return refuse(r, line_number(r), "this line is inside a sample, but is no frame");
	return 0;
}

static int take_line(struct reading *r, const struct line *line)
{
	struct transcript *transcript = r->transcript;
	const bool starts = starts_sample(r, line);

	if (line->problem)
		return refuse(r, line_number(r), line->problem);
	if (line->has_frame && line->printed.cut)
		return refuse(r, line_number(r), "this frame is cut short, inside its object");
	if (starts) {
		r->started = true;
		transcript->sample_line = line_number(r);
		transcript->nameless = false;
	}
	if (starts && line->kind == LINE_FRAME ? start_at_frame(r, line) :
						 follows_text(r) && count_stray(r))
		return -1;
	if (line->kind == LINE_FRAME && !starts && check_frame(r, line))
		return -1;
	if (line->kind == LINE_OTHER || line->kind == LINE_IGNORED)
		return take_foreign(r, line);
	if (line->kind == LINE_HEADER)
		take_header(r, line);
	if (line->has_frame)
		add_frame(r, line);
	else if (line->kind == LINE_SOURCE && r->sample->chain.count)
		add_source(r, &line->printed.frame);
	if (line->kind == LINE_LOSS && !transcript->loss_line)
		transcript->loss_line = line_number(r);
	r->closed |= line->kind == LINE_TRAILER;
	if (line->kind != LINE_BLANK)
		r->last_line = line_number(r);
	return 0;
}

/* Returns 1 if the line belongs to the next sample. */
static int read_line(struct reading *r, const char *text)
{
	struct transcript *transcript = r->transcript;
	struct pool *pool = pool_new(NULL);
	struct line line = line_parse(pool, text);
	int ret = 1;

	put_in_context(r, &line);
	if (!r->started || !starts_sample(r, &line)) {
		ret = take_line(r, &line);
		transcript->previous = line;
		transcript->blanks = line.kind == LINE_BLANK ? transcript->blanks + 1 : 0;
	}
	pool_free(pool);
	return ret;
}

/* A caller's address is never that of the top frame, so these would be samples of one line. */
static bool repeats_top(const struct chain *chain)
{
	for (size_t i = 1; i < chain->count && !chain->frames[0].inlined; i++)
		if (chain->frames[i].address == chain->frames[0].address &&
		    equal(chain->frames[i].symbol, chain->frames[0].symbol))
			return true;
	return false;
}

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

static int finish_sample(struct reading *r)
{
	const struct transcript *transcript = r->transcript;

	if (transcript->vague_headers && transcript->possible_header)
		return refuse(r, transcript->possible_header,
			      "this may be a sample with no frames" USE_TIME);
	if (r->header != HEADER_CERTAIN && r->layout != LAYOUT_CHAIN && r->addressed &&
	    repeats_top(&r->sample->chain))
		return refuse(r, transcript->sample_line,
			      "these lines may be one chain or a sample each" USE_TIME);
	find_hosts(&r->sample->chain);
	return r->started;
}

static int finish_text(struct reading *r)
{
	if (follows_text(r) ? count_stray(r) : check_blanks(r))
		return -1;
	r->transcript->previous.kind = LINE_BLANK;
	return finish_sample(r);
}

int transcript_next(struct transcript *transcript, struct pool *pool, struct sample *sample)
{
	struct reading r = { .transcript = transcript, .pool = pool, .sample = sample };
	int ret = 0;

	*sample = (struct sample){ 0 };
	while (!ret) {
		char *text = transcript->pending;

		ret = text ? 1 : lines_next_whole(transcript->lines, &text);
		if (ret <= 0)
			return ret ?: finish_text(&r);
		ret = read_line(&r, text);
		transcript->pending = ret > 0 ? text : NULL;
	}
	return ret < 0 ? -1 : finish_sample(&r);
}
