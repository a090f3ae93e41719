// SPDX-License-Identifier: GPL-2.0
#include "tracee.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

union register_words {
	uint64_t wide[MAX_REGISTERS];
	uint32_t narrow[MAX_REGISTERS];
};

/* We and the tracee take turns, and waking another CPU for each is far slower. */
static void stay_on_this_cpu(void)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(sched_getcpu(), &set);
	sched_setaffinity(0, sizeof(set), &set);
}

struct tracee *tracee_new(struct test *t, const struct object *program)
{
	struct tracee *tracee = pool_alloc(t->pool, sizeof(*tracee));
	const char *const *argv = pool_copy(t->pool, LIST(program->path), 2 * sizeof(*argv));

	tracee->set = register_set_of(program->header.e_machine);
	if (!tracee->set) {
		skip(t, "this architecture's registers are not known", "describe them in lib/arch");
		return NULL;
	}
	tracee->names = split(t->pool, tracee->set->by_ptrace, " ");
	stay_on_this_cpu();
	tracee->child = child_start(t->pool, &(struct command){ .argv = argv });
	if (!must(t, tracee->child))
		return NULL;
	tracee->pid = child_pid(tracee->child);
	if (!ptrace(PTRACE_SEIZE, tracee->pid, NULL, PTRACE_O_EXITKILL))
		return tracee;
	skip(t, "we may not trace our own child",
	     "run outside any tracer or seccomp filter, with kernel.yama.ptrace_scope below 3");
	return NULL;
}

static void end_wait(int number __attribute__((unused)))
{
}

/* waitid() has no time limit of its own. Leaves the tracee to child.c to reap. */
static int wait_in_time(const struct tracee *tracee, siginfo_t *info)
{
	const double deadline = now() + time_limit(CHILD_SECONDS);
	int ret;

	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = end_wait }, NULL);
	do {
		alarm(1);
		ret = waitid(P_PID, (id_t)tracee->pid, info, WEXITED | WNOWAIT);
	} while (ret && errno == EINTR && now() < deadline);
	alarm(0);
	if (!ret || errno != EINTR)
		return ret ? error_set(errno, "cannot wait for the tracee") : 0;
	/* The next snippet needs it stopped. */
	if (!ptrace(PTRACE_INTERRUPT, tracee->pid, NULL, NULL))
		waitid(P_PID, (id_t)tracee->pid, info, WEXITED | WNOWAIT);
	return error_set(ETIMEDOUT, "the tracee runs on, and gets no signal");
}

/* Returns how many registers there are. */
static int await_stop(const struct tracee *tracee, struct machine_state *state)
{
	union register_words words;
	struct iovec buffer = { &words, MAX_REGISTERS * tracee->set->word_size };
	siginfo_t info;
	int count;

	if (wait_in_time(tracee, &info))
		return -1;
	if (info.si_code != CLD_TRAPPED)
		return error_set(ESRCH, "the tracee has died");
	if (ptrace(PTRACE_GETSIGINFO, tracee->pid, NULL, &info) ||
	    ptrace(PTRACE_GETREGSET, tracee->pid, NT_PRSTATUS, &buffer))
		return error_set(errno, "cannot read the tracee's state");
	count = (int)(buffer.iov_len / tracee->set->word_size);
	for (int i = 0; i < count; i++)
		state->registers[i] = tracee->set->word_size == 8 ? words.wide[i] : words.narrow[i];
	state->registers[tracee->set->flags] &= ~tracee->set->transient;
	state->signal = info.si_signo;
	state->code = info.si_code;
	state->address = (uintptr_t)info.si_addr;
	return count;
}

bool tracee_start(struct test *t, struct tracee *tracee)
{
	const uint64_t word_mask = UINT64_MAX >> (64 - 8 * tracee->set->word_size);
	const char *memory = pool_printf(t->pool, "/proc/%d/mem", tracee->pid);
	struct machine_state *first = &tracee->first;
	int count;

	child_release(tracee->child);
	count = await_stop(tracee, first);
	if (count < 0 && error_number() == ESRCH && !child_finish(tracee->child) &&
	    error_number() == ENOEXEC)
		return false;
	if (!must(t, count > 0))
		return false;
	tracee->nr_registers = (size_t)count;
	/* All bytes differ, and both signs occur. */
	for (int i = 0; i < count; i++)
		if (tracee->set->general >> i & 1)
			first->registers[i] = (0x9e3779b97f4a7c15 * (uint64_t)(i + 1)) & word_mask;
	for (size_t i = 0; i < STATE_MEMORY; i++)
		first->memory[i] = (uint8_t)(i * 37 + i / 256 + 1);
	tracee->memory = pool_fd(t->pool, open(memory, O_RDWR | O_CLOEXEC));
	return must(t, tracee->memory >= 0 || !error_set(errno, "%s", memory));
}

