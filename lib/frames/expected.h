/* SPDX-License-Identifier: GPL-2.0 */
/* The frames that a chain should have, whether they come from a pattern or from a known stack. */
#ifndef FRAMES_EXPECTED_H
#define FRAMES_EXPECTED_H

#include "frames/frame.h"

/* What a difference costs. The comparison looks for the cheapest account of a chain. */
enum cost {
	FITS = 0,
	WRONG_MARK = 1,
	WRONG_NAME = 6,
	WRONG_ADDRESS = 9,
	LOST_OR_FALSE = 10,
	NO_FIT = 100,
};

/* Whether a caller's address is printed less one, which is inside its call. */
enum step_back {
	NO_STEP_BACK,
	MAY_STEP_BACK,
	STEPS_BACK,
};

struct pc;

struct expected_frame {
	/* As a diff shows it. */
	const char *label;
	bool optional;

	/* From a pattern: globs. @object is NULL for any. */
	const char *symbol, *object;

	/* From a stack: the frame as its file has it. */
	struct frame frame;
	/* The same, as it reads if the look-up is one byte off. */
	struct frame off_by_one;
	const struct pc *pc;
	/* How many physical frames are above it. */
	size_t level;
	enum step_back step_back;
	/* What may be printed in place of the address; or 0. */
	uint64_t file_offset;
	/* The file may have been loaded at another page. */
	bool relocated;
	/* The kernel copies a stale register or slot here, so it may be anything. */
	bool stale;
};

struct expected_frames {
	/* Innermost first. */
	struct expected_frame *items;
	size_t count;
	/* The chain must go on as far as this many of them. */
	size_t reach;
	/* Other frames may lie between these, and may follow them. */
	bool gaps, open_ended;
};

enum cost frame_cost(const struct expected_frame *expected, const struct frame *seen);
/* How far before the true address @seen is printed; -1 if it is at another. */
int address_lag(const struct expected_frame *expected, const struct frame *seen);
/* Whether @seen has one of the names of @known, or neither has a name. */
bool has_name_of(const struct frame *known, const struct frame *seen);
/* No call returns to the start of a function, so a caller there is a signal's trampoline. */
static inline bool is_at_start(const struct frame *frame)
{
	return frame->has_offset && !frame->offset;
}
/* Whether its name is right only for the address one byte off. */
bool is_named_off_by_one(const struct expected_frame *expected, const struct frame *seen);

#endif
