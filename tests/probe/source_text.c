// SPDX-License-Identifier: GPL-2.0
#include "source_text.h"

#include <string.h>

const char *write_source(struct test *t, const char *folder, const char *name, int lines)
{
	const char *path = pool_printf(t->pool, "%s/%s", folder, name);
	struct text text = { .pool = t->pool };

	for (int line = 1; line <= lines; line++)
		text_printf(&text, "\tline %d %%s%*s in %s\n", line, line % 3 ? 0 : 600, "", path);
	test_write(t, path, text.data);
	return path;
}

static void check_offer(const struct probe_session *s, const char *range, const char *file,
			unsigned int line, bool offered)
{
	struct pool *pool = s->t->pool;
	const struct resolution *resolved =
		resolve_point(s, pool_printf(pool, "%s:%u", point_escape(pool, file), line));

	if (resolved)
		check_as(s->t, resolved->acceptance != (offered ? MUST_REFUSE : MUST_ACCEPT),
			 offered ? "line.offered" : "line.omitted", "%s: -L %s line %u of %s",
			 range, offered ? "offers" : "does not offer", line, file);
}

void expect_text(const struct probe_session *s, const char *range, struct source_range wanted)
{
	const unsigned int count = wanted.last - wanted.first + 1;
	char *rest = s ? file_read(s->t->pool, wanted.path, NULL) : NULL;
	struct line_output shown = { 0 };

	if (!s || !must(s->t, rest) || !show_lines(s, range, NULL, &shown) ||
	    !check_as(s->t, shown.count == count, "line.text range",
		      "%s: -L shows %zu lines, not %u", range, shown.count, count))
		return;
	for (unsigned int line = 1; line <= wanted.last; line++) {
		const char *text = strsep(&rest, "\n");
		const struct shown_line *got;

		if (line < wanted.first)
			continue;
		got = &shown.lines[line - wanted.first];
		if (!check_as(s->t, got->number == line - wanted.base && equal(got->text, text),
			      "line.text", "%s: -L shows another line\nperf:  %u %s\nright: %u %s",
			      range, got->number, got->text, line - wanted.base, text ?: ""))
			return;
		check_offer(s, range, base_name(wanted.path), line, got->probeable);
	}
}

void expect_file_text(const struct probe_session *s, const char *range, const char *path,
		      unsigned int first, unsigned int last)
{
	expect_text(s, range, (struct source_range){ path, first, last, .base = 0 });
}

void expect_function_text(const struct probe_session *s, const char *range, const char *path)
{
	expect_text(s, range, (struct source_range){ path, .first = 10, .last = 15, .base = 10 });
}
