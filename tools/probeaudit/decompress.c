// SPDX-License-Identifier: GPL-2.0
#include "decompress.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/isolate.h"

struct copies {
	struct strings originals, copies;
};

/* The next compressed section after @section, which may be NULL. */
static Elf_Scn *next_compressed(Elf *elf, Elf_Scn *section)
{
	GElf_Shdr header;

	while ((section = elf_nextscn(elf, section)))
		if (gelf_getshdr(section, &header) && header.sh_flags & SHF_COMPRESSED)
			break;
	return section;
}

/* Puts the header that @section has in memory into the table of the file @fd. */
static bool write_header(Elf *elf, Elf_Scn *section, int fd)
{
	Elf64_Shdr bytes;
	GElf_Ehdr file;
	const Elf_Data from = {
		.d_buf = gelf_getclass(elf) == ELFCLASS32 ? (void *)elf32_getshdr(section) :
							    (void *)elf64_getshdr(section),
		.d_type = ELF_T_SHDR,
		.d_version = EV_CURRENT,
		.d_size = gelf_fsize(elf, ELF_T_SHDR, 1, EV_CURRENT),
	};
	Elf_Data to = { .d_buf = &bytes, .d_version = EV_CURRENT, .d_size = sizeof(bytes) };

	return gelf_getehdr(elf, &file) && gelf_xlatetof(elf, &to, &from, file.e_ident[EI_DATA]) &&
	       pwrite(fd, &bytes, to.d_size,
		      (off_t)(file.e_shoff + elf_ndxscn(section) * file.e_shentsize)) ==
		       (ssize_t)to.d_size;
}

/* perf computes with the offsets of other sections, so those stay and these go to the end. */
static bool append_decompressed(Elf *elf, int fd)
{
	for (Elf_Scn *section = NULL; (section = next_compressed(elf, section));) {
		const Elf_Data *data =
			elf_compress(section, 0, 0) > 0 ? elf_getdata(section, NULL) : NULL;
		const off_t end = roundup(lseek(fd, 0, SEEK_END), 64);
		GElf_Shdr header;

		if (!data || !gelf_getshdr(section, &header) ||
		    pwrite(fd, data->d_buf, data->d_size, end) != (ssize_t)data->d_size)
			return false;
		header.sh_offset = (GElf_Off)end;
		if (!gelf_update_shdr(section, &header) || !write_header(elf, section, fd))
			return false;
	}
	return true;
}

static void add_copy(const struct asker *asker, const char *path, struct copies *made)
{
	struct pool *pool = pool_new(NULL);
	const char *copy = pool_printf(asker->pool, "%s/decompressed.%zu", asker->perf->home,
				       made->copies.count);
	Elf *elf = elf_begin(pool_fd(pool, open(path, O_RDONLY | O_CLOEXEC)), ELF_C_READ, NULL);

	if (next_compressed(elf, NULL) && !file_copy(path, copy) &&
	    append_decompressed(elf, pool_fd(pool, open(copy, O_RDWR | O_CLOEXEC)))) {
		strings_add(&made->originals, path);
		strings_add(&made->copies, copy);
	} else {
		unlink(copy);
	}
	elf_end(elf);
	pool_free(pool);
}

/* Of the file with the DWARF, and of the common file of dwz. */
static struct copies make_copies(const struct asker *asker)
{
	struct pool *pool = asker->pool;
	struct copies made = { .originals.pool = pool, .copies.pool = pool };
	const char *path = NULL, *common;
	const void *id;
	Dwarf_Addr bias;
	Dwarf *dwarf = object_dwarf(asker->object, &bias);

	dwfl_module_info(asker->object->module, NULL, NULL, NULL, NULL, NULL, NULL, &path);
	path = real_path(pool, path ?: asker->object->path);
	if (!dwarf || !path)
		return made;
	add_copy(asker, path, &made);
	if (dwelf_dwarf_gnu_debugaltlink(dwarf, &common, &id) > 0)
		add_copy(asker,
			 *common == '/' ? common :
					  pool_printf(pool, "%s/%s", dir_name(pool, path), common),
			 &made);
	return made;
}

static bool mount_copies(const struct copies *made)
{
	for (size_t i = 0; i < made->copies.count; i++)
		if (isolate_bind(made->copies.items[i], made->originals.items[i]))
			return false;
	return true;
}

/* perf's answer about a line, which differs if it cannot read the DWARF. */
static const struct outcome *sample(const struct asker *asker)
{
	struct pool *pool = asker->pool;
	const struct instances *bodies = &object_instances(asker->object)->physical;
	const char *name = bodies->count ? bodies->items[bodies->count / 2]->name : "main";
	const struct definitions *defined =
		ask(asker, file_options(pool, asker->object).items, NULL,
		    LIST(pool_printf(pool, "%s:1", point_escape(pool, name))), 1);

	return defined ? defined->outcome : NULL;
}

static bool sample_changes(const struct asker *asker, const struct copies *made)
{
	const struct outcome *before = sample(asker), *after;

	/* Root has its namespace already, and a child's mounts must stay out of that. */
	if (!before || (!geteuid() && unshare(CLONE_NEWNS)) || !mount_copies(made))
		return true;
	after = sample(asker);
	return !after || !equal(after->how, before->how) || !equal(after->out, before->out) ||
	       !equal(after->err, before->err);
}

/* In a child, as there is no way out of a user namespace, where a wrapper of perf may not work. */
static bool changes_nothing(const struct asker *asker, const struct copies *made)
{
	const pid_t child = fork();
	int status;

	if (!child)
		_exit(sample_changes(asker, made));
	return child > 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && !status;
}

bool decompress_dwarf(const struct asker *asker)
{
	const struct copies made = make_copies(asker);

	return made.copies.count && changes_nothing(asker, &made) && mount_copies(&made);
}
