"""The rare conversions, which the extension leaves to Python."""

import numbers
import operator
import struct
from typing import Any, SupportsIndex

from foldjit._native import Function


def is_real(value: object) -> bool:
    return isinstance(value, numbers.Real)


def split_complex(value: Any) -> tuple[object, object] | None:
    return (value.real, value.imag) if isinstance(value, numbers.Complex) else None


def is_bool(value: Any) -> bool:
    """NumPy's bool is no int, but it is a buffer of one."""
    try:
        view = memoryview(value)
    except (TypeError, ValueError):
        return False
    return view.ndim == 0 and view.format.endswith("?")


def pack_integer(value: SupportsIndex, size: int, is_signed: bool) -> bytes:
    return operator.index(value).to_bytes(size, "little", signed=is_signed)


def unpack_integer(data: bytes, is_signed: bool) -> int:
    return int.from_bytes(data, "little", signed=is_signed)


def unpack_half(data: bytes) -> float:
    return float(struct.unpack("e", data)[0])


def order_arguments(
    function: Function, values: tuple[object, ...], keywords: dict[str, object] | None
) -> tuple[object, ...]:
    """One value for each parameter."""
    def refuse(fault: str) -> TypeError:
        return TypeError(f"{function.__name__}() {fault}; it is {function.prototype}")

    names = [name for name, _ in function.parameters]
    keywords = keywords or {}
    if len(values) > len(names):
        raise refuse(f"takes {len(names)} argument{'s' * (len(names) != 1)}, not {len(values)}")
    for name in keywords:
        if not name or name not in names:
            raise refuse(f"has no parameter {name!r}")
        if name in names[:len(values)]:
            raise refuse(f"got two values for argument {name!r}")
    for number, name in enumerate(names[len(values):], len(values) + 1):
        if name not in keywords:
            raise refuse(f"is missing argument {name or number!r}")
    return values + tuple(keywords[name] for name in names[len(values):])
