// SPDX-License-Identifier: GPL-2.0
/* Child processes, wildcards, versions and private mounts. */
#include <fnmatch.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/isolate.h"
#include "base/version.h"
#include "command/command.h"
#include "run/program.h"

static void ends_as(struct test *t, const char *script, double seconds, int status, const char *how)
{
	const struct command command = { .argv = LIST("sh", "-c", script), .seconds = seconds };
	const struct outcome *outcome = child_run(t->pool, &command);

	if (must(t, outcome))
		check(t, outcome->status == status && starts_with(outcome->how, how), "'%s' %s",
		      script, outcome->how);
}

static void children_end(struct test *t)
{
	ends_as(t, "exit 3", 0, 3, "exited with status 3");
	ends_as(t, "kill -SEGV $$", 0, -1, "was killed by SIGSEGV");
	ends_as(t, "sleep 100", 0.05, -1, "timed out");
	ends_as(t, "exec >&- 2>&-; sleep 100", 0.05, -1, "timed out");
	ends_as(t, "sleep 100 & exit 0", 0, 0, "exited");
	ends_as(t, "yes", 0, -1, "printed more than");
	check(t, !child_run(t->pool, &(struct command){ .argv = LIST("/no/such") }), "it ran");
}

static void children_get_text(struct test *t)
{
	const char *script =
		"printf '%s|' \"$1\" \"$A\" \"${HOME-none}\" \"$PWD\"; cat; echo e >&2";
	const struct command command = { .argv = LIST("sh", "-c", script, "-", "a b;$x'"),
					 .env = LIST("A=1 2", "HOME"),
					 .dir = "/" };
	const struct outcome *outcome = child_run(t->pool, &command);

	if (must(t, outcome))
		check(t, equal(outcome->out, "a b;$x'|1 2|none|/|") && equal(outcome->err, "e\n"),
		      "it printed %s and %s", outcome->out, outcome->err);
	check(t, equal(shell_words(t->pool, LIST("a", "", "it's")), "a '' 'it'\\''s'"),
	      "bad quotes");
}

static void wildcards_agree_with_fnmatch(struct test *t)
{
	unsigned int seed = 1;

	for (int round = 0; round < 50000; round++) {
		char pattern[8] = "", string[8] = "";

		for (int i = rand_r(&seed) % 8; i--;)
			pattern[i] = "ab*"[rand_r(&seed) % 3];
		for (int i = rand_r(&seed) % 8; i--;)
			string[i] = "ab*"[rand_r(&seed) % 3];
		if (!check(t, wildcard_match(pattern, string) == !fnmatch(pattern, string, 0),
			   "'%s' on '%s'", pattern, string))
			return;
	}
}

static void finds_stable_version(struct test *t)
{
	/* uname -r, uname -v, /proc/version_signature, and the answer. */
	static const char *const kernels[][4] = {
		{ "6.1.0-59-amd64", "#1 SMP Debian 6.1.187-1 (2026-09-01)", NULL, "6.1.187" },
		{ "6.8.0-31-generic", "#31-Ubuntu SMP", "Ubuntu 6.8.0-31.31-generic 6.8.1\n",
		  "6.8.1" },
		{ "6.1.0-mine", "#1 SMP Debian 6.12.9-1", NULL, "6.1.0-mine" },
		{ "6.12.9+deb13-amd64", "#1 SMP Debian 6.12.9-1", NULL, "6.12.9+deb13-amd64" },
		{ "7.3.0-rc3", "#1 SMP", "", "7.3.0-rc3" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(kernels); i++) {
		const char *const *k = kernels[i];
		const char *found = version_of_kernel(t->pool, k[0], k[1], k[2]);

		check(t, equal(found, k[3]), "%s counts as %s", k[0], found);
	}
}

/* As when /usr/lib/debug does not exist. */
static void binds_to_missing_folder(struct test *t)
{
	const char *at = pool_printf(t->pool, "%s/lib/debug", t->scratch);
	const char *script =
		"cd \"$1\" && mkdir -p lib/sub from && echo f >lib/sub/f && echo g >lib/g &&"
		"ln -s g lib/link && echo d >from/d";
	const struct outcome *seen;

	if (!run_program(t, LIST("sh", "-c", script, "-", t->scratch)))
		return;
	if (isolate_mounts()) {
		skip(t, "needs a private mount namespace", "run with sudo");
		return;
	}
	if (!must(t, !isolate_bind(pool_printf(t->pool, "%s/from", t->scratch), at)))
		return;
	seen = run_program(
		t, LIST("sh", "-c", "cd \"$1\"/lib && cat sub/f g link debug/d", "-", t->scratch));
	check(t, seen && equal(seen->out, "f\ng\ng\nd\n"), "the likeness is not whole");
}

static void define(struct suite *suite)
{
	add_case(suite, (struct test_case){ .run = children_end }, "children-end");
	add_case(suite, (struct test_case){ .run = children_get_text }, "children-get-text");
	add_case(suite, (struct test_case){ .run = wildcards_agree_with_fnmatch }, "wildcards");
	add_case(suite, (struct test_case){ .run = finds_stable_version }, "stable-version");
	add_case(suite, (struct test_case){ .run = binds_to_missing_folder }, "bind");
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "base", define);
}
