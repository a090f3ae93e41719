#!/usr/bin/env -S python3 -B
# SPDX-License-Identifier: GPL-2.0
"""usage: check_repairs.py SUITE PERF [ID...]

Checks the known faults of the suite in the folder SUITE against PERF, which has their repairs
compiled in: docs/mutants.md. With an ID, only that entry is checked, and only in its own cases.
"""
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class Run(NamedTuple):
    # For each case that ran, the entries that excuse it.
    excuses: dict[str, set[str]]
    failed: list[str]
    summary: str

    def cases_of(self, entry: str) -> list[str]:
        return [case for case, entries in self.excuses.items() if entry in entries]


class Suite:
    def __init__(self, folder: Path, perf: Path) -> None:
        self.runner, self.perf = folder / "run_tests.sh", perf
        # ID.2 is another right repair of the entry ID.
        self.patches = {path.stem: path.read_text()
                        for path in sorted(folder.glob("repairs/*.patch"))}
        entries = (folder / "known-faults").read_text()
        self.bugs = re.findall(r"^\[(.*)\]\n(?:.+\n)*?component = perf\nclass = bug$",
                               entries, re.M)
        # A fault that comes and goes would upset the checks of the others.
        self.always = re.findall(r"^\[(.*)\]\n(?:.+\n)*?shows-by = chance$", entries, re.M)
        self.repaired = [n for n in self.patches if "." not in n and n not in self.always]
        self.faults = 0

    def run(self, repairs: Iterable[str], *args: str) -> Run:
        with tempfile.TemporaryDirectory() as folder:
            wrapper = Path(folder, "perf")
            wrapper.write_text(f"#!/bin/sh\nPERF_FAULT={','.join([*repairs, *self.always])} "
                               f'exec {shlex.quote(str(self.perf))} "$@"\n')
            wrapper.chmod(0o755)
            done = subprocess.run([self.runner, "--only", "perf", *args], capture_output=True,
                                  text=True, env={**os.environ, "PERF": str(wrapper)})
        if done.returncode not in (0, 1) or "SKIP needs root" in done.stdout:
            sys.exit(f"check_repairs.py: the suite did not run, or not as root:\n{done.stderr}")
        results = re.findall(r"^ok \d+ (\S+)(?: # XFAIL (\S+))?$", done.stdout, re.M)
        return Run({case: set(ids.split(",")) for case, ids in results},
                   re.findall(r"^not ok \d+ (\S+)", done.stdout, re.M), done.stderr)

    def covering(self, entry: str) -> list[str]:
        """The repairs that say that they also cure some failures of `entry`."""
        return [name for name in self.repaired
                if re.search(rf"^Also cures part of: .*\b{entry}\b", self.patches[name], re.M)]

    def report(self, what: str, problems: dict[str, list[str]]) -> None:
        found = [f"{problem} {len(cases)}: {' '.join(cases[:3])}"
                 for problem, cases in problems.items() if cases]
        print("WRONG" if found else "right", what, *(f"\n  {line}" for line in found), flush=True)
        self.faults += bool(found)


def check_alone(suite: Suite, name: str, cases: list[str]) -> None:
    entry = name.split(".")[0]
    run = suite.run([name], "--fault", entry, *cases)
    repairs = [name]
    # Only with the repair of a fault that is in the way can the suite tell.
    while (way := re.search(r"^# cannot tell: .* in the way: (\S+)$", run.summary, re.M)) and \
            way[1] in set(suite.repaired) - set(repairs) and not run.failed:
        repairs.append(way[1])
        run = suite.run(repairs, "--fault", entry, *cases)
    suite.report(f"{' with '.join(repairs)}, alone, in {len(cases)} cases", {
        "it leaves failures in": run.failed,
        "it leaves skips in": [c for c in cases if c not in run.excuses and c not in run.failed],
        "--fault does not say fixed for": [] if f"# fixed: {entry}" in run.summary else [entry]})


def check_others(suite: Suite, entry: str, cases: list[str]) -> None:
    off = [entry, *suite.covering(entry)]
    run = suite.run([name for name in suite.repaired if name not in off], *cases)
    suite.report(f"{entry}, with the other repairs", {
        "there are failures in": run.failed,
        "it has gone from": [c for c in cases if entry not in run.excuses.get(c, {entry})]})


def check_together(suite: Suite, stock: Run, repairs: list[str], what: str) -> None:
    run = suite.run(repairs)
    problems = {"there are failures in": run.failed}
    for entry in sorted(set().union(*stock.excuses.values(), *run.excuses.values()) - {""}):
        if entry in suite.repaired:
            problems[f"{entry} is still in"] = run.cases_of(entry)
        elif not suite.covering(entry):
            problems[f"{entry} has no repair, but has gone from"] = [
                c for c in stock.cases_of(entry) if entry not in run.excuses.get(c, {entry})]
    passed = sum(entries == {""} for entries in run.excuses.values())
    suite.report(f"{what}: {passed} cases pass, and {len(run.excuses) - passed} are excused",
                 problems)


def main(suite: Suite, chosen: list[str]) -> None:
    for entry in set(chosen) - set(suite.repaired):
        sys.exit(f"check_repairs.py: there is no repair '{entry}'")
    selected = subprocess.check_output([suite.runner, "-l", "--fault", ",".join(chosen)],
                                       text=True).split() if chosen else []
    stock = suite.run([], *selected)
    unrepaired = [e for e in suite.bugs if stock.cases_of(e) and e not in suite.repaired]
    suite.report("no repair", {
        "there are failures in": stock.failed,
        "bugs that have no repair": [] if chosen else unrepaired,
        "repairs whose fault is not seen": [e for e in chosen or suite.repaired
                                            if not stock.cases_of(e)]})
    for entry in filter(stock.cases_of, chosen or suite.repaired):
        for name in suite.patches:
            if name.split(".")[0] == entry:
                check_alone(suite, name, stock.cases_of(entry))
        check_others(suite, entry, stock.cases_of(entry))
    if not chosen:
        check_together(suite, stock, suite.repaired, f"all {len(suite.repaired)} repairs")
        second = [f"{e}.2" if f"{e}.2" in suite.patches else e for e in suite.repaired]
        check_together(suite, stock, second, "the same, by the second way where there are two")
    sys.exit(f"{suite.faults} checks are wrong" if suite.faults else 0)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Suite(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()), sys.argv[3:])
