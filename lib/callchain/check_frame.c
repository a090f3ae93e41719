// SPDX-License-Identifier: GPL-2.0
/* Compares what is printed of one frame with what its file says. */
#include <inttypes.h>
#include <string.h>

#include "binary/demangle.h"
#include "binary/scopes.h"
#include "callchain/addr2line.h"
#include "callchain/findings.h"

/* The @key with the tags of the code at @pc. */
static const char *key_at(const struct chain_findings *f, const char *key, const struct pc *pc)
{
	const struct object *object = pc->object;
	struct cfi_row row;
	Dwarf_Addr bias;

	key = tagged(f->t, key, object && object->header.e_type == ET_DYN ? "pie" : NULL);
	key = tagged(f->t, key, object && object_has_shifted_code(object) ? "shifted-code" : NULL);
	key = tagged(f->t, key, object && dwarf_getalt(object_dwarf(object, &bias)) ? "dwz" : NULL);
	return tagged(f->t, key, pc_cfi_row(pc, &row) ? NULL : "no-cfi");
}

/* The same for a finding about lines or inlined frames. */
static const char *dwarf_key_at(const struct chain_findings *f, const char *key,
				const struct pc *pc)
{
	uint64_t address;

	if (pc_locate(pc, &address) && aranges_lack(pc->object, address))
		key = tagged(f->t, key, "no-aranges");
	return key_at(f, key, pc);
}

/*
 * The same for one that is missing, which it may be because perf has read no DWARF of the file. A
 * @cause accounts for it better, unless this perf can miss such a file and has shown no sign of it.
 */
static const char *missing_key_at(const struct chain_findings *f, const char *key,
				  const struct pc *pc, const char *cause)
{
	bool unread;

	key = dwarf_key_at(f, key, pc);
	unread = f->route->source != NATIVE &&
		 key_has(route_key(f->t, f->route, ""), "lines-libdw") &&
		 (key_has(key, "pie") || key_has(key, "no-aranges"));
	if (unread && cause && !(equal(cause, "after-call") && f->route->unwinder == DWARF))
		unread = f->expected->no_dwarf_seen &&
			 perf_at_least(test_perf_features(f->t), "7.3");
	return tagged(f->t, key, unread ? "unread" : NULL);
}

static bool is_signal_trampoline(const struct pc *pc)
{
	struct cfi_row row;

	return pc_signal_return(pc) || (pc_cfi_row(pc, &row) && row.signal_frame);
}

static void report_name(struct chain_findings *f, struct diff_row *row)
{
	const struct expected_frame *expected = row->expected;
	const struct object *object = expected->pc->object;
	const char *cause = NULL, *key = "frame.name";

	if (is_named_off_by_one(expected, row->seen))
		cause = expected->pc->after_call && !is_at_start(&expected->frame) ?
				"after-call" :
				"before-signal";
	if (cause && !expected->pc->after_call && !is_signal_trampoline(expected->pc))
		key = "frame.name interrupted";
	key = key_at(f, tagged(f->t, key, cause), expected->pc);
	if (!row->seen->symbol && object && object_section(object, ".gnu_debugdata"))
		cause = "name-in-minidebug";
	if (row->seen->symbol || cause)
		add_finding(f, row, key, cause, "gives the name %s to %s",
			    row->seen->symbol ?: UNKNOWN, frame_name(f, &expected->frame));
	else
		add_finding(f, row, "frame.nameless", NULL, "has no name for the frame %s",
			    frame_name(f, &expected->frame));
}

