// SPDX-License-Identifier: GPL-2.0
/* It calls bpf(2) itself, since a libbpf can make only the links that are older than it is. */
#include "bpf.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <linux/bpf.h>
#include <linux/btf.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define GET_ATTACH_COOKIE 174
#define CALL_OF_KERNEL_FUNCTION 2
#define MAP_IS_MAPPABLE (1u << 10)
#define LINK_CREATE 28

struct link_attr {
	uint32_t program, target, way, flags;
	union {
		uint64_t perf_cookie;
		struct {
			uint32_t flags, count;
			uint64_t names, addresses, cookies;
		} kprobes;
		struct {
			uint64_t path, offsets, semaphores, cookies;
			uint32_t count, flags, pid, unused;
		} uprobes;
	};
};

struct program {
	struct bpf_insn code[32];
	uint32_t count;
};

static int bpf(struct pool *pool, int command, const void *attr, size_t size)
{
	const int fd = pool_fd(pool, (int)syscall(SYS_bpf, command, attr, size));

	return fd < 0 ? error_set(errno, "the command %d of bpf(2) fails", command) : fd;
}

/* The ids of bpf_session_is_return() and bpf_session_cookie(). Without libbpf, they stay 0. */
static const int *session_functions(void)
{
	static int ids[2];
	void *libbpf = ids[0] ? NULL : dlopen("libbpf.so.1", RTLD_NOW);
	void *(*load)(void) = libbpf ? dlsym(libbpf, "btf__load_vmlinux_btf") : NULL;
	void *btf = load ? load() : NULL;

	if (btf) {
		int (*find)(void *, const char *, uint32_t) =
			dlsym(libbpf, "btf__find_by_name_kind");
		void (*release)(void *) = dlsym(libbpf, "btf__free");

		ids[0] = find(btf, "bpf_session_is_return", BTF_KIND_FUNC);
		ids[1] = find(btf, "bpf_session_cookie", BTF_KIND_FUNC);
		release(btf);
	}
	return ids;
}

static bool is_session(enum bpf_way way)
{
	return way == KPROBE_SESSION || way == UPROBE_SESSION;
}

static void emit(struct program *p, uint8_t code, int to, int from, short offset, int constant)
{
	p->code[p->count++] = (struct bpf_insn){ code, to & 15, from & 15, offset, constant };
}

/* r6 is the context, r7 what to add to the count, and r8 says whether this is a return. */
static void write_program(struct program *p, const struct bpf_request *r, int map, int cookie)
{
	const uint8_t move = BPF_ALU64 | BPF_MOV, word = BPF_MEM | BPF_DW;

	emit(p, move | BPF_X, 6, 1, 0, 0);
	emit(p, move, 7, 0, 0, 1);
	emit(p, BPF_JMP | BPF_CALL, 0, 0, 0, GET_ATTACH_COOKIE);
	emit(p, BPF_JMP | BPF_JEQ, 0, 0, 1, cookie);
	emit(p, move, 7, 0, 0, 0);
	if (is_session(r->way) && session_functions()[1] > 0) {
		emit(p, move | BPF_X, 1, 6, 0, 0);
		emit(p, BPF_JMP | BPF_CALL, 0, CALL_OF_KERNEL_FUNCTION, 0, session_functions()[0]);
		emit(p, move | BPF_X, 8, 0, 0, 0);
		emit(p, BPF_ALU64 | BPF_AND, 8, 0, 0, 1);
		emit(p, move | BPF_X, 1, 6, 0, 0);
		emit(p, BPF_JMP | BPF_CALL, 0, CALL_OF_KERNEL_FUNCTION, 0, session_functions()[1]);
		emit(p, BPF_JMP | BPF_JNE, 8, 0, 1, 0);
		emit(p, BPF_ST | word, 0, 0, 0, cookie);
		emit(p, BPF_LDX | word, 0, 0, 0, 0);
		emit(p, BPF_JMP | BPF_JEQ, 0, 0, 1, cookie);
		emit(p, move, 7, 0, 0, 0);
	}
	if (r->store.size) {
		emit(p, move, 1, 0, 0, r->store.value);
		emit(p, BPF_STX | word, 6, 1, r->store.offset, 0);
	}
	emit(p, BPF_LD | BPF_IMM | BPF_DW, 1, BPF_PSEUDO_MAP_VALUE, 0, map);
	emit(p, 0, 0, 0, 0, 0);
	emit(p, BPF_STX | BPF_XADD | BPF_DW, 1, 7, 0, 0);
	if (r->result == BY_TURNS) {
		emit(p, BPF_LDX | word, 0, 1, 0, 0);
		emit(p, BPF_ALU64 | BPF_RSH, 0, 0, 0, 1);
		emit(p, BPF_ALU64 | BPF_AND, 0, 0, 0, 1);
	} else {
		emit(p, move, 0, 0, 0, r->result);
	}
	emit(p, BPF_JMP | BPF_EXIT, 0, 0, 0, 0);
}

