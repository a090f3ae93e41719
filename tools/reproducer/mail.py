# SPDX-License-Identifier: GPL-2.0
"""The text of report.txt."""
from __future__ import annotations

import getpass
import re
import socket
import subprocess
import textwrap
from pathlib import Path

from recipe import Recipe
from script import Result, Script

# A longer script is better attached.
INLINE_LINES = 300
SHOWN_LINES = 25


def symptom(recipe: Recipe) -> str:
    """The entry's, or else the finding's sentence without the offsets of the uncut program."""
    found = re.sub(r"\+0x[0-9a-f]+| \(\w+\)(?<!inlined\))", "", recipe.text("finding"))
    found = found.replace("TAG", next(iter(recipe.names.values())))
    return recipe.text("symptom") or re.sub(r" \[(.*)\]$", r" (\1)", found)


def subject(script: Script) -> str:
    text, words = script.renumber(symptom(script.recipe)), script.calls[-1][1]
    text = text[:45] + re.split(r", so |, which |, and |; |: |, saying", text[45:])[0]
    command = next((f"perf {word}" for word in ("probe", "script", "trace", "report", "record")
                    if word in words), "perf")
    if script.recipe.text("key").startswith("arg."):
        command = "perf probe" if "trace" not in words else command
    component = script.recipe.text("component")
    prefix = component if component not in ("", "perf") else command
    return text if text.startswith(prefix) else f"{prefix}: {text}"


def numbers(version: str) -> list[int]:
    return [int(n) for n in re.findall(r"\d+", re.split(r"[^\d.]", version)[0])]


def history(name: str, version: str, ranges: list[str], baseline: str) -> list[str]:
    """An entry's range leaves out just the versions that were seen to be right."""
    here, good, fixed = numbers(version), numbers(baseline), []
    for low, _, high in (text.partition("..") if ".." in text else (text, "", text)
                         for text in ranges):
        start, end = numbers(low), numbers(high)
        if start <= here[:len(start)] and here[:len(end)] <= end:
            fixed = end
            if start and start[-1] and not good:
                good = [*start[:-1], start[-1] - 1]
    last = ".".join(map(str, good))
    following = [*good[:-1], good[-1] + 1] if good else []
    if not good:
        lines = ["Last good: no older version is known to be good",
                 f"First bad: not known; {name} {version} has it"]
    elif following == here[:len(good)]:
        lines = [f"Last good: {name} {last}", f"First bad: {name} {'.'.join(map(str, following))}"]
    else:
        lines = [f"Last good: {name} {last}",
                 f"First bad: after {last} and no later than {version}; not bisected"]
    return lines + [f"Not seen in versions after {'.'.join(map(str, fixed))}"] * bool(fixed)


def sender() -> str:
    try:
        ident = subprocess.run(["git", "var", "GIT_AUTHOR_IDENT"], capture_output=True,
                               text=True).stdout
    except OSError:
        ident = ""
    user = getpass.getuser()
    return ident.rsplit(" ", 2)[0] or f"{user} <{user}@{socket.gethostname()}>"


def side(lines: list[str], other: list[str], marks: bool) -> list[str]:
    """With `marks`, a line that the other side lacks has a `!`."""
    def essence(line: str) -> list[str]:
        return [re.split(r"[+ ]|\.[a-z]+\.\d", line)[0], *re.findall(r"\S+:\d+|\(inlined\)", line)]

    known = [essence(line) for line in other]
    shown = [f"  {'!' if marks and essence(line) not in known else ' '} {line}".rstrip()
             for line in lines[:SHOWN_LINES]]
    return shown + ["    ..."] * (len(lines) > SHOWN_LINES) or ["    (nothing)"]


def sentence(text: str, lead: str = "") -> list[str]:
    plain = lead or not re.match(r"(?!perf|lib|gcc|clang|addr2)[a-z]+\b(?![_(-])", text)
    return textwrap.wrap(lead + (text if plain else text[0].upper() + text[1:]) + ".", 72,
                         break_long_words=False, break_on_hyphens=False)


def report(script: Script, result: Result) -> str:
    recipe = script.recipe
    perf, kernel, arch = recipe.one("versions")
    in_kernel = recipe.text("component") == "kernel"
    expected, got = result.part("Expected"), result.part("Got")
    chain = recipe.one("test")[0] == "chain"
    if chain and (end := next((i for i, line in enumerate(got) if line[:5] == "main+"), 0)):
        got = got[:end + 1] if expected[-1].startswith("main") and (
            "frame.false" not in recipe.text("key")) else got
    tool = {"backtrace": ", as gdb has it", "breakpoints": ", as gdb has it",
            "line_table": ", by the line table", "address": ", by nm",
            "fetch=": ", as the program prints it"}
    source = next((text for word, text in tool.items()
                   if word in " ".join(script.check.commands)), "")
    commands = [line for line in script.build() + script.surroundings()[1:] + script.commands()
                if not line.startswith(("[ ", "{ ", "cp answer"))]
    compilers = {program.compiler[0] for program in script.programs()}
    text = script.text()
    lines = [
        f"From: {sender()}",
        *["To: linux-perf-users@vger.kernel.org"] * (recipe.text("component") in ("", "perf")),
        *textwrap.wrap(f"Subject: [BUG] {subject(script)}", 78, subsequent_indent=" ",
                       break_long_words=False, break_on_hyphens=False), "",
        *sentence(script.renumber(symptom(recipe))), "",
        *(sentence(right, "What I expect: ") + [""] if (right := recipe.text("wanted")) else []),
        "Commands, from the script below:" if text.count("\n") <= INLINE_LINES else
        "Commands, from the attached run.sh:", "",
        *("    " + re.sub(r'^(must|run) | \|\| skip .*', "", line).replace('"$PERF"', "perf")
          for line in commands), "",
        f"Expected{source}:", "", *side(expected, got, chain), "",
        "Got:", "", *side(got, expected, chain), "",
        *history("Linux" if in_kernel else "perf", kernel if in_kernel else perf,
                 recipe.one("kernel-range" if in_kernel else "perf-range"),
                 "" if in_kernel else recipe.text("baseline")),
        *(sentence(upstream, "See also ") if (upstream := recipe.text("upstream")) else []), "",
        f"Tested with perf {perf} on Linux {kernel} ({arch})" + "," * bool(compilers),
        *script.ask("; ".join(f"{name} --version | sed q" for name in sorted(compilers))), ""]
    if text.count("\n") <= INLINE_LINES:
        lines += [f"To see it, save this as run.sh and run `PERF=/path/to/perf sh run.sh`"
                  f"{' as root' if 'OWN_MOUNTS' in text else ''}.", "", text]
    if (patch := Path(recipe.text("patch"))).is_file():
        lines += ["This patch, against perf 7.3, fixes it (git am --scissors):", "", "-- >8 --",
                  re.sub(r"^Also cures part of:.*\n+", "", patch.read_text(), flags=re.M)
                  .replace("Subject: ", "Subject: [PATCH] ", 1)
                  .replace("\n--- a/", "\n---\n--- a/", 1).rstrip("\n")]
    return "\n".join(lines).rstrip("\n") + "\n"