/* perf prints a linkage name, never a plain one, and demangles it unless it is told not to. */
static void check_spelling(struct chain_findings *f, struct diff_row *row)
{
	const bool raw = f->expected->expect.mangled;
	const char *seen = row->seen->symbol, *mangled = NULL, *key = "frame.name";

	for (const char *const *name = row->expected->frame.linkage_names; name && *name; name++) {
		struct strings spellings = { .pool = f->pool };

		add_spellings(&spellings, *name);
		if (spellings.count && !raw ? list_has(spellings.items, seen) : equal(*name, seen))
			return;
		if (spellings.count)
			mangled = *name;
	}
	if (!mangled)
		return;
	key = tagged(f->t, key, "has-mangling");
	key = tagged(f->t, key, is_mangled(seen) ? "mangled" : NULL);
	key = tagged(f->t, key, starts_with(mangled, "_R") ? "rust-v0" : NULL);
	add_finding(f, row, key, NULL, "gives the name %s to %s", seen,
		    raw ? mangled : demangle(f->pool, mangled, SPELLING_FULL));
}

static bool same_line(const struct frame *a, const struct frame *b)
{
	return a->file && b->file && a->line == b->line &&
	       equal(base_name(a->file), base_name(b->file));
}

/* Whether @seen has the line of one of the frames at @pc. */
static bool has_line_at(struct pool *pool, const struct pc *pc, const struct frame *seen)
{
	struct chain chain = { 0 };

	pc_symbolise(pool, pc, true, &chain);
	for (size_t i = 0; i < chain.count; i++)
		if (same_line(&chain.frames[i], seen))
			return true;
	return false;
}

static bool may_ask_binutils(const struct chain_findings *f)
{
	const char *tags = route_key(f->t, f->route, "");

	return key_has(tags, "lines-addr2line") || key_has(tags, "lines-libbfd");
}

static void check_line(struct chain_findings *f, struct diff_row *row)
{
	const struct expected_frame *expected = row->expected;
	const struct pc other = pc_off_by_one(expected->pc);
	const struct frame *right = &expected->frame, *seen = row->seen;
	const char *cause = NULL, *key;

	/* A frame stands for those inlined into it that are not shown, and has the first's line. */
	for (const struct diff_row *inner = row; inner > f->diff.rows; inner--) {
		if (inner[-1].seen || inner[-1].expected->level != expected->level)
			break;
		right = &inner[-1].expected->frame;
	}
	/* The vDSO may have lines, but perf has no file to look them up in. */
	if (!right->file || !right->line || same_line(seen, right) || *expected->pc->path != '/')
		return;
	if (may_ask_binutils(f) && addr2line_agrees(f->t, expected->pc, seen) &&
	    !addr2line_agrees(f->t, expected->pc, right))
		cause = "addr2line-too";
	else if (expected->pc->after_call &&
		 (has_line_at(f->pool, &other, seen) ||
		  (may_ask_binutils(f) && addr2line_agrees(f->t, &other, seen))))
		cause = "after-call";
	if (!seen->file || !seen->line)
		key = missing_key_at(f, "frame.line no-line", expected->pc, cause);
	else if (!equal(base_name(seen->file), base_name(right->file)))
		key = dwarf_key_at(f, "frame.line other-source", expected->pc);
	else
		key = dwarf_key_at(f, "frame.line", expected->pc);
	add_finding(f, row, key, cause, "gives the line %s:%u to %s, which is at %s:%u",
		    seen->file ? base_name(seen->file) : "??", seen->line, expected->label,
		    base_name(right->file), right->line);
}

static bool has_two_names(const struct frame *frame)
{
	for (const char *const *name = frame->linkage_names; name && *name; name++)
		if (!equal(*name, *frame->linkage_names))
			return true;
	return false;
}

static bool has_mangling(const struct frame *frame)
{
	for (const char *const *name = frame->linkage_names; name && *name; name++)
		if (is_mangled(*name))
			return true;
	return false;
}

