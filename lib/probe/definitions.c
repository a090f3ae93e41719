// SPDX-License-Identifier: GPL-2.0
#include "probe/definitions.h"

#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "binary/demangle.h"
#include "binary/source.h"
#include "harness/kinds.h"
#include "probe/tags.h"

#define LOCATIONS_SHOWN 8
/* So far below perf's limit of 128 probes that even a wrong answer stays within that. */
#define FEW_ADDRESSES 16

struct comparison {
	struct pool *pool;
	struct object *object;
	const struct resolution *resolved;
	struct mismatches found;
	/* perf has more probes than the point has addresses. */
	bool surplus;
	/* Where perf's definitions lead. */
	struct location probed;
};

struct strings file_options(struct pool *pool, const struct object *object)
{
	const char *kernel = object->header.e_type == ET_REL ? "-m" : "-k";
	struct strings options = { .pool = pool };

	strings_extend(&options, LIST(object_is_kernel(object) ? kernel : "-x", object->path));
	return options;
}

const char *const *define_options(const char *point)
{
	static const char *const options[] = { "--no-demangle", "--max-probes=16384", NULL };

	return is_mangled(point) ? options : options + 1;
}

static size_t count_addresses(const struct resolution *resolved)
{
	size_t count = 0;

	for (size_t i = 0; i < resolved->count; i++)
		count += resolved->locations[i].count;
	return count;
}

const char *const *needed_options(const struct resolution *resolved)
{
	const char *point = resolved->point.text;

	return is_mangled(point) || count_addresses(resolved) > FEW_ADDRESSES ?
		       define_options(point) :
		       NULL;
}

/* An address needs neither symbols nor DWARF, but in the kernel perf takes only a loaded one. */
const char *control_point(struct pool *pool, struct object *object)
{
	const struct symbol_table *table;

	if (!object_is_kernel(object))
		return "0x1000";
	table = object_symbols(object);
	for (const struct symbol *at = table->symbols; at < table->symbols + table->count; at++)
		if (at->type == STT_FUNC && !at->local && !starts_with(at->name, "_") &&
		    equal(object_code_section(object, at->address), ".text"))
			return pool_printf(pool, "%s%%return", at->name);
	return NULL;
}

int control_check(const struct definitions *defined)
{
	if (defined && (defined->outcome->status || !defined->count))
		return error_set(
			0,
			"perf probe %s and defined nothing, even for a control\nran: %s\n%.1000s",
			defined->outcome->how, defined->outcome->line, defined->outcome->err);
	return defined ? 0 : -1;
}

/* Whether perf can be asked about both in one call, with no effect on its answers. */
static bool go_together(const struct resolution *a, const struct resolution *b)
{
	return a == b || (a->acceptance == MUST_ACCEPT && b->acceptance == MUST_ACCEPT &&
			  needed_options(a) == needed_options(b));
}

struct definitions *define_resolved(struct pool *pool, const struct perf *perf,
				    const char *const *options,
				    const struct resolution *const *points, size_t count)
{
	struct definitions *results = pool_alloc(pool, count * sizeof(*results));

	for (size_t first = 0; first < count; first++) {
		struct strings all = { .pool = pool }, texts = { .pool = pool };
		const struct definitions *batch;

		if (results[first].outcome)
			continue;
		strings_extend(&all, needed_options(points[first]));
		strings_extend(&all, options);
		for (size_t i = first; i < count; i++)
			if (go_together(points[first], points[i]))
				strings_add(&texts, points[i]->point.text);
		batch = perf_define(pool, perf, all.items, texts.items, texts.count);
		if (!batch)
			return NULL;
		for (size_t i = first; i < count; i++)
			if (go_together(points[first], points[i]))
				results[i] = *batch++;
	}
	return results;
}

static int kprobe_address(struct pool *pool, struct object *object,
			  const struct definition *definition, uint64_t *address)
{
	const char *module = object_module_name(object);
	struct symbol_table named;

	if (!equal(definition->file, module))
		return error_set(0, "%s instead of %s", definition->file ?: "the kernel",
				 module ?: "the kernel");
	*address = definition->offset;
	if (!definition->symbol)
		return module ? error_set(0, "a bare address in a module") : 0;
	named = symbols_named(pool, object, definition->symbol);
	if (named.count != 1)
		return error_set(0, "%s+%" PRIu64 ", though %s symbol has that name",
				 definition->symbol, definition->offset,
				 named.count ? "more than one" : "no");
	*address += named.symbols->address;
	/* A module's sections are loaded apart, so only an offset inside a symbol is sure. */
	if (module && named.symbols->size && definition->offset >= named.symbols->size)
		return error_set(0, "%s+%" PRIu64 ", which is past the end of that symbol",
				 definition->symbol, definition->offset);
	return 0;
}

