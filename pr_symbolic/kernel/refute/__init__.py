"""The numeric half of the kernel: it looks for values that satisfy the givens and break a claim."""

from .examples import Example
from .outcomes import Meter
from .points import Point
from .refuter import Refuter
from .search import Finding

__all__ = ["Example", "Finding", "Meter", "Point", "Refuter"]
