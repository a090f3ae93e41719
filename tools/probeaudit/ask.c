// SPDX-License-Identifier: GPL-2.0
#include "ask.h"

#include <ctype.h>
#include <pthread.h>
#include <string.h>
#include <zlib.h>

#include "binary/demangle.h"

/* Of the 63 characters of an event's name, this leaves enough for all suffixes. */
#define STEM_LIMIT 36

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void object_lock(void)
{
	pthread_mutex_lock(&lock);
}

void object_unlock(void)
{
	pthread_mutex_unlock(&lock);
}

struct definitions *ask(const struct asker *asker, const char *const *options,
			const char *const *events, const char *const *points, size_t count)
{
	struct definitions *results;

	object_unlock();
	results = perf_define_as(asker->pool, asker->perf, options, events, points, count);
	object_lock();
	return results;
}

struct definitions *ask_alone(const struct asker *asker, const struct probe_point *point)
{
	return ask(asker, point_options(asker, point), LIST(event_name(asker->pool, point)),
		   LIST(point->text), 1);
}

/* Newer perfs drop an underscore that comes first or follows another. */
const char *event_name(struct pool *pool, const struct probe_point *point)
{
	const char *words = point->function ? demangle(pool, point->function, SPELLING_BRIEF) :
					      base_name(point->file);
	const unsigned long hash = crc32_z(0, (const Bytef *)point->text, strlen(point->text));
	struct text stem = { .pool = pool };

	for (; *words && stem.len < STEM_LIMIT; words++) {
		if (stem.len ? isalnum((unsigned char)*words) : isalpha((unsigned char)*words))
			text_append(&stem, words, 1);
		else if (stem.len && isalnum((unsigned char)words[1]))
			text_append(&stem, "_", 1);
	}
	if (!ends_with(text_string(&stem), "_"))
		text_printf(&stem, "%s_", stem.len ? "" : "event");
	return pool_printf(pool, "%s%04lx", text_string(&stem), hash & 0xffff);
}

const char *const *point_options(const struct asker *asker, const struct probe_point *point)
{
	struct strings options = file_options(asker->pool, asker->object);

	strings_extend(&options, define_options(point->text));
	return options.items;
}
