// SPDX-License-Identifier: GPL-2.0
#include "run/reproducer.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "harness/builds.h"
#include "harness/tap.h"
#include "run/verdict.h"

#define WRITE_SECONDS 60

struct choice {
	const struct planned *c;
	const struct finding *finding;
	int merit;
};

int reproducer_check(struct pool *pool, const char *dir)
{
	DIR *stream = opendir(dir);
	unsigned int entries = 0;

	if (!stream && errno == ENOENT && file_exists(dir_name(pool, dir)))
		return 0;
	if (!stream)
		return error_set(errno, "--reproducer: cannot use %s", dir);
	for (const struct dirent *entry; (entry = readdir(stream));)
		entries += !list_has(LIST(".", ".."), entry->d_name);
	closedir(stream);
	return entries ? error_set(0, "--reproducer: %s is not empty", dir) : 0;
}

/* A failure before what is excused; then one with a recipe; then one that is all our own files. */
static int merit_of(const struct finding *finding)
{
	const char *recipe = text_string(&finding->recipe);

	return 1 + 8 * finding->fails + 4 * (*recipe != '\0') + 2 * !strstr(recipe, " /") +
	       !strstr(recipe, "-lto/");
}

static struct choice choose(const struct plan *plan, const struct rules *rules)
{
	struct choice best = { 0 };

	for (const struct planned *c = plan->cases; c < plan->cases + plan->count; c++)
		for (const struct finding *f = c->findings; f < c->findings + c->nr_findings; f++)
			if ((f->wanted || !rules->wanted.count) && merit_of(f) > best.merit)
				best = (struct choice){ c, f, merit_of(f) };
	return best;
}

static const char *report_of(struct pool *pool, struct choice choice, const struct rules *rules)
{
	const struct finding *finding = choice.finding;
	const struct fault *fault = finding->fault;
	struct text text = { .pool = pool };

	text_printf(&text, "Symptom: %s\n", fault ? fault->symptom : finding->line);
	if (fault && fault->right)
		text_printf(&text, "Expected: %s\n", fault->right);
	if (fault && fault->upstream)
		text_printf(&text, "Upstream: %s\n", fault->upstream);
	text_printf(&text, "\nGot, in the case %s:\n\n%s\n%s\n", choice.c->name, finding->line,
		    text_string(&finding->evidence));
	text_printf(&text, "Versions: %s\n", platform_text(pool, &rules->platform));
	text_printf(&text, "perf's unwinders, default first: %s\n",
		    shell_words(pool, rules->perf->unwinders.items ?: LIST("none")));
	text_printf(&text, "perf's sources of lines, default first: %s\n",
		    shell_words(pool, rules->perf->line_sources.items));
	text_printf(
		&text, "\n%s",
		"To see it, run `PERF=/path/to/perf ./run.sh`, as root if it asks for that. It builds\n"
		"what is in src/, prints perf's answer beside the right one, and exits with 1 while the\n"
		"fault is there. It leaves nothing behind.\n");
	return text_string(&text);
}

int reproducer_write(struct pool *pool, const struct plan *plan, const struct rules *rules)
{
	const char *dir = rules->options->reproducer;
	const struct choice choice = choose(plan, rules);
	const char *script = suite_file(pool, "fixtures/reproducer/write.sh");

	if (!choice.finding)
		return error_set(0, "no reproducer is written: the cases that ran found nothing");
	if (!choice.finding->recipe.len)
		return error_set(0, "no reproducer can be written for '%s' in %s",
				 choice.finding->key, choice.c->name);
	if (reproducer_check(pool, dir))
		return -1;
	if (mkdir(dir, 0777) && errno != EEXIST)
		return error_set(errno, "cannot make %s", dir);
	if (file_append(pool_printf(pool, "%s/report.txt", dir), report_of(pool, choice, rules)) ||
	    file_append(pool_printf(pool, "%s/recipe", dir), choice.finding->recipe.data) ||
	    outcome_check(child_run(pool, &(struct command){ .argv = LIST("sh", script,
									  real_path(pool, dir)),
							     .seconds = WRITE_SECONDS }),
			  "writing the reproducer"))
		return -1;
	tap_comment(stderr, pool_printf(pool, "a reproducer for %s is in %s", choice.c->name, dir));
	return 0;
}
