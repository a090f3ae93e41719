// SPDX-License-Identifier: GPL-2.0
#include "binary/object.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "binary/debugfile.h"

struct code_sections {
	struct code_section {
		const char *name;
		uint64_t address, size;
	} * items;
	size_t count;
};

static void end_dwfl(void *dwfl)
{
	dwfl_end(dwfl);
}

static bool is_whole(Elf *elf, const GElf_Ehdr *header, uint64_t size)
{
	GElf_Phdr segment;

	if (header->e_shoff + (uint64_t)header->e_shnum * header->e_shentsize > size ||
	    header->e_phoff + (uint64_t)header->e_phnum * header->e_phentsize > size)
		return false;
	for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_filesz && segment.p_offset + segment.p_filesz > size)
			return false;
	return true;
}

/* libdwfl takes a file that has lost its end for one without sections. */
static int check_file(int fd, const char *path, GElf_Ehdr *header)
{
	struct stat st;
	int ret = 0;
	Elf *elf;

	if (fstat(fd, &st) || !S_ISREG(st.st_mode))
		return error_set(0, "%s is not a regular file", path);
	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	if (!gelf_getehdr(elf, header))
		ret = error_set(0, "%s is not an ELF file", path);
	else if (!is_whole(elf, header, (uint64_t)st.st_size))
		ret = error_set(0, "%s is cut short", path);
	elf_end(elf);
	return ret;
}

static int load(struct object *object, const char *path)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	Dwarf_Addr bias;
	Dwfl *dwfl;

	if (fd < 0)
		return error_set(errno, "cannot read %s", path);
	object->path = real_path(object->pool, path);
	object->fd = pool_fd(object->pool, fcntl(fd, F_DUPFD_CLOEXEC, 0));
	if (!object->path || check_file(fd, path, &object->header)) {
		close(fd);
		return -1;
	}
	dwfl = dwfl_begin(&local_debug_files);
	pool_defer(object->pool, end_dwfl, dwfl);
	object->module = dwfl_report_elf(dwfl, object->path, object->path, fd, 0, true);
	if (!object->module)
		close(fd);
	if (object->module && !dwfl_report_end(dwfl, NULL, NULL))
		object->elf = dwfl_module_getelf(object->module, &bias);
	if (!object->elf)
		return error_set(0, "cannot read %s: %s", path, dwfl_errmsg(-1));
	object->arch = arch_of(object->header.e_machine, object->header.e_ident[EI_DATA]);
	return 0;
}

struct object *object_open(struct pool *pool, const char *path)
{
	struct pool *own = pool_new(pool);
	struct object *object = pool_alloc(own, sizeof(*object));

	object->pool = own;
	if (!load(object, path))
		return object;
	pool_free(own);
	return NULL;
}

struct object *objects_get(struct objects *objects, const char *path)
{
	struct object *object;

	for (size_t i = 0; i < objects->count; i++)
		if (equal(objects->opened[i].path, path))
			return objects->opened[i].object;
	object = object_open(objects->pool, path);
	if (object)
		*PUSH(objects->pool, objects->opened, objects->count) =
			(struct opened){ pool_strdup(objects->pool, path), object };
	return object;
}

int object_offset_of(const struct object *object, uint64_t address, uint64_t *offset)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(object->elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz) {
			*offset = address - segment.p_vaddr + segment.p_offset;
			return 0;
		}
	}
	return error_set(0, "%s loads nothing at 0x%" PRIx64, object->path, address);
}

int object_address_of(const struct object *object, uint64_t offset, uint64_t *address)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(object->elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz) {
			*address = offset - segment.p_offset + segment.p_vaddr;
			return 0;
		}
	}
	return error_set(0, "%s does not load its offset 0x%" PRIx64, object->path, offset);
}

bool object_has_shifted_code(const struct object *object)
{
	uint64_t start = 0;
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(object->elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && !segment.p_offset)
			start = segment.p_vaddr;
		if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
			return segment.p_vaddr - segment.p_offset != start;
	}
	return false;
}

