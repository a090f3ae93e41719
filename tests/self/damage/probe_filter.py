# SPDX-License-Identifier: GPL-2.0
"""Damages what perf probe prints, and probes' samples in perf script and perf trace.

run.py says how it is used. In a case that stays XFAIL, the damage is inside the fault only if it
hit what was wrong already: then a failure reads otherwise or is gone, and no key has more failures.
"""
import fcntl
import re
from collections import Counter
from collections.abc import Callable
from functools import partial

COMMANDS = ["probe", "script", "trace"]
CASES = ["cache", "command_line", "data", "data_passing", "data_syntax", "data_types", "filters",
         "functions", "lifecycle", "lines", "module_offline", "names", "namespaces", "paths",
         "placement", "placement_*.*", "sdt", "sdt_syntax", "sources", "variables"]
SAMPLE = ["cache.lazy-request", "data.gcc-O0-nopie-dwarf4.narrow-negative", "paths.colon",
          "lines.gcc-O0.nested.host", "placement.gcc-O2.clone-returns",
          "placement_linker.gcc-O2.far", "variables.buildid.entries"]
DAMAGES = ["drop", "invent", "swap", "rename", "shift"]

# What each kind of line has that may be renamed, and that may be shifted or swapped.
DEFINITION = re.compile(r"[pr]:\w+/(?P<name>\w+) \S*?(?::|\+)(?P<value>0x[0-9a-f]+|\d+)(?=[ (]|$)")
LISTED = re.compile(r" +\S+ +\(on (?P<value>(?P<name>\w+)[^@ )]*)")
VARIABLE = re.compile(r"\t\t(?:\[\w+\]\t)?(?P<value>[^\t]+)\t(?P<name>\w+)")
FUNCTION = re.compile(r"(?P<name>(?P<value>.+))")
SOURCE = re.compile(r"(?P<number> +\d+)  (?P<value>\W*(?P<name>\w+).*)")
ARGUMENT = re.compile(r'(?<![\w:])(?!__probe)(?P<name>\w+)(?:=|: )(?P<value>"[^"]*"|-?\w+)')
# Whose a sample of a merged event is: see tests/probe/merged.h.
COPY_OF = re.compile(r"(\w+):merged.*copy_of(?:=|: )(\d+)")


def put(line: str, match: re.Match[str], group: str, text: str) -> str:
    return line[:match.start(group)] + text + line[match.end(group):]


def plus_one(text: str) -> str:
    """The same with a greater last number, or with an offset if it has none."""
    number = re.search(r"(?<!\w)(0x[0-9a-f]+|\d+)$", text)
    if not number:
        return f'"x{text[1:]}' if text.startswith('"') else f"{text}+1"
    greater = int(number[0], 16 if "x" in number[0] else 10) + 1
    return text[:number.start()] + format(greater, "#x" if "x" in number[0] else "d")


def damage_last(how: str, lines: list[str], form: re.Pattern[str], invented: str) -> list[str]:
    """Damages the last line of that `form`. A copy of it is `invented` by that other damage."""
    found = [(i, match) for i, line in enumerate(lines) if (match := form.match(line))]
    if not found:
        return lines
    (first, other), (last, match) = found[0], found[-1]
    changed = {"rename": put(lines[last], match, "name", "made_up"),
               "shift": put(lines[last], match, "value", plus_one(match["value"]))}
    if how == "swap":
        lines[first] = put(lines[first], other, "value", match["value"])
        lines[last] = put(lines[last], match, "value", other["value"])
    else:
        lines[last:last + 1] = ([] if how == "drop" else [changed[how]] if how in changed else
                                [lines[last], changed[invented]])
    return lines


def damage_definitions(how: str, lines: list[str]) -> list[str]:
    # The order of one event's probes means nothing.
    names = [match["name"] for line in lines if (match := DEFINITION.match(line))]
    if how == "swap" and names[:1] == names[-1:]:
        return lines
    return damage_last(how, lines, DEFINITION, "shift")


def damage_list(how: str, lines: list[str]) -> list[str]:
    return damage_last(how, lines, LISTED, "shift")


def damage_functions(how: str, lines: list[str]) -> list[str]:
    return lines if how == "swap" else damage_last(how, lines, FUNCTION, "rename")


def damage_variables(how: str, lines: list[str]) -> list[str]:
    if how == "shift":
        return [plus_one(line[:-2]) + ">\n" if line.startswith("\t@<") else line for line in lines]
    return damage_last(how, lines, VARIABLE, "rename")


