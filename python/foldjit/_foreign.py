"""A function as ctypes sees it."""

import ctypes
from typing import Any

from foldjit._native import CType, Function

SIGNED = {1: ctypes.c_int8, 2: ctypes.c_int16, 4: ctypes.c_int32, 8: ctypes.c_int64}
SCALARS: dict[str, dict[int, Any]] = {
    "bool": {1: ctypes.c_bool},
    "char": {1: ctypes.c_char},
    "signed": SIGNED,
    "integer": SIGNED,
    "unsigned": {1: ctypes.c_uint8, 2: ctypes.c_uint16, 4: ctypes.c_uint32, 8: ctypes.c_uint64},
    "float": {4: ctypes.c_float, 8: ctypes.c_double, 16: ctypes.c_longdouble},
}


def scalar(ctype: CType) -> Any:
    return SCALARS.get(ctype.kind, {}).get(ctype.size)


def convert(ctype: CType) -> Any:
    element = ctype.element
    if ctype.kind == "void":
        return None
    if ctype.kind == "array" and element:
        return convert(element) * (ctype.size // (element.size or 1))
    if ctype.kind == "pointer" and element:
        while element.kind == "array" and element.element:
            element = element.element
        return ctypes.POINTER(scalar(element)) if scalar(element) else ctypes.c_void_p
    if ctype.kind == "struct":
        fields = [(name or f"_{at}", convert(member)) for name, member, at in ctype.members]
        made: Any = type(str(ctype), (ctypes.Structure,), {"_fields_": fields})
        if ctypes.sizeof(made) == ctype.size:
            return made
    if not scalar(ctype):
        raise TypeError(f"ctypes cannot pass '{ctype}'")
    return scalar(ctype)


def as_ctypes(function: Function) -> Any:
    types = [convert(ctype) for _, ctype in function.parameters]
    pointer: Any = ctypes.CFUNCTYPE(convert(function.result), *types)(int(function.address))
    pointer.function = function  # keeps the code loaded
    return pointer
