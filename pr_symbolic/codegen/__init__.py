"""Compiles formulas to NumPy, and runs the code against the formula before handing it out.

The compiler needs SymPy and NumPy, so it is imported only when something is compiled.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, cast

from ..tree import PrSymbolicError

if TYPE_CHECKING:
    from ..derive.derivation import Derivation
    from ..derive.records import Export

__all__ = ["Compiled", "function_source", "generate", "to_numpy"]


class Compiled(Protocol):
    """A generated function. `source` is a module that defines it and needs only NumPy."""

    source: str

    def __call__(self, *args: Any, **kwargs: Any) -> Any: ...


def to_numpy(what: Derivation | str, given: Iterable[str] = (), *, name: str | None = None) -> Compiled:
    """Compiles a LaTeX formula under the givens, or the results of a derivation.

    Of a derivation with several functions it compiles the one called `name`, or else the first.
    """
    from ..derive.derivation import Derivation
    from .formulas import read_export
    from .modules import standalone_function

    if isinstance(what, str):
        return cast(Compiled, standalone_function(read_export(what, given), ""))
    if not isinstance(what, Derivation):
        raise TypeError(f"to_numpy takes LaTeX or a whole derivation, not {type(what).__name__}")
    if given:
        raise PrSymbolicError("a derivation has its own givens, so it takes no others")
    what.require_passed()
    names = [export.name for export in what.exports]
    if not names or (name is not None and name not in names):
        has = f"no function called {name}: it has {', '.join(names)}" if names else "no result to compile"
        raise PrSymbolicError(f"this derivation has {has}")
    export = what.exports[names.index(name) if name else 0]
    return cast(Compiled, standalone_function(export, f"Derived in “{what.title}”."))


def function_source(export: Export) -> str:
    """The source of one verified function, without the imports."""
    from . import modules

    return modules.function_source(export)


def generate(folder: Path | str, check: bool = False, only: Collection[str] | None = None) -> list[Path]:
    """Brings `numeric/generated` up to date with the catalogue, and returns the files that were stale."""
    from . import package

    return package.generate(folder, check, only)
