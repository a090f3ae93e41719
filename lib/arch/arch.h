/* SPDX-License-Identifier: GPL-2.0 */
/* What differs between architectures: one small file each, and no #ifdef anywhere else. */
#ifndef ARCH_ARCH_H
#define ARCH_ARCH_H

#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdint.h>

/* Both perf's and DWARF's numbers of the registers that we use are below this. */
#define REGISTER_LIMIT 128
#define LONGEST_CALL 7

/* @count registers that perf and DWARF both number in a row. */
struct register_run {
	uint8_t perf, dwarf, count;
};

/* A task's registers, as ptrace, tracefs and perf events number and name them. */
struct register_set {
	/* As the ELF header has it. */
	uint16_t machine;
	uint8_t word_size;
	/* Their places in ptrace's order. */
	uint8_t pc, sp, flags;
	/*
	 * Names as tracefs has them, with blanks between and "-" for one that is left out: in the
	 * order of NT_PRSTATUS, and in that of perf's numbers.
	 */
	const char *by_ptrace, *by_perf;
	/* Bits in ptrace's order: those that may hold anything. */
	uint64_t general;
	/* The bits of @flags that branches test. */
	uint64_t conditions;
	/* The bits of @flags that tell only how the task got there, and that it cannot read. */
	uint64_t transient;
	/* The register of a function's first argument. */
	const char *argument;
};

/* For those names: ten that differ in their last digit. */
#define TO_9(p) p "0 " p "1 " p "2 " p "3 " p "4 " p "5 " p "6 " p "7 " p "8 " p "9 "

/* Code that returns from a signal handler, and has no CFI to say where the context is. */
struct signal_return {
	const char *bytes;
	uint8_t size;
	/* From the stack pointer to the first run of registers, and to the program counter. */
	uint16_t registers_at, pc_at;
};

/* How the kernel makes a user chain. */
enum walk {
	/* The frame pointer leads to a list of frame records. */
	WALK_RECORDS,
	/* The stack pointer leads to a list of frames, in code that was built to keep one. */
	WALK_BACK_CHAIN,
	/* All code keeps that list, and the link register comes first, whatever it holds. */
	WALK_LINK_FIRST,
};

/* An instruction at which some kernels add the caller to a frame-pointer chain. */
struct entry_repair {
	const char *bytes;
	/* A function of the `entry` fixture that starts with it. */
	const char *example;
};

struct arch {
	/* As `uname -m` has it. */
	const char *name;
	/* As the ELF header has them. */
	uint16_t machine;
	uint8_t byte_order;

	/* That of its own programs, then that of 32-bit ones if they are tested. */
	struct register_set sets[2];
	/* Ends with an empty run. */
	const struct register_run *registers;
	uint8_t perf_pc;
	/* DWARF's numbers. The link register is 0 if calls push the return address. */
	uint8_t stack_pointer, frame_pointer, link_register;
	/* A register that calls keep, though libdw takes it for lost; or 0. */
	uint8_t forgotten_register;
	/* How far the CFA is above the stack pointer at a function's first instruction. */
	uint8_t entry_cfa;
	/* Given where code can sign its return address: whether @code does so on this machine. */
	bool (*signs_return)(const uint8_t *code, size_t size);
	/* perf's number of a register that only the CPU's own events can sample, or 0. */
	uint8_t extended_register;
	/* Ends with an empty one; NULL if there are none. */
	const struct signal_return *signal_returns;

	enum walk walk;
	/* An item of the walk's list points to the next, and has a return address this far in. */
	uint8_t record_return_at;
	/* For WALK_RECORDS: whether the CFI in this state describes a frame record. */
	bool (*has_record)(Dwarf_Frame *state);
	/* Ends with an empty one; NULL if there are none. */
	const struct entry_repair *repairs;
	/* perf record -g samples the link register, so that perf script can add a leaf's caller. */
	bool perf_adds_caller;
	/* Only with this may a kernel that gives no user chain at all cause skips. */
	bool old_kernels_do_not_walk;

	/* Whether a call may end just before @code, which has LONGEST_CALL bytes before it; or
	 * NULL. */
	bool (*follows_call)(const uint8_t *code);

	/* Given where the kernel silently sets no uprobe on some of what compilers emit. */
	bool (*takes_no_uprobe)(const uint8_t *code);

	/* Given where some emulator cannot single-step a branch; see can_be_probed(). */
	bool (*is_branch)(const uint8_t *code);

	/* Given where some kernel loses such a write when it emulates; see can_be_probed(). */
	bool (*may_write_saved_register)(const uint8_t *code);

	/* How far into a function its callers enter, given the symbol's st_other; or NULL. */
	uint64_t (*entry_offset)(uint8_t other);

	/* How far past a kprobe's breakpoint the kernel puts the first frame of its chain. */
	uint8_t kprobe_bias;
};

extern const struct arch arch_aarch64, arch_ppc64le, arch_s390x, arch_x86_64;

/* Both are NULL for an architecture that we do not know. */
const struct arch *arch_of(uint16_t machine, uint8_t byte_order);
const struct arch *arch_host(void);
/* For a program on this machine with that ELF @machine; NULL if we do not know it. */
const struct register_set *register_set_of(uint16_t machine);

/* A pointer of a process on this machine, without its signature. */
uint64_t arch_strip(const struct arch *arch, uint64_t pointer);

/* For has_record(): is the CFA register @regno plus @offset? Is @regno saved at CFA + @offset? */
bool cfa_is(Dwarf_Frame *state, unsigned int regno, int64_t offset);
bool saved_at(Dwarf_Frame *state, unsigned int regno, int64_t offset);
/* Whether @regno is saved in the frame, and if so at which @offset from the CFA. */
bool slot_of(Dwarf_Frame *state, unsigned int regno, int64_t *offset);

#endif
