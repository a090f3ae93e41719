// SPDX-License-Identifier: GPL-2.0
#include "arch/arch.h"

#include "base/pool.h"

#define R1 1
#define LR 65

static const struct register_pair registers[] = { { 0, 0 }, { 1, R1 }, { 31, 31 }, { 36, LR } };

/* Callers that share the function's TOC skip the instructions that set it up. */
static uint64_t entry_offset(uint8_t other)
{
	return PPC64_LOCAL_ENTRY_OFFSET(other);
}

const struct arch arch_ppc64le = {
	.name = "ppc64le",
	.machine = EM_PPC64,
	.registers = registers,
	.nr_registers = ARRAY_SIZE(registers),
	.perf_pc = 32,
	.stack_pointer = R1,
	.frame_pointer = R1,
	.record_return_at = 16,
	.entry_offset = entry_offset,
};
