"""Derive the user's own problem: a gradient, a Hessian, a minimum or a maximum."""

from __future__ import annotations

from collections.abc import Iterable

from ..derivation import Derivation
from .derivatives import derivatives
from .optimum import optimum
from .reading import read_problem

__all__ = ["gradient", "hessian", "maximize", "minimize"]

Texts = str | Iterable[str]


def minimize(objective: str, wrt: Texts, given: Texts = (), subject_to: Texts = ()) -> Derivation:
    """Sets the gradient to zero, solves for the unknowns `wrt`, and says whether that is the minimum.

    The results are in the order of `wrt`. A point that is shown not to be a minimum is not among them.
    """
    return optimum(read_problem(objective, _listed(wrt), _listed(given), _listed(subject_to)), 1)


def maximize(objective: str, wrt: Texts, given: Texts = (), subject_to: Texts = ()) -> Derivation:
    """Like `minimize`. A likelihood that is a product is replaced by its logarithm."""
    return optimum(read_problem(objective, _listed(wrt), _listed(given), _listed(subject_to)), -1)


def gradient(expression: str, wrt: Texts, given: Texts = ()) -> Derivation:
    """The derivative of a scalar, which has the shape of the variable, or the Jacobian of a column."""
    return derivatives(read_problem(expression, _listed(wrt), _listed(given), []), 1)


def hessian(expression: str, wrt: Texts, given: Texts = ()) -> Derivation:
    """The second derivative of a scalar, by a scalar or a column."""
    return derivatives(read_problem(expression, _listed(wrt), _listed(given), []), 2)


def _listed(texts: Texts) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)
