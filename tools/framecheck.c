// SPDX-License-Identifier: GPL-2.0
/* Checks backtraces against a pattern: perf's text, or a recording of our own. */
#include <getopt.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/version.h"
#include "binary/readable.h"
#include "frames/pattern.h"
#include "harness/tap.h"
#include "perf/transcript.h"
#include "record/entries.h"
#include "record/recorder.h"
#include "record/tracefs.h"

#define MAX_SHOWN 5

enum {
	MATCHED,
	MISMATCHED,
	BAD_CALL
};

static const char help[] =
	"usage: framecheck [--exact] [-i FILE] FRAME...\n"
	"       framecheck [--exact] --probe FILE:FUNC [--unwind fp|dwarf] FRAME... -- COMMAND...\n"
	"\n"
	"Checks every sample in the text of perf script or perf trace (by default, standard input),\n"
	"or every hit of a probe on FUNC while COMMAND runs. Prints TAP.\n"
	"\n"
	"A FRAME is SYMBOL or SYMBOL@OBJECT, innermost first. * is the only wildcard, OBJECT is a\n"
	"base name, and a last ? makes the frame optional. The first is the top of the chain; the\n"
	"rest follow in order, with --exact without any between.\n"
	"\n"
	"Exit status: 0 if there are samples and all match, 1 if not, 2 for a bad call or input.\n";

struct request {
	const char *input, *probe, *unwind;
	const struct expected_frames *pattern;
	const char *const *command;
	bool help, version;
};

struct tally {
	const struct expected_frames *pattern;
	bool dwarf;
	size_t samples, mismatches;
	/* Of the mismatches, those in which our unwind stopped early. */
	size_t incomplete;
	/* Something other than a mismatch has gone wrong. */
	bool spoiled;
	/* Why some DWARF could not be read, each reason once. */
	struct strings unreadable;
	struct text report;
};

static int read_request(struct pool *pool, struct request *request, int argc, char **argv)
{
	static const struct option options[] = {
		{ "exact", no_argument, NULL, 'e' },
		{ "input", required_argument, NULL, 'i' },
		{ "probe", required_argument, NULL, 'p' },
		{ "unwind", required_argument, NULL, 'u' },
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'V' },
		{ 0 },
	};
	struct strings frames = { .pool = pool };
	bool exact = false;
	int option;

	/* The leading "-" makes getopt hand over each frame in turn, and stop only at "--". */
	while ((option = getopt_long(argc, argv, "-i:h", options, NULL)) != -1) {
		const char **value = option == 'i' ? &request->input :
				     option == 'p' ? &request->probe :
				     option == 'u' ? &request->unwind :
						     NULL;

		if (option == '?')
			return error_set(0, "-h shows the usage");
		if (value && *value)
			return error_set(0, "-i, --probe and --unwind may each be given once");
		if (value)
			*value = optarg;
		if (option == 1)
			strings_add(&frames, optarg);
		exact |= option == 'e';
		request->help |= option == 'h';
		request->version |= option == 'V';
	}
	request->command = (const char *const *)argv + optind;
	if (request->help || request->version)
		return 0;
	if (request->probe && request->input)
		return error_set(0, "-i and --probe exclude each other");
	if (request->probe && !*request->command)
		return error_set(0, "--probe needs -- and a command after the frames");
	if (!request->probe && (request->unwind || (*request->command && frames.count)))
		return error_set(0, "%s needs --probe", request->unwind ? "--unwind" : "a command");
	if (request->unwind && !equal(request->unwind, "fp") && !equal(request->unwind, "dwarf"))
		return error_set(0, "--unwind takes fp or dwarf, not '%s'", request->unwind);
	if (!request->probe)
		strings_extend(&frames, request->command);
	request->pattern = pattern_parse(pool, frames.items, exact);
	return request->pattern ? 0 : -1;
}

static bool compare(struct pool *pool, struct tally *tally, const struct chain *chain,
		    const char *source, const char *kind, unsigned long where)
{
	tally->samples++;
	if (pattern_match(tally->pattern, chain))
		return true;
	if (++tally->mismatches <= MAX_SHOWN)
		text_printf(&tally->report, "sample %zu (%s %lu): %s", tally->samples, kind, where,
			    pattern_diff(pool, tally->pattern, chain, source));
	return false;
}

static int check_text(struct pool *pool, const struct request *request, struct tally *tally)
{
	struct transcript transcript = { .lines = lines_open(pool, request->input ?: "-") };
	int ret = transcript.lines ? 1 : -1;

	while (ret > 0) {
		struct pool *one = pool_new(NULL);
		struct sample sample;

		ret = transcript_next(&transcript, one, &sample);
		if (ret > 0 && transcript.nameless && !pattern_match(tally->pattern, &sample.chain))
			ret = error_set(0,
					"%s:%lu: these frames have no names; print the field sym",
					transcript.lines->name, transcript.sample_line);
		if (ret > 0)
			compare(one, tally, &sample.chain, "perf", "line", transcript.sample_line);
		pool_free(one);
	}
	if (transcript.stray_count)
		text_printf(&tally->report,
			    "skipped %lu line%s outside the samples, starting at line %lu\n",
			    transcript.stray_count, transcript.stray_count == 1 ? "" : "s",
			    transcript.stray_line);
	tally->spoiled = transcript.loss_line;
	if (tally->spoiled)
		text_printf(&tally->report,
			    "line %lu: perf lost samples, which cannot be checked\n",
			    transcript.loss_line);
	return ret;
}

