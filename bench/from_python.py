"""Times kernels called from Python, beside NumPy and numba on the same arrays.

usage: from_python.py [--check-only] [KERNEL]... [FOLDJIT-OPTION]...

numba compiles the same loops as foldjit, with fastmath. NumPy works in place where it can, and has
its BLAS for distances. All run on one thread. Each time is the best of many short rounds.
"""

import importlib
import importlib.util
import math
import os
import sys
import timeit
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import foldjit

# This must be set before NumPy loads its BLAS.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"
if not importlib.util.find_spec("numpy"):
    print(f"skipped: calls from Python, as {sys.executable} has no NumPy (set PYTHON)")
    sys.exit()
np: Any = importlib.import_module("numpy")
numba: Any = importlib.util.find_spec("numba") and importlib.import_module("numba")

SOURCE = """
#include <math.h>

T dot(const T *a, const T *b, long n)
{
    T sum = 0;
    for (long i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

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

T log_sum_exp(const T *x, long n)
{
    T top = greatest(x, n), sum = 0;
    for (long i = 0; i < n; i++)
        sum += EXP(x[i] - top);
    return top + log(sum);
}

void layer_norm(long rows, long n, T out[rows][n], const T x[rows][n], const T gain[n],
                const T bias[n])
{
    for (long r = 0; r < rows; r++) {
        T sum = 0, squares = 0;
        for (long i = 0; i < n; i++)
            sum += x[r][i];
        T mean = sum / n;
        for (long i = 0; i < n; i++)
            squares += (x[r][i] - mean) * (x[r][i] - mean);
        T scale = 1 / sqrt(squares / n + 1e-5);
        for (long i = 0; i < n; i++)
            out[r][i] = (x[r][i] - mean) * scale * gain[i] + bias[i];
    }
}

T variance(const T *x, long n)
{
    T sum = 0, squares = 0;
    for (long i = 0; i < n; i++)
        sum += x[i];
    T mean = sum / n;
    for (long i = 0; i < n; i++)
        squares += (x[i] - mean) * (x[i] - mean);
    return squares / n;
}

void cumulative_sum(T *out, const T *x, long n)
{
    T sum = 0;
    for (long i = 0; i < n; i++)
        out[i] = sum += x[i];
}

void histogram(long *counts, long bins, const T *x, long n, T low, T high)
{
    T scale = bins / (high - low);
    for (long b = 0; b < bins; b++)
        counts[b] = 0;
    for (long i = 0; i < n; i++) {
        long b = (x[i] - low) * scale;
        if (x[i] >= low && b < bins)
            counts[b]++;
    }
}

static long closest(long n, long d, const T points[n][d], const T query[d])
{
    long best = 0;
    T least = INFINITY;
    for (long i = 0; i < n; i++) {
        T distance = 0;
        for (long j = 0; j < d; j++)
            distance += (points[i][j] - query[j]) * (points[i][j] - query[j]);
        if (distance < least) {
            least = distance;
            best = i;
        }
    }
    return best;
}

void nearest(long m, long n, long d, long out[m], const T queries[m][d], const T points[n][d])
{
    for (long q = 0; q < m; q++)
        out[q] = closest(n, d, points, queries[q]);
}

void kmeans_step(long n, long k, long d, T out[k][d], long counts[k], const T points[n][d],
                 const T centres[k][d])
{
    for (long c = 0; c < k; c++) {
        counts[c] = 0;
        for (long j = 0; j < d; j++)
            out[c][j] = 0;
    }
    for (long i = 0; i < n; i++) {
        long c = closest(k, d, centres, points[i]);
        counts[c]++;
        for (long j = 0; j < d; j++)
            out[c][j] += points[i][j];
    }
    for (long c = 0; c < k; c++)
        for (long j = 0; j < d; j++)
            out[c][j] /= counts[c];
}
"""


def jit(function: Callable[..., Any]) -> Any:
    return numba.njit(fastmath=True, error_model="numpy")(function) if numba else None


@jit
def numba_dot(a: Any, b: Any) -> Any:
    total = a.dtype.type(0)
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@jit
def numba_greatest(x: Any) -> Any:
    top = x[0]
    for i in range(len(x)):
        top = max(top, x[i])
    return top


@jit
def numba_softmax(out: Any, x: Any) -> None:
    top, total = numba_greatest(x), x.dtype.type(0)
    for i in range(len(x)):
        out[i] = np.exp(x[i] - top)
        total += out[i]
    for i in range(len(x)):
        out[i] /= total


@jit
def numba_log_sum_exp(x: Any) -> Any:
    top, total = numba_greatest(x), x.dtype.type(0)
    for i in range(len(x)):
        total += np.exp(x[i] - top)
    return top + np.log(total)


