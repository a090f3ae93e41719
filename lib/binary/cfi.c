// SPDX-License-Identifier: GPL-2.0
#include "binary/cfi.h"

#include <dwarf.h>
#include <stdlib.h>

enum rule {
	UNCHANGED,
	UNDEFINED,
	SAVED
};

static enum rule rule_of(Dwarf_Frame *state, int regno)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	if (dwarf_frame_register(state, regno, room, &ops, &count))
		return UNDEFINED;
	if (count)
		return SAVED;
	return ops ? UNDEFINED : UNCHANGED;
}

/* The caller frees the state. */
static Dwarf_Frame *state_at(const struct object *object, uint64_t address, Dwarf_Addr *bias,
			     bool *debug_frame)
{
	Dwarf_CFI *cfi = dwfl_module_eh_cfi(object->module, bias);
	Dwarf_Addr true_bias;
	Dwarf_Frame *state;

	*debug_frame = !cfi || dwarf_cfi_addrframe(cfi, address - *bias, &state);
	if (!*debug_frame)
		return state;
	cfi = dwfl_module_dwarf_cfi(object->module, bias);
	/* libdwfl would unwind with the rows of other addresses: see object_bias(). */
	if (cfi && object_dwarf(object, &true_bias) && true_bias != *bias)
		return NULL;
	return !cfi || dwarf_cfi_addrframe(cfi, address - *bias, &state) ? NULL : state;
}

/* The CFA, if it is a register plus an offset: those are .number and .number2. */
static const Dwarf_Op *simple_cfa(Dwarf_Frame *state)
{
	Dwarf_Op *cfa;
	size_t count;

	return !dwarf_frame_cfa(state, &cfa, &count) && count == 1 && cfa->atom == DW_OP_bregx &&
			       cfa->number < REGISTER_LIMIT ?
		       cfa :
		       NULL;
}

static bool saved_below_stack(const struct arch *arch, Dwarf_Frame *state, unsigned int regno)
{
	const Dwarf_Op *cfa = simple_cfa(state);
	int64_t slot;

	return cfa && cfa->number == arch->stack_pointer && slot_of(state, regno, &slot) &&
	       (int64_t)cfa->number2 + slot < 0;
}

bool cfi_row_at(const struct object *object, uint64_t address, struct cfi_row *row)
{
	const struct arch *arch = object->arch;
	Dwarf_Addr bias = 0;
	Dwarf_Frame *state = arch ? state_at(object, address, &bias, &row->debug_frame) : NULL;
	const Dwarf_Op *cfa;
	int return_column;
	int64_t slot;

	if (!state)
		return false;
	return_column = dwarf_frame_info(state, &row->start, &row->end, &row->signal_frame);
	row->start += bias;
	row->end += bias;
	row->has_record = arch->has_record && arch->has_record(state) &&
			  slot_of(state, arch->frame_pointer, &row->record_at);
	cfa = simple_cfa(state);
	row->cfa_on_frame_pointer = cfa && cfa->number == arch->frame_pointer;
	row->cfa_register = cfa ? (uint8_t)cfa->number : 0;
	row->cfa_offset = cfa ? (int64_t)cfa->number2 : 0;
	row->saves_frame_pointer = rule_of(state, arch->frame_pointer) == SAVED;
	row->frame_pointer_at = slot_of(state, arch->frame_pointer, &slot) ? slot : 0;
	row->popped_frame_pointer = saved_below_stack(arch, state, arch->frame_pointer);
	row->frameless = cfa_is(state, arch->stack_pointer, arch->entry_cfa);
	row->saves_return = slot_of(state, (unsigned int)return_column, &slot);
	row->outermost = rule_of(state, return_column) == UNDEFINED;
	free(state);
	return true;
}

int cfi_register_in_slot(const struct object *object, uint64_t address, const uint64_t *registers,
			 uint64_t slot)
{
	const struct arch *arch = object->arch;
	Dwarf_Addr bias = 0;
	bool debug_frame;
	Dwarf_Frame *state = arch ? state_at(object, address, &bias, &debug_frame) : NULL;
	const Dwarf_Op *cfa = state ? simple_cfa(state) : NULL;
	int found = -1;

	if (cfa) {
		const int64_t offset = (int64_t)(slot - registers[cfa->number] - cfa->number2);

		for (const struct register_run *run = arch->registers; run->count; run++)
			for (int regno = run->dwarf; regno < run->dwarf + run->count; regno++)
				if (saved_at(state, (unsigned int)regno, offset))
					found = regno;
	}
	free(state);
	return found;
}
