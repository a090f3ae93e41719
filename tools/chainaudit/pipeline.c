// SPDX-License-Identifier: GPL-2.0
#include "pipeline.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/cpus.h"
#include "base/self.h"
#include "observe/route.h"
#include "record/ring.h"

/* Of a sample, besides its dump or its chain. */
#define SAMPLE_SIZE 512
/* Up to three windows of samples can be in perf's ring, beside those of the threads that run. */
#define WINDOWS_IN_A_RING 8
/* We keep each stack until perf prints its sample, so a deep one counts as several hits. */
#define FRAMES_FOR_A_HIT 512
#define DATA_PIPE_SIZE (1 << 20)
#define ERRORS_KEPT 65536
#define ADDR2LINE_SECONDS 60

struct stage {
	const char *who;
	struct child *child;
	int err;
	struct text errors;
};

struct pipeline {
	struct pool *pool;
	const struct request *request;
	struct perf *perf;
	struct perf_features features;
	struct stage record, script;
	/* -1 once it has ended. */
	int text;
	int control, ack;
	/* The hits since the last ping, and how many may pass before the next. */
	size_t hits, window;
	bool awaits_ack, recording, abandoned;
};

/* The suite runs perf with a slower heap that shows its bugs. Here it runs as it does for users. */
static const char *const *usual_heap(struct pool *pool, const char *const *env)
{
	struct strings kept = { .pool = pool };

	for (; *env; env++)
		if (!starts_with(*env, "MALLOC_PERTURB_") && !starts_with(*env, "GLIBC_TUNABLES"))
			strings_add(&kept, *env);
	return kept.items;
}

/* Keeps those of the @back_ends that the user's @setting names, in its order. */
static int follow_setting(struct pipeline *p, const char *settings, const char *setting,
			  const char *prefix, struct strings *back_ends)
{
	struct pool *pool = p->pool;
	const struct strings lines =
		lines_with(pool, settings, pool_printf(pool, "%s.style=", setting));
	const char *value = lines.count ? strchr(lines.items[0], '=') + 1 : NULL;
	const struct strings names = split(pool, value ?: "", ", ");
	struct strings chosen = { .pool = pool };

	strings_extend(&p->features.built_in, back_ends->items);
	if (!value || !list_has(p->features.built_in.items, pool_printf(pool, "%s.style", setting)))
		return 0;
	for (size_t i = 0; i < names.count; i++) {
		const char *tag = pool_printf(pool, "%s-%s", prefix, names.items[i]);

		if (list_has(back_ends->items, tag))
			strings_add(&chosen, tag);
	}
	if (!chosen.count)
		return error_set(0, "perf's configuration has %s, but it has no such back end",
				 lines.items[0]);
	*back_ends = chosen;
	return perf_configure(pool, p->perf,
			      pool_printf(pool, "[%s]\nstyle = %s\n", setting, value));
}

/* Of the user's configuration, only the back ends are taken: the rest could change the text. */
static int configure(struct pipeline *p)
{
	struct perf_features *features = &p->features;
	const struct outcome *listed = NULL;

	if (list_has(features->built_in.items, "unwind.style") ||
	    list_has(features->built_in.items, "addr2line.style"))
		listed = child_run(p->pool, &(struct command){ .argv = LIST(p->perf->path, "config",
									    "--list") });
	return follow_setting(p, listed ? listed->out : "", "unwind", "unwind",
			      &features->unwinders) ||
	       follow_setting(p, listed ? listed->out : "", "addr2line", "lines",
			      &features->line_sources) ||
	       perf_configure(p->pool, p->perf,
			      pool_printf(p->pool, "[core]\naddr2line-timeout = %.0f\n",
					  time_limit(ADDR2LINE_SECONDS) * 1000));
}

struct pipeline *pipeline_new(struct pool *pool, const struct request *request, const char *scratch)
{
	struct pipeline *p = pool_alloc(pool, sizeof(*p));

	*p = (struct pipeline){ .pool = pool, .request = request, .perf = perf_new(pool, scratch) };
	if (!p->perf)
		return NULL;
	p->perf->env = usual_heap(pool, p->perf->env);
	p->features = *perf_features_read(pool, perf_features_ask(pool, p->perf, false));
	if (p->features.problem)
		error_set(0, "%s", p->features.problem);
	else if (request->dump_size && !p->features.unwinders.count)
		error_set(0, "%s was built without an unwinder; use --call-graph fp",
			  p->perf->path);
	else if (!configure(p))
		return p;
	return NULL;
}

const struct perf_features *pipeline_perf(const struct pipeline *p)
{
	return &p->features;
}

