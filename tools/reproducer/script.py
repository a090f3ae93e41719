# SPDX-License-Identifier: GPL-2.0
"""Writes a run.sh, and runs it."""
from __future__ import annotations

import os
import re
import signal
import subprocess
import tempfile
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from cut import Place
from recipe import FIXTURES, HERE, Impossible, Program, Recipe, quote, with_flags

# While it is written, a script has less time than later.
SECONDS = 90
COMMAND_SECONDS = 15
# As fixtures/layouts.sh has them, for the program {0}, of which {0}.full is a copy.
SPLIT = "objcopy --only-keep-debug --compress-debug-sections {0} {0}.debug && strip {0}"
LAYOUTS = {
    "stripped": ["strip {0}"],
    "debuglink": [SPLIT, "objcopy --add-gnu-debuglink={0}.debug {0}"],
    "buildid": [SPLIT, "install -D {0}.debug \"debug/.build-id/$(readelf -n {0} | "
                r"sed -n 's|.*Build ID: \(..\)|\1/|p').debug" '"'],
    "dwz": ["cp {0} {0}.twin && dwz -m {0}.common -M {0}.common {0} {0}.twin"],
    "minidebug": ["nm -DP --defined-only {0} | cut -d ' ' -f 1 | sed '1i#' >exported",
                  "objcopy --only-keep-debug {0} mini",
                  "objcopy -g --strip-symbols=exported mini && xz -f mini",
                  "objcopy --strip-all --add-section .gnu_debugdata=mini.xz {0}"],
}


@dataclass
class Check:
    """How a script judges the file `answer`, which has the output of perf's last call."""
    # Commands that write the files `got` and `expected`, and one that succeeds if they agree.
    commands: list[str]
    test: str
    # What a right perf prints, by the suite's own knowledge; and its exit status.
    ideal: str
    ideal_status: int = 0
    # Commands that put something else into `answer` first.
    reads: list[str] = field(default_factory=list)
    # perf's exit status is part of the test.
    judges_status: bool = False
    # The right answer comes from a tool or the program, so it follows any change to the source.
    follows: bool = False
    # Text that names the functions and lines that it is about.
    about: str = ""
    # Symbols whose code must be just what our compiler made.
    pinned: list[str] = field(default_factory=list)


@dataclass
class Result:
    status: int
    output: str

    def part(self, heading: str) -> list[str]:
        found = re.search(rf"^{heading}.*:\n((?:    .*\n)*)", self.output, re.M)
        return [line[4:] for line in found[1].splitlines()] if found else []

    def shows_fault(self) -> bool:
        return self.status == 1 and self.output.endswith("FAIL\n")