static void check_object(struct chain_findings *f, struct diff_row *row)
{
	const struct frame *right = &row->expected->frame, *seen = row->seen;
	const char *name = frame_name(f, right);
	const char *marked = right->file ? "frame.marked-inlined" : "frame.marked-inlined no-dwarf";

	if (seen->inlined && !right->inlined)
		add_finding(
			f, row,
			key_at(f, tagged(f->t, marked, has_mangling(right) ? "has-mangling" : NULL),
			       row->expected->pc),
			has_two_names(right) ? "two-names" : NULL,
			"marks the physical frame %s as inlined", name);
	else if (right->inlined && !seen->inlined)
		add_finding(f, row, "frame.unmarked", NULL, "does not mark %s as inlined", name);
	else if (!equal(seen->object, right->object) && (seen->object || !seen->inlined))
		add_finding(f, row, "frame.object", NULL, "puts the frame %s in %s\nright: %s",
			    name, seen->object ?: "no object", right->object);
}

void check_frame(struct chain_findings *f, struct diff_row *row)
{
	const struct expected_frame *expected = row->expected;
	const struct frame *right = &expected->frame, *seen = row->seen;
	const int lag = seen->has_address ? address_lag(expected, seen) : 0;
	/*
	 * perf trace prints neither addresses nor offsets, but for an address in place of a name.
	 */
	const bool terse = f->route->source == TRACE;

	if (expected->stale)
		return;
	if (lag < 0 || (!seen->has_address && !terse)) {
		add_finding(f, row, "frame.address", NULL,
			    "has %s at the wrong address\nit has 0x%" PRIx64
			    ", for offset 0x%" PRIx64 " in the file",
			    expected->label, seen->address, expected->pc->offset);
		f->tags = "beside";
		check_object(f, row);
		f->tags = NULL;
		return;
	}
	if (!has_name_of(right, seen)) {
		report_name(f, row);
		if (!seen->inlined && (seen->symbol || !f->route->kernel))
			check_object(f, row);
		return;
	}
	if (!f->route->kernel)
		check_spelling(f, row);
	if (right->has_offset && !seen->has_offset && !terse)
		add_finding(f, row, "frame.offset", NULL, "shows no offset for %s",
			    expected->label);
	else if (right->has_offset && seen->has_offset &&
		 seen->offset + (uint64_t)lag != right->offset)
		add_finding(f, row, "frame.offset", NULL, "gives %s the offset 0x%" PRIx64,
			    expected->label, seen->offset);
	check_object(f, row);
	if (f->expected->expect.lines)
		check_line(f, row);
}

/* Whether a function called like @frame is inlined at the return address itself. */
static bool is_inlined_after_call(struct pool *pool, const struct pc *pc, const struct frame *frame)
{
	const struct pc other = pc_off_by_one(pc);
	struct chain chain = { 0 };

	pc_symbolise(pool, &other, true, &chain);
	for (size_t i = 0; i + 1 < chain.count; i++)
		if (has_name_of(&chain.frames[i], frame))
			return true;
	return false;
}

void check_inlined(struct chain_findings *f, struct diff_row *row, const struct diff_row *host,
		   bool beside)
{
	const struct pc *pc = host->expected->pc;
	const struct frame *frame = row->seen ?: &row->expected->frame;
	const char *cause = NULL, *key = row->seen ? "frame.inlined-false" : "frame.inlined-lost";

	if (!frame->inlined)
		return;
	key = tagged(f->t, key, beside ? "beside" : NULL);
	if (frame->symbol && strstr(frame->symbol, row->seen ? "$u7b$closure" : "{{closure}}"))
		key = tagged(f->t, key, "rust-closure");
	if (!row->seen && may_ask_binutils(f) && addr2line_omits(f->t, pc, frame))
		cause = "addr2line-too";
	else if (pc->after_call && is_inlined_after_call(f->pool, pc, frame) == !!row->seen)
		cause = "after-call";
	key = row->seen ? dwarf_key_at(f, key, pc) : missing_key_at(f, key, pc, cause);
	add_finding(f, row, key, cause,
		    row->seen ? "has a false frame %s" : "lost the inlined frame %s",
		    frame_text(f->pool, frame));
}
