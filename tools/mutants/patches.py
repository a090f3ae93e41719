# SPDX-License-Identifier: GPL-2.0
"""Compiles ordinary patches in so that each is switched on by its name."""
import itertools
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

# A function as the kernel's style lays it out: its name, and the lines between its braces.
FUNCTION = re.compile(r"(\w+)\s*\((?:[^(){};]|\([^(){};]*\))*\)\n\{\n(.*?)^\}", re.M | re.S)
# Its name, and how many of that name came before it under other #if conditions.
Function = tuple[str, int]


def split(patch: str) -> dict[str, str]:
    """The hunks for each file, by its path in the kernel's tree."""
    parts = re.split(r"^--- a/\S+\n\+\+\+ b/(\S+)\n", patch, flags=re.M)
    return dict(zip(parts[1::2], parts[2::2]))


def patched(text: str, diffs: dict[str, str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "file")
        path.write_text(text)
        for name, diff in diffs.items():
            if subprocess.run(["patch", "--silent", "--force", "--fuzz=0", "--unified", path],
                              input=diff, text=True, stdout=subprocess.DEVNULL).returncode:
                raise ValueError(f"{name}: does not apply, in the order {', '.join(diffs)}")
        return path.read_text()


def functions(text: str) -> dict[Function, re.Match[str]]:
    seen: Counter[str] = Counter()
    found = {}
    for match in FUNCTION.finditer(text):
        found[match[1], seen[match[1]]] = match
        seen[match[1]] += 1
    return found


def only_adds_outside_functions(before: str, after: str) -> bool:
    old, new = (iter(FUNCTION.sub(lambda m: m.string[m.start():m.start(2)], text).splitlines())
                for text in (before, after))
    return all(line in new for line in old)


def switched_body(text: str, function: Function, diffs: dict[str, str]) -> str:
    """A copy of the body for each set of the patches that change it."""
    blocks = []
    for count in range(len(diffs), -1, -1):
        for names in itertools.combinations(diffs, count):
            body = functions(patched(text, {name: diffs[name] for name in names}))[function][2]
            labels = "".join(f"__label__ {label};\n"
                             for label in re.findall(r"^ ?(?!default)(\w+):", body, re.M))
            test = " && ".join(f'fault("{name}")' for name in names)
            blocks.append((f"if ({test}) " if names else "") + f"{{\n{labels}{body}}}")
    return " else ".join(blocks) + "\n"


def switched(text: str, diffs: dict[str, str]) -> str:
    """`text` with all that the `diffs` add outside its functions, and a switch inside each."""
    original = functions(text)
    changes: dict[Function, dict[str, str]] = {}
    for name, diff in diffs.items():
        alone = patched(text, {name: diff})
        if not only_adds_outside_functions(text, alone):
            raise ValueError(f"{name}: outside the bodies of functions, it may only add lines")
        for function, match in functions(alone).items():
            if function in original and match[2] != original[function][2]:
                changes.setdefault(function, {})[name] = diff
    result = patched(text, diffs)
    for function, match in reversed(functions(result).items()):
        if function in changes:
            result = (result[:match.start(2)] + switched_body(text, function, changes[function]) +
                      result[match.end(2):])
    return result
