// SPDX-License-Identifier: GPL-2.0
/* expected_frames_of() of expected_stack.h. */
#include <sys/param.h>

#include "binary/scopes.h"
#include "callchain/expected_stack.h"

#define PERF_DUMP_SIZE 8192
/* perf script's default, which does not follow the sysctl as its manual says. */
#define SCRIPT_MAX_STACK 127

/* How many physical frames a chain has, if the stack is deep enough. */
struct depth {
	size_t least, most;
};

/* The kernel applies its limit first, and then perf adds or drops the @surplus. */
static size_t walked_depth(size_t limit, int surplus)
{
	limit = MIN(limit ?: SIZE_MAX, kernel_max_stack());
	return limit > 1 ? limit + (size_t)surplus : limit;
}

static struct depth depth_of(const struct route *route, const struct expected_stack *expected)
{
	const struct expectation *expect = &expected->expect;
	const size_t kernel = kernel_max_stack();
	/* Without --max-stack, perf script may follow its manual or its own default. */
	struct depth script = { MIN(kernel, SCRIPT_MAX_STACK), MAX(kernel, SCRIPT_MAX_STACK) };
	size_t walked = walked_depth(expect->depth, expected->surplus);

	if (route->source == NATIVE && route->unwinder == DWARF)
		walked = expect->depth ?: CHAIN_LIMIT;
	if (route->source != SCRIPT)
		return (struct depth){ walked, walked };
	if (expect->depth && !expect->cut_by_kernel) {
		script = (struct depth){ expect->depth, expect->depth };
		walked = walked_depth(0, expected->surplus);
	} else if (route->unwinder == FP) {
		script.most = walked;
	}
	if (route->unwinder == DWARF)
		return (struct depth){ expect->least_depth ?: script.least, script.most };
	return (struct depth){ MIN(walked, script.least), MIN(walked, script.most) };
}

/*
 * How many frames an unwinder can get out of the stack dump: at least, or with @at_most. A return
 * address lies somewhere in its callee's frame, or in a save area at the start of the caller's.
 * A callee that has no frame keeps it in a register.
 */
static size_t frames_dumped(const struct route *route, const struct expected_stack *expected,
			    bool at_most)
{
	const struct stack *stack = &expected->stack;
	const uint64_t usual = route->source == NATIVE ? DEFAULT_DUMP_SIZE : PERF_DUMP_SIZE;
	const uint64_t end = stack->pcs[0].stack_pointer + (expected->expect.dump_size ?: usual);

	for (size_t i = 1;
	     route->unwinder == DWARF && stack->pcs[0].stack_pointer && i < stack->count; i++)
		if (at_most ?
			    stack->pcs[i - 1].stack_pointer >= end &&
				    stack->pcs[i].stack_pointer != stack->pcs[i - 1].stack_pointer :
			    stack->pcs[i].stack_pointer + SAVE_AREA > end)
			return i;
	return SIZE_MAX;
}

size_t frames_in_dump(const struct route *route, const struct expected_stack *expected)
{
	return frames_dumped(route, expected, false);
}

/* Only newer perfs add inlined frames to the kernel's chains, and none reads split DWARF. */
static bool inlines_are_optional(struct test *t, const struct route *route, const struct pc *pc)
{
	uint64_t address;

	if (route->source == NATIVE)
		return false;
	if (route->unwinder == FP && !perf_at_least(test_perf_features(t), "7.2"))
		return true;
	return pc_locate(pc, &address) && scopes_at(pc->object, address)->split;
}

static struct frame frame_off_by_one(struct pool *pool, struct pc pc, const struct frame *physical)
{
	struct chain chain = { 0 };
	struct pc other;

	pc.after_call &= !is_at_start(physical);
	other = pc_off_by_one(&pc);
	pc_symbolise(pool, &other, true, &chain);
	return chain.frames[chain.count - 1];
}

/*
 * Either address is true of a caller. perf's DWARF unwinders step back from a call, and that shows
 * that one of them has run. A signal's trampoline, which may lack CFI and a symbol, has made none.
 */
static enum step_back step_back_of(const struct route *route, const struct expected_frame *frame)
{
	struct cfi_row row;

	if (route->source == NATIVE || !frame->level)
		return NO_STEP_BACK;
	if (route->unwinder == DWARF && frame->pc->after_call && !is_at_start(&frame->frame) &&
	    !pc_signal_return(frame->pc) && pc_cfi_row(frame->pc, &row) && !row.signal_frame)
		return STEPS_BACK;
	return MAY_STEP_BACK;
}

static void add_level(struct test *t, struct pool *pool, const struct route *route,
		      const struct expected_stack *expected, size_t level,
		      struct expected_frames *frames)
{
	const struct pc *pc = &expected->stack.pcs[level];
	const struct entry_rule rule =
		expected->rules ? expected->rules[level] : (struct entry_rule){ 0 };
	const bool by_perf = route->source != NATIVE;
	struct expected_frame frame = {
		.pc = pc,
		.level = level,
		.file_offset = by_perf && pc->path && !route->kernel ? pc->offset : 0,
		.relocated = expected->other_run,
		.stale = rule.stale,
	};
	struct chain chain = { 0 };

	/* The recorder's fp chains have no need of the DWARF. */
	pc_symbolise(pool, pc, by_perf || route->unwinder == DWARF, &chain);
	frame.off_by_one = chain.frames[chain.count - 1];
	if (by_perf)
		frame.off_by_one = frame_off_by_one(pool, *pc, &frame.off_by_one);
	for (size_t i = expected->expect.no_inline ? chain.count - 1 : 0; i < chain.count; i++) {
		frame.frame = chain.frames[i];
		/*
		 * It then stands for the frames that are inlined into it, and has the first's line.
		 */
		if (expected->expect.no_inline) {
			frame.frame.file = chain.frames->file;
			frame.frame.line = chain.frames->line;
		}
		frame.step_back = step_back_of(route, &frame);
		frame.label = rule.stale ? "(any stale address)" : frame_text(pool, &frame.frame);
		frame.optional = rule.optional ||
				 (frame.frame.inlined && inlines_are_optional(t, route, pc));
		*PUSH(pool, frames->items, frames->count) = frame;
	}
}

struct expected_frames expected_frames_of(struct test *t, struct pool *pool,
					  const struct route *route,
					  const struct expected_stack *expected)
{
	const struct stack *stack = &expected->stack;
	const struct depth depth = depth_of(route, expected);
	const size_t most = MIN(depth.most, frames_dumped(route, expected, true));
	const size_t least = MIN(depth.least, frames_in_dump(route, expected));
	struct expected_frames frames = { .open_ended =
						  expected->open_ended && stack->count < most };

	for (size_t level = 0; level < MIN(stack->count, most); level++) {
		add_level(t, pool, route, expected, level, &frames);
		if (level < least)
			frames.reach = frames.count;
	}
	return frames;
}
