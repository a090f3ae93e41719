// SPDX-License-Identifier: GPL-2.0
#include "run/rules.h"

#include <sys/utsname.h>

#include "base/file.h"
#include "base/version.h"
#include "harness/builds.h"
#include "harness/tap.h"

static int read_faults(struct faults *faults, const char *path)
{
	struct lines *lines = lines_open(faults->pool, path);

	return lines ? faults_read(faults, lines) : -1;
}

static void resolve_cases(struct rules *rules, struct fault *fault, const struct plan *plan)
{
	/* Some cases exist only on the architecture that an entry is for. */
	const bool here = fault_applies(fault, &(struct platform){ .arch = rules->platform.arch });
	/* A single program cannot tell what the others' cases are called. */
	const char *ours =
		plan->only_program ? pool_printf(plan->pool, "%s.", plan->only_program) : "";

	for (size_t i = 0; i < fault->cases.count; i++) {
		const char *filter = fault->cases.items[i], *glob = plan_glob(plan, filter);

		if (glob)
			fault->cases.items[i] = glob;
		else if (here && starts_with(filter, ours) && !plan_may_lack(plan, filter))
			strings_add(&rules->warnings,
				    pool_printf(plan->pool,
						"warning: %s: [%s]: no case matches '%s'",
						fault->file, fault->id, filter));
	}
}

static int part_faults(struct rules *rules, const struct strings *wanted)
{
	struct strings ids = { .pool = rules->faults.pool };

	for (size_t i = 0; i < rules->faults.count; i++) {
		const struct fault *fault = &rules->faults.items[i];
		struct faults *part =
			list_has(wanted->items, fault->id) ? &rules->wanted : &rules->others;

		*PUSH(part->pool, part->items, part->count) = *fault;
		strings_add(&ids, fault->id);
	}
	for (size_t i = 0; i < wanted->count; i++)
		if (!list_has(ids.items, wanted->items[i]))
			return faults_lack(&rules->faults, wanted->items[i]);
	return 0;
}

struct rules *rules_load(const struct plan *plan, const struct options *options)
{
	struct pool *pool = plan->pool;
	struct rules *rules = pool_alloc(pool, sizeof(*rules));
	struct utsname *names = pool_alloc(pool, sizeof(*names));

	uname(names);
	rules->options = options;
	rules->platform = (struct platform){ .kernel = names->release, .arch = names->machine };
	rules->platform.stable =
		version_of_kernel(pool, names->release, names->version,
				  file_read(pool, "/proc/version_signature", NULL));
	rules->faults.pool = rules->wanted.pool = rules->others.pool = rules->warnings.pool = pool;
	if (read_faults(&rules->faults, suite_file(pool, "known-faults")))
		return NULL;
	for (size_t i = 0; i < options->fault_files.count; i++)
		if (read_faults(&rules->faults, options->fault_files.items[i]))
			return NULL;
	for (size_t i = 0; !options->list_faults && i < rules->faults.count; i++)
		resolve_cases(rules, &rules->faults.items[i], plan);
	if (part_faults(rules, &options->fault_ids))
		return NULL;
	if (!options->baseline)
		return rules;
	rules->baseline = baseline_read(pool, lines_open(pool, options->baseline));
	return rules->baseline ? rules : NULL;
}

void rules_warn(const struct rules *rules)
{
	for (size_t i = 0; i < rules->warnings.count; i++)
		tap_comment(stderr, rules->warnings.items[i]);
}
