"""foldjit from Python: a kernel over NumPy arrays, called through ctypes.

python3 arrays.py [PATH-OF-libfoldjit.so]
"""

import ctypes
import sys

import numpy as np

SOURCE = """
#include <math.h>
#include <stddef.h>

/* One pass, where NumPy makes two arrays on the way. */
double largest_gap(const double *a, const double *b, size_t n)
{
    double largest = 0;
    for (size_t i = 0; i < n; i++)
        largest = fmax(largest, fabs(a[i] - b[i]));
    return largest;
}
"""


def load_library(path: str) -> ctypes.CDLL:
    library = ctypes.CDLL(path)
    handle, text = ctypes.c_void_p, ctypes.c_char_p
    for name, result, *parameters in [
        ("fj_engine_new", handle, handle),
        ("fj_engine_free", None, handle),
        ("fj_compile", handle, handle, text, ctypes.POINTER(text), ctypes.POINTER(handle)),
        ("fj_module_function", handle, handle, text),
        ("fj_module_explain", text, handle),
        ("fj_module_free", None, handle),
        ("fj_error_message", text, handle),
        ("fj_error_free", None, handle),
    ]:
        function = getattr(library, name)
        function.restype, function.argtypes = result, parameters
    return library


def compile_module(library: ctypes.CDLL, source: str, *options: str) -> int:
    words = (ctypes.c_char_p * (len(options) + 1))(*(option.encode() for option in options))
    error = ctypes.c_void_p()
    engine = library.fj_engine_new(None)
    module: int = library.fj_compile(engine, source.encode(), words, ctypes.byref(error))
    library.fj_engine_free(engine)
    if not module:
        message = library.fj_error_message(error).decode()
        library.fj_error_free(error)
        raise ValueError(message)
    return module


def main() -> int:
    library = load_library(sys.argv[1] if len(sys.argv) > 1 else "libfoldjit.so.0")
    module = compile_module(library, SOURCE, "--name=gap.c")
    print(library.fj_module_explain(module).decode(), end="")

    array = np.ctypeslib.ndpointer(np.float64, ndim=1, flags="C_CONTIGUOUS")
    prototype = ctypes.CFUNCTYPE(ctypes.c_double, array, array, ctypes.c_size_t)
    largest_gap = prototype(library.fj_module_function(module, b"largest_gap"))

    a, b = np.random.default_rng(1).standard_normal((2, 100_000))
    found, wanted = largest_gap(a, b, len(a)), np.abs(a - b).max()
    print(f"largest gap: {found}, and by NumPy {wanted}")
    library.fj_module_free(module)
    return 0 if found == wanted else 1


if __name__ == "__main__":
    sys.exit(main())
