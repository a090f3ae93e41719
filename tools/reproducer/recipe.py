# SPDX-License-Identifier: GPL-2.0
"""Reads what lib/command/recipe.c and lib/run/reproducer.c say of a finding.

Each line is a record: a kind and its words, with %XX for blanks. The run's own paths and names
become those of the script. In a word, what lies between two NULs is shell text.
"""
from __future__ import annotations

import fnmatch
import re
import secrets
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

HERE = Path(__file__).resolve().parent
FIXTURES = HERE.parent
PERF = '\0"$PERF"\0'
PLACEHOLDER = "unique_name_of_the_test_case"


class Impossible(Exception):
    """There will be no reproducer, for the reason given."""


def quote(*words: str) -> str:
    return " ".join("".join(part if i % 2 else part and shlex.quote(part)
                            for i, part in enumerate(word.split("\0"))) or "''" for word in words)


@dataclass
class Program:
    name: str
    compiler: list[str]
    # Those that only pin down the compiler's defaults.
    base_flags: list[str]
    # Flags and sources.
    words: list[str]
    layout: str = "plain"

    def sources(self) -> list[str]:
        return [word for word in self.words if word[0] != "-"]


def table(*paths: Path) -> list[list[str]]:
    return [line.split() for path in paths for line in path.read_text().splitlines()
            if re.match("[a-z]", line)]


def programs_of(row: str) -> dict[str, Program]:
    """What fixtures/build.sh builds for a row."""
    if row == "support":
        return {"linger": Program("linger", ["cc"], [], "-O2 -fno-stack-protector -fno-pie -static "
                                  "-nostdlib linger.c".split())}
    _, compiler, layout, *flags = next(w for w in table(FIXTURES / "builds") if w[0] == row)
    found = {}
    for name, rows, *words in table(*sorted(FIXTURES.glob("src/*.programs"))):
        if any(fnmatch.fnmatch(row, glob) for glob in rows.split(",")):
            found[name] = Program(name, [compiler], flags, [
                word.replace("../src/", "") for word in words if word[:5] != "arch="], layout)
    return found


def with_flags(program: Program) -> Program:
    """Completes one of programs_of(), which has the row's compiler and flags."""
    (compiler,), flags, words = program.compiler, program.base_flags, program.words
    if program.name == "linger":
        return program
    language = {"cc": "cc", "rs": "rs"}.get(program.sources()[0].split(".")[-1], "c")
    command, base, rust = (line.split() for line in subprocess.check_output(
        ["sh", "-c", 'CLANG=clang USER_CC=cc MACHINE=$(uname -m | sed s/ppc64le/powerpc64le/)\n'
         '. "$0"; compiler=$1 flags=$3; command_for $2; echo $(base_flags $3 $4); '
         'echo $(rust_flags)', HERE / "compilers.sh", compiler, language, " ".join(flags),
         " ".join(words)], text=True).splitlines())
    if language == "rs":
        return Program(program.name, command, [], ["-g", "--edition=2021", *rust, *words])
    base = ["-std=gnu++17" if language == "cc" else "-std=gnu11", "-Wl,--build-id",
            *([] if compiler == "user" else base)]
    return Program(program.name, command, base, ["-g", *flags, *words], program.layout)


class Recipe:
    def __init__(self, text: str) -> None:
        self.records = [[unquote(word, errors="replace") for word in line.split(" ")]
                        for line in text.splitlines()]
        # It is in the name of each event of the script, and of no other.
        self.id = "bug" + secrets.token_hex(2)
        # Those that the calls name, and the others of their rows.
        self.programs: dict[str, Program] = {}
        self.siblings: dict[str, Program] = {}
        fixtures, scratch, perf, group = self.one("run")
        # perf has limits for names, so a long one keeps its length.
        long = re.search(r"\w{55}", " ".join(sum(self.all("call"), [])))
        self.names = {name: f"{self.id}{chr(ord('a') + n)}".ljust(len(name) if long else 0, "x")
                      for n, (_, name, _) in enumerate(self.all("copy"))}
        self.names[group] = self.id
        paths = re.escape(fixtures) + r"/([\w-]+)/([\w-]+(?:\.so)?)"
        homes = re.escape(scratch) + r"(/perf\.\w+(/next\.\w+)?)?"
        here = rf"{homes}|{re.escape(fixtures)}/[\w-]+"
        for record in self.records:
            for i, word in enumerate(record):
                if record[0] in ("call", "beside", "uprobe", "copy"):
                    word = re.sub(paths, lambda path: self.program(path[1], path[2]), word)
                word = re.sub(here, ".", word)
                for old, new in self.names.items():
                    word = word.replace(old, new)
                record[i] = PERF if word == perf else word

    def program(self, row: str, name: str) -> str:
        known = programs_of(row) if row != "src" else {}
        if name not in known:
            return "./" + name
        self.siblings.update(known)
        program = with_flags(known[name])
        if self.programs.setdefault(name, program) != program:
            program.name = f"{name}-{row}"
            self.programs[program.name] = program
        return "./" + program.name

    def all(self, kind: str) -> list[list[str]]:
        return [record[1:] for record in self.records if record[0] == kind]

    def one(self, kind: str) -> list[str]:
        return next(iter(self.all(kind)), [])

    def text(self, kind: str) -> str:
        return " ".join(self.one(kind))

    def source(self, name: str) -> str:
        """A fixture's file, on the same lines, without what only the suite needs."""
        text = (FIXTURES / "src" / name).read_text()
        unique = next(iter(self.names.values()))
        text = re.sub(r"(?<!define )UNIQUE\((\w+)\)", rf"\1_{unique}", text)
        text = re.sub(r"#ifndef (\w+_H)\n#define \1\n(.*)#endif\n$", r"\n\n\2", text, flags=re.S)
        # As statements of their own, these can be cut one by one.
        return re.sub(r"(?<=\)),(?=\s+REPORT)", ";", text.replace(PLACEHOLDER, unique))
