// SPDX-License-Identifier: GPL-2.0
#include "record/kprobe.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "record/tracefs.h"

int kprobe_define(const char *group, const char *name, const char *module, const char *symbol,
		  uint64_t offset, bool on_return)
{
	struct pool *pool = pool_new(NULL);
	const int ret = file_append(KPROBE_EVENTS, pool_printf(pool, "%c:%s/%s %s:%s+%" PRIu64 "\n",
							       on_return ? 'r' : 'p', group, name,
							       module, symbol, offset));

	pool_free(pool);
	return ret ? error_wrap("cannot probe %s:%s+%" PRIu64, module, symbol, offset) : 0;
}

int kprobes_delete_in(const char *module)
{
	struct pool *pool = pool_new(NULL);
	const char *text = file_read(pool, KPROBE_EVENTS, NULL);
	const char *prefix = pool_printf(pool, "%s:", module);
	const struct strings lines = split(pool, text ?: "", "\n");
	int ret = text ? 0 : -1;

	for (size_t i = 0; i < lines.count; i++) {
		/* p:GROUP/NAME MODULE:SYMBOL+OFFSET */
		const struct strings words = split(pool, lines.items[i], " ");

		if (words.count > 1 && starts_with(words.items[1], prefix) &&
		    file_append(KPROBE_EVENTS,
				pool_printf(pool, "-%s\n", strchrnul(words.items[0], ':'))) &&
		    error_number() != ENOENT)
			ret = error_wrap("cannot delete %s", lines.items[i]);
	}
	pool_free(pool);
	return ret;
}
