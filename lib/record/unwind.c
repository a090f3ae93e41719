// SPDX-License-Identifier: GPL-2.0
#include "record/unwind.h"

#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/text.h"
#include "binary/cfi.h"
#include "binary/debugfile.h"

/* libdwfl wants a thread id, and has no use for the real one. */
#define ANY_THREAD 1
#define NR_SESSIONS 8
#define NR_KNOWN_PCS 1024
#define STEP_BITS 13
/* No larger than any page, so that reading a word brings in no page but its own. */
#define PIECE_SIZE 4096
/*
 * So far below the stack pointer, the one instruction that a live thread has run may have written.
 */
#define BELOW_STACK 512

/* What the CFI says of a plain frame, whose return address lies just below its CFA. */
struct step {
	const struct mapping *mappings;
	/* As maps_place() gives it. */
	struct pc pc;
	int64_t cfa_offset, frame_pointer_at;
	bool cfa_on_frame_pointer, outermost;
};

/* libdwfl's view of one set of mappings. */
struct session {
	const struct mapping *mappings;
	Dwfl *dwfl;
	/* Addresses that have CFI, and whose files libdwfl has been told of. */
	uint64_t ready[NR_KNOWN_PCS];
};

struct unwinder {
	struct pool *pool;
	const struct arch *arch;
	struct maps *maps;
	struct session sessions[NR_SESSIONS];
	size_t nr_started;
	/* By address: steps that libdwfl has been seen to take, and that are quicker without it. */
	struct step steps[1 << STEP_BITS];

	/* The sample in hand. */
	struct session *session;
	uint64_t dump_start;
	uint8_t dump[UINT16_MAX];
	size_t dump_size;
	struct pc *pcs;
	size_t count, limit, room;
	/* The stopped thread whose memory adds to the dump, or 0; and the last piece read of it. */
	pid_t live;
	uint64_t piece_start;
	uint8_t piece[PIECE_SIZE + sizeof(uint64_t)];
	size_t piece_size;

	/*
	 * Where libdwfl starts: at the sample, and again past each frame that CFI does not explain.
	 * That frame will be pcs[first], and @again says that libdwfl has yet to see it.
	 */
	struct pc start;
	uint64_t registers[REGISTER_LIMIT];
	bool known[REGISTER_LIMIT];
	size_t first;
	bool again;
	/* The link register in the latest frame, unless that is in a call. */
	uint64_t link;
	/* The arch's forgotten register, in the latest frame in which libdwfl knew it. */
	uint64_t forgotten;
	/* The latest frame's CFI has asked for a word that is not in the dump, or has failed. */
	bool missed, failed;
};

uint64_t unwind_register_mask(const struct arch *arch)
{
	uint64_t mask = 1ull << arch->perf_pc;

	for (const struct register_run *run = arch->registers; run->count; run++)
		mask |= ((1ull << run->count) - 1) << run->perf;
	return mask;
}

static uint8_t *dumped_word(struct unwinder *u, uint64_t address)
{
	const uint64_t at = address - u->dump_start;

	return at < u->dump_size && u->dump_size - at >= sizeof(uint64_t) ? u->dump + at : NULL;
}

static const uint8_t *live_word(struct unwinder *u, uint64_t address)
{
	const uint64_t at = address % PIECE_SIZE, end = at + sizeof(uint64_t);

	if (!u->live || u->dump_start - address - 1 < BELOW_STACK)
		return NULL;
	if (u->piece_start != address - at || u->piece_size < end) {
		const struct iovec ours = { u->piece, MAX(end, PIECE_SIZE) };
		const struct iovec theirs = { (void *)(uintptr_t)(address - at), ours.iov_len };
		const ssize_t got = process_vm_readv(u->live, &ours, 1, &theirs, 1, 0);

		u->piece_start = address - at;
		u->piece_size = got < 0 ? 0 : (size_t)got;
	}
	return u->piece_size < end ? NULL : u->piece + at;
}

static bool read_dump(struct unwinder *u, uint64_t address, uint64_t *word)
{
	const uint8_t *dumped = dumped_word(u, address) ?: live_word(u, address);

	if (!dumped)
		return false;
	memcpy(word, dumped, sizeof(*word));
	/* Only addresses matter to unwinding, so any word may be taken for one. */
	*word = arch_strip(u->arch, *word);
	return true;
}

