// SPDX-License-Identifier: GPL-2.0
/*
 * Where the kernel puts breakpoints, semaphores and pages of its own in an address space. Each case
 * writes a file of x86 code, maps it into this process, and probes it through a BPF link:
 *
 *	page 0		data, with the semaphore
 *	pages 1 to 3	nops, but for the few instructions below
 *
 * The right bytes are the file's, with a breakpoint on each of the `sites`.
 */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bpf.h"
#include "kernel_features.h"
#include "probetest.h"

#define PAGE 0x1000l
#define INT3 0xcc
#define RET 0xc3
/* How far a call reaches. */
#define REACH (1l << 31)

/* Offsets in the file. Before FUNCTION_END, there is just room for the nop that is optimised. */
enum {
	SEMAPHORE = 0x80,
	FUNCTION_END = 0x2000,
	OWN_INT3 = 0x2100,
	HLT = 0x2200,
	/* read(2), with its syscall two bytes further. */
	READ = 0x2300,
};

/* A page's first byte, a page's last, and both with one between. The last one ends the file. */
static const long sites[] = { 0x1000, 0x2fff, 0x3000, 0x3800, 0x3fff, 0 };

struct file {
	struct test *t;
	/* Has the mappings. */
	struct pool *pool;
	const char *path;
	int fd;
	long function;
	uint8_t bytes[4 * PAGE];
};

struct mapping {
	void *start;
	size_t size;
};

static void unmap(void *mapping)
{
	munmap(((struct mapping *)mapping)->start, ((struct mapping *)mapping)->size);
}

/* At @at if that is not NULL. A failure ends the batch. */
static uint8_t *map(const struct file *f, void *at, long page, long pages, int protection,
		    int flags)
{
	const struct mapping mapping = { mmap(at, (size_t)(pages * PAGE), protection,
					      flags | (at ? MAP_FIXED : 0), f->fd, page * PAGE),
					 (size_t)(pages * PAGE) };

	if (!must(f->t, mapping.start != MAP_FAILED || !error_set(errno, "cannot map %s", f->path)))
		exit(1);
	pool_defer(f->pool, unmap, pool_copy(f->pool, &mapping, sizeof(mapping)));
	return mapping.start;
}

static uint8_t *map_code(const struct file *f, long page, long pages)
{
	return map(f, NULL, page, pages, PROT_READ | PROT_EXEC, MAP_PRIVATE);
}

/* On the @offsets, which end in 0, until @pool is freed. Returns its count, or NULL. */
static const volatile uint64_t *attach(const struct file *f, struct pool *pool, const long *offsets,
				       long semaphore, struct bpf_request request)
{
	for (; *offsets; offsets++)
		*PUSH(pool, request.sites.items, request.sites.count) =
			(struct site){ f->path, (uint64_t)*offsets, (uint64_t)semaphore, NULL };
	request.way = UPROBE_MULTI;
	request.pid = request.pid ?: getpid();
	return bpf_attach(pool, &request);
}

/* The link goes with the pool that this returns. */
static struct pool *probe_sites(const struct file *f, long semaphore, pid_t pid)
{
	struct pool *pool = pool_new(f->pool);

	must_as(f->t, attach(f, pool, sites, semaphore, (struct bpf_request){ .pid = pid }),
		"kernel.refused");
	return pool;
}

static void expect_page(const struct file *f, const uint8_t *memory, long page, bool probed,
			const char *what)
{
	uint8_t expected[PAGE];
	long at = 0;

	memcpy(expected, f->bytes + page * PAGE, PAGE);
	for (const long *site = sites; probed && *site; site++)
		if (*site / PAGE == page)
			expected[*site % PAGE] = INT3;
	while (at < PAGE - 1 && memory[at] == expected[at])
		at++;
	check_as(f->t, memory[at] == expected[at], "kernel.memory",
		 "%s has the byte %#x, not %#x, at offset %#lx", what, memory[at], expected[at],
		 page * PAGE + at);
}

static void edges(struct file *f)
{
	const uint8_t *early[4], *late[4];
	struct pool *link;

	for (int page = 1; page < 4; page++)
		early[page] = map_code(f, page, 1);
	link = probe_sites(f, 0, 0);
	for (int page = 1; page < 4; page++) {
		late[page] = map_code(f, page, 1);
		expect_page(f, early[page], page, true, "a mapping from before the probe");
		expect_page(f, late[page], page, true, "a new mapping");
	}
	pool_free(link);
	for (int page = 1; page < 4; page++)
		expect_page(f, late[page], page, false, "after the probe, a mapping");
}

