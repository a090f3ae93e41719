// SPDX-License-Identifier: GPL-2.0
#include "run/options.h"

#include <getopt.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/version.h"
#include "harness/kinds.h"

#define MAX_JOBS 256
#define MAX_DEFAULT_JOBS 16

static const char help[] =
	"usage: %s [OPTION...] [CASE...]\n"
	"\n"
	"Tests the kernel's dynamic probes and perf, and prints TAP. A CASE is a name, a glob,\n"
	"or the start of names up to a dot; with none, all cases run.\n"
	"\n"
	"Choosing cases:\n"
	"  -l, --list           list the cases\n"
	"  --only kernel|perf   run only the cases that need no perf, or only the others\n"
	"  --list-faults [GLOB] list the known faults; one that is named is shown in full\n"
	"  --fault ID           run the cases of this known fault, and fail if it is there\n"
	"  --shard K/N          run the K-th of N parts of the cases\n"
	"  --load-modules       load the fixture module, which taints the kernel\n"
	"\n"
	"What fails:\n"
	"  --baseline FILE      only what is worse than in FILE, the output of an earlier run\n"
	"  --known-faults FILE  excuse the faults in FILE too\n"
	"  --strict             a known fault fails\n"
	"  --no-skip            a skip fails\n"
	"  --require NEED,...   a skip fails if it is for want of one of these:\n"
	"                       " NEED_NAMES "\n"
	"\n"
	"Output:\n"
	"  -v, --verbose        show the commands and whole chains\n"
	"  --log FILE           write the diagnostics to FILE, and print only the results\n"
	"  --suggest-known      print a known-faults entry for each failure, on standard error\n"
	"  --reproducer DIR     write a script that shows the failure without this suite\n"
	"  --keep               keep the scratch files\n"
	"  --bisect             exit as git bisect run wants: 0 good, 1 bad, 125 cannot tell\n"
	"\n"
	"Other options:\n"
	"  -j, --jobs N         run N batches of cases at once (default: four for each CPU)\n"
	"  --fail-fast          skip what follows the first failure\n"
	"  --list-keys          list the kinds and tags that a known fault can match\n"
	"  -h, --help           show this\n"
	"  --version            show the version\n"
	"\n"
	"Environment:\n"
	"  PERF                 the perf under test\n"
	"  " TIME_MULTIPLIER "  scales the time limits\n"
	"\n"
	"Exit status:\n"
	"  0 no failure, 1 a failure, 2 a bad call (1 from a test program), 4 all cases skipped\n";

enum {
	FAIL_FAST = 256,
	KEEP,
	STRICT,
	NO_SKIP,
	KNOWN_FAULTS,
	LOAD_MODULES,
	ONLY,
	SHARD,
	FAULT,
	BASELINE,
	REQUIRE,
	SUGGEST_KNOWN,
	BISECT,
	REPRODUCER,
	LIST_KEYS,
	LIST_FAULTS,
	VERSION,
	LOG
};

static const struct option long_options[] = {
	{ "list", no_argument, NULL, 'l' },
	{ "verbose", no_argument, NULL, 'v' },
	{ "jobs", required_argument, NULL, 'j' },
	{ "help", no_argument, NULL, 'h' },
	{ "fail-fast", no_argument, NULL, FAIL_FAST },
	{ "keep", no_argument, NULL, KEEP },
	{ "strict", no_argument, NULL, STRICT },
	{ "no-skip", no_argument, NULL, NO_SKIP },
	{ "known-faults", required_argument, NULL, KNOWN_FAULTS },
	{ "load-modules", no_argument, NULL, LOAD_MODULES },
	{ "only", required_argument, NULL, ONLY },
	{ "shard", required_argument, NULL, SHARD },
	{ "log", required_argument, NULL, LOG },
	{ "fault", required_argument, NULL, FAULT },
	{ "baseline", required_argument, NULL, BASELINE },
	{ "require", required_argument, NULL, REQUIRE },
	{ "suggest-known", no_argument, NULL, SUGGEST_KNOWN },
	{ "reproducer", required_argument, NULL, REPRODUCER },
	{ "bisect", no_argument, NULL, BISECT },
	{ "list-keys", no_argument, NULL, LIST_KEYS },
	{ "list-faults", no_argument, NULL, LIST_FAULTS },
	{ "version", no_argument, NULL, VERSION },
	{ 0 },
};

int complain(const struct options *options, int status)
{
	fprintf(stderr, "%s: %s\n", options->self, error_text());
	return options->bisect ? STATUS_CANNOT_TELL : status;
}

/* Batches spend about half their time waiting for the kernel. */
static unsigned long default_jobs(void)
{
	cpu_set_t cpus;

	if (sched_getaffinity(0, sizeof(cpus), &cpus))
		return MAX_DEFAULT_JOBS;
	return MIN(4 * (unsigned long)CPU_COUNT(&cpus), MAX_DEFAULT_JOBS);
}