@dataclass
class Script:
    recipe: Recipe
    # The exit status that each call had, and its words.
    calls: list[tuple[int, list[str]]]
    # An event, a file, and places in it as SYMBOL+OFFSET.
    uprobes: list[list[str]]
    env: list[str]
    check: Check = field(default_factory=lambda: Check([], "false", ""))
    # Commands that set variables for the calls.
    variables: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    moved: dict[Place, Place] = field(default_factory=dict)
    base_flags: bool = True
    title: str = ""

    def copies(self) -> list[list[str]]:
        """A program, a name for its functions, and the path of a copy that the calls use."""
        return [copy for copy in self.recipe.all("copy")
                if any(copy[2] in word for _, call in self.calls for word in call)]

    def programs(self) -> list[Program]:
        """Those that the commands name, after the libraries and programs that those need."""
        recipe = self.recipe
        text = " ".join(sum([*(call for _, call in self.calls), *self.uprobes,
                             *self.copies()], []))
        found = {name: program for name, program in recipe.programs.items()
                 if re.search(rf"\./{re.escape(name)}(?![\w-])", text)}
        for program in list(found.values()):
            source = "".join(self.files.get(name, "") for name in program.sources())
            for name, other in recipe.siblings.items():
                if f"-l{name[3:-3]}" in program.words or (
                        f'"{name}"' in source and re.search(r"dlopen|execl", source)):
                    if name not in recipe.programs:
                        recipe.programs[name] = with_flags(other)
                    found[name] = recipe.programs[name]
        return sorted(found.values(), key=lambda program: "-shared" not in program.words)

    def file_names(self, files: dict[str, str]) -> list[str]:
        """Those that the programs' commands name, and those that the `files` include."""
        return [*(word.split("=")[-1] for program in self.programs() for word in program.words),
                *re.findall(r'^#include "(.*)"', "".join(files.values()), re.M)]

    def used_files(self) -> dict[str, str]:
        names = self.file_names(self.files)
        return {name: text for name, text in self.files.items()
                if name in names or name + ".s" in names}

    def read_sources(self) -> None:
        while missing := [name for name in self.file_names(self.files)
                          if name not in self.files and (FIXTURES / "src" / name).is_file()]:
            self.files[missing[0]] = self.recipe.source(missing[0])
        if all(program.compiler[0] in ("gcc", "g++", "cc") for program in self.programs()):
            for name, text in self.files.items():
                self.files[name] = re.sub(r"#ifdef __clang__\n.*\n#else\n(.*\n)#endif",
                                          r"\n\n\n\1", text)

    def symbols(self, path: str) -> str:
        """The file that has the symbols and the DWARF of a probed one."""
        origin = next((old for old, _, new in self.recipe.all("copy") if new == path), path)
        program = self.recipe.programs.get(origin[2:])
        return origin + ".full" if program and program.layout != "plain" else path

    def renumber(self, text: str) -> str:
        """Each FILE:LINE and FILE:LINE-LINE follows its line."""
        def follow(old: re.Match[str]) -> str:
            file, line = self.moved.get((old[1], int(old[2])), (old[1], int(old[2])))
            return f"{file}:{line}" + (f"-{int(old[3]) + line - int(old[2])}" if old[3] else "")
        return re.sub(r"(\w+\.(?:c|cc|h)):(\d+)(?:-(\d+))?", follow, text)

    def compile_words(self, program: Program) -> list[str]:
        words = [word for word in program.words if word[0] == "-" or word in self.files]
        text = "".join(self.files.values())
        gnu = ["-D_GNU_SOURCE"] if "#include <" in text and program.base_flags else []
        base = program.base_flags if self.base_flags or program.layout == "buildid" else []
        return [*program.compiler, *gnu, *base, *words]

    def build(self, trial: bool = False) -> list[str]:
        lines = []
        for program in self.programs():
            # What is left after a cut must still be a sound program.
            sound = ["-Werror", "-Wreturn-type", "-Wuninitialized", "-Wno-maybe-uninitialized",
                     "-Wno-unknown-warning-option"]
            lines.append("must " + quote(*self.compile_words(program),
                                         *(sound if trial and program.base_flags else []),
                                         "-o", program.name))
            name = program.name
            if program.layout != "plain":
                lines.append(f"cp {name} {name}.full")
                lines += [f'{line.format(name)} || skip "cannot make the debug files"'
                          for line in LAYOUTS[program.layout]]
            elif any(old == f"./{name}.full" for old, _, _ in self.copies()):
                lines.append(f"cp {name} {name}.full")
        unique = next(iter(self.recipe.names.values()))
        for old, name, new in self.copies():
            lines.append(f"cp {quote(old, new)}" + (
                f" && sed -i s/{unique}/{name}/g {quote(new)}" if name != unique else ""))
        return lines

    def commands(self) -> list[str]:
        """From the first probe to perf's answer."""
        lines = list(self.variables)
        for event, path, *places in self.uprobes:
            symbols = quote(self.symbols(path))
            lines += [f"{address(symbols, place)} | offsets {symbols} | uprobe {quote(event, path)}"
                      for place in places]
        may_refuse = self.recipe.one("may-refuse")
        for i, (status, call) in enumerate(self.calls, 1):
            free = status or self.check.judges_status and i == len(self.calls)
            if may_refuse and "probe" in call and not free:
                lines += [f"run {quote(*call)}", '[ "$status" = 0 ] || died || '
                          '{ control; echo "OK: perf may refuse this"; exit 0; }']
            else:
                lines.append(f"{'run' if free else 'must'} {quote(*call)}")
            if "record" in call and "output" in " ".join(self.check.commands).split():
                lines.append("cp answer output")
        return [self.renumber(line) for line in lines]

    def surroundings(self) -> list[str]:
        lines = ["export " + quote(*(word.replace("HOME=.", 'HOME=\0"$dir"\0') for word in self.env
                                     if "=" in word)) + " && unset PERF_CONFIG PERF_BUILDID_DIR"]
        layouts = {program.layout for program in self.programs()}
        if config := self.recipe.text("config"):
            escaped = config.replace("\\", r"\\").replace("%", "%%").replace("\n", r"\n")
            lines.append(f"printf {quote(escaped)} >.perfconfig")
        if "buildid" in layouts:
            lines.append("must mount --bind debug /usr/lib/debug")
        elif self.recipe.one("own-debug-files") and (self.recipe.one("root") or not layouts):
            lines.append("[ ! -d /usr/lib/debug ] || must mount -t tmpfs none /usr/lib/debug")
        if version := self.recipe.text("needs-perf"):
            lines.append(f'{{ echo "perf version {version}"; "$PERF" --version; }} | sort -CV || '
                         f'skip "only perf {version} and later are meant to do this"')
        if "debuglink" in layouts and not self.recipe.one("beside-program"):
            lines.append("mkdir elsewhere && cd elsewhere || exit 2")
        return lines

    def body(self, ideal: bool, trial: bool, extra: str) -> str:
        check, around = self.check, self.surroundings()
        commands = self.commands() + check.reads
        if ideal:
            commands.append(f"printf %s {quote(self.renumber(check.ideal))} >answer; : >errors; "
                            f"status={check.ideal_status}")
        commands += map(self.renumber, check.commands)
        if around[-1].startswith("mkdir elsewhere"):
            commands = [re.sub(r"(?<![\w.])\./", "../", line) for line in commands]
        if trial and self.recipe.one("root"):
            # Most of perf's start goes into the kernel's symbols.
            around.insert(0, "mount --bind /dev/null /proc/kallsyms")
        return "\n".join([
            *self.build(trial), *around, *commands,
            "echo Expected: && sed 's/^/    /' expected && echo Got: && sed 's/^/    /' got",
            *filter(None, [extra]),
            f"if {self.renumber(check.test)}; then echo OK; else echo FAIL; exit 1; fi", ""])

    def text(self, ideal: bool = False, trial: bool = False, extra: str = "") -> str:
        """With `ideal`, the right answer takes the place of perf's. A `trial` is of a cut."""
        body = self.body(ideal, trial, extra)
        probes = bool(self.recipe.one("root"))
        head = ["#!/bin/sh", *textwrap.wrap(self.title, 98, initial_indent="# ",
                                            subsequent_indent="# "),
                "# SPDX-License-Identifier: GPL-2.0",
                "# Exits with 0 if $PERF is right, 1 if it is wrong, and 2 to skip."]
        start = ['PERF=$(command -v "${PERF:-perf}") && PERF=$(realpath -s "$PERF") && '
                 '"$PERF" --version | grep perf || skip "no perf"',
                 'dir=$(realpath "$(mktemp -d)") && cd "$dir" && export LC_ALL=C || exit 2',
                 f"""trap '{"delete_probes; " * probes}rm -rf "$dir"' EXIT && """
                 "trap 'exit 2' HUP INT PIPE TERM"]
        if probes or "mount " in body:
            start.insert(0, '[ -n "$OWN_MOUNTS" ] || { unshare -m true || skip "needs root"; '
                         'OWN_MOUNTS=1 exec unshare -m sh "$0"; }')
        if probes:
            start.insert(-1, f"id={self.recipe.id} events=/sys/kernel/tracing/uprobe_events")
            start.append('mount -t tracefs none "${events%/*}" 2>/dev/null; '
                         '[ -w "$events" ] || skip "needs uprobes"')
        sources = "".join(f"cat >{name} <<'EOF'\n{text}EOF\n"
                          for name, text in self.used_files().items())
        return "\n".join([*head, functions("\n".join([*start, body])), *start, "", sources, body])

    def run(self, ideal: bool = False, trial: bool = False, extra: str = "") -> Result:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "run.sh").write_text(self.text(ideal, trial, extra).replace(
                "timeout 120", f"timeout {COMMAND_SECONDS}"))
            with subprocess.Popen(["sh", f"{folder}/run.sh"], stdin=subprocess.DEVNULL, text=True,
                                  errors="replace", stdout=subprocess.PIPE,
                                  stderr=subprocess.STDOUT, start_new_session=True) as shell:
                try:
                    output = shell.communicate(timeout=SECONDS)[0]
                except subprocess.TimeoutExpired:
                    return Result(2, "it takes too long")
                finally:
                    if shell.poll() is None:
                        os.killpg(shell.pid, signal.SIGTERM)
        return Result(shell.returncode, output)

    def ask(self, command: str) -> list[str]:
        """What a command prints once the programs are built."""
        with tempfile.TemporaryDirectory() as folder:
            for name, text in self.files.items():
                Path(folder, name).write_text(text)
            commands = "\n".join([*self.build(), command])
            done = subprocess.run(["sh", "-c", functions(commands) + commands], cwd=folder,
                                  text=True, errors="replace", capture_output=True, timeout=SECONDS,
                                  stdin=subprocess.DEVNULL, env={**os.environ, "LC_ALL": "C"})
        if done.stdout.startswith("SKIP"):
            raise Impossible(done.stdout[6:])
        return done.stdout.splitlines()

    def with_assembly(self) -> Script:
        """It is built from what our compiler makes of its sources, where there is such a form."""
        (program,) = [p for p in self.programs() if p.name != "linger"][-1:]
        sources = [name for name in program.sources() if name in self.files]
        if re.search(r"-flto|-gsplit-dwarf|\.rs\b", " ".join(program.words)):
            compiler = program.compiler[0]
            version = self.ask(f"{compiler} --version")[0]
            return replace(self, variables=[
                f'[ "$({compiler} --version | sed q)" = {quote(version)} ] || '
                f"skip {quote('the offsets hold only for ' + version)}", *self.variables])
        flags = [word for word in self.compile_words(program) if word not in sources]
        files, words = dict(self.files), [word for word in program.words if word[:2] != "-x"]
        for name in (name for name in sources if name.endswith((".c", ".cc"))):
            files[name + ".s"] = "".join(line + "\n" for line in self.ask(
                f'{quote(*flags)} -fdebug-prefix-map="$PWD"=. -S {name} -o -'))
            words[words.index(name)] = name + ".s"
        self.recipe.programs[program.name] = replace(program, words=words)
        return replace(self, files=files)


