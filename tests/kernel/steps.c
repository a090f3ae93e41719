// SPDX-License-Identifier: GPL-2.0
#include "steps.h"

#include <string.h>

#include "base/file.h"
#include "kernel_features.h"
#include "placeholder.h"
#include "record/tracefs.h"
#include "trace_instance.h"

#define COMMAND_LABEL "\n  Command: "

struct script {
	struct test *t;
	const char *definitions, *group;
	const char *const *words;
	/* Those that it has used. */
	const struct trace_instance *instances[2];
	/* The group's definitions, if the last step has listed them. */
	const struct strings *listed;
	/* For messages. */
	const char *when;
};

const char *logged_refusal(struct test *t, const char *file, const char *line)
{
	const char *command = pool_printf(t->pool, COMMAND_LABEL "%.200s", line);

	/* The log keeps the last eight entries of the whole machine. */
	for (int tries = 0; tries < 20 && tracefs_try(file, line); tries++) {
		const char *log = file_read(t->pool, TRACEFS "/error_log", NULL) ?: "",
			   *found = NULL;

		for (const char *at = log; (at = strstr(at, command)); at++)
			found = at;
		while (found && found > log && found[-1] != '\n')
			found--;
		if (found && strstr(found, " ^\n"))
			return pool_strndup(t->pool, found,
					    (size_t)(strstr(found, " ^\n") - found) + strlen(" ^"));
	}
	return NULL;
}

static const char *expand(const struct script *s, const char *text)
{
	for (const char *const *word = s->words; word && *word; word += 2)
		text = fill_placeholder(s->t->pool, text, word[0], word[1]);
	return fill_placeholder(s->t->pool, text, "GROUP", s->group);
}

static const char *path_of(struct script *s, const char *file)
{
	const bool other = file && starts_with(file, "OTHER/");

	if (!file || *file == '/')
		return expand(s, file ?: s->definitions);
	if (!s->instances[other]) {
		s->instances[other] = test_instance(s->t, other);
		if (!s->instances[other])
			return NULL;
		instance_read(s->t->pool, s->instances[other]);
	}
	return pool_printf(s->t->pool, "%s/%s", s->instances[other]->path,
			   expand(s, other ? file + strlen("OTHER/") : file));
}

static bool expect_lines(const struct script *s, const char *key, const char *what,
			 const char *const *got, const char *const *expected)
{
	struct text is = { .pool = s->t->pool }, should = is;
	bool same = true, too_few = false;

	for (; (got && *got) || (expected && *expected);) {
		const char *line = got && *got ? squeeze(is.pool, *got++) : NULL;
		const char *glob = expected && *expected ? expand(s, *expected++) : NULL;

		too_few = !line && equal(key, "kernel.count");
		same &= line && glob && wildcard_match(glob, line);
		text_printf(&is, line ? "\n  %s" : "%s", line ?: "");
		text_printf(&should, glob ? "\n  %s" : "%s", glob ?: "");
	}
	return check_as(s->t, same, too_few ? "kernel.count too-few" : key,
			"%s, %s is wrong\nit is:%s\nand not:%s", s->when, what, text_string(&is),
			text_string(&should));
}

static bool expect_in_file(const struct script *s, const char *path, const struct step *step)
{
	const char *text = file_read(s->t->pool, path, NULL);
	const char *glob = expand(s, step->shows ?: step->lacks);
	const struct strings lines = split(s->t->pool, text ?: "", "\n");
	bool found = false;

	for (size_t i = 0; i < lines.count; i++)
		found |= wildcard_match(glob, squeeze(s->t->pool, lines.items[i]));
	return must(s->t, text) && check_as(s->t, found == !!step->shows, "kernel.listing",
					    "%s, %s has %s line '%s'\n%.999s", s->when,
					    base_name(path), found ? "a" : "no", glob, text);
}

static bool expect_caret(const struct script *s, const char *path, const char *line, size_t column)
{
	const char *entry = logged_refusal(s->t, path, line);

	return check_as(s->t,
			entry && strlen(strrchr(entry, '\n')) == strlen(COMMAND_LABEL "^") + column,
			"kernel.listing", "%s, error_log does not point to '%.20s'\n%s", s->when,
			line + column, entry ?: "it has no such entry");
}

static bool write_text(struct script *s, const char *path, const struct step *step)
{
	const char *marked = expand(s, step->text), *caret = strchr(marked, '^');
	const char *line = fill_placeholder(s->t->pool, marked, "^", "");
	const bool must_fail = caret || step->refused;
	const struct strings *before =
		must_fail ? s->listed ?: tracefs_list(s->t->pool, s->group) : NULL;
	const bool refused = !ends_with(path, "_events") ? file_append(path, line) :
			     must_fail			 ? tracefs_try(path, line) :
							   tracefs_define(path, line);

	s->when = pool_printf(s->t->pool, "after '%.100s'%s%s", step->text,
			      step->file ? " to " : "", step->file ?: "");
	if (!check_as(s->t, refused == must_fail,
		      refused ? "kernel.refused" :
				pool_printf(s->t->pool, "kernel.accepted%s%s", step->tag ? " " : "",
					    step->tag ?: ""),
		      "the kernel %s '%.100s'\n%s", refused ? "refuses" : "accepts", step->text,
		      refused ? error_text() : path))
		return false;
	if (caret)
		expect_caret(s, path, line, (size_t)(caret - marked));
	s->listed = NULL;
	if (!must_fail && !step->listing)
		return true;
	s->listed = tracefs_list(s->t->pool, s->group);
	return must(s->t, s->listed && (before || !must_fail)) &&
	       expect_lines(s, "kernel.listing", "the listing", s->listed->items,
			    before ? before->items : step->listing);
}

static bool take_step(struct script *s, const struct step *step)
{
	const char *path = path_of(s, step->file);
	bool ok = path && (step->call ? step->call(s->t, s->group) :
			   step->text ? write_text(s, path, step) :
					expect_in_file(s, path, step));

	if (step->call)
		s->listed = NULL;
	for (int i = 0; ok && i < 2; i++)
		if (s->instances[i])
			ok = expect_lines(s, "kernel.count", i ? "the other trace" : "the trace",
					  instance_read(s->t->pool, s->instances[i]).items,
					  i ? step->other_trace : step->trace);
	return ok;
}

void take_steps(struct test *t, const char *definitions, const struct step *steps,
		const char *const *words)
{
	static int number;
	struct script s = { .t = t,
			    .definitions = definitions,
			    .group = pool_printf(t->pool, "%s_s%d", t->group, number++),
			    .words = words,
			    .when = "at first" };

	for (const struct step *step = steps; step->text || step->file || step->call; step++)
		if (kernel_has(t, step->needs) && !take_step(&s, step))
			break;
	/* What cannot be deleted now goes with the batch's instances. */
	for (int i = 0; i < 2; i++)
		if (s.instances[i])
			file_append(path_of(&s, i ? "OTHER/events/enable" : "events/enable"), "0");
	tracefs_delete(s.group);
}
