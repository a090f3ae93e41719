// SPDX-License-Identifier: GPL-2.0
#include "callchain/scene.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "binary/symbols.h"
#include "observe/observe.h"
#include "callchain/check.h"
#include "callchain/fixture_hits.h"
#include "callchain/frame_pointer.h"

/* One run of the fixture by the scene's route. */
struct scene_run {
	struct test *t;
	const struct scene *scene;
	const struct route *route;
	const struct probe *on_entry, *on_return;
	const struct observation *seen;
	const struct reported_calls *calls;
	bool *taken;
	size_t nr_expected, nr_checked;
	bool no_dwarf_seen, threads;
};

static const struct probe *probe_returns(struct test *t, const struct scene *scene)
{
	const struct object *object = test_object(t, scene->argv[0]);
	struct object *full = object ? unstripped_fixture(t, object->path) : NULL;
	const struct symbol *function = test_function(t, full, scene->returning);
	struct sites sites = { 0 };

	if (!function || !must(t, !sites_add(t->pool, &sites, object, function->entry)))
		return NULL;
	return test_shared_probe(t, pool_printf(t->pool, "%s_returns", function->name), &sites,
				 true);
}

/* The names that the fixture gave, as far as its layout keeps them. */
static void expect_names(const struct scene_run *run, const struct reported_call *call,
			 const struct chain *chain)
{
	struct test *t = run->t;
	const enum frame_names names = run->scene->names;
	const bool named = names ? names == NAMES_FOUND : !equal(t->build->layout, "stripped");
	const bool inlines = named && (names || !equal(t->build->layout, "minidebug"));
	const char *path = call->sites.pcs[0].path;
	struct strings frames = { .pool = t->pool };

	for (size_t i = 0; i < call->count && call->frames[i].name; i++) {
		const struct reported_frame *frame = &call->frames[i];

		/* A clone's symbol has a suffix. */
		if (!frame->inlined || inlines)
			strings_add(&frames,
				    pool_printf(t->pool, "%s*@%s", named ? frame->name : UNKNOWN,
						base_name(path)));
		if (!frame->inlined)
			path = frame->returns_to.path;
	}
	expect_frames(t, run->route, frames.items, true, chain);
}

static const struct sample *take_sample(struct scene_run *run, const struct reported_call *call)
{
	run->nr_expected++;
	for (size_t i = 0; i < run->seen->count; i++) {
		if (!run->taken[i] && run->seen->samples[i].tid == call->tid) {
			run->taken[i] = true;
			return &run->seen->samples[i];
		}
	}
	return NULL;
}

/*
 * Where the probe fired: "(ADDRESS)" or "(FUNCTION <- ADDRESS)" in perf script, and a field in perf
 * trace, of which newer ones leave it out. 0 if there is none.
 */
static uint64_t header_address(const struct sample *sample)
{
	const char *details = sample->details ?: "";
	const char *field = strstr(details, "_ip: "), *arrow = strstr(details, " <- ");

	if (field)
		return strtoull(field + strlen("_ip: "), NULL, 0);
	return *details == '(' ? strtoull(arrow ? arrow + strlen(" <- ") : details + 1, NULL, 16) :
				 0;
}

static void check_header(const struct scene_run *run, const struct reported_call *call,
			 const char *event, uint64_t address, const struct sample *sample)
{
	struct test *t = run->t;
	const struct route *route = run->route;
	const char *author = route_author(route);
	const uint64_t shown = header_address(sample);
	const bool must_show = route->source == SCRIPT && !list_has(route->script_options, "-F");

	check_as(t, !sample->pid || sample->pid == call->pid, route_key(t, route, "sample.task"),
		 "%s has %s in the wrong process", author, call->label);
	check_as(t, equal(sample->event, event), route_key(t, route, "sample.event"),
		 "%s has %s under the wrong event", author, call->label);
	check_as(t, shown == address || (!shown && !must_show),
		 route_key(t, route, "sample.address"),
		 "%s has the wrong address in the header of %s\nit has 0x%" PRIx64
		 ", for 0x%" PRIx64,
		 author, call->label, shown, address);
}

static struct stack replaced_returns(const struct scene_run *run, const struct reported_call *call)
{
	struct stack replaced = { 0 };

	for (size_t i = 0; run->on_return && i < call->count; i++)
		if (equal(call->frames[i].name, run->scene->returning))
			*PUSH(run->t->pool, replaced.pcs, replaced.count) =
				call->frames[i].returns_to;
	return replaced;
}

static const char *shape_of(struct pool *pool, const struct reported_call *call)
{
	return pool_strndup(pool, call->label, strcspn(call->label, "/"));
}

