"""The parts of a kernel that is being written: types, values, arrays and loops."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")
Sizes = Mapping[str, int]
Count = Callable[[Sizes], int]


@dataclass(frozen=True)
class CType:
    name: str
    code: str  # As in Python's struct module; call_driver.c reads it.
    bits: int

    @property
    def is_float(self) -> bool:
        return self.code in "fd"

    @property
    def is_signed(self) -> bool:
        return self.code in "bhilfd"


BOOL = CType("_Bool", "?", 8)
I8, U8 = CType("int8_t", "b", 8), CType("uint8_t", "B", 8)
I16, U16 = CType("short", "h", 16), CType("uint16_t", "H", 16)
I32, U32 = CType("int", "i", 32), CType("unsigned", "I", 32)
I64, U64 = CType("long", "l", 64), CType("uint64_t", "L", 64)
F32, F64 = CType("float", "f", 32), CType("double", "d", 64)
INTEGERS = (I8, U8, U8, I16, U16, I32, I32, U32, I64, U64)
FLOATS = (F32, F32, F64)
COUNTERS = (I32, I32, I32, I64, U32, U64)


def promoted(*types: CType) -> CType:
    """Applies C's usual arithmetic conversions."""
    return max(I32, *types, key=lambda t: (t.is_float, t.bits, not t.is_signed))


@dataclass(frozen=True)
class Value:
    text: str  # Binds at least as tightly as a cast.
    type: CType


@dataclass(frozen=True)
class Index:
    text: str
    extent: Count  # More than any value that it takes.


@dataclass
class Array:
    name: str
    fields: tuple[CType, ...]  # More than one makes a struct.
    extents: list[Count] = field(default_factory=list)
    written: bool = False
    factors: bool = False  # Holds numbers whose product stays in range.


@dataclass(frozen=True)
class Loop:
    counter: str
    type: CType
    bound: str
    count: Count  # More than the counter gets, and no less than the number of trips.


@dataclass
class Scope:
    """What a statement can see."""

    loops: tuple[Loop, ...] = ()
    values: list[Value] = field(default_factory=list)
    unread: list[Value] = field(default_factory=list)  # Results for the next term to take in.
    steps: list[str] = field(default_factory=list)  # Statements that end the loop's body.

    def trips(self, sizes: Sizes) -> int:
        product = 1
        for loop in self.loops:
            product *= loop.count(sizes)
        return product


class Draft:
    """A kernel's signature and properties, and the source of its random choices."""

    def __init__(self, seed: int, fp: str) -> None:
        self.seed = seed
        self.fp = fp
        self.rng = random.Random(f"kernel {seed}")
        self.main_type = self.pick(FLOATS if self.chance(0.4) else INTEGERS)
        self.size_type = self.pick(COUNTERS)
        self.restrict = self.chance(0.35)
        self.textbook = self.chance(0.3)  # Regular loops and subscripts, as tiles need.
        self.arrays: list[Array] = []
        self.sizes = ["n"]
        self.scalars: list[Value] = []
        self.scopes: list[Scope] = []
        self.locals: list[str] = []
        self.whole_nest: list[Value] = []  # Results that are declared among the locals.
        self.returns: CType | None = None
        self.has_exit = False
        self.has_fmin = False  # The sign of fmin(+0, -0) is unspecified.
        self.has_float_arithmetic = False
        self.names = 0

    @property
    def needs_exact_data(self) -> bool:
        return self.fp != "exact" and self.has_float_arithmetic

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, choices: Sequence[T]) -> T:
        return self.rng.choice(choices)

    def weighted(self, choices: Sequence[tuple[int, T]]) -> T:
        return self.rng.choices([c for _, c in choices], [w for w, _ in choices])[0]

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def any_type(self) -> CType:
        return self.main_type if self.chance(0.8) else self.pick(INTEGERS + FLOATS)

    def integer_type(self) -> CType:
        if not self.main_type.is_float and self.chance(0.75):
            return self.main_type
        return self.pick(INTEGERS)

    def size(self, name: str) -> str:
        if name not in self.sizes:
            self.sizes.append(name)
        return name

    def scalar(self, ctype: CType) -> Value:
        for known in self.scalars:
            if known.type == ctype and self.chance(0.6):
                return known
        self.scalars.append(Value(self.fresh("c"), ctype))
        return self.scalars[-1]

    def new_array(self, *fields: CType) -> Array:
        self.arrays.append(Array(self.fresh("a"), fields))
        return self.arrays[-1]

    def term(self, text: str) -> str:
        """Marks a term of a float sum, so that the reference can prove it exact in any order."""
        self.has_float_arithmetic = True
        return text if self.fp == "exact" else f"TERM({text})"

    def factor(self, text: str) -> str:
        """Likewise for a factor of a float product."""
        self.has_float_arithmetic = True
        return text if self.fp == "exact" else f"FACTOR({text})"
