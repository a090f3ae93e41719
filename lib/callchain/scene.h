/* SPDX-License-Identifier: GPL-2.0 */
/* The whole check of a fixture that reports its calls: each hit has its sample, with its chain. */
#ifndef CALLCHAIN_SCENE_H
#define CALLCHAIN_SCENE_H

#include "callchain/expected_stack.h"

enum frame_names {
	/* As the layout of the case's build has it. */
	NAMES_AS_BUILT,
	NAMES_FOUND,
	NAMES_UNKNOWN
};

struct scene {
	/* The fixture by its absolute path. Cases with the same @argv share its recordings. */
	const char *const *argv;
	/* By default, t->route. */
	const struct route *route;
	struct expectation expect;
	/* The calls to check: a glob over the fixture's labels, up to any "/". */
	const char *shape;
	/* A function to put a return probe on, or NULL. */
	const char *returning;
	/* Check the samples of that probe, and not those of the others. */
	bool returns;
	/* Whether the fixture's symbols can be found. */
	enum frame_names names;
	/* A tag for what is special about these calls; or NULL. */
	const char *tag;
};

void expect_scene(struct test *t, const struct scene *scene);

#endif