def damage_source(how: str, lines: list[str]) -> list[str]:
    """What -L drops and invents is the number in front of a line."""
    if how not in ("drop", "invent"):
        return damage_last(how, lines, SOURCE, "")
    numbered = [(i, int(match["number"])) for i, line in enumerate(lines)
                if (match := SOURCE.match(line))]
    if not numbered:
        return lines
    last, number = numbered[-1]
    if how == "drop":
        lines[last] = " " * 7 + lines[last][7:]
    elif bare := [i for i in range(1, last) if not lines[i][:7].strip()]:
        lines[bare[0]] = f"{number - last + bare[0]:7}{lines[bare[0]][7:]}"
    return lines


def fillers(sample: str) -> list[str]:
    """The fields of a merged event that are no arguments of this sample's probe."""
    whose = COPY_OF.search(sample)
    if not whose:
        return []
    with open("/sys/kernel/tracing/uprobe_events") as file:
        fcntl.flock(file, fcntl.LOCK_SH)
        sites = re.findall(rf":{whose[1]}/merged.* copy_of=\\{whose[2]}:.*", file.read())
    return ["copy_of", *re.findall(r" (\w+)=(?:\\0|\$comm)\b", sites[0])]


def damage_sample(how: str, line: str) -> str:
    # Its arguments follow the event, and in perf script the probe's address.
    found = list(ARGUMENT.finditer(line, line.find("(") + 1)) if "(" in line else []
    unused = fillers(line)
    found = [match for match in found if match["name"] not in unused]
    if not found:
        return line
    last = found[-1]
    first = next((match for match in found if match["value"] != last["value"]), last)
    if how == "invent":
        copy = last[0].replace(last["name"], "made_up", 1)
        return put(line, last, "value", f"{last['value']}{' ' if '=' in last[0] else ', '}{copy}")
    if how == "swap" and first != last:
        return put(put(line, last, "value", first["value"]), first, "value", last["value"])
    if how == "rename":
        return put(line, last, "name", "made_up")
    # Equal values cannot be swapped, so they are shifted too.
    return line if how == "drop" else put(line, last, "value", plus_one(last["value"]))


def damage_samples(how: str, lines: list[str], counted: bool) -> list[str]:
    """One recording serves many cases, so the last sample of each probe is damaged."""
    last = {match.groups(): i for i, line in enumerate(lines)
            if (match := COPY_OF.search(line) or re.search(r"(\w+:\w+)", line))}
    for i in sorted(last.values(), reverse=True):
        lines[i:i + 1] = ([] if how == "drop" else
                          [lines[i]] * 2 if how == "invent" and counted else
                          [damage_sample(how, lines[i])])
    return lines


BY_OPTION: dict[str, Callable[[str, list[str]], list[str]]] = {
    "-D": damage_definitions, "--list": damage_list, "-F": damage_functions,
    "-V": damage_variables, "-L": damage_source}


def damage(how: str, args: tuple[str, ...], text: str) -> str:
    ways = [way for option, way in BY_OPTION.items() if option in args]
    if args[0] != "probe":
        ways = [partial(damage_samples, counted=any("sym" in arg.split(",") for arg in args))]
    # Without its control, any case would fail.
    elif args[-1].startswith("control="):
        ways = []
    return "".join(ways[0](how, text.splitlines(keepends=True))) if ways else text


def failures(lines: str) -> tuple[Counter[str], list[str]]:
    """How many each key has, and what they say but for the name of the run."""
    keys = re.findall(r"^key: (.*?)(?: \((\d+) in all\))?$", lines, re.M)
    said = re.findall(r"^.*(?=\nkey: )|^perf: .*|^events: .*", lines, re.M)
    return (Counter({key: int(count or 1) for key, count in keys}),
            [re.sub(r"probetest[._][\w/]+", "", line) for line in said])


def place(how: str, before: str, after: str, changed: bool) -> str:
    (old_keys, old), (new_keys, new) = failures(before), failures(after)
    # perf script is called alike for every recording, so go by the case's own samples.
    if "\nthe kernel has: " in before:
        samples = re.findall(r"^a sample has:(.*)", before, re.M)
        changed = bool(samples) and (how != "swap" or samples[-1].count("=") > 1)
    if not changed:
        return "unchanged"
    # Such a probe is put on some line further on, which may have any number of addresses.
    if how in ("invent", "swap") and re.search(r"^key: probe.misplaced .* module", before, re.M):
        return "inside"
    return "inside" if old != new and new_keys <= old_keys else "outside"
