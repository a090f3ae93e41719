// SPDX-License-Identifier: GPL-2.0
#include "binary/variables.h"

#include <dwarf.h>

#include "base/text.h"
#include "binary/cfi.h"

/* Deeper types and scopes than this come only from a damaged file. */
#define DEPTH_LIMIT 64

struct search {
	struct pool *pool;
	const struct instance *function;
	/* As the DWARF has it. */
	Dwarf_Addr address;
	struct variables found;
};

static const char *keyword_of(int tag)
{
	return tag == DW_TAG_structure_type   ? "struct " :
	       tag == DW_TAG_union_type	      ? "union " :
	       tag == DW_TAG_enumeration_type ? "enum " :
						"";
}

static const char *type_text(struct pool *pool, Dwarf_Die die)
{
	const char *declarator = "";
	Dwarf_Attribute attribute;

	for (int depth = 0; depth < DEPTH_LIMIT; depth++) {
		int tag;

		if (!dwarf_formref_die(dwarf_attr_integrate(&die, DW_AT_type, &attribute), &die))
			return pool_printf(pool, "void%s", declarator);
		tag = dwarf_tag(&die);
		if (tag == DW_TAG_subroutine_type)
			break;
		if (tag == DW_TAG_pointer_type || tag == DW_TAG_array_type)
			declarator = pool_printf(pool, "%s%s",
						 tag == DW_TAG_array_type ? "[]" : "*", declarator);
		else if (*keyword_of(tag) || dwarf_diename(&die))
			return pool_printf(pool, "%s%s%s", keyword_of(tag),
					   dwarf_diename(&die) ?: "", declarator);
	}
	return NULL;
}

static enum storage classify(const Dwarf_Op *ops, size_t count)
{
	if (count != 1)
		return COMPUTED;
	switch (ops->atom) {
	case DW_OP_reg0 ... DW_OP_reg31:
	case DW_OP_regx:
		return IN_REGISTER;
	case DW_OP_breg0 ... DW_OP_breg31:
	case DW_OP_bregx:
	case DW_OP_fbreg:
		return IN_FRAME;
	case DW_OP_addr:
	case DW_OP_addrx:
		return AT_FIXED_ADDRESS;
	default:
		return COMPUTED;
	}
}

/* Adds what one operation says of a register and a distance from it. */
static void add_operation(struct variable *variable, const Dwarf_Op *op)
{
	switch (op->atom) {
	case DW_OP_reg0 ... DW_OP_reg31:
		variable->base = op->atom - DW_OP_reg0;
		break;
	case DW_OP_breg0 ... DW_OP_breg31:
		variable->base = op->atom - DW_OP_breg0;
		variable->offset += (int64_t)op->number;
		break;
	case DW_OP_fbreg:
		variable->offset += (int64_t)op->number;
		break;
	default:
		break;
	}
}

/* Whether @op names a register that is none of those that a probe sees. */
static bool is_float_register(const struct arch *arch, const Dwarf_Op *op)
{
	const uint64_t number =
		op->atom == DW_OP_regx ? op->number : op->atom - (uint64_t)DW_OP_reg0;

	if (!arch || classify(op, 1) != IN_REGISTER)
		return false;
	for (const struct register_run *run = arch->registers; run->count; run++)
		if (number - run->dwarf < run->count)
			return false;
	return true;
}

static bool is_in_registers(const struct arch *arch, const Dwarf_Op *ops, size_t count)
{
	for (size_t i = 0; i < count; i += 2)
		if (classify(&ops[i], 1) != IN_REGISTER || is_float_register(arch, &ops[i]) ||
		    i + 1 == count || ops[i + 1].atom != DW_OP_piece)
			return false;
	return true;
}

static bool has_data_bit_offset(Dwarf_Die die)
{
	Dwarf_Attribute type;
	Dwarf_Die member;

	for (int depth = 0; depth < DEPTH_LIMIT; depth++)
		if (!dwarf_formref_die(dwarf_attr_integrate(&die, DW_AT_type, &type), &die))
			break;
	for (int end = dwarf_child(&die, &member); !end; end = dwarf_siblingof(&member, &member))
		if (dwarf_hasattr(&member, DW_AT_data_bit_offset))
			return true;
	return false;
}

static void describe_frame_base(const struct search *search, struct variable *variable)
{
	const struct instance *host = instance_host(search->function);
	Dwarf_Die die = host->die;
	Dwarf_Attribute base;
	struct cfi_row row;
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_getlocation(dwarf_attr(&die, DW_AT_frame_base, &base), &ops, &count) || !count)
		return;
	variable->cfa_based = ops->atom == DW_OP_call_frame_cfa;
	add_operation(variable, ops);
	if (variable->cfa_based &&
	    cfi_row_at(host->unit->object, search->address + host->unit->bias, &row) &&
	    row.cfa_register) {
		variable->base = row.cfa_register;
		variable->offset += row.cfa_offset;
	}
	variable->frame_is_unbuilt = search->address + host->unit->bias == host->entry &&
				     classify(ops, count) == IN_REGISTER;
}

