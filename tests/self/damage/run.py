#!/usr/bin/env -S python3 -B
# SPDX-License-Identifier: GPL-2.0
"""usage: run.py SUITE sample|all [FILTER [CASE...]]

Checks that a known fault excuses nothing but itself. The XFAIL cases of the suite in the folder
SUITE run once for each way in which a filter damages what perf prints. A case must then fail,
unless its own output is unchanged, or the damage lies inside the fault by the filter's rule.

A filter is a file NAME_filter.py beside this one, with:

    COMMANDS                    the commands of perf whose output it damages
    CASES, SAMPLE               all the cases that it is for, and those for `make check`
    DAMAGES                     the names of its ways
    damage(how, args, text)     the text that `perf ARGS` prints in place of its own
    place(how, before, after, changed)
                                "unchanged", "inside" or "outside", for a case that is still XFAIL.
                                It gets the case's lines under -v without and with the damage, and
                                whether the output of any call of perf that the case made differs.
"""
import importlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
RESULT = re.compile(r"^(ok|not ok) \d+ (\S+)(?: # (XFAIL|SKIP))?.*\n", re.M)


class Result(NamedTuple):
    # "ok", "not ok", "XFAIL" or "SKIP".
    verdict: str
    lines: str


def run_suite(suite: Path, perf: str, cases: list[str]) -> dict[str, Result]:
    done = subprocess.run([suite / "run_tests.sh", "-v", "--only", "perf", *cases], text=True,
                          errors="replace", capture_output=True, env={**os.environ, "PERF": perf})
    if done.returncode not in (0, 1):
        sys.exit(f"run.py: the suite did not run:\n{done.stderr}")
    results, start = {}, 0
    for match in RESULT.finditer(done.stdout):
        lines = re.findall(r"^# \| ?(.*\n)", done.stdout[start:match.start()], re.M)
        results[match[2]] = Result(match[3] or match[1], "".join(lines))
        start = match.end()
    return results


def run_damaged(suite: Path, perf: str, module: ModuleType, how: str,
                cases: list[str]) -> tuple[dict[str, Result], set[str]]:
    """The results, and the arguments of the calls whose output the damage changed."""
    with tempfile.TemporaryDirectory() as folder:
        stub, log = Path(folder, "perf"), Path(folder, "log")
        wrapper = [sys.executable, "-BS", str(HERE / "wrapper.py"), module.__name__, how, str(log)]
        stub.write_text(f"#!/bin/sh\ncase $1 in {'|'.join(module.COMMANDS)}) "
                        f'exec {shlex.join([*wrapper, perf])} "$@" ;; esac\n'
                        f'exec {shlex.quote(perf)} "$@"\n')
        stub.chmod(0o755)
        log.touch()
        return run_suite(suite, str(stub), cases), set(log.read_text().split("\0\n"))


def made_one_of(calls: set[str], lines: str) -> bool:
    return any("\0".join(shlex.split(args)) in calls
               for args in re.findall(r"^ran: .*?/perf (.*)", lines, re.M))


def check(suite: Path, perf: str, module: ModuleType, cases: list[str]) -> bool:
    stock = run_suite(suite, perf, cases)
    failed = [case for case, result in stock.items() if result.verdict == "not ok"]
    known = [case for case, result in stock.items() if result.verdict == "XFAIL"]
    total: Counter[str] = Counter()
    if failed or not known:
        print(f"{module.__name__}: without damage,",
              f"these fail: {' '.join(failed)}" if failed else "no case is XFAIL")
        return not failed
    for how in module.DAMAGES:
        results, calls = run_damaged(suite, perf, module, how, known)
        for case in known:
            verdict, lines = results[case]
            place = "caught" if verdict == "not ok" else module.place(
                how, stock[case].lines, lines, made_one_of(calls, lines))
            total[place] += 1
            if place == "outside":
                print(f"MISSED {how}: {case} is {verdict}", flush=True)
    print(f"{module.__name__}: {len(known)} XFAIL cases, {len(module.DAMAGES)} damages:",
          f"{total['caught']} caught, {total['outside']} missed, {total['inside']} inside the",
          f"fault, {total['unchanged']} unchanged and not counted", flush=True)
    return total["caught"] > 0 and not total["outside"]


def main(suite: Path, scope: str, names: list[str], cases: list[str]) -> None:
    perf = shutil.which(os.environ.get("PERF") or "perf") or sys.exit("run.py: there is no perf")
    files = [f"{name}_filter" for name in names] or sorted(p.stem for p in HERE.glob("*_filter.py"))
    modules = [importlib.import_module(file) for file in files]
    passed = [check(suite, os.path.abspath(perf), module,
                    cases or (module.CASES if scope == "all" else module.SAMPLE))
              for module in modules]
    sys.exit(not all(passed))


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[2] not in ("sample", "all"):
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), sys.argv[2], sys.argv[3:4], sys.argv[4:])
