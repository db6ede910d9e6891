"""foldjit from Python: a kernel over NumPy arrays."""

import sys

import numpy as np

import foldjit

SOURCE = """
#include <math.h>
#include <stddef.h>

/* One pass, where NumPy makes two arrays on the way. */
double largest_gap(size_t n, const double a[n], const double b[n])
{
    double largest = 0;
    for (size_t i = 0; i < n; i++)
        largest = fmax(largest, fabs(a[i] - b[i]));
    return largest;
}
"""

module = foldjit.compile(SOURCE, "--name=gap.c")
print(module.explain(), end="")

a, b = np.random.default_rng(1).standard_normal((2, 100_000))
found, wanted = module.largest_gap(len(a), a, b), np.abs(a - b).max()
print(f"largest gap: {found}, and by NumPy {wanted}")
sys.exit(0 if found == wanted else 1)
