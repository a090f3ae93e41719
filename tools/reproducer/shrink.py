# SPDX-License-Identifier: GPL-2.0
"""Cuts a script down for as long as it shows the same fault."""
from __future__ import annotations

import fnmatch
import functools
import re
import time
from dataclasses import replace

from cut import Piece, Sources
from recipe import PERF, quote
from script import Result, Script

# It stops at so many lines of source, or after so many runs of perf, or seconds.
FEW_LINES = 25
TRIALS = 30
SECONDS = 150
# A cut that does not even build costs so much of a run, and one that hangs so many.
NO_BUILD = 0.25
HANG = 8
# These statements only tell the suite what the fixture did.
REPORTS = re.compile(r"MARK|(CALL\(\w+, )?report_call")
CALLS_POINTER = re.compile(r"\w+->\w+\(")


def is_inline(piece: Piece) -> bool:
    return any(re.fullmatch(r"(always_)?inlined?", word, re.I) for word in piece.uses)


def plain(lines: list[str]) -> list[str]:
    """Without what any change moves: addresses, line numbers, process ids and times."""
    return [re.sub(r"0x[0-9a-f]+|(?<=\.[ch]:)\d+|(?<=\.cc:)\d+|\b\d{14,15}\b|(/tmp\.|@)\S*/|"
                   r"\[[0-9a-f]+\]|\b[0-9a-f]*\d{3}[0-9a-f]*(?![\d%]|$)", "N", line)
            for line in lines]


def without_base_flags(script: Script) -> Script:
    return replace(script, base_flags=bool(script.check.pinned))


def without_extras(script: Script) -> Script:
    """Without what the suite gives to every call of perf."""
    return replace(script, env=[w for w in script.env if not w.startswith(("MALLOC_", "GLIBC_"))],
                   calls=[(status, [word for word in words if word != "--max-probes=16384"])
                          for status, words in script.calls])


def without_other_programs(script: Script) -> Script:
    named = {word for _, words in script.calls for word in words}
    return replace(script, uprobes=[probe for probe in script.uprobes if probe[1] in named])


def probed_by_perf(script: Script) -> Script:
    """The one probe of a chain is set as a user would do it."""
    (event, path, *places), *others = script.uprobes or [["", ""]]
    if others or len(places) != 1 or "#" in places[0] or script.recipe.one("test")[0] != "chain":
        return script
    # perf refuses the name of an event in any other group.
    old, new = event[2:].replace("/", ":"), f"{script.recipe.id}:{script.recipe.id}"
    point = re.sub(r"\+0x0$", "", places[0]) + "%return" * (event[0] == "r")
    return replace(script, uprobes=[], calls=[
        (0, [PERF, "probe", "-x", path, "-a", f"{new}={point}"]),
        *((status, [word.replace(old, new) for word in words]) for status, words in script.calls)])