int definition_address(struct pool *pool, struct object *object,
		       const struct definition *definition, uint64_t *address)
{
	*address = 0;
	if (object_is_kernel(object))
		return kprobe_address(pool, object, definition, address);
	if (definition->symbol || !definition->file ||
	    !equal(real_path(pool, definition->file), object->path))
		return error_set(0, "another file, %s", definition->file ?: "the kernel");
	if (object_address_of(object, definition->offset, address))
		return error_set(0, "offset 0x%" PRIx64 ", which the file does not load",
				 definition->offset);
	return 0;
}

static PRINTF(4, 5) void mismatch(struct comparison *c, const char *kind, const char *tags,
				  const char *format, ...)
{
	const char *words;
	va_list args;

	va_start(args, format);
	words = pool_vprintf(c->pool, format, args);
	va_end(args);
	*PUSH(c->pool, c->found.items, c->found.count) = (struct mismatch){
		.key = pool_printf(c->pool, "%s %s", kind, tags),
		.text = pool_printf(c->pool, "%s: %s%s", c->resolved->point.text, words,
				    location_words(c->pool, tags)),
	};
}

static const char *all_tags(const struct comparison *c)
{
	return point_tags(c->pool, c->object, c->resolved);
}

static const char *at(const struct comparison *c, uint64_t address)
{
	return address_text(c->pool, c->object, address);
}

/* What perf may take the @point for in this @function, as a point of its own; or NULL. */
static const char *loose_reading(struct pool *pool, const struct probe_point *point,
				 const struct instance *function)
{
	const struct source_line declared = instance_declared(function);

	if (!declared.file || !ends_with(declared.file, point->file ?: ""))
		return NULL;
	if (point->form == POINT_LINE && point->number)
		return pool_printf(pool, "%s:%" PRIu64, point_escape(pool, declared.file),
				   declared.line + point->number);
	if (!point->file || file_is_named(declared.file, point->file))
		return NULL;
	return pool_printf(pool, "%s@%s%s", point_escape(pool, point->function),
			   point_escape(pool, declared.file),
			   point->form == POINT_RETURN ? "%return" :
			   point->number ? pool_printf(pool, "+%" PRIu64, point->number) :
					   "");
}

/*
 * perf may read FUNC:LINE as that line of the file, in whatever function it is, and the FILE of
 * FUNC@FILE as the end of a longer name.
 */
static bool is_loosely_meant(const struct comparison *c, uint64_t address)
{
	const struct probe_point *point = &c->resolved->point;
	struct functions named = { 0 };

	if (point->function)
		named = functions_named(c->pool, c->object, point->function, NULL);
	for (const struct function *at = named.items; at < named.items + named.count; at++) {
		const char *text =
			at->instance ? loose_reading(c->pool, point, at->instance) : NULL;
		const struct resolution *loose = text ? resolve(c->pool, c->object, text) : NULL;

		if (loose && location_at(loose, address))
			return true;
	}
	return false;
}

/* The tag for what lies at @address, which is no location of the point; or "". */
static const char *stray_tag(const struct comparison *c, uint64_t address)
{
	const struct symbol *symbol = symbol_at(c->object, address);
	const uint64_t entered = symbol && symbol->entry == address ? symbol->address : address;
	const char *section = object_section_at(c->object, address);
	bool same_symbol = false;

	if (!section)
		return "";
	if (strstr(section, ".plt") || equal(section, ".iplt"))
		return "on-plt";
	for (size_t l = 0; l < c->resolved->count; l++) {
		const struct location *location = &c->resolved->locations[l];
		const struct instances copies = instances_named(
			c->object, location->instance ? location->instance->name : "");

		for (size_t i = 0; location->instance && i < copies.count; i++)
			if (copies.items[i]->entry == address || copies.items[i]->entry == entered)
				return same_function(copies.items[i], location->instance) ?
					       "on-copy" :
					       "on-namesake";
		same_symbol |= symbol == symbol_at(c->object, *location->addresses);
	}
	return !c->resolved->count ? "" : same_symbol ? "same-function" : "other-function";
}

static void compare_definition(struct comparison *c, const struct definition *definition)
{
	const struct resolution *resolved = c->resolved;
	const bool absent = resolved->acceptance == MUST_REFUSE;
	const char *kind = absent ? "probe.accepted" : "probe.misplaced";
	const char *verb = absent ? "accepted" : "misplaced", *what = code_text(resolved->kind);
	const char *surplus = c->surplus ? "surplus " : "";
	uint64_t address;

	if (definition->at_return != (resolved->point.form == POINT_RETURN))
		mismatch(c, "probe.type", all_tags(c), "defined %s probe",
			 definition->at_return ? "a return" : "an entry");
	if (definition_address(c->pool, c->object, definition, &address)) {
		const char *where = pool_strdup(c->pool, error_text());

		mismatch(c, kind, pool_printf(c->pool, "no-address %s%s", surplus, all_tags(c)),
			 "%s %s: probed %s", verb, what, where);
		return;
	}
	if (location_has(&c->probed, address)) {
		mismatch(c, "probe.twice", all_tags(c), "probed %s twice", at(c, address));
	} else if (!location_at(resolved, address) && !is_loosely_meant(c, address)) {
		const bool got = equal(object_section_at(c->object, address), ".plt.got");
		const char *stray = stray_tag(c, address);

		mismatch(c, kind,
			 pool_printf(c->pool, "%s %s%s%s", stray, got ? "plt-got " : "", surplus,
				     all_tags(c)),
			 "%s %s: probed %s%s", verb, what, at(c, address),
			 tags_text(c->pool, stray, ", "));
	}
	location_add(c->pool, &c->probed, address);
}