static bool read_word(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *word, void *arg)
{
	struct unwinder *u = arg;
	uint64_t at;
	int regno;

	(void)dwfl;
	if (read_dump(u, address, word))
		return true;
	u->missed |= address >= u->dump_start || (u->live && u->dump_start - address > BELOW_STACK);
	/*
	 * An epilogue's CFI still points at slots that it has popped back into their registers. But
	 * where the frame goes first, the register may have yet to be loaded.
	 */
	if (address >= u->dump_start || u->first || u->arch->walk == WALK_LINK_FIRST ||
	    !pc_locate(&u->pcs[0], &at))
		return false;
	regno = cfi_register_in_slot(u->pcs[0].object, at, u->registers, address);
	if (regno >= 0)
		*word = u->registers[regno];
	return regno >= 0;
}

static pid_t next_thread(Dwfl *dwfl, void *arg, void **thread)
{
	const bool first = !*thread;

	(void)dwfl;
	*thread = arg;
	return first ? ANY_THREAD : 0;
}

static bool set_registers(Dwfl_Thread *thread, void *arg)
{
	const struct unwinder *u = arg;

	dwfl_thread_state_register_pc(thread, u->start.address - u->start.after_call);
	for (int regno = 0; regno < REGISTER_LIMIT; regno++)
		if (u->known[regno] &&
		    !dwfl_thread_state_registers(thread, regno, 1, &u->registers[regno]))
			return false;
	return true;
}

static bool knows_of(Dwfl *dwfl, uint64_t address)
{
	Dwfl_Module *module = dwfl_addrmodule(dwfl, address);
	Dwarf_Addr start, end;

	return module && dwfl_module_info(module, NULL, &start, &end, NULL, NULL, NULL, NULL) &&
	       start <= address && address < end;
}

/* Tells libdwfl of the file at @pc. False if there is no CFI to go on with. */
static bool prepare(struct session *session, const struct pc *pc)
{
	const uint64_t inside = pc->address - pc->after_call;
	uint64_t *ready = &session->ready[inside % NR_KNOWN_PCS];
	struct cfi_row row;
	uint64_t address;

	if (inside && *ready == inside)
		return true;
	if (!pc_locate(pc, &address) || !cfi_row_at(pc->object, address, &row))
		return false;
	if (!knows_of(session->dwfl, inside)) {
		const char *path = pc->object->path;
		const int fd = fcntl(pc->object->fd, F_DUPFD_CLOEXEC, 0);

		dwfl_report_begin_add(session->dwfl);
		if (fd >= 0 &&
		    !dwfl_report_elf(session->dwfl, path, path, fd, inside - address, true))
			close(fd);
		dwfl_report_end(session->dwfl, NULL, NULL);
	}
	if (knows_of(session->dwfl, inside))
		*ready = inside;
	return *ready == inside;
}

/* The caller goes on to set the registers that it knows. */
static void start_at(struct unwinder *u, uint64_t address, bool after_call)
{
	u->start = maps_place(u->maps, u->session->mappings, address, after_call);
	memset(u->known, 0, sizeof(u->known));
	u->again = true;
}

static void set_register(struct unwinder *u, unsigned int regno, uint64_t value)
{
	u->registers[regno] = arch_strip(u->arch, value);
	u->known[regno] = true;
}

static void start_at_interrupted(struct unwinder *u, const struct signal_return *layout,
				 uint64_t frame)
{
	const struct register_run *run = u->arch->registers;
	uint64_t value;

	if (!read_dump(u, frame + layout->pc_at, &value))
		return;
	start_at(u, value, false);
	for (unsigned int i = 0; i < run->count; i++)
		if (read_dump(u, frame + layout->registers_at + i * sizeof(value), &value))
			set_register(u, run->dwarf + i, value);
}

