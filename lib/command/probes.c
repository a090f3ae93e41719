// SPDX-License-Identifier: GPL-2.0
#include "command/probes.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "command/recipe.h"
#include "record/shared.h"

/* What keeps the batch's probes registered. */
struct holds {
	struct pool *pool;
	pthread_t releaser;
	bool releasing;
};

static void *free_pool(void *pool)
{
	pool_free(pool);
	return NULL;
}

static void end_holds(void *arg)
{
	struct holds *holds = arg;

	if (holds->releasing)
		pthread_join(holds->releaser, NULL);
	pool_free(holds->pool);
}

static struct holds *holds_of(struct test *t)
{
	const void **known = memo(t, "holds");

	if (!*known) {
		struct holds *holds = pool_alloc(t->pool, sizeof(*holds));

		holds->pool = pool_new(NULL);
		pool_defer(t->pool, end_holds, holds);
		*known = holds;
	}
	return (struct holds *)*known;
}

static void release_holds(struct test *t, void *arg __attribute__((unused)))
{
	struct holds *holds = holds_of(t);

	holds->releasing = !pthread_create(&holds->releaser, NULL, free_pool, holds->pool);
	if (holds->releasing)
		holds->pool = pool_new(NULL);
}

void test_record_ahead(struct test *t)
{
	const void **done = memo(t, "recorded ahead");

	/* With one job, a crash of the kernel must come in the case that causes it. */
	if (*done || t->reproducing || t->one_job)
		return;
	*done = t;
	t->rehearse(t, release_holds, NULL);
}

static void add_to_recipes(struct test *t, const struct probe *probe, const struct sites *sites,
			   bool on_return)
{
	const char *definition = pool_printf(t->pool, "%c:%s/%s", on_return ? 'r' : 'p', t->group,
					     strchr(probe->event, ':') + 1);
	struct strings command = { .pool = t->pool };

	for (const struct site *site = sites->items; site < sites->items + sites->count; site++) {
		const struct object *object = objects_get(t->objects, site->path);
		uint64_t address;

		if (!command.count)
			strings_extend(&command, LIST("uprobe", definition, site->path));
		if (object && !object_address_of(object, site->offset, &address))
			strings_add(&command, recipe_location(t, object, address));
		if (site + 1 == sites->items + sites->count || !equal(site[1].path, site->path)) {
			recipe_setup(t, probe->event, command.items);
			command = (struct strings){ .pool = t->pool };
		}
	}
}

/* The kernel would append to an event of the same name, so later ones get a number. */
static const char *unused_name(struct test *t, const char *name)
{
	const char *unused = name;
	const void **taken;

	for (unsigned int number = 2; *(taken = memo(t, "event %s", unused)); number++)
		unused = pool_printf(t->pool, "%s_%u", name, number);
	*taken = t;
	return unused;
}

static const char *sites_key(struct pool *pool, const struct sites *sites)
{
	struct text key = { .pool = pool };

	for (const struct site *site = sites->items; site < sites->items + sites->count; site++)
		text_printf(&key, "%s:%" PRIx64 "(%" PRIx64 ") %s\n", site->path, site->offset,
			    site->semaphore, site->arguments ?: "");
	return text_string(&key);
}

const struct probe *test_probe(struct test *t, const char *name, const struct sites *sites,
			       bool on_return)
{
	const void **known = memo(t, "probe %s %d %s", name, on_return, sites_key(t->pool, sites));

	if (!*known) {
		const struct probe *probe =
			probe_add(t->pool, t->group, unused_name(t, name), sites, on_return);

		if (must(t, probe && !probe_hold(holds_of(t)->pool, probe)))
			*known = probe;
		if (probe && t->reproducing)
			add_to_recipes(t, probe, sites, on_return);
	}
	return *known;
}

