// SPDX-License-Identifier: GPL-2.0
#include "record/kprobe.h"

#include <string.h>

#include "base/file.h"
#include "record/module.h"
#include "record/tracefs.h"

const struct probe *kprobe_add(struct pool *pool, const char *group, const char *name,
			       const char *type, const char *place)
{
	/* An fprobe takes no module's name. */
	const bool fprobe = equal(type, "f");
	const char *line = pool_printf(pool, "%s:%s/%s %s%s\n", type, group, name,
				       fprobe ? "" : MODULE_NAME ":", place);

	if (!tracefs_define(fprobe ? DYNAMIC_EVENTS : KPROBE_EVENTS, line))
		return probe_find(pool, group, name);
	error_wrap("the kernel refuses '%s %.200s'", type, place);
	return NULL;
}

/*
 * p:GROUP/NAME MODULE:SYMBOL+OFFSET, e:GROUP/NAME MODULE.EVENT, or t:GROUP/NAME kfix_TRACEPOINT.
 * A tprobe names no module, and crashes Linux 6.12 if it outlives its own.
 */
static bool in_module(const char *definition, const char *module)
{
	const char *location = strchr(definition, ' ');

	if (location && *definition == 't')
		return starts_with(location + 1, "kfix_");
	return location && starts_with(location + 1, module) &&
	       location[1 + strlen(module)] == (*definition == 'e' ? '.' : ':');
}

int kprobes_delete_in(const char *module)
{
	return tracefs_delete_if(in_module, module);
}
