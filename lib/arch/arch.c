// SPDX-License-Identifier: GPL-2.0
#include "arch/arch.h"

#include <dwarf.h>
#include <link.h>
#include <sys/auxv.h>

#include "base/pool.h"

static const struct arch *const known[] = {
	&arch_aarch64,
	&arch_ppc64le,
	&arch_s390x,
	&arch_x86_64,
};

/* The linker's name for this program's own ELF header. */
extern const ElfW(Ehdr) own_header __asm__("__ehdr_start");

const struct arch *arch_of(uint16_t machine, uint8_t byte_order)
{
	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (known[i]->machine == machine && known[i]->byte_order == byte_order)
			return known[i];
	return NULL;
}

const struct arch *arch_host(void)
{
	/* x32 and 31-bit s390 share their machine numbers with the 64-bit forms. */
	if (sizeof(void *) != sizeof(uint64_t))
		return NULL;
	return arch_of(own_header.e_machine, own_header.e_ident[EI_DATA]);
}

const struct register_set *register_set_of(uint16_t machine)
{
	const struct arch *arch = arch_host();

	for (size_t i = 0; arch && i < ARRAY_SIZE(arch->sets); i++)
		if (arch->sets[i].machine == machine)
			return &arch->sets[i];
	return NULL;
}

/* The signature takes the bits that addresses leave, and the first stack lies at their very top. */
uint64_t arch_strip(const struct arch *arch, uint64_t pointer)
{
	if (!arch->signs_return)
		return pointer;
	return pointer & UINT64_MAX >> __builtin_clzll(getauxval(AT_RANDOM));
}

bool cfa_is(Dwarf_Frame *state, unsigned int regno, int64_t offset)
{
	Dwarf_Op *ops;
	size_t count;

	return !dwarf_frame_cfa(state, &ops, &count) && count == 1 && ops[0].atom == DW_OP_bregx &&
	       ops[0].number == regno && (int64_t)ops[0].number2 == offset;
}

bool slot_of(Dwarf_Frame *state, unsigned int regno, int64_t *offset)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	if (dwarf_frame_register(state, (int)regno, room, &ops, &count) || count != 2 ||
	    ops[0].atom != DW_OP_call_frame_cfa || ops[1].atom != DW_OP_plus_uconst)
		return false;
	*offset = (int64_t)ops[1].number;
	return true;
}

bool saved_at(Dwarf_Frame *state, unsigned int regno, int64_t offset)
{
	int64_t slot;

	return slot_of(state, regno, &slot) && slot == offset;
}
