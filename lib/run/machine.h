/* SPDX-License-Identifier: GPL-2.0 */
/* Evens out how machines and installations differ, before the first case runs. */
#ifndef RUN_MACHINE_H
#define RUN_MACHINE_H

#include <stdbool.h>

#include "base/pool.h"

/*
 * Sets a usual umask, mounts what a chroot lacks, and makes the run's scratch folder, which it
 * returns. From then on, workers find the fixtures at a plain path.
 */
const char *machine_prepare(struct pool *pool, bool keep);

#endif
