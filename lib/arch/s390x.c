// SPDX-License-Identifier: GPL-2.0
#include "arch/arch.h"

#include <string.h>

/* r0 to r15; then f0 to f7, which DWARF has out of order, and where leaves save r11 and r15. */
static const struct register_run registers[] = {
	{ 0, 0, 16 },  { 16, 16, 1 }, { 17, 20, 1 }, { 18, 17, 1 }, { 19, 21, 1 },
	{ 20, 18, 1 }, { 21, 22, 1 }, { 22, 19, 1 }, { 23, 23, 1 }, { 0 },
};

/* svc 119 over a struct sigframe, and svc 173 over a struct rt_sigframe. */
static const struct signal_return signal_returns[] = {
	{ "\x0a\x77", 2, .registers_at = 192, .pc_at = 184 },
	{ "\x0a\xad", 2, .registers_at = 352, .pc_at = 344 },
	{ 0 },
};

/* The jumps, calls and returns that compilers emit. */
static bool is_branch(const uint8_t *code)
{
	switch (code[0]) {
	case 0x07: /* bcr, which with r0 does nothing */
	case 0x0d: /* basr */
		return code[1] & 0xf;
	case 0x47: /* bc */
		return true;
	case 0xa7: /* brc, bras, brct, brctg */
		return (code[1] & 0xc) == 4;
	case 0xc0: /* brcl, brasl */
		return (code[1] & 0xe) == 4;
	case 0xec: /* compare and branch */
		return code[5] && strchr("\x64\x65\x76\x77\x7c\x7d\x7e\x7f", code[5]);
	default:
		return false;
	}
}

#define NAMES TO_9("r") "r10 r11 r12 r13 r14 r15"

const struct arch arch_s390x = {
	.name = "s390x",
	.machine = EM_S390,
	.byte_order = ELFDATA2MSB,
	.sets = {
	{
		.machine = EM_S390,
		.word_size = 8,
		/* tracefs has no names for the two halves of the PSW. */
		.by_ptrace = "psw.mask psw.addr " NAMES,
		.by_perf = NAMES,
		.general = 0x1fffc,
		.flags = 0,
		.pc = 1,
		.sp = 17,
		.conditions = 3ull << 44,
		.argument = "r2",
	},
	},
	.registers = registers,
	.perf_pc = 33,
	.stack_pointer = 15,
	.frame_pointer = 11,
	.link_register = 14,
	.entry_cfa = 160,
	.signal_returns = signal_returns,
	.walk = WALK_BACK_CHAIN,
	.record_return_at = 112,
	.old_kernels_do_not_walk = true,
	.is_branch = is_branch,
	.kprobe_bias = 2,
};
