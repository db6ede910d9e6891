"""What a function takes and returns, without NumPy."""

import ctypes
import math
import unittest
from array import array
from typing import Any

import foldjit

INTEGERS = {
    "_Bool": (0, 1),
    **{f"int{bits}_t": (-2 ** (bits - 1), 2 ** (bits - 1) - 1) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}_t": (0, 2 ** bits - 1) for bits in (8, 16, 32, 64)},
    "__int128_t": (-2 ** 127, 2 ** 127 - 1),
    "__uint128_t": (0, 2 ** 128 - 1),
}
SOURCE = """#include <stdint.h>
typedef long double extended;
typedef float _Complex complex;
""" + "".join(
    f"{name} same_{name}({name} x) {{ return x; }}\n"
    for name in (*INTEGERS, "_Float16", "float", "double", "extended", "complex")
) + f"""
typedef struct {{ char tag; double w[2]; }} Item;
typedef union {{ int i; float f; }} Either;
float sum(const float *x, int n) {{ float s = 0; while (n--) s += x[n]; return s; }}
void fill(long n, short out[2 * n + 1]) {{ for (long i = 0; i <= 2 * n; i++) out[i] = i; }}
int corner(int n, int m, const int a[n][m]) {{ return a[n - 1][m - 1]; }}
int ratio(int n, int k, const char a[n / k]) {{ return a[0]; }}
int first(const void *p) {{ return p ? *(const char *)p : -1; }}
const char *next(const char *p) {{ return p + 1; }}
Item swap(Item i) {{ return (Item){{i.tag + 1, {{i.w[1], i.w[0]}}}}; }}
double last(int n, const Item items[n]) {{ return items[n - 1].w[1]; }}
Either negate(Either e) {{ e.f = -e.f; return e; }}
typedef struct {{ char n, tail[]; }} Flexible;
int tail(const Flexible *f) {{ return f->tail[f->n]; }}
int apply(int (*f)(int), int x) {{ return f(x); }}
double many({", ".join(f"long i{k}, float f{k}" for k in range(20))})
{{ return {" + ".join(f"{k} * i{k} * f{k}" for k in range(20))}; }}
"""


class Item(ctypes.Structure):
    _fields_ = [("tag", ctypes.c_char), ("w", ctypes.c_double * 2)]


