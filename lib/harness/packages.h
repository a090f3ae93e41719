/* SPDX-License-Identifier: GPL-2.0 */
/* What this system calls the packages that a remedy names. */
#ifndef HARNESS_PACKAGES_H
#define HARNESS_PACKAGES_H

#include "base/pool.h"

/*
 * The package for a @need of tools/packages, as "NAME" or "NAME or NAME". With none, @need itself.
 */
const char *package_for(struct pool *pool, const char *need);

#endif
