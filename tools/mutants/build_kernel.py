#!/usr/bin/env -S python3 -B
# SPDX-License-Identifier: GPL-2.0
"""usage: build_kernel.py OUT TABLE...

Builds a kernel from Debian's source into OUT/obj, for QEMU only. Every mutant of the tables
is compiled in, and is switched on by writing its name to /sys/module/probefault/parameters/name.
OUT/names lists them. The source stays in OUT, so a second run compiles only what changed.
KERNEL_ARCH is amd64, the default, or arm64. The mutants of other architectures' files are left out.
"""
import os
import platform
import re
import subprocess
from pathlib import Path

import mutation

CHECKOUT = Path(__file__).resolve().parents[2]
FRAGMENTS = [CHECKOUT / name
             for name in ("config", "tools/guest/guest.config", "tools/mutants/kernel/config")]

ARCH = os.environ.get("KERNEL_ARCH") or "amd64"
# Each one's folder in arch/, its compiler's machine, and its image.
ARCHES = {"amd64": ("x86", "x86_64", "bzImage"), "arm64": ("arm64", "aarch64", "Image")}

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


def options(*fragments: Path) -> list[str]:
    """Each option's last line. A paragraph headed "on ARCH...:" is for those architectures only."""
    found = {}
    for fragment in fragments:
        for paragraph in fragment.read_text().split("\n\n"):
            only = re.match(r"#.*[Oo]n ([a-z0-9 ]*):", paragraph)
            if not only or ARCH in only[1].split():
                for line in re.finditer(r"^(?:# )?(CONFIG_\w+).*", paragraph, re.MULTILINE):
                    found[line[1]] = line[0]
    return list(found.values())


def make(linux: Path, obj: Path, *more: Path) -> None:
    """Builds the kernel from tinyconfig, FRAGMENTS and these further ones."""
    folder, machine, image = ARCHES[ARCH]
    settings = [f"O={obj}", f"ARCH={folder}"]
    if machine != platform.machine():
        settings.append(f"CROSS_COMPILE={machine}-linux-gnu-")
    wanted = options(*FRAGMENTS, *more)
    mutation.make(linux, *settings, "tinyconfig")
    (obj / "wanted.config").write_text("".join(f"{line}\n" for line in wanted))
    subprocess.run(["scripts/kconfig/merge_config.sh", "-m", "-Q", "-O", obj, obj / ".config",
                    obj / "wanted.config"], cwd=linux, stdout=subprocess.DEVNULL, check=True)
    mutation.make(linux, *settings, "olddefconfig")
    result = (obj / ".config").read_text().splitlines()
    lacking = [line for line in wanted if line.startswith("CONFIG_") and line not in result]
    if lacking:
        raise ValueError(f"{' '.join(lacking)} did not take effect")
    mutation.make(linux, *settings, image, "modules")


def is_foreign(edit: mutation.Edit) -> bool:
    return edit.file.startswith("arch/") and edit.file.split("/")[1] != ARCHES[ARCH][0]


def build(out: Path, tables: list[mutation.Table]) -> None:
    if ARCH not in ARCHES:
        raise ValueError(f"KERNEL_ARCH is {' or '.join(ARCHES)}, not '{ARCH}'")
    series, *others = sorted({table.series for table in tables})
    if others:
        raise ValueError(f"the tables are for different sources: {series} and {others[0]}")
    linux, obj = out / f"linux-{series}", out / "obj"
    if not linux.exists():
        mutation.unpack(series, linux)
    for table in tables:
        foreign = {edit.mutant for edit in table.edits if is_foreign(edit)}
        table.edits[:] = [edit for edit in table.edits if edit.mutant not in foreign]
    edits = [edit for table in tables for edit in table.edits]
    mutation.write(linux / "kernel/probefault.c", SWITCH)
    mutation.apply(edits, linux, {"kernel/Makefile": "obj-y += probefault.o\n"})
    make(linux, obj)


if __name__ == "__main__":
    mutation.main(build, __doc__)
