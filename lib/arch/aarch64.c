// SPDX-License-Identifier: GPL-2.0
#include "arch/arch.h"

#include "base/pool.h"

#define FP 29
#define LR 30
#define SP 31

/* The CFA is always one of these plus an offset. */
static const struct register_pair registers[] = { { 29, FP }, { 30, LR }, { 31, SP } };

const struct arch arch_aarch64 = {
	.name = "aarch64",
	.machine = EM_AARCH64,
	.registers = registers,
	.nr_registers = ARRAY_SIZE(registers),
	.perf_pc = 32,
	.stack_pointer = SP,
	.frame_pointer = FP,
	.record_return_at = 8,
};
