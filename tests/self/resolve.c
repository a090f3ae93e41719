// SPDX-License-Identifier: GPL-2.0
/*
 * usage: resolve FILE [POINT...]
 *
 * Prints the resolver's results, by default for every exported function: a line "POINT
 * accept|either|refuse", then a line "POINT required|allowed ADDRESS SYMBOL+OFFSET" for each
 * address. Where the DWARF does not tell, the line is "POINT unknown". A POINT of the form
 * 0xADDRESS gets a line "POINT FILE:LINE" for each frame there, with a tab before each of its
 * names.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "binary/enumerate.h"
#include "binary/readable.h"
#include "binary/stack.h"

static int print_locations(struct pool *pool, struct object *object, const char *point)
{
	static const char *const words[] = {
		[MUST_REFUSE] = "refuse", [MAY_REFUSE] = "either", [MUST_ACCEPT] = "accept"
	};
	const struct resolution *resolved;
	struct probe_point parsed;

	if (point_parse(pool, point, &parsed))
		return -1;
	resolved = resolve(pool, object, point);
	printf("%s %s\n", point, resolved ? words[resolved->acceptance] : "unknown");
	for (size_t t = 0; resolved && t < resolved->count; t++) {
		const struct location *location = &resolved->locations[t];

		for (size_t i = 0; i < location->count; i++)
			printf("%s %s %" PRIx64 " %s\n", point,
			       location->required ? "required" : "allowed", location->addresses[i],
			       address_text(pool, object, location->addresses[i]));
	}
	return 0;
}

static int print_frames(struct pool *pool, struct object *object, const char *point)
{
	struct pc pc = { .path = object->path, .object = object };
	struct chain chain = { 0 };

	if (object_offset_of(object, strtoull(point, NULL, 16), &pc.offset))
		return -1;
	pc_symbolise(pool, &pc, true, &chain);
	for (const struct frame *f = chain.frames; f < chain.frames + chain.count; f++) {
		printf("%s %s:%u", point, base_name(f->file ?: ""), f->line);
		for (const char *const *name = f->aliases; name && *name; name++)
			printf("\t%s", *name);
		putchar('\n');
	}
	return 0;
}

static int print_all(struct pool *pool, const char *path, const char *const *points)
{
	struct object *object = object_open(pool, path);
	int ret = object ? 0 : -1;

	if (object && !*points)
		points = enumerate_functions(pool, object,
					     (struct function_filter){ .exported = true })
				 .items;
	for (; !ret && points && *points; points++)
		ret = (starts_with(*points, "0x") ? print_frames : print_locations)(pool, object,
										    *points);
	return ret ?: dwarf_check_read(object);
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
