/* SPDX-License-Identifier: GPL-2.0 */
/* Chains from a probe in libc's address look-up, under programs that we do not own. */
#ifndef CALLCHAIN_LOOKUPS_H
#define CALLCHAIN_LOOKUPS_H

#include "observe/route.h"
#include "command/probes.h"

/* A command that makes this system's ping look up the private loopback. NULL after a skip. */
const char *const *ping_command(struct test *t);
/* The C library that @program runs with, if that has @function. NULL after a skip or a failure. */
const char *test_libc(struct test *t, const char *program, const char *function);

/*
 * Each hit has a sample with the expected frames: libc's own from its CFI, and below them those
 * that libgcc's unwinder finds in a run without probes. If the CFI lets the chain get as far as the
 * program, it also matches the @pattern; and if not, the pattern's first frame. So must a chain
 * that is cut to @depth frames, unless that is 0.
 */
void expect_lookups(struct test *t, const struct route *route, const struct workload *workload,
		    const char *const *pattern, uint16_t depth);

#endif
