// SPDX-License-Identifier: GPL-2.0
/* Compares perf probe with the symbols and DWARF of any file. docs/probeaudit.md is the manual. */
#include <getopt.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/isolate.h"
#include "base/scratch.h"
#include "base/version.h"
#include "binary/enumerate.h"
#include "binary/readable.h"
#include "run/options.h"
#include "harness/tap.h"
#include "probeaudit/audit.h"
#include "probeaudit/decompress.h"
#include "probeaudit/queue.h"
#include "probe/tags.h"

#define MAX_JOBS 256
/* For fewer points, decompressing the DWARF costs more than it saves. */
#define DECOMPRESS_FROM 5

static const char usage[] =
	"usage: probeaudit [OPTION...] FILE [POINT...]\n"
	"Checks where perf probe would put probes in FILE: an executable, a library, a kernel\n"
	"module or a vmlinux. Prints TAP, one case a probe point, and where perf is wrong, the\n"
	"command that sets the right probes. Sets no probe and needs no root.\n"
	"\n"
	"  POINT        FUNC[@SRC][:LINE|+OFFSET|%return] or SRC:LINE; default: every function\n"
	"  GLOB         in place of a POINT: the functions that have such a name, demangled or not\n"
	"  --source SRC take only the functions that this source file declares\n"
	"  --exported   take only the functions in the dynamic symbol table\n"
	"  --lines      add the lines of each function\n"
	"  --sample N   check only N points, the same ones every time\n"
	"  --singly     ask about each point in a call of its own, with the DWARF as it is\n"
	"  -j N         run N perfs at a time; default: one a core\n"
	"  -h, --help   show this help\n"
	"  --version    show the version\n"
	"\n"
	"PERF names the perf under test. Exits with 1 if it is wrong anywhere, 0 if not, and 2\n"
	"for a bad call or a file that cannot be checked.\n";

struct request {
	const char *path, *source;
	struct strings points;
	unsigned long sample, jobs;
	bool exported, lines, singly, help, version;
};

static int read_request(struct request *request, int argc, char **argv)
{
	static const struct option options[] = {
		{ "exported", no_argument, NULL, 'e' },	    { "lines", no_argument, NULL, 'l' },
		{ "sample", required_argument, NULL, 's' }, { "singly", no_argument, NULL, '1' },
		{ "help", no_argument, NULL, 'h' },	    { "version", no_argument, NULL, 'V' },
		{ "source", required_argument, NULL, 'f' }, { 0 },
	};
	int option;

	while ((option = getopt_long(argc, argv, "j:h", options, NULL)) != -1) {
		if (option == '?')
			return error_set(0, "try 'probeaudit --help'");
		if (option == 's' && parse_number(optarg, 1, INT_MAX, &request->sample))
			return error_wrap("--sample");
		if (option == 'j' && parse_number(optarg, 1, MAX_JOBS, &request->jobs))
			return error_wrap("-j");
		if (option == 'f')
			request->source = optarg;
		request->exported |= option == 'e';
		request->lines |= option == 'l';
		request->singly |= option == '1';
		request->help |= option == 'h';
		request->version |= option == 'V';
	}
	if (request->help || request->version)
		return 0;
	if (optind == argc)
		return error_set(0, "no FILE given; try 'probeaudit --help'");
	request->path = argv[optind];
	strings_extend(&request->points, (const char *const *)argv + optind + 1);
	return 0;
}

static struct strings with_lines(struct pool *pool, struct object *object, struct strings points)
{
	struct strings all = { .pool = pool };

	for (size_t i = 0; i < points.count; i++) {
		const struct resolution *resolved = resolve(pool, object, points.items[i]);
		const bool whole = resolved && resolved->point.form == POINT_ENTRY &&
				   resolved->kind != CODE_PIECE_SYMBOL;
		const unsigned int last = whole ? function_last_line(resolved) : 0;

		strings_add(&all, points.items[i]);
		for (unsigned int line = 1; line <= last; line++)
			strings_add(&all, pool_printf(pool, "%s:%u", points.items[i], line));
	}
	return all;
}

static int add_functions(struct strings *points, struct object *object,
			 const struct request *request, const char *glob)
{
	const struct function_filter filter = { request->exported, glob, request->source };
	const struct strings found = enumerate_functions(points->pool, object, filter);

	strings_extend(points, found.items);
	return found.count ? 0 :
			     error_set(0, "%s names no function%s%s%s%s", request->path,
				       glob ? " like " : "", glob ?: "",
				       request->source ? " in " : "", request->source ?: "");
}

/* @word is a probe point, a function's name without escapes, or a glob. */
static int add_word(struct strings *points, struct object *object, const struct request *request,
		    const char *word)
{
	struct pool *pool = points->pool;
	const struct resolution *resolved;
	struct probe_point point;

	if (point_parse(pool, word, &point) && functions_named(pool, object, word, NULL).count)
		word = point_escape(pool, word);
	if (point_parse(pool, word, &point) && strpbrk(word, "*?["))
		return add_functions(points, object, request, word);
	if (strpbrk(word, "\r\n"))
		return error_set(0, "a line end follows '%.*s'; is it from a file with CRLF?",
				 (int)strcspn(word, "\r\n"), word);
	if (request->exported || request->source)
		return error_set(
			0, "--exported and --source choose the points, so give none with them");
	resolved = resolve(pool, object, word);
	if (!resolved)
		return -1;
	if (resolved->acceptance == MUST_REFUSE)
		fprintf(stderr, "probeaudit: %s is %s%s, so perf must refuse it\n", word,
			code_text(resolved->kind),
			object_instances(object)->nr_units ?
				"" :
				" as far as a file without DWARF shows");
	strings_add(points, word);
	return 0;
}

