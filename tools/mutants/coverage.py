#!/usr/bin/env -S python3 -B
# SPDX-License-Identifier: GPL-2.0
"""usage: coverage.py build|guest|report perf|kernel OUT [CASE...]

build   makes OUT/perf or OUT/obj, a perf or a kernel that counts the lines that it runs.
guest   runs cases with it in a guest, and adds to the counts. GUEST_ARGS goes to guest.sh.
report  prints the lines that it has not run, by function, and then the share that it has.
docs/coverage.md has the method.
"""
import base64
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import build_kernel
import build_perf
import mutation

SOURCE = f"linux-{mutation.SERIES}"
NO_MEMORY = r"(return|ret =) -ENOMEM;|goto \w*nomem\w*;"


class Subject:
    """A program, and the files of it that count."""
    files: list[str]
    source: Path
    objects: Path
    # Runs the cases in "$@", and leaves the counts below $TMPDIR/counts.
    guest_command: str

    def build(self) -> None:
        raise NotImplementedError

    def guest_options(self) -> list[str]:
        return []

    def counts(self, function: str, file: str) -> bool:
        raise NotImplementedError

    def out_of_reach(self, function: str, text: list[str], index: int) -> bool:
        raise NotImplementedError


class Perf(Subject):
    files = [f"{name}.c" for name in """builtin-probe util/probe-event util/probe-finder
        util/probe-file util/dwarf-aux util/unwind-libdw util/srcline util/addr2line util/libdw
        util/debuginfo util/unwind util/unwind-libunwind util/callchain builtin-trace
        util/symbol util/symbol-elf util/dso util/build-id builtin-buildid-cache
        builtin-buildid-list""".split()]
    guest_command = """[ $# -gt 0 ] || set -- 'module_[chmn]*' placement_kallsyms
        GCOV_PREFIX=$TMPDIR/counts /suite/run_tests.sh --load-modules "$@" >/dev/null"""
    # The functions that serve no probe. docs/coverage.md gives the rule in words.
    UNRELATED = re.compile(r"""
        # perf annotate
        (__)?die_(get_(pointer_type|cfa|scopes|member_type)|deref_ptr_type|collect_.*
        |find_(func_rettype|variable_by|var_|scope|member_offset).*)|(reg|offset)_from_dwarf_op
        |check_allowed_ops|match_var_offset|is_breg_access_indirect|.*annotat.*
        |(__)?dso__(read_symbol|debuginfo)|find_file_offset
        # System calls in perf trace, with their descriptors, summaries and replay
        |(?!.*(syscall_arg_fmt|syscall_tp_fields|scnprintf_(hex|ptr|char_array))).*syscall.*
        |.*(sys_enter|sys_exit|tp_field_|_tp_(uint|ptr)_field|ev_qualifier|strarray).*
        |.*(thread_trace|_fd_path|_files_|vfs_getname|duration|summary|_stats).*
        |thread__(trace|set_filename_pos|nr_events)|pid__scnprintf_fd
        |trace__(fprintf_(entry_head|thread)|printf_interrupted_entry|replay|process_sample)
        |entry_cmp|trace_nr_events_cmp
        # Page faults, the scheduler, BPF, BTF and the kernels of guests
        |.*(pgfault|pagefaults|sched_stat|bpf|btf|guest).*|print_location
        # Making a copy of /proc/kcore
        |kcore_(copy|extract|_).*|build_id_cache__.*kcore.*|same_kallsyms_reloc|copy_bytes
        |phdr_data__new|compare_proc_modules""", re.VERBOSE)

    def __init__(self, out: Path) -> None:
        self.out = out
        self.source = self.objects = out / SOURCE / "tools/perf"
        os.environ["PERF"] = str(out / "perf")

    def build(self) -> None:
        additions: defaultdict[str, str] = defaultdict(str)
        for file in map(Path, self.files):
            additions[str(file.with_name("Build"))] += f"CFLAGS_{file.stem}.o += --coverage\n"
        mutation.apply([], build_perf.unpack(mutation.SERIES, self.out / SOURCE), additions)
        build_perf.make(self.source, "DEBUG=1", "EXTRA_CFLAGS=-DNDEBUG=1", "LDFLAGS=--coverage")
        # A case that drops its privileges cannot write the counts, and must not hear of that.
        perf = shlex.quote(str(self.source / "perf"))
        (self.out / "perf").write_text(f'#!/bin/sh\nGCOV_ERROR_FILE=/dev/null exec {perf} "$@"\n')
        (self.out / "perf").chmod(0o755)

    def counts(self, function: str, file: str) -> bool:
        return True

    def out_of_reach(self, function: str, text: list[str], index: int) -> bool:
        return bool(self.UNRELATED.fullmatch(function)
                    or re.fullmatch(NO_MEMORY, text[index].strip()))


