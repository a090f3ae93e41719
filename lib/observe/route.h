/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A route says how to record, and nothing of what should come out. routes[] has these six:
 *
 *	native.fp, native.dwarf   our own recorder, on perf_event_open()
 *	script.fp, script.dwarf   perf record --call-graph fp|dwarf -e EVENT, and perf script
 *	trace.fp, trace.dwarf     perf trace --no-syscalls --call-graph fp|dwarf -e EVENT
 *
 * A test that wants other options makes a route of its own, often from a copy of t->route.
 */
#ifndef OBSERVE_ROUTE_H
#define OBSERVE_ROUTE_H

#include <stdint.h>

#include "command/command.h"

enum source {
	NATIVE,
	SCRIPT,
	TRACE
};

enum unwinder_kind {
	FP,
	DWARF,
	/*
	 * For other fields of the samples. The test reads the text itself, and tags its findings.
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
	const char *name;
	enum source source;
	enum unwinder_kind unwinder;
	/* For perf record or perf trace, in place of --call-graph; and for perf script. */
	const char *const *options, *const *script_options;
	/* For -e EVENT/TERMS/, and lines for ~/.perfconfig. */
	const char *terms, *config;
	/* Sets unwind.style or addr2line.style, as "unwind-libdw" or "lines-llvm" does. */
	const char *back_end;
	/* --max-stack of perf script or perf trace, or the recorder's limit; 0 for none. */
	uint16_t max_stack;
	/* Bytes of stack in a sample of the recorder; 0 for its default. */
	uint32_t dump_size;
	/* The probes are kprobes, so perf needs the kernel's symbols. */
	bool kernel;
	/* The workarounds to leave out. A case without EXTRA_OPTIONS is a batch by itself. */
	unsigned int without;
};

#define NR_ROUTES 6
extern const struct route routes[NR_ROUTES];

const struct route *route_of(enum source source, enum unwinder_kind unwinder);
unsigned int route_needs(const struct route *route);
/* Whether this kernel and this perf can give such chains. False after skipping or failing. */
bool route_is_available(struct test *t, const struct route *route);
/* Skips the case unless perf is of this @release or a later one. */
bool need_perf_release(struct test *t, const char *release);
/* kernel.perf_event_max_stack, which route_is_available() has read. */
uint16_t kernel_max_stack(void);

/* A route skips if perf cannot use its back end. This gives NULL for such a one, and else @name. */
const char *optional_back_end(struct test *t, const char *name);
/*
 * The optional back end that gives script.dwarf libdw and trace.dwarf libunwind, so that both are
 * tested and neither can fall back on the other. NULL for the other routes.
 */
const char *one_unwinder(struct test *t, const struct route *route);

/* "the recorder", "perf script" or "perf trace". */
const char *route_author(const struct route *route);
/* The @key of a finding, with t->tags and the tags that say how its chain was made. */
const char *route_key(struct test *t, const struct route *route, const char *key);

#endif
