/* SPDX-License-Identifier: GPL-2.0 */
/* Cases of uprobe_lifecycle.c: BPF programs as consumers, beside perf events. */
#ifndef KERNEL_LIFECYCLE_BPF_H
#define KERNEL_LIFECYCLE_BPF_H

#include "scenario.h"

extern const struct lifecycle bpf_lifecycles[];

#endif
