// SPDX-License-Identifier: GPL-2.0
/* How today's tags differ from those in the baselines and known faults of release 0.2. */
#include "harness/kinds.h"

const struct term replaced_tags[] = {
	{ "section-shifted", "+other-bias +module" },
	{ "no-source", "+list.source +none" },
	{ "never-hit", "+probe.hits +none" },
	{ "file-suffix", "+entry -entry" },
	{ "same-line", "+line -line" },
	{ "sdt-bias", "+other-bias +marker" },
	{ "absent-page", "+no-workaround +recorder" },
	{ "fp-term-after-dwarf", "+term-over-dwarf +fp" },
	{ "limit-term-after-dwarf", "+term-over-dwarf +dwarf" },
	{ "slow-addr2line", "+no-workaround +perf-script" },
	{ "child-signal", "+no-workaround +perf-trace +dwarf" },
	{ "unsorted", "+no-workaround +perf-trace +fp" },
	{ 0 },
};

static const char released_tags[] =
	"entry line offset return line-0 in-file file-line version dotted function alias clone "
	"inlined part inlined-part piece-symbol old-version ifunc label plain-line inlined-line "
	"own-line shared-line no-statement foreign-line no-function not-in-file at-end past-end "
	"inlined-return file-suffix at-entry local-entry section-shifted on-plt plt-got on-copy "
	"on-namesake same-line same-function other-function no-address as-offset negative-line "
	"no-source unsuffixed too-few never-hit source range del dry-run forced refused "
	"other-name name-taken demangled plain-name overloaded symtab-version near-name no-die "
	"no-decl-line outside-text cold-host shared-address starts-inlined padded "
	"abstract-origin body-first cross-unit discarded-copy no-aranges offset-differs file-0 "
	"dwz split-dwarf pubnames no-dwarf debuglink minidebuginfo pie module vmlinux "
	"eh-frame-type eh-frame-apart sdt-bias dwarf-4 dwarf-5 no-location computed in-register "
	"in-frame fixed-address constant frame-unset shadows void-pointer cfa-based bit-field "
	"data-bit-offset string 8-bit 16-bit 32-bit 64-bit byte-extended as-number unnamed "
	"chain-ends several-lost replaced below-top below-library dump-end absent-page "
	"debug-frame debug-file no-eh-frame-hdr popped-frame-pointer signed-return shifted-code "
	"context-value return-pending trampoline second-program after-exec after-dlclose "
	"like-entry signal-frame added-caller saved-without-frame after-call before-signal "
	"interrupted two-names mangled rust-v0 rust-closure name-in-minidebug addr2line-too "
	"no-cfi no-line other-source return-set text-not-first cfi-step frame-incomplete "
	"repeated recorder perf-script perf-trace fp dwarf kernel-chain deferred "
	"extended-register pinned dwarf-by-config fp-term-after-dwarf limit-term-after-dwarf "
	"slow-addr2line no-echo child-signal unsorted bad-address unwind-libdw unwind-libunwind "
	"lines-libdw lines-llvm lines-libbfd lines-addr2line";

bool tag_is_as_in_0_2(const char *key, const char *tag)
{
	/* Some findings have since gained or lost these. */
	if (equal(tag, "interrupted") || (equal(tag, "no-aranges") && starts_with(key, "frame.")) ||
	    (equal(tag, "too-few") && starts_with(key, "kernel.")))
		return false;
	return !term_find(finding_tags, tag) || key_has(released_tags, tag);
}
