// SPDX-License-Identifier: GPL-2.0
#include "session.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/clock.h"
#include "base/scratch.h"
#include "pairing.h"
#include "pipeline.h"
#include "record/entries.h"
#include "record/tracefs.h"
#include "sweeper.h"

#define TICK_MILLISECONDS 50
#define PROGRESS_SECONDS 1
/* How long the command has to end after a signal, and its other processes after the first. */
#define SIGNAL_SECONDS 5
#define ORPHAN_SECONDS 1
/* perf may take this long over one step, such as reading the DWARF of a large file. */
#define SILENCE_SECONDS 90
#define TEXT_PIECE 65536
#define NICENESS (-10)

struct session {
	struct pool *pool;
	struct audit *audit;
	struct cutter cutter;
	/* The sample in hand, if it has a text. */
	struct printed printed;
	struct tracer *tracer;
	struct live *live;
	struct pipeline *pipeline;
	struct pairing *pairing;
	int signals;
	/* When the command made its exec, and when we closed the recording; 0 until then. */
	uint64_t started, ended;
	/* When to stop waiting for the command, or 0. */
	double deadline;
	/* When to show progress next, or 0 for never; and whether some is on the terminal. */
	double next_progress;
	bool shows_progress;
	unsigned int nr_signals, silent_ticks;
	uint64_t nr_samples, nr_strays;
	/* Why the rest of perf's text was not read; and why the run is void. */
	const char *unread, *error;
};

static void take_hit(const struct live_hit *hit, void *context)
{
	struct session *s = context;

	pairing_add_hit(s->pairing, hit);
	pipeline_count_hit(s->pipeline, hit->stack.count);
}

static void give_up_on_text(struct session *s, const char *why)
{
	s->unread = s->unread ?: pool_strdup(s->pool, why);
	pipeline_abandon(s->pipeline);
}

static void fail_run(struct session *s)
{
	s->error = s->error ?: pool_strdup(s->pool, error_text());
}

static bool is_ignored(int number)
{
	struct sigaction action;

	return !sigaction(number, NULL, &action) && action.sa_handler == SIG_IGN;
}

/*
 * The first signal is for the command, unless a terminal has sent it one too. In a shell's
 * background job, the command ignores SIGINT. From a terminal, a second kills the command, and a
 * third perf.
 */
static void take_signal(struct session *s, const struct signalfd_siginfo *info)
{
	const int number = (int)info->ssi_signo;

	if (number == SIGCHLD || number == SIGPIPE)
		return;
	if (!s->started) {
		s->error = "interrupted before the command had started";
	} else if (!s->nr_signals++) {
		s->deadline = now() + time_limit(SIGNAL_SECONDS);
		if (info->ssi_code != SI_KERNEL || is_ignored(number))
			tracer_signal(s->tracer, is_ignored(number) ? SIGTERM : number);
	} else if (info->ssi_code != SI_KERNEL) {
		s->nr_signals--;
	} else if (!s->ended && s->nr_signals == 2) {
		s->deadline = now();
	} else {
		give_up_on_text(s, "chainaudit was interrupted before perf had printed the sample");
	}
}

static void close_recording(struct session *s)
{
	struct audit *audit = s->audit;
	struct pool *pool = audit->notes.pool;
	const struct recording *recording;

	s->ended = sample_time();
	recording = live_close(s->live);
	pipeline_stop(s->pipeline);
	if (!recording) {
		fail_run(s);
		return;
	}
	for (size_t i = 0; i < recording->unreadable.count; i++)
		strings_add(&audit->notes, pool_strdup(pool, recording->unreadable.items[i]));
	if (recording->lost || recording->lost_context) {
		audit->lossy = true;
		causes_add(
			&audit->causes,
			(struct cause){
				UNSURE,
				.text = pool_printf(
					s->pool, "chainaudit lost %s and %s of mappings and tasks",
					counted(s->pool, recording->lost, "hit"),
					counted(s->pool, recording->lost_context, "record")) });
	}
}

/* As perf record does, we end with the first process, and leave the daemons that it has started. */
static void follow_command(struct session *s)
{
	const bool left = !tracer_is_empty(s->tracer);

	if (!s->deadline && tracer_status(s->tracer) >= 0)
		s->deadline = now() + time_limit(ORPHAN_SECONDS);
	if (left && (!s->deadline || now() < s->deadline))
		return;
	if (left && s->nr_signals) {
		tracer_signal(s->tracer, SIGKILL);
		return;
	}
	close_recording(s);
	s->deadline = now() + time_limit(SIGNAL_SECONDS);
	tracer_detach(s->tracer);
	s->audit->left_processes = left;
}

