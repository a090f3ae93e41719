/* SPDX-License-Identifier: GPL-2.0 */
/* A route is one way to get call chains: who makes them, with which unwinder and options. */
#ifndef CALLCHAIN_ROUTE_H
#define CALLCHAIN_ROUTE_H

#include <stdint.h>

#include "command/command.h"
#include "harness/suite.h"

enum source {
	NATIVE,
	SCRIPT,
	TRACE
};

enum unwinder_kind {
	FP,
	DWARF,
	/* For other fields of the samples. The test reads the text itself, and tags its findings.
	 */
	NO_CHAINS
};

/* docs/workarounds.md explains each. */
enum workaround {
	/* Options that save time, hidden kernel symbols, and perf trace --sort-events. */
	EXTRA_OPTIONS = 1 << 0,
	LINGER = 1 << 1,
	LONG_TIME_OUT = 1 << 2,
};

struct route {
	/* As in "script.dwarf". */
	const char *name;
	enum source source;
	enum unwinder_kind unwinder;
	/* The most physical frames; 0 for the kernel's limit. */
	uint16_t max_stack;
	/* The same for max-stack among the event's terms. */
	uint16_t term_max_stack;
	/* Bytes of stack in a sample; 0 for the default. */
	uint32_t dump_size;
	bool no_inline;
	/* perf script prints source lines. */
	bool lines;
	/* The probes are kprobes, and the chains are the kernel's own. */
	bool kernel;
	/* The workarounds to leave out. A case without EXTRA_OPTIONS is a batch by itself. */
	unsigned int without;
	/* The first release of perf that is known to have it; or NULL. */
	const char *since;
	/* The one unwinder or source of lines that perf may use, as a tag; or NULL. */
	const char *back_end;
	/*
	 * What perf is told follows from the above, unless these say otherwise: the options of
	 * record or trace, those of script, more terms, lines for ~/.perfconfig, and variables.
	 */
	const char *const *options, *const *script_options;
	const char *terms, *config;
	const char *const *env;
	/* As in struct perf. */
	const char *const *launcher;
	/* For its findings; or NULL. */
	const char *tags;
};

#define NR_ROUTES 6
/* Each source with each unwinder. */
extern const struct route routes[NR_ROUTES];

const struct route *route_of(enum source source, enum unwinder_kind unwinder);
/* A copy that a case can point to. */
const struct route *route_keep(struct suite *suite, struct route route);
/* Makes the case's route a copy that it may change. */
struct route *test_route(struct test *t);
/*
 * Where perf can be set to this back end, the case's route uses it. That spreads the cases over
 * the back ends at no cost, and skips none.
 */
void prefer_back_end(struct test *t, const char *tag);
/* So perf script gets one unwinder and perf trace the other, and neither can fall back. */
void vary_unwinder(struct test *t);
/* Whether max_stack is given to perf script, and not to the kernel. */
bool route_limits_script(const struct route *route);
unsigned int route_needs(const struct route *route);
/* Whether this kernel and this perf can give such chains. False after skipping or failing. */
bool route_is_available(struct test *t, const struct route *route);
/* kernel.perf_event_max_stack, which route_is_available() has read. */
uint16_t kernel_max_stack(void);

/* "the recorder", "perf script" or "perf trace". */
const char *route_author(const struct route *route);
/* Whether perf may take its lines and inlined frames from the back end @tag. */
bool route_may_use(struct test *t, const struct route *route, const char *tag);
/* The @key of a finding, with the tags that say how its chain was made. */
const char *route_key(struct test *t, const struct route *route, const char *key);

#endif
