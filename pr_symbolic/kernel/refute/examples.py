"""Generic values at comfortable sizes, against which generated code is run."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from flint import ctx

from ... import tree as t
from ...tree import Key, Node, OverBudget
from .evaluator import Evaluator, Scope
from .features import parts, symbols
from .grids import Grid
from .instances import free_indices
from .outcomes import WORKING, Meter, NoValue, Quantity
from .points import Point
from .pool import Pool
from .scalars import fraction, is_exact
from .variants import Cell, Stream, Variant

_TRIES, _WORK = 40, 2_000_000
_SAMPLE_COUNTS = "NnmMT"  # the letters that count samples, likeliest first


class Example(NamedTuple):
    """`values` holds nested lists of `Fraction`: a family's axes first, then a matrix's rows. Vectors are flat.

    Classes are a list of labels from 1, and a plain set a list of 1 and 0. `results` are floats in the same layout,
    with an axis for each free index of the node, in written order.
    """

    values: dict[Key, Any]
    results: tuple[Any, ...]


def examples(pool: Pool, nodes: tuple[Node, ...]) -> Iterator[Example]:
    conditions = pool.plan.relevant(*nodes)
    sizes = _sizes(pool, [*nodes, *(condition.statement for condition in conditions)])
    failures = 0
    for seed in range(_TRIES):
        # Small sizes differ, and the counts of samples exceed them all. If that fails, the roles may be the other way.
        order = sizes if failures < 2 or seed % 2 else Stream(seed).shuffled(sizes)
        counts = [key for key in order if key[0][0] == order[0][0][0]]
        small = [key for key in order if key not in counts]
        pins: dict[Cell, int] = {(key, ()): 2 + (k + seed) % max(len(small), 2) for k, key in enumerate(small)}
        largest = max(pins.values(), default=2)
        pins |= {(key, ()): 2 * largest + 1 + (k + seed) % 3 for k, key in enumerate(counts)}
        palette = "mixed" if not failures else ("positive", "mixed", "fraction")[seed % 3]
        meter = Meter(_WORK)
        try:
            found = pool.point(
                Variant(300 + seed, palette, (4, 3, 5), pins=tuple(pins.items())), conditions, nodes, (), meter
            )
            if found is None:
                raise NoValue
            point = found.changed({})
            with ctx.workprec(WORKING):
                results = tuple(_result(point, node, meter) for node in nodes)
                for key, symbol in symbols(*nodes).items():
                    if pool.plan.is_size(key) and not symbol.indices:
                        point.read(symbol, (), meter)
                example = Example(_values(point, meter), results)
        except (NoValue, OverBudget):
            failures += 1
            continue
        yield example


def _sizes(pool: Pool, nodes: list[Node]) -> list[Key]:
    """The likeliest count of samples first."""
    uppers = {key for part in parts(*nodes) if isinstance(part, t.Fold) for key in part.upper.free}
    keys = [key for key in symbols(*nodes) if pool.plan.is_size(key) and not key[1]]
    lengths = {key for s in symbols(*nodes).values() if s.indices for size in s.declared for key in size.free}
    return sorted(keys, key=lambda k: (k in lengths, (_SAMPLE_COUNTS + k[0][0]).index(k[0][0]), k not in uppers, k))


def _fraction(x: Quantity) -> Fraction:
    return fraction(x) if is_exact(x) else Fraction(float(x))


def _nested(value: Quantity, shape: t.Shape, convert: Any) -> Any:
    if type(value) is not Grid:
        return convert(value)
    return list(map(convert, value.entries)) if shape.is_vector else [list(map(convert, row)) for row in value.rows]


def _result(point: Point, node: Node, meter: Meter) -> Any:
    free = list(free_indices(point, (node,), (), meter).items())
    evaluator = Evaluator(point, meter)

    def along(scope: Scope) -> Any:
        if len(scope) == len(free):
            evaluator.scope = scope
            return _nested(evaluator.value(node), node.shape, float)
        key, values = free[len(scope)]
        return [along({**scope, key: index}) for index in range(1, values[-1] + 1)]

    return along({})


def _values(point: Point, meter: Meter) -> dict[Key, Any]:
    """Each family from its first member that was read, or member 1, to its last."""
    read: dict[Key, list[tuple[int, ...]]] = {}
    for key, indices in point.cells:
        read.setdefault(key, []).append(indices)

    def member(key: Key, indices: tuple[int, ...]) -> Any:
        symbol = point.symbols[key]
        if len(indices) < key[1]:
            used = [own[len(indices)] for own in read[key]]
            return [member(key, (*indices, k)) for k in range(min(1, *used), max(used) + 1)]
        return _nested(point.read(symbol, indices, meter), symbol.declared, _fraction)

    values = {key: member(key, ()) for key in read}
    for key, last in dict(sorted(point.labels)).items():
        labels = (point.label(point.symbols[key], element, meter) for element in range(1, last + 1))
        values[key] = [Fraction(label if key[1] else label == 1) for label in labels]
    return values
