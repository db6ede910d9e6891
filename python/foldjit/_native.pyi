from __future__ import annotations

from typing import Any, Literal, final

version: str


class CompileError(Exception):
    """The compiler's message, with the place and the line."""


class Address(int):
    """A raw address, which any pointer takes unchecked."""


@final
class CType:
    """A C type. `str` gives its spelling."""

    @property
    def kind(self) -> Literal[
        "void", "bool", "char", "signed", "unsigned", "integer", "float", "complex", "pointer",
        "array", "struct", "union", "function", "other",
    ]: ...

    @property
    def size(self) -> int:
        """In bytes; 0 if it has none, or if that depends on a parameter."""

    @property
    def is_const(self) -> bool: ...

    @property
    def element(self) -> CType | None:
        """Of an array, or what a pointer points to."""

    @property
    def members(self) -> tuple[tuple[str, CType, int], ...]:
        """The name, type and offset of each member of a struct or union."""


@final
class Function:
    """A compiled function. It keeps its module's code loaded."""

    @property
    def __name__(self) -> str: ...

    @property
    def prototype(self) -> str: ...

    @property
    def result(self) -> CType: ...

    @property
    def parameters(self) -> tuple[tuple[str, CType], ...]: ...

    @property
    def address(self) -> Address:
        """Valid for as long as the function or its module lives."""

    @property
    def ctypes(self) -> Any:
        """The function as a ctypes object, for SciPy and numba. It keeps the code loaded."""

    def __call__(self, /, *arguments: object, **keywords: object) -> Any: ...


@final
class Image:
    @property
    def report(self) -> str: ...

    @property
    def report_json(self) -> str: ...

    @property
    def assembly(self) -> str: ...

    @property
    def origin(self) -> str: ...

    @property
    def functions(self) -> tuple[Function, ...]: ...


def compile(source: bytes, /, *options: bytes) -> Image: ...