/* A callee has left the frame pointer below the dump, but the back chain is the CFA. */
static bool start_by_back_chain(struct unwinder *u, const struct pc *pc)
{
	uint64_t cfa;
	struct cfi_row row;

	if (!pc->after_call || !pc_cfi_row(pc, &row) || !row.cfa_on_frame_pointer ||
	    !read_dump(u, pc->stack_pointer, &cfa))
		return false;
	start_at(u, pc->address, true);
	set_register(u, u->arch->stack_pointer, pc->stack_pointer);
	set_register(u, u->arch->frame_pointer, cfa - (uint64_t)row.cfa_offset);
	return true;
}

/* The frame is found by a register that its callees have left alone, and libdwfl has dropped. */
static bool start_by_forgotten(struct unwinder *u, const struct pc *pc, Dwfl_Frame *state)
{
	const unsigned int forgotten = u->arch->forgotten_register;
	struct cfi_row row;
	Dwarf_Word value;

	if (!forgotten || !dwfl_frame_reg(state, forgotten, &u->forgotten) ||
	    u->count == u->first || !pc_cfi_row(pc, &row) || row.cfa_register != forgotten)
		return false;
	start_at(u, pc->address, true);
	for (unsigned int regno = 0; regno < REGISTER_LIMIT; regno++)
		if (!dwfl_frame_reg(state, regno, &value))
			set_register(u, regno, value);
	set_register(u, forgotten, u->forgotten);
	return true;
}

/* Notes how a frame leads to its caller, which is pcs[count]. */
static void tie_to_callee(struct unwinder *u)
{
	struct pc *caller = &u->pcs[u->count], *callee = caller - 1;
	uint64_t word;

	callee->caller_in_link = u->link && u->link == caller->address;
	callee->chained =
		read_dump(u, callee->stack_pointer, &word) && word == caller->stack_pointer;
}

/* For pcs[count]. */
static void make_room(struct unwinder *u)
{
	if (u->count == u->room) {
		u->room = 2 * u->room + 64;
		u->pcs = pool_resize(u->pool, u->pcs, u->room * sizeof(*u->pcs));
	}
}

/* A stack that leads back into itself comes to repeat the frame that is half as deep. */
static bool goes_round(const struct unwinder *u)
{
	const struct pc *last = &u->pcs[u->count - 1], *half = &u->pcs[(u->count - 1) / 2];

	return last != half && last->address == half->address &&
	       last->stack_pointer == half->stack_pointer;
}

static int take_frame(Dwfl_Frame *state, void *arg)
{
	struct unwinder *u = arg;
	const struct arch *arch = u->arch;
	const bool first = u->count == u->first;
	const struct signal_return *signal_return;
	struct pc *pc = &u->pcs[u->count];
	struct cfi_row callee;
	Dwarf_Addr address;
	bool exact, more;

	if (!dwfl_frame_pc(state, &address, NULL))
		return DWARF_CB_ABORT;
	u->missed = false;
	*pc = first ? u->start : maps_place(u->maps, u->session->mappings, address, true);
	pc->knows_frame_pointer = !dwfl_frame_reg(state, arch->frame_pointer, &pc->frame_pointer);
	dwfl_frame_reg(state, arch->stack_pointer, &pc->stack_pointer);
	if (arch->walk == WALK_LINK_FIRST && !pc->knows_frame_pointer && start_by_back_chain(u, pc))
		return DWARF_CB_ABORT;
	if (start_by_forgotten(u, pc, state))
		return DWARF_CB_ABORT;
	if (u->count)
		tie_to_callee(u);

	signal_return = pc_signal_return(pc);
	pc->signal_return = signal_return;
	more = !signal_return && prepare(u->session, pc);
	/* A signal can come at a function's first instruction, with no CFI for the byte before. */
	if (!more && !first && pc_cfi_row(pc - 1, &callee) && callee.signal_frame) {
		pc->after_call = false;
		more = prepare(u->session, pc);
	}
	/* Neither a signal's trampoline nor the code that the signal interrupted is in a call. */
	if (signal_return || (more && !first && dwfl_frame_pc(state, &address, &exact) && exact))
		pc->after_call = false;
	if (!arch->link_register || pc->after_call ||
	    dwfl_frame_reg(state, arch->link_register, &u->link))
		u->link = 0;
	if (signal_return)
		start_at_interrupted(u, signal_return, pc->stack_pointer);
	u->count++;
	make_room(u);
	if (goes_round(u))
		u->again = more = false;
	return u->count < u->limit && more ? DWARF_CB_OK : DWARF_CB_ABORT;
}

