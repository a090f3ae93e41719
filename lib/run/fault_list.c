// SPDX-License-Identifier: GPL-2.0
#include "run/fault_list.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/param.h>

#include "base/file.h"
#include "harness/builds.h"

static void print_each(const char *key, const struct strings values)
{
	for (size_t i = 0; i < values.count; i++)
		printf("%s = %s\n", key, values.items[i]);
}

static void print_words(const char *key, const struct strings *words)
{
	for (size_t i = 0; i < words->count; i++)
		printf("%s%s %s%s", i ? "" : key, i ? "" : " =", words->items[i],
		       i + 1 < words->count ? "" : "\n");
}

static void print_entry(struct pool *pool, const struct fault *fault)
{
	const char *const prose[][2] = {
		{ "symptom", fault->symptom },	   { "right", fault->right },
		{ "component", fault->component }, { "class", fault->class },
		{ "impact", fault->impact },	   { "upstream", fault->upstream },
		{ "shows", fault->shows },	   { "shows-by", fault->shows_by },
	};
	const char *repair = suite_file(pool, pool_printf(pool, "repairs/%s.patch", fault->id));

	printf("[%s]\n", fault->id);
	for (size_t i = 0; i < ARRAY_SIZE(prose); i++)
		print_each(prose[i][0], split(pool, prose[i][1] ?: "", "\n"));
	print_words("perf", &fault->perf);
	print_words("kernel", &fault->kernel);
	print_words("arch", &fault->arch);
	print_words("cases", &fault->cases);
	print_each("match", fault->matches);
	print_each("fails", fault->fails);
	if (file_exists(repair))
		printf("# A repair: %s\n", repair);
	printf("# To look for it: ./run_tests.sh --fault %s\n\n", fault->id);
}

static bool fits(const struct fault *fault, const struct strings *globs)
{
	for (size_t i = 0; i < globs->count; i++)
		if (!fnmatch(globs->items[i], fault->id, 0))
			return true;
	return !globs->count;
}

int fault_list_print(const struct faults *faults, const struct strings *globs)
{
	const struct fault *const end = faults->items + faults->count;
	int width = 0;

	for (size_t i = 0; i < globs->count; i++) {
		const struct fault *f = faults->items;

		while (f < end && fnmatch(globs->items[i], f->id, 0))
			f++;
		if (f == end)
			return faults_lack(faults, globs->items[i]);
	}
	for (const struct fault *f = faults->items; f < end; f++)
		if (fits(f, globs))
			width = MAX(width, (int)strlen(f->id));
	for (const struct fault *f = faults->items; f < end; f++) {
		if (list_has(globs->items, f->id))
			print_entry(faults->pool, f);
		else if (fits(f, globs))
			printf("%-*s  %-13s  %-5s  %-14s  %.*s\n", width, f->id,
			       f->component ?: "-", f->class ?: "-", f->impact ?: "-",
			       (int)strcspn(f->symptom, "\n"), f->symptom);
	}
	return 0;
}
