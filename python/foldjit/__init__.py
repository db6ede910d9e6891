"""Compiles scalar C at run time, with its reductions vectorised for this processor.

    module = foldjit.compile(source, "--fp=fast")
    module.dot(a, b, len(a))
"""

import os
from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Final

from foldjit import _native
from foldjit._native import Address, CompileError, CType, Function

__all__ = [
    "NULL", "Address", "CType", "CompileError", "Function", "Module", "compile", "compile_file",
]
__version__: Final = _native.version

NULL: Final = Address(0)


class Module:
    """Loaded code. Its functions are its attributes, and are all in `functions`."""

    def __init__(self, image: _native.Image) -> None:
        self.__image = image
        self.__functions = {function.__name__: function for function in image.functions}
        for name, function in self.__functions.items():
            if not hasattr(self, name):
                setattr(self, name, function)

    @property
    def functions(self) -> Mapping[str, Function]:
        """By name, with those whose names a method or a keyword has taken."""
        return MappingProxyType(self.__functions)

    @property
    def origin(self) -> str:
        """Where the code came from: "compiler", or the cache in "memory" or on "disk"."""
        return self.__image.origin

    def explain(self, *, json: bool = False) -> str:
        """What `foldjit explain` prints: each reduction, the plans weighed and the choice."""
        return self.__image.report_json if json else self.__image.report

    def assembly(self) -> str:
        """The code, with a comment for each source line that it comes from."""
        return self.__image.assembly

    def __repr__(self) -> str:
        return f"<foldjit.Module of {', '.join(self.__functions) or 'no functions'}>"

    # To have one in fact would slow down the look-up of every function.
    if TYPE_CHECKING:
        def __getattr__(self, name: str) -> Function:
            ...


def compile(source: str | bytes, *options: str | os.PathLike[str]) -> Module:
    """Compiles and loads C or LLVM IR, with the options of the foldjit command, a word to each."""
    if not isinstance(source, (str, bytes)):
        raise TypeError(f"the source must be str or bytes, not {type(source).__name__}")
    text = source.encode() if isinstance(source, str) else source
    return Module(_native.compile(text, b"--callers", *map(os.fsencode, options)))


def compile_file(path: str | os.PathLike[str], *options: str | os.PathLike[str]) -> Module:
    """As `compile`. Messages and debuggers name the file, and it can include its neighbours."""
    with open(path, "rb") as file:
        return compile(file.read(), f"--name={os.fspath(path)}", *options)
