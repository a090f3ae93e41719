// SPDX-License-Identifier: GPL-2.0
#include "binary/symbols.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "binary/demangle.h"

#define VERSION_HIDDEN 0x8000
/* The name of a template can run to many thousands of characters. */
#define NAME_SHOWN 200

static bool is_code(Elf *elf, size_t section, const GElf_Sym *sym)
{
	const int type = GELF_ST_TYPE(sym->st_info);
	GElf_Shdr header;

	if (sym->st_shndx == SHN_UNDEF)
		return false;
	if (type != STT_NOTYPE)
		return type == STT_FUNC || type == STT_GNU_IFUNC;
	return gelf_getshdr(elf_getscn(elf, section), &header) && header.sh_flags & SHF_EXECINSTR;
}

static struct symbol *add(struct object *object, const char *name, const GElf_Sym *sym,
			  uint64_t address)
{
	struct symbol_table *table = object->symbols;
	struct symbol *symbol = PUSH(object->pool, table->symbols, table->count);
	const char *at = strchr(name, '@');

	/* The lowest bit marks Thumb code, and is no part of the address. */
	if (object->header.e_machine == EM_ARM)
		address &= ~(uint64_t)1;
	*symbol = (struct symbol){
		.name = at ? pool_strndup(object->pool, name, (size_t)(at - name)) : name,
		.version = at ? at + strspn(at, "@") : NULL,
		.superseded = at && at[1] != '@',
		.tagged = at,
		.address = address,
		.entry = address,
		.size = sym->st_size,
		.type = GELF_ST_TYPE(sym->st_info),
		.local = GELF_ST_BIND(sym->st_info) == STB_LOCAL,
	};
	if (object->arch && object->arch->entry_offset)
		symbol->entry += object->arch->entry_offset(sym->st_other);
	return symbol;
}

/* libdwfl's table: .symtab of the file or its debug file, else MiniDebugInfo and .dynsym. */
static void read_best_table(struct object *object)
{
	const int count = dwfl_module_getsymtab(object->module);
	const Elf *holder = NULL;
	uint64_t correction = 0;

	for (int i = 0; i < count; i++) {
		GElf_Addr address, bias;
		GElf_Word section;
		GElf_Sym sym;
		Elf *elf;
		const char *name = dwfl_module_getsym_info(object->module, i, &sym, &address,
							   &section, &elf, &bias);

		/* Arm's $x and $d mark the kind of what follows, and name nothing. */
		if (!name || !*name || *name == '$' || !is_code(elf, section, &sym))
			continue;
		if (elf != holder)
			correction = object_bias(object, elf, bias) - bias;
		holder = elf;
		add(object, name, &sym, address + correction);
	}
}

static Elf_Data *section_data(const struct object *object, const char *name, size_t *strings)
{
	Elf_Scn *section = object_section(object, name);
	GElf_Shdr header;

	if (!gelf_getshdr(section, &header) || header.sh_type == SHT_NOBITS)
		return NULL;
	*strings = header.sh_link;
	return elf_getdata(section, NULL);
}

static const char *version_name(Elf *elf, Elf_Data *definitions, size_t strings, GElf_Versym index)
{
	GElf_Verdaux name;
	GElf_Verdef version;

	for (int at = 0; gelf_getverdef(definitions, at, &version); at += (int)version.vd_next) {
		if (version.vd_ndx == index && !(version.vd_flags & VER_FLG_BASE) &&
		    gelf_getverdaux(definitions, at + (int)version.vd_aux, &name))
			return elf_strptr(elf, strings, name.vda_name);
		if (!version.vd_next)
			break;
	}
	return NULL;
}

/* Only this table is sure to say which version is the default. */
static void read_dynamic_table(struct object *object)
{
	size_t names = 0, version_names = 0, unused;
	Elf_Data *symbols = section_data(object, ".dynsym", &names);
	Elf_Data *versions = section_data(object, ".gnu.version", &unused);
	Elf_Data *definitions = section_data(object, ".gnu.version_d", &version_names);
	GElf_Sym sym;

	for (int i = 0; gelf_getsym(symbols, i, &sym); i++) {
		const char *name = elf_strptr(object->elf, names, sym.st_name);
		struct symbol *symbol;
		GElf_Versym version;

		if (!name || !*name || !is_code(object->elf, sym.st_shndx, &sym))
			continue;
		symbol = add(object, name, &sym, sym.st_value);
		symbol->exported = true;
		if (gelf_getversym(versions, i, &version)) {
			symbol->superseded = version & VERSION_HIDDEN;
			symbol->version = version_name(object->elf, definitions, version_names,
						       version & ~VERSION_HIDDEN);
		}
	}
}

/* Lower for the name that a reader is likelier to know. */
static size_t obscurity(const struct symbol *symbol)
{
	const size_t kind = (size_t)!symbol->size << 3 | (size_t)!symbol->exported << 2 |
			    (size_t)symbol->superseded << 1 | symbol->local;

	return kind << 24 | strspn(symbol->name, "_") << 16 | strnlen(symbol->name, UINT16_MAX);
}

static int compare(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	if (obscurity(a) != obscurity(b))
		return obscurity(a) < obscurity(b) ? -1 : 1;
	return strcmp(a->name, b->name);
}

