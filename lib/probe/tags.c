// SPDX-License-Identifier: GPL-2.0
#include "probe/tags.h"

#include <dwarf.h>
#include <string.h>

#include "binary/debugfile.h"
#include "binary/demangle.h"
#include "binary/source.h"
#include "binary/scopes.h"
#include "harness/kinds.h"

struct subject {
	struct pool *pool;
	struct object *object;
	const struct resolution *resolved;
	/* One of its locations; @instance may be NULL. */
	uint64_t address;
	const struct instance *instance;
};

static const char *const code_tags[] = {
	[CODE_FUNCTION] = "function",
	[CODE_ALIAS] = "alias",
	[CODE_CLONE] = "clone",
	[CODE_INLINED] = "inlined",
	[CODE_PART] = "part",
	[CODE_INLINED_PART] = "inlined-part",
	[CODE_PIECE_SYMBOL] = "piece-symbol",
	[CODE_OLD_VERSION] = "old-version",
	[CODE_IFUNC] = "ifunc",
	[CODE_LABEL] = "label",
	[CODE_LINE] = "plain-line",
	[CODE_INLINED_LINE] = "inlined-line",
	[CODE_OWN_LINE] = "own-line",
	[CODE_SHARED_LINE] = "shared-line",
	[CODE_NO_STATEMENT] = "no-statement",
	[CODE_FOREIGN_LINE] = "foreign-line",
	[CODE_NO_FUNCTION] = "no-function",
	[CODE_NOT_IN_FILE] = "not-in-file",
	[CODE_AT_END] = "at-end",
	[CODE_PAST_END] = "past-end",
	[CODE_INLINED_RETURN] = "inlined-return",
};

static bool outside_text(const struct subject *s)
{
	return !equal(object_code_section(s->object, s->address), ".text");
}

static bool has_no_die(const struct subject *s)
{
	return !s->instance && object_instances(s->object)->nr_units;
}

static bool has_no_line(const struct subject *s)
{
	return s->instance && !instance_declared(s->instance).line;
}

static bool is_at_entry(const struct subject *s)
{
	return s->instance && s->instance->entry == s->address;
}

static bool has_local_entry(const struct subject *s)
{
	const struct symbol *symbol = symbol_at(s->object, s->address);

	return symbol && symbol->entry != symbol->address;
}

static bool header_of(const struct object *object, const char *section, GElf_Shdr *header)
{
	return gelf_getshdr(object_section(object, section), header);
}

/* Whether @section's address is another distance from its file offset than that of .text is. */
static bool has_other_bias(const struct object *object, const char *section)
{
	GElf_Shdr header, text;

	return header_of(object, section, &header) && header_of(object, ".text", &text) &&
	       header.sh_addr - header.sh_offset != text.sh_addr - text.sh_offset;
}

static bool in_shifted_section(const struct subject *s)
{
	const char *section = object_code_section(s->object, s->address);

	return section && has_other_bias(s->object, section);
}

static bool has_cold_part(const struct subject *s)
{
	return s->instance && instance_host(s->instance)->nr_ranges > 1;
}

static bool origin_elsewhere(const struct subject *s)
{
	Dwarf_Attribute name;
	Dwarf_Die die;

	if (!s->instance)
		return false;
	die = s->instance->die;
	return dwarf_attr_integrate(&die, DW_AT_name, &name) && name.cu != die.cu;
}

static bool has_discarded_copy(const struct subject *s)
{
	return s->instance && list_has(s->instance->unit->discarded, s->instance->name);
}

static bool is_folded(const struct subject *s)
{
	return s->instance && instance_is_folded(s->instance);
}

static bool has_cpu_versions(const struct subject *s)
{
	const char *name = s->resolved->point.function;

	return name &&
	       symbols_named(s->pool, s->object, pool_printf(s->pool, "%s.resolver", name)).count;
}

static bool has_version_in_symtab(const struct subject *s)
{
	const char *name = s->resolved->point.function;

	if (!name)
		return false;
	for (const struct symbol *const *symbols = symbols_starting(s->pool, s->object, name);
	     *symbols; symbols++)
		if (equal((*symbols)->name, name) && (*symbols)->tagged)
			return true;
	return false;
}

static bool has_hidden_versions(const struct subject *s)
{
	const char *name = s->resolved->point.function;

	if (!name)
		return false;
	name = pool_strndup(s->pool, name, strcspn(name, "@"));
	for (const struct symbol *const *symbols = symbols_starting(s->pool, s->object, name);
	     *symbols; symbols++)
		if (equal((*symbols)->name, name) && (*symbols)->superseded && !(*symbols)->tagged)
			return true;
	return false;
}

