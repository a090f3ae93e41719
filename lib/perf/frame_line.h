/* SPDX-License-Identifier: GPL-2.0 */
/* A frame as perf prints it, "[ADDRESS] [SYMBOL[+0xOFFSET]] [(OBJECT)]", and its source line. */
#ifndef PERF_FRAME_LINE_H
#define PERF_FRAME_LINE_H

#include "frames/frame.h"

struct printed_frame {
	struct frame frame;
	/* It starts with its address, as in perf script. */
	bool addressed;
	/* There is no column for the symbol. */
	bool nameless;
	/* It ends in a path, a [name] or the inline mark, in brackets. */
	bool has_object;
	/* The symbol is one word, or has the punctuation of C++. */
	bool plain_symbol;
	/* The symbol has the object of another frame in it. */
	bool joined;
	/* It ends in the middle of its object. */
	bool cut;
};

/* No @text here has blanks at its end. */
struct printed_frame frame_parse(struct pool *pool, const char *text, bool addressed);
/* "file.c:12", "ping[3e48]" or "main+12", any of them with "(inlined)"; or a lone "(object)". */
bool source_parse(struct pool *pool, const char *text, struct frame *frame);

/* Where the "(/path)", "([name])" or "(inlined)" that ends @text opens, or NULL. */
const char *object_find(const char *text);
/* How many of those there are from @text to @end, outside quotes. */
size_t objects_count(const char *text, const char *end);

#endif