static void describe_location(const struct search *search, struct variable *variable,
			      const Dwarf_Op *ops, size_t count)
{
	const struct arch *arch = search->function->unit->object->arch;

	variable->indirect =
		count == 2 && classify(ops, 1) == IN_FRAME && ops[1].atom == DW_OP_deref;
	variable->in_registers = is_in_registers(arch, ops, count);
	variable->in_float_register = is_float_register(arch, ops);
	variable->storage = variable->in_float_register ? COMPUTED : classify(ops, count);
	add_operation(variable, ops);
	if (ops->atom == DW_OP_fbreg)
		describe_frame_base(search, variable);
}

static void add_range(const struct search *search, struct variable *variable, Dwarf_Addr start,
		      Dwarf_Addr end)
{
	const uint64_t bias = search->function->unit->bias;

	*PUSH(search->pool, variable->ranges, variable->nr_ranges) =
		(struct range){ start + bias, end + bias };
}

static void locate(const struct search *search, Dwarf_Die *scope, Dwarf_Die *die,
		   struct variable *variable)
{
	Dwarf_Addr base, start, end;
	Dwarf_Attribute location;
	ptrdiff_t next = 0;
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_hasattr_integrate(die, DW_AT_const_value))
		variable->storage = CONSTANT;
	if (!dwarf_attr(die, DW_AT_location, &location))
		return;
	while ((next = dwarf_getlocations(&location, next, &base, &start, &end, &ops, &count)) >
	       0) {
		if (start <= search->address && search->address < end && count &&
		    !variable->storage)
			describe_location(search, variable, ops, count);
		/* libdw gives a single location as a list with one entry for all addresses. */
		if (end != (Dwarf_Addr)-1)
			add_range(search, variable, start, end);
	}
	if (variable->storage && !variable->nr_ranges && variable->owner == OF_FUNCTION)
		for (next = 0; (next = dwarf_ranges(scope, next, &base, &start, &end)) > 0;)
			add_range(search, variable, start, end);
}

static void add_variables(struct search *search, Dwarf_Die *scope, enum owner owner)
{
	Dwarf_Die die;

	for (int end = dwarf_child(scope, &die); !end; end = dwarf_siblingof(&die, &die)) {
		const int tag = dwarf_tag(&die);
		struct variable variable = { .name = dwarf_diename(&die),
					     .base = -1,
					     .owner = owner,
					     .parameter = tag == DW_TAG_formal_parameter };

		search->found.has_unnamed |= tag == DW_TAG_variable && !variable.name;
		if ((tag != DW_TAG_variable && !variable.parameter) || !variable.name)
			continue;
		variable.type = type_text(search->pool, die);
		variable.has_data_bit_offset = has_data_bit_offset(die);
		locate(search, scope, &die, &variable);
		*PUSH(search->pool, search->found.items, search->found.count) = variable;
	}
}

/* An inlined copy's entry may lie outside its code, and still be where its parameters are. */
static bool leads_there(const struct search *search, Dwarf_Die *die)
{
	for (const struct instance *in = search->function; in; in = in->caller)
		if (in->die.addr == die->addr)
			return true;
	return dwarf_haspc(die, search->address) > 0;
}

static void walk(struct search *search, Dwarf_Die *scope, enum owner owner, int depth)
{
	Dwarf_Die die;

	if (scope->addr == search->function->die.addr)
		owner = OF_FUNCTION;
	else if (dwarf_tag(scope) != DW_TAG_lexical_block)
		owner = OF_NEIGHBOUR;
	add_variables(search, scope, owner);
	for (int end = dwarf_child(scope, &die); !end; end = dwarf_siblingof(&die, &die))
		if (depth < DEPTH_LIMIT && leads_there(search, &die))
			walk(search, &die, owner, depth + 1);
}

struct variables variables_at(struct pool *pool, const struct instance *function, uint64_t address)
{
	struct search search = { pool, function, address - function->unit->bias, { 0 } };
	Dwarf_Die host = instance_host(function)->die, unit;

	if (dwarf_diecu(&host, &unit, NULL, NULL))
		add_variables(&search, &unit, OF_UNIT);
	walk(&search, &host, OF_NEIGHBOUR, 0);
	return search.found;
}

const struct variable *variable_named(const struct variables *variables, const char *name)
{
	for (size_t i = variables->count; i--;)
		if (variables->items[i].owner != OF_NEIGHBOUR &&
		    equal(variables->items[i].name, name))
			return &variables->items[i];
	return NULL;
}

bool variable_can_be_fetched(const struct variable *variable)
{
	return variable && variable->storage > COMPUTED;
}