/* Such a stack ends in a frame that has neither a back chain nor a return address. */
static bool ends_back_chain(struct unwinder *u, const struct pc *pc)
{
	uint64_t frame, next, return_address;

	return u->arch->walk == WALK_LINK_FIRST && pc->after_call &&
	       read_dump(u, pc->stack_pointer, &frame) && read_dump(u, frame, &next) && !next &&
	       read_dump(u, frame + u->arch->record_return_at, &return_address) && !return_address;
}

static void end_sessions(void *arg)
{
	struct unwinder *u = arg;

	for (size_t i = 0; i < NR_SESSIONS; i++)
		dwfl_end(u->sessions[i].dwfl);
}

struct unwinder *unwinder_new(struct pool *pool, const struct arch *arch, struct maps *maps)
{
	struct unwinder *u = pool_alloc(pool, sizeof(*u));

	u->pool = pool;
	u->arch = arch;
	u->maps = maps;
	make_room(u);
	pool_defer(pool, end_sessions, u);
	return u;
}

static struct session *session_for(struct unwinder *u, const struct mapping *mappings)
{
	struct session *session;

	for (size_t i = 0; i < NR_SESSIONS; i++)
		if (u->sessions[i].dwfl && u->sessions[i].mappings == mappings)
			return &u->sessions[i];
	session = &u->sessions[u->nr_started++ % NR_SESSIONS];
	dwfl_end(session->dwfl);
	*session = (struct session){ .mappings = mappings, .dwfl = dwfl_begin(&local_debug_files) };
	return session;
}

static uint64_t sampled(const struct unwinder *u, const struct record *record, unsigned int perf)
{
	const uint64_t before = unwind_register_mask(u->arch) & ((1ull << perf) - 1);

	return record->sample.registers[__builtin_popcountll(before)];
}

static void load_sample(struct unwinder *u, const struct record *record)
{
	const struct stack_dump *stack = &record->sample.stack;

	start_at(u, sampled(u, record, u->arch->perf_pc), false);
	for (const struct register_run *run = u->arch->registers; run->count; run++)
		for (unsigned int i = 0; i < run->count; i++)
			set_register(u, run->dwarf + i, sampled(u, record, run->perf + i));
	u->dump_start = u->registers[u->arch->stack_pointer];
	u->dump_size = stack->size;
	memcpy(u->dump, stack->own, stack->own_size);
	if (stack->shared)
		memcpy(u->dump + stack->own_size, stack->shared, stack->size - stack->own_size);
}

/*
 * Walks the frame records in the dump beside @count frames of the kernel's chain. True if the two
 * agree wherever the dump does not hold the @trampoline; with @patch, those words are replaced.
 */
static bool follow_records(struct unwinder *u, const struct pc *pcs, size_t count,
			   uint64_t trampoline, bool patch)
{
	uint64_t record = u->registers[u->arch->frame_pointer], value;

	/* With a back chain, a function saves its return address in its caller's frame. */
	if (u->arch->walk != WALK_RECORDS && !read_dump(u, u->dump_start, &record))
		return false;
	for (size_t i = 0; i < count; i++) {
		const uint8_t *next = dumped_word(u, record);
		uint8_t *slot = dumped_word(u, record + u->arch->record_return_at);

		if (!next || !slot)
			break;
		memcpy(&value, slot, sizeof(value));
		value = arch_strip(u->arch, value);
		if (value != arch_strip(u->arch, trampoline) && value != pcs[i].address)
			return false;
		if (patch)
			memcpy(slot, &pcs[i].address, sizeof(value));
		memcpy(&record, next, sizeof(record));
	}
	return true;
}

/*
 * A pending return probe has swapped a return address on the stack for its trampoline. Newer
 * kernels put the true one back in their own chain, so it can be had from there.
 */
