"""The options of a batch. Seeds share them in runs of BATCH, so that they can share a file."""

import platform
import random
from dataclasses import dataclass
from pathlib import Path

BATCH = 20
FP_MODES = ("exact", "reassoc", "reproducible", "accurate", "fast")
X86_LEVELS = (
    ("x86-64", "sse2"),
    ("x86-64-v2", "cx16 popcnt sse4_1 sse4_2 ssse3"),
    ("x86-64-v3", "abm avx2 bmi1 bmi2 f16c fma movbe"),
    ("x86-64-v4", "avx512bw avx512cd avx512dq avx512f avx512vl"),
)


@dataclass(frozen=True)
class Options:
    fp: str
    wraps: bool
    bound_n: int | None
    flags: tuple[str, ...]


def runnable_targets() -> list[str]:
    if platform.machine() != "x86_64":
        return ["native"]
    features = set(Path("/proc/cpuinfo").read_text().split())
    return ["native"] + [name for name, needs in X86_LEVELS if features >= set(needs.split())]


def choose_options(batch: int, targets: list[str], forced_fp: str | None) -> Options:
    rng = random.Random(f"options {batch}")
    fp = rng.choices(FP_MODES, (4, 2, 1, 1, 3))[0]
    target = targets[int(rng.random() * len(targets))]
    flags = [f"--fp={forced_fp or fp}", f"--target={target}"]
    widths = {"x86-64": 1, "x86-64-v2": 1, "x86-64-v3": 2, "x86-64-v4": 3}
    choices = widths.get(target, widths.get(runnable_targets()[-1], 1))
    width = 128 << int(rng.random() * choices)
    if rng.random() < 0.5:
        flags.append(f"--width={width}")
    if rng.random() < 0.25:
        flags.append(f"--accumulators={rng.choice((1, 1, 2, 2, 4, 8, 16))}")
    wraps = rng.random() < 0.3
    if wraps:
        flags.append("-fwrapv")
    bound_n = rng.choice((1, 3, 8, 15, 16, 33, 96, 257)) if rng.random() < 0.08 else None
    if bound_n is not None:
        flags.append(f"--bind=n={bound_n}")
    return Options(forced_fp or fp, wraps, bound_n, tuple(flags))