/* Such as NAME64, which sorts after NAME but before NAME@@VERSION. */
static bool has_close_neighbour(const struct subject *s)
{
	const char *name = s->resolved->point.function;

	if (!has_version_in_symtab(s))
		return false;
	for (const struct symbol *const *symbols = symbols_starting(s->pool, s->object, name);
	     *symbols; symbols++)
		if ((*symbols)->name[strlen(name)] && (*symbols)->name[strlen(name)] < '@')
			return true;
	return false;
}

static bool named_by_symbol(const struct subject *s)
{
	const char *name = s->resolved->point.function;

	return name && s->instance && !equal(s->instance->name, name) &&
	       !equal(s->instance->linkage_name, name);
}

static bool name_is_taken(const struct subject *s)
{
	struct instances named = { 0 };

	if (named_by_symbol(s))
		named = instances_named(s->object, s->resolved->point.function);
	/* Assemblers write a DIE for each alias. */
	for (size_t i = 0; i < named.count; i++)
		if (named.items[i]->entry != s->instance->entry)
			return true;
	return false;
}

static bool is_demangled(const struct subject *s)
{
	return s->resolved->demangled;
}

static bool named_plainly(const struct subject *s)
{
	const struct symbol *symbol = symbol_at(s->object, s->address);

	return s->instance && equal(s->instance->name, s->resolved->point.function) && symbol &&
	       is_mangled(symbol->name);
}

static bool is_overloaded(const struct subject *s)
{
	struct instances named = { 0 };

	if (s->instance && !equal(s->instance->linkage_name, s->resolved->point.function))
		named = instances_named(s->object, s->instance->name);
	for (size_t i = 0; i < named.count; i++)
		if (named.items[i]->unit == s->instance->unit &&
		    !same_function(named.items[i], s->instance))
			return true;
	return false;
}

static bool has_abstract_origin(const struct subject *s)
{
	Dwarf_Die die;

	if (!s->instance)
		return false;
	die = s->instance->die;
	return dwarf_hasattr(&die, DW_AT_abstract_origin);
}

static bool follows_its_body(const struct subject *s)
{
	struct instances named = { 0 };
	Dwarf_Attribute attribute;
	Dwarf_Die die, origin;

	if (!s->instance || !s->instance->caller)
		return false;
	die = s->instance->die;
	if (dwarf_formref_die(dwarf_attr(&die, DW_AT_abstract_origin, &attribute), &origin))
		named = instances_named(s->object, s->instance->name);
	for (size_t i = 0; i < named.count; i++) {
		die = named.items[i]->die;
		if (!named.items[i]->caller && die.cu == origin.cu &&
		    dwarf_dieoffset(&die) < dwarf_dieoffset(&origin))
			return true;
	}
	return false;
}

static bool shares_an_address(const struct subject *s)
{
	return s->resolved->shared;
}

static bool begins_in_inlined_code(const struct subject *s)
{
	const struct instance *inner;

	if (!s->instance || s->resolved->point.form != POINT_LINE)
		return false;
	inner = instance_holding(s->instance->unit, s->address);
	for (; inner && inner != s->instance; inner = inner->caller)
		if (inner->caller == s->instance)
			return instance_called(inner).line !=
			       s->resolved->point.number +
				       (s->resolved->point.function ?
						instance_declared(s->instance).line :
						0);
	return false;
}

static bool is_padded(const struct subject *s)
{
	const struct symbol *symbol = symbol_at(s->object, s->address);

	return s->instance && !s->instance->caller && symbol &&
	       s->instance->entry > symbol->address &&
	       s->instance->entry <= symbol->address + MAX_PADDING;
}

static bool offset_differs(const struct subject *s)
{
	uint64_t offset;

	return !object_is_kernel(s->object) && !object_offset_of(s->object, s->address, &offset) &&
	       offset != s->address;
}

static bool lacks_aranges(const struct subject *s)
{
	return s->instance && aranges_lack(s->object, s->address);
}

