/* SPDX-License-Identifier: GPL-2.0 */
/* Cases of uprobe_lifecycle.c: events of the trace, whose every end is a teardown. */
#ifndef KERNEL_LIFECYCLE_TRACE_H
#define KERNEL_LIFECYCLE_TRACE_H

#include "scenario.h"

extern const struct lifecycle trace_lifecycles[];

#endif
