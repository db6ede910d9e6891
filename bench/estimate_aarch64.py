#!/usr/bin/env python3
"""Estimates the cycles of foldjit's AArch64 code and of clang's, without such a machine.

qemu records the instructions of one call, and llvm-mca schedules them. Run it through
`make estimate-aarch64`, which provides the cross tools and the current folder.
"""
import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

# Where the code is linked and so loaded, which lets qemu log nothing else.
BASE, SIZE = 0x10000000, 0x100000
SCHEDULED_INSTRUCTIONS = 4000


def run(*words: object, **options: Any) -> str:
    return str(subprocess.run(
        [str(word) for word in words], check=True, text=True, stdout=subprocess.PIPE, **options
    ).stdout)


def newest(program: str) -> str:
    for name in [f"{program}-{version}" for version in range(40, 15, -1)]:
        if shutil.which(name):
            return name
    sys.exit(f"{program} 16 or later is needed, for its models of Arm's cores")


def emulate(cpu: str, *words: object, **settings: str) -> str:
    return run(*words, env={**os.environ, "QEMU_CPU": cpu, **settings})


def disassemble(library: Path) -> dict[int, str]:
    """Maps addresses to instructions, in a form that can be assembled again anywhere."""
    listing = run("objdump", "--disassemble", "--no-show-raw-insn", library)
    return {
        int(address, 16): re.sub(r"[0-9a-f]+ <.*", ".", text.partition("//")[0])
        for address, text in re.findall(r"^ *([0-9a-f]+):\t(.*)", listing, re.MULTILINE)
    }


def trace(cpu: str, kernel: Path, code: Path) -> list[str]:
    library, log = code.with_suffix(".so"), code.with_suffix(".log")
    run("gcc", "-shared", f"-Wl,-Ttext-segment={BASE:#x}", "-nostartfiles", code, "-o", library,
        "-lm")
    emulate(cpu, "bench/bench", "--call", library, kernel, QEMU_SINGLESTEP="1",
            QEMU_ONE_INSN_PER_TB="1", QEMU_LOG="exec,nochain", QEMU_LOG_FILENAME=str(log),
            QEMU_DFILTER=f"{BASE:#x}+{SIZE:#x}")
    instructions = disassemble(library)
    addresses = re.findall(r"\[[0-9a-f]+/([0-9a-f]+)/", log.read_text())
    return [instructions[int(address, 16)] for address in addresses]


def cycles(cpu: str, kernel: Path, code: Path) -> float:
    """For one of many calls in a row. Returns are left out, as llvm-mca does not follow them."""
    lines = [line for line in trace(cpu, kernel, code) if line.strip() != "ret"]
    calls = 1 + SCHEDULED_INSTRUCTIONS // len(lines)
    report = run(newest("llvm-mca"), "-mtriple=aarch64", f"-mcpu={cpu}", f"-iterations={calls}",
                 "-all-views=false", "-summary-view", input="\n".join(lines),
                 stderr=subprocess.DEVNULL)
    return int(re.findall(r"Total Cycles: +(\d+)", report)[0]) / calls


def estimate(cpu: str, kernel: Path, folder: Path) -> tuple[float, float]:
    regroups = re.search(r"// check:.*fp=reassoc", kernel.read_text())
    ours, theirs = folder / "foldjit.o", folder / "clang.o"
    emulate(cpu, "./foldjit", "build", kernel, "--fp=reassoc" if regroups else "--fp=exact",
            "-o", ours, FOLDJIT_CC=os.path.abspath("foldjit-cc"))
    floats = ("-fassociative-math -fno-signed-zeros -ffp-contract=fast" if regroups
              else "-ffp-contract=off")
    run(newest("clang"), "--target=aarch64-linux-gnu", f"-mcpu={cpu}", "-O3", "-fPIC",
        "-fno-math-errno", "-fno-trapping-math", *floats.split(), "-c", kernel, "-o", theirs)
    return cycles(cpu, kernel, ours), cycles(cpu, kernel, theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpu", default="neoverse-n1", help="a core that qemu and LLVM both know")
    parser.add_argument("kernels", nargs="+", type=Path)
    arguments = parser.parse_args()
    ratios: dict[str, list[float]] = {}
    print(f"Estimated cycles for one call on {arguments.cpu}")
    print(f"{'kernel':22} {'foldjit':>9} {newest('clang'):>9} {'ratio':>7}")
    with tempfile.TemporaryDirectory() as folder:
        for kernel in arguments.kernels:
            ours, theirs = estimate(arguments.cpu, kernel, Path(folder))
            group = kernel.parent.as_posix().rpartition("/kernels/")[2]
            ratios.setdefault(group, []).append(theirs / ours)
            print(f"{kernel.stem:22} {ours:9.1f} {theirs:9.1f} {theirs / ours:6.2f}x", flush=True)
    print()
    for group, own in ratios.items():
        print(f"{group}: geometric mean {statistics.geometric_mean(own):.2f}x, "
              f"median {statistics.median(own):.2f}x, worst {min(own):.2f}x")


if __name__ == "__main__":
    main()
