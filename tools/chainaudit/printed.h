/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Cuts the text of perf script into samples without reading their chains, which costs as much as
 * printing them did. A sample starts at each line that names the event.
 */
#ifndef CHAINAUDIT_PRINTED_H
#define CHAINAUDIT_PRINTED_H

#include "base/text.h"
#include "frames/frame.h"

struct printed {
	const char *text;
	/* Where the event's name ends. From there on, samples of one stack are alike. */
	const char *body;
};

/* Start with { .event = name, .text.pool = pool }, and append perf's text to @text. */
struct cutter {
	const char *event;
	struct text text;
	/* perf has reported a loss; it has printed something else that is no sample. */
	bool loss, stray;

	/* The sample in hand, and the line that has yet to be looked at. */
	size_t start, body, line;
	struct text sample;
};

/* Gives the next sample, which is valid until the next call. False if that needs more text. */
bool cutter_next(struct cutter *cutter, bool at_end, struct printed *printed);
/* The sample without its chain. */
struct sample printed_header(struct pool *pool, const struct printed *printed);
int printed_chain(struct pool *pool, const struct printed *printed, struct chain *chain);

#endif
