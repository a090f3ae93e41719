/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Ownership. Whatever a function allocates or opens belongs to the pool that it was given, and
 * pool_free() releases all of it, newest first. A pool is for one thread at a time. Running out
 * of memory ends the process, so no allocation returns NULL.
 */
#ifndef BASE_POOL_H
#define BASE_POOL_H

#include <stdarg.h>
#include <stddef.h>

#include "base/error.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

struct pool;

/* The exit status when memory runs out. */
extern int pool_failure_status;

/* A pool with a @parent is freed with it, unless it was freed before. */
struct pool *pool_new(struct pool *parent);
void pool_free(struct pool *pool);

/* Zeroed memory. */
void *pool_alloc(struct pool *pool, size_t size) __attribute__((returns_nonnull));
void *pool_resize(struct pool *pool, void *memory, size_t size) __attribute__((returns_nonnull));
void *pool_copy(struct pool *pool, const void *memory, size_t size);
/* Copies NULL to NULL. */
char *pool_strdup(struct pool *pool, const char *string);
char *pool_strndup(struct pool *pool, const char *string, size_t len);
char *pool_printf(struct pool *pool, const char *format, ...) PRINTF(2, 3);
char *pool_vprintf(struct pool *pool, const char *format, va_list args) PRINTF(2, 0);

void pool_defer(struct pool *pool, void (*release)(void *arg), void *arg);
/* Closes @fd with the pool, unless it is negative. Returns @fd and keeps errno. */
int pool_fd(struct pool *pool, int fd);

void *pool_grow(struct pool *pool, void *array, size_t count, size_t item_size)
	__attribute__((returns_nonnull));

/*
 * Adds a zeroed item to an array that starts as NULL with @count 0, and points to that item.
 * The array may move. One more zeroed item always follows, so pointer lists end in NULL.
 */
#define PUSH(pool, array, count) \
	((array) = pool_grow(pool, (void *)(array), count, sizeof(*(array))), &(array)[(count)++])

#endif
