"""Compiles a batch of kernels with foldjit and with cc, and has call_driver.c compare them."""

import os
import signal
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from batch_options import Options
from call_plans import plan_calls
from kernel_nests import PRELUDE, Kernel, write_kernel

TIME_LIMIT = 120
REFERENCE = ["cc", "-O0", "-ffp-contract=off", "-w", "-shared", "-fPIC", "-pipe",
             "-fsanitize=signed-integer-overflow,shift,integer-divide-by-zero,float-cast-overflow",
             "-fsanitize-undefined-trap-on-error"]
WITNESSES = """\
double note_term(double), note_factor(double);
#define TERM(x) ((__typeof__(x))note_term(x))
#define FACTOR(x) ((__typeof__(x))note_factor(x))
"""


@dataclass
class Tally:
    kernels: int = 0
    compared: int = 0
    discarded: int = 0
    failures: list[str] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        self.kernels += other.kernels
        self.compared += other.compared
        self.discarded += other.discarded
        self.failures += other.failures


class StepFailed(Exception):
    """A program failed in a way that names no kernel."""


def run_step(name: str, command: list[str], text: str = "") -> str:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True, errors="replace",
                          start_new_session=True) as child:
        try:
            output, errors = child.communicate(text, TIME_LIMIT)
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            raise StepFailed(f"{name} hung") from None
    if child.returncode:
        raise StepFailed(f"{name} ended with status {child.returncode}\n{errors[:2000]}".strip())
    return output


def build_driver(folder: Path) -> Path:
    driver, source = folder / "call_driver", Path(__file__).with_name("call_driver.c")
    run_step("cc", ["cc", "-O2", "-rdynamic", str(source), "-o", str(driver), "-ldl", "-lm"])
    return driver


def _trampoline(kernel: Kernel) -> str:
    """A function of one signature that calls either build of the kernel."""
    d = kernel.draft
    casts = ["(void *)"] * len(d.arrays) + [""] * (len(d.sizes) + len(d.scalars))
    arguments = ", ".join(f"{cast}x[{k}]" for k, cast in enumerate(casts))
    keep = f"*({d.returns.name} *)result = " if d.returns else ""
    return (f"void call_{kernel.name}(__typeof__({kernel.name}) *f, const long *x, void *result)"
            f" {{ {keep}f({arguments}); }}\n")


def _report(kernel: Kernel, options: Options, what: str) -> str:
    return (f"FAIL seed {kernel.draft.seed}: {what}\noptions: {' '.join(options.flags)}\n"
            f"{PRELUDE}{kernel.source}")


def _compare(foldjit: str, driver: Path, kernels: list[Kernel], options: Options) -> Tally:
    source = PRELUDE + "".join(kernel.source for kernel in kernels)
    calls = [(kernel, call) for kernel in kernels for call in plan_calls(kernel.draft, options)]
    with tempfile.TemporaryDirectory(dir=driver.parent) as folder:
        Path(folder, "kernels.c").write_text(source)
        tested, reference = f"{folder}/tested.so", f"{folder}/reference.so"
        run_step("the reference compiler (a fault of the tester)",
                 [*REFERENCE, *["-fwrapv"] * options.wraps, "-xc", "-", "-o", reference, "-lm"],
                 WITNESSES + PRELUDE + "".join(k.reference + _trampoline(k) for k in kernels))
        run_step("foldjit", [foldjit, "build", f"{folder}/kernels.c", "-o", tested, *options.flags])
        verdicts = run_step("the driver", [str(driver), reference, tested],
                            "\n".join(call.for_driver() for _, call in calls)).splitlines()
    if len(verdicts) != len(calls):
        raise StepFailed("the driver stopped early")
    tally = Tally(len(kernels))
    for (kernel, call), verdict in zip(calls, verdicts):
        if verdict == "discarded":
            tally.discarded += 1
        elif verdict != "skipped":
            tally.compared += 1
            if verdict != "same":
                tally.failures.append(_report(kernel, options, f"{verdict}\n{call}"))
    return tally


def _compare_or_split(foldjit: str, driver: Path, kernels: list[Kernel], options: Options) -> Tally:
    try:
        return _compare(foldjit, driver, kernels, options)
    except StepFailed as error:
        if len(kernels) == 1:
            return Tally(1, failures=[_report(kernels[0], options, str(error))])
        half = len(kernels) // 2
        tally = _compare_or_split(foldjit, driver, kernels[:half], options)
        tally.add(_compare_or_split(foldjit, driver, kernels[half:], options))
        if not tally.failures:
            together = Kernel(kernels[0].draft, "".join(kernel.source for kernel in kernels))
            tally.failures.append(_report(together, options, f"only in one file: {error}"))
        return tally


def run_batch(foldjit: str, driver: Path, seeds: range, options: Options) -> Tally:
    kernels = [write_kernel(seed, options.fp) for seed in seeds]
    return _compare_or_split(foldjit, driver, kernels, options)
