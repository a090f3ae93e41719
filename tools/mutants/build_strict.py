#!/usr/bin/env -S python3 -B
# SPDX-License-Identifier: GPL-2.0
"""usage: build_strict.py OUT NAME

Builds an x86-64 kernel from Debian's unchanged source into OUT/NAME, for QEMU only, with the
options of kernel/NAME.config. The source stays in OUT, for the other kernels.
"""
import subprocess
import sys
from pathlib import Path

import build_kernel
import mutation


def build(out: Path, name: str) -> None:
    linux = out / f"linux-{mutation.SERIES}"
    out.mkdir(parents=True, exist_ok=True)
    if not linux.exists():
        mutation.unpack(mutation.SERIES, linux)
    build_kernel.make(linux, out / name, Path(__file__).resolve().parent / f"kernel/{name}.config")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        build(Path(sys.argv[1]).resolve(), sys.argv[2])
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"build_strict.py: {error}")