static const struct {
	bool (*applies)(const struct subject *subject);
	const char *tag;
} location_tests[] = {
	{ is_at_entry, "at-entry" },
	{ has_local_entry, "local-entry" },
	{ in_shifted_section, "other-bias" },
	{ named_by_symbol, "other-name" },
	{ name_is_taken, "name-taken" },
	{ is_demangled, "demangled" },
	{ named_plainly, "plain-name" },
	{ is_overloaded, "overloaded" },
	{ has_version_in_symtab, "symtab-version" },
	{ has_hidden_versions, "dynamic-version" },
	{ has_close_neighbour, "near-name" },
	{ has_no_die, "no-die" },
	{ has_no_line, "no-decl-line" },
	{ outside_text, "outside-text" },
	{ has_cold_part, "cold-host" },
	{ shares_an_address, "shared-address" },
	{ begins_in_inlined_code, "starts-inlined" },
	{ is_padded, "padded" },
	{ has_abstract_origin, "abstract-origin" },
	{ follows_its_body, "body-first" },
	{ origin_elsewhere, "cross-unit" },
	{ has_discarded_copy, "discarded-copy" },
	{ is_folded, "folded" },
	{ has_cpu_versions, "cpu-versions" },
	{ lacks_aranges, "no-aranges" },
	{ offset_differs, "offset-differs" },
};

static void tag_if(struct text *tags, bool applies, const char *tag)
{
	if (applies && !key_has(text_string(tags), tag))
		text_printf(tags, "%s%s", tags->len ? " " : "", tag);
}

static bool is_declared_in_file_0(const struct instance *instance)
{
	Dwarf_Die die = instance->die;
	Dwarf_Attribute attribute;
	Dwarf_Word file;

	return !dwarf_formudata(dwarf_attr_integrate(&die, DW_AT_decl_file, &attribute), &file) &&
	       !file;
}

static void find_file_tags(struct text *tags, struct object *object)
{
	const struct instance_index *index = object_instances(object);
	const char *debug_file = NULL;
	bool file_0 = false;
	Dwarf_Addr bias;

	for (size_t i = 0; i < index->nr_units; i++) {
		tag_if(tags, index->units[i]->split, "split-dwarf");
		tag_if(tags, index->units[i]->overlapping.count, "discarded-overlap");
	}
	for (size_t i = 0; i < index->physical.count && !file_0; i++)
		file_0 = is_declared_in_file_0(index->physical.items[i]);
	dwfl_module_info(object->module, NULL, NULL, NULL, NULL, NULL, NULL, &debug_file);
	tag_if(tags, file_0, "file-0");
	tag_if(tags, dwarf_getalt(object_dwarf(object, &bias)), "dwz");
	tag_if(tags, object_section(object, ".debug_pubnames"), "pubnames");
	tag_if(tags, !index->nr_units, "no-dwarf");
	tag_if(tags, index->nr_units && debug_file && !starts_with(debug_file, DEBUG_ROOT "/"),
	       "debuglink");
	tag_if(tags, !index->nr_units && object_section(object, ".gnu_debugdata"), "minidebuginfo");
	tag_if(tags, object->header.e_type == ET_DYN, "pie");
	tag_if(tags, object_is_kernel(object),
	       object->header.e_type == ET_REL ? "module" : "vmlinux");
}

/* Finding them takes a look at every function, and each location has them. */
static void tag_file(struct text *tags, struct object *object)
{
	struct text found = { .pool = object->pool };

	if (!object->tags) {
		find_file_tags(&found, object);
		object->tags = text_string(&found);
	}
	tag_if(tags, *object->tags, object->tags);
}

static void tag_form(struct text *tags, const struct probe_point *point)
{
	tag_if(tags, point->form == POINT_ENTRY, "entry");
	tag_if(tags, point->form == POINT_LINE, "line");
	tag_if(tags, point->form == POINT_OFFSET, "offset");
	tag_if(tags, point->form == POINT_RETURN, "return");
	tag_if(tags, point->form == POINT_LINE && !point->number, "line-0");
	tag_if(tags, point->file, point->function ? "in-file" : "file-line");
	tag_if(tags, point->function && strchr(point->function, '@'), "version");
	tag_if(tags, point->function && strchr(point->function, '.'), "dotted");
}

static void tag_location(struct text *tags, struct object *object,
			 const struct resolution *resolved, const struct location *location)
{
	const struct subject subject = { tags->pool, object, resolved, *location->addresses,
					 location->instance };

	tag_if(tags, true, code_tags[location->kind]);
	for (size_t i = 0; i < ARRAY_SIZE(location_tests); i++)
		tag_if(tags, location_tests[i].applies(&subject), location_tests[i].tag);
}

const char *location_tags(struct pool *pool, struct object *object,
			  const struct resolution *resolved, const struct location *location)
{
	struct text tags = { .pool = pool };

	tag_form(&tags, &resolved->point);
	tag_location(&tags, object, resolved, location);
	tag_file(&tags, object);
	return text_string(&tags);
}