class Arguments(unittest.TestCase):
    module = foldjit.compile(SOURCE)

    def refused(self, kind: type[Exception], text: str, name: str, *values: Any) -> None:
        with self.assertRaisesRegex(kind, text):
            self.module.functions[name](*values)

    def test_integers_keep_to_their_range(self) -> None:
        for name, (least, most) in INTEGERS.items():
            for fine in (least, 0, most):
                self.assertEqual(self.module.functions[f"same_{name}"](fine), fine)
            for beyond in (least - 1, most + 1, 2 ** 200, -2 ** 200):
                self.refused(ValueError, "argument 'x' .* out of range", f"same_{name}", beyond)
            for other in (1.0, "1", None):
                self.refused(TypeError, "argument 'x'", f"same_{name}", other)

    def test_floats_round_but_do_not_overflow(self) -> None:
        for name, beyond in (("_Float16", 1e5), ("float", 1e39), ("double", 10 ** 400),
                             ("extended", 10 ** 400)):
            same = self.module.functions[f"same_{name}"]
            self.assertEqual([same(-1), same(0.25), same(math.inf)], [-1, 0.25, math.inf])
            self.assertTrue(math.isnan(same(math.nan)))
            self.refused(ValueError, "out of range", f"same_{name}", beyond)
            self.refused(TypeError, "must be a float, not complex", f"same_{name}", 1j)

    def test_complex_numbers(self) -> None:
        self.assertEqual(list(map(self.module.same_complex, [1 - 2j, 3])), [1 - 2j, 3])
        self.refused(TypeError, "must be a complex, not tuple", "same_complex", (1, 2))
        self.refused(ValueError, "out of range", "same_complex", 1e39j)

    def test_buffers_are_checked(self) -> None:
        floats = array("f", [1, 2, 4, 8])
        self.assertEqual(self.module.sum(floats, 3), 7)
        self.assertEqual(self.module.sum((ctypes.c_float * 2)(1, 2), 2), 3)
        self.assertEqual(self.module.sum(array("f"), 0), 0)
        self.refused(TypeError, r"sum\(\) argument 'x' \(const float \*x\) must hold float32, "
                     "not float64", "sum", array("d", [1]), 1)
        self.refused(TypeError, "not int32", "sum", array("i", [1]), 1)
        self.refused(TypeError, "not list", "sum", [1.0], 1)
        self.refused(TypeError, "foldjit.NULL", "sum", None, 0)
        self.refused(ValueError, "contiguous", "sum", memoryview(floats)[::2], 2)
        self.refused(ValueError, "aligned", "sum", memoryview(bytes(9))[1:].cast("f"), 2)
        self.refused(ValueError, "'out' .* writable", "fill", 0, memoryview(bytes(2)).cast("h"))

    def test_buffers_are_released(self) -> None:
        floats = array("f", [1])
        self.module.sum(floats, 1)
        self.refused(TypeError, "'n'", "sum", floats, "one")
        floats.extend([0] * 1000)
        self.assertEqual(self.module.sum(floats, 1001), 1)

    def test_declared_lengths_are_checked(self) -> None:
        out = array("h", [9] * 6)
        self.assertIsNone(self.module.fill(2, out))
        self.assertEqual(list(out), [0, 1, 2, 3, 4, 9])
        self.refused(ValueError, "at least 7 elements, not 6", "fill", 3, out)
        self.refused(ValueError, "overflows", "fill", 2 ** 63 - 1, out)
        self.refused(ValueError, "divides by 0", "ratio", 1, 0, b"a")
        flat = array("i", range(6))
        rows = memoryview(flat).cast("B").cast("i", (2, 3))
        self.assertEqual([self.module.corner(3, 2, flat), self.module.corner(1, 3, rows)], [5, 2])
        self.refused(ValueError, "2 elements on axis 1, not 3", "corner", 3, 2, rows)
        self.refused(ValueError, "at least 9", "corner", 3, 3, rows)

    def test_addresses(self) -> None:
        text = b"ab"
        self.assertEqual(self.module.first(self.module.next(text)), ord("b"))
        self.assertEqual(self.module.first(foldjit.NULL), -1)
        self.assertEqual(self.module.apply(self.module.same_int32_t.address, 7), 7)
        self.refused(TypeError, "not int", "first", 4096)
        for pointer in (ctypes.c_void_p(1), ctypes.c_char_p(text), ctypes.pointer(ctypes.c_int())):
            self.refused(TypeError, "not a pointer to it", "first", pointer)
        self.refused(TypeError, "foldjit.Address", "apply", text, 7)

    def test_structs_and_unions(self) -> None:
        self.assertEqual(self.module.swap((1, (2, 3))), (2, (3.0, 2.0)))
        self.refused(ValueError, "2 items", "swap", (1, (2, 3, 4)))
        self.assertEqual(self.module.last(2, (Item * 2)(Item(), Item(b"a", (1, 5)))), 5)
        self.refused(TypeError, "laid out as 'const Item'", "last", 1, array("d", [0] * 3))
        self.assertEqual(self.module.tail(bytes([1, 8, 9])), 9)
        self.assertEqual(self.module.negate(bytes(4)), b"\0\0\0\x80")

    def test_count_and_keywords(self) -> None:
        floats = array("f", [1, 2])
        self.assertEqual(self.module.sum(n=2, x=floats), 3)
        self.assertEqual(self.module.many(*[2, 0.5] * 20), sum(range(20)))
        self.refused(TypeError, r"missing argument 'n'; it is float sum\(const", "sum", floats)
        self.refused(TypeError, "takes 2 arguments, not 3", "sum", floats, 1, 1)
        with self.assertRaisesRegex(TypeError, "two values for argument 'x'"):
            self.module.sum(floats, x=floats)

    def test_a_bound_parameter_must_agree(self) -> None:
        module = foldjit.compile("int f(int n, const char a[n]) { return n; }", "--bind=n=3")
        self.assertEqual(module.f(3, b"abc"), 3)
        with self.assertRaisesRegex(ValueError, "'n' .* must be 3, to which it is bound, not 2"):
            module.f(2, b"ab")

    def test_llvm_integers_take_either_sign(self) -> None:
        module = foldjit.compile("define i32 @f(i32 %x) { ret i32 %x }", "--language=llvm")
        self.assertEqual([module.f(-1), module.f(2 ** 32 - 1)], [-1, -1])
