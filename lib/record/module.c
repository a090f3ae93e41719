// SPDX-License-Identifier: GPL-2.0
#include "record/module.h"

#include <errno.h>
#include <libkmod.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "base/text.h"

static void release_context(void *context)
{
	kmod_unref(context);
}

static void release_module(void *module)
{
	kmod_module_unref(module);
}

/* The module in the file @path. modprobe.d has no say. */
static struct kmod_module *find(struct pool *pool, const char *path)
{
	struct kmod_ctx *context = kmod_new(NULL, (const char *const[]){ NULL });
	struct kmod_module *module = NULL;
	int err = -ENOMEM;

	if (context) {
		pool_defer(pool, release_context, context);
		kmod_set_log_priority(context, 0);
		err = kmod_module_new_from_path(context, path, &module);
	}
	if (err) {
		error_set(-err, "cannot find %s", path);
		return NULL;
	}
	pool_defer(pool, release_module, module);
	return module;
}

/* With CONFIG_MODVERSIONS the kernel does not compare releases, and might take the module. */
static int check_release(const struct kmod_module *module)
{
	struct kmod_list *fields = NULL, *field;
	struct utsname kernel;
	bool same = false;

	uname(&kernel);
	kmod_module_get_info(module, &fields);
	kmod_list_foreach(field, fields)
	{
		const char *value = kmod_module_info_get_value(field);

		if (equal(kmod_module_info_get_key(field), "vermagic"))
			same = starts_with(value, kernel.release) &&
			       value[strlen(kernel.release)] == ' ';
	}
	kmod_module_info_free_list(fields);
	return same ? 0 : error_set(ENOEXEC, MODULE_NAME " is not for Linux %s", kernel.release);
}

int module_insert(struct pool *pool, const char *path)
{
	struct kmod_module *module = find(pool, path);
	int err = module ? -kmod_module_insert_module(module, 0, "sweep=1") : 0;

	if (err == ENOKEY || err == EKEYREJECTED || err == EACCES)
		err = EPERM;
	return !module ? -1 : err ? error_set(err, "cannot load %s", path) : 0;
}

static int insert(struct pool *pool, const char *path)
{
	const struct kmod_module *module = find(pool, path);

	if (!module || check_release(module) || module_take_turn(pool))
		return -1;
	return module_insert(pool, path);
}

static int place_symbol(struct pool *pool, struct module *module, const struct symbol *symbol)
{
	const char *section = object_code_section(module->object, symbol->address);
	GElf_Shdr header;
	const char *text;
	uint64_t base;

	if (!section || starts_with(section, ".init") || starts_with(section, ".exit"))
		return 0;
	if (!gelf_getshdr(object_section(module->object, section), &header))
		return error_set(0, "cannot read %s: %s", section, elf_errmsg(-1));
	text = file_read(pool, pool_printf(pool, MODULE_SYSFS "/sections/%s", section), NULL);
	if (!text)
		return -1;
	base = strtoull(text, NULL, 16);
	if (!base)
		return error_set(EACCES, "the address of %s is hidden", section);
	*PUSH(pool, module->symbols, module->count) =
		(struct loaded_symbol){ symbol, base + (symbol->address - header.sh_addr) };
	return 0;
}

const struct module *module_load(struct pool *pool, struct object *object)
{
	const struct symbol_table *table = object_symbols(object);
	struct module *module = pool_alloc(pool, sizeof(*module));
	int ret = insert(pool, object->path);

	module->object = object;
	for (size_t i = 0; !ret && i < table->count; i++)
		if (table->symbols[i].type == STT_FUNC)
			ret = place_symbol(pool, module, &table->symbols[i]);
	return ret ? NULL : module;
}

uint64_t module_address_of(const struct module *module, uint64_t address)
{
	for (const struct loaded_symbol *s = module->symbols; s < module->symbols + module->count;
	     s++)
		if (address - s->symbol->address < s->symbol->size)
			return s->start + (address - s->symbol->address);
	return 0;
}

const struct loaded_symbol *module_symbol_at(const struct module *module, uint64_t address)
{
	for (const struct loaded_symbol *s = module->symbols; s < module->symbols + module->count;
	     s++)
		if (address - s->start < s->symbol->size)
			return s;
	return NULL;
}
