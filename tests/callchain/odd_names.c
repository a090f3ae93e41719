// SPDX-License-Identifier: GPL-2.0
/*
 * A frame is right whatever its function is called: by one or two letters, or like the function
 * that is inlined into it. The chains are written here, from the calls in fixtures/odd_names.c.
 *
 *	script.dwarf  perf record --call-graph dwarf -e PROBE odd_names SHAPE; perf script
 *	native.dwarf  our own recorder
 *
 * Where perf has a choice, it is set to ask addr2line, which finds the inlined frames in any file.
 */
#include "probetest.h"

/* The one chain of the @shape, which is also the tag of its findings. NULL after failing. */
static const struct chain *chain_of(struct test *t, struct route *route, const char *shape)
{
	const char *program = fixture_path(t, "odd_names");
	const struct workload workload = {
		.probes = PROBES(test_shared_function(t, program, "target")),
		.argv = LIST(program, shape),
	};
	const struct observation *seen;

	*route = *t->route;
	if (route->source == SCRIPT)
		route->back_end = optional_back_end(t, "lines-addr2line");
	seen = observe(t, route, &workload);
	if (!seen || !expect_sample_count(t, route, seen->count, 1))
		return NULL;
	t->tags = shape;
	return &seen->samples->chain;
}

static void short_name(struct test *t)
{
	struct route route;
	const struct chain *chain = chain_of(t, &route, "short-name");

	if (!chain)
		return;
	/* A perf that takes the last function that it has read for the physical one loses the
	 * other. */
	t->tags = tagged(t, t->tags,
			 described_if(t, chain, LIST("target", "helper", "*@libc*")) ?:
				 described_if(t, chain, LIST("target", "go", "*@libc*")));
	expect_frames(t, &route, LIST("target", "helper", "go@odd_names"), true, chain);
}

static void type_code(struct test *t)
{
	struct route route;
	const struct chain *chain = chain_of(t, &route, "type-code");

	if (!chain)
		return;
	t->tags = tagged(t, t->tags, described_if(t, chain, LIST("target", "float", "*@libc*")));
	expect_frames(t, &route, LIST("target", "f@odd_names"), true, chain);
}

static void namesake(struct test *t)
{
	struct route route;
	const struct chain *chain = chain_of(t, &route, "namesake");

	if (chain &&
	    expect_frames(t, &route, LIST("target", "twin", "twin", "*@libc*"), true, chain))
		check_as(t, chain->frames[1].inlined, route_key(t, &route, "frame.unmarked"),
			 "%s does not mark the inner twin as inlined", route_author(&route));
}

#define IN_PLAIN_BUILD .needs = NEED_OWN_DEBUG_FILES, .in_build = "gcc-O0"

const struct test_case cases[] = {
	{ "short-name", short_name, .routes = "native.dwarf script.dwarf", IN_PLAIN_BUILD },
	{ "type-code", type_code, .routes = "native.dwarf script.dwarf", IN_PLAIN_BUILD },
	{ "namesake", namesake, .routes = "native.dwarf script.dwarf", IN_PLAIN_BUILD },
	{},
};