def address(symbols: str, place: str) -> str:
    """The command for SYMBOL[#N]+OFFSET, in which N counts the symbols of that name."""
    nth = re.search(r"#(\d+)", place)
    place = re.sub(r"#\d+|\+0x0$", "", place)
    return f"address {symbols} {quote(place)}" + (f" | sed -n {nth[1]}p" if nth else "")


def functions(commands: str) -> str:
    """The paragraphs of functions.sh that the commands need."""
    paragraphs = (HERE / "functions.sh").read_text().rstrip().split("\n\n")[1:]
    needed: list[str] = []
    for paragraph in reversed(paragraphs):
        name = re.findall(r"^(\w+)\(\)", paragraph, re.M)[0]
        if re.search(rf"(^\s*|[|;&({{] ?|! |if |do |trap '){name}\b", commands, re.M):
            needed.insert(0, paragraph + "\n")
            commands += "\n" + paragraph
    return "".join(needed)


def first_scripts(recipe: Recipe) -> Iterator[Script]:
    """With the calls that led to the finding; then after each of the last few beside them."""
    calls = [(int(status), words) for status, *words in recipe.all("call")]
    env = [word for word in recipe.one("env") if not word.startswith(("LC_ALL", "PERF_PAGER"))]
    for before in [None, *recipe.all("beside")[:-4:-1]]:
        script = Script(recipe, [(0, before), *calls] if before else calls,
                        recipe.all("uprobe"), env)
        script.read_sources()
        yield script
