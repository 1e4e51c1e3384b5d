"""The bookkeeping of a histogram, around the generated heights of its bins."""

import numpy as np
from numpy.typing import ArrayLike

from .generated.histogram_density import bin_heights
from .primitives.checks import Array, Sizes, checked, require

__all__ = ["histogram_density"]

# Past this, neighbouring bins have the same number in float64.
MOST_BINS = 2.0**52


@checked
def histogram_density(x: ArrayLike, samples: ArrayLike, h: ArrayLike, origin: ArrayLike = 0.0) -> Array:
    """The histogram of the 1-D `samples`, as a density at each of the points `x`.

    The bins are [origin + m h, origin + (m + 1) h) for every integer m.
    """
    sizes = Sizes()
    x, samples = sizes.array("x", x, "M"), sizes.array("samples", samples, "N")
    width, start = sizes.number("h", h, above=0), sizes.number("origin", origin)
    held, asked = _bins(samples, start, width), _bins(x, start, width)
    first, last = held.min(), held.max()
    require(max(-first, last) < MOST_BINS, "h is too small for samples this far from the origin")
    if last - first <= len(samples):
        table = np.bincount((held - (first - 1)).astype(np.intp), minlength=int(last - first) + 3)
        counts = table[(np.clip(asked, first - 1, last + 1) - (first - 1)).astype(np.intp)]
    else:
        held.sort()
        counts = held.searchsorted(asked, "right") - held.searchsorted(asked, "left")
    return bin_heights(counts, len(samples), width)


def _bins(points: Array, start: float, width: float) -> Array:
    """The quotient may round across an edge, so each point is held against the edges themselves."""
    bins: Array = np.floor((points - start) / width)
    bins -= points < start + bins * width
    bins += points >= start + (bins + 1) * width
    return bins
