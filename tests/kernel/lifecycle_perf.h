/* SPDX-License-Identifier: GPL-2.0 */
/* Cases of uprobe_lifecycle.c: perf events and their tasks come and go. */
#ifndef KERNEL_LIFECYCLE_PERF_H
#define KERNEL_LIFECYCLE_PERF_H

#include "scenario.h"

extern const struct lifecycle perf_lifecycles[];

#endif
