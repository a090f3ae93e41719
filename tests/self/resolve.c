// SPDX-License-Identifier: GPL-2.0
/*
 * usage: resolve FILE [POINT...]
 *
 * Prints the resolver's results, by default for every exported function: a line "POINT
 * accept|either|refuse", then a line "POINT required|allowed ADDRESS SYMBOL+OFFSET" for each
 * address. For a POINT of the form 0xADDRESS, it prints "POINT FUNCTION FILE:LINE" for each frame.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "binary/enumerate.h"
#include "binary/scopes.h"

static void print(struct pool *pool, struct object *object, const struct resolution *resolved)
{
	static const char *const words[] = {
		[MUST_REFUSE] = "refuse", [MAY_REFUSE] = "either", [MUST_ACCEPT] = "accept"
	};

	printf("%s %s\n", resolved->point.text, words[resolved->acceptance]);
	for (size_t t = 0; t < resolved->count; t++) {
		const struct location *location = &resolved->locations[t];

		for (size_t i = 0; i < location->count; i++)
			printf("%s %s %" PRIx64 " %s\n", resolved->point.text,
			       location->required ? "required" : "allowed", location->addresses[i],
			       address_text(pool, object, location->addresses[i]));
	}
}

static void print_frames(struct object *object, const char *point)
{
	const struct scopes *scopes = scopes_at(object, strtoull(point, NULL, 16));

	for (const struct scope *s = scopes->items; s < scopes->items + scopes->count; s++)
		printf("%s %s %s:%u\n", point, s->name ?: "?", base_name(s->file ?: "?"), s->line);
}

static int print_all(struct pool *pool, const char *path, const char *const *points)
{
	struct object *object = object_open(pool, path);

	if (!object)
		return -1;
	if (!*points)
		points = enumerate_functions(pool, object,
					     (struct function_filter){ .exported = true })
				 .items;
	for (; points && *points; points++) {
		const struct resolution *resolved;

		if (starts_with(*points, "0x")) {
			print_frames(object, *points);
			continue;
		}
		resolved = resolve(pool, object, *points);
		if (!resolved)
			return -1;
		print(pool, object, resolved);
	}
	return 0;
}

int main(int argc, char **argv)
{
	struct pool *pool = pool_new(NULL);
	const int ret = argc < 2 ? error_set(0, "usage: resolve FILE [POINT...]") :
				   print_all(pool, argv[1], (const char *const *)argv + 2);

	if (ret)
		fprintf(stderr, "resolve: %s\n", error_text());
	pool_free(pool);
	return ret ? 2 : 0;
}
