/* SPDX-License-Identifier: GPL-2.0 */
/* Kprobe events. Once defined, they are found and recorded like uprobes: see probe.h. */
#ifndef RECORD_KPROBE_H
#define RECORD_KPROBE_H

#include "record/probe.h"

/*
 * Writes "@type:@group/@name probetest_kmod:@place", which adds a site to that event or makes it.
 * @type is p, r, rN or f. @place is a function, perhaps with an offset and fetch arguments.
 */
const struct probe *kprobe_add(struct pool *pool, const char *group, const char *name,
			       const char *type, const char *place);
/* Deletes every event that has a site in @module, whatever its group. */
int kprobes_delete_in(const char *module);

#endif
