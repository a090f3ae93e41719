// SPDX-License-Identifier: GPL-2.0
#include "base/pool.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Each allocation is a malloc() of its own, so that sanitizers see its bounds. */
struct block {
	struct block *older, *newer;
	void (*release)(void *arg);
	void *arg;
	max_align_t memory[];
};

struct pool {
	struct block ring;
};

int pool_failure_status = 2;

static void *must_have(void *memory)
{
	if (!memory) {
		fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
		exit(pool_failure_status);
	}
	return memory;
}

static struct block *block_of(void *memory)
{
	return (struct block *)((char *)memory - offsetof(struct block, memory));
}

static void link_neighbours(struct block *block)
{
	block->older->newer = block;
	block->newer->older = block;
}

static struct block *block_new(struct pool *pool, size_t size)
{
	struct block *block = must_have(calloc(1, sizeof(*block) + size));

	block->older = pool ? pool->ring.older : block;
	block->newer = pool ? &pool->ring : block;
	link_neighbours(block);
	return block;
}

static void block_free(struct block *block)
{
	block->older->newer = block->newer;
	block->newer->older = block->older;
	if (block->release)
		block->release(block->arg);
	free(block);
}

static void pool_empty(void *arg)
{
	struct pool *pool = arg;

	/* NOLINTBEGIN(clang-analyzer-unix.Malloc): block_free() takes the block off the ring */
	while (pool->ring.older != &pool->ring)
		block_free(pool->ring.older);
	/* NOLINTEND(clang-analyzer-unix.Malloc) */
}

struct pool *pool_new(struct pool *parent)
{
	struct block *block = block_new(parent, sizeof(struct pool));
	struct pool *pool = (struct pool *)block->memory;

	pool->ring.older = pool->ring.newer = &pool->ring;
	block->release = pool_empty;
	block->arg = pool;
	return pool;
}

void pool_free(struct pool *pool)
{
	if (pool)
		block_free(block_of(pool));
}

void *pool_alloc(struct pool *pool, size_t size)
{
	return block_new(pool, size)->memory;
}

void *pool_resize(struct pool *pool, void *memory, size_t size)
{
	struct block *block;

	if (!memory)
		return pool_alloc(pool, size);
	block = must_have(realloc(block_of(memory), sizeof(*block) + size));
	link_neighbours(block);
	return block->memory;
}

void *pool_grow(struct pool *pool, void *array, size_t count, size_t item_size)
{
	/* There is room for the next power of two, and for the terminator. */
	if (!(count & (count - 1)))
		array = pool_resize(pool, array, (count * 2 + 2) * item_size);
	memset((char *)array + count * item_size, 0, 2 * item_size);
	return array;
}

void *pool_copy(struct pool *pool, const void *memory, size_t size)
{
	void *copy = pool_alloc(pool, size);

	return size ? memcpy(copy, memory, size) : copy;
}

char *pool_strndup(struct pool *pool, const char *string, size_t len)
{
	len = strnlen(string, len);
	return memcpy(pool_alloc(pool, len + 1), string, len);
}

char *pool_strdup(struct pool *pool, const char *string)
{
	return string ? pool_copy(pool, string, strlen(string) + 1) : NULL;
}

char *pool_vprintf(struct pool *pool, const char *format, va_list args)
{
	char *string;

	if (vasprintf(&string, format, args) < 0)
		string = NULL;
	pool_defer(pool, free, must_have(string));
	return string;
}

char *pool_printf(struct pool *pool, const char *format, ...)
{
	va_list args;
	char *string;

	va_start(args, format);
	string = pool_vprintf(pool, format, args);
	va_end(args);
	return string;
}

void pool_defer(struct pool *pool, void (*release)(void *arg), void *arg)
{
	struct block *block = block_new(pool, 0);

	block->release = release;
	block->arg = arg;
}

static void close_fd(void *arg)
{
	close((int)(intptr_t)arg);
}

int pool_fd(struct pool *pool, int fd)
{
	if (fd >= 0)
		pool_defer(pool, close_fd, (void *)(intptr_t)fd);
	return fd;
}
