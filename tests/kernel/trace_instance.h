/* SPDX-License-Identifier: GPL-2.0 */
/* An event's files in tracefs, and the text that it writes to the trace. */
#ifndef KERNEL_TRACE_INSTANCE_H
#define KERNEL_TRACE_INSTANCE_H

#include "command/command.h"
#include "record/probe.h"

/* The event's file called @name, below TRACEFS or an instance. */
const char *event_file(struct pool *pool, const char *top, const struct probe *probe,
		       const char *name);

/* A trace buffer of our own, with its own switches and filters. */
struct trace_instance {
	const char *path;
};

/* The batch's instance of that number. NULL if it failed the case. */
const struct trace_instance *test_instance(struct test *t, int number);
int instance_enable(const struct trace_instance *instance, const struct probe *probe, bool on);
/* Takes the lines that have come since the last call, each from its event's name on. */
struct strings instance_read(struct pool *pool, const struct trace_instance *instance);
bool is_line_of(const char *line, const struct probe *probe);
/* The VALUE of " NAME=VALUE" in such a line, which holds no blank; or NULL. */
const char *trace_value(struct pool *pool, const char *line, const char *name);

#endif
