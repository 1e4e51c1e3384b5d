"""The ways in which evaluation ends without a value, and the meter that bounds its work."""

from typing import Any, TypeAlias

from ...tree import OverBudget

Quantity: TypeAlias = Any
"""An int, an `fmpq` or an `arb`; a `Dual` or a `Polynomial` over those; or a `Grid` of any of them."""

WORKING, PRECISE, FINEST = 160, 1024, 3072
"""Bits of precision: for a first look, for premises, and for what a first look leaves open."""


class NoValue(Exception):
    """There is no value to be had at this point, though there may be one at the next."""


class Undefined(NoValue):
    """Certainly outside the domain. `margin`, if there is one, has to be positive inside it."""

    def __init__(self, margin: Quantity = None) -> None:
        self.margin = margin


class Unknown(NoValue):
    """A ball is too wide to tell, or a numerical method did not settle."""


class Tie(Unknown):
    """Two sides that have to differ agree to every digit worked out."""


class Rejected(NoValue):
    """The point cannot satisfy the givens."""


class Meter:
    """Counts work in units of about one arithmetic operation."""

    __slots__ = ("left", "limit")

    def __init__(self, limit: int) -> None:
        self.left = self.limit = limit

    @property
    def used(self) -> int:
        return self.limit - max(self.left, 0)

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise OverBudget("evaluating this takes more work than one line is allowed")
