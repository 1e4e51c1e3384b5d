"""Work on a few rows at a time, so that what is made on the way stays in the cache."""

from collections.abc import Callable, Iterator

import numpy as np

from .checks import Array, Numbers

BLOCK_ENTRIES = 1 << 15


def row_blocks(rows: int, width: int, least: int = 1) -> Iterator[slice]:
    step = max(BLOCK_ENTRIES // max(width, 1), least)
    return (slice(start, start + step) for start in range(0, rows, step))


def blocks_of(X: Array, least: int = 1) -> Iterator[slice]:
    return row_blocks(len(X), X.shape[1], least)


def in_blocks(function: Callable[..., Numbers], width: int, cut: int, *arguments: Numbers) -> Array:
    """`function(*arguments)`, with the first `cut` of them cut into blocks of rows. A row makes `width` entries."""
    blocks = row_blocks(len(arguments[0]), width // 2)
    return np.concatenate([function(*(each[rows] for each in arguments[:cut]), *arguments[cut:]) for rows in blocks])


def sum_in_blocks(function: Callable[..., Numbers], width: int, cut: int, *arguments: Numbers) -> Numbers:
    """As `in_blocks`, for a function that sums over the rows."""
    blocks = row_blocks(len(arguments[0]), width // 2)
    return sum(function(*(each[rows] for each in arguments[:cut]), *arguments[cut:]) for rows in blocks)
