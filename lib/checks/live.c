// SPDX-License-Identifier: GPL-2.0
#include "checks/live.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "base/isolate.h"
#include "binary/source.h"

#define FIXED_WORDS 5
#define REBUILD "run make with KDIR set to this kernel's headers, or use tools/guest.sh"

/* From the latest passage at the same depth, which is in the same call. */
static void take_host(const struct passages *journal, struct passage *p)
{
	for (const struct passage *before = p; before-- > journal->items;) {
		if (before->depth == p->depth) {
			p->host = before->host;
			p->body = before->body;
			return;
		}
	}
}

/* KIND FUNCTION LINE VALUE FROM CALLER... */
static int parse_journal(struct pool *pool, const char *text, struct passages *journal)
{
	const struct strings lines = split(pool, text, "\n");

	for (size_t i = 0; i < lines.count; i++) {
		const struct strings words = split(pool, lines.items[i], " ");
		struct passage *p = PUSH(pool, journal->items, journal->count);

		if (words.count <= FIXED_WORDS)
			return error_set(0, "the module's journal has the line '%s'",
					 lines.items[i]);
		p->kind = words.items[0];
		p->function = words.items[1];
		p->line = (unsigned int)strtoul(words.items[2], NULL, 10);
		p->value = (int)strtol(words.items[3], NULL, 10);
		for (size_t w = FIXED_WORDS; w < words.count; w++)
			*PUSH(pool, p->callers, p->depth) = strtoull(words.items[w], NULL, 16);
		p->host = p->function;
		p->body = strtoull(words.items[4], NULL, 16);
		if (!equal(p->kind, "call"))
			take_host(journal, p);
	}
	return journal->count ? 0 : error_set(0, "the module's journal is empty");
}

static const struct module *load(struct test *t)
{
	const char *dir = suite_file(t->pool, "fixtures/module");
	char *missing = file_read(t->pool, pool_printf(t->pool, "%s/missing", dir), NULL);
	const struct module *module;
	struct object *object;
	struct pool *pool;

	if (missing) {
		skip(t, trim(missing), REBUILD);
		return NULL;
	}
	object = test_object(t, pool_printf(t->pool, "%s/" MODULE_NAME ".ko", dir));
	if (!object)
		return NULL;
	pool = pool_new(t->pool);
	module = module_load(pool, object);
	if (module)
		return module;
	if (error_number() == ENOEXEC)
		skip(t, "the fixture module was built for another kernel", REBUILD);
	else if (error_number() == EPERM)
		skip(t, "the kernel is locked down, or takes only signed modules",
		     "use tools/guest.sh");
	else if (error_number() == EEXIST)
		skip(t, "somebody else has loaded the fixture module", "rmmod " MODULE_NAME);
	else if (error_number() == EACCES)
		skip(t, "the kernel hides its addresses", "set kernel.kptr_restrict to 1");
	else
		must(t, false);
	pool_free(pool);
	return NULL;
}

const struct live *test_live(struct test *t)
{
	const void **known = memo(t, "live");
	struct live *live;

	if (*known)
		return *known;
	live = pool_alloc(t->pool, sizeof(*live));
	live->module = load(t);
	if (!live->module)
		return NULL;
	live->text = file_read(t->pool, JOURNAL, NULL);
	if (must(t, live->text && !parse_journal(t->pool, live->text, &live->journal)))
		*known = live;
	return *known;
}

const char *live_install(struct test *t, const struct live *live)
{
	const void **known = memo(t, "installed");
	const char *top = pool_printf(t->pool, "%s/modules", t->scratch), *dir;
	struct utsname kernel;

	if (*known)
		return *known;
	uname(&kernel);
	dir = pool_printf(t->pool, "%s/%s", top, kernel.release);
	/* The copy tells if these fail. */
	mkdir(top, 0755);
	mkdir(dir, 0755);
	if (must(t, !file_copy(live->module->object->path,
			       pool_printf(t->pool, "%s/" MODULE_NAME ".ko", dir)) &&
			    !isolate_bind(top, "/lib/modules")))
		*known = pool_printf(t->pool, "/lib/modules/%s/" MODULE_NAME ".ko", kernel.release);
	return *known;
}

static bool fires_at(const struct answer *answer, const struct passage *p)
{
	const struct place *place = &answer->place;
	const struct instance *instance = answer->count ? answer->targets[0].instance : NULL;

	if (!equal(p->function, place->function))
		return false;
	if (place->form == PLACE_LINE)
		return instance && equal(p->kind, "line") &&
		       p->line == instance_declared(instance).line + place->number;
	if (place->form == PLACE_RETURN)
		return equal(p->kind, "return");
	return equal(p->kind, "call") || equal(p->kind, "inline");
}

struct passages live_passages(struct pool *pool, const struct live *live,
			      const struct answer *answer)
{
	struct passages found = { 0 };

	for (size_t i = 0; i < live->journal.count; i++)
		if (fires_at(answer, &live->journal.items[i]))
			*PUSH(pool, found.items, found.count) = live->journal.items[i];
	return found;
}
