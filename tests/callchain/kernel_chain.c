// SPDX-License-Identifier: GPL-2.0
#include "kernel_chain.h"

#include <string.h>

#include "module_probes.h"

/* The kernel moves a probe on a function's first byte past a landing pad or the set-up of a TOC. */
static const uint64_t entry_slack = 8;

struct located_hit {
	const struct module *module;
	const struct kprobe_hit *hit;
	/* The address that the chain starts with. */
	uint64_t top;
	/* Where in the file the probe was, and the function there; NULL for a return probe. */
	uint64_t site;
	const struct loaded_symbol *host;
};

static bool is_copy_of(const struct symbol *symbol, const char *function)
{
	const size_t len = strlen(function);

	return starts_with(symbol->name, function) && strchr(".", symbol->name[len]);
}

/* Finds the site that explains the first frame. The kernel may report a place just past it. */
static bool find_site(struct located_hit *h)
{
	const uint64_t top = h->top;
	const uint64_t bias = h->module->object->arch->kprobe_bias;
	uint64_t best = UINT64_MAX;

	for (size_t i = 0; i < h->hit->nr_sites; i++) {
		const uint64_t site = module_address_of(h->module, h->hit->sites[i]);
		const struct loaded_symbol *in = module_symbol_at(h->module, site);
		const uint64_t past = top - site;
		uint64_t misfit;

		if (!in || !is_copy_of(in->symbol, h->hit->reported->host))
			continue;
		misfit = past == bias ? 0 : past + 1;
		if (top < site || misfit >= best ||
		    (site == in->start ? past > entry_slack + bias : past && past != bias))
			continue;
		best = misfit;
		h->site = h->hit->sites[i];
		h->host = in;
	}
	return h->host;
}

/* Whether the function keeps a frame record, but has none at the probe. */
static bool outside_frame_record(const struct located_hit *h)
{
	struct object *object = h->module->object;
	const struct symbol *symbol = h->host->symbol;
	struct cfi_row row;

	if (!padded_row_at(object, h->site, &row) || row.has_record)
		return false;
	for (uint64_t at = symbol->address;
	     at < symbol->address + symbol->size && padded_row_at(object, at, &row); at = row.end)
		if (row.has_record)
			return true;
	return false;
}

static bool frame_is_incomplete(const struct located_hit *h, const struct cfi_row *here)
{
	const uint64_t body = h->host->symbol->address + (h->hit->reported->body - h->host->start);
	struct cfi_row row;

	return h->site < body ||
	       (padded_row_at(h->module->object, body, &row) && row.cfa_offset != here->cfa_offset);
}

static const char *cause_of(const struct located_hit *h)
{
	struct object *object = h->module->object;
	struct cfi_row row;

	if (h->hit->beneath_return_probe)
		return "return-set";
	if (!h->host || !padded_row_at(object, h->site, &row))
		return NULL;
	if (row.end - h->site <= object->arch->kprobe_bias)
		return "cfi-step";
	return frame_is_incomplete(h, &row) ? "frame-incomplete" : NULL;
}

/* As far as the first frame outside the module. */
static struct expected_stack expected_stack_at(struct pool *pool, const struct located_hit *h)
{
	const struct reported_hit *reported = h->hit->reported;
	struct expected_stack expected = { .open_ended = true, .cause = cause_of(h) };
	struct stack *stack = &expected.stack;

	expected.tags = object_has_text_first(h->module->object) ? NULL : "text-not-first";
	if (h->host && !equal(object_code_section(h->module->object, h->site), ".text"))
		expected.tags = pool_printf(pool, "outside-text %s", expected.tags ?: "");
	if (h->host)
		*PUSH(pool, stack->pcs, stack->count) = kernel_pc(h->module, h->top, false);
	for (size_t i = 0; i < reported->depth; i++)
		*PUSH(pool, stack->pcs, stack->count) =
			kernel_pc(h->module, reported->callers[i], true);
	expected.rules = pool_alloc(pool, stack->count * sizeof(*expected.rules));
	/* A walk of frame records cannot see the caller of a function that has none. */
	if (h->host && outside_frame_record(h))
		expected.rules[1].optional = true;
	return expected;
}

/* Gives the module one name, and the kernel's own frames none, since we know only the module's. */
static struct chain in_our_terms(struct test *t, const struct located_hit *h,
				 const struct chain *seen)
{
	const struct reported_hit *reported = h->hit->reported;
	struct chain chain = { 0 };

	for (size_t i = 0; i < seen->count; i++) {
		struct frame frame = seen->frames[i];
		const char *object = base_name(frame.object ?: "");

		if (reported->callers[reported->depth - 1] - frame.address <= 1 &&
		    t->route->source != NATIVE)
			check_as(t, frame.symbol, route_key(t, t->route, "frame.nameless"),
				 "perf script has no name for the frame outside the module");
		if (equal(object, MODULE_NAME ".ko"))
			frame.object = in_module;
		else if (!module_symbol_at(h->module, frame.address) && !equal(object, in_module))
			frame = (struct frame){ .object = in_kernel,
						.address = frame.address,
						.has_address = true,
						.inlined = frame.inlined };
		/* Of the link register and its slot, the kernel marks the one that is spare. */
		if (frame.address || i > 2 || h->module->object->arch->walk != WALK_LINK_FIRST)
			*PUSH(t->pool, chain.frames, chain.count) = frame;
	}
	return chain;
}

bool expect_kernel_chain(struct test *t, const struct fixture_module *module,
			 const struct kprobe_hit *hit, const struct chain *seen)
{
	struct located_hit h = { module->loaded, hit,
				 .top = seen->count ? seen->frames->address : 0 };
	struct expected_stack expected;
	struct chain chain;

	if (seen->count && hit->nr_sites && !find_site(&h))
		return fail_as(t, route_key(t, t->route, "sample.address"),
			       "%s has a sample that starts at no site in %s\n%s",
			       route_author(t->route), hit->reported->host,
			       chain_text(t->pool, seen));
	expected = expected_stack_at(t->pool, &h);
	chain = in_our_terms(t, &h, seen);
	return expect_chain(t, t->route, &expected, &chain);
}
