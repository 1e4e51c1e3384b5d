"""Derive, compile and check the algebra of pattern recognition, at any size.

Each name is imported on first use, so that checking a line never pays for SymPy.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

__version__ = "0.1.0"

__all__ = [
    "Derivation", "OverBudget", "PrSymbolicError", "ReadError", "ShapeError", "Unsupported", "Verdict", "check",
    "derivation", "derive", "gradient", "hessian", "latex_document", "markdown", "maximize", "minimize",
    "report_html", "to_numpy",
]  # fmt: skip

if TYPE_CHECKING:
    from .checking import check
    from .codegen import to_numpy
    from .derive.catalogue import derivation, derive
    from .derive.derivation import Derivation
    from .derive.optimise import gradient, hessian, maximize, minimize
    from .kernel.verdicts import Verdict
    from .notation import ReadError
    from .render.latex import latex_document
    from .render.markdown import markdown
    from .render.reports.html import report_html
    from .tree import OverBudget, PrSymbolicError, ShapeError, Unsupported
else:
    _HOMES = {
        ".checking": ("check",),
        ".codegen": ("to_numpy",),
        ".derive.catalogue": ("derivation",),
        ".derive.derivation": ("Derivation",),
        ".derive.optimise": ("gradient", "hessian", "maximize", "minimize"),
        ".kernel.verdicts": ("Verdict",),
        ".notation": ("ReadError",),
        ".render.latex": ("latex_document",),
        ".render.markdown": ("markdown",),
        ".render.reports.html": ("report_html",),
        ".tree": ("OverBudget", "PrSymbolicError", "ShapeError", "Unsupported"),
    }

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(home, __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__

    class _CallablePackage(ModuleType):
        """`derive` names both a function and a subpackage, so the subpackage answers the call."""

        def __call__(self, name):
            return import_module(".catalogue", self.__name__).derive(name)

    import_module(".derive", __name__).__class__ = _CallablePackage