/* What can be written to is data. */
static void writable(struct file *f)
{
	const uint8_t *early = map(f, NULL, 1, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE);

	probe_sites(f, 0, 0);
	expect_page(f, map_code(f, 1, 1), 1, true, "code");
	expect_page(f, early, 1, false, "data from before the probe");
	expect_page(f, map(f, NULL, 1, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE), 1, false, "data");
}

static void resized(struct file *f)
{
	uint8_t *code;

	probe_sites(f, 0, 0);
	code = map_code(f, 1, 8);
	munmap(code + PAGE, 2 * PAGE);
	if (!must(f->t, mremap(code, PAGE, 3 * PAGE, 0) == code || !error_set(errno, "mremap")))
		return;
	expect_page(f, code + 2 * PAGE, 3, true, "a mapping that has grown");
	/* Away, and back to merge with its neighbour. Without a fix, the kernel leaks a page. */
	if (kernel_has(f->t, FIXED_GUEST)) {
		mremap(code, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, code + 5 * PAGE);
		mremap(code + 5 * PAGE, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, code);
	}
	mprotect(code, PAGE, PROT_READ);
	expect_page(f, code, 1, true, "a mapping that was split off");
}

static const uint8_t *expect_semaphore(const struct file *f, const uint8_t *data, int expected,
				       const char *where)
{
	check_as(f->t, data[SEMAPHORE] == expected, "kernel.memory",
		 "the semaphore is %d, not %d, %s", data[SEMAPHORE], expected, where);
	return data;
}

/* A loader maps the code before the data. Each of the five sites raises the semaphore. */
static void late_semaphore(struct file *f)
{
	const int both = PROT_READ | PROT_WRITE;
	struct file other = *f;
	const uint8_t *data;
	struct pool *link;
	pid_t child;

	/* This link never fires, but keeps the uprobes. */
	probe_sites(f, SEMAPHORE, getppid());
	map_code(f, 1, 3);
	pool_free(probe_sites(f, SEMAPHORE, 0));
	data = expect_semaphore(f, map(f, NULL, 0, 1, both, MAP_PRIVATE), 0, "after a first probe");
	mprotect((void *)data, PAGE, PROT_READ);
	link = probe_sites(f, SEMAPHORE, 0);
	expect_semaphore(f, data, 0, "where it cannot be written");
	expect_semaphore(f, map(f, NULL, 0, 1, both, MAP_SHARED), 0, "in the file");
	/* Neither another page, nor another file, nor another process may get what is due to it. */
	map(f, NULL, 1, 1, both, MAP_PRIVATE);
	other.fd = pool_fd(f->pool, open("/proc/self/exe", O_RDONLY | O_CLOEXEC));
	map(&other, NULL, 0, 1, both, MAP_PRIVATE);
	child = fork();
	if (!child)
		_exit(munmap(map(f, NULL, 0, 1, both, MAP_PRIVATE), PAGE));
	waitpid(child, NULL, 0);
	data = expect_semaphore(f, map(f, NULL, 0, 1, both, MAP_PRIVATE), 5, "once it is mapped");
	pool_free(link);
	expect_semaphore(f, data, 0, "after the probe");
}

/* If one site is refused, the one before it must not stay. */
static void refusals(struct file *f)
{
	const uint8_t *code = map_code(f, 1, 3);

	for (const long *bad = (const long[]){ OWN_INT3, HLT, 0 }; *bad; bad++) {
		check_as(f->t,
			 !attach(f, f->pool, (const long[]){ *sites, *bad, 0 }, 0,
				 (struct bpf_request){ 0 }),
			 "kernel.accepted", "the kernel probes the instruction %#x",
			 f->bytes[*bad]);
		expect_page(f, code, 1, false, "after a refusal, the code");
	}
	probe_sites(f, 0, 0);
	check_as(f->t, !attach(f, f->pool, sites, SEMAPHORE, (struct bpf_request){ 0 }),
		 "kernel.accepted", "a site can have two semaphores");
	expect_page(f, code, 1, true, "after a second probe was refused, the code");
}

static sigjmp_buf way_out;

static void leap(int number)
{
	siglongjmp(way_out, number);
}

/* Returns 0, or the signal that the code raises. */
static int call(const uint8_t *code)
{
	int number;

	for (const int *each = (const int[]){ SIGILL, SIGTRAP, SIGSEGV, 0 }; *each; each++)
		signal(*each, leap);
	number = sigsetjmp(way_out, 1);
	if (!number)
		((void (*)(void))code)();
	for (const int *each = (const int[]){ SIGILL, SIGTRAP, SIGSEGV, 0 }; *each; each++)
		signal(*each, SIG_DFL);
	return number;
}

static const volatile uint64_t *probe_function(const struct file *f, bool on_return)
{
	const volatile uint64_t *runs = attach(f, f->pool, (const long[]){ f->function, 0 }, 0,
					       (struct bpf_request){ .on_return = on_return });

	return must_as(f->t, runs, "kernel.refused") ? runs : NULL;
}