class Shrinker:
    def __init__(self, script: Script) -> None:
        self.script, self.sources = script, Sources(script.used_files())
        self.cut: set[Piece] = set()
        self.merge, self.trials = False, 0.0
        self.deadline = time.monotonic() + SECONDS
        self.chain = script.recipe.one("test")[0] == "chain"
        self.records = any("--" in words or "record" in words for _, words in script.calls)
        # An answer that is stated for a run of the program holds only while that does the same.
        self.stated_run = self.records and not script.check.follows and (
            not script.check.judges_status)
        self.functions = [piece for piece in self.sources.definitions
                          if piece.kind == "function" or {"alias", "ifunc"} & piece.uses]
        self.find_roots()
        self.first = self.observe(script)

    def points(self) -> list[str]:
        """What the calls ask perf probe about, each with its arguments."""
        return [re.sub(r"^[\w:]+=", "", word) for _, words in self.script.calls if "probe" in words
                for option, word in zip(words, words[1:])
                if option not in ("-x", "-F") and word[:1] not in "-.\0" and word != "probe"]

    def named(self, text: str) -> set[str]:
        """The functions that a text names: plainly, with wildcards, mangled or by an alias."""
        text = re.sub(r";\S*|\w+\.(c|h|cc)\b", "", text)
        globs = [word for word in re.findall(r"[\w*?$]+", text) if word.strip("*")]
        names = {name for piece in self.functions for name in piece.names
                 if any(fnmatch.fnmatch(name, glob) for glob in globs) or
                 re.search(rf"_Z\S*\d{re.escape(name)}", text)}
        return names.union(*(re.findall(r'alias\("(\w+)', piece.text)
                             for piece in self.functions if piece.names & names))

    def bodies(self, names: set[str]) -> set[Piece]:
        """With what is inlined into them, which is part of their code."""
        found = {piece for piece in self.functions if piece.names & names}
        used = set().union(*(self.sources.uses(piece, set()) for piece in found))
        inlined = {name for piece in self.functions if is_inline(piece) for name in piece.names}
        return found if used & inlined <= names else self.bodies(names | used & inlined)

    def find_roots(self) -> None:
        """Sets the functions that must stay, the pieces that must, and those that stay whole."""
        script, sources, check, points = self.script, self.sources, self.script.check, self.points()
        text = " ".join([*(point.split(" ")[0] for point in points), check.about,
                         *script.variables, *sum((probe[2:] for probe in script.uprobes), [])])
        kept = {piece for file, line in re.findall(r"(\w+\.(?:c|cc|h)):(\d+)", text)
                for piece in sources.at((file, int(line)))}
        kept |= {outer for pattern in re.findall(r";(\S+)", text) for piece in sources.pieces
                 if not piece.children and fnmatch.fnmatch(
                     piece.text.replace(" ", ""), "*" + pattern.replace("\\", "") + "*")
                 for outer in piece.outwards()}
        hosts = {name for piece in kept if piece.kind == "function" for name in piece.names}
        self.roots = self.named(text) | hosts

        fetches = [re.escape(re.sub(r"^\w+=|:.*", "", fetch)) for point in points
                   for fetch in point.split(" ")[1:]]
        reported = {piece for piece in sources.pieces for fetch in fetches
                    if re.match(rf'REPORT\w*\((\w+, )?"?(\w+=)?{fetch}[,):"]', piece.text) and
                    piece.outwards()[-1].names & self.roots}
        # Where lines or offsets are counted from a function's start, nothing in it may move.
        counted = self.named(" ".join([*check.pinned, *(
            point.split(" ")[0] for point in points if re.search(r"[:+][\d\0]|;|\$[vp]", point))]))
        if {"-L", "-V"} & set(script.calls[-1][1]):
            counted = self.roots
        self.whole = self.bodies(counted | (set() if check.follows or reported else hosts))
        kept |= reported | set(sources.walk(self.whole, set()))
        if not check.follows and not reported:
            # No tool would tell if the right answer changed with these.
            bodies = [piece for piece in self.bodies(self.roots)
                      if self.stated_run or fetches or is_inline(piece)]
            kept |= {p for p in sources.walk(bodies, set()) if not REPORTS.match(p.text)}
            kept |= {p for p in sources.top if self.stated_run and p.text.startswith("__asm__")}

        way = sources.way_to(self.roots)
        code = [piece for piece in sources.pieces
                if piece.kind != "prototype" and not REPORTS.match(piece.text)]
        kept |= {piece for piece in code if piece.uses & self.roots - {"main"} or
                 piece.names & way and piece.kind == "function" or CALLS_POINTER.match(piece.text)}
        # For what is only on the way, each function's first use will do.
        kept |= set({(piece.outwards()[-1], name): piece for piece in reversed(code)
                     for name in piece.uses & way - {"main"}}.values())
        self.kept = {outer for piece in kept for outer in piece.outwards()}

    def observe(self, script: Script) -> tuple[Result, list[str]]:
        """A run, and what no cut may change besides its answers."""
        names = "|".join(sorted(self.roots - {"main"})) or "^$"
        facts = []
        for program in script.programs():
            symbols = quote('\0"$dir"/\0' + script.symbols("./" + program.name))
            facts += [f"nm -P {symbols} | cut -d ' ' -f 1 | grep -E {quote(names)}"] * (
                not script.check.follows and not self.chain)
            facts += [f"size {symbols} {quote(name)}" for name in script.check.pinned]
        if self.stated_run and not self.chain:
            facts += ["cat output"]
            script = replace(script, check=replace(script.check, commands=[
                *script.check.commands, ": output"]))
        extra = f"echo Facts:; {{ :; {'; '.join(facts or [':'])}; }} 2>/dev/null | sed 's/^/    /'"
        result = script.run(trial=True, extra=extra)
        return result, sorted(plain(result.part("Facts")))

    def is_same(self, result: Result, facts: list[str]) -> bool:
        """A cut may take lines from an answer that it does not need whole, and add none."""
        check, exact = self.script.check, self.chain or self.stated_run
        places = ":0x" in check.ideal and not check.judges_status
        # -L may go on to show what follows the function.
        listing = "-L" in self.script.calls[-1][1] and not check.judges_status
        for part in ["Expected"] if listing else ["Expected", "Got"]:
            old, new = plain(self.first[0].part(part)), plain(result.part(part))
            if exact or places and part == "Expected":
                same = old == new if exact else set(old) == set(new)
            else:
                same = set(new) <= set(old) and bool(new) == bool(old)
            if not same:
                return False
        return result.shows_fault() and facts == self.first[1]

    def accept(self, script: Script, cut: set[Piece], merge: bool) -> bool:
        """Takes this state if it shows the same fault."""
        without = self.sources.with_unused(cut, self.roots | {"main"})
        files, moved = self.sources.render(without, self.whole, merge)
        script = replace(script, files=files, moved=moved)
        if script != self.script:
            if self.trials >= TRIALS:
                return False
            result, facts = self.observe(script)
            self.trials += (HANG if "status 124" in result.output else
                            NO_BUILD if re.search("SKIP: .* -Werror", result.output) else 1)
            if not self.is_same(result, facts):
                return False
        self.script, self.cut, self.merge = script, cut, merge
        return True

    def left(self) -> list[Piece]:
        without = self.sources.with_unused(self.cut, self.roots | {"main"})
        return list(self.sources.walk(self.sources.top, without))

    def remove(self, pieces: list[Piece]) -> None:
        """All of them if that works, and else as many of each half."""
        left = set(self.left())
        pieces = [piece for piece in pieces if piece in left]
        if time.monotonic() > self.deadline:
            self.trials = TRIALS
        if pieces and not self.accept(self.script, self.cut | set(pieces), self.merge) and (
                len(pieces) > 1 and self.trials < TRIALS):
            self.remove(pieces[len(pieces) // 2:])
            self.remove(pieces[:len(pieces) // 2])

    def candidates(self, tried: set[Piece]) -> list[Piece]:
        """The outermost statements; once there are none, the declarations that nothing uses."""
        left = self.left()
        without = set(self.sources.pieces) - set(left)
        free = [piece for piece in left if piece not in self.kept and piece not in tried]
        code = [p for p in free if p.kind == "statement" or self.sources.is_entry(p)]
        code = [piece for piece in code if not set(piece.outwards()[1:]) & set(code)]
        return code or [p for p in free if p.kind in ("local", "member") and
                        self.sources.is_unused(p, without)] or [
                            p for p in free if p.kind in ("include", "prototype")]

    def shrink(self) -> Script:
        tried: set[Piece] = set()
        if not self.first[0].shows_fault():
            return self.script
        # Without a function to go by, a refusal could turn right as the code goes.
        refusal = self.script.check.judges_status and not self.script.check.ideal_status
        if refusal and not self.roots and not self.records:
            return self.script
        while self.trials < TRIALS - 3 and (pieces := self.candidates(tried)):
            if tried and sum(text.count("\n") for text in self.script.files.values()) <= FEW_LINES:
                break
            tried |= set(pieces)
            self.remove(pieces)
        self.trials = 0
        steps = [without_base_flags, without_extras, without_other_programs, probed_by_perf]
        simple = functools.reduce(lambda script, step: step(script), steps, self.script)
        if not self.accept(simple, self.cut, True):
            self.accept(self.script, self.cut, True)
            for step in steps:
                self.accept(step(self.script), self.cut, self.merge)
        return self.script
