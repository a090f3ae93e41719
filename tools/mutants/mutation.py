# SPDX-License-Identifier: GPL-2.0
"""What the builds of both mutant programs share: the tables, the source and the command line."""
import configparser
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import patches

SERIES = "7.3"
KEYS = {"symptom", "mirrors", "file", "find", "put"}
# An edited file may include an edited header.
PROTOTYPE = "#ifndef FAULT_H\n#define FAULT_H\nint fault(const char *name);\n#endif\n"
# The make that started us must not pass its variables on.
ENV = {"PATH": os.environ["PATH"]}


class Edit(NamedTuple):
    mutant: str
    file: str
    # Without a pattern, `put` has the hunks of a patch.
    find: str
    put: str


class Table(NamedTuple):
    name: str
    series: str
    edits: list[Edit]
    # For each mutant, a case that is known to catch it, or nothing.
    cases: dict[str, str]


def read_patches(folder: Path) -> Table:
    edits = [Edit(path.stem, os.path.relpath(file, "tools/perf"), "", hunks)
             for path in sorted(folder.glob("*.patch"))
             for file, hunks in patches.split(path.read_text()).items()]
    return Table(f"{SERIES}-{folder.name}", SERIES, edits, {edit.mutant: "" for edit in edits})


def read_table(path: Path) -> Table:
    """A table may say in a line "# Linux 7.2" which source it is for."""
    if path.is_dir():
        return read_patches(path)
    text = path.read_text()
    parser = configparser.ConfigParser(interpolation=None)
    parser.read_string(text, str(path))
    edits = []
    for name in parser.sections():
        if set(parser[name]) - {"case"} != KEYS:
            raise ValueError(f"{name}: needs the keys {', '.join(sorted(KEYS))}, and may have case")
        files, finds, puts = (parser[name][key].split("\n") for key in ("file", "find", "put"))
        if not len(files) == len(finds) == len(puts):
            raise ValueError(f"{name}: file, find and put differ in their number of lines")
        if not all(f'fault("{name}")' in put for put in puts):
            raise ValueError(f'{name}: an edit does not test fault("{name}")')
        edits += [Edit(name, *parts) for parts in zip(files, finds, puts)]
    said = re.search(r"^# Linux (\d+\.\d+)\s*$", text, re.MULTILINE)
    series = said[1] if said else SERIES
    return Table(f"{series}-{path.stem}", series, edits,
                 {name: parser[name].get("case", "") for name in parser.sections()})


def index(tables: list[Table]) -> dict[str, Table]:
    """For each mutant, its table."""
    owners: dict[str, Table] = {}
    for table in tables:
        if any(table.name == other.name for other in owners.values()):
            raise ValueError(f"two tables have the name {table.name}")
        for edit in table.edits:
            if owners.setdefault(edit.mutant, table) is not table:
                raise ValueError(f"{edit.mutant}: is in two tables")
    return owners


def unpack(series: str, tree: Path, *parts: str) -> str:
    """Makes `tree` of Debian's source, or of these parts of it. Returns its version."""
    package = f"linux-source-{series}"
    cache = Path(subprocess.check_output([Path(__file__).with_name("fetch_source.sh"), series],
                                         text=True).rstrip("\n"))
    with tempfile.TemporaryDirectory(dir=tree.parent) as top:
        subprocess.run(["tar", "-xf", cache / f"usr/src/{package}.tar.xz", "--wildcards",
                        *(f"{package}/{part}" for part in parts)], cwd=top, check=True)
        Path(top, package).rename(tree)
    return (cache / "version").read_text().strip()


def mutate(text: str, edits: list[Edit]) -> str:
    """Every pattern is looked for in the unedited text."""
    if not edits[0].find:
        text = patches.switched(text, {edit.mutant: edit.put for edit in edits})
        return PROTOTYPE + text if "fault(\"" in text else text
    found = []
    for edit in edits:
        matches = list(re.finditer(edit.find, text))
        if len(matches) != 1:
            raise ValueError(f"{edit.mutant}: its pattern fits {edit.file} {len(matches)} times;"
                             f" a table without a line '# Linux X.Y' is for Linux {SERIES}")
        found.append((matches[0], edit))
    limit = len(text)
    for match, edit in sorted(found, key=lambda pair: pair[0].span(), reverse=True):
        if match.end() > limit:
            raise ValueError(f"{edit.mutant}: overlaps another edit of {edit.file}")
        text = text[:match.start()] + match.expand(edit.put) + text[match.end():]
        limit = match.start()
    return PROTOTYPE + text


def write(path: Path, text: str) -> None:
    """Leaves a file alone that has this text, so that make does too."""
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def apply(edits: list[Edit], source: Path, additions: dict[str, str]) -> None:
    """Edits the files and appends the additions. A file's original stays in FILE.unedited."""
    by_file: defaultdict[str, list[Edit]] = defaultdict(list)
    for edit in edits:
        by_file[edit.file].append(edit)
    edited_before = {str(path.relative_to(source).with_suffix(""))
                     for path in source.rglob("*.unedited")}
    for file in edited_before | set(by_file) | set(additions):
        original = source / f"{file}.unedited"
        if not original.exists():
            original.write_text((source / file).read_text())
        text = original.read_text()
        if file in by_file:
            text = mutate(text, by_file[file])
        write(source / file, text + additions.get(file, ""))


def make(source: Path, *args: str) -> None:
    subprocess.run(["make", "-s", f"-j{len(os.sched_getaffinity(0))}", *args], cwd=source, env=ENV,
                   stdout=sys.stderr, check=True)


def main(build: Callable[[Path, list[Table]], None], usage: str | None) -> None:
    """Runs `build`, and then lists each mutant with its table and case in OUT/names."""
    if len(sys.argv) < 3:
        sys.exit(usage)
    out = Path(sys.argv[1]).resolve()
    try:
        tables = [read_table(Path(path)) for path in sys.argv[2:]]
        index(tables)
        out.mkdir(parents=True, exist_ok=True)
        (out / "names").unlink(missing_ok=True)
        build(out, tables)
        (out / "names").write_text("".join(f"{name} {table.name} {table.cases[name]}\n"
                                           for name, table in index(tables).items()))
    except (OSError, ValueError, configparser.Error, subprocess.CalledProcessError) as error:
        sys.exit(f"{Path(sys.argv[0]).name}: {error}")
