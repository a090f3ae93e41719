// SPDX-License-Identifier: GPL-2.0
/*
 * Probes that perf probe really adds reach the kernel where the DWARF says, and fire as often as
 * the program, by its own count, passes their points. For the points of a row:
 *
 *	perf probe -x place --add EVENT=POINT
 *	perf record -e EVENT... place && perf script -F event,trace,ip,sym
 *
 * fixtures/place.c prints "count point=POINT hits=N", and a `*` in a row stands for part of such a
 * POINT. No probe changes what a program computes.
 *
 * EVENTS() is all that -D prints, or else all that uprobe_events then has of the file.
 */
#include <errno.h>
#include <string.h>

#include "probetest.h"

#include "hits.h"

/* What constant() of fixtures/place_layout.c returns, and the program prints. */
static const uint32_t magic = 0x11223344;

static void hits_equal_passes(struct test *t)
{
	expect_hits(t, "place", t->data, MERGED_EVENT);
}

static void own_event_counts_passes(struct test *t)
{
	expect_hits(t, "place", t->data, OWN_EVENT);
}

/* Where an instruction holds the constant whole, its first byte; elsewhere none starts at 1. */
static size_t offset_inside_instruction(struct object *object, const struct symbol *function)
{
	const char *code = NULL, *found = NULL;
	uint64_t offset;

	if (!object_offset_of(object, function->address, &offset))
		code = object_bytes(object, offset, function->size);
	if (code)
		found = memmem(code, function->size, &magic, sizeof(magic));
	return found ? (size_t)(found - code) : 1;
}

/* A probe inside an instruction is refused, or leaves the result as it is. */
static void instruction_stays_whole(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "place_layout", "");
	const struct symbol *function = s ? test_function(t, s->object, "constant") : NULL;
	const char *right = pool_printf(t->pool, "%x\n", magic);
	struct record_options options = { 0 };
	const struct recording *recording;
	const char *request;

	if (!function)
		return;
	request = pool_printf(t->pool, "TAG:TAG=constant+%zu",
			      offset_inside_instruction(s->object, function));
	if (!expect_events(s, LIST("-D", "TAG:TAG=constant+0"),
			   EVENTS({ "TAG:TAG", .at = LIST("constant") })) ||
	    !expect_events_or_refusal(s, LIST(request), EVENTS({ .name = "TAG:TAG" })))
		return;
	options.probes = PROBES(probe_find(t->pool, s->copy->name, s->copy->name));
	options.command.argv = LIST(s->object->path);
	if (!*options.probes)
		return;
	/* It is as good if the kernel refuses. */
	recording = record(t->pool, t->objects, &options);
	if (must(t, recording || error_number() == EINVAL) && recording &&
	    !check_as(
		    t, equal(recording->outcome->out, right), "probe.corrupts offset",
		    "a probe inside an instruction was accepted, and changed the program's result\n"
		    "it printed %sinstead of %s",
		    recording->outcome->out, right))
		reproduce(t, (struct recipe){
				     .right = "a refusal, or the program's usual output",
				     .may_refuse = true,
				     .parts = { LIST("ask", s->perf.path, "record", "-e",
						     options.probes[0]->event, s->object->path) },
				     .tests = { at_least(t, 1, "%x", magic) } });
}

const struct test_case cases[] = {
	{ "entries", hits_equal_passes,
	  LIST("twin", "inlined", "both", "cloned", "hotcold", "place.c:*"),
	  .needs = NEED_PERF_DWARF | NEED_UPROBES, .builds = "gcc-O2", .batch = "counted" },
	{ "entries", hits_equal_passes, LIST("twin@*", "inlined", "place.c:*"),
	  .needs = NEED_PERF_DWARF | NEED_UPROBES, .builds = "gcc-O0-nopie-dwarf4",
	  .batch = "counted" },
	{ "entries", hits_equal_passes, LIST("plain", "inlined"),
	  .needs = NEED_PERF_DWARF | NEED_UPROBES, .builds = "gcc-O2-lld-dwarf4",
	  .batch = "counted" },
	{ "entries", hits_equal_passes, LIST("twin", "inlined", "place.c:*"),
	  .needs = NEED_PERF_DWARF | NEED_UPROBES, .builds = "clang-O2-fp-dwarf4",
	  .batch = "counted" },
	{ "returns", hits_equal_passes, LIST("plain%return", "twin%return"),
	  .needs = NEED_PERF_DWARF | NEED_UPROBES, .builds = "gcc-O2", .batch = "counted" },
	{ "returns", own_event_counts_passes, LIST("twin%return"),
	  .needs = NEED_PERF_DWARF | NEED_UPROBES, .builds = "gcc-O0-nopie-dwarf4",
	  .batch = "counted" },
	{ "inside-instruction", instruction_stays_whole, .needs = NEED_PERF_DWARF | NEED_UPROBES,
	  .builds = "gcc-O2" },
	{},
};