@jit
def numba_moments(x: Any) -> Any:
    total = squares = x.dtype.type(0)
    for i in range(len(x)):
        total += x[i]
    mean = total / x.dtype.type(len(x))
    for i in range(len(x)):
        squares += (x[i] - mean) * (x[i] - mean)
    return mean, squares / len(x)


@jit
def numba_variance(x: Any) -> Any:
    return numba_moments(x)[1]


@jit
def numba_layer_norm(out: Any, x: Any, gain: Any, bias: Any) -> None:
    for r in range(len(x)):
        mean, variance = numba_moments(x[r])
        scale = x.dtype.type(1 / math.sqrt(variance + 1e-5))
        for i in range(x.shape[1]):
            out[r, i] = (x[r, i] - mean) * scale * gain[i] + bias[i]


@jit
def numba_cumulative_sum(out: Any, x: Any) -> None:
    total = x.dtype.type(0)
    for i in range(len(x)):
        total += x[i]
        out[i] = total


@jit
def numba_histogram(counts: Any, x: Any, low: float, high: float) -> None:
    start, scale = x.dtype.type(low), x.dtype.type(len(counts) / (high - low))
    counts[:] = 0
    for i in range(len(x)):
        b = int((x[i] - start) * scale)
        if x[i] >= start and b < len(counts):
            counts[np.uintp(b)] += 1


@jit
def numba_closest(points: Any, query: Any) -> int:
    best, least = 0, np.finfo(points.dtype).max
    for i in range(len(points)):
        distance = points.dtype.type(0)
        for j in range(len(query)):
            distance += (points[i, j] - query[j]) * (points[i, j] - query[j])
        if distance < least:
            best, least = i, distance
    return best


@jit
def numba_nearest(out: Any, queries: Any, points: Any) -> None:
    for q in range(len(queries)):
        out[q] = numba_closest(points, queries[q])


@jit
def numba_kmeans_step(out: Any, counts: Any, points: Any, centres: Any) -> None:
    out[:] = 0
    counts[:] = 0
    for i in range(len(points)):
        c = numba_closest(centres, points[i])
        counts[c] += 1
        for j in range(points.shape[1]):
            out[c, j] += points[i, j]
    for c in range(len(centres)):
        for j in range(points.shape[1]):
            out[c, j] /= counts[c]


def numpy_softmax(out: Any, x: Any) -> None:
    np.exp(np.subtract(x, x.max(), out=out), out=out)
    out *= 1 / out.sum()


def numpy_log_sum_exp(room: Any, x: Any) -> Any:
    top = x.max()
    return top + np.log(np.exp(np.subtract(x, top, out=room), out=room).sum())


def numpy_layer_norm(out: Any, x: Any, gain: Any, bias: Any) -> None:
    np.subtract(x, x.mean(1, keepdims=True), out=out)
    out *= 1 / np.sqrt(np.einsum("ij,ij->i", out, out) / x.shape[1] + 1e-5)[:, None]
    out *= gain
    out += bias


def numpy_nearest(queries: Any, points: Any) -> Any:
    """By |p|^2 - 2 p.q, which a matrix product gives, with fewer operations and more rounding."""
    distances = (-2 * queries) @ points.T
    distances += np.einsum("ij,ij->i", points, points)
    return distances.argmin(1)


def numpy_kmeans_step(points: Any, centres: Any) -> Any:
    members = (numpy_nearest(points, centres) == np.arange(len(centres))[:, None])
    return members.astype(points.dtype) @ points / members.sum(1, keepdims=True)


@dataclass
class Race:
    """Each entrant's statement gives its answer, or leaves it in `out`."""

    kernel: str
    size: str
    ours: str
    numpy: str
    numba: str
    arrays: dict[str, Any]