static int load(struct pool *pool, const struct bpf_request *r, int map, int cookie)
{
	struct program p = { .count = 0 };
	union bpf_attr *attr = pool_alloc(pool, sizeof(*attr));

	write_program(&p, r, map, cookie);
	attr->prog_type = BPF_PROG_TYPE_KPROBE;
	attr->expected_attach_type = r->way == ON_PERF_EVENT ? 0 : r->way;
	attr->insns = (uintptr_t)p.code;
	attr->insn_cnt = p.count;
	attr->license = (uintptr_t) "GPL";
	return bpf(pool, BPF_PROG_LOAD, attr, sizeof(*attr));
}

static int make_link(struct pool *pool, const struct bpf_request *r, int program, uint64_t cookie)
{
	struct link_attr *attr = pool_alloc(pool, sizeof(*attr));
	uint64_t offsets[8], semaphores[8], cookies[8] = { cookie };

	attr->program = (uint32_t)program;
	attr->way = r->way;
	for (size_t i = 0; i < r->sites.count && i < ARRAY_SIZE(offsets); i++) {
		offsets[i] = r->sites.items[i].offset;
		semaphores[i] = r->sites.items[i].semaphore;
		cookies[i] = cookie;
	}
	if (r->way == ON_PERF_EVENT) {
		attr->target = (uint32_t)r->perf_event;
		attr->perf_cookie = cookie;
	} else if (r->way == KPROBE_MULTI || r->way == KPROBE_SESSION) {
		attr->kprobes = (typeof(attr->kprobes)){ r->on_return, 1, (uintptr_t)&r->function,
							 .cookies = (uintptr_t)cookies };
	} else {
		attr->uprobes = (typeof(attr->uprobes)){ (uintptr_t)r->sites.items->path,
							 (uintptr_t)offsets,
							 (uintptr_t)semaphores,
							 (uintptr_t)cookies,
							 (uint32_t)r->sites.count,
							 r->on_return,
							 (uint32_t)r->pid,
							 0 };
	}
	return bpf(pool, LINK_CREATE, attr, sizeof(*attr));
}

static void unmap(void *count)
{
	munmap(count, sizeof(uint64_t));
}

const volatile uint64_t *bpf_attach(struct pool *pool, const struct bpf_request *request)
{
	static int cookie = 1000;
	const uint32_t array[] = { BPF_MAP_TYPE_ARRAY, sizeof(uint32_t), sizeof(uint64_t), 1,
				   MAP_IS_MAPPABLE };
	const int map = bpf(pool, BPF_MAP_CREATE, array, sizeof(array));
	const int program = map < 0 ? -1 : load(pool, request, map, ++cookie);
	const int link = program < 0 ? -1 : make_link(pool, request, program, (uint64_t)cookie);
	void *count;

	if (link < 0)
		return NULL;
	if (request->link)
		*request->link = link;
	count = mmap(NULL, sizeof(uint64_t), PROT_READ, MAP_SHARED, map, 0);
	if (count == MAP_FAILED) {
		error_set(errno, "cannot map a BPF array");
		return NULL;
	}
	pool_defer(pool, unmap, count);
	return count;
}

