# SPDX-License-Identifier: GPL-2.0
"""The ways to judge a call chain, for the records of lib/callchain/chain_recipe.c."""
from __future__ import annotations

import re
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from recipe import Impossible, quote
from script import Check, Script


class Frame(NamedTuple):
    # Any of: `!` the finding is about it, `-` lost, `?` optional, `o` our own, `i` inlined.
    flags: str
    # As the shell function `frames` prints it.
    text: str
    names: list[str]

    def regex(self) -> str:
        names = "|".join(re.sub(r"[][\\.^$+?(){}|]", r"\\\g<0>", name).replace("*", "[^ ]*")
                         for name in self.names)
        return f"({names})" if len(self.names) > 1 else names


class Question(NamedTuple):
    """A filter for a list of frames, and how what it makes of perf's must compare."""
    command: str
    relation: str

    def of(self, lines: list[str]) -> str:
        return subprocess.run(["sh", "-c", self.command.format("/dev/stdin")], text=True,
                              input="".join(line + "\n" for line in lines),
                              stdout=subprocess.PIPE).stdout

    def holds(self, got: list[str], expected: list[str]) -> bool:
        a, b = self.of(got), self.of(expected)
        return a == b if self.relation == "=" else int(a) >= int(b) if (
            self.relation == "-ge") else int(a) <= int(b)


def grep(options: str, pattern: str) -> str:
    return f"grep {options} {quote(pattern)}".replace("{", "{{").replace("}", "}}")


def count(frame: Frame, rest: str = "") -> str:
    return grep("-cE", rf"^{frame.regex()}([^[:alnum:]_]{rest or '|$'})") + " {}"


def questions(key: str, right: list[Frame], seen: list[Frame]) -> Iterator[Question]:
    """Those that may show the finding, and nothing else that is wrong. The narrowest is first."""
    at = next((i for i, frame in enumerate(right) if "!" in frame.flags), None)
    false = next((frame for frame in seen if "!" in frame.flags), None)
    if key.startswith("sample.frameless"):
        yield Question("sed q {} | wc -l", "-ge")
    if at is not None:
        frame = right[at]
        if key.startswith("frame.line"):
            yield Question(grep("-E", rf"^{frame.regex()}\b") + " {} | sed q | "
                           "grep -oE '[^ ]+:[0-9]+'", "=")
            yield Question(count(frame, ".*" + re.escape(frame.text.split()[-1]) + r"\b"), "-ge")
            return
        if key.startswith("frame.offset") and (offset := re.search(r"\+(0x\w+)", frame.text)):
            either = f"({offset[1]}|{int(offset[1], 16) - 1:#x})"
            yield Question(grep("-cE", rf"^{frame.regex()}[^ ]*\+{either}\b") + " {}", "-ge")
            return
        if key.startswith(("frame.marked-inlined", "frame.unmarked")):
            yield Question(count(frame, ".*inlined"), "-ge" if "i" in frame.flags else "-le")
            return
        if key.startswith(("frame.lost", "frame.pattern")) and "o" not in frame.flags:
            # A library's frames have other names on other systems.
            for below in right[at:]:
                if set("-o") <= set(below.flags) and not set("i?") & set(below.flags):
                    yield Question(count(below), "-ge")
        if not key.startswith("frame.object"):
            yield Question(count(frame), "-ge")
        if key.startswith(("frame.object", "frame.pattern")) and "(" in frame.text:
            where = frame.text.split("(")[-1].split(")")[0]
            yield Question(count(frame, ".*" + Frame("", "", [where]).regex()), "-ge")
        above = right[at if false else at - 1]
        if key.startswith("frame.lost") and "chain-ends" in key:
            yield Question(grep("-A1 -E", rf"^{above.regex()}\b") + " {} | sed 2q | wc -l", "-ge")
    if false:
        yield Question(r"sed '/^main\b/q' {} | " + count(false)[:-3], "-le")
        yield Question(count(false), "-le")
    sure = [frame for frame in right if "?" not in frame.flags and len(frame.names) == 1 and
            re.fullmatch(r"\w+", frame.names[0])]
    for frames in (sure[i:i + size] for size in (2, len(sure)) for i in range(len(sure) - 1)):
        if any(f.names == (false or right[at or 0]).names for f in frames):
            names = "|".join(dict.fromkeys(frame.names[0] for frame in frames))
            yield Question(grep("-oE", rf"^({names})\b") + " {}", "=")


def names_of(lines: list[str]) -> list[str]:
    return [re.split(r"[+ ]", re.sub(r"^\[0x.*", "[unknown]", line))[0] for line in lines]


def workload(script: Script) -> tuple[list[str], int]:
    """The call that records, and where in it the program's name is."""
    words: list[str] = next((words for _, words in script.calls if "--" in words), [])
    start = words.index("--") + 1 if words else 0
    return words, start + (words[start:start + 1] == ["./linger"])


def narrowed(script: Script, site: list[str], right: list[Frame]) -> Script:
    """With one place for the entry probe, one argument for the program, and no helper."""
    words, start = workload(script)
    uprobes = [[*probe[:2], site[1]] if probe[0][0] == "p" and probe[1] == site[0] else probe
               for probe in script.uprobes if probe[0][0] == "r" or site[1] in probe[2:]]
    events = {probe[0] for probe in uprobes} == {probe[0] for probe in script.uprobes}
    arguments = words[start + 1:]
    if len(arguments) > 1:
        # A fixture prints the names of the functions that it went through.
        reports = script.ask("; ".join(f"echo $({quote(words[start], argument)})"
                                       for argument in arguments))
        names = {name for frame in right if "o" in frame.flags for name in frame.names}
        arguments = [min(zip(arguments, reports), key=lambda pair: len(
            names ^ set(re.findall(r"function=(\S+)", pair[1]))))[0]]
    call = [*words[:start + 1], *arguments]
    return replace(script, uprobes=uprobes if events else script.uprobes,
                   calls=[(status, call if old is words else old) for status, old in script.calls])


