#!/usr/bin/env -S python3 -B
# SPDX-License-Identifier: GPL-2.0
"""Compares our resolver, frames and unwinder with gdb and LLVM's tools: docs/oracles.md."""
import argparse
import os
import sys
import tempfile
from collections import Counter
from fnmatch import fnmatch
from pathlib import Path

import corpus
import llvm
from compare import OPEN, Comparison
from programs import Failed, Missing, Program, tool

SHOWN = 10


def own_entry(file: Path, command: list[str]) -> corpus.Entry:
    def make(_: Path) -> Program:
        whole = llvm.build_id_file(file)
        return Program(file.resolve(), whole if whole.exists() else file,
                       command and [os.path.realpath(tool(command[0])), *command[1:]])

    return corpus.Entry(file.name, make)


def check(number: int, entry: corpus.Entry, options: argparse.Namespace,
          totals: Counter[tuple[str, str]]) -> bool:
    try:
        with tempfile.TemporaryDirectory() as folder:
            program = entry.make(Path(folder).resolve())
            if program.command and os.geteuid():
                raise Missing("root")
            tally = Comparison(options.build, program, options.sample, entry.name).run()
        totals.update(tally.counts)
        problems = tally.open if tally.counts else ["there was nothing to compare"]
    except Missing as need:
        print(f"ok {number} {entry.name} # SKIP needs {need}", flush=True)
        return True
    except Failed as error:
        problems = [str(error)]
    for line in "\n".join(problems[:SHOWN]).splitlines():
        print(f"# | {line}")
    if problems[SHOWN:]:
        print(f"# | and {len(problems[SHOWN:])} more")
    print(f"{'not ok' if problems else 'ok'} {number} {entry.name}", flush=True)
    return not problems


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=corpus.TOP / "build", metavar="FOLDER")
    parser.add_argument("--small", action="store_true", help="only the programs that CI has")
    parser.add_argument("--sample", type=int, default=400, metavar="N",
                        help="questions of each kind for each program")
    parser.add_argument("--seeds", type=int, default=2, metavar="N",
                        help="programs from csmith for each build")
    parser.add_argument("--file", type=Path, help="compare this file, and not the corpus")
    parser.add_argument("words", nargs="*", metavar="WORD",
                        help="globs of programs' names; with --file, a command that runs it")
    options = parser.parse_args()
    options.build = options.build.resolve()
    if options.file and not options.file.is_file():
        parser.error(f"{options.file} is not a file")
    if min(options.sample, options.seeds) < 1:
        parser.error("--sample and --seeds take a number from 1")
    if options.file:
        entries = [own_entry(options.file, options.words)]
    else:
        entries = [entry for entry in corpus.entries(options.build, options.seeds)
                   if entry.small or not options.small]
        for word in options.words:
            if not any(fnmatch(entry.name, word) for entry in entries):
                parser.error(f"no program is called {word}")
        entries = [entry for entry in entries
                   if any(fnmatch(entry.name, word) for word in options.words or "*")]
    for name in "gdb", "llvm-dwarfdump", str(options.build / "self/unwind"):
        try:
            tool(name)
        except Missing:
            parser.error(f"{name} is missing; run make setup check-oracles")
    # Python's own heap would move when the kernel maps its page for uprobes. gdb starts
    # programs through the shell.
    os.environ.update(LC_ALL="C", PYTHONHASHSEED="0", PYTHONMALLOC="malloc", DEBUGINFOD_URLS="",
                      SHELL="/bin/sh")
    totals: Counter[tuple[str, str]] = Counter()
    print(f"TAP version 13\n1..{len(entries)}")
    passed = [check(number, entry, options, totals) for number, entry in enumerate(entries, 1)]
    for (subject, outcome), count in sorted(totals.items()):
        print(f"# {count:7} {subject}: {outcome}")
    print(f"# {sum(totals.values())} comparisons, "
          f"{sum(count for (_, outcome), count in totals.items() if outcome == OPEN)} open")
    return 0 if all(passed) and totals else 1


if __name__ == "__main__":
    sys.exit(main())
