// SPDX-License-Identifier: GPL-2.0
#include "record/maps.h"

#include <fcntl.h>
#include <search.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/scratch.h"
#include "record/mapped.h"

struct process {
	uint32_t pid;
	const struct mapping *mappings;
};

static int by_pid(const void *left, const void *right)
{
	const struct process *a = left, *b = right;

	return (a->pid > b->pid) - (a->pid < b->pid);
}

static void leave_to_pool(void *process)
{
	(void)process;
}

static void forget_processes(void *maps)
{
	tdestroy(((struct maps *)maps)->processes, leave_to_pool);
}

const struct mapping *maps_of(const struct maps *maps, uint32_t pid)
{
	const struct process key = { .pid = pid };
	struct process *const *found = tfind(&key, &maps->processes, by_pid);

	return found ? (*found)->mappings : NULL;
}

static void maps_set(struct maps *maps, uint32_t pid, const struct mapping *mappings)
{
	const struct process key = { .pid = pid };
	struct process **process;

	if (!maps->processes)
		pool_defer(maps->pool, forget_processes, maps);
	process = tsearch(pool_copy(maps->pool, &key, sizeof(key)), &maps->processes, by_pid);
	(*process)->mappings = mappings;
}

static struct mapped_file *file_of(struct maps *maps, const struct record *record)
{
	struct mapped_file *file;

	for (file = maps->files; file; file = file->next)
		if (file_id_equal(&file->record.mmap.file, &record->mmap.file) &&
		    equal(file->record.mmap.path, record->mmap.path))
			return file;
	file = pool_alloc(maps->pool, sizeof(*file));
	*file = (struct mapped_file){ .next = maps->files, .record = *record };
	file->record.mmap.path = pool_strdup(maps->objects->pool, record->mmap.path);
	return maps->files = file;
}

void maps_update(struct maps *maps, const struct record *record)
{
	if (record->kind == RECORD_EXEC) {
		const struct mapping exec = { .older = maps_of(maps, record->pid) };

		maps_set(maps, record->pid, pool_copy(maps->pool, &exec, sizeof(exec)));
	} else if (record->kind == RECORD_FORK) {
		maps_set(maps, record->pid, maps_of(maps, record->parent));
	} else if (record->kind == RECORD_MMAP) {
		const struct mapping mapping = {
			.older = maps_of(maps, record->pid),
			.start = record->mmap.start,
			.end = record->mmap.start + record->mmap.size,
			.offset = record->mmap.offset,
			.file = file_of(maps, record),
		};

		maps_set(maps, record->pid, pool_copy(maps->pool, &mapping, sizeof(mapping)));
	}
}

/* Every process has the same vDSO, so a copy of ours stands for theirs. */
static struct object *copy_vdso(struct pool *pool, size_t size)
{
	const char *dir = scratch_new(pool, false);
	const char *path = dir ? pool_printf(pool, "%s/vdso", dir) : NULL;
	const int fd = path ? pool_fd(pool, open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600)) : -1;

	if (fd < 0 || write(fd, (const void *)getauxval(AT_SYSINFO_EHDR), size) < 0)
		return NULL;
	return object_open(pool, path);
}

static struct object *object_of(struct maps *maps, struct mapped_file *file)
{
	const struct record *record = &file->record;

	if (file->tried)
		return file->object;
	file->tried = true;
	if (equal(record->mmap.path, "[vdso]")) {
		file->object = copy_vdso(maps->objects->pool, record->mmap.size);
	} else if (record->mmap.file.inode) {
		file->object = mapped_object(maps->objects, record);
		if (!file->object)
			strings_add(maps->unreadable,
				    pool_strdup(maps->unreadable->pool, error_text()));
	}
	return file->object;
}

static bool holds(const struct mapping *mapping, const struct pc *pc)
{
	return pc->address - pc->after_call - mapping->start < mapping->end - mapping->start;
}

static const struct mapping *mapping_at(const struct mapping *mapping, const struct pc *pc)
{
	while (mapping && mapping->file && !holds(mapping, pc))
		mapping = mapping->older;
	return mapping && mapping->file ? mapping : NULL;
}

struct pc maps_place(struct maps *maps, const struct mapping *mappings, uint64_t address,
		     bool after_call)
{
	struct pc pc = { .address = address, .after_call = after_call };
	const struct mapping *mapping = mapping_at(mappings, &pc);

	if (!mapping)
		return pc;
	pc.path = mapping->file->record.mmap.path;
	pc.offset = address - mapping->start + mapping->offset;
	pc.object = object_of(maps, mapping->file);
	return pc;
}

struct stack maps_place_chain(struct pool *pool, struct maps *maps, const struct record *sample)
{
	const struct mapping *mappings = maps_of(maps, sample->pid);
	const size_t len = sample->sample.chain_len;
	struct stack stack = { .pcs = pool_alloc(pool, len * sizeof(*stack.pcs)) };
	uint64_t context = 0;

	for (size_t i = 0; i < len; i++) {
		const uint64_t address = sample->sample.chain[i];

		if (address == PERF_CONTEXT_KERNEL || address == PERF_CONTEXT_USER) {
			context = address;
		} else if (context != PERF_CONTEXT_KERNEL) {
			stack.pcs[stack.count] = maps_place(maps, mappings, address, stack.count);
			stack.count++;
		}
	}
	return stack;
}

struct history maps_history(const struct mapping *mappings, const struct pc *pc)
{
	const struct mapping *now = mapping_at(mappings, pc);
	struct history history = { 0 };
	bool before_exec = false;

	for (const struct mapping *old = now; old; old = old->older) {
		before_exec |= !old->file;
		if (!old->file || !old->file->record.mmap.file.inode)
			continue;
		if (old->file == now->file)
			history.lower_before_exec |= before_exec && old->start < now->start;
		else if (old->start < now->end && now->start < old->end)
			*(before_exec ? &history.other_before_exec : &history.other_before) = true;
	}
	return history;
}
