/* SPDX-License-Identifier: GPL-2.0 */
/* Runs the snippets of fixtures/instructions.S under ptrace, each from a known state. */
#ifndef KERNEL_TRACEE_H
#define KERNEL_TRACEE_H

#include "arch/arch.h"
#include "base/child.h"
#include "command/command.h"

#define MAX_REGISTERS 64
/* The bytes around the first stack pointer that belong to a state. */
#define STATE_MEMORY 512

struct machine_state {
	/* In ptrace's order. */
	uint64_t registers[MAX_REGISTERS];
	uint8_t memory[STATE_MEMORY];
	/* The signal that stopped it, with its si_code and si_addr. */
	int signal, code;
	uint64_t address;
};

struct tracee {
	struct child *child;
	pid_t pid;
	const struct register_set *set;
	struct strings names;
	/* Every snippet starts so, but for the program counter and the conditions. */
	struct machine_state first;
	size_t nr_registers;
	int memory;
};

/*
 * These two skip or fail the case if they do not succeed, but for ENOEXEC: a kernel may run no
 * 32-bit programs. Open events on the pid between them.
 */
struct tracee *tracee_new(struct test *t, const struct object *program);
bool tracee_start(struct test *t, struct tracee *tracee);

/* Gives it the first state, at @address and with these bits of the set's conditions. */
int tracee_reset(const struct tracee *tracee, uint64_t address, uint64_t conditions);

enum resume {
	ONE_STEP,
	/* Up to a signal that an instruction raises. Those from elsewhere are dropped. */
	TO_FAULT,
	TO_FAULT_OR_SIGIO,
};

/* It never gets the signal that stops it. If none comes in time, it stops with ETIMEDOUT. */
int tracee_resume(const struct tracee *tracee, enum resume how, struct machine_state *state);

/* NULL if the states are equal; otherwise a line that starts with "it", about each difference. Each
 * adds its tag to the @key. */
const char *state_difference(const struct tracee *tracee, const struct machine_state *got,
			     const struct machine_state *expected, struct text *key);

#endif