/* A kernel that knows the way gets as far as the target, and finds that it is none. */
bool has_bpf(struct test *t, enum bpf_way way)
{
	struct pool *pool = pool_new(t->pool);
	struct site folder = { .path = "/" };
	const struct bpf_request nowhere = { way, .perf_event = -1,
					     .function = "kfix_no_such_function",
					     .sites = { &folder, 1 } };
	const bool known =
		!bpf_attach(pool, &nowhere) && (error_number() == EBADF || error_number() == ESRCH);

	if (!known)
		note(t, "%s", error_text());
	pool_free(pool);
	return known;
}

bool need_bpf(struct test *t, enum bpf_way way)
{
	return has_bpf(t, way) ||
	       skip(t, "the kernel has no such BPF link, or we may not make one",
		    "as root, boot Linux 6.13 or later with CONFIG_BPF_EVENTS, CONFIG_BPF_JIT and CONFIG_FPROBE");
}

const char *bpf_describe(struct pool *pool, int perf_event)
{
	static const char *const types[] = { [BPF_FD_TYPE_KPROBE] = "kprobe",
					     [BPF_FD_TYPE_KRETPROBE] = "kretprobe",
					     [BPF_FD_TYPE_UPROBE] = "uprobe",
					     [BPF_FD_TYPE_URETPROBE] = "uretprobe" };
	union bpf_attr *attr = pool_alloc(pool, sizeof(*attr));
	char name[4096] = "";
	uint64_t semaphore;

	attr->task_fd_query.pid = (uint32_t)getpid();
	attr->task_fd_query.fd = (uint32_t)perf_event;
	attr->task_fd_query.buf = (uintptr_t)name;
	attr->task_fd_query.buf_len = sizeof(name);
	if (syscall(SYS_bpf, BPF_TASK_FD_QUERY, attr, sizeof(*attr)) ||
	    attr->task_fd_query.fd_type >= ARRAY_SIZE(types))
		return NULL;
	semaphore = attr->task_fd_query.fd_type < BPF_FD_TYPE_UPROBE ?
			    0 :
			    attr->task_fd_query.probe_addr;
	return pool_printf(pool, "%s %s+%" PRIu64 "%s",
			   types[attr->task_fd_query.fd_type] ?: "other", name,
			   (uint64_t)attr->task_fd_query.probe_offset,
			   semaphore ? pool_printf(pool, "(%#" PRIx64 ")", semaphore) : "");
}

const char *bpf_describe_link(struct pool *pool, int link)
{
	uint64_t offsets[8] = { 0 }, semaphores[8] = { 0 };
	char path[4096] = "";
	/* The start of struct bpf_link_info, which older headers lack. */
	struct {
		uint32_t type, id, program, unused;
		uint64_t path, offsets, semaphores, cookies;
		uint32_t path_size, count, flags, pid;
	} info = { .path = (uintptr_t)path,
		   .offsets = (uintptr_t)offsets,
		   .semaphores = (uintptr_t)semaphores,
		   .path_size = sizeof(path),
		   .count = ARRAY_SIZE(offsets) };
	union bpf_attr *attr = pool_alloc(pool, sizeof(*attr));
	struct text text = { .pool = pool };

	attr->info.bpf_fd = (uint32_t)link;
	attr->info.info_len = sizeof(info);
	attr->info.info = (uintptr_t)&info;
	if (syscall(SYS_bpf, BPF_OBJ_GET_INFO_BY_FD, attr, sizeof(*attr)) || !*path)
		return NULL;
	text_printf(&text, "%s/%u pid=%u return=%u", path, info.path_size, info.pid, info.flags);
	for (size_t i = 0; i < info.count && i < ARRAY_SIZE(offsets); i++)
		text_printf(&text, " %#" PRIx64 "(%#" PRIx64 ")", offsets[i], semaphores[i]);
	return text.data;
}
