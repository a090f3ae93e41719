// SPDX-License-Identifier: GPL-2.0
#include "arch/arch.h"

#include "base/pool.h"

#define R11 11
#define R14 14
#define R15 15

static const struct register_pair registers[] = { { 11, R11 }, { 14, R14 }, { 15, R15 } };

const struct arch arch_s390x = {
	.name = "s390x",
	.machine = EM_S390,
	.registers = registers,
	.nr_registers = ARRAY_SIZE(registers),
	.perf_pc = 33,
	.stack_pointer = R15,
	.frame_pointer = R15,
	.record_return_at = 112,
	.kprobe_bias = 2,
};
