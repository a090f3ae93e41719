/* SPDX-License-Identifier: GPL-2.0 */
/* The findings in one chain, shared by check.c, check_gap.c and check_frame.c. */
#ifndef CALLCHAIN_FINDINGS_H
#define CALLCHAIN_FINDINGS_H

#include "callchain/expected_stack.h"
#include "frames/compare.h"

struct chain_findings {
	struct test *t;
	struct pool *pool;
	const struct route *route;
	const struct expected_stack *expected;
	struct diff diff;
	/* For the findings that are added next; or NULL. */
	const char *tags;
	/* In step with each other. */
	struct strings keys, sentences;
	struct diff_row **rows;
};

/* The sentence ends with the meaning of the tag @cause, unless that is NULL. */
void add_finding(struct chain_findings *f, struct diff_row *row, const char *key, const char *cause,
		 const char *format, ...) PRINTF(5, 6);
/* What sentences call a frame. */
const char *frame_name(const struct chain_findings *f, const struct frame *frame);

/* Whether the frame at @depth is found by unwinding, and not by the kernel. */
bool is_unwound(const struct chain_findings *f, size_t depth);
/* "signed-return" if the unwinder meets a signed address on its way to @depth; or NULL. */
const char *signed_tag(const struct chain_findings *f, size_t depth);
/*
 * The tags of what an unwinder had to get past in the first @depth frames, likeliest cause first.
 */
const char *unwind_tags(const struct chain_findings *f, size_t depth);
/* Whether @frame has a name that its file lacks, or is in a file that is not there. */
bool is_made_up(const struct chain_findings *f, const struct frame *frame);

/* Each difference in f->diff becomes a finding. */
void check_rows(struct chain_findings *f, bool open_ended);
/* A row with both sides: its address, name, offset, object, inline mark and line. */
void check_frame(struct chain_findings *f, struct diff_row *row);
/* An inlined frame that is lost or false, above the physical frame in the row @host. */
void check_inlined(struct chain_findings *f, struct diff_row *row, const struct diff_row *host,
		   bool beside);

/*
 * Gives a recipe to the finding that @seen is empty, or to the one with @key in the @row of @diff.
 */
void reproduce_frameless(struct test *t, const struct route *route, const struct chain *seen,
			 const struct expected_frames *frames);
void reproduce_chain(struct test *t, const struct route *route, const struct chain *seen,
		     const struct diff *diff, const struct diff_row *row, const char *key);

#endif