const char *point_tags(struct pool *pool, struct object *object, const struct resolution *resolved)
{
	struct text tags = { .pool = pool };

	tag_form(&tags, &resolved->point);
	tag_if(&tags, true, code_tags[resolved->kind]);
	for (size_t i = 0; i < resolved->count; i++)
		tag_location(&tags, object, resolved, &resolved->locations[i]);
	tag_file(&tags, object);
	return text_string(&tags);
}

const char *request_tags(struct pool *pool, const char *const *args)
{
	struct text tags = { .pool = pool };

	tag_if(&tags, list_has(args, "--symfs"), "symfs");
	tag_if(&tags, list_has(args, "-x") && list_has(args, "-m"), "mixed");
	for (const char *before = ""; args && *args; before = *args++) {
		const char *point = pool_strndup(pool, *args, strcspn(*args, " "));
		const char *arguments = *args + strlen(point);

		if (list_has(LIST("-x", "-m", "-k", "-s", "--symfs"), before))
			continue;
		tag_if(&tags, strchr(point, ';') && !strstr(point, "\\;"), "lazy");
		tag_if(&tags, strpbrk(point, "\\'\"") || *point == '@' || strstr(point, "@*"),
		       "quoted");
		tag_if(&tags, strstr(arguments, "->") || strchr(arguments, '.'), "member");
		tag_if(&tags, strchr(arguments, '['), "element");
	}
	return text_string(&tags);
}

const char *fetch_tags(struct pool *pool, struct object *object)
{
	const struct instance_index *index = object_instances(object);
	struct text tags = { .pool = pool };
	GElf_Shdr header;
	Dwarf_Half version = 0;
	Dwarf_Addr bias;

	tag_if(&tags, header_of(object, ".eh_frame", &header) && header.sh_type != SHT_PROGBITS,
	       "eh-frame-type");
	tag_if(&tags, index->nr_units && dwarf_getelf(object_dwarf(object, &bias)) != object->elf,
	       "eh-frame-apart");
	tag_if(&tags, has_other_bias(object, ".stapsdt.base"), "other-bias");
	if (index->nr_units)
		dwarf_cu_info(index->units[0]->die.cu, &version, NULL, NULL, NULL, NULL, NULL,
			      NULL);
	tag_if(&tags, version == 4, "dwarf-4");
	tag_if(&tags, version == 5, "dwarf-5");
	return text_string(&tags);
}

const char *variable_tags(struct pool *pool, const struct variables *scope,
			  const struct variable *variable)
{
	static const char *const storage_tags[] = {
		[NO_LOCATION] = "no-location",	      [COMPUTED] = "computed",
		[IN_REGISTER] = "in-register",	      [IN_FRAME] = "in-frame",
		[AT_FIXED_ADDRESS] = "fixed-address", [CONSTANT] = "constant",
	};
	struct text tags = { .pool = pool };

	if (!variable)
		return storage_tags[NO_LOCATION];
	tag_if(&tags, true, storage_tags[variable->storage]);
	tag_if(&tags, variable->frame_is_unbuilt, "frame-unset");
	tag_if(&tags, variable->cfa_based, "cfa-based");
	tag_if(&tags, variable->has_data_bit_offset, "data-bit-offset");
	tag_if(&tags, equal(variable->type, "void*"), "void-pointer");
	tag_if(&tags, variable->indirect, "indirect");
	tag_if(&tags, variable->in_registers, "in-pieces");
	for (size_t i = 0; i < scope->count; i++)
		tag_if(&tags, scope->items[i].in_float_register, "float-in-scope");
	for (const struct variable *outer = scope->items; outer < variable; outer++)
		tag_if(&tags, outer->owner == OF_FUNCTION && equal(outer->name, variable->name),
		       "shadows");
	return text_string(&tags);
}

const char *code_text(enum code_kind kind)
{
	return term_find(finding_tags, code_tags[kind])->meaning;
}

/* tags_text() for the part of the table from @first to @last. */
static const char *words_from(struct pool *pool, const char *tags, const char *first,
			      const char *last)
{
	const struct term *end = term_find(finding_tags, last);
	struct text chosen = { .pool = pool };

	for (const struct term *tag = term_find(finding_tags, first); tag <= end; tag++)
		tag_if(&chosen, key_has_tag(tags, tag->name), tag->name);
	return tags_text(pool, text_string(&chosen), "; ");
}

const char *location_words(struct pool *pool, const char *tags)
{
	return words_from(pool, tags, "other-name", "dwarf-5");
}

const char *variable_words(struct pool *pool, const char *tags)
{
	const char *words = words_from(pool, tags, "no-location", "shadows");

	return *words ? pool_printf(pool, " [%s]", words + strlen("; ")) : "";
}
