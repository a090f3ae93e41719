// SPDX-License-Identifier: GPL-2.0
#include "control.h"

#include "binary/enumerate.h"
#include "binary/source.h"
#include "harness/kinds.h"
#include "probe/tags.h"

#define FUNCTIONS_SEARCHED 200
#define LINES_SEARCHED 8
#define LOCATIONS_LIMIT 16
/* So that one fault which is not on the list casts no doubt on all that are. */
#define CONTROLS_ASKED 3

/* What a control has in common with the point that failed. */
struct likeness {
	const char *kind;
	enum point_form form;
	bool names_function, names_file;
	/* The failure is that of an inlined copy, or of one location among several. */
	bool inlined, several;
	/* The point is one that perf must refuse. */
	bool absent;
};

struct controls {
	const struct asker *asker;
	bool (*is_known)(const void *arg, const char *key);
	const void *arg;
	struct strings functions;
	struct tried {
		struct likeness likeness;
		struct control control;
	} * tried;
	size_t count;
};

struct controls *controls_new(const struct asker *asker,
			      bool (*is_known)(const void *arg, const char *key), const void *arg)
{
	return pool_copy(asker->pool, &(struct controls){ asker, is_known, .arg = arg },
			 sizeof(struct controls));
}

static bool is_inlined(const struct location *location)
{
	return location->instance && location->instance->caller;
}

static size_t count_required(const struct resolution *resolved, bool inlined)
{
	size_t count = 0;

	for (size_t i = 0; i < resolved->count; i++)
		count += resolved->locations[i].required &&
			 is_inlined(&resolved->locations[i]) == inlined;
	return count;
}

static struct likeness likeness_of(const struct resolution *resolved, const struct location *missed,
				   const char *kind)
{
	const struct probe_point *point = &resolved->point;
	const size_t bodies = count_required(resolved, false);
	const size_t copies = count_required(resolved, true);

	return (struct likeness){
		.kind = term_find(finding_kinds, kind)->name,
		.form = point->form,
		.names_function = point->function,
		.names_file = point->file,
		.inlined = missed ? is_inlined(missed) : copies && !bodies,
		.several = missed && bodies + copies > 1,
		.absent = resolved->acceptance == MUST_REFUSE,
	};
}

static bool same_likeness(const struct likeness *a, const struct likeness *b)
{
	return a->kind == b->kind && a->form == b->form && a->names_function == b->names_function &&
	       a->names_file == b->names_file && a->inlined == b->inlined &&
	       a->several == b->several && a->absent == b->absent;
}

/* A point in @function, with the line or offset @number if it has one. NULL if there is none. */
static const char *write_point(struct pool *pool, const struct likeness *like,
			       const struct resolution *function, uint64_t number)
{
	const struct instance *instance = function->count ? function->locations->instance : NULL;
	const struct source_line declared =
		instance ? instance_declared(instance) : (struct source_line){ 0 };
	const char *file = declared.file ? point_escape(pool, base_name(declared.file)) : NULL;
	const char *name = function->point.text;

	if (like->names_file && !file)
		return NULL;
	if (!like->names_function)
		return pool_printf(pool, "%s:%ju", file, (uintmax_t)(declared.line + number));
	if (like->names_file)
		name = pool_printf(pool, "%s@%s", name, file);
	if (like->form == POINT_LINE || like->form == POINT_OFFSET)
		return pool_printf(pool, "%s%c%ju", name, like->form == POINT_LINE ? ':' : '+',
				   (uintmax_t)number);
	return like->form == POINT_RETURN ? pool_printf(pool, "%s%%return", name) : name;
}

static bool is_alike(const struct likeness *like, const struct resolution *resolved)
{
	const size_t same = count_required(resolved, like->inlined);
	const size_t other = count_required(resolved, !like->inlined);

	if (like->absent)
		return resolved->acceptance == MUST_REFUSE;
	if (resolved->kind != CODE_FUNCTION && resolved->kind != CODE_INLINED &&
	    resolved->kind != CODE_OWN_LINE)
		return false;
	return resolved->acceptance == MUST_ACCEPT && same &&
	       (like->several ? same + other > 1 : !like->inlined || !other);
}

static const struct resolution *find_in(const struct controls *controls, struct pool *pool,
					const struct likeness *like, const char *name)
{
	struct object *object = controls->asker->object;
	const struct resolution *function = resolve(pool, object, name);
	const bool numbered = like->form == POINT_LINE || like->form == POINT_OFFSET;
	/* Far enough to be past the end of a function. */
	const uint64_t first = like->absent && like->form == POINT_OFFSET ? 1u << 24 : 1;

	for (uint64_t n = first; function && function->count <= LOCATIONS_LIMIT &&
				 n < first + (numbered ? LINES_SEARCHED : 1);
	     n++) {
		const char *point = write_point(pool, like, function, n);
		const struct resolution *resolved = point ? resolve(pool, object, point) : NULL;

		if (resolved && is_alike(like, resolved))
			return controls->is_known(controls->arg,
						  pool_printf(pool, "%s %s", like->kind,
							      point_tags(pool, object, resolved))) ?
				       NULL :
				       resolved;
	}
	return NULL;
}

/* Only a control that is right, or wrong in the same unexplained way, tells anything. */
static struct control try_control(const struct controls *controls, const struct likeness *like,
				  const struct resolution *resolved)
{
	const struct asker *asker = controls->asker;
	const struct definitions *defined = ask_alone(asker, &resolved->point);
	const char *point = pool_strdup(asker->pool, resolved->point.text);
	struct mismatches found;

	if (!defined)
		return (struct control){ 0 };
	found = compare_definitions(asker->pool, asker->object, resolved, defined);
	for (size_t i = 0; i < found.count; i++)
		if (key_has(found.items[i].key, like->kind) &&
		    !controls->is_known(controls->arg, found.items[i].key))
			return (struct control){ point, true };
	return (struct control){ .point = found.count ? NULL : point };
}

static struct control search(struct controls *controls, const struct likeness *like)
{
	struct strings *functions = &controls->functions;
	struct control result = { 0 };
	size_t asked = 0;

	if (!functions->pool) {
		*functions = enumerate_functions(controls->asker->pool, controls->asker->object,
						 (struct function_filter){ 0 });
		sample_points(functions, FUNCTIONS_SEARCHED);
	}
	for (size_t i = 0; i < functions->count && asked < CONTROLS_ASKED; i++) {
		struct pool *pool = pool_new(NULL);
		const struct resolution *found = find_in(controls, pool, like, functions->items[i]);
		const struct control control =
			found ? try_control(controls, like, found) : (struct control){ 0 };

		asked += !!found;
		pool_free(pool);
		if (control.point && !control.failed)
			return control;
		if (control.point)
			result = control;
	}
	return result;
}

struct control control_for(struct controls *controls, const struct resolution *resolved,
			   const struct mismatch *mismatch, const char *kind)
{
	const struct likeness like = likeness_of(resolved, mismatch->missed, kind);
	struct control control;

	for (size_t i = 0; i < controls->count; i++)
		if (same_likeness(&controls->tried[i].likeness, &like))
			return controls->tried[i].control;
	control = search(controls, &like);
	*PUSH(controls->asker->pool, controls->tried, controls->count) =
		(struct tried){ like, control };
	return control;
}
