// SPDX-License-Identifier: GPL-2.0
#include "arch/arch.h"

#include "base/pool.h"

#define RBP 6
#define RSP 7

/* ax, bx, cx, dx, si, di, bp, sp, ip, then r8 to r15. */
static const struct register_pair registers[] = {
	{ 0, 0 },   { 1, 3 },	{ 2, 2 },   { 3, 1 },	{ 4, 4 },   { 5, 5 },
	{ 6, RBP }, { 7, RSP }, { 8, 16 },  { 16, 8 },	{ 17, 9 },  { 18, 10 },
	{ 19, 11 }, { 20, 12 }, { 21, 13 }, { 22, 14 }, { 23, 15 },
};

static const struct entry_repair repairs[] = {
	{ "\x55", "starts_with_push" },
	{ "\xf3\x0f\x1e\xfa", "starts_with_endbr" },
	{ 0 },
};

static bool has_record(Dwarf_Frame *state)
{
	return saved_at(state, RBP, -16) && cfa_is(state, RBP, 16);
}

const struct arch arch_x86_64 = {
	.name = "x86_64",
	.machine = EM_X86_64,
	.registers = registers,
	.nr_registers = ARRAY_SIZE(registers),
	.perf_pc = 8,
	.stack_pointer = RSP,
	.frame_pointer = RBP,
	.record_return_at = 8,
	.has_record = has_record,
	.repairs = repairs,
	.kprobe_bias = 1,
};
