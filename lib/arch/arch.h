/* SPDX-License-Identifier: GPL-2.0 */
/* What differs between architectures: one small file each, and no #ifdef anywhere else. */
#ifndef ARCH_ARCH_H
#define ARCH_ARCH_H

#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdint.h>

/* Both perf's and DWARF's numbers of the registers that we use are below this. */
#define REGISTER_LIMIT 128

struct register_pair {
	uint8_t perf, dwarf;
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
	uint16_t machine;

	/* The registers that unwinding needs, and perf's number for the program counter. */
	const struct register_pair *registers;
	size_t nr_registers;
	uint8_t perf_pc;
	/* DWARF's numbers. */
	uint8_t stack_pointer, frame_pointer;

	/* A frame record starts with the caller's frame pointer; this far in is the return address.
	 */
	uint8_t record_return_at;
	/* Whether a function in this state has a frame record, with the frame pointer on it. */
	bool (*has_record)(Dwarf_Frame *state);
	/* Ends with an empty one; NULL if there are none. */
	const struct entry_repair *repairs;

	/* How far into a function its callers enter, given the symbol's st_other; or NULL. */
	uint64_t (*entry_offset)(uint8_t other);

	/* How far past a kprobe's breakpoint the kernel puts the first frame of its chain. */
	uint8_t kprobe_bias;
};

extern const struct arch arch_aarch64, arch_ppc64le, arch_s390x, arch_x86_64;

/* Both are NULL for an architecture that we do not know. */
const struct arch *arch_of(uint16_t machine);
const struct arch *arch_host(void);

/* For has_record(): is the CFA register @regno plus @offset? Is @regno saved at CFA + @offset? */
bool cfa_is(Dwarf_Frame *state, unsigned int regno, int64_t offset);
bool saved_at(Dwarf_Frame *state, unsigned int regno, int64_t offset);

#endif