/* Whether @symbol only repeats one of the last of the @count at @kept, which then absorbs it. */
static bool absorb(struct symbol *kept, size_t count, const struct symbol *symbol)
{
	while (count-- && kept[count].address == symbol->address) {
		if (equal(kept[count].name, symbol->name) &&
		    (!symbol->version || equal(kept[count].version, symbol->version))) {
			kept[count].tagged |= symbol->tagged;
			return true;
		}
	}
	return false;
}

const struct symbol_table *object_symbols(struct object *object)
{
	struct symbol_table *table = object->symbols;
	size_t kept = 0;

	if (table)
		return table;
	table = object->symbols = pool_alloc(object->pool, sizeof(*table));
	read_best_table(object);
	read_dynamic_table(object);
	if (table->count)
		qsort(table->symbols, table->count, sizeof(*table->symbols), compare);
	for (size_t i = 0; i < table->count; i++)
		if (!absorb(table->symbols, kept, &table->symbols[i]))
			table->symbols[kept++] = table->symbols[i];
	table->count = kept;
	return table;
}

const struct symbol *symbol_at(struct object *object, uint64_t address)
{
	const struct symbol_table *table = object_symbols(object);
	const struct symbol *symbols = table->symbols, *label = NULL;
	size_t low = 0, high = table->count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (symbols[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	/* A function with a size wins over labels inside it; one with none runs to the next. */
	while (low--) {
		const struct symbol *symbol = &symbols[low];

		if (low && symbols[low - 1].address == symbol->address)
			continue;
		if (symbol->size)
			return address - symbol->address < symbol->size ? symbol : label;
		if (!label)
			label = symbol;
	}
	return label;
}

const char *address_text(struct pool *pool, struct object *object, uint64_t address)
{
	const struct symbol *symbol = symbol_at(object, address);
	const char *section = object_section_at(object, address);

	if (symbol && section && section == object_code_section(object, symbol->address))
		return pool_printf(pool, "%.*s+0x%" PRIx64, NAME_SHOWN,
				   demangle(pool, symbol->name, SPELLING_FULL),
				   address - symbol->address);
	return pool_printf(pool, "0x%" PRIx64 " in %s", address, section ?: "no code");
}

const struct symbol *symbol_next_alias(struct object *object, const struct symbol *symbol)
{
	const struct symbol_table *table = object_symbols(object);
	const struct symbol *next = symbol + 1;

	return next < table->symbols + table->count && next->address == symbol->address ? next :
											  NULL;
}

static struct symbol_table select_named(struct pool *pool, const struct symbol_table *table,
					const char *name, const char *version, bool superseded_too)
{
	struct symbol_table found = { 0 };

	for (size_t i = 0; i < table->count; i++) {
		const struct symbol *symbol = &table->symbols[i];

		if (equal(symbol->name, name) && (!version || equal(symbol->version, version)) &&
		    (superseded_too || !symbol->superseded) &&
		    (!found.count || found.symbols[found.count - 1].address != symbol->address))
			*PUSH(pool, found.symbols, found.count) = *symbol;
	}
	return found;
}

struct symbol_table symbols_named(struct pool *pool, struct object *object, const char *name)
{
	const struct symbol_table *table = object_symbols(object);
	const size_t len = strcspn(name, "@"), ats = strspn(name + len, "@");
	const char *bare = pool_strndup(pool, name, len), *version = ats ? name + len + ats : NULL;
	const struct symbol_table current = select_named(pool, table, bare, version, false);

	return current.count || ats > 1 ? current : select_named(pool, table, bare, version, true);
}

static int by_name(const void *left, const void *right)
{
	const struct symbol *const *a = left, *const *b = right;

	return strcmp((*a)->name, (*b)->name) ?: (*a > *b) - (*a < *b);
}

const struct symbol *const *symbols_starting(struct pool *pool, struct object *object,
					     const char *prefix)
{
	const struct symbol_table *table = object_symbols(object);
	const struct symbol **sorted = object->symbols_by_name, **found;
	size_t first = 0, end = table->count;

	if (!sorted) {
		sorted = pool_alloc(object->pool, table->count * sizeof(*sorted));
		for (size_t i = 0; i < table->count; i++)
			sorted[i] = &table->symbols[i];
		qsort(sorted, table->count, sizeof(*sorted), by_name);
		object->symbols_by_name = sorted;
	}
	while (first < end) {
		const size_t middle = first + (end - first) / 2;

		if (strcmp(sorted[middle]->name, prefix) < 0)
			first = middle + 1;
		else
			end = middle;
	}
	while (end < table->count && starts_with(sorted[end]->name, prefix))
		end++;
	found = pool_alloc(pool, (end - first + 1) * sizeof(*found));
	return memcpy(found, sorted + first, (end - first) * sizeof(*found));
}

const struct symbol *symbol_find(struct object *object, const char *name)
{
	const struct symbol_table found = symbols_named(object->pool, object, name);

	if (found.count == 1)
		return found.symbols;
	error_set(0, "%s has %s function called %s", object->path,
		  found.count ? "more than one" : "no", name);
	return NULL;
}

const char *nearest_symbol(struct pool *pool, struct object *object, const char *name)
{
	struct strings names = { .pool = pool };

	for (const struct symbol *const *s = symbols_starting(pool, object, ""); *s; s++)
		strings_add(&names, (*s)->name);
	return nearest_name(pool, name, names.items);
}
