/* SPDX-License-Identifier: GPL-2.0 */
/* What the user has asked for. */
#ifndef CHAINAUDIT_REQUEST_H
#define CHAINAUDIT_REQUEST_H

#include <stdbool.h>
#include <stdint.h>

/* perf's defaults. */
#define USUAL_DUMP 8192
#define USUAL_MAX_STACK 127u

struct request {
	const char *point;
	const char *const *command;
	/* As given, for perf record. */
	const char *call_graph;
	/* 0 for frame pointers. */
	uint32_t dump_size;
	/* For perf script; 0 leaves it to perf. */
	uint16_t max_stack;
	bool no_inline, lines;
	bool whole, print;
};

#endif
