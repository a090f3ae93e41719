# SPDX-License-Identifier: GPL-2.0
"""The programs that are compared. Each is made only when its turn comes, in a folder of its own."""
import glob
import os
import platform
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import llvm
from programs import Missing, Program, TimedOut, run

TOP = Path(__file__).resolve().parents[2]
SOURCES = Path(__file__).resolve().parent / "sources"
TRANSFORMED = TOP / "tests/self/data/transformed.c"
SHAPES = "nested inlined clone tail recursion callback signal noreturn".split()


class Entry(NamedTuple):
    name: str
    make: Callable[[Path], Program]
    # CI has these.
    small: bool = False


def as_built(file: Path) -> None:
    pass


def dwz(file: Path) -> None:
    run("dwz", "-m", file.with_name("common"), file, shutil.copy(file, file.with_name("twin")))


def debuglink(file: Path) -> None:
    run("objcopy", "--only-keep-debug", "--compress-debug-sections", file, f"{file}.debug")
    run("objcopy", "--strip-all", f"--add-gnu-debuglink={file}.debug", file)


def patchelf(file: Path) -> None:
    debuglink(file)
    run("patchelf", "--set-rpath", "/a/folder/that/needs/room", file)


def bolt(file: Path) -> None:
    """With a profile of one run, which splits the functions."""
    whole, profile = file.with_name("whole"), file.with_name("profile")
    run("llvm-bolt", file, "-instrument", f"-instrumentation-file={profile}", "-o", whole)
    run(whole)
    run("llvm-bolt", file, f"-data={profile}", "-reorder-blocks=ext-tsp", "-split-functions",
        "-split-all-cold", "-update-debug-sections", "-o", whole)
    shutil.copy(whole, file)


SECTIONS = "-ffunction-sections -Wl,--gc-sections"
# A name, whether CI has it, the compiler with its options, and what is done after linking.
BUILDS: list[tuple[str, bool, str, Callable[[Path], None]]] = [
    ("gcc-O0", False, "gcc -O0", as_built),
    ("gcc-O2-dwz", True, "gcc -O2", dwz),
    ("gcc-O3-dwarf4-gold", False, f"gcc -O3 -gdwarf-4 -fuse-ld=gold {SECTIONS}", as_built),
    ("gcc-Os-mold-debuglink", True, f"gcc -Os -fuse-ld=mold {SECTIONS}", debuglink),
    ("gcc-O1-dwarf3-static", False, "gcc -O1 -gdwarf-3 -static", as_built),
    ("gcc-O2-lto-patchelf", True, "gcc -O2 -flto -no-pie", patchelf),
    ("gcc-O2-split", False, "gcc -O2 -gsplit-dwarf", as_built),
    ("gcc-O2-debug-frame", False, "gcc -O2 -fno-asynchronous-unwind-tables", debuglink),
    ("gcc-O2-bolt", False, "gcc -O2 -fno-reorder-blocks-and-partition -Wl,-q", bolt),
    ("clang-O0-gold", False, "clang -O0 -fuse-ld=gold", as_built),
    ("clang-O2-lld", True, f"clang -O2 -fuse-ld=lld {SECTIONS}", as_built),
    ("clang-O1-mold-patchelf", False, "clang -O1 -fuse-ld=mold", patchelf),
    ("clang-O2-thin-lto", False, "clang -O2 -flto=thin -fuse-ld=lld", as_built),
    ("clang-O1-block-sections", True,
     "clang -O1 -gdwarf-4 -fbasic-block-sections=all -fuse-ld=lld", as_built),
    ("clang-O2-split", False, "clang -O2 -gsplit-dwarf", as_built),
    ("clang-O2-bolt", False, "clang -O2 -gdwarf-4 -Wl,-q", bolt),
]


def compiled(words: str, source: Path, folder: Path, *,
             after: Callable[[Path], None] = as_built) -> Program:
    file, whole = folder / "program", folder / "whole"
    compiler, *options = words.split()
    run(compiler, "-g", "-o", file, source, *options, cwd=folder)
    if "-gsplit-dwarf" in options:
        run(compiler, "-g", "-o", whole, source, *options, "-gno-split-dwarf", cwd=folder)
    else:
        shutil.copy(file, whole)
    after(file)
    return Program(file, whole, [file])


def generated(seed: int, words: str, after: Callable[[Path], None], folder: Path) -> Program:
    """Some of csmith's programs never end. The next of a row of seeds then takes its place."""
    source = folder / "generated.c"
    headers = next(iter(glob.glob("/usr/include/csmith*/")), "/usr/include")
    while True:
        run("csmith", "--seed", str(seed), "--max-funcs", "8", "--max-block-depth", "3",
            "--inline-function", "-o", source, cwd=folder)
        run("gcc", "-w", "-fgnu89-inline", f"-I{headers}", "-o", "trial", source, cwd=folder)
        try:
            run(folder / "trial", seconds=2)
            break
        except TimedOut:
            seed += 1000
    return compiled(f"{words} -w -fgnu89-inline -I{headers}", source, folder, after=after)


def fixture(build: Path, row: str, name: str, _: Path) -> Program:
    file = build / "fixtures" / row / name
    if not file.exists():
        raise Missing(f"the fixtures of {row}")
    if name == "chain":
        return Program(file, None, [file, *SHAPES], calls=[
            symbol.address for symbol in llvm.symbols_of(file.with_suffix(".full"))
            if symbol.name == "target"])
    return Program(file, file.with_suffix(".full"))


