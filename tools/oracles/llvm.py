# SPDX-License-Identifier: GPL-2.0
"""What llvm-dwarfdump, llvm-symbolizer and llvm-readelf say of a file."""
import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from programs import run


class Line(NamedTuple):
    # A base name.
    file: str
    number: int

    def __str__(self) -> str:
        return f"{self.file}:{self.number}"


class Frame(NamedTuple):
    # Any of them will do; none if the tool cannot read them.
    names: frozenset[str]
    line: Line


class Symbol(NamedTuple):
    name: str
    address: int
    size: int
    # NAME@VERSION, which only old programs call.
    is_old: bool


class Function(NamedTuple):
    """A DIE, with the attributes that it takes from others."""
    name: str
    linkage_name: str
    declared: Line
    # Only an inlined copy has it.
    called: Line | None
    ranges: list[range]
    # None if it has no code, or none that the linker kept.
    entry: int | None

    def holds(self, address: int) -> bool:
        return any(address in part for part in self.ranges)


class Row(NamedTuple):
    """A row of the line table that has code."""
    start: int
    end: int
    line: Line
    # It is a statement, has a line, and is the only row at its address.
    is_plain: bool


Attributes = dict[str, str]
# By the file that has the DIE, and its offset there.
Dies = dict[tuple[Path, int], Attributes]

DIE = re.compile(r"^0x(\w+):( +)DW_TAG_(subprogram|inlined_subroutine|lexical_block)\b.*\n"
                 r"((?: .*\n)*)", re.M)
ATTRIBUTE = re.compile(r"DW_AT_(\w+)\t\((.*(?:\n +\[.*)*)\)$", re.M)
ROW = re.compile(r'^file_names\[ *(\d+)\]:\n +name: "(.*)"|^0x(\w+) +(\d+) +\d+ +(\d+) (.*)', re.M)


def base_name(path: str) -> str:
    return path.strip('"').rpartition("/")[2]


def build_id_file(file: Path) -> Path:
    found = re.search(r"Build ID: (..)(\w+)", run("llvm-readelf", "-n", file))
    return Path("/usr/lib/debug/.build-id", *(found[1], found[2] + ".debug") if found else "-")


def address_of(file: Path | str, offset: int) -> int:
    segments = re.findall(r"^ +LOAD +(\w+) (\w+)", run("llvm-readelf", "-lW", file), re.M)
    start, address = max((int(start, 16), int(address, 16)) for start, address in segments
                         if int(start, 16) <= offset)
    return address + offset - start


def code_of(file: Path) -> list[range]:
    """Its executable sections, less those of stubs that the linker makes."""
    sections = re.findall(r"\] (\S+) +\w+ +(\w+) \w+ (\w+) \w+ +AX",
                          run("llvm-readelf", "-SW", file))
    return [range(int(start, 16), int(start, 16) + int(size, 16))
            for name, start, size in sections if "plt" not in name]


def symbols_of(file: Path) -> list[Symbol]:
    rows = re.findall(r"^ *\d+: (\w+) +(\w+) (?:FUNC|IFUNC|NOTYPE) .*? \d+ ([^@\n]+)(@*)",
                      run("llvm-readelf", "-sW", file), re.M)
    return [Symbol(name, int(address, 16), int(size, 0), ats == "@")
            for address, size, name, ats in rows]


def plain_names(names: list[str]) -> list[str]:
    """Demangled, without scopes, parameters, template arguments and tags."""
    def plain(name: str) -> str:
        while (shorter := re.sub(r"<[^<>]*>|\([^()]*\)|\[[^][]*\]", "", name)) != name:
            name = shorter
        return name.removesuffix(" const").rstrip(":").rpartition("::")[2]

    return list(map(plain, run("llvm-cxxfilt", *names).splitlines()))


def frames_at(file: Path | str, addresses: Iterable[int]) -> list[list[Frame]]:
    answers = run("llvm-symbolizer", "--output-style=JSON", "--no-demangle", "-e", file,
                  text="".join(f"{address:#x}\n" for address in addresses))
    return [[Frame(frozenset(filter(None, [frame["FunctionName"].partition("@")[0]])),
                   Line(base_name(frame["FileName"]), frame["Line"]))
             for frame in json.loads(answer)["Symbol"]] for answer in answers.splitlines()]


