/* SPDX-License-Identifier: GPL-2.0 */
/* Kprobe events. Once defined, they are found and recorded like uprobes: see probe.h. */
#ifndef RECORD_KPROBE_H
#define RECORD_KPROBE_H

#include <stdbool.h>
#include <stdint.h>

/* Adds a site to the event @group:@name, making the event if need be. */
int kprobe_define(const char *group, const char *name, const char *module, const char *symbol,
		  uint64_t offset, bool on_return);
/* Deletes every event that has a site in @module, whatever its group. */
int kprobes_delete_in(const char *module);

#endif