static void undo_return_probes(struct unwinder *u, const struct stack *fp)
{
	const struct mapping *area = u->session->mappings;

	while (area && area->file && !equal(area->file->record.mmap.path, "[uprobes]"))
		area = area->older;
	/*
	 * The records start at the chain's second frame, or its third if one came from elsewhere.
	 */
	for (size_t first = 1; area && area->file && first <= 2 && first < fp->count; first++) {
		if (follow_records(u, fp->pcs + first, fp->count - first, area->start, false)) {
			follow_records(u, fp->pcs + first, fp->count - first, area->start, true);
			break;
		}
	}
}

static enum stack_end end_outside_files(const struct pc *pc)
{
	if (!pc->path)
		return STACK_UNMAPPED;
	if (equal(pc->path, "[uprobes]"))
		return STACK_RETURN_PROBE;
	return *pc->path == '[' || starts_with(pc->path, "//") ||
			       starts_with(pc->path, "/memfd:") ||
			       starts_with(pc->path, "/dev/zero") ?
		       STACK_GENERATED :
		       STACK_UNREADABLE;
}

static enum stack_end find_end(const struct unwinder *u, const struct stack_dump *dump)
{
	const struct pc *last = &u->pcs[u->count - 1];
	struct cfi_row row;
	const bool has_row = pc_cfi_row(last, &row);

	if (last->outermost || (has_row && row.outermost))
		return STACK_WHOLE;
	if (u->count == u->limit)
		return STACK_LIMIT;
	if (!last->object)
		return end_outside_files(last);
	if (!has_row && !last->signal_return)
		return STACK_NO_CFI;
	if (u->live)
		return u->failed || u->missed || last->signal_return ? STACK_BAD_CFI : STACK_WHOLE;
	if (last->stack_pointer && last->stack_pointer - u->dump_start > dump->size)
		return STACK_ELSEWHERE;
	if (u->missed || last->signal_return)
		return dump->size < dump->room ? STACK_DUMP_SHORT : STACK_DUMP_FULL;
	return u->failed ? STACK_BAD_CFI : STACK_WHOLE;
}

static struct step *step_at(struct unwinder *u, uint64_t address)
{
	return &u->steps[(address ^ (uintptr_t)u->session->mappings << 16) * 0x9e3779b97f4a7c15 >>
			 (64 - STEP_BITS)];
}

static const struct step *known_step(struct unwinder *u, uint64_t address, bool after_call)
{
	const struct step *step = step_at(u, address);

	return step->pc.object && step->pc.address == address &&
			       step->pc.after_call == after_call &&
			       step->mappings == u->session->mappings ?
		       step :
		       NULL;
}

/* Gives the @caller its address and its two pointers. */
static bool take_step(struct unwinder *u, const struct step *step, const struct pc *pc,
		      struct pc *caller)
{
	const uint64_t cfa = (step->cfa_on_frame_pointer ? pc->frame_pointer : pc->stack_pointer) +
			     (uint64_t)step->cfa_offset;

	caller->stack_pointer = cfa;
	caller->frame_pointer = pc->frame_pointer;
	return cfa > pc->stack_pointer && read_dump(u, cfa - sizeof(uint64_t), &caller->address) &&
	       (!step->frame_pointer_at ||
		read_dump(u, cfa + (uint64_t)step->frame_pointer_at, &caller->frame_pointer));
}

static void learn_steps(struct unwinder *u)
{
	for (const struct pc *pc = u->pcs; !u->arch->link_register && pc < u->pcs + u->count;
	     pc++) {
		struct cfi_row row;
		struct step step;
		struct pc next;

		if (known_step(u, pc->address, pc->after_call) || !pc->knows_frame_pointer ||
		    !pc_cfi_row(pc, &row) || row.signal_frame)
			continue;
		step = (struct step){
			u->session->mappings,
			maps_place(u->maps, u->session->mappings, pc->address, pc->after_call),
			row.cfa_offset,
			row.frame_pointer_at,
			row.cfa_on_frame_pointer,
			row.outermost
		};
		if (row.outermost ||
		    (pc + 1 < u->pcs + u->count && pc[1].after_call && pc[1].knows_frame_pointer &&
		     (row.cfa_on_frame_pointer || row.cfa_register == u->arch->stack_pointer) &&
		     row.saves_frame_pointer == !!row.frame_pointer_at &&
		     take_step(u, &step, pc, &next) && next.address == pc[1].address &&
		     next.stack_pointer == pc[1].stack_pointer &&
		     next.frame_pointer == pc[1].frame_pointer))
			*step_at(u, pc->address) = step;
	}
}

