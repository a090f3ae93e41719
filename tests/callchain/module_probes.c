// SPDX-License-Identifier: GPL-2.0
#include "module_probes.h"

#include <inttypes.h>

const char in_module[] = "[" MODULE_NAME "]", in_kernel[] = "[kernel]";

const struct route kernel_routes[2] = {
	{ .name = "native", .source = NATIVE, .unwinder = FP, .kernel = true },
	{ .name = "script", .source = SCRIPT, .unwinder = FP, .kernel = true },
};

bool padded_row_at(struct object *object, uint64_t address, struct cfi_row *row)
{
	const struct symbol *symbol = symbol_at(object, address);

	while (!cfi_row_at(object, address, row))
		if (!symbol || ++address > symbol->address + MAX_PADDING)
			return false;
	return true;
}

/* Where the architecture names its branches, a kprobe on one has crashed emulated kernels. */
static bool is_risky_branch(struct object *object, uint64_t address)
{
	Elf_Scn *section = object_section(object, object_code_section(object, address));
	const Elf_Data *code = elf_getdata(section, NULL);
	GElf_Shdr header;

	return object->arch->is_branch && code && gelf_getshdr(section, &header) &&
	       object->arch->is_branch((const uint8_t *)code->d_buf + (address - header.sh_addr));
}

bool module_point_is_on_branch(struct test *t, const struct fixture_module *module,
			       const char *point)
{
	struct object *object = module->loaded->object;
	const struct resolution *resolved =
		object->arch->is_branch ? resolve(t->pool, object, point) : NULL;

	for (size_t i = 0; resolved && i < resolved->count; i++) {
		const uint64_t address = resolved->locations[i].addresses[0];
		const struct loaded_symbol *in = module_symbol_at(
			module->loaded, module_address_of(module->loaded, address));

		if (in && address != in->symbol->address && is_risky_branch(object, address))
			return true;
	}
	return false;
}

int module_probe_add(struct test *t, const struct fixture_module *module, const char *name,
		     uint64_t address, bool on_return)
{
	const struct symbol *symbol = symbol_at(module->loaded->object, address);
	const char *place;

	if (!symbol)
		return error_set(0, "the module has no function at 0x%" PRIx64, address);
	if (address == symbol->address)
		address = symbol->entry;
	else if (is_risky_branch(module->loaded->object, address))
		return error_set(0, "no probe is set on the branch in %s", symbol->name);
	place = pool_printf(t->pool, "%s+%" PRIu64, symbol->name, address - symbol->address);
	return kprobe_add(t->pool, t->group, name, on_return ? "r" : "p", place) ? 0 : -1;
}

struct pc kernel_pc(const struct module *module, uint64_t address, bool after_call)
{
	const struct loaded_symbol *in = module_symbol_at(module, address - after_call);

	return (struct pc){
		.address = address,
		.path = in ? in_module : in_kernel,
		.object = in ? module->object : NULL,
		.offset = in ? in->symbol->address + (address - in->start) : address,
		.after_call = after_call,
	};
}

static const struct observation *observe_kernel(struct test *t, const struct module *module,
						const struct workload *workload)
{
	/* The hits come in one system call, which would fill the ring with user stacks. */
	const struct recording *recording = test_record(t, workload, 0, sizeof(uint64_t));
	struct observation observation;
	struct sample *samples;

	if (!recording)
		return NULL;
	samples = pool_alloc(t->pool, recording->count * sizeof(*samples));
	for (size_t i = 0; i < recording->count; i++) {
		const struct hit *hit = &recording->hits[i];

		samples[i].event = hit->probe->event;
		for (size_t f = 0; f < hit->nr_kernel; f++) {
			const struct pc pc = kernel_pc(module, hit->kernel[f], f);

			pc_symbolise(t->pool, &pc, false, &samples[i].chain);
		}
	}
	observation = (struct observation){ .route = *t->route,
					    .samples = samples,
					    .count = recording->count,
					    .output = recording->outcome->out,
					    .recording = recording };
	return pool_copy(t->pool, &observation, sizeof(observation));
}

const struct observation *module_observe(struct test *t, const struct fixture_module *module,
					 const struct probe *const *probes)
{
	const struct workload workload = {
		.probes = probes, .argv = LIST(program_find(t->pool, "cat"), MODULE_REPORT)
	};

	if (!must(t, workload.argv[0]) || !route_is_available(t, t->route))
		return NULL;
	return t->route->source == NATIVE ? observe_kernel(t, module->loaded, &workload) :
					    observe(t, t->route, &workload);
}
