// SPDX-License-Identifier: GPL-2.0
/* Which of perf's messages fail a case although perf exited with status 0. */
#include "probetest.h"

static const char *const sanitizer_reports[] = {
	"util/machine.c:2345:7: runtime error: load of misaligned address",
	"==77==ERROR: AddressSanitizer: heap-use-after-free on address 0x602000000010",
	"==77==WARNING: MemorySanitizer: use-of-uninitialized-value",
	NULL,
};

static const char *const bugs[] = {
	"Internal error: kernel dso with non kernel map",
	"assertion failed at util/bpf-event.c:100",
	"This program has a bug at util/probe-event.c:1500.",
	"free(): invalid pointer",
	NULL,
};

static const char *const errors[] = {
	"Error: failed to process sample: kernel buffer is corrupt",
	"Error: bad size, ignoring 12 samples",
	"  Error: Failed to add events.",
	"Note: a notice\nfailed to write perf data, error: No space left on device",
	"0x1d8 [0x60]: failed to process type: 9 [Bad address]",
	"Can't parse sample, err = -14",
	"problem processing 9 event, skipping it.",
	"write failure on standard output: No space left on device",
	NULL,
};

static const char *const notices[] = {
	"",
	"Note: reading the configuration took a while",
	"[ perf record: Captured and wrote 0.012 MB perf.data (3 samples) ]",
	"Warning: The probe function (memcpy) is a GNU indirect function.",
	"WARNING: Kernel address maps (/proc/{kallsyms,modules}) are restricted,",
	"Couldn't synthesize bpf events.",
	"Failed to open /tmp/perf-77.map, continuing without symbols",
	"Failed to open /proc/schedstat",
	"Failed to read max nodes, using default of 4096",
	"Error registering Python script extension: disabling it",
	"addr2line: DWARF error: could not find variable specification at offset 0x2f",
	"  probe_error:fatal_error (on fatal_error in /tmp/error)",
	NULL,
};

static void expect(struct test *t, const char *const *texts, int status, const char *kind)
{
	for (; *texts; texts++) {
		const struct outcome outcome = {
			.out = "", .err = *texts, .how = "exited", .status = status
		};
		const char *got = perf_defect(&outcome, "perf");

		check(t, equal(got, kind), "with status %d, '%s' is %s", status, *texts,
		      got ?: "harmless");
	}
}

static void sanitizer(struct test *t)
{
	expect(t, sanitizer_reports, 0, "perf.sanitizer");
	expect(t, sanitizer_reports, 1, "perf.sanitizer");
}

/* With another status it is a refusal, which the case checks. */
static void error(struct test *t)
{
	expect(t, errors, 0, "perf.unreported");
	expect(t, bugs, 0, "perf.unreported");
	expect(t, bugs, 1, "perf.crashed");
	expect(t, errors, 1, NULL);
	expect(t, LIST("Internal error: \"f<int>\" is an invalid event name."), 1, NULL);
}

static void notice(struct test *t)
{
	expect(t, notices, 0, NULL);
}

const struct test_case cases[] = {
	{ "sanitizer", .run = sanitizer },
	{ "error", .run = error },
	{ "notice", .run = notice },
	{},
};