static void pause_batch(void *context, enum shared_wait what)
{
	struct test *t = context;
	char reply;

	if (what == FOR_ALL_SITES)
		test_send(t, MESSAGE_PAUSE, MESSAGE_PAUSE, "");
	TEMP_FAILURE_RETRY(read(fileno(t->channel), &reply, 1));
}

/* A batch's group and folder are the run's, with a number from 1. */
static struct sharing *sharing_of(struct test *t)
{
	const void **known = memo(t, "sharing");
	const int prefix = (int)(strrchr(t->group, '_') - t->group);

	if (!*known) {
		const struct sharing sharing = {
			.pool = t->pool,
			.folder = pool_printf(t->pool, "%s/shared", dir_name(t->pool, t->scratch)),
			.group = pool_printf(t->pool, "%.*s_0", prefix, t->group),
			.wait = pause_batch,
			.context = t,
			.joined.pool = t->pool,
		};

		*known = pool_copy(t->pool, &sharing, sizeof(sharing));
	}
	return (struct sharing *)*known;
}

const struct probe *test_shared_probe(struct test *t, const char *name, const struct sites *sites,
				      bool on_return)
{
	const void **known;

	if (t->reproducing)
		return test_probe(t, name, sites, on_return);
	known = memo(t, "shared %s %d %s", name, on_return, sites_key(t->pool, sites));
	if (!*known)
		must(t, (*known = shared_probe(sharing_of(t), name, sites, on_return)));
	return *known;
}

const struct symbol *test_function(struct test *t, struct object *object, const char *name)
{
	const struct symbol *function = object ? symbol_find(object, name) : NULL;

	if (function || !object)
		return function;
	fail_as(t, HARNESS_ERROR, "%s%s", error_text(), nearest_symbol(t->pool, object, name));
	return NULL;
}

bool test_add_sites(struct test *t, struct sites *sites, const char *path, const char *name)
{
	struct object *object = test_object(t, path);

	return object && must(t, !sites_add_function(t->pool, sites, object, name));
}

const struct probe *test_probe_function(struct test *t, const char *name, const char *path,
					const char *function, bool on_return)
{
	struct sites sites = { 0 };

	return test_add_sites(t, &sites, path, function) ? test_probe(t, name, &sites, on_return) :
							   NULL;
}

const struct probe *test_shared_function(struct test *t, const char *path, const char *function)
{
	struct sites sites = { 0 };

	return test_add_sites(t, &sites, path, function) ?
		       test_shared_probe(t, function, &sites, false) :
		       NULL;
}

/* NULL if a probe is missing, which has failed the case already. */
static const char *workload_key(struct test *t, const struct workload *workload)
{
	struct text key = { .pool = t->pool };

	for (const struct probe *const *probe = workload->probes; *probe; probe++)
		text_printf(&key, "%s ", (*probe)->event);
	if (!key.len)
		return NULL;
	text_printf(&key, "under %s", shell_words(t->pool, workload->argv));
	return key.data;
}

const struct recording *test_record(struct test *t, const struct workload *workload,
				    uint16_t max_stack, uint32_t dump_size)
{
	const struct record_options options = {
		.probes = workload->probes,
		.command.argv = workload->argv,
		.dwarf = arch_host(),
		.max_stack = max_stack,
		.dump_size = dump_size,
	};
	const char *key = workload_key(t, workload);
	const struct recording *recording;
	const void **known;

	if (!key)
		return NULL;
	note(t, "recorded: %s", key);
	known = memo(t, "hits %u %u %s", options.max_stack, options.dump_size, key);
	if (!*known)
		*known = record(t->pool, t->objects, &options);
	recording = *known;
	if (!must(t, recording) ||
	    !must_as(t, !outcome_check(recording->outcome, base_name(workload->argv[0])),
		     "program.failed") ||
	    !must_as(t, !recording_check(recording), "sample.lost"))
		return NULL;
	return recording->count || fail_as(t, "sample.missing", "the recorder got no sample") ?
		       recording :
		       NULL;
}