const void *object_bytes(const struct object *object, uint64_t offset, size_t size)
{
	size_t file_size;
	const char *file = elf_rawfile(object->elf, &file_size);

	return file && offset <= file_size && size <= file_size - offset ? file + offset : NULL;
}

Elf_Scn *object_section(const struct object *object, const char *name)
{
	return section_named(object->elf, name);
}

static struct code_sections *read_code_sections(const struct object *object)
{
	struct code_sections *code = pool_alloc(object->pool, sizeof(*code));
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	size_t names = 0;

	elf_getshdrstrndx(object->elf, &names);
	while ((section = elf_nextscn(object->elf, section)))
		if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR)
			*PUSH(object->pool, code->items, code->count) = (struct code_section){
				elf_strptr(object->elf, names, header.sh_name) ?: "",
				header.sh_addr, header.sh_size
			};
	return code;
}

bool object_has_text_first(struct object *object)
{
	if (!object->code)
		object->code = read_code_sections(object);
	return object->code->count && equal(object->code->items->name, ".text");
}

uint64_t object_code_start(struct object *object)
{
	uint64_t start = UINT64_MAX;

	if (!object->code)
		object->code = read_code_sections(object);
	for (size_t i = 0; i < object->code->count; i++)
		start = MIN(start, object->code->items[i].address);
	return start;
}

const char *object_code_section(struct object *object, uint64_t address)
{
	if (!object->code)
		object->code = read_code_sections(object);
	for (size_t i = 0; i < object->code->count; i++)
		if (address - object->code->items[i].address < object->code->items[i].size)
			return object->code->items[i].name;
	return NULL;
}

bool object_is_code(struct object *object, uint64_t address)
{
	return object_code_section(object, address);
}

const char *object_section_at(struct object *object, uint64_t address)
{
	const char *code = object_code_section(object, address);
	uint64_t offset = 0;
	GElf_Shdr plt;

	if (!code && gelf_getshdr(object_section(object, ".plt"), &plt) &&
	    !object_offset_of(object, address, &offset) && offset - plt.sh_offset < plt.sh_size)
		return ".plt";
	return code;
}

bool object_is_kernel(const struct object *object)
{
	return object->header.e_type == ET_REL ||
	       (object_section(object, ".init.text") && object_section(object, "__param"));
}

const char *object_module_name(const struct object *object)
{
	const Elf_Data *info = elf_getdata(object_section(object, ".modinfo"), NULL);
	const char *fields = info ? info->d_buf : NULL;

	/* The last field must end inside the section. */
	if (object->header.e_type != ET_REL || !fields || !info->d_size || fields[info->d_size - 1])
		return NULL;
	for (size_t at = 0; at < info->d_size; at += strlen(fields + at) + 1)
		if (starts_with(fields + at, "name="))
			return fields + at + strlen("name=");
	return NULL;
}

const char *object_interpreter(const struct object *object)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(object->elf, i, &segment); i++) {
		const char *bytes = object_bytes(object, segment.p_offset, segment.p_filesz);

		if (segment.p_type == PT_INTERP && bytes)
			return pool_strndup(object->pool, bytes, segment.p_filesz);
	}
	return NULL;
}

uint64_t object_bias(const struct object *object, Elf *holder, uint64_t assumed)
{
	GElf_Shdr ours, theirs;

	if (object->header.e_type == ET_REL || holder == object->elf ||
	    !gelf_getshdr(object_section(object, ".text"), &ours) ||
	    !gelf_getshdr(section_named(holder, ".text"), &theirs))
		return assumed;
	return ours.sh_addr - theirs.sh_addr;
}

Dwarf *object_dwarf(const struct object *object, Dwarf_Addr *bias)
{
	Dwarf *dwarf = dwfl_module_getdwarf(object->module, bias);

	if (dwarf)
		*bias = object_bias(object, dwarf_getelf(dwarf), *bias);
	return dwarf;
}
