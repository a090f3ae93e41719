/* SPDX-License-Identifier: GPL-2.0 */
/* A batch's probes, and the recorder's hits on them. NULL or false has failed the case. */
#ifndef COMMAND_PROBES_H
#define COMMAND_PROBES_H

#include "binary/symbols.h"
#include "command/command.h"
#include "record/recorder.h"

#define PROBES(...) ((const struct probe *const[]){ __VA_ARGS__, NULL })

struct workload {
	/* Both end in NULL. The program is given by its absolute path. */
	const struct probe *const *probes;
	const char *const *argv;
	/* For perf only: events by their names, in place of @probes. */
	const char *const *events;
	/* The perf to record with, as the one that added those; by default, one with a new home. */
	const struct perf *perf;
};

/* The one function of @object that is called @name. Takes the NULL of test_object(). */
const struct symbol *test_function(struct test *t, struct object *object, const char *name);
/* Adds the entry of each function that is called @name in the file at @path. */
bool test_add_sites(struct test *t, struct sites *sites, const char *path, const char *name);
/* The batch's event of these @sites. It is called @name, with a number if another has that name. */
const struct probe *test_probe(struct test *t, const char *name, const struct sites *sites,
			       bool on_return);
/* The same for the entry, or the return, of one function. */
const struct probe *test_probe_function(struct test *t, const char *name, const char *path,
					const char *function, bool on_return);
/*
 * As test_probe(), but faster: other batches have sites in the same event, in other fixtures.
 * So the @sites must be in fixtures, and the workload may run no fixture that they leave out. The
 * event has its @name only in a reproducer. Sites with arguments share only with their namesakes.
 */
const struct probe *test_shared_probe(struct test *t, const char *name, const struct sites *sites,
				      bool on_return);
/* The same for the entry of one @function of the fixture at @path. */
const struct probe *test_shared_function(struct test *t, const char *path, const char *function);
/*
 * Rehearses the batch's cases, so that they make their recordings. The kernel then tears the probes
 * down while the cases check those. A later recording would wait for a teardown of its own.
 */
void test_record_ahead(struct test *t);

/*
 * The recorder's hits, all of them and at least one, with both stacks if we know the architecture.
 * The batch records each workload once. For the two limits, see struct record_options.
 */
const struct recording *test_record(struct test *t, const struct workload *workload,
				    uint16_t max_stack, uint32_t dump_size);

#endif