static const struct probe *set_probe(struct objects *objects, const char *point, bool inlined)
{
	struct pool *pool = objects->pool;
	const char *name, *group;
	const struct probe *probe;
	struct sites sites = { 0 };
	struct object *object = entries_file(objects, "--probe", point, &name);

	if (!object || entries_find(pool, &sites, object, name, inlined))
		return NULL;
	interrupts_catch();
	group = tracefs_claim(pool);
	if (!group) {
		error_wrap("--probe needs root and a kernel with uprobes");
		return NULL;
	}
	probe = probe_add(pool, group, "framecheck", &sites, false);
	return probe && !entries_check(object, &sites, probe) ? probe : NULL;
}

static void note_unreadable_dwarf(struct tally *tally)
{
	if (!list_has(tally->unreadable.items, error_text()))
		strings_add(&tally->unreadable, pool_strdup(tally->unreadable.pool, error_text()));
}

static void check_hit(struct pool *pool, const struct hit *hit, void *context)
{
	struct tally *tally = context;
	const struct stack *stack = tally->dwarf ? &hit->dwarf : &hit->fp;
	const struct chain chain = stack_symbolise(pool, stack, tally->dwarf);

	if (compare(pool, tally, &chain, "recorded", "thread", (unsigned long)hit->tid))
		return;
	if (tally->dwarf && stack_check_dwarf(stack))
		note_unreadable_dwarf(tally);
	if (stack->end == STACK_WHOLE)
		return;
	tally->incomplete++;
	if (tally->mismatches <= MAX_SHOWN)
		text_printf(&tally->report, "our unwind stopped at the last frame: %s\n",
			    stack_end_text(stack->end));
}

static int check_command(struct pool *pool, const struct request *request, struct tally *tally)
{
	struct objects objects = { .pool = pool };
	const bool dwarf = !equal(request->unwind, "fp");
	const struct probe *const probes[] = { set_probe(&objects, request->probe, dwarf), NULL };
	const struct record_options options = {
		.probes = probes,
		.command = { .argv = request->command, .foreground = true },
		.dwarf = dwarf,
		.on_hit = check_hit,
		.context = tally,
	};
	const struct recording *recording;

	tally->dwarf = dwarf;
	recording = *probes ? record(pool, &objects, &options) : NULL;
	if (!recording)
		return -1;
	if (dwarf_check_read(objects.opened[0].object))
		note_unreadable_dwarf(tally);
	for (size_t i = 0; i < tally->unreadable.count; i++)
		text_printf(&tally->report, "%s; so its inlined functions may be missing\n",
			    tally->unreadable.items[i]);
	if (tally->incomplete)
		text_printf(
			&tally->report,
			"%zu of the mismatches may be due to our unwind; --unwind fp may get further\n",
			tally->incomplete);
	if (!recording->fired && !entries_can_check(objects.opened[0].object))
		text_printf(
			&tally->report,
			"the kernel does not tell us whether it took a probe in a 32-bit file\n");
	tally->spoiled = recording_check(recording);
	if (tally->spoiled)
		text_printf(&tally->report, "%s\n", error_text());
	for (size_t i = 0; i < recording->unreadable.count; i++)
		text_printf(&tally->report, "%s\n", recording->unreadable.items[i]);
	if (recording->outcome->status)
		text_printf(&tally->report, "the command %s\n", recording->outcome->how);
	return interrupted() ? error_set(0, "interrupted") : 0;
}

static int run(struct pool *pool, int argc, char **argv)
{
	struct tally tally = { .unreadable.pool = pool, .report.pool = pool };
	struct request request = { 0 };
	bool ok;

	if (read_request(pool, &request, argc, argv))
		return BAD_CALL;
	if (request.version) {
		version_print("framecheck");
		return MATCHED;
	}
	if (request.help) {
		fputs(help, stdout);
		return MATCHED;
	}
	tally.pattern = request.pattern;
	if ((request.probe ? check_command : check_text)(pool, &request, &tally))
		return BAD_CALL;
	if (tally.samples)
		text_printf(&tally.report, "%zu of %zu samples match\n",
			    tally.samples - tally.mismatches, tally.samples);
	else
		text_printf(&tally.report, "there is no sample\n");
	ok = tally.samples && !tally.mismatches && !tally.spoiled;
	tap_plan(stdout, 1);
	tap_diagnose(stdout, tally.report.data);
	tap_result(stdout, 1, ok, "framecheck", NULL, NULL);
	if (tap_flush())
		return BAD_CALL;
	return ok ? MATCHED : MISMATCHED;
}

int main(int argc, char **argv)
{
	struct pool *pool = pool_new(NULL);
	const int status = run(pool, argc, argv);

	if (status == BAD_CALL)
		fprintf(stderr, "framecheck: %s\n", error_text());
	pool_free(pool);
	interrupts_resume();
	return status;
}
