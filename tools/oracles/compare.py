# SPDX-License-Identifier: GPL-2.0
"""Asks about one program, and settles the answers. docs/oracles.md lists the rules."""
import random
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import llvm
from ask import Gdb, Ours, Pc, Resolution, Stack, ask_gdb, escape
from llvm import Dump, Frame, Function, Line
from programs import Program

Item = TypeVar("Item")
AGREE, OPEN = "agree", "open"
DISCARDED = "it mixes in discarded code"
OTHER_ROW = "it prefers a nearby statement to the row of the address"


class Tally:
    def __init__(self) -> None:
        # By subject and outcome.
        self.counts: Counter[tuple[str, str]] = Counter()
        self.open: list[str] = []

    def add(self, subject: str, outcome: str, question: object, answers: object) -> None:
        self.counts[subject, outcome] += 1
        if outcome == OPEN:
            self.open.append(f"{subject}: {question}: {answers}")


def hexes(addresses: Iterable[int]) -> str:
    return " ".join(map(hex, sorted(addresses))) or "nothing"


def frames_text(frames: list[Frame]) -> str:
    return ", ".join(f"{min(frame.names, default='?')} {frame.line}" for frame in frames)


def same_frame(ours: Frame, theirs: Frame) -> bool:
    """Line 0 is in no file. gdb adds the scopes and parameters to a name that is not mangled."""
    def fits(name: str, other: str) -> bool:
        return bool(re.search(rf"(^|::| ){re.escape(name.partition('<')[0])}($|[(<[])", other))

    return (ours.line == theirs.line or ours.line.number == theirs.line.number == 0) and (
        not theirs.names or not ours.names.isdisjoint(theirs.names) or
        any(fits(name, other) for name in ours.names for other in theirs.names))


def same_frames(ours: list[Frame], theirs: list[Frame]) -> bool:
    return len(ours) == len(theirs) and all(map(same_frame, ours, theirs))


