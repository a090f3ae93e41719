// SPDX-License-Identifier: GPL-2.0
#include "arch/arch.h"

#include <endian.h>
#include <string.h>
#include <sys/auxv.h>

#define FP 29
#define LR 30
#define SP 31
/* SVE's vector granule. */
#define PERF_VG 46
/* HWCAP_PACA, which only this architecture's headers have. */
#define HAS_PACA (1ul << 30)

/* x0 to x30, then sp. */
static const struct register_run registers[] = { { 0, 0, 32 }, { 0 } };

/* mov x8, #139; svc #0. The context follows a siginfo and the start of a ucontext. */
static const struct signal_return signal_returns[] = {
	{ "\x68\x11\x80\xd2\x01\x00\x00\xd4", 8, .registers_at = 312, .pc_at = 568 },
	{ 0 },
};

/* The record may lie anywhere in the frame, and gcc's CFA stays on the stack pointer. */
static bool has_record(Dwarf_Frame *state)
{
	int64_t record;

	return slot_of(state, FP, &record) && saved_at(state, LR, record + 8);
}

static uint32_t instruction_at(const uint8_t *code)
{
	uint32_t word;

	memcpy(&word, code, sizeof(word));
	return le32toh(word);
}

/* paciasp and pacibsp, which do nothing on a CPU without pointer authentication. */
static bool signs_return(const uint8_t *code, size_t size)
{
	for (size_t at = 0; getauxval(AT_HWCAP) & HAS_PACA && at + 4 <= size; at += 4)
		if ((instruction_at(code + at) & ~0x40u) == 0xd503233f)
			return true;
	return false;
}

/* Whatever checks the signature: autiasp and autibsp, retaa and retab. */
static bool takes_no_uprobe(const uint8_t *code)
{
	const uint32_t word = instruction_at(code);

	return (word & ~0x40u) == 0xd50323bf || (word & ~0x400u) == 0xd65f0bff;
}

#define NAMES TO_9("x") TO_9("x1") TO_9("x2") "x30 sp pc"

const struct arch arch_aarch64 = {
	.name = "aarch64",
	.machine = EM_AARCH64,
	.byte_order = ELFDATA2LSB,
	.sets = {
	{
		.machine = EM_AARCH64,
		.word_size = 8,
		.by_ptrace = NAMES " pstate",
		.by_perf = NAMES,
		.general = 0x7fffffff,
		.sp = 31,
		.pc = 32,
		.flags = 33,
		.conditions = 0xf0000000,
		/* SS and BTYPE. */
		.transient = 0x200c00,
		.argument = "x0",
	},
	},
	.registers = registers,
	.perf_pc = 32,
	.stack_pointer = SP,
	.frame_pointer = FP,
	.link_register = LR,
	.signs_return = signs_return,
	.extended_register = PERF_VG,
	.signal_returns = signal_returns,
	.walk = WALK_RECORDS,
	.record_return_at = 8,
	.has_record = has_record,
	.perf_adds_caller = true,
	.takes_no_uprobe = takes_no_uprobe,
};
