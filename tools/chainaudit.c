// SPDX-License-Identifier: GPL-2.0
/*
 * Compares perf's backtraces of any program with the true ones. docs/chainaudit.md is the manual.
 */
#include <getopt.h>
#include <string.h>

#include "base/clock.h"
#include "base/version.h"
#include "binary/enumerate.h"
#include "chainaudit/report.h"
#include "harness/tap.h"
#include "record/entries.h"
#include "record/live.h"

#define TRY_HELP "try 'chainaudit --help'"
#define NAMES_IN_A_NOTE 8

static const char usage[] =
	"usage: chainaudit [OPTION...] FILE:FUNC -- COMMAND...\n"
	"Probes FUNC, runs COMMAND once, and compares each backtrace that perf gives with the true\n"
	"one of the same hit. Prints TAP, one result a call path, and then each cause with its\n"
	"remedy. COMMAND prints to standard error. Needs root.\n"
	"\n"
	"  FUNC               FUNC[@SRC][:LINE|+OFFSET], SRC:LINE or a glob, as for probeaudit\n"
	"  --call-graph MODE  for perf record: fp, or dwarf[,SIZE]; default: dwarf\n"
	"  --max-stack N      for perf script: show up to N frames\n"
	"  --no-inline        for perf script: leave out inlined frames\n"
	"  --lines            check each frame's source line too\n"
	"  --whole            fail if a chain is short for any reason\n"
	"  --print            show the true chains\n"
	"  -h, --help         show this help\n"
	"  --version          show the version\n"
	"\n"
	"PERF names the perf under test. Exits with 0 if perf gave all that the mode can give, 1 if\n"
	"perf or the kernel is wrong, and 2 if it cannot tell, for no hit, or for a bad call.\n";

static int read_call_graph(struct request *request, const char *mode)
{
	unsigned long size = USUAL_DUMP;

	request->call_graph = mode;
	if (equal(mode, "fp"))
		size = 0;
	else if (!equal(mode, "dwarf") && !starts_with(mode, "dwarf,"))
		return error_set(0, "--call-graph takes fp or dwarf[,SIZE], not '%s'", mode);
	else if (!equal(mode, "dwarf") &&
		 parse_number(mode + strlen("dwarf,"), 1, LARGEST_DUMP, &size))
		return error_wrap("the SIZE of --call-graph");
	/* perf rounds it up to whole words. */
	request->dump_size = (uint32_t)(size + 7) / 8 * 8;
	return 0;
}

/* Returns 1 if it has answered the call by itself. */
static int read_request(struct request *request, int argc, char **argv)
{
	static const struct option options[] = {
		{ "call-graph", required_argument, NULL, 'g' },
		{ "max-stack", required_argument, NULL, 'm' },
		{ "no-inline", no_argument, NULL, 'n' },
		{ "lines", no_argument, NULL, 'l' },
		{ "whole", no_argument, NULL, 'w' },
		{ "print", no_argument, NULL, 'p' },
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'V' },
		{ 0 },
	};
	unsigned long depth = 0;
	int option;

	read_call_graph(request, "dwarf");
	/* The leading "-" makes getopt hand over FILE:FUNC in its turn, and stop only at "--". */
	while ((option = getopt_long(argc, argv, "-h", options, NULL)) != -1) {
		if (option == 'h')
			fputs(usage, stdout);
		if (option == 'V')
			version_print("chainaudit");
		if (option == 'h' || option == 'V')
			return 1;
		if (option == '?')
			return error_set(0, TRY_HELP);
		if (option == 'g' && read_call_graph(request, optarg))
			return -1;
		if (option == 'm' && parse_number(optarg, 1, CHAIN_LIMIT, &depth))
			return error_wrap("--max-stack");
		if (option == 1 && request->point)
			return error_set(0, "put -- between FILE:FUNC and the command");
		if (option == 1)
			request->point = optarg;
		request->no_inline |= option == 'n';
		request->lines |= option == 'l';
		request->whole |= option == 'w';
		request->print |= option == 'p';
	}
	request->max_stack = (uint16_t)depth;
	request->command = (const char *const *)argv + optind;
	if (!request->point || !*request->command)
		return error_set(0, "no %s given; " TRY_HELP,
				 request->point ? "COMMAND" : "FILE:FUNC");
	return time_limit(1) < 0 ? -1 : 0;
}