static void show_progress(struct session *s)
{
	const struct paths *paths = &s->audit->paths;
	struct pool *pool;

	if (!s->next_progress || now() < s->next_progress)
		return;
	pool = pool_new(NULL);
	fprintf(stderr, "\033[Kchainaudit: %s on %s, %s compared\r",
		counted(pool, paths->hits, "hit"), counted(pool, paths->count, "path"),
		with_commas(pool, s->nr_samples));
	pool_free(pool);
	s->shows_progress = true;
	s->next_progress = now() + PROGRESS_SECONDS / 4.0;
}

/*
 * False if perf has been quicker than we, and the sample has to wait for its hit. perf also sees
 * the hits before the exec, and those that come while it is being stopped.
 */
static bool take_sample(struct session *s)
{
	struct pool *pool = pool_new(NULL);
	const struct sample header = printed_header(pool, &s->printed);
	int paired;

	pool_free(pool);
	if (header.has_time && (!s->started || header.time < s->started))
		return true;
	paired = pairing_add_sample(s->pairing, &header, &s->printed);
	if (!paired && live_may_have_more(s->live, header.tid, header.time))
		return false;
	if (paired < 0)
		give_up_on_text(s, error_text());
	s->nr_samples++;
	s->nr_strays += !paired && (!s->ended || header.time < s->ended);
	return true;
}

static void read_text(struct session *s, bool has_more)
{
	char piece[TEXT_PIECE];
	const ssize_t len = has_more ? pipeline_read(s->pipeline, piece, sizeof(piece)) : 0;

	if (len > 0)
		text_append(&s->cutter.text, piece, (size_t)len);
	while (!s->unread &&
	       (s->printed.text ||
		cutter_next(&s->cutter, !pipeline_is_open(s->pipeline), &s->printed)) &&
	       take_sample(s))
		s->printed.text = NULL;
	if (s->cutter.text.len > CHILD_OUTPUT_LIMIT)
		give_up_on_text(s, "perf has printed too much that cannot be paired with a hit");
}

/* Waits for a moment at most, and serves all that is ready. */
static void serve(struct session *s)
{
	struct pollfd fds[PIPELINE_FDS + 1];
	struct signalfd_siginfo info;
	bool has_text, behind;
	int ready;

	pipeline_watch(s->pipeline, fds);
	fds[PIPELINE_FDS] = (struct pollfd){ .fd = s->signals, .events = POLLIN };
	ready = poll(fds, ARRAY_SIZE(fds), TICK_MILLISECONDS);
	has_text = pipeline_serve(s->pipeline, fds);
	if (fds[PIPELINE_FDS].revents && read(s->signals, &info, sizeof(info)) > 0)
		take_signal(s, &info);
	behind = !s->ended && pipeline_is_behind(s->pipeline);
	if (s->started && !behind && live_step(s->live))
		fail_run(s);
	if (s->started && !s->ended)
		follow_command(s);
	/* Ticks are counted, since we may have been suspended for any time. */
	s->silent_ticks = has_text || !(behind || s->ended) ? 0 : s->silent_ticks + !ready;
	if (s->silent_ticks * TICK_MILLISECONDS > time_limit(SILENCE_SECONDS) * 1000)
		give_up_on_text(s,
				pool_printf(s->pool, "perf did nothing for %g s, and was stopped",
					    time_limit(SILENCE_SECONDS)));
	read_text(s, has_text);
	show_progress(s);
}

static void add_up(struct session *s)
{
	struct audit *audit = s->audit;
	const size_t before = audit->causes.count;
	const int status = tracer_status(s->tracer);
	struct cause unseen = { UNSURE, .text = s->unread };

	audit->lossy |= pipeline_finish(s->pipeline, &audit->causes) || s->cutter.loss;
	if (audit->causes.count > before)
		unseen.text = "perf failed before it had printed the sample";
	pairing_finish(s->pairing, unseen.text ? &unseen : NULL);
	if (s->cutter.stray)
		causes_add(
			&audit->causes,
			(struct cause){
				UNSURE,
				.text = "perf script has printed lines that are no part of a sample" });
	if (s->nr_strays)
		causes_add(&audit->causes,
			   (struct cause){
				   MISSING,
				   .text = pool_printf(
					   s->pool,
					   "perf has %s that no hit explains, by thread and time",
					   counted(s->pool, s->nr_strays, "sample")) });
	if (status > 0)
		strings_add(&audit->notes, pool_printf(audit->notes.pool, "the command %s",
						       wait_status_text(s->pool, status)));
}

