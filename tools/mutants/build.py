#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""usage: build.py OUT TABLE...

Builds OUT/perf from Debian's source, with every mutant of the tables compiled in and switched on
by PERF_FAULT=NAME. OUT/names lists them. docs/mutants.md has the tables' format.
"""
import configparser
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

PACKAGE = "linux-source-6.12"
PARTS = "tools/perf tools/arch tools/build tools/include tools/lib tools/scripts arch/arm64/tools"
WITHOUT = """AUXTRACE CAPSTONE JEVENTS JVMTI LIBAUDIT LIBBABELTRACE LIBBPF LIBCAP LIBCRYPTO
    LIBDEBUGINFOD LIBLLVM LIBNUMA LIBPERL LIBPFM4 LIBPYTHON LIBZSTD PERF_READ_VDSO32
    PERF_READ_VDSOX32 SHELLCHECK SLANG"""
FEATURES = "libelf dwarf libunwind libtraceevent"
KEYS = {"symptom", "mirrors", "file", "find", "put"}

PROTOTYPE = "int fault(const char *name);\n"
SWITCH = """
int fault(const char *name)
{
\treturn !strcmp(getenv("PERF_FAULT") ?: "", name);
}
"""


class Edit(NamedTuple):
    mutant: str
    file: str
    find: str
    put: str


def read_edits(tables: list[str]) -> list[Edit]:
    parser = configparser.ConfigParser(interpolation=None)
    # As one text, so that a name in two tables is an error.
    parser.read_string("\n".join(Path(table).read_text() for table in tables))
    edits = []
    for name in parser.sections():
        if set(parser[name]) != KEYS:
            raise ValueError(f"{name}: needs exactly the keys {', '.join(sorted(KEYS))}")
        files, finds, puts = (parser[name][key].split("\n") for key in ("file", "find", "put"))
        if not len(files) == len(finds) == len(puts):
            raise ValueError(f"{name}: file, find and put differ in their number of lines")
        if not all(f'fault("{name}")' in put for put in puts):
            raise ValueError(f'{name}: an edit does not test fault("{name}")')
        edits += [Edit(name, *parts) for parts in zip(files, finds, puts)]
    return edits


def unpack_source(top: Path) -> None:
    subprocess.run(["apt-get", "-qq", "download", PACKAGE], cwd=top, check=True)
    (deb,) = top.glob("*.deb")
    subprocess.run(["dpkg-deb", "-x", deb, "deb"], cwd=top, check=True)
    subprocess.run(["tar", "-xf", f"deb/usr/src/{PACKAGE}.tar.xz", "--strip-components=1",
                    *(f"{PACKAGE}/{part}" for part in PARTS.split())], cwd=top, check=True)
    version = re.split("[_-]", deb.name.removeprefix(PACKAGE))[1]
    (top / "PERF-VERSION-FILE").write_text(f'#define PERF_VERSION "{version}"\n')


def mutate(text: str, edits: list[Edit]) -> str:
    """Every pattern is looked for in the unedited text."""
    found = []
    for edit in edits:
        matches = list(re.finditer(edit.find, text))
        if len(matches) != 1:
            raise ValueError(f"{edit.mutant}: its pattern fits {edit.file} {len(matches)} times")
        found.append((matches[0], edit))
    limit = len(text)
    for match, edit in sorted(found, key=lambda pair: pair[0].span(), reverse=True):
        if match.end() > limit:
            raise ValueError(f"{edit.mutant}: overlaps another edit of {edit.file}")
        text = text[:match.start()] + match.expand(edit.put) + text[match.end():]
        limit = match.start()
    return PROTOTYPE + text


def compile_perf(source: Path) -> None:
    # The make that started us must not pass its variables on.
    env = {"PATH": os.environ["PATH"]}
    subprocess.run(["make", "-s", f"-j{len(os.sched_getaffinity(0))}", "-f", "Makefile.perf",
                    "WERROR=0", "BUILD_BPF_SKEL=0", *(f"NO_{part}=1" for part in WITHOUT.split()),
                    "perf"], cwd=source, env=env, stdout=sys.stderr, check=True)
    for feature in FEATURES.split():
        subprocess.run([source / "perf", "check", "feature", "-q", feature], env=env, check=True)


def build(out: Path, tables: list[str]) -> None:
    edits = read_edits(tables)
    by_file: defaultdict[str, list[Edit]] = defaultdict(list, {"perf.c": []})
    for edit in edits:
        by_file[edit.file].append(edit)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out) as top:
        source = Path(top, "tools/perf")
        unpack_source(Path(top))
        for file, its_edits in by_file.items():
            text = mutate((source / file).read_text(), its_edits)
            (source / file).write_text(text + (SWITCH if file == "perf.c" else ""))
        compile_perf(source)
        names = dict.fromkeys(edit.mutant for edit in edits)
        (out / "names").write_text("".join(f"{name}\n" for name in names))
        shutil.move(source / "perf", out / "perf")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    try:
        build(Path(sys.argv[1]).resolve(), sys.argv[2:])
    except (OSError, ValueError, configparser.Error, subprocess.CalledProcessError) as error:
        sys.exit(f"build.py: {error}")