static int add_locations(struct pool *pool, struct sites *sites, struct object *object,
			 const char *point)
{
	const struct resolution *resolved = resolve(pool, object, point);

	if (!resolved)
		return -1;
	/* The kernel would put its breakpoint anywhere, and so change the instruction. */
	if (resolved->point.form == POINT_OFFSET && resolved->point.number &&
	    resolved->acceptance == MAY_REFUSE)
		return error_set(
			0,
			"%s does not show that an instruction starts at %s in each copy of the function, and a probe inside one would damage the program; give a line, or an offset where a line or a row of the CFI starts",
			object->path, point);
	for (const struct location *at = resolved->locations;
	     at < resolved->locations + resolved->count; at++)
		if (at->count && (at->required || resolved->acceptance == MAY_REFUSE) &&
		    entries_add(pool, sites, object, *at->addresses))
			return -1;
	return sites->count ? 0 : error_set(0, "%s has no code at %s", object->path, point);
}

/* No hit there could be judged. The C runtime has such functions in every file. */
static void drop_without_cfi(struct sites *sites, struct object *object, struct strings *notes)
{
	struct pool *pool = notes->pool;
	struct text names = { .pool = pool };
	size_t kept = 0;

	for (size_t i = 0; i < sites->count; i++) {
		struct cfi_row row;
		uint64_t address;

		if (object_address_of(object, sites->items[i].offset, &address) ||
		    cfi_row_at(object, address, &row))
			sites->items[kept++] = sites->items[i];
		else if (i - kept < NAMES_IN_A_NOTE)
			text_printf(&names, " %s", address_text(pool, object, address));
	}
	if (kept < sites->count)
		strings_add(notes,
			    pool_printf(pool, "the glob leaves out %s without CFI:%s%s",
					counted(pool, sites->count - kept, "function"), names.data,
					sites->count - kept > NAMES_IN_A_NOTE ? " ..." : ""));
	sites->count = kept;
}

static int add_glob(struct pool *pool, struct sites *sites, struct object *object, const char *glob,
		    struct strings *notes)
{
	const struct strings names =
		enumerate_functions(pool, object, (struct function_filter){ .glob = glob });

	/* Some of them cannot be probed, such as an IFUNC. */
	for (size_t i = 0; i < names.count; i++)
		entries_find(pool, sites, object, names.items[i], true);
	drop_without_cfi(sites, object, notes);
	return sites->count ? 0 :
			      error_set(0, "%s has no function like %s%s", object->path, glob,
					notes->count ? " that has CFI" : "");
}

static int find_sites(struct pool *pool, struct sites *sites, struct object *object,
		      const char *name, struct strings *notes)
{
	struct probe_point point;

	if (object->header.e_type == ET_REL || object_is_kernel(object))
		return error_set(0, "%s is neither a program nor a library", object->path);
	if (functions_named(pool, object, name, NULL).count)
		return entries_find(pool, sites, object, name, true);
	if (point_parse(pool, name, &point))
		return strpbrk(name, "*?[") ? add_glob(pool, sites, object, name, notes) : -1;
	if (point.form == POINT_RETURN)
		return error_set(0, "a return probe changes the stack; probe the function's entry");
	return point.form == POINT_ENTRY ? entries_find(pool, sites, object, name, true) :
					   add_locations(pool, sites, object, name);
}

static int run(struct pool *pool, int argc, char **argv)
{
	struct objects objects = { .pool = pool };
	struct request request = { 0 };
	struct sites sites = { 0 };
	struct strings notes = { .pool = pool };
	struct audit *audit;
	struct object *object;
	const char *name;
	int status = read_request(&request, argc, argv);

	if (status)
		return status < 0 ? -1 : tap_flush();
	object = entries_file(&objects, "the probe", request.point, &name);
	if (!object || find_sites(pool, &sites, object, name, &notes))
		return -1;
	audit = session_run(pool, &request, &objects, object, &sites);
	if (!audit)
		return -1;
	strings_extend(&audit->notes, notes.items);
	status = report(&request, audit);
	return tap_flush() ?: status;
}

int main(int argc, char **argv)
{
	struct pool *pool = pool_new(NULL);
	const int status = run(pool, argc, argv);

	if (status < 0)
		fprintf(stderr, "chainaudit: %s\n", error_text());
	pool_free(pool);
	return status < 0 ? CANNOT_TELL : status;
}
