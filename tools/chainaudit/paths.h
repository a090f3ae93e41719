/* SPDX-License-Identifier: GPL-2.0 */
/* The distinct call paths, as a tree from their outermost frames, and what became of their hits. */
#ifndef CHAINAUDIT_PATHS_H
#define CHAINAUDIT_PATHS_H

#include "binary/stack.h"
#include "causes.h"

/* The hits of one path that have the same causes. */
struct result {
	struct result *next;
	struct causes causes;
	/* The differences in the first of them, or NULL. */
	const char *evidence;
	uint64_t hits;
};

/* A frame, and the path that ends in it. */
struct path {
	struct pc pc;
	struct path *caller, *callees, *sibling;
	uint64_t hits;
	struct result *results;
	/* For pairing.c. */
	struct truth *latest;
};

/* Start with { .pool = pool }. */
struct paths {
	struct pool *pool;
	struct path root;
	/* Those with hits, in the order of their first. */
	struct path **items;
	size_t count;
	uint64_t hits;
};

/* Counts a hit. A frame is a place in a file, wherever that was loaded. */
struct path *paths_hit(struct paths *paths, const struct stack *stack);
/* The result with these @causes, which may be new. The caller counts its hits. */
struct result *paths_result(struct paths *paths, struct path *path, const struct causes *causes,
			    const char *evidence);
struct stack path_stack(struct pool *pool, const struct path *path);

#endif