class Kernel(Subject):
    files = """kernel/events/uprobes.c arch/x86/kernel/uprobes.c kernel/kprobes.c
        arch/x86/kernel/kprobes/core.c arch/x86/kernel/kprobes/opt.c
        arch/x86/kernel/kprobes/ftrace.c kernel/trace/fprobe.c kernel/trace/rethook.c
        arch/x86/kernel/rethook.c kernel/trace/trace_uprobe.c kernel/trace/trace_kprobe.c
        kernel/trace/trace_fprobe.c kernel/trace/trace_eprobe.c kernel/trace/trace_dynevent.c
        kernel/trace/trace_probe.c kernel/trace/trace_probe_tmpl.h
        kernel/trace/trace_probe_kernel.h kernel/trace/trace_btf.c kernel/events/callchain.c
        kernel/unwind/deferred.c kernel/unwind/user.c arch/x86/events/core.c""".split()
    guest_command = """cd /sys/kernel/debug/gcov && echo >reset || exit
        /suite/run_tests.sh --load-modules --only kernel "$@" | grep '^not ok' >&2
        mkdir "$TMPDIR/counts"
        find . -name '*.gcda' -exec cp --parents -t "$TMPDIR/counts" {} +"""
    # Only code in the kernel can call these, and no system call leads to any that does.
    KERNEL_ONLY = re.compile(r"""
        dynevent_.*|(__)?kprobe_event_(cmd_init|gen_cmd_start|add_fields|delete)
        |trace_kprobe_run_command|register_k(ret)?probes|dump_kprobe|kprobe_free_init_mem
        |register_fprobe_syms|get_ftrace_locations|symbols_cmp|__fprobe_kprobe_handler
        |kprobe_busy_(begin|end)|kprobe_ftrace_kill|unwind_deferred_(init|cancel)
        |eprobe_trigger_(init|free|cmd_parse|reg_func|unreg_func)|dyn_event_register""", re.VERBOSE)
    # Tests for a broken kernel, lack of memory, lockdown or shadow stacks.
    NEVER = re.compile(r"\b(WARN|BUG)\w*\(|\bshstk_|security_locked_down|(?<!re)alloc\w*\(|krealloc"
                       r"|\bk(str|mem)n?dup|kasprintf|argv_split")
    PLAIN_TEST = re.compile(r"if \((unlikely\()?(!|IS_ERR\()?[\w>.-]+\)*( \{)?")

    def __init__(self, out: Path) -> None:
        self.source, self.objects = out / SOURCE, out / "obj"

    def build(self) -> None:
        additions: defaultdict[str, str] = defaultdict(str)
        for file in map(Path, self.files):
            if file.suffix == ".c":
                additions[f"{file.parent}/Makefile"] += f"GCOV_PROFILE_{file.stem}.o := y\n"
        if not self.source.exists():
            mutation.unpack(mutation.SERIES, self.source)
        mutation.apply([], self.source, additions)
        build_kernel.make(self.source, self.objects)

    def guest_options(self) -> list[str]:
        return ["--kernel", str(self.objects), "--cpus", "2"]

    def counts(self, function: str, file: str) -> bool:
        return file != "arch/x86/events/core.c" or function.startswith("perf_callchain_user")

    def out_of_reach(self, function: str, text: list[str], index: int) -> bool:
        """docs/coverage.md gives the rule in words."""
        if self.KERNEL_ONLY.fullmatch(function) or re.search(r"ENOMEM|\b(WARN|BUG)", text[index]):
            return True
        start = next(n for n in range(index, -1, -1) if re.match(rf"(\S.*)?\b{function}\(|\w+\(",
                                                                 text[n]))
        if re.search(r"__(init|weak)\b", text[start - 1] + text[start]):
            return True
        depth = indentation(text[index])
        for n in range(index - 1, start, -1):
            if 0 < indentation(text[n]) < depth:
                depth = indentation(text[n])
                # A plain test of a result takes its meaning from the statement before it.
                plain = self.PLAIN_TEST.fullmatch(text[n].strip())
                before = next(m for m in range(n - 1, -1, -1) if indentation(text[m]) == depth
                              or m == start) if plain else n
                if "if (" in text[n] and self.NEVER.search("".join(text[before:n + 1])):
                    return True
        return False


