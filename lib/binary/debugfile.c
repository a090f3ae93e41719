// SPDX-License-Identifier: GPL-2.0
#include "binary/debugfile.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"
#include "base/text.h"

/* What tells one build from another: its id, or failing that the checksum in the debuglink. */
struct identity {
	const unsigned char *id;
	int id_len;
	GElf_Word crc;
	/* The file itself. */
	Elf *elf;
};

Elf_Scn *section_named(Elf *elf, const char *name)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return NULL;
	while ((section = elf_nextscn(elf, section)))
		if (gelf_getshdr(section, &header) &&
		    equal(elf_strptr(elf, names, header.sh_name), name))
			break;
	return section;
}

/* A tool that rewrites the code, as BOLT does, may keep both the id and the debuglink. */
static bool code_differs(Elf *file, Elf *debug_file)
{
	GElf_Shdr ours, theirs;

	return gelf_getshdr(section_named(file, ".text"), &ours) &&
	       gelf_getshdr(section_named(debug_file, ".text"), &theirs) &&
	       ours.sh_size != theirs.sh_size;
}

static bool same_build(int fd, const struct identity *wanted)
{
	Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	const void *bytes;
	bool same;
	size_t size;

	if (wanted->id_len > 0) {
		same = dwelf_elf_gnu_build_id(elf, &bytes) == wanted->id_len &&
		       !memcmp(bytes, wanted->id, (size_t)wanted->id_len);
	} else {
		bytes = elf_rawfile(elf, &size);
		same = bytes && crc32_z(0, bytes, size) == wanted->crc;
	}
	same = same && !code_differs(wanted->elf, elf);
	elf_end(elf);
	return same;
}

const char *build_id_path(struct pool *pool, Dwfl_Module *module)
{
	struct text hex = { .pool = pool };
	const unsigned char *id;
	GElf_Addr address;
	const int len = dwfl_module_build_id(module, &id, &address);

	for (int i = 0; i < len; i++)
		text_printf(&hex, i ? "%02x" : "%02x/", id[i]);
	return hex.len ? pool_printf(pool, ".build-id/%s.debug", hex.data) : NULL;
}

static struct strings candidates(struct pool *pool, Dwfl_Module *module, const char *path,
				 const char *link)
{
	const char *dir = dir_name(pool, path), *by_id = build_id_path(pool, module);
	struct strings paths = { .pool = pool };

	if (by_id)
		strings_add(&paths, pool_printf(pool, DEBUG_ROOT "/%s", by_id));
	if (link) {
		if (!equal(link, base_name(path)))
			strings_add(&paths, pool_printf(pool, "%s/%s", dir, link));
		strings_add(&paths, pool_printf(pool, "%s/.debug/%s", dir, link));
		strings_add(&paths, pool_printf(pool, DEBUG_ROOT "%s/%s", dir, link));
	}
	return paths;
}

static int find_debug_file(Dwfl_Module *module, void **userdata, const char *name, Dwarf_Addr base,
			   const char *path, const char *link, GElf_Word crc, char **found)
{
	struct identity identity = { .crc = crc };
	struct strings paths;
	struct pool *pool;
	Dwarf_Addr bias, dwarf_bias;
	GElf_Addr id_address;
	int fd = -1;

	(void)userdata, (void)name, (void)base;
	/* With DWARF loaded, this asks for dwz's common file, which libdw finds unaided. */
	dwfl_module_info(module, NULL, NULL, NULL, &dwarf_bias, NULL, NULL, NULL);
	if (!path || dwarf_bias != (Dwarf_Addr)-1)
		return -1;

	pool = pool_new(NULL);
	identity.elf = dwfl_module_getelf(module, &bias);
	identity.id_len = dwfl_module_build_id(module, &identity.id, &id_address);
	paths = candidates(pool, module, path, link);
	for (size_t i = 0; i < paths.count && fd < 0; i++) {
		fd = open(paths.items[i], O_RDONLY | O_CLOEXEC);
		if (fd >= 0 && same_build(fd, &identity)) {
			*found = strdup(paths.items[i]);
		} else if (fd >= 0) {
			close(fd);
			fd = -1;
		}
	}
	pool_free(pool);
	return fd;
}

const Dwfl_Callbacks local_debug_files = {
	.find_debuginfo = find_debug_file,
	.section_address = dwfl_offline_section_address,
};