/* Calls the function in a mapping of the whole file, before and after it may be optimised. */
static bool call_twice(const struct file *f, const uint8_t *start, const volatile uint64_t *runs)
{
	const uint64_t before = *runs;

	for (int i = 0; i < 2; i++)
		if (!check_as(f->t, !call(start + f->function), "kernel.changed program-dies",
			      "the probed function raises a signal"))
			return false;
	return check_as(f->t, *runs == before + 2, "kernel.count", "two calls give %d hits",
			(int)(*runs - before));
}

/* Within reach of a call, the only room for its trampoline is far below, far above, or nowhere. */
static void crowded(struct file *f)
{
	static const long holes[] = { -REACH + 16 * PAGE, REACH - 16 * PAGE, REACH + 4 * PAGE };
	const volatile uint64_t *runs = optimised_nop(f->t) ? probe_function(f, false) : NULL;
	struct rlimit limit;

	if (runs && !getrlimit(RLIMIT_AS, &limit) && limit.rlim_cur != RLIM_INFINITY) {
		skip(f->t, "the address space is limited", "run with ulimit -v unlimited");
		return;
	}
	for (size_t i = 0; runs && i < ARRAY_SIZE(holes); i++) {
		uint8_t *start = map(f, NULL, 0, 2 * REACH / PAGE + 16, PROT_NONE,
				     MAP_PRIVATE | MAP_ANONYMOUS) +
				 REACH;

		map(f, start, 0, 4, PROT_READ | PROT_EXEC, MAP_PRIVATE);
		munmap(start + holes[i], 4 * PAGE);
		if (call_twice(f, start, runs))
			check_as(f->t, (start[f->function] == INT3) == (holes[i] > REACH),
				 "kernel.memory",
				 "with room %ld bytes away, the probe starts with the byte %#x",
				 holes[i], start[f->function]);
	}
}

/* NULL unless there is exactly one. */
static uint8_t *mapping_called(const struct file *f, const char *name)
{
	const struct strings lines =
		split(f->pool, file_read(f->pool, "/proc/self/maps", NULL), "\n");
	uint8_t *start = NULL;
	int count = 0;

	for (size_t i = 0; i < lines.count; i++)
		if (strstr(lines.items[i], name) && !count++)
			start = (uint8_t *)strtoul(lines.items[i], NULL, 16);
	return check_as(f->t, count == 1, "kernel.memory", "%d mappings are called %s", count,
			name) ?
		       start :
		       NULL;
}

/* A kernel that optimises probes has all the fixes for this. */
static void kernel_pages(struct file *f)
{
	const volatile uint64_t *runs = optimised_nop(f->t) ? probe_function(f, true) : NULL;
	uint8_t *start = map_code(f, 0, 8), *slots;

	map(f, start + 4 * PAGE, 0, 4, PROT_READ | PROT_EXEC, MAP_PRIVATE);
	if (!runs || !call_twice(f, start, runs) || !call_twice(f, start + 4 * PAGE, runs))
		return;
	slots = mapping_called(f, "[uprobes]");
	if (!slots)
		return;
	check_as(f->t, !memcmp(slots + PAGE / 2, f->bytes, PAGE / 2), "kernel.memory",
		 "the unused slots hold old data of the kernel");
	for (uint8_t *const *page =
		     (uint8_t *const[]){ slots, mapping_called(f, "[uprobes-trampoline]"), NULL };
	     *page; page++)
		check_as(f->t,
			 mremap(*page, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED,
				map_code(f, 0, 1)) == MAP_FAILED,
			 "kernel.accepted", "a page that probes jump to can be moved");
}

/* A debugger's breakpoint in generated code is no uprobe. */
static void generated_breakpoint(struct file *f)
{
	const int all = PROT_READ | PROT_WRITE | PROT_EXEC;
	uint8_t *code;

	if (!need_anonymous_code(f->t, all, MAP_PRIVATE))
		return;
	code = map(f, NULL, 0, 2, all, MAP_PRIVATE | MAP_ANONYMOUS) + PAGE;
	memcpy(code, (const uint8_t[]){ INT3, RET }, 2);
	probe_sites(f, 0, 0);
	expect_page(f, map_code(f, 1, 1), 1, true, "code");
	check_as(f->t, call(code) == SIGTRAP, "kernel.changed", "int3 raises no SIGTRAP");
}

/* Of the case's pipe. */
static int ends[2];

static void *read_byte(void *code)
{
	char byte;

	return ((ssize_t(*)(int, void *, size_t))code)(ends[0], &byte, 1) == 1 ? code : NULL;
}

