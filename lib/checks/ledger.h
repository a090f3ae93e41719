/* SPDX-License-Identifier: GPL-2.0 */
/* Reads a fixture's account of the values that it had at each place: see fixtures/tell.h. */
#ifndef CHECKS_LEDGER_H
#define CHECKS_LEDGER_H

#include "base/text.h"

struct told_value {
	/* "s8" to "x64", "bits", "string" or "any". */
	const char *type;
	/* [NAME=]EXPRESSION[:CAST] */
	const char *fetch;
	/* In decimal, or in quotes. */
	const char *value;
	/* What perf-probe(1) calls the argument, and the variable that it starts from. */
	const char *name, *variable;
};

struct told_hit {
	/* @arguments are those that stand for all the values, such as "$vars"; or NULL. */
	const char *place, *arguments;
	struct told_value *values;
	size_t count;
};

struct ledger {
	struct told_hit *hits;
	size_t count;
};

/* The hits of one @topic, in order. An error if there is none. */
int ledger_parse(struct pool *pool, const char *output, const char *topic, struct ledger *ledger);
/* Whether perf script's @text is the value. It may print an unsigned one in hexadecimal. */
bool told_value_is(const struct told_value *told, const char *text);
/* Whether @text is a negative value's bits, read as unsigned. */
bool told_value_lost_sign(const struct told_value *told, const char *text);
/* Whether it is an unsigned value's 64 bits, read as signed. */
bool told_value_gained_sign(const struct told_value *told, const char *text);
/*
 * Whether the kernel's @type for the argument, NULL for its default, has the right width and sign.
 */
bool told_type_is(const struct told_value *told, const char *type);

#endif