def find(need: str, *patterns: str) -> Path:
    for pattern in patterns:
        for path in glob.glob(pattern):
            return Path(path).resolve()
    raise Missing(need)


def packaged(need: str, pattern: str, command: list[str], folder: Path) -> Program:
    file = find(need, pattern)
    whole = llvm.build_id_file(file)
    if not whole.exists():
        raise Missing(need)
    words = [word.format(folder) for word in command]
    # gdb starts a program by its real path.
    return Program(file, whole, words and [os.path.realpath(f"/usr/bin/{words[0]}"), *words[1:]])


def libstdcxx(folder: Path) -> Program:
    file = find("libstdc++-debug", "/usr/lib/*/debug/libstdc++.so.6")
    user = compiled(f"g++ -std=c++20 -Wl,-rpath,{file.parent}", SOURCES / "containers.cc", folder)
    return Program(file, file, user.command)


def minpack(folder: Path) -> Program:
    source = find("minpack", "/usr/share/doc/minpack-dev/examples/tlmder.f")
    return compiled("gfortran -O2 -flto -std=legacy -lminpack", source, folder)


def gofmt(folder: Path) -> Program:
    file = folder / "gofmt"
    os.environ.update(GOCACHE=str(folder / "cache"), GOPROXY="off", GOGC="off",
                      GODEBUG="asyncpreemptoff=1")
    run("go", "build", "-o", file, "cmd/gofmt", cwd=folder)
    source = Path(run("go", "env", "GOROOT").strip(), "src/sort/search.go")
    return Program(file, file, [file, source], r"^(go|text)/")


def entries(build: Path, seeds: int) -> Iterator[Entry]:
    for number, (name, small, words, after) in enumerate(BUILDS, 1):
        for seed in range(number, number + seeds * len(BUILDS), len(BUILDS)):
            yield Entry(f"csmith.{name}.{seed}", partial(generated, seed, words, after),
                        small and seed == number)
    for line in (TOP / "fixtures/builds").read_text().splitlines():
        if line[:1].isalpha() and ("arch=" not in line or f"arch={platform.machine()}" in line):
            row, _, layout, *_ = line.split()
            # The others lack DWARF, or have it where LLVM does not look.
            if layout in ("plain", "debuglink", "dwz") and "-gsplit-dwarf" not in line:
                yield Entry(f"place.{row}", partial(fixture, build, row, "place"), True)
            if layout not in ("buildid", "stripped"):
                yield Entry(f"chain.{row}", partial(fixture, build, row, "chain"), row in (
                    "gcc-O0", "gcc-O2", "gcc-O2-static", "gcc-O2-lto", "gcc-O2-debugframe",
                    "clang-O2-nopie-lld", "split-gcc", "dwz", "debuglink", "minidebug"))
    for name, small, words, source in [
        ("transformed.gcc-bfd", True, f"gcc -O2 {SECTIONS}", TRANSFORMED),
        ("transformed.gcc-gold", False, f"gcc -O2 -fuse-ld=gold {SECTIONS}", TRANSFORMED),
        ("transformed.gcc-openmp", False, "gcc -O2 -fopenmp", TRANSFORMED),
        ("transformed.clang-gold-icf", False,
         f"clang -O2 -fuse-ld=gold -Wl,--icf=all {SECTIONS}", TRANSFORMED),
        ("transformed.clang-lld-icf", True,
         f"clang -O2 -fuse-ld=lld -Wl,--icf=all {SECTIONS}", TRANSFORMED),
        ("c++.gcc-O0", False, "g++ -std=c++20 -O0", SOURCES / "containers.cc"),
        ("c++.gcc-O2-gold", False, f"g++ -std=c++20 -O2 -fuse-ld=gold {SECTIONS}",
         SOURCES / "containers.cc"),
        ("c++.clang-O2-lld-icf", False,
         f"clang++ -std=c++20 -O2 -fuse-ld=lld -Wl,--icf=all {SECTIONS}",
         SOURCES / "containers.cc"),
        ("rust.debug", False, "rustc", SOURCES / "collections.rs"),
        ("rust.release", False, "rustc -O -Csymbol-mangling-version=v0",
         SOURCES / "collections.rs"),
        ("fortran.modules", False, "gfortran -O2 -fPIC", SOURCES / "modules.f90"),
    ]:
        yield Entry(name, partial(compiled, words, source), small)
    yield Entry("fortran.minpack", minpack)
    yield Entry("go.gofmt", gofmt)
    yield Entry("package.libstdc++", libstdcxx)
    script = "import json, re; re.compile('(a|b)+'); json.dumps(sorted(range(99), key=str))"
    for name, need, pattern, command in [
        ("libc", "libc-debug", "/usr/lib/*-gnu/libc.so.6", ["ls", "-l", "/usr"]),
        ("python3", "python3-debug", "/usr/bin/python3", ["python3", "-SBc", script]),
        ("as", "binutils-debug", "/usr/bin/as",
         ["as", "-g", "-o", "{}/out", str(SOURCES / "macros.s")]),
        ("libgprofng", "gprofng-debug", "/usr/lib/*-gnu/libgprofng.so.0", []),
    ]:
        yield Entry(f"package.{name}", partial(packaged, need, pattern, command))
