// SPDX-License-Identifier: GPL-2.0
#include "fetch_hit.h"

#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "fixture/copy.h"
#include "command/probes.h"
#include "kprobes.h"
#include "placeholder.h"

/* The function to probe, in the fixture `fetched` or in the module. */
struct subject {
	enum probe_kind kind;
	const char *const *argv;
	/* What DATA stands for. */
	const char *pointer;
	uint64_t data;
	struct site site;
	struct fetched_hit hit;
};

bool fetch_applies(struct test *t, const struct fetch *fetch, enum probe_kind kind)
{
	return (!fetch->kinds || fetch->kinds & kind) && kernel_has(t, fetch->needs);
}

static void take_addresses(struct subject *s, const struct self_report *report)
{
	s->data = reported_number(report->lines, "data");
	s->hit.caller = reported_number(report->lines, "caller");
}

static bool find_in_program(struct test *t, struct subject *s)
{
	struct object *program = private_object(t, "fetched");
	const struct register_set *set =
		program ? register_set_of(program->header.e_machine) : NULL;
	const struct outcome *plain = program ? run_program(t, LIST(program->path)) : NULL;
	const struct self_report *report = plain ? self_report_parse(t->pool, plain->out) : NULL;
	const struct symbol *function = report ? symbol_find(program, "subject") : NULL;

	if (!plain ||
	    !must(t, function && !object_offset_of(program, function->entry, &s->site.offset)))
		return false;
	if (!set)
		return skip(t, "this architecture's registers are not known",
			    "describe them in lib/arch");
	s->site.path = program->path;
	s->argv = pool_copy(t->pool, LIST(program->path), 2 * sizeof(*s->argv));
	s->pointer = pool_printf(t->pool, "%%%s", set->argument);
	s->hit.function = function->entry;
	take_addresses(s, report);
	return true;
}

static bool find_in_module(struct test *t, struct subject *s)
{
	static const char *const argv[] = { "cat", SUBJECTS, NULL };
	const struct fixture_module *module = test_module(t);
	const struct self_report *report = module ? run_subjects(t) : NULL;

	if (!report ||
	    !need_features(t, (s->kind & (FPROBE | FRETPROBE) ? FPROBES : 0) |
				      (s->kind & (KERNEL_ENTRY | TPROBE) ? ARGUMENTS : 0) |
				      (s->kind == TPROBE ? TPROBES : 0) |
				      (s->kind == EPROBE ? EPROBES : 0)))
		return false;
	s->argv = argv;
	s->pointer = s->kind == EPROBE ? "$data" : "$arg1";
	s->hit.function = function_address(module, "kfix_fetch");
	take_addresses(s, report);
	return true;
}

static const char *argument_text(struct pool *pool, const struct subject *s, const char *argument)
{
	const uint64_t offset = s->data - s->hit.function + s->site.offset;

	argument = fill_placeholder(pool, argument, "DATA",
				    s->kind & ON_RETURN ? "$retval" : s->pointer);
	argument = fill_placeholder(pool, argument, "TYPED",
				    s->kind & ON_RETURN ? "$retval" :
				    s->kind == EPROBE	? "(fetch_data)data" :
							  "fetched");
	argument = fill_placeholder(pool, argument, "ADDRESS",
				    pool_printf(pool, "%#" PRIx64, s->data));
	return fill_placeholder(pool, argument, "OFFSET", pool_printf(pool, "%#" PRIx64, offset));
}

static const struct probe *define(struct test *t, struct subject *s, const char *arguments)
{
	static int number;
	const char *name = pool_printf(t->pool, "fetch%d", number++);
	const struct probe *probe;

	if (s->kind & IN_KERNEL)
		return define_event(t,
				    s->kind == EPROBE		   ? "e" :
				    s->kind == TPROBE		   ? "t" :
				    s->kind & (FPROBE | FRETPROBE) ? "f" :
								     "p",
				    name,
				    pool_printf(t->pool, "%skfix_fetch%s %s",
						s->kind == EPROBE ? MODULE_NAME "." : "",
						s->kind & ON_RETURN ? "%return" : "", arguments));
	s->site.arguments = arguments;
	probe = probe_add(t->pool, t->group, name, &(struct sites){ &s->site, 1 },
			  s->kind & ON_RETURN);
	return must_as(t, probe, "kernel.refused") ? probe : NULL;
}

static bool take_sample(struct test *t, struct subject *s, const struct probe *probe)
{
	const struct recording *got = record(
		t->pool, t->objects,
		&(struct record_options){ .probes = PROBES(probe), .command.argv = s->argv });

	if (!must(t, got) ||
	    !must_as(t, !outcome_check(got->outcome, "under the probe, the program"),
		     "kernel.changed") ||
	    !check_as(t, got->count == 1, "kernel.count", "one call gives %zu samples", got->count))
		return false;
	s->hit.sample = (struct raw_sample){ event_format(t->pool, probe), got->hits->raw,
					     got->hits->raw_size };
	return must(t, s->hit.sample.format);
}

static bool take_line(struct test *t, struct subject *s, const struct probe *probe)
{
	const struct trace_instance *instance = test_instance(t, 0);
	struct strings lines;

	if (!instance || !must_as(t, !instance_enable(instance, probe, true), "kernel.refused") ||
	    !run_program(t, s->argv))
		return false;
	lines = instance_read(t->pool, instance);
	if (!must(t, !instance_enable(instance, probe, false)) ||
	    !check_as(t, lines.count == 1, "kernel.count", "one call gives %zu lines of trace",
		      lines.count))
		return false;
	s->hit.trace_line = lines.items[0];
	return true;
}

const struct fetched_hit *test_fetch(struct test *t, enum probe_kind kind,
				     const struct fetch *fetches, size_t count)
{
	const void **known = memo(t, "fetch %d %p %zu", kind, (const void *)fetches, count);
	struct text arguments = { .pool = t->pool };
	struct subject s = { .kind = kind };
	const struct probe *probe;

	if (*known || !(kind & IN_USER ? find_in_program : find_in_module)(t, &s))
		return *known;
	for (size_t i = 0; i < count; i++)
		if (fetch_applies(t, &fetches[i], kind))
			text_printf(&arguments, " a%zu=%s", i,
				    argument_text(t->pool, &s, fetches[i].argument));
	probe = define(t, &s, text_string(&arguments));
	if (probe && (kind == EPROBE || take_sample(t, &s, probe)) && take_line(t, &s, probe))
		*known = pool_copy(t->pool, &s.hit, sizeof(s.hit));
	return *known;
}
