/* SPDX-License-Identifier: GPL-2.0 */
/* What is known of the stack at one hit, and the frames that a route should print for it. */
#ifndef CALLCHAIN_EXPECTED_STACK_H
#define CALLCHAIN_EXPECTED_STACK_H

#include "observe/route.h"
#include "fixture/calls.h"
#include "frames/expected.h"
#include "record/recorder.h"

/* A return address may lie this far into the frame of the caller. */
#define SAVE_AREA 256

/* How an entry of a predicted frame-pointer chain differs from a plain frame. */
struct entry_rule {
	/* It is a stale register or slot that the kernel copies, and may be anything. */
	bool stale;
	bool optional;
};

/* What a test's options must do to a chain. All zeros say that they leave perf's defaults. */
struct expectation {
	/* A deeper stack is cut to so many physical frames. perf may also stop at @least_depth. */
	uint16_t depth, least_depth;
	/* It is not perf script that cuts it, so on some architectures that adds or drops one. */
	bool cut_by_kernel;
	/* A DWARF chain ends where so many bytes of the stack do. */
	uint32_t dump_size;
	/* Inlined frames are left out; frames have their source lines; names are not demangled. */
	bool no_inline, lines, mangled;
};

struct expected_stack {
	struct stack stack;
	struct expectation expect;
	/* One for each of the stack's frames, or NULL. */
	struct entry_rule *rules;
	/* How many more frames perf shows than the kernel recorded. */
	int surplus;
	/* Nothing is known of what follows, so anything may. */
	bool open_ended;
	/* Yet something must: the files say that this is not the end. */
	bool must_go_on;
	/* Some frames are from another run of the program, which was loaded elsewhere. */
	bool other_run;
	/* No sample of the run shows an inlined frame or a line. */
	bool no_dwarf_seen;
	/* Tags of the sample; or NULL. A finding's sentence names the @cause. */
	const char *cause, *tags;
	/* The return addresses that return probes have replaced. */
	struct stack replaced;
};

/*
 * The stack of a @call that was sampled at @site. The program's own frames are those that it
 * reports. libc's, between and below them, come from our unwind of the @hit, which must arrive at
 * the next reported frame.
 */
struct expected_stack expected_stack_of(struct pool *pool, const struct reported_call *call,
					const struct pc *site, const struct hit *hit);
/* Moves @expected to where the files were loaded in the run that reported @call. */
struct expected_stack expected_stack_move(struct pool *pool, struct expected_stack expected,
					  const struct reported_call *call);

/* With inlined frames, and cut to the expected depth. */
struct expected_frames expected_frames_of(struct test *t, struct pool *pool,
					  const struct route *route,
					  const struct expected_stack *expected);
/* How many physical frames the stack dump surely reaches. */
size_t frames_in_dump(const struct route *route, const struct expected_stack *expected);

#endif
