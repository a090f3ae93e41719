// SPDX-License-Identifier: GPL-2.0
/* libFuzzer's entry to the parsers that we wrote. FUZZ_TARGET picks one. */
#include <stdlib.h>
#include <string.h>

#include "frames/pattern.h"
#include "harness/baseline.h"
#include "harness/faults.h"
#include "perf/transcript.h"
#include "record/decode.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void fuzz_transcript(struct pool *pool, const char *text)
{
	struct transcript transcript = { .lines = lines_from(pool, "input", text) };
	const struct expected_frames *pattern =
		pattern_parse(pool, LIST("*a@*", "b*?", "*@p*"), false);
	struct sample sample;

	while (transcript.lines && transcript_next(&transcript, pool, &sample) > 0)
		if (!pattern_match(pattern, &sample.chain))
			pattern_diff(pool, pattern, &sample.chain, "input");
}

/* A line is a frame of the pattern, or after an empty line a symbol of the chain. */
static void fuzz_pattern(struct pool *pool, char *text)
{
	char *rest = strstr(text, "\n\n");
	const struct strings symbols = split(pool, rest ? rest : "", "\n");
	const struct expected_frames *pattern;
	struct chain chain = { 0 };

	if (rest)
		*rest = '\0';
	pattern = pattern_parse(pool, split(pool, text, "\n").items, symbols.count % 2);
	for (size_t i = 0; i < symbols.count; i++)
		*PUSH(pool, chain.frames, chain.count) =
			(struct frame){ .symbol = symbols.items[i], .object = "/bin/p" };
	if (pattern && !pattern_match(pattern, &chain))
		pattern_diff(pool, pattern, &chain, "input");
}

static void fuzz_faults(struct pool *pool, const char *text)
{
	const struct platform platform = { .perf = "6.1.187",
					   .kernel = "6.12.0-rc1",
					   .arch = "x86_64" };
	struct lines *lines = lines_from(pool, "input", text);
	struct faults faults = { .pool = pool };

	if (lines && !faults_read(&faults, lines))
		faults_find(&faults, &platform, "a.b", "perf.crashed", "lost");
}

/* Copying what the record points to shows whether it all lies inside. */
static void fuzz_ring(struct pool *pool, const uint8_t *data, size_t size)
{
	const size_t nr_registers = size / sizeof(uint64_t) % 3;
	struct record record;

	if (record_decode(pool_copy(pool, data, size), size, nr_registers, &record))
		return;
	if (record.kind == RECORD_MMAP)
		pool_strdup(pool, record.mmap.path);
	if (record.kind != RECORD_SAMPLE)
		return;
	pool_copy(pool, record.sample.chain, record.sample.chain_len * sizeof(uint64_t));
	pool_copy(pool, record.sample.stack.own, record.sample.stack.size);
	if (record.sample.registers)
		pool_copy(pool, record.sample.registers, nr_registers * sizeof(uint64_t));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *target = getenv("FUZZ_TARGET");
	struct pool *pool = pool_new(NULL);
	char *text = pool_strndup(pool, (const char *)data, size);

	if (equal(target, "transcript"))
		fuzz_transcript(pool, text);
	else if (equal(target, "pattern"))
		fuzz_pattern(pool, text);
	else if (equal(target, "faults"))
		fuzz_faults(pool, text);
	else if (equal(target, "baseline"))
		baseline_read(pool, lines_from(pool, "input", text));
	else if (equal(target, "ring"))
		fuzz_ring(pool, data, size);
	else
		abort();
	pool_free(pool);
	return 0;
}