static int run(struct session *s)
{
	while (!s->error && pipeline_is_behind(s->pipeline))
		serve(s);
	if (s->error)
		return error_set(0, "%s", s->error);
	if (!pipeline_is_recording(s->pipeline)) {
		pipeline_finish(s->pipeline, &s->audit->causes);
		return error_set(0, "%s",
				 s->unread ?:
					 s->audit->causes.count ?
					 s->audit->causes.items->text :
					 "perf ended before it had begun to record");
	}
	if (tracer_release(s->tracer))
		return -1;
	s->started = sample_time();
	tracer_resume(s->tracer);
	while (!s->error && (!s->ended || pipeline_is_open(s->pipeline) ||
			     (!tracer_is_empty(s->tracer) && now() < s->deadline)))
		serve(s);
	if (s->shows_progress)
		fputs("\033[K", stderr);
	if (s->error)
		return error_set(0, "%s", s->error);
	add_up(s);
	return 0;
}

/* They stay blocked, so that the results are printed whole. @before is for the command. */
static int watch_signals(struct pool *pool, sigset_t *before)
{
	static const int numbers[] = { SIGCHLD, SIGPIPE, SIGINT, SIGTERM, SIGQUIT, SIGHUP };
	sigset_t watched;
	int fd;

	interrupts_forwarded = true;
	sigemptyset(&watched);
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		if (numbers[i] != SIGHUP || !is_ignored(SIGHUP))
			sigaddset(&watched, numbers[i]);
	sigprocmask(SIG_BLOCK, &watched, before);
	fd = pool_fd(pool, signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK));
	return fd < 0 ? error_set(errno, "cannot watch for signals") : fd;
}

static int prepare(struct session *s, const struct request *request, struct objects *objects,
		   struct object *object, struct sites *sites)
{
	struct pool *pool = s->pool;
	struct live_options options = { .dump_size = request->dump_size ?: USUAL_DUMP,
					.on_hit = take_hit,
					.context = s };
	struct pool *sweeper = pool_new(pool);
	const char *group, *scratch;
	struct judge *judge;
	sigset_t mask;

	s->signals = watch_signals(pool, &mask);
	if (s->signals < 0)
		return -1;
	group = tracefs_claim(pool);
	if (!group)
		return error_wrap("it needs root and a kernel with uprobes");
	scratch = scratch_new(pool, false);
	if (!scratch || sweeper_start(sweeper, group, scratch))
		return -1;
	for (size_t i = 0; i < sites->count; i++)
		sites->items[i].arguments = TRACER_ARGUMENT;
	options.probe = probe_add(pool, group, "chainaudit", sites, false);
	if (!options.probe || probe_hold(pool, options.probe) ||
	    entries_check(object, sites, options.probe))
		return -1;
	s->cutter = (struct cutter){ .event = options.probe->event, .text.pool = pool };
	s->tracer = tracer_start(pool, request->command, options.probe, &mask);
	/*
	 * The command waits for us and for perf again and again, so neither should wait for a CPU.
	 */
	setpriority(PRIO_PROCESS, 0, MIN(getpriority(PRIO_PROCESS, 0), NICENESS));
	s->pipeline = s->tracer ? pipeline_new(pool, request, scratch) : NULL;
	if (!s->pipeline ||
	    pipeline_start(s->pipeline, options.probe->event, tracer_pid(s->tracer)))
		return -1;
	s->audit->perf_version =
		pool_strdup(s->audit->notes.pool, pipeline_perf(s->pipeline)->version);
	judge = judge_new(pool, request, objects, pipeline_perf(s->pipeline), scratch, group);
	s->pairing = pairing_new(pool, &s->audit->paths, judge);
	options.burst = pipeline_window(s->pipeline);
	s->live = judge ? live_open(pool, objects, s->tracer, &options) : NULL;
	return s->live ? 0 : -1;
}

struct audit *session_run(struct pool *pool, const struct request *request, struct objects *objects,
			  struct object *object, struct sites *sites)
{
	struct audit *audit = pool_alloc(pool, sizeof(*audit));
	struct session s = { .pool = pool_new(NULL), .audit = audit };
	const char *error = NULL;

	audit->paths.pool = audit->causes.pool = audit->notes.pool = pool;
	if (isatty(STDERR_FILENO))
		s.next_progress = now() + PROGRESS_SECONDS;
	if (prepare(&s, request, objects, object, sites) || run(&s))
		error = pool_strdup(pool, error_text());
	pool_free(s.pool);
	if (error)
		error_set(0, "%s", error);
	return error ? NULL : audit;
}
