/* SPDX-License-Identifier: GPL-2.0 */
/* Where a probe on a place belongs, by the file alone. docs/resolver.md has the rules. */
#ifndef BINARY_RESOLVE_H
#define BINARY_RESOLVE_H

#include "binary/functions.h"
#include "binary/place.h"
#include "binary/symbols.h"

enum duty {
	MUST_REFUSE,
	MAY_REFUSE,
	MUST_ACCEPT,
};

/* The place in one copy of the code. A probe at any of the addresses covers it. */
struct target {
	/* As in "an inlined copy". */
	const char *what;
	uint64_t *addresses;
	size_t count;
	/* Whoever accepts the place must cover it. The other targets are only allowed. */
	bool required;
	/* NULL if only a symbol tells of it. */
	const struct instance *instance;
};

struct answer {
	struct place place;
	enum duty duty;
	/* What the place turned out to be, as in "a line on which no statement begins". */
	const char *what;
	struct target *targets;
	size_t count;
	/* For a line: another line begins at one of its addresses too. */
	bool shared;
};

/* NULL if @text is no place. */
const struct answer *resolve(struct pool *pool, struct object *object, const char *text);
/* The target that has @address, a required one if there is a choice; or NULL. */
const struct target *answer_target_at(const struct answer *answer, uint64_t address);
bool target_has(const struct target *target, uint64_t address);

/* Between resolve.c and resolve_line.c. @functions is what the place's function name stands for. */
void resolve_line(struct pool *pool, struct object *object, const struct functions *functions,
		  struct answer *answer);
void target_add(struct pool *pool, struct target *target, uint64_t address);
/* Adds where calls arrive at the function or inlined copy that starts at @address. */
void target_add_entry(struct pool *pool, struct object *object, struct target *target,
		      uint64_t address);

#endif
