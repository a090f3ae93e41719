# SPDX-License-Identifier: GPL-2.0
"""Finding and running the tools, and what is to be checked."""
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

SECONDS = 600


class Missing(Exception):
    """A need of tools/packages, or a fixture, is not there."""


class Failed(Exception):
    """A tool did not answer."""


class TimedOut(Failed):
    pass


class Program(NamedTuple):
    file: Path
    # What LLVM's tools read: the same code with all its DWARF. With None, only chains are compared.
    whole: Path | None
    # A command that runs the file's code in the same way each time.
    command: Sequence[str | Path] = ()
    # Chains are compared in the functions whose symbols match this.
    functions: str = ""
    # Or only at these addresses, and then at every hit and not just the first.
    calls: Sequence[int] = ()


def tool(name: str) -> str:
    """Debian has LLVM's tools under their versions too, and the newest reads most."""
    names = [f"{name}-{version}" for version in range(30, 13, -1) if name.startswith("llvm-")]
    for candidate in names + [name]:
        if path := shutil.which(candidate):
            # BOLT finds its library by the path that it is called by.
            return str(Path(path).resolve()) if name == "llvm-bolt" else path
    raise Missing(name)


def run(*argv: str | Path, text: str = "", cwd: Path | None = None,
        seconds: float = SECONDS) -> str:
    try:
        done = subprocess.run([tool(str(argv[0])), *argv[1:]], input=text, cwd=cwd,
                              timeout=seconds, capture_output=True, text=True, errors="replace")
    except subprocess.TimeoutExpired:
        raise TimedOut(f"{argv[0]} did not end in {seconds} s") from None
    if done.returncode:
        raise Failed(f"{argv[0]} ended with status {done.returncode}: "
                     f"{(done.stderr or done.stdout)[-600:]}")
    return done.stdout
