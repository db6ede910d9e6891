"""Times softmax and log-sum-exp under --fp=fast beside NumPy, both called from Python.

usage: softmax.py FOLDJIT [OPTION]...
"""
import ctypes
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path
from typing import Any, Callable

import numpy as np

SOURCE = """
#include <math.h>

static T greatest(const T *x, long n)
{
    T top = x[0];
    for (long i = 1; i < n; i++)
        top = x[i] > top ? x[i] : top;
    return top;
}

void softmax(T *out, const T *x, long n)
{
    T top = greatest(x, n), sum = 0;
    for (long i = 0; i < n; i++)
        sum += out[i] = EXP(x[i] - top);
    for (long i = 0; i < n; i++)
        out[i] /= sum;
}

void log_sum_exp(T *out, const T *x, long n)
{
    T top = greatest(x, n), sum = 0;
    for (long i = 0; i < n; i++)
        sum += EXP(x[i] - top);
    out[0] = top + log(sum);
}
"""

TYPES = {"float": (np.float32, "expf"), "double": (np.float64, "exp")}
SIZES = (1_000, 1_000_000)


# NumPy works in place, as temporaries would cost it page faults.
def softmax(out: Any, x: Any) -> Any:
    np.exp(np.subtract(x, x.max(), out=out), out=out)
    out *= 1 / out.sum()
    return out


def log_sum_exp(out: Any, x: Any) -> Any:
    top = x.max()
    return top + np.log(np.exp(np.subtract(x, top, out=out), out=out).sum())


def microseconds(work: Callable[[], object], size: int) -> float:
    calls = max(5, 2_000_000 // size)
    return min(timeit.repeat(work, number=calls, repeat=15)) / calls * 1e6


def race(library: ctypes.CDLL, rival: Callable[[Any, Any], Any], type_name: str, size: int) -> None:
    x = np.random.default_rng(1).uniform(-8, 8, size).astype(TYPES[type_name][0])
    out = np.empty_like(x)
    kernel = getattr(library, rival.__name__)
    kernel.restype = None
    arguments = (
        ctypes.c_void_p(out.ctypes.data), ctypes.c_void_p(x.ctypes.data), ctypes.c_long(size))
    wanted = np.array(rival(out, x), ndmin=1)
    kernel(*arguments)
    np.testing.assert_allclose(out[:wanted.size], wanted, rtol=1e-4)
    ours = microseconds(lambda: kernel(*arguments), size)
    theirs = microseconds(lambda: rival(out, x), size)
    print(f"{rival.__name__:12} {type_name:7} {size:9} {ours:10.2f} {theirs:10.2f}"
          f" {theirs / ours:7.1f}x")


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print(f"NumPy {np.__version__:14} {'n':>9} {'foldjit us':>10} {'NumPy us':>10}")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "kernels.c")
        source.write_text(SOURCE)
        for type_name, (_, exp) in TYPES.items():
            module = Path(folder, f"{type_name}.so")
            subprocess.run([sys.argv[1], "build", source, "-o", module, "--fp=fast",
                            f"-DT={type_name}", f"-DEXP={exp}", *sys.argv[2:]], check=True)
            for rival in (softmax, log_sum_exp):
                for size in SIZES:
                    race(ctypes.CDLL(str(module)), rival, type_name, size)


if __name__ == "__main__":
    main()