/* Takes the thread's next sample, and checks it if it is one for this case. NULL unless right. */
static const struct sample *check_hit(struct scene_run *run, const struct reported_call *call,
				      const struct probe *probe, struct expected_stack whole)
{
	struct test *t = run->t;
	const struct scene *scene = run->scene;
	const struct sample *sample = take_sample(run, call);
	const struct expected_stack *expected;

	if (!probe || !wildcard_match(scene->shape, shape_of(t->pool, call)) ||
	    scene->returns != (probe == run->on_return))
		return NULL;
	run->nr_checked++;
	if (!sample) {
		fail_as(t, route_key(t, run->route, "sample.missing"),
			"%s has no sample of %s in its thread", route_author(run->route),
			call->label);
		return NULL;
	}
	whole = expected_stack_move(t->pool, whole, call);
	whole.expect = scene->expect;
	whole.cause = scene->tag;
	whole.tags = tagged(t, whole.tags ?: "", scene->tag);
	whole.tags = tagged(t, whole.tags, run->threads ? "threads" : NULL);
	whole.no_dwarf_seen = run->no_dwarf_seen;
	check_header(run, call, probe->event, whole.stack.pcs[0].address, sample);
	expected = predict_chain(t, run->route, &whole, NULL);
	return expected && expect_chain(t, run->route, expected, &sample->chain) ? sample : NULL;
}

/* A return probe fires in the caller, at the return address; the innermost does so first. */
static void check_returns(struct scene_run *run, const struct reported_call *call,
			  struct expected_stack rest)
{
	for (size_t i = 0; i < call->count && rest.stack.count > 1; i++) {
		if (call->frames[i].inlined)
			continue;
		rest.stack.count--;
		rest.stack.pcs = pool_copy(run->t->pool, rest.stack.pcs + 1,
					   rest.stack.count * sizeof(*rest.stack.pcs));
		rest.stack.pcs[0].after_call = false;
		if (equal(call->frames[i].name, run->scene->returning))
			check_hit(run, call, run->on_return, rest);
	}
}

static void check_hits(struct scene_run *run, const struct fixture_hits *hits)
{
	struct test *t = run->t;
	const bool unlimited = run->route->source == NATIVE && run->route->unwinder == DWARF &&
			       !run->scene->expect.depth && !run->scene->expect.dump_size;

	for (size_t i = 0; i < hits->count; i++) {
		const struct fixture_hit *hit = &hits->items[i];
		const struct reported_call *call = reported_call(run->calls, hit->call->label);
		struct expected_stack whole = hit->expected;
		const struct sample *sample;

		if (!must(t, call))
			return;
		/* Under a return probe, the fixture sees the trampoline too. */
		whole.replaced = replaced_returns(run, hit->call);
		sample = check_hit(run, call, run->on_entry, whole);
		/* perf's names are compared with ours, and here ours with the fixture's. */
		if (sample && hit->at_entry && unlimited)
			expect_names(run, hit->call, &sample->chain);
		if (run->on_return && (i + 1 == hits->count || hit[1].at_entry))
			check_returns(run, call, whole);
	}
	check_as(t, run->nr_checked, HARNESS_ERROR, "no call of this shape passes the probe");
	expect_sample_count(t, run->route, run->seen->count, run->nr_expected);
}

static bool has_shape(struct test *t, const struct fixture_hits *hits, const char *glob)
{
	struct strings shapes = { .pool = t->pool };

	for (size_t i = 0; i < hits->count; i++) {
		strings_add(&shapes, shape_of(t->pool, hits->items[i].call));
		if (wildcard_match(glob, shapes.items[i]))
			return true;
	}
	return fail_as(t, HARNESS_ERROR, "the fixture makes no call of the shape '%s'%s", glob,
		       nearest_name(t->pool, glob, shapes.items));
}

static bool shows_dwarf(const struct observation *seen)
{
	for (const struct sample *sample = seen->samples; sample < seen->samples + seen->count;
	     sample++)
		for (size_t i = 0; i < sample->chain.count; i++)
			if (sample->chain.frames[i].inlined || sample->chain.frames[i].file)
				return true;
	return false;
}

void expect_scene(struct test *t, const struct scene *scene)
{
	struct scene_run run = { .t = t, .scene = scene, .route = scene->route ?: t->route };
	const struct fixture_hits *hits =
		route_is_available(t, run.route) ? fixture_hits(t, scene->argv) : NULL;

	if (!hits || !has_shape(t, hits, scene->shape) ||
	    (scene->returning && !(run.on_return = probe_returns(t, scene))))
		return;
	run.on_entry = hits->probe;
	run.seen = observe(t, run.route,
			   &(struct workload){ .probes = PROBES(run.on_entry, run.on_return),
					       .argv = scene->argv });
	run.calls = run.seen ? test_calls(t, run.seen->output) : NULL;
	if (!run.calls)
		return;
	run.taken = pool_alloc(t->pool, run.seen->count);
	run.no_dwarf_seen = !shows_dwarf(run.seen);
	for (size_t i = 0; i < run.calls->count; i++)
		run.threads |= run.calls->items[i].tid != run.calls->items[i].pid;
	check_hits(&run, hits);
}
