# SPDX-License-Identifier: GPL-2.0
"""Damages the call chains of perf script, perf trace and perf report. run.py says how it is used.

Under -v, a case lists each chain that it reads, and marks the frames that are lost (-), false (+),
wrong (!) or not required (?). The rule for a case that stays XFAIL is:

- A file that the damage made up is outside every fault. So is a name, but past a pattern's end.
- Other damage is outside the fault if it removes, moves or alters a frame that had no mark, unless
  that lies below a function whose caller was lost or false in some chain of the case. The unwinder
  is known to go wrong there, so it got any frame below by luck.
- A pattern has no offsets, so to shift one changes nothing that its case reads.
- Where the case compares lines of text, and lists no chain, all damage is outside the fault.
"""
import re

COMMANDS = ["script", "trace", "report"]
CASES = ["assembly", "back_ends", "backtrace", "backtrace_languages", "backtrace_programs",
         "frames", "generated", "inet_pton", "options", "patterns", "printing", "processes",
         "report", "report_shares", "returns", "samples", "surroundings", "symbols", "workarounds"]
SAMPLE = ["backtrace.gcc-O2.script.*", "backtrace.gcc-O2-static.script.dwarf.*",
          "backtrace.gcc-O2-debugframe.trace.dwarf.*", "backtrace.musl-O2.script.dwarf.*",
          "processes.gcc-O2.script.dwarf.*", "returns.gcc-O0.script.dwarf.*",
          "options.script.dwarf.defaults", "assembly.script.dwarf.*", "*.container-inlined",
          "*.self-by-line", "*.child-signal"]
DAMAGES = ["drop", "cut", "invent", "swap", "rename", "unname", "shift"]

# A frame's line, with the one for its source line.
FRAME = re.compile(r"(?:\t| {30}).*\n(?:  [^ ].*\n)?")
# A chain as -v lists it, and whether it was compared with a pattern.
LISTING = re.compile(r"^perf \w+, sample \d+(.*):\n((?: .*\n)*)", re.M)
# What comes before a frame's name, the name, and its offset.
NAME = re.compile(r"^(\t *[0-9a-f]+ | +)(?![ []).*?(\+0x[0-9a-f]+)?(?= \([/[i]|$)", re.M)


def plus_two(number: re.Match[str]) -> str:
    return f"{int(number[0], 16) + 2:x}"


def damage_chain(how: str, frames: list[str]) -> list[str]:
    """Most faults end a chain, so most damage goes to the last frame, which is next to them."""
    *upper, last = frames
    if how == "drop" and upper:
        return frames[:1] + frames[2:]
    if how == "cut" and upper:
        return upper
    if how == "invent":
        lead = "\t            beef made_up+0x4" if last[0] == "\t" else " " * 39 + "made_up"
        return [*frames, f"{lead} (/lib/libmade_up.so)\n"]
    if how == "swap" and len(frames) > 2:
        return [frames[0], frames[2], frames[1], *frames[3:]]
    if how == "rename":
        return [*upper, NAME.sub(r"\1made_up\2", last, 1)]
    if how == "unname":
        return [*upper, NAME.sub(r"\1[unknown]", last, 1)]
    if how == "shift" and re.search(r"\.\w+:[1-9]", last):
        return [*upper, re.sub(r"(\.\w+:)(?=[1-9])", r"\g<1>9", last)]
    if how == "shift":
        return [*upper, re.sub(r"(?<=[\t ])[0-9a-f]+(?= )|(?<=\+0x)[0-9a-f]+", plus_two, last)]
    return frames


# Text that is compared line by line leaves libc's frames open, so there the damage goes to main().
IN_TEXT = {
    "drop": (r"(?<=;)main\b[^;\n]*;|^\t.* main\n.*\n", ""),
    "invent": (r"(?<=;)main\b[^;\n]*;", r"made_up;\g<0>made_up;"),
    "swap": (r"([^;\n]*;)(main\b[^;\n]*;)", r"\2\1"),
    "rename": (r"\bmain\b", "made_up"),
    "shift": (r"^(?=\d+ )|(?<=\.c:)|(?=\d\.\d\d%)", "9"),
}


def damage(how: str, args: tuple[str, ...], text: str) -> str:
    fields = args[args.index("-F") + 1] if "-F" in args else "dso"
    if args[0] == "report" or "dso" not in fields:
        return re.sub(*IN_TEXT[how], text, flags=re.M) if how in IN_TEXT else text
    return re.sub(f"^(?:{FRAME.pattern})+",
                  lambda chain: "".join(damage_chain(how, FRAME.findall(chain[0]))), text,
                  flags=re.M)


Chain = list[tuple[str, str]]


def chains_of(lines: str) -> list[Chain]:
    """The mark and the text of each row, without the address, which differs from run to run."""
    return [re.findall(r"^ ([-+!? ]) +(?:[0-9a-f]+  )?(.*)",
                       re.sub(r"\+0x\w+", "", rows) if pattern else rows, re.M)
            for pattern, rows in LISTING.findall(lines)]


def function_of(text: str) -> str:
    return re.sub(r"\+0x\w+| \S+:\d+$", "", text)


def is_astray(mark: str, text: str) -> bool:
    return mark in "-+" and "(inlined)" not in text


def last_right_functions(chains: list[Chain]) -> set[str]:
    """Of each chain that has a lost or false frame, the function just above the first."""
    found = set()
    for chain in chains:
        end = next((i for i, row in enumerate(chain) if is_astray(*row)), 0)
        found.update([function_of(text) for _, text in chain[:end] if "(inlined)" not in text][-1:])
    return found


def is_hit(before: Chain, after: Chain, limits: set[str]) -> bool:
    """Whether the frames that were right are no longer all there, in their order."""
    rest = (text for mark, text in after if mark != "-")
    for mark, text in before:
        if mark == " " and text not in rest:
            return True
        if is_astray(mark, text) or function_of(text) in limits:
            break
    return False


def place(how: str, before: str, after: str, changed: bool) -> str:
    old, new = chains_of(before), chains_of(after)
    if not changed or (old and old == new):
        return "unchanged"
    made_up = "libmade_up" if "against the pattern:" in after else "made_up"
    if not old or len(old) != len(new) or made_up in after:
        return "outside"
    limits = last_right_functions(old)
    return "outside" if any(is_hit(*pair, limits) for pair in zip(old, new)) else "inside"
