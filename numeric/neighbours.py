"""The nearest-neighbour classifier."""

from numpy.typing import ArrayLike

from .generated.nearest_neighbour import nearest_sample
from .primitives.checks import Array, Sizes

__all__ = ["nearest_neighbour_predict"]


def nearest_neighbour_predict(X: ArrayLike, samples: ArrayLike, labels: ArrayLike) -> Array:
    """For each row of X, the label of the nearest row of `samples`. Of several that tie, the first counts."""
    sizes = Sizes()
    samples = sizes.array("samples", samples, "N", "p", scan=False)
    return sizes.labels("labels", labels, "N", classes="K").take(nearest_sample(X, samples))
