// SPDX-License-Identifier: GPL-2.0
#include "arch/arch.h"

#define LR 65

/* r0 to r31, and the link register. */
static const struct register_run registers[] = { { 0, 0, 32 }, { 36, LR, 1 }, { 0 } };

/* Callers that share the function's TOC skip the instructions that set it up. */
static uint64_t entry_offset(uint8_t other)
{
	return PPC64_LOCAL_ENTRY_OFFSET(other);
}

/* r14 to r31 are saved. An instruction's result goes to its first or its second register field. */
static bool may_write_saved_register(const uint8_t *code)
{
	const unsigned int word = (unsigned int)(code[3] << 8 | code[2]);
	const bool first = (word >> 5 & 31) >= 14, second = (word & 31) >= 14;

	switch (word >> 10) {
	case 18: /* b, bl */
	case 36: /* stw */
		return false;
	case 62: /* std; stdu */
		return second && code[0] & 1;
	case 14: /* addi */
	case 15: /* addis */
	case 32: /* lwz */
		return first;
	case 58: /* ld, lwa; ldu */
		return first || (second && code[0] & 1);
	default:
		return first || second;
	}
}

#define NAMES TO_9("gpr") TO_9("gpr1") TO_9("gpr2") "gpr30 gpr31 nip - - ctr link xer ccr"

const struct arch arch_ppc64le = {
	.name = "ppc64le",
	.machine = EM_PPC64,
	.byte_order = ELFDATA2LSB,
	.sets = {
	{
		.machine = EM_PPC64,
		.word_size = 8,
		.by_ptrace = NAMES,
		.by_perf = NAMES,
		.general = 0x18fffffffd,
		.sp = 1,
		.pc = 32,
		.flags = 38,
		/* The field cr0. */
		.conditions = 0xf0000000,
		.argument = "gpr3",
	},
	},
	.registers = registers,
	.perf_pc = 32,
	.stack_pointer = 1,
	.frame_pointer = 31,
	.link_register = LR,
	.walk = WALK_LINK_FIRST,
	.record_return_at = 16,
	.may_write_saved_register = may_write_saved_register,
	.entry_offset = entry_offset,
};
