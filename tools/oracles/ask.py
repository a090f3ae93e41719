# SPDX-License-Identifier: GPL-2.0
"""Puts the questions to our oracles and to gdb."""
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import llvm
from llvm import Frame, Line
from programs import Failed, Program, run, tool


class Resolution(NamedTuple):
    acceptance: str
    required: set[int]
    allowed: set[int]

    def has(self, address: int) -> bool:
        return address in self.required or address in self.allowed


class Pc(NamedTuple):
    path: str
    offset: int

    def __str__(self) -> str:
        return f"{llvm.base_name(self.path)}+{self.offset:#x}"


class Stack(NamedTuple):
    pcs: tuple[Pc, ...]
    # For each, the lines of its inlined frames and its own.
    lines: list[list[int]]
    # Why we went no further; empty if there is no caller.
    cut: str = ""


class Gdb(NamedTuple):
    frames: list[list[Frame]]
    # The address and the line of each.
    locations: dict[str, list[tuple[int, int]]]
    chains: list[tuple[int, Stack]]


def escape(name: str) -> str:
    return re.sub(r"[*?[]", r"\\\\\g<0>", re.sub(r"""[=@+:;% "'\\]""", r"\\\g<0>", name))


class Ours:
    def __init__(self, build: Path, file: Path) -> None:
        self.tools, self.file = build / "self", file

    def answers(self, points: Sequence[str]) -> dict[str, list[str]]:
        found = defaultdict(list)
        for line in run(self.tools / "resolve", self.file, *points).splitlines() if points else ():
            point, answer = re.split(r"(?<!\\) ", line, maxsplit=1)
            found[point].append(answer)
        return found

    def resolve(self, points: Sequence[str]) -> dict[str, Resolution]:
        resolved = {}
        for point, (acceptance, *locations) in self.answers(sorted(set(points))).items():
            resolved[point] = Resolution(acceptance, *(
                {int(row.split()[1], 16) for row in locations if row.startswith(kind)}
                for kind in ("required", "allowed")))
        return resolved

    def frames(self, addresses: Sequence[int]) -> list[list[Frame]]:
        def frame(line: str, *names: str) -> Frame:
            file, _, number = line.rpartition(":")
            return Frame(frozenset(names), Line(file, int(number)))

        answers = self.answers([hex(address) for address in addresses])
        return [[frame(*row.split("\t")) for row in answers[hex(address)]] for address in addresses]

    def stacks(self, probes: set[int],
               command: Sequence[str | Path]) -> tuple[dict[int, list[Stack]], dict[int, str]]:
        """For each probe its stacks, or why it has none."""
        text = run("setarch", "-R", self.tools / "unwind", self.file, *map(hex, sorted(probes)),
                   "--", *command) if probes else ""
        stacks = defaultdict(list)
        for address, rows, end in re.findall(r"^hit (\w+)\n((?:pc .*\n)*)end (.*)", text, re.M):
            pcs = re.findall(r"pc (\w+) (\S+) (.*)", rows)
            stacks[int(address, 16)].append(Stack(
                tuple(Pc(path, int(offset, 16)) for offset, _, path in pcs),
                [list(map(int, lines.split(","))) for _, lines, _ in pcs],
                "" if end == "whole" else end))
        return stacks, {int(address, 16): why
                        for address, why in re.findall(r"^skip (\w+) (.*)", text, re.M)}


def ask_gdb(program: Program, addresses: Sequence[int], points: Sequence[str],
            probes: Sequence[int]) -> Gdb:
    executable, *arguments = program.command or [program.file]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "questions.json").write_text(json.dumps({
            "addresses": addresses, "points": points, "probes": probes,
            "every_call": bool(program.calls), "file": str(program.file.resolve()),
            "program": tool(str(executable)) if probes else "",
            "first_address": llvm.address_of(program.file, 0)}))
        run("gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off", "-iex",
            "set auto-load off", "-iex", "set confirm off", "-x",
            Path(__file__).with_name("in_gdb.py"), "-ex", f"python answer({folder!r})",
            "--args", program.file, *arguments)
        try:
            answers = json.loads(Path(folder, "answers.json").read_text())
        except OSError:
            raise Failed("gdb gave no answers") from None
    return Gdb(
        [[Frame(frozenset(names), Line(llvm.base_name(file), number))
          for names, file, number in frames] for frames in answers["frames"]],
        answers["locations"],
        [(address, Stack(tuple(Pc(path, offset) for path, offset, _ in pcs),
                         [lines for _, _, lines in pcs])) for address, pcs in answers["chains"]])
