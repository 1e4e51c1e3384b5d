"""The batch and the serial perceptron, around their generated updates."""

import numpy as np
from numpy.typing import ArrayLike

from .generated.perceptron_batch import perceptron_batch_step
from .generated.perceptron_serial import perceptron_step
from .primitives.checks import Array, Sizes

__all__ = ["augment", "perceptron_batch", "perceptron_serial"]

# So many samples are tested at once in the search for the next mistake.
LOOK_AHEAD = 256


def augment(X: ArrayLike, t: ArrayLike) -> Array:
    """The rows tₙ (1, xₙ), for t in {−1, 1}. Then a = (w_0, w) classifies a row y correctly where a @ y > 0."""
    sizes = Sizes()
    X, t = sizes.array("X", X, "N", "D"), sizes.array("t", t, "N", among=(-1, 1))
    return np.column_stack([t, X * t[:, None]])


def perceptron_batch(
    X: ArrayLike, t: ArrayLike, eta: float = 1.0, max_epochs: int = 10_000
) -> tuple[Array, float, int]:
    """A plane `w, w_0` with t (X @ w + w_0) > 0, and the number of updates that found it, starting from zero.

    Each update adds all the misclassified samples. If some are left after `max_epochs`, that is a ValueError.
    """
    Y, epochs = augment(X, t), Sizes().count("max_epochs", max_epochs)
    a = np.zeros(Y.shape[1])
    for updates in range(1, epochs + 1):
        a = perceptron_batch_step(Y, a, eta)
        if _clears(Y, a, 0).all():
            return a[1:], float(a[0]), updates
    raise _unseparated(epochs)


def perceptron_serial(
    X: ArrayLike, t: ArrayLike, eta: float = 1.0, b: float = 0.0, max_epochs: int = 1000
) -> tuple[Array, float, int]:
    """A plane `w, w_0` with t (X @ w + w_0) > b, and the number of updates that found it, starting from zero.

    It goes through the rows in order, and adds each that falls short. If some still do after `max_epochs` passes,
    that is a ValueError.
    """
    sizes = Sizes()
    Y, margin, epochs = augment(X, t), sizes.number("b", b, at_least=0), sizes.count("max_epochs", max_epochs)
    a, updates = np.zeros(Y.shape[1]), 0
    for _ in range(epochs):
        position = 0
        while position < len(Y):
            clear = _clears(Y[position : position + LOOK_AHEAD], a, margin)
            first = int(clear.argmin())
            if clear[first]:
                position += LOOK_AHEAD
            else:
                a, updates = perceptron_step(Y[position + first], a, eta), updates + 1
                position += first + 1
        if _clears(Y, a, margin).all():
            return a[1:], float(a[0]), updates
    raise _unseparated(epochs)


@np.errstate(all="ignore")
def _clears(Y: Array, a: Array, margin: float) -> Array:
    return np.asarray(Y @ a > margin)


def _unseparated(epochs: int) -> ValueError:
    return ValueError(
        f"X, t: the perceptron did not converge in {epochs} epochs. No plane separates the classes, or the gap is"
        " narrow for the size of X: then centre and scale its columns, or raise max_epochs"
    )
