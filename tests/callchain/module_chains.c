// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel unwinds rightly from anywhere in a module's function: at each statement, and wherever
 * the CFI changes, which is after each step of the prologue and the epilogue. And perf script names
 * a module's frames even if the module was loaded from outside /lib/modules.
 *
 *	native.anywhere     kprobes on all those places, read by our own recorder
 *	script.uninstalled  a kprobe on the entry; perf record --call-graph fp; perf script
 *
 * The workload is `cat` of the module's file in /proc. That calls the function, and prints the
 * return addresses that it saw. Each chain must start at a probed place and go on with those.
 */
#include "kernel_chain.h"
#include "module_probes.h"
#include "probetest.h"

/*
 * It has one caller, so every hit has the same chain. And it has no condition, whose code QEMU 7.2
 * loses when it single-steps for s390x.
 */
static const char probed[] = "kfix_constprop";

struct addresses {
	uint64_t *items;
	size_t count;
};

static void add_site(struct test *t, const struct fixture_module *module, struct addresses *sites,
		     uint64_t address)
{
	for (size_t i = 0; i < sites->count; i++)
		if (sites->items[i] == address)
			return;
	/* Each architecture has instructions that it will not probe. */
	if (module_probe_add(t, module, "site", address, false))
		note(t, "%s", error_text());
	else
		*PUSH(t->pool, sites->items, sites->count) = address;
}

static void add_sites(struct test *t, const struct fixture_module *module,
		      const struct instance *function, struct addresses *sites)
{
	const struct statements *statements = unit_statements(function->unit);
	const struct symbol *symbol = symbol_at(module->loaded->object, function->entry);
	const uint64_t end = symbol->address + symbol->size;
	struct cfi_row row;

	for (uint64_t at = symbol->entry;
	     at < end && padded_row_at(module->loaded->object, at, &row); at = row.end)
		add_site(t, module, sites, at);
	check_as(t, sites->count > 2, "sample.missing", "only %zu probes could be set by the CFI",
		 sites->count);
	for (size_t i = 0; i < statements->count; i++)
		if (statements->items[i].address > symbol->entry &&
		    statements->items[i].address < end)
			add_site(t, module, sites, statements->items[i].address);
}

static void chains_are_true(struct test *t)
{
	const struct fixture_module *module = test_module(t);
	const struct resolution *resolved;
	const struct observation *seen;
	const struct probe *probe;
	struct addresses sites = { 0 };
	struct reported_hits calls;

	if (!module)
		return;
	resolved = resolve(t->pool, module->loaded->object, probed);
	calls = module_hits_at(t->pool, module, resolved);
	if (!check_as(t, calls.count && resolved->count, HARNESS_ERROR,
		      "the module knows nothing of %s", probed))
		return;
	if (t->route->source == NATIVE)
		add_sites(t, module, resolved->locations[0].instance, &sites);
	else
		add_site(t, module, &sites, resolved->locations[0].addresses[0]);
	probe = probe_find(t->pool, t->group, "site");
	seen = must(t, probe) ? module_observe(t, module, PROBES(probe)) : NULL;
	if (!seen)
		return;
	check_as(t, equal(seen->output, module->text), "program.failed",
		 "the probes changed what the module does\n%s", seen->output);
	/* A sanitizer or a stack protector adds code that no call runs. */
	check_as(t, seen->count > sites.count && seen->count <= sites.count * calls.count,
		 route_key(t, t->route, "sample.count"), "%zu sites gave %zu samples in %zu calls",
		 sites.count, seen->count, calls.count);
	for (size_t i = 0; i < seen->count; i++)
		expect_kernel_chain(t, module,
				    &(struct kprobe_hit){ .reported = calls.items,
							  .sites = sites.items,
							  .nr_sites = sites.count },
				    &seen->samples[i].chain);
}

const struct test_case cases[] = {
	{ "native.anywhere", chains_are_true, .needs = NEED_MODULES,
	  .route = &kernel_routes[NATIVE] },
	{ "script.uninstalled", chains_are_true, .needs = NEED_MODULES,
	  .route = &kernel_routes[SCRIPT] },
	{},
};
