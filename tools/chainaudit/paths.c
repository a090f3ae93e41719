// SPDX-License-Identifier: GPL-2.0
#include "paths.h"

/* Generated code moves about, so all of it is one place. A recording has one string for a file. */
static bool is_same_place(const struct pc *a, const struct pc *b)
{
	return a->path == b->path && (!a->object || a->offset == b->offset);
}

/* The one that is found moves to the front, where the next hit is likely to look for it. */
static struct path *callee_at(struct pool *pool, struct path *caller, const struct pc *pc)
{
	struct path **link = &caller->callees, *found;

	while (*link && !is_same_place(&(*link)->pc, pc))
		link = &(*link)->sibling;
	found = *link ?:
			pool_copy(pool, &(struct path){ .pc = *pc, .caller = caller },
				  sizeof(*found));
	*link = found->sibling;
	found->sibling = caller->callees;
	return caller->callees = found;
}

struct path *paths_hit(struct paths *paths, const struct stack *stack)
{
	struct path *path = &paths->root;

	for (size_t i = stack->count; i--;)
		path = callee_at(paths->pool, path, &stack->pcs[i]);
	if (!path->hits++)
		*PUSH(paths->pool, paths->items, paths->count) = path;
	paths->hits++;
	return path;
}

struct result *paths_result(struct paths *paths, struct path *path, const struct causes *causes,
			    const char *evidence)
{
	struct result **link = &path->results;

	while (*link && !causes_equal(&(*link)->causes, causes))
		link = &(*link)->next;
	if (!*link) {
		*link = pool_alloc(paths->pool, sizeof(**link));
		(*link)->causes.pool = paths->pool;
		(*link)->evidence = pool_strdup(paths->pool, evidence);
	}
	for (size_t i = 0; i < causes->count; i++)
		causes_add(&(*link)->causes, causes->items[i]);
	return *link;
}

struct stack path_stack(struct pool *pool, const struct path *path)
{
	struct stack stack = { 0 };

	for (; path->caller; path = path->caller)
		*PUSH(pool, stack.pcs, stack.count) = path->pc;
	return stack;
}
