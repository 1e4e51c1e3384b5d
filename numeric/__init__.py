"""The closed forms and algorithms of pattern recognition, in NumPy alone.

Samples are rows, and classes are 0 to K−1. Each function's module is loaded when the function is first asked for.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .generated import *  # noqa: F403
else:
    from .generated import MODULES

    __all__ = list(MODULES)

    def __getattr__(name):
        if name not in MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        function = globals()[name] = getattr(import_module(MODULES[name], __name__), name)
        return function

    def __dir__():
        return __all__