static int parse_shard(struct pool *pool, struct options *options, const char *text)
{
	const char *slash = strchr(text, '/');

	if (!slash)
		return error_set(0, "'%s' is not of the form K/N", text);
	if (parse_number(slash + 1, 1, 10000, &options->nr_shards))
		return -1;
	return parse_number(pool_strndup(pool, text, (size_t)(slash - text)), 1, options->nr_shards,
			    &options->shard);
}

/* Adds the words of @text, which has commas between them, to @list. Each must be @allowed. */
static int parse_list(struct strings *list, const char *text, const char *allowed)
{
	const struct strings words = split(list->pool, text, ", ");

	for (size_t i = 0; allowed && i < words.count; i++)
		if (!list_has(split(list->pool, allowed, ", ").items, words.items[i]))
			return error_set(0, "'%s' is not one of %s", words.items[i], allowed);
	strings_extend(list, words.items);
	return words.count ? 0 : error_set(0, "the value is empty");
}

static void list_terms(const char *title, const struct term *table)
{
	puts(title);
	for (; table->name; table++)
		printf("  %-26s %s\n", table->name, table->meaning);
}

/* Whether @option is one that prints something in place of a run. */
static bool print_information(const char *self, int option)
{
	if (option == 'h')
		printf(help, self);
	if (option == VERSION)
		version_print(self);
	if (option == LIST_KEYS) {
		list_terms("Kinds:", finding_kinds);
		list_terms("\nTags:", finding_tags);
		list_terms("\nTags that now stand for others:", replaced_tags);
	}
	return option == 'h' || option == VERSION || option == LIST_KEYS;
}

static int take_option(struct pool *pool, struct options *options, int option)
{
	options->list |= option == 'l';
	options->list_faults |= option == LIST_FAULTS;
	options->verbose |= option == 'v';
	options->fail_fast |= option == FAIL_FAST;
	options->keep |= option == KEEP;
	options->strict |= option == STRICT;
	options->no_skip |= option == NO_SKIP;
	options->load_modules |= option == LOAD_MODULES;
	options->suggest |= option == SUGGEST_KNOWN;
	options->bisect |= option == BISECT;
	if (option == BASELINE && options->baseline)
		return error_set(0, "--baseline may be given once; join the files with cat");
	if (option == BASELINE)
		options->baseline = optarg;
	if (option == REPRODUCER)
		options->reproducer = optarg;
	if (option == FAULT && parse_list(&options->fault_ids, optarg, NULL))
		return error_wrap("--fault");
	if (option == REQUIRE && parse_list(&options->required, optarg, NEED_NAMES))
		return error_wrap("--require");
	if (option == KNOWN_FAULTS)
		strings_add(&options->fault_files, optarg);
	if (option == LOG)
		options->log = optarg;
	if (option == ONLY && !list_has(LIST(SUBJECT_KERNEL, SUBJECT_PERF), optarg))
		return error_set(0, "--only takes kernel or perf, not '%s'", optarg);
	if (option == ONLY)
		options->only = optarg;
	if (option == 'j' && parse_number(optarg, 1, MAX_JOBS, &options->jobs))
		return error_wrap("-j");
	if (option == SHARD && parse_shard(pool, options, optarg))
		return error_wrap("--shard");
	return option == '?' ? error_set(0, "-h lists the options") : 0;
}

int options_parse(struct pool *pool, struct options *options, const char *self, int argc,
		  char **argv)
{
	int option;

	*options = (struct options){ .self = self, .jobs = default_jobs() };
	options->filters.pool = options->fault_files.pool = pool;
	options->fault_ids.pool = options->required.pool = pool;
	/* It also holds for a mistake in an option before it. */
	options->bisect = list_has((const char *const *)argv, "--bisect");
	pool_failure_status = options->bisect ? STATUS_CANNOT_TELL : STATUS_FAILED;
	/* getopt's own messages start with it. */
	argv[0] = pool_strdup(pool, self);
	while ((option = getopt_long(argc, argv, "lvj:h", long_options, NULL)) != -1) {
		if (print_information(self, option))
			return STATUS_PASSED;
		if (take_option(pool, options, option))
			return complain(options, STATUS_BAD_CALL);
	}
	strings_extend(&options->filters, (const char *const *)argv + optind);
	if (options->reproducer && !options->filters.count && !options->fault_ids.count) {
		error_set(0, "--reproducer needs --fault ID or a case");
		return complain(options, STATUS_BAD_CALL);
	}
	return time_limit(1) < 0 ? complain(options, STATUS_BAD_CALL) : STATUS_GO_ON;
}
