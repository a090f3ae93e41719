// SPDX-License-Identifier: GPL-2.0
/* For chainaudit.bats: "shapes SHAPE [N]" calls target() from a stack of that shape. */
#include <alloca.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

/* A use after each call keeps it from becoming a jump. */
#define FUNCTION(name) static __attribute__((noinline)) void name(long n)
#define USE(value) __asm__ volatile("" : : "r"(value) : "memory")
#define OTHER_STACK 65536

static char **arguments;

FUNCTION(target)
{
	USE(n);
}

static inline __attribute__((always_inline)) void inlined(long n)
{
	target(n);
	USE(n);
}

FUNCTION(middle)
{
	inlined(n);
	USE(n);
}

FUNCTION(rare)
{
	target(n);
	USE(n);
}

/* With a negative @n, for ever. */
FUNCTION(repeat)
{
	for (long i = 0; i != n; i++)
		middle(i);
	rare(n);
	USE(n);
}

FUNCTION(deep)
{
	if (n)
		deep(n - 1);
	else
		target(n);
	USE(n);
}

FUNCTION(large)
{
	char *room = memset(alloca((size_t)n + 1), 1, (size_t)n);

	USE(room);
	target(n);
	USE(room);
}

FUNCTION(unused)
{
	char *room = alloca((size_t)n + 1);

	USE(room);
	target(n);
	USE(room);
}

static void *work(void *n)
{
	sigset_t all;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, NULL);
	repeat((long)n);
	return NULL;
}

FUNCTION(threads)
{
	pthread_t ids[4];

	for (size_t i = 0; i < 4; i++)
		pthread_create(&ids[i], NULL, work, (void *)n);
	for (size_t i = 0; i < 4 && n >= 0; i++)
		pthread_join(ids[i], NULL);
	/* The process exits while they are busy. */
	if (n < 0)
		usleep(200000);
}

FUNCTION(forks)
{
	for (long i = 0; i < n; i++) {
		if (!fork()) {
			rare(i);
			_exit(0);
		}
		wait(NULL);
	}
}

static void *execute(void *unused_argument)
{
	execl(*arguments, *arguments, "repeat", "1", NULL);
	return unused_argument;
}

FUNCTION(exec)
{
	pthread_t id;

	target(n);
	pthread_create(&id, NULL, execute, NULL);
	pause();
}

static void handler(int number)
{
	target(number);
	USE(number);
}

/* On a stack of its own, unless @n is 0. */
FUNCTION(signalled)
{
	static char room[OTHER_STACK];

	sigaltstack(&(stack_t){ .ss_sp = room, .ss_size = sizeof(room) }, NULL);
	sigaction(SIGUSR1,
		  &(struct sigaction){ .sa_handler = handler, .sa_flags = n ? SA_ONSTACK : 0 },
		  NULL);
	raise(SIGUSR1);
	USE(n);
}

static void coroutine(void)
{
	target(0);
	USE(0);
}

FUNCTION(context)
{
	static char room[OTHER_STACK];
	ucontext_t here, there;

	getcontext(&there);
	there.uc_stack = (stack_t){ .ss_sp = room, .ss_size = sizeof(room) };
	there.uc_link = &here;
	makecontext(&there, coroutine, 0);
	swapcontext(&here, &there);
	USE(n);
}

/* For x86-64: push %rbp; mov %rsp,%rbp; call *%rsi; pop %rbp; ret. */
FUNCTION(generated)
{
	static const char code[] = "\x55\x48\x89\xe5\xff\xd6\x5d\xc3";
	void *page = mmap(NULL, sizeof(code), PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	((void (*)(long, void (*)(long)))memcpy(page, code, sizeof(code)))(n, target);
	USE(n);
}

/* The library's path follows N. */
FUNCTION(library)
{
	void (*call)(void (*)(long)) = dlsym(dlopen(arguments[3], RTLD_NOW), "call");

	call(target);
	USE(n);
}

/* Says what the process was given, and whether a stop and a continuation reach its parent. */
FUNCTION(surroundings)
{
	const pid_t child = fork();
	char line[64];
	int status;

	if (!child) {
		target(n);
		_exit(raise(SIGSTOP));
	}
	waitpid(child, &status, WUNTRACED);
	printf("stopped by %d\n", WIFSTOPPED(status) ? WSTOPSIG(status) : 0);
	kill(child, SIGCONT);
	waitpid(child, &status, 0);
	printf("then status %d\nread %s", status, fgets(line, sizeof(line), stdin));
	printf("SIGUSR2 is %signored\n", signal(SIGUSR2, SIG_DFL) == SIG_IGN ? "" : "not ");
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(long n);
	} shapes[] = {
		{ "repeat", repeat },	{ "deep", deep },
		{ "large", large },	{ "unused", unused },
		{ "threads", threads }, { "forks", forks },
		{ "exec", exec },	{ "signal", signalled },
		{ "context", context }, { "generated", generated },
		{ "library", library }, { "surroundings", surroundings },
	};

	arguments = argv;
	for (size_t i = 0; argc > 1 && i < sizeof(shapes) / sizeof(*shapes); i++)
		if (!strcmp(argv[1], shapes[i].name))
			shapes[i].run(argc > 2 ? strtol(argv[2], NULL, 10) : 0);
	return 0;
}
