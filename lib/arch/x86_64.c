// SPDX-License-Identifier: GPL-2.0
#include "arch/arch.h"

#define RBP 6
#define RSP 7

/* ax, bx, cx, dx, si, di, bp, sp, ip, then r8 to r15. */
static const struct register_run registers[] = {
	{ 0, 0, 1 }, { 1, 3, 1 },  { 2, 2, 1 },	 { 3, 1, 1 },
	{ 4, 4, 4 }, { 8, 16, 1 }, { 16, 8, 8 }, { 0 },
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
	.byte_order = ELFDATA2LSB,
	.registers = registers,
	.perf_pc = 8,
	.stack_pointer = RSP,
	.frame_pointer = RBP,
	.entry_cfa = 8,
	.walk = WALK_RECORDS,
	.record_return_at = 8,
	.has_record = has_record,
	.repairs = repairs,
	.kprobe_bias = 1,
};
