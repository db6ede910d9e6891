"""NumPy's arrays and scalars. A second array of a dtype takes a short cut, which must check too."""

import unittest
from typing import Any

import numpy as np

import foldjit

TYPES = {
    "_Bool": "?", "int8_t": "i1", "uint8_t": "u1", "int16_t": "i2", "uint16_t": "u2",
    "int32_t": "i4", "uint32_t": "u4", "int64_t": "i8", "uint64_t": "u8", "_Float16": "f2",
    "float": "f4", "double": "f8", "extended": "g", "complex": "c8",
}
SOURCE = """#include <stdint.h>
typedef long double extended;
typedef float _Complex complex;
""" + "".join(
    f"void set_{name}({name} *p, {name} x) {{ *p = x; }}\n" for name in TYPES
) + """
typedef struct { char tag; double w[2]; short end; } Item;
typedef struct { float re, im; } Complex;
void clear(int n, int m, float a[n][m]) { a[n - 1][m - 1] = 0; }
int end(const Item *items) { return items[1].end; }
float imaginary(const Complex *z) { return z->im; }
void anything(const void *p) {}
"""


class Arrays(unittest.TestCase):
    module = foldjit.compile(SOURCE)

    def test_each_dtype_matches_one_type(self) -> None:
        for name, own in TYPES.items():
            function = self.module.functions[f"set_{name}"]
            for dtype in (own, own, *TYPES.values(), ">f8", ">i2", "c16", "O", "M8[s]", "U1"):
                cell = np.zeros(1, dtype)
                if dtype == own:
                    function(cell, np.ones(1, own)[0])
                    self.assertEqual(cell[0], 1)
                else:
                    self.assertRaisesRegex(TypeError, "argument 'p'", function, cell, 1)

    def test_layouts(self) -> None:
        good = np.ones((3, 4), np.float32)
        frozen = good.copy()
        frozen.flags.writeable = False
        faults: list[tuple[str, Any]] = [
            ("contiguous", np.asfortranarray(good)),
            ("contiguous", np.ones((3, 8), np.float32)[:, ::2]),
            ("contiguous", good[::-1]),
            ("writable", frozen),
            ("aligned", np.zeros(49, np.uint8)[1:].view(np.float32)),
            ("axis 1", good.reshape(4, 3)),
            ("2 dimensions", good.reshape(3, 2, 2)),
            ("at least 12 elements, not 8", good[:2]),
        ]
        for text, bad in faults * 2:
            self.assertRaisesRegex(ValueError, text, self.module.clear, 3, 4, bad)
            self.module.clear(3, 4, good)
        self.assertEqual(good.sum(), 11)

    def test_records(self) -> None:
        members: Any = [("tag", "i1"), ("w", "f8", 2), ("end", "i2")]
        items = np.zeros(2, np.dtype(members, align=True))
        items["end"] = 3, 4
        self.assertEqual(self.module.end(items), 4)
        for other in (np.dtype(members), np.dtype(members[::-1], align=True)):
            self.assertRaisesRegex(TypeError, "laid out", self.module.end, np.zeros(2, other))
        self.assertEqual(self.module.imaginary(np.array([1 + 2j], np.complex64)), 2)
        self.module.anything(items)
        self.assertRaisesRegex(TypeError, "objects", self.module.anything, np.zeros(1, object))

    def test_arrays_are_not_numbers(self) -> None:
        cell = np.zeros(1)
        for other in (cell, np.complex64(1)):
            self.assertRaisesRegex(TypeError, "'x'", self.module.set_double, cell, other)
