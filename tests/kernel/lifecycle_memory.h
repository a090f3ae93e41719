/* SPDX-License-Identifier: GPL-2.0 */
/* Cases of uprobe_lifecycle.c: a task changes its mappings of the probed code. */
#ifndef KERNEL_LIFECYCLE_MEMORY_H
#define KERNEL_LIFECYCLE_MEMORY_H

#include "scenario.h"

extern const struct lifecycle memory_lifecycles[];

#endif