def races(dtype: Any) -> Iterator[Race]:
    random = np.random.default_rng(1)

    # Multiples of 1/4, so that distances and bins are exact whatever the order of operations.
    def data(*shape: int) -> Any:
        return (random.integers(-32, 32, shape) / 4).astype(dtype)

    yield Race("dot", "100", "module.dot(a, b, len(a))", "np.dot(a, b)", "numba_dot(a, b)",
               dict(a=data(100), b=data(100)))
    for n in (1_000, 1_000_000):
        x, size = data(n), f"{n:,}"
        yield Race("softmax", size, "module.softmax(out, x, len(x))", "numpy_softmax(out, x)",
                   "numba_softmax(out, x)", dict(x=x, out=data(n)))
        yield Race("log_sum_exp", size, "module.log_sum_exp(x, len(x))",
                   "numpy_log_sum_exp(room, x)", "numba_log_sum_exp(x)", dict(x=x, room=data(n)))
        yield Race("variance", size, "module.variance(x, len(x))", "x.var()", "numba_variance(x)",
                   dict(x=x))
        yield Race("cumulative_sum", size, "module.cumulative_sum(out, x, len(x))",
                   "np.cumsum(x, out=out)", "numba_cumulative_sum(out, x)", dict(x=x, out=data(n)))
        yield Race("histogram", size, "module.histogram(out, len(out), x, len(x), -8.0, 8.0)",
                   "np.histogram(x, len(out), (-8, 8))[0]", "numba_histogram(out, x, -8.0, 8.0)",
                   dict(x=x, out=np.zeros(64, np.int64)))
    for rows, n in ((8, 128), (512, 768)):
        yield Race("layer_norm", f"{rows} x {n}", "module.layer_norm(*x.shape, out, x, gain, bias)",
                   "numpy_layer_norm(out, x, gain, bias)", "numba_layer_norm(out, x, gain, bias)",
                   dict(x=data(rows, n), out=data(rows, n), gain=data(n), bias=data(n)))
    for n, k, d in ((10_000, 8, 3), (10_000, 16, 32)):
        points = data(n, d)
        yield Race("kmeans_step", f"{n:,} x {k} x {d}",
                   "module.kmeans_step(len(x), *centres.shape, out, counts, x, centres)",
                   "numpy_kmeans_step(x, centres)", "numba_kmeans_step(out, counts, x, centres)",
                   dict(x=points, centres=points[:k], out=data(k, d), counts=np.zeros(k, np.int64)))
    for m, n, d in ((1, 10_000, 96), (100, 2_000, 3), (100, 2_000, 64)):
        yield Race("nearest", f"{m} x {n:,} x {d}",
                   "module.nearest(len(queries), *x.shape, out, queries, x)",
                   "numpy_nearest(queries, x)", "numba_nearest(out, queries, x)",
                   dict(queries=data(m, d), x=data(n, d), out=np.zeros(m, np.int64)))


def answer(statement: str, names: dict[str, Any]) -> Any:
    if "out" in names:
        names["out"].fill(-1)
    value = eval(statement, names)
    return np.array(names["out"] if value is None else value)


def best_seconds(statements: list[str], names: dict[str, Any]) -> list[float]:
    """The entrants take turns, in rounds of about a millisecond."""
    timers = [timeit.Timer(statement, globals=names) for statement in statements]
    calls = [math.ceil(1e-3 / min(timer.repeat(3, 1))) for timer in timers]
    rounds = [[timer.timeit(count) / count for timer, count in zip(timers, calls)]
              for _ in range(31)]
    return [min(times) for times in zip(*rounds)]


def run(race: Race, module: foldjit.Module, type_name: str, is_timed: bool) -> float:
    """Prints a row, and returns how many times faster foldjit is than the better rival."""
    names = {**globals(), **race.arrays, "module": module}
    statements = [race.ours, race.numpy] + [race.numba] * bool(numba)
    answers = [answer(statement, names) for statement in statements]
    for other in answers[1:]:
        np.testing.assert_allclose(answers[0], other, rtol=5e-3, atol=1e-4 * np.abs(other).max(),
                                   err_msg=race.kernel)
    print(f"{race.kernel:15}{type_name:7}{race.size:>18}", end="")
    if not is_timed:
        print("  right")
        return 1
    times = best_seconds(statements, names)
    cells = [f"{1e6 * seconds:11.3f}" for seconds in times] + [f"{'-':>11}"] * (not numba)
    ratio = min(times[1:]) / times[0]
    print("".join(cells), f"{ratio:7.2f}x", flush=True)
    return ratio


def main(words: list[str]) -> None:
    is_timed = "--check-only" not in words
    kernels = [word for word in words if not word.startswith("-")]
    options = [word for word in words if word.startswith("-") and word != "--check-only"]
    print(f"From Python, in microseconds, beside NumPy {np.__version__} and "
          + (f"numba {numba.__version__}" if numba else "no numba (set PYTHON)"))
    print(f"{'kernel':15}{'type':7}{'size':>18}{'foldjit':>11}{'NumPy':>11}{'numba':>11}    ratio")
    results = []
    for type_name, dtype, exp in (("float", np.float32, "expf"), ("double", np.float64, "exp")):
        module = foldjit.compile(SOURCE, "--fp=fast", f"-DT={type_name}", f"-DEXP={exp}", *options)
        for race in sorted(races(dtype), key=lambda race: race.kernel):
            if not kernels or race.kernel in kernels:
                ratio = run(race, module, type_name, is_timed)
                results.append((ratio, f"{race.kernel}, {type_name}, {race.size}"))
    if not results:
        sys.exit(f"there is no kernel {kernels[0]!r}\n\n{__doc__}")
    if is_timed:
        print("worst against the better rival: {:.2f}x ({})".format(*min(results)))


if __name__ == "__main__":
    main(sys.argv[1:])