def by_instruction(script: Script) -> Script:
    """The one place inside a function is named by its instruction, not by its offset."""
    (event, path, place), *others = script.uprobes
    function, symbols = place.split("+")[0], quote(script.symbols(path))
    code = [line.split(">", 1) for line in script.ask(
        f"objdump --prefix-addresses --disassemble={quote(function)} {symbols} | tr -s '\\t ' ' '")
        if ">" in line]
    at = next(i for i, (where, _) in enumerate(code) if where.endswith("<" + place))
    text = re.sub(r" (\S*0x|\w+ <|#).*", "", code[at][1].strip())
    nth = sum(rest.strip().startswith(text) for _, rest in code[:at + 1])
    return replace(script, uprobes=[[event, path, '\0"$place"\0'], *others], variables=[
        f"place=$(instruction {symbols} {quote(function, text)} {nth}) || "
        f"skip {quote(f'{function}() has no {text}')}"])


def sample_like(script: Script, reads: list[str], seen: list[str]) -> list[int]:
    """The numbers of the samples that have these frames."""
    numbers = 'for n in $(seq "$(grep -c "$id:" answer)"); do frames "$n"; echo "=$n"; done >got'
    got = replace(script, check=Check([numbers, ": >expected"], "false", "", reads=reads)).run(
        trial=True)
    found = []
    lines: list[str] = []
    for line in got.part("Got"):
        if line.startswith("=") and names_of(lines) == names_of(seen):
            found.append(int(line[1:]))
        lines = [] if line.startswith("=") else [*lines, line]
    return found


def chain_scripts(script: Script, number: int, file: list[str]) -> Iterator[Script]:
    recipe, reads = script.recipe, [f"cp {name} answer" for name in file]
    right, seen = ([Frame(flags, text, names) for flags, text, *names in recipe.all(kind)]
                   for kind in ("expected", "seen"))
    key, got = recipe.text("key"), [frame.text for frame in seen]
    # What lies below main() differs between systems.
    end = next((i + 1 for i, frame in enumerate(right) if frame.names[0] == "main"), len(right))
    if not seen or any("!" in frame.flags for frame in right[:end]):
        right = right[:end]
    for question in questions(key, right, seen):
        expected = [f.text for f in right if question.relation == "-le" or "?" not in f.flags or
                    "i" in f.flags and "o" in f.flags and "-" not in f.flags] or ["(some frame)"]
        if "-A1" in question.command and expected[-1:] == [right[-1].text] and (
                "-" not in right[-1].flags):
            expected.append("(its caller)")
        if not question.holds(got, expected):
            break
    else:
        raise Impossible("no simple test tells this chain from the right one")
    test = (f'[ "$({question.command.format("got")})" {question.relation} '
            f'"$({question.command.format("expected")})" ]')
    own = [name for frame in right if "o" in frame.flags for name in frame.names]

    def judged(script: Script, number: int, command: str) -> Script:
        follows = command.startswith("backtrace")
        ideal = f"{recipe.id}:\n" * number + "".join(f"\t0 {line}\n" for line in expected)
        return replace(script, check=Check(
            [f"frames {number} >got", command], test, ideal, reads=reads, follows=follows,
            about=" ".join(own or [frame.names[0] for frame in right]),
            pinned=own if "0x" in question.command else []))

    plain = expected if "0x" in question.command else [
        re.sub(r"\+0x\w+", "", line) for line in expected]
    stated = f"printf '%s\\n' {quote(*plain)} >expected"
    site = recipe.one("site")
    small = narrowed(script, site, right) if site else script
    words, start = workload(small)
    places = [place for probe in small.uprobes if probe[0][0] == "p" for place in probe[2:]]
    if len(places) == 1 and not places[0].endswith("+0x0") and small.uprobes[0][0][0] == "p" and (
            "0x" not in question.command and "#" not in places[0]):
        small = by_instruction(small)
    without_helper = [(status, [word for word in call if word != "./linger"])
                      for status, call in small.calls]
    if "lines-addr2line" not in key or not re.search(r"frame\.(line|inlined|pattern)", key):
        small = replace(small, calls=without_helper)
    numbers = sample_like(small, reads, got)
    if len(places) == 1:
        # Built alone, a program may get another wrong chain; gdb tells if it is the same sample.
        first = min(numbers, default=1)
        place = next(probe[2] for probe in small.uprobes if probe[0][0] == "p")
        command = quote(re.sub(r"\+0x0$", "", place), str(first),
                        small.symbols(words[start]), *words[start + 1:])
        lines = "" if key.startswith("frame.line") else " | sed 's/ [^ ]*:[0-9]*$//'"
        by_gdb = f"backtrace {command}{lines} | grep . >expected || skip 'gdb gives no backtrace'"
        told = small.ask("\n".join([*small.variables, f"backtrace {command}"]))
        physical = [frame.names for frame in right if "o" in frame.flags and "?" not in frame.flags]
        if told and question.of(told) == question.of(expected) and all(
                set(names) & set(names_of(told)) for names in physical):
            yield judged(small, first, by_gdb)
    if len(numbers) == 1 or numbers and not seen:
        yield judged(small, numbers[0], stated)
    yield judged(script, number, stated)