static int choose_points(struct pool *pool, struct object *object, struct request *request)
{
	const size_t sample = request->sample ?: SIZE_MAX;
	struct strings points = { .pool = pool };
	GElf_Shdr code;

	if (gelf_getshdr(object_section(object, ".text"), &code) && code.sh_type == SHT_NOBITS)
		return error_set(0, "%s is a debug file, without code; name its program",
				 request->path);
	if (dwarf_check_readable(object))
		return -1;
	if ((request->lines || request->source) && !object_instances(object)->nr_units)
		return error_set(0, "%s needs DWARF, and none was found for %s",
				 request->lines ? "--lines" : "--source", request->path);
	if (object->header.e_type == ET_REL && !object_module_name(object))
		return error_set(0, "%s is an object file, but no kernel module", request->path);
	for (size_t i = 0; i < request->points.count; i++)
		if (add_word(&points, object, request, request->points.items[i]))
			return -1;
	if (!points.count && add_functions(&points, object, request, NULL))
		return -1;
	sample_points(&points, sample);
	request->points = request->lines ? with_lines(pool, object, points) : points;
	sample_points(&request->points, sample);
	return 0;
}

/* A refusal shows nothing if perf refuses everything. */
static int try_control(const struct asker *asker)
{
	const char *point = control_point(asker->pool, asker->object);

	return point ? control_check(ask(asker, file_options(asker->pool, asker->object).items,
					 NULL, &point, 1)) :
		       0;
}

/*
 * On its first look for a name, perf copies the file to the build-id cache in its home. After that,
 * -D only reads there, and several perfs can share the home.
 */
static int fill_cache(const struct asker *asker)
{
	return ask(asker, file_options(asker->pool, asker->object).items, NULL,
		   LIST("probeaudit%return"), 1) ?
		       0 :
		       -1;
}

static int report(struct audit *audit, struct queue *queue, size_t count)
{
	const bool progress = isatty(STDERR_FILENO);

	for (size_t i = 0; i < count; i++) {
		const struct answer *answer;

		if (progress)
			fprintf(stderr, "%zu of %zu points, %zu wrong\r", i, count, audit->wrong);
		answer = queue_next(queue);
		if (progress)
			fputs("\033[K", stderr);
		if (interrupted())
			return error_set(0, "interrupted after %zu of %zu points", i, count);
		audit_report(audit, answer);
		if (tap_flush())
			return -1;
	}
	audit_summarise(audit);
	return audit->wrong ? STATUS_FAILED : STATUS_PASSED;
}

static int run(struct pool *pool, struct object *object, const struct request *request)
{
	const size_t count = request->points.count;
	const char *scratch = scratch_new(pool, false);
	const struct asker *asker =
		&(struct asker){ pool, object, scratch ? perf_new(pool, scratch) : NULL };
	const char *version = asker->perf ? perf_version(pool, asker->perf) : NULL;
	struct audit audit = { asker, .perf_version = version };
	struct pool *threads;
	struct queue *queue;
	bool decompressed;
	int status = -1;

	if (!version || try_control(asker) || (request->jobs > 1 && count > 1 && fill_cache(asker)))
		return -1;
	audit.causes = causes_new(asker, version);
	decompressed = !request->singly && count >= DECOMPRESS_FROM && decompress_dwarf(asker);
	/* They must end before anything that they use is freed. */
	threads = pool_new(NULL);
	queue = queue_start(threads, asker, audit.causes, &request->points, request->jobs,
			    request->singly ? 0 : sharing_for(object));
	if (queue) {
		tap_plan(stdout, count);
		tap_diagnose(stdout,
			     pool_printf(pool, "perf %s on %s%s", version, object->path,
					 decompressed ? ", with its DWARF decompressed" : ""));
		status = report(&audit, queue, count);
	}
	pool_free(threads);
	return status;
}

static int serve(struct pool *pool, int argc, char **argv)
{
	struct request request = { .points.pool = pool, .jobs = 1 };
	struct object *object;
	cpu_set_t cores;

	if (!sched_getaffinity(0, sizeof(cores), &cores))
		request.jobs = (unsigned long)CPU_COUNT(&cores);
	if (read_request(&request, argc, argv))
		return -1;
	if (request.version) {
		version_print("probeaudit");
		return tap_flush();
	}
	if (request.help) {
		fputs(usage, stdout);
		return tap_flush();
	}
	object = object_open(pool, request.path);
	if (!object || choose_points(pool, object, &request))
		return -1;
	/* As root, perf mounts tracefs and leaves it there. Where this fails, so does that. */
	if (!geteuid())
		isolate_mounts();
	interrupts_catch();
	object_lock();
	return run(pool, object, &request);
}

int main(int argc, char **argv)
{
	struct pool *pool = pool_new(NULL);
	const int status = serve(pool, argc, argv);

	if (status < 0)
		fprintf(stderr, "probeaudit: %s\n", error_text());
	pool_free(pool);
	interrupts_resume();
	return status < 0 ? STATUS_BAD_CALL : status;
}
