# SPDX-License-Identifier: GPL-2.0
"""usage: write.py RECIPE DIR

Writes DIR/run.sh and DIR/report.txt for a finding: docs/reproducers.md. If no script is both
failed by PERF and passed by the right answer, it writes nothing, says why, and exits with 1.
"""
from __future__ import annotations

import signal
import sys
from dataclasses import replace
from pathlib import Path

from checks import scripts
from mail import report, subject
from recipe import Impossible, Recipe
from script import Result, Script, first_scripts
from shrink import Shrinker


def verify(script: Script, with_ideal: bool = True) -> Result:
    result = script.run()
    if not result.shows_fault():
        raise Impossible(f"with this perf, its script exits with {result.status}, not 1:\n"
                         f"{result.output}")
    if with_ideal and (ideal := script.run(ideal=True)).status:
        raise Impossible(f"with the right answer in perf's place, its script exits with "
                         f"{ideal.status}, not 0:\n{ideal.output}")
    return result


def finish(script: Script) -> tuple[Script, Result]:
    first = verify(script)
    small = Shrinker(script).shrink()
    if small.check.pinned:
        small = small.with_assembly()
    small = replace(small, title=subject(small))
    try:
        # The suite's offsets are those of the whole program.
        return small, verify(small, ":0x" not in small.check.ideal)
    except Impossible:
        if script.check.pinned:
            raise
        return replace(script, title=subject(script)), first


def write(recipe: Recipe, folder: Path) -> None:
    failure = Impossible("the tools do not find the place in the program")
    for candidate in (each for first in first_scripts(recipe) for each in scripts(first)):
        try:
            script, result = finish(candidate)
        except Impossible as reason:
            failure = reason
            continue
        mail = report(script, result)
        folder.mkdir(exist_ok=True)
        (folder / "report.txt").write_text(mail)
        (folder / "run.sh").write_text(script.text())
        (folder / "run.sh").chmod(0o755)
        return
    raise failure


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        write(Recipe(Path(sys.argv[1]).read_text()), Path(sys.argv[2]))
    except (Impossible, OSError) as reason:
        sys.exit(str(reason).rstrip())
    except KeyboardInterrupt:
        sys.exit("it was interrupted")
