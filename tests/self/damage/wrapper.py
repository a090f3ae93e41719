# SPDX-License-Identifier: GPL-2.0
"""usage: wrapper.py FILTER HOW LOG PERF ARG...

Runs perf, and damages what it prints. If that changes anything, the ARGs are appended to LOG.
"""
import os
import sys


def main(name: str, how: str, log: str, perf: str, *args: str) -> int:
    # Without a file, perf trace prints to standard error.
    stream = 2 if args[0] == "trace" and "-o" not in args else 1
    # It starts for most calls of perf, and to import subprocess would double its cost.
    ours, theirs = os.pipe()
    child = os.posix_spawn(perf, [perf, *args], os.environ,
                           file_actions=[(os.POSIX_SPAWN_DUP2, theirs, stream)])
    os.close(theirs)
    with open(ours, errors="surrogateescape") as pipe:
        text = pipe.read()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    target: int | str = stream
    # perf trace prints to a file, and leaves standard output to its workload.
    if args[0] == "trace" and "-o" in args and not status:
        sys.stdout.write(text)
        target = args[args.index("-o") + 1]
        with open(target, errors="surrogateescape") as file:
            text = file.read()
    damaged = __import__(name).damage(how, args, text)
    with open(target, "w", errors="surrogateescape") as file:
        file.write(damaged)
    if damaged != text:
        with open(log, "a") as file:
            file.write("\0".join(args) + "\0\n")
    return 128 - status if status < 0 else status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
