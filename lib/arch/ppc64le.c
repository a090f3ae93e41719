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

const struct arch arch_ppc64le = {
	.name = "ppc64le",
	.machine = EM_PPC64,
	.byte_order = ELFDATA2LSB,
	.registers = registers,
	.perf_pc = 32,
	.stack_pointer = 1,
	.frame_pointer = 31,
	.link_register = LR,
	.walk = WALK_LINK_FIRST,
	.record_return_at = 16,
	.entry_offset = entry_offset,
};
