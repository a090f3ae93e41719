/* SPDX-License-Identifier: GPL-2.0 */
/* A call stack as places in files, and the frames that those files make of it. */
#ifndef BINARY_STACK_H
#define BINARY_STACK_H

#include "binary/cfi.h"
#include "binary/object.h"
#include "frames/frame.h"

/* One physical frame. */
struct pc {
	/* In the process. */
	uint64_t address;
	/* The mapping's name, or NULL outside all code. */
	const char *path;
	/* NULL if @path is no file that we can read. */
	struct object *object;
	/* In the file; for a module, which has no segments, the address there. */
	uint64_t offset;
	/* A return address: the frame is in the call, which ends just before. */
	bool after_call;

	/* The rest is what unwinding told. The link register holds this frame's return address. */
	bool caller_in_link;
	/* The word at the stack pointer is the caller's stack pointer. */
	bool chained;
	/* See struct signal_return. */
	bool signal_return;
	/* The stack itself shows that there is no caller, though the CFI may not. */
	bool outermost;
	/* What these registers hold in this frame; a stack pointer that is not known is 0. */
	bool knows_frame_pointer;
	uint64_t frame_pointer, stack_pointer;
};

/* Why our unwind went no further than the last frame. */
enum stack_end {
	/* It has no caller; or the stack is not from our unwind. */
	STACK_WHOLE,
	STACK_LIMIT,
	STACK_DUMP_FULL,
	STACK_DUMP_SHORT,
	STACK_ELSEWHERE,
	STACK_NO_CFI,
	STACK_BAD_CFI,
	STACK_UNREADABLE,
	STACK_UNMAPPED,
	STACK_GENERATED,
	STACK_RETURN_PROBE,
	STACK_NO_REGISTERS,
};

/* Innermost first. */
struct stack {
	struct pc *pcs;
	size_t count;
	enum stack_end end;
};

/* A clause such as "there is no CFI for it", in which "it" is the last frame. */
const char *stack_end_text(enum stack_end end);

/* Whether both are at the same offset of the same file. */
bool pc_equal(const struct pc *a, const struct pc *b);
/* Where a look-up goes that wrongly steps back from a caller's address, or wrongly does not. */
struct pc pc_off_by_one(const struct pc *pc);
/* The address in its object of the instruction that the frame is in; false if it has none. */
bool pc_locate(const struct pc *pc, uint64_t *address);
/* The CFI of that instruction; false if there is none. */
bool pc_cfi_row(const struct pc *pc, struct cfi_row *row);
/* Which of its architecture's returns from a signal starts at @pc, or NULL. */
const struct signal_return *pc_signal_return(const struct pc *pc);
/* Whether one of the first @count frames has signed its return address. */
bool stack_has_signed_return(const struct stack *stack, size_t count);
/* Whether the DWARF of some frame is in another file than its code. */
bool stack_has_debug_file(const struct stack *stack);
/* An error that says why, if frames that were made of @stack may lack what its DWARF tells. */
int stack_check_dwarf(const struct stack *stack);
/* Appends the frames at @pc: the inlined ones if @inlines is set, then the physical one. */
void pc_symbolise(struct pool *pool, const struct pc *pc, bool inlines, struct chain *chain);
struct chain stack_symbolise(struct pool *pool, const struct stack *stack, bool inlines);

#endif
