/* SPDX-License-Identifier: GPL-2.0 */
/* A process that cleans up after us if we are killed. */
#ifndef CHAINAUDIT_SWEEPER_H
#define CHAINAUDIT_SWEEPER_H

#include "base/pool.h"

/* If we die before @pool is freed, it deletes the probes of the @group and the @scratch folder. */
int sweeper_start(struct pool *pool, const char *group, const char *scratch);

#endif