static off_t memory_address(const struct tracee *tracee)
{
	return (off_t)(tracee->first.registers[tracee->set->sp] - STATE_MEMORY / 2);
}

int tracee_reset(const struct tracee *tracee, uint64_t address, uint64_t conditions)
{
	const struct register_set *set = tracee->set;
	union register_words words;
	struct iovec buffer = { &words, tracee->nr_registers * set->word_size };

	for (size_t i = 0; i < tracee->nr_registers; i++) {
		uint64_t value = i == set->pc ? address : tracee->first.registers[i];

		if (i == set->flags)
			value = (value & ~set->conditions) | conditions;
		if (set->word_size == 8)
			words.wide[i] = value;
		else
			words.narrow[i] = (uint32_t)value;
	}
	if (ptrace(PTRACE_SETREGSET, tracee->pid, NT_PRSTATUS, &buffer) ||
	    pwrite(tracee->memory, tracee->first.memory, STATE_MEMORY, memory_address(tracee)) < 0)
		return error_set(errno, "cannot set the tracee's state");
	return 0;
}

static bool is_awaited(int signal, enum resume how)
{
	return signal == SIGILL || signal == SIGTRAP || signal == SIGSEGV || signal == SIGBUS ||
	       signal == SIGFPE || signal == SIGSYS ||
	       (signal == SIGIO && how == TO_FAULT_OR_SIGIO);
}

int tracee_resume(const struct tracee *tracee, enum resume how, struct machine_state *state)
{
	do {
		if (ptrace(how == ONE_STEP ? PTRACE_SINGLESTEP : PTRACE_CONT, tracee->pid, NULL,
			   NULL))
			return error_set(errno, "cannot resume the tracee");
		if (await_stop(tracee, state) < 0)
			return -1;
	} while (!is_awaited(state->signal, how));
	if (pread(tracee->memory, state->memory, STATE_MEMORY, memory_address(tracee)) < 0)
		return error_set(errno, "cannot read the tracee's memory");
	return 0;
}

const char *state_difference(const struct tracee *tracee, const struct machine_state *got,
			     const struct machine_state *expected, struct text *key)
{
	struct text text = { .pool = key->pool };

	/* The kernel sends the SIGTRAP of a single step as a plain signal, with no details. */
	if (got->signal != expected->signal) {
		text_printf(key, " signal-differs");
		text_printf(&text, "; it gets SIG%s, not SIG%s", sigabbrev_np(got->signal),
			    sigabbrev_np(expected->signal));
	} else if ((got->signal != SIGTRAP || expected->code == SI_KERNEL) &&
		   (got->code != expected->code || got->address != expected->address)) {
		text_printf(key, " siginfo-differs");
		text_printf(&text, "; its SIG%s has code %d at %#" PRIx64 ", not %d at %#" PRIx64,
			    sigabbrev_np(got->signal), got->code, got->address, expected->code,
			    expected->address);
	}
	for (size_t i = 0; i < tracee->names.count; i++) {
		if (got->registers[i] == expected->registers[i] || *tracee->names.items[i] == '-')
			continue;
		text_printf(key, i == tracee->set->pc ? " pc-differs" : " result-differs");
		text_printf(&text, "; its %s is %#" PRIx64 ", not %#" PRIx64,
			    tracee->names.items[i], got->registers[i], expected->registers[i]);
	}
	for (int i = 0; i < STATE_MEMORY; i++) {
		if (got->memory[i] != expected->memory[i]) {
			text_printf(key, " memory-differs");
			text_printf(&text, "; its byte at stack%+d is %#x, not %#x",
				    i - STATE_MEMORY / 2, got->memory[i], expected->memory[i]);
			break;
		}
	}
	return text.len ? text.data + strlen("; ") : NULL;
}