def indentation(line: str) -> int:
    """Blank lines, comments and labels have none."""
    is_code = line.strip() and not re.match(r"\s*(/?\*|\w+:)", line)
    return len(line.expandtabs()) - len(line.expandtabs().lstrip()) if is_code else 0


def guest(subject: Subject, cases: list[str]) -> None:
    """The guest cannot write our files, so its counts come back as text."""
    packed = subprocess.check_output(
        [Path(__file__).parents[1] / "guest.sh", *subject.guest_options(),
         *shlex.split(os.environ.get("GUEST_ARGS", "")), "--exec",
         subject.guest_command + '\ntar -cz -C "$TMPDIR/counts" . | base64', "--", *cases])
    with tempfile.TemporaryDirectory() as top:
        subprocess.run(["tar", "-xz", "-C", top], input=base64.b64decode(packed), check=True)
        counts = top + str(subject.objects)
        if any(subject.objects.rglob("*.gcda")):
            subprocess.run(["gcov-tool", "merge", "-o", subject.objects, subject.objects, counts],
                           check=True)
        else:
            shutil.copytree(counts, subject.objects, dirs_exist_ok=True)


def read_counts(subject: Subject) -> dict[str, dict[int, tuple[str, int]]]:
    """For each line with code, its function and how often it ran, in all objects together."""
    found: dict[str, dict[int, tuple[str, int]]] = {file: {} for file in subject.files}
    objects = [f"{file[:-2]}.o" for file in found if file.endswith(".c")]
    output = subprocess.check_output(["gcov", "--json-format", "--stdout", *objects],
                                     cwd=subject.objects, stderr=subprocess.DEVNULL)
    for part in (part for text in output.splitlines() for part in json.loads(text)["files"]):
        file = os.path.relpath(subject.objects / part["file"], subject.source)
        for line in part["lines"] if file in found else ():
            number, function = line["line_number"], line.get("function_name", "")
            if subject.counts(function, file):
                found[file][number] = function, found[file].get(number, ("", 0))[1] + line["count"]
    return found


def print_share(name: str, counts: list[int]) -> None:
    reached = sum(map(bool, counts))
    print(f"{name:36} {reached:5} of {len(counts):5} lines {reached / max(len(counts), 1):6.1%}")


def report(subject: Subject) -> None:
    every: defaultdict[str, list[int]] = defaultdict(list)
    within_reach: defaultdict[str, list[int]] = defaultdict(list)
    for file, lines in read_counts(subject).items():
        text = (subject.source / file).read_text().split("\n")
        for number, (function, count) in sorted(lines.items()):
            every[file].append(count)
            if count or not subject.out_of_reach(function, text, number - 1):
                within_reach[file].append(count)
                if not count:
                    print(f"{file}:{number}: {function}: {text[number - 1].strip()}")
    for file in subject.files:
        print_share(file, within_reach[file])
    for name, counts in ("within reach", within_reach), ("all lines", every):
        print_share(f"total, {name}", [count for file in subject.files for count in counts[file]])


def main(action: str, name: str, out: str, *cases: str) -> None:
    subject = (Perf if name == "perf" else Kernel)(Path(out).resolve())
    if action == "build":
        Path(out).mkdir(parents=True, exist_ok=True)
        subject.build()
    elif action == "guest":
        guest(subject, list(cases))
    else:
        report(subject)


if __name__ == "__main__":
    if len(sys.argv) < 4 or sys.argv[1] not in ("build", "guest", "report") \
            or sys.argv[2] not in ("perf", "kernel"):
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"coverage.py: {error}")
