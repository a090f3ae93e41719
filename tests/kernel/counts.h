/* SPDX-License-Identifier: GPL-2.0 */
/* How often the kernel says that a probe has fired. */
#ifndef KERNEL_COUNTS_H
#define KERNEL_COUNTS_H

#include "base/text.h"
#include "record/probe.h"

/* A perf event that counts the hits of a child that has yet to exec. */
int counter_open(struct pool *pool, const struct probe *probe, pid_t pid);
/* The count of a perf event; UINT64_MAX, which nobody expects, if it cannot be read. */
uint64_t counter_read(int fd);
/* The words of the lines of uprobe_profile or kprobe_profile that hold the word @name. */
struct strings profile_words(struct pool *pool, const char *profile, const char *name);

#endif