static void check_coverage(struct comparison *c, const struct location *location)
{
	bool covered = !location->required;

	for (size_t i = 0; i < location->count; i++)
		covered |= location_has(&c->probed, location->addresses[i]);
	if (covered)
		return;
	mismatch(c, "probe.missed", location_tags(c->pool, c->object, c->resolved, location),
		 "missed %s at %s", code_text(location->kind), at(c, *location->addresses));
	c->found.items[c->found.count - 1].missed = location;
}

struct mismatches compare_definitions(struct pool *pool, struct object *object,
				      const struct resolution *resolved,
				      const struct definitions *defined)
{
	struct comparison c = { .pool = pool, .object = object, .resolved = resolved };
	const struct outcome *outcome = defined->outcome;
	const char *what = code_text(resolved->kind);

	c.surplus = defined->count > (count_addresses(resolved) ?: 1);
	if (defined->bad_batch)
		mismatch(&c, "probe.together", all_tags(&c),
			 "perf %s when given several probe points, each of which it accepts alone",
			 defined->bad_batch->how);
	if (outcome->status < 0) {
		mismatch(&c, perf_defect(outcome, "perf"), all_tags(&c), "perf %s on %s",
			 outcome->how, what);
	} else if (outcome->status) {
		if (resolved->acceptance == MUST_ACCEPT)
			mismatch(&c, "probe.refused", all_tags(&c), "refused %s, saying \"%s\"",
				 what, perf_complaint(pool, outcome));
	} else if (!defined->count) {
		mismatch(&c, "probe.nothing", all_tags(&c),
			 "perf exited with status 0 but defined nothing for %s", what);
	} else {
		for (size_t i = 0; i < defined->count; i++)
			compare_definition(&c, &defined->items[i]);
		for (size_t i = 0; i < resolved->count; i++)
			check_coverage(&c, &resolved->locations[i]);
	}
	return c.found;
}

static void print_rest(struct text *text, size_t count)
{
	if (count > LOCATIONS_SHOWN)
		text_printf(text, " and %zu more", count - LOCATIONS_SHOWN);
}

static void print_locations(struct text *text, struct object *object,
			    const struct resolution *resolved)
{
	if (resolved->acceptance == MUST_REFUSE)
		text_printf(text, " a refusal of %s", code_text(resolved->kind));
	for (size_t l = 0; l < resolved->count && l < LOCATIONS_SHOWN; l++) {
		const struct location *location = &resolved->locations[l];

		text_printf(text, " %s", location->required ? "" : "(");
		for (size_t i = 0; i < location->count && i < LOCATIONS_SHOWN; i++)
			text_printf(text, "%s%s", i ? "|" : "",
				    address_text(text->pool, object, location->addresses[i]));
		print_rest(text, location->count);
		text_printf(text, "%s", location->required ? "" : ")");
	}
	print_rest(text, resolved->count);
	if (resolved->acceptance == MAY_REFUSE)
		text_printf(text, ", or a refusal");
}

static void print_definitions(struct text *text, struct object *object,
			      const struct definitions *defined)
{
	const struct outcome *outcome = defined->outcome;
	uint64_t address;

	if (outcome->status || !defined->count)
		text_printf(text, " %s",
			    outcome->status < 0 ? outcome->how :
			    outcome->status	? "a refusal" :
						  "nothing");
	for (size_t i = 0; !outcome->status && i < defined->count && i < LOCATIONS_SHOWN; i++) {
		if (definition_address(text->pool, object, &defined->items[i], &address))
			text_printf(text, " [%s]", error_text());
		else
			text_printf(text, " %s", address_text(text->pool, object, address));
	}
	print_rest(text, outcome->status ? 0 : defined->count);
}

const char *right_answer(struct pool *pool, struct object *object,
			 const struct resolution *resolved)
{
	struct text text = { .pool = pool };

	print_locations(&text, object, resolved);
	return squeeze(pool, text_string(&text));
}

const char *definitions_diff(struct pool *pool, struct object *object,
			     const struct resolution *resolved, const struct definitions *defined)
{
	struct text text = { .pool = pool };

	text_printf(&text, "perf: ");
	print_definitions(&text, object, defined);
	text_printf(&text, "\nright:");
	print_locations(&text, object, resolved);
	return text_string(&text);
}
