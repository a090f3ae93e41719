/* SPDX-License-Identifier: GPL-2.0 */
/* Unwinds a sample's registers and stack with libdw. */
#ifndef RECORD_UNWIND_H
#define RECORD_UNWIND_H

#include "record/maps.h"

/* Ends a stack whose CFI leads on and on. Memory for so many frames is about 1 GB. */
#define LIVE_LIMIT (1u << 23)

struct unwinder;

/* The value of sample_regs_user that an unwinder needs. */
uint64_t unwind_register_mask(const struct arch *arch);
struct unwinder *unwinder_new(struct pool *pool, const struct arch *arch, struct maps *maps);
/*
 * Up to @limit frames. It never guesses: the stack ends where the CFI or the dump does, and says
 * why. @fp is the kernel's chain for the same sample.
 */
struct stack unwind(struct pool *pool, struct unwinder *unwinder, const struct record *sample,
		    const struct stack *fp, size_t limit);
/* The same for a thread that has stopped at the sample: it reads what the dump lacks from there. */
struct stack unwind_live(struct pool *pool, struct unwinder *unwinder, const struct record *sample,
			 const struct stack *fp);
/* Right after either: whether the frame records from @record on have these return addresses. */
bool unwind_finds_records(struct unwinder *unwinder, uint64_t record, const struct pc *pcs,
			  size_t count);
/* 0 if the sample has no registers. */
uint64_t unwind_stack_pointer(const struct unwinder *unwinder, const struct record *sample);

#endif
