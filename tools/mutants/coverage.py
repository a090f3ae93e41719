#!/usr/bin/env -S python3 -B
# SPDX-License-Identifier: GPL-2.0
"""usage: coverage.py build|guest|report OUT

build   makes OUT/perf, a perf that counts the lines that it runs.
guest   runs the cases that need kprobes with that perf in a guest, and adds to the counts.
report  prints the lines that it has not run, by function, and then the share that it has.
docs/coverage.md has the method.
"""
import base64
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import build_perf
import mutation

SOURCE = f"linux-{mutation.SERIES}"
PROBE_FILES = """builtin-probe util/probe-event util/probe-finder util/probe-file util/dwarf-aux
    util/unwind-libdw util/srcline util/addr2line util/libdw""".split()
FILES = PROBE_FILES + "util/debuginfo util/unwind util/unwind-libunwind util/callchain".split()
# What no probe's user reaches: the helpers of perf annotate --data-type, and running out of memory.
ANNOTATE = re.compile(r"""
    (__)?die_(get_(pointer_type|cfa|scopes|member_type)|deref_ptr_type|collect_.*
    |find_(func_rettype|variable_by|var_|scope|member_offset).*)|(reg|offset)_from_dwarf_op
    |check_allowed_ops|match_var_offset|is_breg_access_indirect""", re.VERBOSE)
NO_MEMORY = re.compile(r"(return|ret =) -ENOMEM;|goto \w*nomem\w*;")
GUEST_CASES = "module_chains module_hits module_mixed module_names placement_kallsyms".split()
GUEST_COMMAND = """GCOV_PREFIX=$TMPDIR/counts /suite/run_tests.sh --load-modules "$@" >/dev/null
tar -cz -C "$TMPDIR/counts" . | base64"""


def build(out: Path) -> None:
    source = build_perf.unpack(mutation.SERIES, out / SOURCE)
    build_perf.make(source, "DEBUG=1", "EXTRA_CFLAGS=-DNDEBUG=1", "LDFLAGS=--coverage",
                    *(f"CFLAGS_{Path(file).name}.o=--coverage" for file in FILES))
    # A case that drops its privileges cannot write the counts, and must not hear of that.
    perf = shlex.quote(str(source / "perf"))
    (out / "perf").write_text(f'#!/bin/sh\nGCOV_ERROR_FILE=/dev/null exec {perf} "$@"\n')
    (out / "perf").chmod(0o755)


def guest(out: Path) -> None:
    """The guest cannot write our files, so its counts come back as text."""
    source = out / SOURCE / "tools/perf"
    packed = subprocess.check_output(
        [Path(__file__).parents[1] / "guest.sh", "--exec", GUEST_COMMAND, "--", *GUEST_CASES],
        env={**os.environ, "PERF": str(out / "perf")})
    with tempfile.TemporaryDirectory() as counts:
        subprocess.run(["tar", "-xz", "-C", counts], input=base64.b64decode(packed), check=True)
        subprocess.run(["gcov-tool", "merge", "-o", source, source, counts + str(source)],
                       check=True)


def read_counts(source: Path, file: str) -> dict[int, tuple[str, int]]:
    """For each line with code, its function and how often it ran."""
    text = subprocess.check_output(["gcov", "--json-format", "--stdout", f"{file}.o"], cwd=source,
                                   stderr=subprocess.DEVNULL)
    return {line["line_number"]: (line["function_name"], line["count"])
            for part in json.loads(text)["files"] if part["file"] == f"{file}.c"
            for line in part["lines"]}


def print_share(name: str, counts: list[int]) -> None:
    reached = sum(map(bool, counts))
    print(f"{name:36} {reached:5} of {len(counts):5} lines {reached / len(counts):6.1%}")


def report(out: Path) -> None:
    source = out / SOURCE / "tools/perf"
    every: dict[str, list[int]] = {file: [] for file in FILES}
    within_reach: dict[str, list[int]] = {file: [] for file in FILES}
    for file in FILES:
        text = (source / f"{file}.c").read_text().split("\n")
        for number, (function, count) in sorted(read_counts(source, file).items()):
            line = text[number - 1].strip()
            every[file].append(count)
            if count or not (ANNOTATE.fullmatch(function) or NO_MEMORY.fullmatch(line)):
                within_reach[file].append(count)
                if not count:
                    print(f"{file}.c:{number}: {function}: {line}")
    for file in FILES:
        print_share(f"{file}.c", within_reach[file])
    for name, counts in ("within reach", within_reach), ("all lines", every):
        print_share(f"the first {len(PROBE_FILES)} files, {name}",
                    [count for file in PROBE_FILES for count in counts[file]])


if __name__ == "__main__":
    ACTIONS = {"build": build, "guest": guest, "report": report}
    if len(sys.argv) != 3 or sys.argv[1] not in ACTIONS:
        sys.exit(__doc__)
    try:
        ACTIONS[sys.argv[1]](Path(sys.argv[2]).resolve())
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"coverage.py: {error}")
