// SPDX-License-Identifier: GPL-2.0
#include "binary/readable.h"

#include "base/text.h"
#include "binary/instances.h"

static bool ends_in_nul(Elf_Scn *section)
{
	const Elf_Data *data = elf_getdata(section, NULL);

	return data && (!data->d_size || !((const char *)data->d_buf)[data->d_size - 1]);
}

/* libdw passes over a section that it cannot decompress, and a file whose DWARF it cannot open. */
static int check_sections(Elf *elf, Dwarf *dwarf, const char *cause)
{
	Elf_Scn *section = NULL;
	bool has_units = false;
	GElf_Shdr header;
	size_t names = 0;

	elf_getshdrstrndx(elf, &names);
	while ((section = elf_nextscn(elf, section))) {
		const char *name = gelf_getshdr(section, &header) ?
					   elf_strptr(elf, names, header.sh_name) :
					   NULL;

		if (!name || header.sh_type == SHT_NOBITS)
			continue;
		if (starts_with(name, ".debug_") && header.sh_flags & SHF_COMPRESSED &&
		    elf_compress(section, 0, 0) < 0)
			return error_set(0, "libelf cannot decompress %s: %s", name,
					 elf_errmsg(-1));
		if (list_has(LIST(".debug_str", ".debug_line_str"), name) && !ends_in_nul(section))
			return error_set(0, "the last string of %s has no end", name);
		if (dwarf && list_has(LIST(".gnu_debugaltlink", ".debug_sup"), name) &&
		    !dwarf_getalt(dwarf))
			return error_set(0, "the common file of dwz that %s names was not found",
					 name);
		has_units |= list_has(LIST(".debug_info", ".zdebug_info"), name);
	}
	return has_units && !dwarf ? error_set(0, "%s", cause) : 0;
}

static int check_files(struct object *object)
{
	Dwarf_Addr bias;
	Dwarf *dwarf = object_dwarf(object, &bias);
	const char *cause = dwarf ? NULL : dwfl_errmsg(-1), *path = NULL;
	const struct object *holder = object;

	if (dwarf)
		return check_sections(dwarf_getelf(dwarf), dwarf, NULL);
	dwfl_module_info(object->module, NULL, NULL, NULL, NULL, NULL, NULL, &path);
	if (path)
		holder = object_open(object->pool, path);
	return holder ? check_sections(holder->elf, NULL, cause) : -1;
}

int dwarf_check_read(struct object *object)
{
	if (object->files_are_readable || !check_files(object)) {
		object->files_are_readable = true;
		if (!object->instances || !object->instances->error)
			return 0;
		error_set(0, "%s", object->instances->error);
	}
	return error_wrap("cannot read the DWARF of %s", object->path);
}

int dwarf_check_readable(struct object *object)
{
	object_instances(object);
	return dwarf_check_read(object);
}
