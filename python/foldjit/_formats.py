"""Whether a buffer's items, as its format in PEP 3118's syntax gives them, are of a C type.

Both are flattened to their scalars, so names and nesting need not agree.
"""

import ctypes
import re
import struct
from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from foldjit._native import CType


class Scalar(NamedTuple):
    offset: int
    kind: str
    size: int


KINDS = {
    "?": "bool", "c": "char", "s": "char", "O": "object",
    **dict.fromkeys("bhilqn", "signed"),
    **dict.fromkeys("BHILQN", "unsigned"),
    **dict.fromkeys("efdg", "float"),
    **dict.fromkeys("Pz&X", "pointer"),
}
# The kinds of a format that a kind of C takes, beside its own.
ALSO_TAKEN = {
    "char": ("signed", "unsigned"),
    "signed": ("char",),
    "unsigned": ("char",),
    "integer": ("char", "signed", "unsigned"),
    "pointer": ("unsigned",),
}
# One item: its shape, byte order, count, whether it is complex, and its code.
ITEM = re.compile(r"\s*(?:\(([\d,]+)\))?([@=<>!^]?)(\d*)(Z?)(T\{|X\{\}|[^}])")
NAME = re.compile(r":[^:]*:")


class Reader:
    """ctypes before Python 3.12 leaves padding out of its formats, and needs `always_pads`."""

    def __init__(self, text: str, always_pads: bool) -> None:
        self.text = NAME.sub("", text)
        self.always_pads = always_pads
        self.at = 0
        self.order = "@"

    def read_scalar(self, code: str) -> Scalar:
        kind = KINDS.get(code[0])
        if not kind:
            raise ValueError(code)
        if code == "&":
            self.read_item()
        if kind in ("pointer", "object") or code in "nN":
            return Scalar(0, kind, struct.calcsize("P"))
        size = (ctypes.sizeof(ctypes.c_longdouble) if code == "g"
                else struct.calcsize(code if self.order in "@^" else "=" + code))
        return Scalar(0, f"big-endian {kind}" if self.order in ">!" and size > 1 else kind, size)

    def read_item(self) -> tuple[list[Scalar], int, int]:
        """Its scalars, size and alignment."""
        match = ITEM.match(self.text, self.at)
        if not match:
            raise ValueError(self.text)
        shape, order, count, is_complex, code = match.groups()
        self.at, self.order = match.end(), order or self.order
        pads = self.always_pads or self.order == "@"
        if code == "T{":
            scalars, size, align = self.read_items()
            self.at += 1
            size += -size % align
        elif code == "x":
            scalars, size, align = [], 1, 1
        else:
            scalars = [self.read_scalar(code)]
            size = align = scalars[0].size
        copies = prod(map(int, (shape or "1").split(","))) * int(count or 1) << bool(is_complex)
        every = [s._replace(offset=s.offset + i * size) for i in range(copies) for s in scalars]
        return every, size * copies, align if pads else 1

    def read_items(self) -> tuple[list[Scalar], int, int]:
        every: list[Scalar] = []
        end, most = 0, 1
        while self.text[self.at:self.at + 1] not in ("", "}"):
            scalars, size, align = self.read_item()
            end += -end % align
            every += [s._replace(offset=s.offset + end) for s in scalars]
            end, most = end + size, max(most, align)
        return every, end, most


def flatten(ctype: CType, offset: int) -> Iterator[Scalar]:
    element = ctype.element
    if ctype.kind in ("struct", "complex"):
        for _, member, within in ctype.members:
            yield from flatten(member, offset + within)
    elif ctype.kind == "array" and element:
        for within in range(0, ctype.size, element.size or 1):
            yield from flatten(element, offset + within)
    else:
        yield Scalar(offset, ctype.kind, ctype.size)


def is_taken(wanted: Scalar, given: Scalar) -> bool:
    kinds = (wanted.kind, *ALSO_TAKEN.get(wanted.kind, ()))
    return (wanted.offset, wanted.size) == (given.offset, given.size) and given.kind in kinds


def matches(ctype: CType, given: list[Scalar]) -> bool:
    wanted = list(flatten(ctype, 0))
    # Anything may lie where a union does.
    for union in [scalar for scalar in wanted if scalar.kind in ("union", "other")]:
        wanted.remove(union)
        given = [s for s in given if not union.offset <= s.offset < union.offset + union.size]
    return len(wanted) == len(given) and all(map(is_taken, wanted, given))


def spell(scalars: list[Scalar], text: str, item_size: int) -> str:
    """As NumPy would, for a number."""
    if "Z" in text and "T" not in text:
        return f"complex{8 * item_size}"
    if len(scalars) != 1 or scalars[0].size != item_size:
        return f"{text!r} of {item_size} bytes"
    kind = re.sub("signed|integer", "int", scalars[0].kind.replace("unsigned", "uint"))
    return f"{kind}{8 * item_size}" if kind.endswith(("int", "float")) else kind


def find_fault(ctype: CType, format: bytes, item_size: int) -> str | None:
    """What is wrong with such items for a pointer to `ctype`, or None."""
    text = format.decode(errors="replace")
    if "O" in NAME.sub("", text):
        return "cannot hold Python objects"
    if ctype.kind != "pointer" and KINDS.get(text.lstrip("@=<")[:1]) == "pointer":
        return "must be the data and not a pointer to it, unless that is a foldjit.Address"
    # void, or a struct that is opaque or ends in a flexible array.
    if not ctype.size or (ctype.members and not ctype.members[-1][1].size):
        return None
    try:
        scalars, size, _ = Reader(text, always_pads=False).read_items()
        if size < item_size and "<" in text:
            scalars = Reader(text, always_pads=True).read_items()[0]
    except ValueError:
        scalars = []
    if item_size == ctype.size and matches(ctype, scalars):
        return None
    given = spell(scalars, text, item_size)
    if ctype.kind == "complex":
        return f"must hold complex{8 * ctype.size}, not {given}"
    if ctype.kind in ("struct", "union", "other"):
        return f"must hold items laid out as '{ctype}', of {ctype.size} bytes, not {given}"
    return f"must hold {spell(list(flatten(ctype, 0)), '', ctype.size)}, not {given}"