class Dump:
    """All the functions and statement rows of a file."""

    def __init__(self, file: Path) -> None:
        self.code = code_of(file)
        self.symbols = [symbol for symbol in symbols_of(file) if self.is_code(symbol.address)]
        self.names_at: dict[int, set[str]] = defaultdict(set)
        for symbol in self.symbols:
            self.names_at[symbol.address].add(symbol.name)
        self.functions: list[Function] = []
        self.statements: dict[Line, set[int]] = defaultdict(set)
        self.rows: list[Row] = []
        self.go_prologue_ends: set[int] = set()
        # Each function that has code, followed by the copies that are inlined into it.
        self.hosts: list[list[Function]] = []
        # How far discarded code reaches, counted from 0.
        self.discarded_end = 0
        self.read_functions(file)
        self.read_rows(file)

    def is_code(self, address: int) -> bool:
        return any(address in section for section in self.code)

    def rows_at(self, address: int) -> list[Row]:
        """Several, where functions were folded."""
        end = bisect_right(self.rows, (address + 1,))
        return [row for row in self.rows[max(end - 32, 0):end] if address < row.end]

    def frames_at(self, address: int) -> list[list[Frame]]:
        """Each answer that the rows and the DIEs allow."""
        lines = [row.line for row in self.rows_at(address)] or [Line("", 0)]
        nests = [[copy for copy in reversed(copies) if copy.holds(address)]
                 for copies in self.hosts if copies[0].holds(address)]
        return [[Frame(frozenset([copy.name, copy.linkage_name]) - {""}, at) for copy, at in
                 zip(nest, [line, *(copy.called for copy in nest if copy.called)])]
                or [Frame(frozenset(), line)] for nest in nests or [[]] for line in lines]

    def read_rows(self, file: Path) -> None:
        is_go = any(symbol.name == "runtime.main" for symbol in self.symbols)
        files: dict[str, str] = {}
        last = None
        live = False
        for row in ROW.finditer(run("llvm-dwarfdump", "--debug-line", file)):
            if row[1]:
                files[row[1]] = base_name(row[2])
                continue
            address, line = int(row[3], 16), Line(files.get(row[5], ""), int(row[4]))
            # A sequence is live or discarded as a whole.
            live = live if last else self.is_code(address)
            if not live:
                self.discarded_end = max(self.discarded_end, address)
            elif last and last.start < address:
                self.rows.append(last._replace(end=address))
            if "end_sequence" in row[6]:
                last = None
                continue
            if "prologue_end" in row[6] and is_go:
                self.go_prologue_ends.add(address)
            begins = line.number > 0 and "is_stmt" in row[6]
            last = Row(address, 0, line, begins and not (last and last.start == address))
            if live and begins and self.is_code(address):
                self.statements[line].add(address)
        self.rows.sort()

    def read_functions(self, file: Path) -> None:
        link = re.search(r"\] (/.*)", run("llvm-readelf", "-p", ".gnu_debugaltlink", file))
        common = Path(link[1]) if link else file
        dies = read_dies(file)
        if link:
            add_common_strings(dies, file, common)
            dies |= read_dies(common)
        # For the function at each depth, its item of the hosts, if it is live.
        live: dict[int, list[Function] | None] = {}
        for (holder, _), own in dies.items():
            depth, inlined = int(own["depth"]), own["tag"] == "inlined_subroutine"
            live = {outer: state for outer, state in live.items() if outer < depth}
            if own["tag"] == "lexical_block":
                continue
            ranges = ranges_of(own)
            entry = self.entry_of(own, ranges)
            copies = live[depth] = None if entry is None or not self.is_code(entry) else (
                live[max(live)] if inlined else [])
            known = inherit(dies, holder, common, own)
            linkage_name = known.get("linkage_name", known.get("MIPS_linkage_name", "")).strip('"')
            self.functions.append(Function(
                known.get("name", "").strip('"') or linkage_name, linkage_name,
                line_of(known, "decl"), line_of(own, "call") if inlined else None,
                [] if copies is None else ranges, None if copies is None else entry))
            if copies == []:
                self.hosts.append(copies)
            if copies is not None:
                copies.append(self.functions[-1])

    def entry_of(self, die: Attributes, ranges: list[range]) -> int | None:
        if "entry_pc" in die:
            return int(die["entry_pc"].split()[0], 16)
        if die["tag"] == "subprogram":
            # The symbols of a function's other ranges are its own with something added.
            for part in ranges:
                if any(other.startswith(name + ".") for name in self.names_at.get(part.start, ())
                       for rest in ranges for other in self.names_at.get(rest.start, ())
                       if rest != part):
                    return part.start
        return ranges[0].start if ranges else None


def read_dies(file: Path) -> Dies:
    return {(file, int(offset, 16)): dict(ATTRIBUTE.findall(body), depth=str(len(indent)), tag=tag)
            for offset, indent, tag, body in DIE.findall(run("llvm-dwarfdump", file))}


def add_common_strings(dies: Dies, file: Path, common: Path) -> None:
    """llvm-dwarfdump does not look into dwz's common file, and shows where only if verbose."""
    strings = [(int(offset, 16), string) for offset, string in re.findall(
        r'^0x(\w+): "(.*)"', run("llvm-dwarfdump", "--debug-str", common), re.M)]
    for offset, _, _, body in DIE.findall(run("llvm-dwarfdump", "-v", "--debug-info", file)):
        for name, at in re.findall(r"DW_AT_(\w+) .*alt indirect string, offset: 0x(\w+)", body):
            start, string = strings[bisect_right(strings, (int(at, 16) + 1,)) - 1]
            dies[file, int(offset, 16)][name] = string[int(at, 16) - start:]


def inherit(dies: Dies, holder: Path, common: Path, die: Attributes) -> Attributes:
    known = die
    while origin := re.match(r"(<alt )?0x(\w+)",
                             die.get("abstract_origin", die.get("specification", ""))):
        holder = common if origin[1] else holder
        die = dies.get((holder, int(origin[2], 16)), {})
        known = die | known
    return known


def line_of(die: Attributes, kind: str) -> Line:
    return Line(base_name(die.get(f"{kind}_file", "")), int(die.get(f"{kind}_line", "0"), 0))


def ranges_of(die: Attributes) -> list[range]:
    pairs = re.findall(r"\[0x(\w+), 0x(\w+)\)", die.get("ranges", ""))
    if die.get("low_pc", "").startswith("0x"):
        pairs = [(die["low_pc"], die.get("high_pc", die["low_pc"]))]
    return [range(int(start, 16), int(end, 16)) for start, end in pairs]
