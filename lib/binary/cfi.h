/* SPDX-License-Identifier: GPL-2.0 */
/* What an object's call frame information says of one address. */
#ifndef BINARY_CFI_H
#define BINARY_CFI_H

#include "binary/object.h"

struct cfi_row {
	/* The addresses that the row covers. */
	uint64_t start, end;
	/* How far the CFA is from its register; 0 if it is an expression. */
	int64_t cfa_offset;
	/* That register; 0 likewise. */
	uint8_t cfa_register;
	/* See arch.has_record. The record is at the CFA plus @record_at. */
	bool has_record;
	int64_t record_at;
	/* The CFA is the frame pointer plus @cfa_offset. */
	bool cfa_on_frame_pointer;
	/* The frame pointer has been saved, so the register may hold anything. */
	bool saves_frame_pointer;
	/* If that is in a slot, how far it is from the CFA; or else 0. */
	int64_t frame_pointer_at;
	/* Its slot lies below the stack pointer, as in an epilogue that has popped it. */
	bool popped_frame_pointer;
	/* The stack pointer is where it was at the function's first instruction. */
	bool frameless;
	/* The return address is on the stack, and not in a register. */
	bool saves_return;
	/* There is no caller. */
	bool outermost;
	/* The caller did not call: a signal interrupted it. */
	bool signal_frame;
	/* The row is from .debug_frame, not .eh_frame. */
	bool debug_frame;
};

/* False if there is no CFI for @address, or we do not know the architecture. */
bool cfi_row_at(const struct object *object, uint64_t address, struct cfi_row *row);
/*
 * Which register the CFI at @address has saved at @slot, or -1. @registers holds the values there,
 * by DWARF number.
 */
int cfi_register_in_slot(const struct object *object, uint64_t address, const uint64_t *registers,
			 uint64_t slot);

#endif