/* False unless known steps lead all the way to the outermost frame. */
static bool follow_steps(struct unwinder *u)
{
	struct pc next = { .address = u->start.address,
			   .stack_pointer = u->registers[u->arch->stack_pointer],
			   .frame_pointer = u->registers[u->arch->frame_pointer] };

	for (const struct step *step;
	     u->count < u->limit && (step = known_step(u, next.address, u->count));) {
		struct pc *pc = &u->pcs[u->count];

		*pc = step->pc;
		pc->stack_pointer = next.stack_pointer;
		pc->frame_pointer = next.frame_pointer;
		pc->knows_frame_pointer = true;
		if (!step->outermost && !take_step(u, step, pc, &next))
			break;
		u->count++;
		make_room(u);
		if (step->outermost)
			return true;
	}
	u->count = 0;
	return false;
}

static struct stack unwind_sample(struct pool *pool, struct unwinder *u,
				  const struct record *sample, const struct stack *fp)
{
	static const Dwfl_Thread_Callbacks callbacks = {
		.next_thread = next_thread,
		.memory_read = read_word,
		.set_initial_registers = set_registers,
	};

	if (!sample->sample.registers)
		return (struct stack){ fp->pcs, !!fp->count, STACK_NO_REGISTERS };
	u->session = session_for(u, maps_of(u->maps, sample->pid));
	u->count = u->piece_size = 0;
	load_sample(u, sample);
	undo_return_probes(u, fp);
	if (follow_steps(u))
		return (struct stack){ pool_copy(pool, u->pcs, u->count * sizeof(*u->pcs)),
				       u->count, STACK_WHOLE };
	while (u->again && u->count < u->limit) {
		u->again = false;
		u->first = u->count;
		u->pcs[u->first] = u->start;
		u->missed = false;
		u->failed =
			!prepare(u->session, &u->start) ||
			(dwfl_pid(u->session->dwfl) != ANY_THREAD &&
			 !dwfl_attach_state(u->session->dwfl, NULL, ANY_THREAD, &callbacks, u)) ||
			dwfl_getthread_frames(u->session->dwfl, ANY_THREAD, take_frame, u);
		if (u->count == u->first)
			u->count++;
		make_room(u);
	}
	learn_steps(u);
	u->pcs[u->count - 1].outermost = ends_back_chain(u, &u->pcs[u->count - 1]);
	return (struct stack){ pool_copy(pool, u->pcs, u->count * sizeof(*u->pcs)), u->count,
			       find_end(u, &sample->sample.stack) };
}

struct stack unwind(struct pool *pool, struct unwinder *u, const struct record *sample,
		    const struct stack *fp, size_t limit)
{
	u->live = 0;
	u->limit = limit && limit < CHAIN_LIMIT ? limit : CHAIN_LIMIT;
	return unwind_sample(pool, u, sample, fp);
}

struct stack unwind_live(struct pool *pool, struct unwinder *u, const struct record *sample,
			 const struct stack *fp)
{
	u->live = (pid_t)sample->tid;
	u->limit = LIVE_LIMIT;
	return unwind_sample(pool, u, sample, fp);
}

bool unwind_finds_records(struct unwinder *u, uint64_t record, const struct pc *pcs, size_t count)
{
	uint64_t value;

	for (size_t i = 0; i < count; i++)
		if (u->arch->walk != WALK_RECORDS ||
		    !read_dump(u, record + u->arch->record_return_at, &value) ||
		    value != arch_strip(u->arch, pcs[i].address) || !read_dump(u, record, &record))
			return false;
	return true;
}

uint64_t unwind_stack_pointer(const struct unwinder *u, const struct record *sample)
{
	const unsigned int wanted = u->arch->stack_pointer;

	for (const struct register_run *run = u->arch->registers;
	     sample->sample.registers && run->count; run++)
		if (wanted - run->dwarf < run->count)
			return sampled(u, sample, run->perf + wanted - run->dwarf);
	return 0;
}
