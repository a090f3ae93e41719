# SPDX-License-Identifier: GPL-2.0
"""Runs inside gdb. Reads questions.json, and writes answers.json beside it."""
import json
import os
from typing import Any

import gdb  # type: ignore[import]


def locations(point: str) -> list[tuple[int, int]]:
    try:
        return [(found.pc, found.line) for found in gdb.decode_line(point)[1] or ()]
    except gdb.error:
        return []


def frames(address: int) -> list[tuple[list[str], str, int]]:
    """An inlined copy's symbol has the line of its call."""
    row = gdb.find_pc_line(address)
    found = []
    block = gdb.block_for_pc(address)
    # Around a nested function is the one that declares it, whose code is elsewhere.
    while block and block.start <= address < block.end:
        if function := block.function:
            found.append(([function.name, function.linkage_name],
                          row.symtab.filename if row.symtab else "", row.line))
            row = function
        block = block.superblock
    return found or [([], row.symtab.filename if row.symtab else "", row.line)]


def mappings() -> list[tuple[range, int, str, str]]:
    with open(f"/proc/{gdb.selected_inferior().pid}/maps") as maps:
        rows = [(row.rstrip("\n").split(None, 5) + [""])[:6] for row in maps]
    return [(range(*(int(end, 16) for end in span.split("-"))), int(offset, 16), mode, path)
            for span, mode, offset, _, _, path in rows]


def stack() -> list[tuple[str, int, list[int]]]:
    """gdb makes up frames for tail calls, which are not on the stack."""
    mapped = mappings()
    found, lines = [], []
    frame = gdb.newest_frame()
    while frame:
        lines.append(frame.find_sal().line)
        if frame.type() not in (gdb.INLINE_FRAME, gdb.TAILCALL_FRAME):
            found.append(next(((path, frame.pc() - span.start + offset, lines)
                               for span, offset, mode, path in mapped
                               if frame.pc() in span and "x" in mode),
                              ("[unknown]", frame.pc(), lines)))
        if frame.type() != gdb.INLINE_FRAME:
            lines = []
        try:
            frame = frame.older()
        except gdb.error:
            break
    return found


def load(file: str) -> int:
    """Runs the program until gdb knows of the file, and returns where that starts."""
    gdb.execute("set stop-on-solib-events 1")
    gdb.execute("starti")
    while not any(os.path.realpath(known.filename) == file for known in gdb.objfiles()):
        gdb.execute("continue")
    gdb.execute("set stop-on-solib-events 0")
    return min(span.start for span, _, _, path in mappings() if path == file)


def resume() -> bool:
    """False at the program's end, which gdb may learn of by losing a thread."""
    try:
        gdb.execute("continue")
    except gdb.error as error:
        if "No such process" not in str(error):
            raise
        return False
    return bool(gdb.selected_inferior().pid)


def chains(questions: dict[str, Any]) -> list[tuple[int, object]]:
    for setting in ("set backtrace past-main on", "set backtrace past-entry on",
                    "set breakpoint always-inserted on",
                    "unset environment LINES", "unset environment COLUMNS",
                    "handle all nostop noprint pass", "set language c"):
        gdb.execute(setting)
    bias = load(questions["file"]) - questions["first_address"]
    points = {address: gdb.Breakpoint(f"*{address + bias}", internal=True)
              for address in questions["probes"]}
    for point in points.values():
        point.silent = True
    found: list[tuple[int, object]] = []
    while resume():
        address = gdb.newest_frame().pc() - bias
        if address not in points:
            continue
        found.append((address, stack()))
        if not questions["every_call"]:
            points.pop(address).delete()
    return found


def answer(folder: str) -> None:
    with open(f"{folder}/questions.json") as file:
        questions = json.load(file)
    answers = {"frames": [frames(address) for address in questions["addresses"]],
               "locations": {point: locations(point) for point in questions["points"]},
               "chains": []}
    if questions["probes"]:
        if os.path.realpath(questions["program"]) != questions["file"]:
            gdb.execute(f'file "{questions["program"]}"')
        answers["chains"] = chains(questions)
    with open(f"{folder}/answers.json", "w") as file:
        json.dump(answers, file)
    # The program has ended, but gdb's own exit fails if it has lost a thread.
    os._exit(0)
