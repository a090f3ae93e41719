#!/usr/bin/env -S python3 -B
# SPDX-License-Identifier: GPL-2.0
"""usage: build_kernel.py OUT TABLE...

Builds an x86-64 kernel from Debian's source into OUT/obj, for QEMU only. Every mutant of the tables
is compiled in, and is switched on by writing its name to /sys/module/probefault/parameters/name.
OUT/names lists them. The source stays in OUT, so a second run compiles only what changed.
"""
import subprocess
from pathlib import Path

import mutation

CHECKOUT = Path(__file__).resolve().parents[2]
FRAGMENTS = [CHECKOUT / name
             for name in ("config", "tools/guest/guest.config", "tools/mutants/kernel/config")]

SWITCH = mutation.PROTOTYPE + """
#include <linux/kprobes.h>
#include <linux/moduleparam.h>
#include <linux/string.h>

static char chosen[64];

/* The handlers of probes call it, so it must be neither traced nor probed. */
notrace int fault(const char *name)
{
\treturn chosen[0] && sysfs_streq(chosen, name);
}
NOKPROBE_SYMBOL(fault);

module_param_string(name, chosen, sizeof(chosen), 0600);
"""


def make(linux: Path, obj: Path, *more: Path) -> None:
    """Builds the kernel from tinyconfig, FRAGMENTS and these further ones."""
    fragments = [*FRAGMENTS, *more]
    mutation.make(linux, f"O={obj}", "tinyconfig")
    subprocess.run(["scripts/kconfig/merge_config.sh", "-m", "-Q", "-O", obj, obj / ".config",
                    *fragments], cwd=linux, stdout=subprocess.DEVNULL, check=True)
    mutation.make(linux, f"O={obj}", "olddefconfig")
    result = (obj / ".config").read_text().splitlines()
    for fragment in fragments:
        for line in fragment.read_text().splitlines():
            if line.startswith("CONFIG_") and line not in result:
                raise ValueError(f"{fragment}: {line} did not take effect")
    mutation.make(linux, f"O={obj}", "bzImage", "modules")


def build(out: Path, tables: list[mutation.Table]) -> None:
    series, *others = sorted({table.series for table in tables})
    if others:
        raise ValueError(f"the tables are for different sources: {series} and {others[0]}")
    linux, obj = out / f"linux-{series}", out / "obj"
    if not linux.exists():
        mutation.unpack(series, linux)
    edits = [edit for table in tables for edit in table.edits]
    mutation.write(linux / "kernel/probefault.c", SWITCH)
    mutation.apply(edits, linux, {"kernel/Makefile": "obj-y += probefault.o\n"})
    make(linux, obj)


if __name__ == "__main__":
    mutation.main(build, __doc__)