static void add_script_options(struct strings *args, const struct request *request)
{
	if (request->max_stack)
		strings_extend(args, LIST("--max-stack",
					  pool_printf(args->pool, "%u", request->max_stack)));
	strings_extend(args, request->no_inline ? LIST("--no-inline") : NULL);
}

const char *pipeline_text(struct pool *pool, const struct request *request)
{
	struct strings script = { .pool = pool };

	strings_extend(&script, LIST("perf", "script"));
	add_script_options(&script, request);
	strings_extend(&script, request->lines ? LIST("-F", "+srcline") : NULL);
	return pool_printf(pool, "perf record --call-graph %s, and %s", request->call_graph,
			   shell_words(pool, script.items));
}

static int open_fifo(struct pipeline *p, const char *name)
{
	const char *path = pool_printf(p->pool, "%s/%s", p->perf->dir, name);
	const int fd = mkfifo(path, 0600) ? -1 : open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);

	return fd < 0 ? error_set(errno, "cannot make %s", path) : pool_fd(p->pool, fd);
}

/* The reading end goes with @reader, and the writing end with @writer. */
static int open_pipe(struct pool *reader, struct pool *writer, int fds[2])
{
	if (pipe2(fds, O_CLOEXEC))
		return error_set(errno, "cannot make a pipe");
	pool_fd(reader, fds[0]);
	pool_fd(writer, fds[1]);
	return 0;
}

static int start_stage(struct pipeline *p, struct stage *stage, const struct strings *argv, int in,
		       int out)
{
	struct pool *theirs = pool_new(NULL);
	int err[2];

	*stage = (struct stage){ .who = pool_printf(p->pool, "perf %s", argv->items[1]),
				 .errors.pool = p->pool };
	if (!open_pipe(p->pool, theirs, err)) {
		stage->err = err[0];
		stage->child = child_spawn(
			p->pool, &(struct command){ .argv = argv->items,
						    .env = p->perf->env,
						    .dir = p->perf->dir,
						    .streams = (int[]){ in, out, err[1] } });
	}
	pool_free(theirs);
	return stage->child ? 0 : -1;
}

static size_t choose_ring(struct pipeline *p)
{
	const struct cpus *cpus = cpus_online(p->pool);
	const size_t sample =
		SAMPLE_SIZE + (p->request->dump_size ?: kernel_max_stack() * sizeof(uint64_t));
	size_t ring = ring_size_for_threads(cpus ? cpus->count : 1, MAX(sample, USUAL_DUMP / 2));

	while (ring > PERF_RING && !self_can_lock_rings(2 * ring))
		ring /= 2;
	p->window = MAX(ring / sample / WINDOWS_IN_A_RING, 1);
	return ring;
}

static void send_command(struct pipeline *p, const char *command)
{
	p->awaits_ack = write(p->control, command, strlen(command)) > 0;
}

/*
 * Before its exec the process is a copy of us, whose mappings would mislead perf's unwinders:
 * --synth=no keeps them out. docs/workarounds.md explains --no-bpf-event, -B and -N.
 */
int pipeline_start(struct pipeline *p, const char *event, pid_t pid)
{
	struct pool *pool = p->pool, *theirs = pool_new(NULL);
	struct strings record = { .pool = pool }, script = { .pool = pool };
	int data[2], text[2], ret = -1;

	strings_extend(&record,
		       LIST(p->perf->path, "record", "-o", "-", "--call-graph",
			    p->request->call_graph, "-e", event, "-p", pool_printf(pool, "%d", pid),
			    "--synth=no", "--no-bpf-event", "-B", "-N", "-k", "monotonic", "-m",
			    pool_printf(pool, "%zuK", choose_ring(p) >> 10),
			    "--control=fifo:control,ack"));
	strings_extend(&script,
		       LIST(p->perf->path, "script", "-i", "-", "--ns", "--show-lost-events"));
	add_script_options(&script, p->request);
	/* From a file, perf script prints the first four by itself. */
	strings_extend(&script, LIST("-F", pool_printf(pool, "+ip,+sym,+symoff,+dso%s",
						       p->request->lines ? ",+srcline" : "")));
	p->control = open_fifo(p, "control");
	p->ack = open_fifo(p, "ack");
	if (p->control >= 0 && p->ack >= 0 && !open_pipe(theirs, theirs, data) &&
	    !open_pipe(pool, theirs, text)) {
		fcntl(data[1], F_SETPIPE_SZ, DATA_PIPE_SIZE);
		p->text = text[0];
		send_command(p, "ping\n");
		ret = start_stage(p, &p->record, &record, -1, data[1]) ?:
			      start_stage(p, &p->script, &script, data[0], text[1]);
	}
	pool_free(theirs);
	return ret;
}

