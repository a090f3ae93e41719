// SPDX-License-Identifier: GPL-2.0
#include "kprobes.h"

#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "counts.h"
#include "record/tracefs.h"

const struct self_report *run_subjects(struct test *t)
{
	const char *text = file_read(t->pool, SUBJECTS, NULL);
	const struct self_report *report = text ? self_report_parse(t->pool, text) : NULL;

	return must(t, report) ? report : NULL;
}

uint64_t function_address(const struct fixture_module *module, const char *name)
{
	const struct symbol *symbol = symbol_find(module->loaded->object, name);

	return symbol ? module_address_of(module->loaded, symbol->address) : 0;
}

bool counted_define(struct test *t, struct counted_kprobe *c, const char *type,
		    const char *location)
{
	static int number;

	c->name = pool_printf(t->pool, "%s_%d", t->group, number++);
	c->description = pool_printf(t->pool, "'%s %s'", type, location);
	c->probe = kprobe_add(t->pool, t->group, c->name, type, location);
	return must_as(t, c->probe, "kernel.refused");
}

bool counted_enable(struct test *t, struct counted_kprobe *c)
{
	c->pool = pool_new(t->pool);
	c->fd = probe_open(c->pool, c->probe, (struct perf_event_attr){ 0 }, 0, -1);
	return must_as(t, c->fd >= 0, "kernel.refused");
}

void counted_disable(struct counted_kprobe *c)
{
	pool_free(c->pool);
	c->pool = NULL;
}

bool expect_kprobe_hits(struct test *t, const struct counted_kprobe *c, uint64_t hits,
			const char *when)
{
	return check_as(t, counter_read(c->fd) == hits, "kernel.count",
			"%s, %s has %" PRIu64 " hits, not %" PRIu64, when, c->description,
			counter_read(c->fd), hits);
}

bool expect_kprobe_profile(struct test *t, const struct counted_kprobe *c, int hits, int missed)
{
	const struct strings words = profile_words(t->pool, TRACEFS "/kprobe_profile", c->name);
	const char *got = words.count == 3 ? pool_printf(t->pool, "%s hits and %s", words.items[1],
							 words.items[2]) :
					     "nothing";
	const char *expected = pool_printf(t->pool, "%d hits and %d", hits, missed);

	return check_as(t, equal(got, expected), "kernel.count",
			"kprobe_profile has %s missed for %s, not %s", got, c->description,
			expected);
}

const struct probe *define_event(struct test *t, const char *type, const char *name,
				 const char *place)
{
	const char *line = pool_printf(t->pool, "%s:%s/%s %s", type, t->group, name, place);
	const struct probe *probe = NULL;

	if (tracefs_define(strchr("pr", *type) ? KPROBE_EVENTS : DYNAMIC_EVENTS, line))
		error_wrap("the kernel refuses '%s %.200s'", type, place);
	else
		probe = probe_find(t->pool, t->group, name);
	return must_as(t, probe, "kernel.refused") ? probe : NULL;
}
