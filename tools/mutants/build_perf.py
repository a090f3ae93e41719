#!/usr/bin/env -S python3 -B
# SPDX-License-Identifier: GPL-2.0
"""usage: build_perf.py OUT TABLE...

Builds a perf from Debian's source for each table, with its mutants compiled in and switched on by
PERF_FAULT=NAME,... A folder of patches counts as a table. OUT/names has each mutant and the name of
its perf in OUT. The sources stay there, so a further table compiles only what it changes.
docs/mutants.md has the tables' format.
"""
import shutil
import subprocess
from pathlib import Path

import mutation

PARTS = "tools scripts include/uapi arch/arm64/tools"
WITHOUT = """AUXTRACE CAPSTONE JEVENTS JVMTI LIBAUDIT LIBBABELTRACE LIBBPF LIBCAP LIBCRYPTO
    LIBDEBUGINFOD LIBLLVM LIBNUMA LIBPERL LIBPFM4 LIBPYTHON LIBZSTD PERF_READ_VDSO32
    PERF_READ_VDSOX32 RUST SHELLCHECK SLANG"""
FEATURES = "libelf dwarf libunwind libtraceevent"

SWITCH = mutation.PROTOTYPE + """
int fault(const char *name)
{
\tconst char *const list = getenv("PERF_FAULT") ?: "";
\tconst size_t len = strlen(name);

\tfor (const char *at = list; (at = strstr(at, name)); at += len)
\t\tif ((at == list || at[-1] == ',') && (!at[len] || at[len] == ','))
\t\t\treturn 1;
\treturn 0;
}
"""


def unpack(series: str, tree: Path) -> Path:
    """Returns perf's folder in `tree`, which is made if it is not there."""
    if not tree.exists():
        version = mutation.unpack(series, tree, *PARTS.split())
        (tree / "PERF-VERSION-FILE").write_text(f'#define PERF_VERSION "{version}"\n')
    return tree / "tools/perf"


def make(source: Path, *variables: str) -> None:
    mutation.make(source, "-f", "Makefile.perf", "WERROR=0", "BUILD_BPF_SKEL=0", "LIBUNWIND=1",
                  *(f"NO_{part}=1" for part in WITHOUT.split()), *variables, "perf")
    for feature in FEATURES.split():
        subprocess.run([source / "perf", "check", "feature", "-q", feature], env=mutation.ENV,
                       check=True)


def build(out: Path, tables: list[mutation.Table]) -> None:
    for table in tables:
        source = unpack(table.series, out / f"linux-{table.series}")
        mutation.apply(table.edits, source, {"perf.c": SWITCH})
        make(source, "EXTRA_CFLAGS=-O1 -g0")
        shutil.copy(source / "perf", out / table.name)


if __name__ == "__main__":
    mutation.main(build, __doc__)
