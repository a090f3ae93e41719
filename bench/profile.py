#!/usr/bin/env -S python3 -B
# SPDX-License-Identifier: GPL-2.0
"""usage: profile.py SUITE [ARG...]

Runs the suite in the folder SUITE with these arguments, under the system's perf record. Prints for
each test program where its CPU time goes, and how often it does what is slow. Needs root.
"""
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

FREQUENCY = 499
TIMES = ["ours", "fixtures", "perf start", "perf work", "addr2line", "in kernel"]
COUNTS = ["batches", "events", "recordings", "perf calls"]
# After the comm and the process comes a task event, or a sample's mode and its file in user space.
RECORD = re.compile(r"^ *(.*?) +(\d+) +(?:\w* *PERF_RECORD_(FORK|COMM exec)(.*)"
                    r"|([KU]) *\n(?:\t.*\((.*)\))?)", re.M)
Table = defaultdict[str, Counter[str]]


class Process:
    def __init__(self, program: str, part: str) -> None:
        self.program, self.part = program, part

    def execute(self, comm: str, programs: list[str], table: Table) -> None:
        named = [program for program in programs if program[:15] == comm]
        if named and self.program == "runner":
            self.program = named[0]
        elif comm.startswith("perf"):
            self.part = "perf work"
            table[self.program]["perf calls"] += 1
        elif self.program != "runner":
            self.part = "addr2line" if comm.endswith("addr2line") else "fixtures"


def add_times(script: str, runner: str, programs: list[str], table: Table) -> None:
    processes = {runner: Process("runner", "ours")}
    for _, pid, event, detail, mode, file in RECORD.findall(script):
        if not (process := processes.get(pid)):
            continue
        if event == "FORK":
            child, parent = re.findall(r"\((\d+):", detail)
            if child != parent:
                processes[child] = Process(process.program, process.part)
        elif event:
            process.execute(detail[2:].rsplit(":", 1)[0], programs, table)
        else:
            # In the dynamic loader, or with no user space at all, as in exec and exit.
            starting = process.part == "perf work" and Path(file or "ld").name.startswith("ld")
            table[process.program]["perf start" if starting else process.part] += 1
            table[process.program]["in kernel"] += mode == "K"


def add_counts(stream: str, table: Table) -> None:
    """The cases of a batch note the same commands. A shared event counts for its first user."""
    seen: set[str] = set()
    for notes, program in re.findall(r"((?:^#.*\n)*)(?:not )?ok \d+ (\w+)", stream, re.M):
        recordings = set(re.findall(r"^# \| (?:ran: \S*perf (?:record|trace)|recorded:) .*",
                                    notes, re.M)) - seen
        events = set(re.findall(r"\b(?:probe|sdt_)\w+:\w+", " ".join(recordings))) - seen
        table[program].update(events=len(events), recordings=len(recordings))
        seen |= recordings | events


def print_table(table: Table) -> None:
    rows = sorted(table.items(), key=lambda row: -sum(row[1][part] for part in TIMES[:-1]))
    print(f"{'CPU seconds, and counts':24}", *(f"{title:>10}" for title in TIMES + COUNTS))
    for name, row in [*rows, ("total", sum(table.values(), Counter[str]()))]:
        print(f"{name:24}", *(f"{row[part] / FREQUENCY:10.2f}" for part in TIMES),
              *(f"{row[count]:10}" for count in COUNTS))


def main(suite: Path, args: list[str]) -> None:
    programs = (suite / "programs").read_text().split()
    table: Table = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "perf.data")
        # Events on one task spoil each other's build ids of mappings, so this records all CPUs.
        run = subprocess.run(
            ["perf", "record", "-qaBN", "--synth=no", "--no-bpf-event", "-o", data, "-m", "8M",
             "-e", "cpu-clock/max-stack=1/", "-g", "--user-callchains", "-F", str(FREQUENCY),
             "sh", "-c", 'echo $$; exec "$@"', "-", suite / "run_tests.sh", "-v", *args],
            stdout=subprocess.PIPE, text=True, errors="replace")
        script = subprocess.check_output(
            ["perf", "script", "-i", data, "--show-task-events", "-F", "comm,pid,misc,ip,dso",
             "--no-inline"], text=True, errors="replace")
    add_times(script, run.stdout.split("\n", 1)[0], programs, table)
    add_counts(run.stdout, table)
    for program in table.keys() & programs:
        lines = (suite / "cases" / program).read_text()
        table[program]["batches"] = len({line.split(" ", 4)[4] for line in lines.splitlines()})
    print_table(table)
    sys.exit(run.returncode)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
