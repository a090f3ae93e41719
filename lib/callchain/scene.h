/* SPDX-License-Identifier: GPL-2.0 */
/* The whole check of a fixture that reports its calls: each hit has its sample, with its chain. */
#ifndef CALLCHAIN_SCENE_H
#define CALLCHAIN_SCENE_H

#include "observe/route.h"

struct scene {
	/* The fixture by its absolute path. Cases with the same @argv share its recordings. */
	const char *const *argv;
	/* The calls to check: a glob over the fixture's labels, up to any "/". */
	const char *shape;
	/* A function to put a return probe on, or NULL. */
	const char *returning;
	/* Check the samples of that probe, and not those of the others. */
	bool returns;
	/* What symbols can be found, as a layout of the fixture table; by default, the build's. */
	const char *layout;
	/* A tag for what is special about these calls; or NULL. */
	const char *tag;
};

/* By the case's route. */
void expect_scene(struct test *t, const struct scene *scene);

#endif
