#!/usr/bin/env -S python3 -B
# SPDX-License-Identifier: GPL-2.0
"""usage: lock_time.py COMMAND...

Prints the seconds for which the kernel's event_mutex is held while COMMAND runs. The kernel holds
it through each teardown of an event, and to list the events. So this begins that list
again and again, and adds up the reads that had to wait. Needs root and a mounted tracefs.
"""
import subprocess
import sys
import time
from pathlib import Path

LOCKED = Path("/sys/kernel/tracing/available_events")
# Far longer than a read takes, and far shorter than a teardown.
WAITED = 0.005
PAUSE = 0.002


def main(command: list[str]) -> None:
    held = 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None:
            start = time.monotonic()
            with LOCKED.open("rb", buffering=0) as file:
                file.read(1)
            took = time.monotonic() - start
            held += took if took > WAITED else 0
            time.sleep(PAUSE)
    print(f"{held:.3f}")
    sys.exit(run.returncode)


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