void pipeline_watch(const struct pipeline *p, struct pollfd fds[PIPELINE_FDS])
{
	const int watched[PIPELINE_FDS] = { p->text, p->ack, p->record.err, p->script.err };

	for (size_t i = 0; i < PIPELINE_FDS; i++)
		fds[i] = (struct pollfd){ .fd = watched[i], .events = POLLIN };
}

static void read_errors(struct stage *stage)
{
	char piece[4096];
	const ssize_t len = read(stage->err, piece, sizeof(piece));

	if (len <= 0) {
		stage->err = -1;
		return;
	}
	/* What it says last is about how it ended. */
	if (stage->errors.len > ERRORS_KEPT)
		stage->errors.len = ERRORS_KEPT / 2;
	text_append(&stage->errors, piece, (size_t)len);
}

bool pipeline_serve(struct pipeline *p, const struct pollfd fds[PIPELINE_FDS])
{
	char acks[64];

	if (fds[1].revents && read(p->ack, acks, sizeof(acks)) > 0) {
		p->awaits_ack = false;
		p->recording = true;
	}
	if (fds[2].revents)
		read_errors(&p->record);
	if (fds[3].revents)
		read_errors(&p->script);
	return fds[0].revents;
}

ssize_t pipeline_read(struct pipeline *p, char *buffer, size_t size)
{
	const ssize_t len = p->text < 0 ? 0 : read(p->text, buffer, size);

	if (len <= 0)
		p->text = -1;
	return len;
}

bool pipeline_is_open(const struct pipeline *p)
{
	return p->text >= 0;
}

bool pipeline_is_recording(const struct pipeline *p)
{
	return p->recording;
}

size_t pipeline_window(const struct pipeline *p)
{
	return p->window;
}

void pipeline_count_hit(struct pipeline *p, size_t frames)
{
	p->hits += 1 + frames / FRAMES_FOR_A_HIT;
}

/* perf record empties its rings between any two commands that it acknowledges. */
bool pipeline_is_behind(struct pipeline *p)
{
	if (!pipeline_is_open(p) || p->record.err < 0)
		return false;
	if (p->recording && p->hits < p->window)
		return false;
	if (p->awaits_ack)
		return true;
	send_command(p, "ping\n");
	p->hits = 0;
	return false;
}

void pipeline_stop(struct pipeline *p)
{
	send_command(p, "stop\n");
}

void pipeline_abandon(struct pipeline *p)
{
	kill(-child_pid(p->record.child), SIGKILL);
	kill(-child_pid(p->script.child), SIGKILL);
	p->text = -1;
	p->abandoned = true;
}

/* NULL if it did not run. */
static const struct outcome *finish_stage(struct pool *pool, struct stage *stage)
{
	const struct outcome *finished = child_finish(stage->child);
	struct outcome *outcome = finished ? pool_copy(pool, finished, sizeof(*outcome)) : NULL;

	for (struct pollfd fd = { stage->err, POLLIN, 0 }; stage->err >= 0 && poll(&fd, 1, 0) > 0;)
		read_errors(stage);
	if (outcome)
		outcome->err = text_string(&stage->errors);
	return outcome;
}

/* A refusal may be the machine's doing. A wrapper script tells of a crash by its status. */
static bool add_failure(struct causes *causes, const struct stage *stage,
			const struct outcome *outcome)
{
	const char *defect = outcome ? perf_defect(outcome, stage->who) : NULL;
	const bool wrong = defect ? !starts_with(defect, HARNESS_KINDS) :
				    outcome && (outcome->status == 128 + SIGSEGV ||
						outcome->status == 128 + SIGABRT);

	if (!defect && !outcome_check(outcome, stage->who))
		return false;
	causes_add(causes, (struct cause){ wrong ? WRONG : UNSURE,
					   .text = trim(pool_strdup(causes->pool, error_text())) });
	return true;
}

bool pipeline_finish(struct pipeline *p, struct causes *causes)
{
	const struct outcome *record = finish_stage(p->pool, &p->record);
	const struct outcome *script = finish_stage(p->pool, &p->script);
	const bool cut_off =
		record && (record->signal == SIGPIPE || record->status == 128 + SIGPIPE ||
			   strstr(record->err, strerror(EPIPE)));

	if (p->abandoned)
		return false;
	if (cut_off || !add_failure(causes, &p->record, record))
		add_failure(causes, &p->script, script);
	return strstr(text_string(&p->record.errors), " lost ") ||
	       strstr(text_string(&p->script.errors), " lost ");
}
