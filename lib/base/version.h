/* SPDX-License-Identifier: GPL-2.0 */
/* Versions of Linux and perf, such as 6.1.187, 6.12-rc1 or 7.2.g1a2b. */
#ifndef BASE_VERSION_H
#define BASE_VERSION_H

#include <stdbool.h>

#include "base/pool.h"

/* As strcmp(). Compares only as many numbers as @bound has, so that 6.1.187 equals 6.1. */
int version_compare(const char *version, const char *bound);
/* The same by the first two numbers of both. */
int version_series_compare(const char *version, const char *other);
/* False for NULL, and for a vendor's number that says nothing about the code behind it. */
bool version_is_known(const char *version);
/*
 * Debian and Ubuntu call every update of a series X.Y.0. This gives the stable version that Debian
 * has in `uname -v` (@build) and Ubuntu in /proc/version_signature (or NULL); otherwise @release.
 */
const char *version_of_kernel(struct pool *pool, const char *release, const char *build,
			      const char *signature);
/* SUSE's perf comes from its patched kernel, but has only the number; it counts as that @kernel. */
const char *version_of_perf(const char *perf, const char *kernel);
/* For linux-next, the coming release, whose code it holds in part; otherwise NULL. */
const char *version_coming(struct pool *pool, const char *version);

/* Answers --version, with the suite's own. */
void version_print(const char *command);

#endif
