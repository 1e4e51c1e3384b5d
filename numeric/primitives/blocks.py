"""Work on a few rows at a time, so that what is made on the way stays in the cache."""

from collections.abc import Callable, Iterator

import numpy as np

from .checks import Array, Numbers

# Not a power of two, whose strides would all land on the same few cache lines.
BLOCK_ENTRIES = 100_000
# OpenBLAS keeps a product of up to this many multiplications on one thread.
SERIAL_PRODUCT = 420_000


def row_blocks(rows: int, width: int, least: int = 1) -> Iterator[slice]:
    step = max(BLOCK_ENTRIES // max(width, 1), least)
    return (slice(start, start + step) for start in range(0, rows, step))


def blocks_of(X: Array, least: int = 1) -> Iterator[slice]:
    return row_blocks(len(X), X.shape[1], least)


def shifted_blocks(X: Array, shift: Numbers, least: int = 1) -> Iterator[tuple[slice, Array]]:
    """Each block of rows, less the shift. Its memory is used again for the next, so read it at once."""
    blocks = list(blocks_of(X, least))
    if len(blocks) < 4 or not np.count_nonzero(shift):
        yield from ((block, X[block] - shift if np.count_nonzero(shift) else X[block]) for block in blocks)
        return
    # A shift laid out like the block is subtracted in one long loop, and not in one short loop for each row.
    shifts, buffer = np.full_like(X[blocks[0]], shift), np.empty_like(X[blocks[0]])
    for block in blocks:
        rows = X[block]
        yield block, np.subtract(rows, shifts[: len(rows)], out=buffer[: len(rows)])


def thin_product(A: Array, B: Array, out: Array | None = None) -> Array:
    """A @ B for a small A, in tiles of B. Threads gain nothing on one block, and stall if a core is busy."""
    (rows, inner), columns = A.shape, B.shape[1]
    out = np.empty((rows, columns)) if out is None else out
    step = SERIAL_PRODUCT // A.size
    tiled = columns // step * step if 32 <= step < columns else 0
    if tiled:
        tiles = B[:, :tiled].reshape(inner, -1, step).swapaxes(0, 1)
        np.matmul(A, tiles, out=out[:, :tiled].reshape(rows, -1, step).swapaxes(0, 1))
    np.matmul(A, B[:, tiled:], out=out[:, tiled:])
    return out


def self_product(Z: Array) -> Array:
    """ZᵀZ, in tiles for the same reason, unless they would be so short as to slow it."""
    rows, width = Z.shape
    step = SERIAL_PRODUCT // (width * (width + 1))
    if not 256 <= step < rows:
        return np.asarray(Z.T @ Z)
    tiles, rest = Z[: rows // step * step].reshape(-1, step, width), Z[rows // step * step :]
    return np.asarray((tiles.mT @ tiles).sum(axis=0) + rest.T @ rest)


def in_blocks(function: Callable[..., Numbers], width: int, cut: int, *arguments: Numbers) -> Array:
    """`function(*arguments)`, with the first `cut` of them cut into blocks of rows. A row makes `width` entries."""
    blocks = row_blocks(len(arguments[0]), 2 * width)
    return np.concatenate([function(*(each[rows] for each in arguments[:cut]), *arguments[cut:]) for rows in blocks])


def sum_in_blocks(function: Callable[..., Numbers], width: int, cut: int, *arguments: Numbers) -> Numbers:
    """As `in_blocks`, for a function that sums over the rows."""
    blocks = row_blocks(len(arguments[0]), 2 * width)
    return sum(function(*(each[rows] for each in arguments[:cut]), *arguments[cut:]) for rows in blocks)
