// SPDX-License-Identifier: GPL-2.0
#include "arch/arch.h"

#define RBX 3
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

/* call rel32, or opcode ff with 2 in the middle of its ModRM byte. */
static bool follows_call(const uint8_t *code)
{
	for (int size = 2; size <= LONGEST_CALL; size++)
		if (code[-size] == 0xff && (code[1 - size] & 0x38) == 0x10)
			return true;
	return code[-5] == 0xe8;
}

const struct arch arch_x86_64 = {
	.name = "x86_64",
	.machine = EM_X86_64,
	.byte_order = ELFDATA2LSB,
	.sets = {
	{
		.machine = EM_X86_64,
		.word_size = 8,
		.by_ptrace =
			"r15 r14 r13 r12 bp bx r11 r10 r9 r8 ax cx dx si di - ip cs flags sp ss",
		.by_perf =
			"ax bx cx dx si di bp sp ip flags cs ss - - - - r8 r9 r10 r11 r12 r13 r14 r15",
		.general = 0x7fff,
		.pc = 16,
		.flags = 18,
		.sp = 19,
		/* OF, SF, ZF, PF and CF. */
		.conditions = 0x8c5,
		.argument = "di",
	},
	{
		.machine = EM_386,
		.word_size = 4,
		.by_ptrace = "bx cx dx si di bp ax - - - - - ip cs flags sp ss",
		.general = 0x7f,
		.pc = 12,
		.flags = 14,
		.sp = 15,
		.conditions = 0x8c5,
	},
	},
	.registers = registers,
	.perf_pc = 8,
	.stack_pointer = RSP,
	.frame_pointer = RBP,
	.forgotten_register = RBX,
	.entry_cfa = 8,
	.walk = WALK_RECORDS,
	.record_return_at = 8,
	.has_record = has_record,
	.repairs = repairs,
	.follows_call = follows_call,
	.kprobe_bias = 1,
};
