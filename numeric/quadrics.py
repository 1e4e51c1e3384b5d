"""Names the shape of the MICD boundary."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .generated.micd_boundary import micd_quadric
from .primitives.checks import require
from .primitives.linear import eigenpairs

__all__ = ["micd_shape"]

Shape = Literal["hyperplane", "sphere", "ellipsoid", "point", "hyperboloid", "cone", "paraboloid", "cylinder"]

# Two numbers that differ by less than this share of their size count as equal.
TOLERANCE = 1e-9


def micd_shape(mu_1: ArrayLike, mu_2: ArrayLike, Sigma_1: ArrayLike, Sigma_2: ArrayLike) -> Shape:
    """The kind of quadric that lies between two classes.

    A "cylinder" is any but a hyperplane that stays the same along some direction, such as two parallel lines.
    """
    curvature = micd_quadric(mu_1, mu_2, Sigma_1, Sigma_2)[0]
    # With the origin at mu_1, and axes that make Sigma_1 the identity and Sigma_2 diagonal, no unit or offset matters.
    variances, axes = eigenpairs(np.asarray(Sigma_2, float), np.asarray(Sigma_1, float), "Sigma_1 is singular")
    gap = (np.asarray(mu_2, float) - np.asarray(mu_1, float)) @ axes
    A, b, c = micd_quadric(np.zeros_like(gap), gap, np.eye(len(gap)), np.diag(variances))
    flat = np.abs(A.diagonal()) < TOLERANCE
    if flat.all():
        require(gap.any(), "mu_1, mu_2, Sigma_1, Sigma_2: the classes are the same, so they tie everywhere")
        return "hyperplane"
    if flat.any():
        rises = np.abs(gap[flat]).max() > TOLERANCE * np.abs(gap).max()
        return "paraboloid" if rises and flat.sum() == 1 else "cylinder"
    if A.diagonal().min() < 0 < A.diagonal().max():
        depths = b**2 / (4 * A.diagonal())
        return "cone" if abs(depths.sum() - c) <= TOLERANCE * np.abs(depths).sum() else "hyperboloid"
    if not gap.any():
        return "point"
    uneven = np.abs(curvature - curvature[0, 0] * np.eye(len(gap))).max()
    return "sphere" if uneven <= TOLERANCE * abs(curvature[0, 0]) else "ellipsoid"
