"""The arithmetic of one step towards a set of constraints."""

from __future__ import annotations

from typing import NamedTuple

from flint import arb, arb_mat, fmpq, fmpq_poly

from .outcomes import Meter, Quantity
from .scalars import HALF, is_exact, is_nonzero, nearby, power, reciprocal, sign

ARRIVED = 1e-11


class Row(NamedTuple):
    """`value` has to be zero if `kind` is "=", not negative if it is ">=", and positive if it is ">" or "domain"."""

    kind: str
    value: Quantity
    slopes: dict[int, Quantity]


class Violation(NamedTuple):
    """How far to move, and along which unit vector."""

    gap: float
    direction: dict[int, float]


def violations(rows: list[Row], inside: float) -> list[Violation] | None:
    """The rows that are not met, or None if one cannot be moved. A strict inequality aims `inside` its region."""
    found = []
    for kind, value, slopes in rows:
        if (kind != "=" and value > 0) or (kind == ">=" and value == 0):
            continue
        moving = {k: arb(slope).mid() for k, slope in slopes.items() if is_nonzero(slope)}
        if not moving:
            if is_nonzero(value) or kind in (">", "domain"):
                return None
            continue
        length = sum((slope * slope for slope in moving.values()), arb(0)).sqrt()
        gap = max(-1e30, min(1e30, float(-arb(value).mid() / length)))
        if kind == ">=" and gap < ARRIVED:
            continue
        if kind != "=":
            gap += min(gap, 1.0) / 2 + (0.0 if kind == ">=" else inside + 1e-9)
        found.append(Violation(gap, {k: float(slope / length) for k, slope in moving.items()}))
    return found


def least_norm(system: list[Violation], count: int) -> list[float]:
    """The shortest step that would mend every violation, if they were linear."""
    if len(system) == 1:
        gap, direction = system[0]
        return [gap * direction.get(k, 0.0) for k in range(count)]
    jacobian = arb_mat([[direction.get(k, 0.0) for k in range(count)] for _, direction in system])
    gaps = arb_mat([[gap] for gap, _ in system])
    normal = jacobian * jacobian.transpose()
    # The damping keeps dependent rows harmless, and fades as the root nears.
    damping = 1e-14 + 1e-3 * min(1.0, max(abs(gap) for gap, _ in system)) ** 2
    for k in range(len(system)):
        normal[k, k] += damping
    return [float(x) for x in (jacobian.transpose() * normal.solve(gaps, algorithm="approx")).entries()]


def newton_step(rows: list[Row], threshold: float, meter: Meter) -> dict[int, Quantity]:
    """Moves only the first unknowns that can serve. A row that shrinks below `threshold` depends on the others."""
    reduced: list[tuple[int, Quantity, dict[int, Quantity]]] = []
    for _, value, original in rows:
        slopes = dict(original)
        for column, pivot_value, pivot_slopes in reduced:
            if not (factor := slopes.pop(column, 0)) == 0:  # noqa: SIM201  (a ball around zero is neither = nor ≠)
                meter.spend(1 + len(pivot_slopes) // 2)
                value = value - factor * pivot_value
                for k, x in pivot_slopes.items():
                    slopes[k] = slopes.get(k, 0) - factor * x
        usable = [k for k, x in slopes.items() if is_nonzero(x)]
        if usable and threshold:
            largest = max(abs(arb(slopes[k])).mid() for k in usable)
            dependent = largest < threshold * max(abs(arb(x)).mid() for x in original.values())
            usable = [] if dependent else [k for k in usable if abs(arb(slopes[k])) * 8 > largest]
        if usable:
            column = min(usable)
            factor = reciprocal(slopes.pop(column))
            reduced.append((column, value * factor, {k: x * factor for k, x in slopes.items()}))
    step: dict[int, Quantity] = {}
    for column, value, slopes in reversed(reduced):
        step[column] = -value - sum((x * step[k] for k, x in slopes.items() if k in step), fmpq(0))
    return step


def real_roots(coefficients: list[Quantity]) -> list[Quantity] | None:
    """Of a polynomial, lowest power first. None if it is constant, or inexact and above the second degree."""
    if all(map(is_exact, coefficients)):
        polynomial = fmpq_poly(coefficients)
        roots: list[Quantity] = []
        for factor, _ in polynomial.factor()[1]:
            found: list[Quantity] = factor.complex_roots() if factor.degree() > 1 else []
            roots += [root.real for root, _ in found if root.imag.is_zero()] if found else [-factor[0] / factor[1]]
        return roots if polynomial.degree() > 0 else None
    if len(coefficients) > 3 or not is_nonzero(coefficients[-1]):
        return None
    if len(coefficients) == 2:
        roots = [-coefficients[0] * reciprocal(coefficients[1])]
    else:
        c, b, a = coefficients
        discriminant = b * b - 4 * a * c
        sides = (1, -1) if sign(discriminant) >= 0 else ()
        roots = [(side * power(discriminant, HALF) - b) * reciprocal(2 * a) for side in sides]
    return [simple if not is_nonzero(root - (simple := nearby(root, 10**5))) else root for root in roots]
