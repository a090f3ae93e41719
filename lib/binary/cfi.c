// SPDX-License-Identifier: GPL-2.0
#include "binary/cfi.h"

#include <stdlib.h>

static bool has_rule(Dwarf_Frame *state, int regno, bool *undefined)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	if (dwarf_frame_register(state, regno, room, &ops, &count))
		return false;
	*undefined = !count && ops;
	return count;
}

static bool read_row(const struct arch *arch, Dwarf_CFI *cfi, Dwarf_Addr bias, uint64_t address,
		     struct cfi_row *row)
{
	Dwarf_Frame *state;
	int return_column;
	bool unused;

	if (!cfi || dwarf_cfi_addrframe(cfi, address - bias, &state))
		return false;
	return_column = dwarf_frame_info(state, &row->start, &row->end, &row->signal_frame);
	row->start += bias;
	row->end += bias;
	row->has_record = arch->has_record(state);
	row->saves_frame_pointer = has_rule(state, arch->frame_pointer, &unused);
	row->return_on_top = cfa_is(state, arch->stack_pointer, sizeof(uint64_t));
	has_rule(state, return_column, &row->outermost);
	free(state);
	return true;
}

bool cfi_row_at(const struct object *object, uint64_t address, struct cfi_row *row)
{
	Dwarf_Addr bias = 0;
	Dwarf_CFI *cfi;

	*row = (struct cfi_row){ 0 };
	if (!object->arch)
		return false;
	cfi = dwfl_module_eh_cfi(object->module, &bias);
	if (read_row(object->arch, cfi, bias, address, row))
		return true;
	cfi = dwfl_module_dwarf_cfi(object->module, &bias);
	row->debug_frame = read_row(object->arch, cfi, bias, address, row);
	return row->debug_frame;
}