/* Other signals have to wait for the end of the step, but not this one. */
static void killed_in_slot(struct file *f)
{
	const double deadline = now() + time_limit(CHILD_SECONDS);
	uint8_t *code = map_code(f, 0, 4) + READ;
	const pid_t child = fork();
	const volatile uint64_t *runs;
	int status = 0;

	/* It takes one byte, and then blocks under the probe for as long as we have the pipe. */
	if (!child)
		_exit(close(ends[1]) || read(ends[0], &(char){ 0 }, 1) != 1 || read_byte(code));
	if (!must(f->t, child > 0 || !error_set(errno, "fork")))
		return;
	runs = attach(f, f->pool, (const long[]){ READ + 2, 0 }, 0,
		      (struct bpf_request){ .pid = child });
	dprintf(ends[1], " ");
	while (must_as(f->t, runs, "kernel.refused") && !*runs && now() < deadline)
		sched_yield();
	kill(child, SIGKILL);
	while (!waitpid(child, &status, WNOHANG) && now() < deadline)
		sched_yield();
	check_as(f->t, WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL, "kernel.changed",
		 "SIGKILL does not end a task in a probed system call");
}

/* A page has 31 slots. A thread keeps its own while it blocks, and the others wait for one. */
static void more_threads_than_slots(struct file *f)
{
	const double deadline = now() + time_limit(CHILD_SECONDS);
	uint8_t *code = map_code(f, 0, 4) + READ;
	const volatile uint64_t *runs;
	pthread_t threads[40];
	size_t started = 0, right = 0;
	void *result;

	/* A thread that is never woken would hold up every teardown on the machine. */
	if (!need_features(f->t, GUEST))
		return;
	runs = attach(f, f->pool, (const long[]){ READ + 2, 0 }, 0, (struct bpf_request){ 0 });
	while (must_as(f->t, runs, "kernel.refused") && started < ARRAY_SIZE(threads) &&
	       !pthread_create(&threads[started], NULL, read_byte, code))
		started++;
	while (started && *runs < started && now() < deadline)
		sched_yield();
	dprintf(ends[1], "%*s", (int)started, "");
	for (size_t i = 0; i < started; i++)
		right += !pthread_join(threads[i], &result) && result;
	check_as(f->t, right == ARRAY_SIZE(threads) && *runs == right, "kernel.changed",
		 "%zu of %zu threads read their byte, or one is hit twice", right,
		 ARRAY_SIZE(threads));
}

static const struct row {
	const char *name;
	void (*steps)(struct file *f);
} rows[] = {
	{ "edges", edges },
	{ "writable", writable },
	{ "resized", resized },
	{ "late-semaphore", late_semaphore },
	{ "refusals", refusals },
	{ "crowded", crowded },
	{ "kernel-pages", kernel_pages },
	{ "generated-breakpoint", generated_breakpoint },
	{ "killed-in-slot", killed_in_slot },
	{ "more-threads-than-slots", more_threads_than_slots },
};

static void run(struct test *t)
{
	const struct row *row = t->data;
	struct file f = { t, pool_new(t->pool),
			  pool_printf(t->pool, "%s/%s", t->scratch, row->name),
			  .function = FUNCTION_END - optimised_nop_size() };

	memset(f.bytes + PAGE, 0x90, 3 * PAGE);
	memcpy(f.bytes + f.function,
	       optimised_nop_size() == 5 ? "\x0f\x1f\x44\0" : "\x66\x2e\x0f\x1f\x84\0\0\0\0",
	       (size_t)optimised_nop_size());
	f.bytes[FUNCTION_END] = RET;
	f.bytes[OWN_INT3] = INT3;
	f.bytes[HLT] = 0xf4;
	memcpy(f.bytes + READ, (const uint8_t[]){ 0x31, 0xc0, 0x0f, 0x05, 0x90, 0x90, RET }, 7);
	f.fd = pool_fd(f.pool, open(f.path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0700));
	if (!must(t, !pipe(ends) || !error_set(errno, "pipe")))
		return;
	pool_fd(f.pool, ends[0]);
	pool_fd(f.pool, ends[1]);
	if (arch_host() != &arch_x86_64)
		skip(t, "the code is x86's", "use tools/guest.sh --arch amd64");
	else if (must(t, write(f.fd, f.bytes, sizeof(f.bytes)) == sizeof(f.bytes) ||
				 !error_set(errno, "cannot write %s", f.path)) &&
		 need_bpf(t, UPROBE_MULTI))
		row->steps(&f);
	pool_free(f.pool);
}

void generate_cases(struct suite *suite)
{
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		add_case(suite,
			 (struct test_case){ .run = run,
					     .data = &rows[i],
					     .needs = NEED_UPROBES,
					     .batch = "links" },
			 "%s", rows[i].name);
}