class Comparison:
    def __init__(self, build: Path, program: Program, sample: int, seed: str) -> None:
        self.program, self.size = program, sample
        self.ours = Ours(build, program.file)
        self.random = random.Random(seed)
        self.tally = Tally()
        # Our lines and gdb's.
        self.callers: dict[Pc, tuple[list[int], list[int]]] = {}

    def sample(self, items: Iterable[Item], size: int) -> list[Item]:
        ordered = sorted(items, key=str)
        return self.random.sample(ordered, min(size, len(ordered)))

    def run(self) -> Tally:
        whole = self.program.whole
        self.check_chains(self.check_file(whole) if whole
                          else ask_gdb(self.program, [], [], self.probes()))
        return self.tally

    def check_file(self, whole: Path) -> Gdb:
        self.read(whole)
        names = self.sample(filter(self.can_be_asked, self.named), self.size)
        lines = {line: self.function_of(line) for line in self.sample(self.all_lines(), self.size)}
        code = self.dump.code
        addresses = sorted({self.random.choice(section) for section in self.random.choices(
            code, list(map(len, code)), k=2 * self.size)})
        # gdb may read all of the DWARF again for each point.
        few = self.size // 8
        some_names = {f"'{name}'": name for name in names[:few]}
        some_lines = {f"'{line.file}':{line.number}": line for line in list(lines)[:few]}
        gdb = ask_gdb(self.program, addresses, [*some_names, *some_lines], self.probes())
        resolved = self.ours.resolve(
            [*map(escape, names), *map(self.point, lines), *map(self.point, lines, lines.values())])
        for name in names:
            self.check_function(name, resolved[escape(name)])
        for line, function in lines.items():
            self.check_line(line, resolved[self.point(line)])
            if function:
                self.check_relative(line, function, resolved[self.point(line, function)])
        for point, name in some_names.items():
            self.check_gdb_function(name, gdb.locations[point], resolved[escape(name)])
        for point, line in some_lines.items():
            self.check_gdb_line(line, gdb.locations[point], resolved[self.point(line)])
        for answers in zip(addresses, self.ours.frames(addresses),
                           llvm.frames_at(whole, addresses), gdb.frames):
            self.check_frames(*answers)
        return gdb

    def read(self, file: Path) -> None:
        self.dump = Dump(file)
        self.named: dict[str, list[Function]] = defaultdict(list)
        # The entries of the copies that are declared or called on a line.
        self.entries: dict[Line, set[int]] = defaultdict(set)
        declared: dict[str, set[tuple[int, str]]] = defaultdict(set)
        for function in self.dump.functions:
            for name in sorted({function.name, function.linkage_name} - {""}):
                self.named[name].append(function)
            if function.declared.number:
                declared[function.declared.file].add((function.declared.number, function.name))
            for line in function.declared, function.called:
                if line and function.entry is not None:
                    self.entries[line].add(function.entry)
        self.declared = {file: sorted(functions) for file, functions in declared.items()}
        self.symbols: dict[str, set[int]] = defaultdict(set)
        for symbol in self.dump.symbols:
            self.symbols[symbol.name].add(symbol.address)
        self.old = {(symbol.name, symbol.address) for symbol in self.dump.symbols if symbol.is_old}

    def can_be_asked(self, name: str) -> bool:
        """Of the functions that are only declared, one in ten."""
        return len(name) < 1000 and not re.search(r"^\d|['@\\]", name) and (
            any(copy.entry for copy in self.named[name]) or self.random.random() < 0.1)

    def all_lines(self) -> set[Line]:
        """Also the lines just after, which may have no code."""
        return {Line(line.file, line.number + after) for line in self.dump.statements
                for after in (0, 1) if "." in line.file and "'" not in line.file}

    @staticmethod
    def point(line: Line, function: Function | None = None) -> str:
        if function:
            return f"{escape(function.name)}:{line.number - function.declared.number}"
        return f"{escape(line.file)}:{line.number}"

    def function_of(self, line: Line) -> Function | None:
        """The function that is declared nearest above the line, if its code has the line."""
        declared = self.declared.get(line.file, [])
        above = bisect_right(declared, (line.number + 1, ""))
        if not above or declared[above - 1][0] == line.number:
            return None
        number, name = declared[above - 1]
        return next((copy for copy in self.named[name] if copy.declared == (line.file, number) and
                     self.can_be_asked(name) and
                     any(map(copy.holds, self.dump.statements.get(line, ())))), None)

    def probes(self) -> list[int]:
        program = self.program
        if program.calls or not program.command:
            return list(program.calls)
        symbols = [symbol for symbol in self.dump.symbols
                   if symbol.size and re.search(program.functions, symbol.name)]
        rows = [row.start for row in self.dump.rows]
        return self.sample({address for symbol in symbols for address in rows[
            bisect_right(rows, symbol.address - 1):
            bisect_right(rows, symbol.address + symbol.size - 1)]}, self.size)

    def check_function(self, name: str, ours: Resolution) -> None:
        copies = [copy for copy in self.named[name] if copy.entry is not None]
        entries = {copy.entry for copy in copies if copy.entry is not None}
        symbols = self.symbols.get(name, set())
        required = {copy.entry for copy in copies if copy.entry is not None and (
            copy.entry in symbols and (name, copy.entry) not in self.old if copy.called is None
            else copy.called != copy.declared and any(copy.ranges))}
        # Where the name is an alias, the other copies of that function.
        aliases = {copy.entry for function in self.dump.functions
                   if function.entry in symbols and function.called is None
                   for copy in self.named[function.name]} if ours.allowed - entries else set()
        clones = {address for address in ours.allowed if any(
            other.startswith(name + ".") for other in self.dump.names_at.get(address, ()))}
        lacks = {address for address in entries | symbols if not ours.has(address)}
        lacks |= required - ours.required
        extra = (ours.required | ours.allowed - aliases - clones) - entries - symbols
        # A function that was folded has only its symbol left.
        extra -= {address for copy in self.named[name]
                  for address in self.symbols.get(copy.linkage_name, ())}
        extra -= {address for address in extra & self.dump.go_prologue_ends
                  if any(copy.holds(address) for copy in copies)}
        self.tally.add("functions, llvm-dwarfdump", OPEN if lacks or extra else AGREE, name,
                       f"we lack {hexes(lacks)}, and add {hexes(extra)}")

    def check_line(self, line: Line, ours: Resolution) -> None:
        rows = self.dump.statements.get(line, set())
        lacks = {address for address in rows if not ours.has(address)}
        extra = (ours.required | ours.allowed) - rows - self.entries.get(line, set())
        self.tally.add("FILE:LINE, llvm-dwarfdump", OPEN if lacks or extra else AGREE, line,
                       f"we lack {hexes(lacks)}, and add {hexes(extra)}")

    def check_relative(self, line: Line, function: Function, ours: Resolution) -> None:
        lacks = {address for address in self.dump.statements[line]
                 if function.holds(address) and not ours.has(address)}
        self.tally.add("FUNC:LINE, llvm-dwarfdump", OPEN if lacks else AGREE,
                       f"{self.point(line, function)}, which is {line}", f"we lack {hexes(lacks)}")

    def check_gdb_function(self, name: str, found: list[tuple[int, int]], ours: Resolution) -> None:
        outcomes = {address: self.settle_entry(name, address, ours)
                    for address, _ in found if not ours.has(address)}
        lacks = [address for address, outcome in outcomes.items() if outcome == OPEN]
        if found:
            self.tally.add("functions, gdb",
                           OPEN if lacks else min(outcomes.values(), default=AGREE),
                           name, f"we lack {hexes(lacks)}")

    def settle_entry(self, name: str, address: int, ours: Resolution) -> str:
        copies = self.named[name]
        if not self.dump.is_code(address):
            return "it takes a PLT stub for the function"
        if any(part.start == address for copy in copies
               if copy.entry and ours.has(copy.entry) for part in copy.ranges):
            return "it takes the start of a range for the entry"
        others = self.dump.names_at.get(address, set()) | {
            copy.name for host in self.dump.hosts for copy in host
            if copy.entry == address or copy.holds(address)}
        if address not in self.symbols.get(name, ()) and all(
                copy.entry != address for copy in copies):
            plain, *plain_others = llvm.plain_names([name, *others - {""}])
            if plain in plain_others:
                return "it takes another function with the same plain name"
        return OPEN

    def check_gdb_line(self, line: Line, found: list[tuple[int, int]], ours: Resolution) -> None:
        """gdb moves a line that has no code to the next that has."""
        addresses = {address for address, number in found if number == line.number}
        lacks = {address for address in addresses if not ours.has(address)}
        outcome = OPEN if lacks else AGREE
        if lacks and max(lacks) < self.dump.discarded_end and lacks.isdisjoint(
                self.dump.statements.get(line, ())):
            outcome = DISCARDED
        if addresses:
            self.tally.add("FILE:LINE, gdb", outcome, line, f"we lack {hexes(lacks)}")

    def check_frames(self, address: int, ours: list[Frame], by_llvm: list[Frame],
                     by_gdb: list[Frame]) -> None:
        answers = (f"we have {frames_text(ours)}; llvm-symbolizer {frames_text(by_llvm)}; "
                   f"gdb {frames_text(by_gdb)}")
        for witness, theirs in ("llvm-symbolizer", by_llvm), ("gdb", by_gdb):
            self.tally.add(f"frames, {witness}", self.settle_frames(address, ours, theirs),
                           hex(address), answers)

    def settle_frames(self, address: int, ours: list[Frame], theirs: list[Frame]) -> str:
        if same_frames(ours, theirs):
            return AGREE
        right = self.dump.frames_at(address)
        if not any(same_frames(ours, frames) for frames in right):
            return OPEN
        rows = self.dump.rows_at(address)
        if address < self.dump.discarded_end:
            return DISCARDED
        if len(right) > 1:
            return "the code is folded, and it picks another twin"
        wrapped = ours[:1] + [frame._replace(line=Line(frame.line.file, frame.line.number % 65536))
                              for frame in ours[1:]]
        if wrapped != ours and same_frames(wrapped[1:], theirs[1:]):
            return "it keeps only 16 bits of the line of a call"
        if same_frames(ours, [theirs[0]._replace(line=ours[0].line), *theirs[1:]]) and any(
                not row.is_plain for row in rows):
            return OTHER_ROW
        return OPEN

    def check_chains(self, gdb: Gdb) -> None:
        stacks, skipped = self.ours.stacks({address for address, _ in gdb.chains},
                                           self.program.command)
        if self.program.command and not gdb.chains:
            self.tally.add("chains, gdb", OPEN, "all probes", "gdb stopped at none")
        for address, theirs in gdb.chains:
            if address in skipped:
                self.tally.add("chains, gdb", f"not compared: {skipped[address]}", address, "")
            else:
                self.check_chain(address, stacks[address], theirs)
        for path in sorted({pc.path for pc in self.callers}):
            self.check_callers(path)

    def check_chain(self, address: int, stacks: Sequence[Stack], theirs: Stack) -> None:
        def shared(stack: Stack) -> int:
            return next((i for i, (a, b) in enumerate(zip(stack.pcs, theirs.pcs)) if a != b),
                        min(len(stack.pcs), len(theirs.pcs)))

        ours = max(stacks, key=lambda stack: (shared(stack), -len(stack.pcs)),
                   default=Stack((), []))
        outcome = OPEN
        if ours.pcs == theirs.pcs:
            outcome = AGREE
        elif not ours.cut and theirs.pcs == (*ours.pcs, Pc("[unknown]", 0)):
            outcome = "it adds a frame at address 0, where nothing is mapped"
        elif ours.cut and shared(ours) == len(ours.pcs):
            outcome = f"we cannot tell: {ours.cut}"
        rest = [" ".join(map(str, stack.pcs[shared(ours):][:4])) or "no more"
                for stack in (ours, theirs)]
        self.tally.add("chains, gdb", outcome, hex(address),
                       f"after {shared(ours)} frames we have {rest[0]}, and gdb {rest[1]}")
        for i in range(1, shared(ours)):
            self.callers.setdefault(ours.pcs[i], (ours.lines[i], theirs.lines[i]))

    def check_callers(self, path: str) -> None:
        """The frames that we make of a return address are those of the call before it."""
        callers = {pc: lines for pc, lines in self.callers.items() if pc.path == path}
        disputed = [pc for pc, (ours, theirs) in callers.items() if ours != theirs]
        whole = self.program.whole if Path(path) == self.program.file else None
        third = dict(zip(disputed, llvm.frames_at(
            whole or path, [llvm.address_of(path, pc.offset) - 1 for pc in disputed])
            if disputed else ()))
        for pc, (ours, theirs) in callers.items():
            by_llvm = [frame.line.number for frame in third.get(pc, ())]
            self.tally.add("callers' lines, gdb", AGREE if ours == theirs else
                           OTHER_ROW if ours == by_llvm and ours[1:] == theirs[1:] else OPEN,
                           pc, f"we have {ours}, gdb {theirs}, and llvm-symbolizer {by_llvm}")
