"""Runs generated code against the kernel's exact evaluation of the formula as it was written."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import tree as t
from ..derive.conventions import eigen_item
from ..kernel.refute import Example, Refuter
from ..tree.build import number, rational
from ..tree.unfold import Unfolder
from .docstrings import returns_position
from .interface import Interface, Parameter
from .symbols import is_member

_WANTED, _MOST = 4, 12
_TOLERANCE = 1e-8
_NUDGES = 12
_LOOPS = ("in_blocks", "sum_in_blocks")


class Mismatch(t.PrSymbolicError):
    """Generated code did not compute its formula, so it was not handed out."""


class _Eigenproblem(NamedTuple):
    matrices: tuple[t.Node, ...]
    stand_ins: tuple[t.Symbol, t.Symbol]


def verify(interface: Interface, namespace: dict[str, Any]) -> None:
    """`namespace` is that of a module which holds the function. Raises `Mismatch`, or `Unsupported` if nothing ran."""
    _Verification(interface, namespace).run()


class _Verification:
    def __init__(self, interface: Interface, namespace: dict[str, Any]) -> None:
        self.interface, self.export, self.namespace = interface, interface.export, namespace
        self.eigenproblems: dict[tuple[t.Node, ...], _Eigenproblem] = {}
        unfold = Unfolder(interface.sampling_givens)
        self.nodes = [self._without_eigenproblems(unfold(node)) for _, node in self.export.outputs]
        self.matrices = [matrix for problem in self.eigenproblems.values() for matrix in problem.matrices]
        positive = (t.Premise(t.Relation(">", each.stand_ins[0], t.ZERO)) for each in self.eigenproblems.values())
        self.givens = unfold.givens().plus(*positive)

    def _without_eigenproblems(self, node: t.Node) -> t.Node:
        """The kernel solves no eigenproblem, so free symbols stand in for a solution. `_solver` checks the real one."""
        node = node.map(self._without_eigenproblems)
        if not isinstance(node, t.Opaque) or (item := eigen_item(node)) is None:
            return node
        size, name = node.shape.rows, f"eigen {len(self.eigenproblems)}"
        symbols = t.Symbol(f"{name} values", (), t.Shape(size, t.ONE)), t.Symbol(name, (), t.Shape(size, size))
        return self.eigenproblems.setdefault(node.arguments, _Eigenproblem(node.arguments, symbols)).stand_ins[item]

    def _examples(self) -> Iterator[Example]:
        """Generic values first. If too few of them suit the formula, values that are made to lie in its domain."""
        stand_ins = [symbol for problem in self.eigenproblems.values() for symbol in problem.stand_ins]
        nodes = [*self.nodes, *self.matrices, *stand_ins, *map(_reader, self.interface.parameters)]
        with suppress(OverflowError):
            yield from Refuter(self.givens).examples(nodes, _MOST)
        axes = tuple(self.interface.axes)
        if domain := dict.fromkeys(given for node in self.nodes for given in _domain(node, axes, self.givens)):
            with suppress(OverflowError):
                yield from Refuter(self.givens.plus(*domain)).examples(nodes, _MOST)

    def run(self) -> None:
        agreed, refusal = 0, "no values were found at which it is defined"
        for example in self._examples():
            try:
                agreed += self._agrees(example)
            except ValueError as error:
                # The code may refuse a point that exact arithmetic can just handle, such as a singular matrix.
                refusal = f"it refused the values that were tried ({error})"
            if agreed == _WANTED:
                return
        if agreed < 2 and (self.interface.parameters or not agreed):
            raise t.Unsupported(f"the code for {self.export.name} could not be verified: {refusal}")

    def _agrees(self, example: Example) -> bool:
        """False where only rounding separates the two, as at a tie: there a nudge to the inputs makes them meet."""
        arguments = [self._argument(each, example) for each in self.interface.parameters]
        wanted = [self._wanted(k, example) for k in range(len(self.nodes))]
        found = self._results(arguments, example)
        if any(map(self._lacks_last_class, self.interface.parameters, arguments, repeat(example))):
            return all(_is_close(a, b[tuple(map(slice, a.shape))]).all() for a, b in zip(found, wanted, strict=True))
        if all(_is_close(a, b).all() for a, b in zip(found, wanted, strict=True)):
            return True
        met = [_is_close(a, b) for a, b in zip(found, wanted, strict=True)]
        for nudged in self._nudged(arguments):
            for own, a, before, b in zip(met, self._results(nudged, example), found, wanted, strict=True):
                own |= _is_close(a, b) | (a.shape == b.shape and np.abs(a - before) >= np.abs(before - b) / 2)
        if all(own.all() for own in met):
            return False
        shown = ", ".join(f"{p.name}={a.tolist()}" for p, a in zip(self.interface.parameters, arguments, strict=True))
        raise Mismatch(
            f"the code for {self.export.name} does not compute its formula: at {shown} it gives"
            f" {[a.tolist() for a in found]}, not {[b.tolist() for b in wanted]}"
        )

    def _lacks_last_class(self, parameter: Parameter, labels: NDArray[Any], example: Example) -> bool:
        """Then the labels alone do not tell how many classes the example has."""
        classes = parameter.classes
        if not isinstance(classes, t.Symbol) or any(classes in each.dimensions for each in self.interface.parameters):
            return False
        return classes.key in example.values and labels.max() + 1 < example.values[classes.key]

    def _nudged(self, arguments: list[NDArray[Any]]) -> Iterator[list[NDArray[Any]]]:
        random, premises = np.random.default_rng(0), self.interface.premises
        fixed = {key for each in premises if not isinstance(each.statement, t.Relation) for key in each.statement.free}
        movable = [each.kind == "real" and each.symbol.key not in fixed for each in self.interface.parameters]
        for _ in range(_NUDGES):
            yield [
                a * (1 + 1e-13 * moves * random.normal(size=a.shape))
                for a, moves in zip(arguments, movable, strict=True)
            ]

    def _argument(self, parameter: Parameter, example: Example) -> NDArray[Any]:
        symbol = parameter.symbol
        values = np.array(example.values[symbol.key], dtype=float)
        if is_member(symbol):
            others = [each.symbol for each in self.interface.parameters if each.symbol.key == symbol.key]
            for slot, index in enumerate(symbol.indices):
                values = values[_whole(index) - min(1, *(_whole(other.indices[slot]) for other in others))]
        # A plain set is given as 1 and 0 already.
        is_set = parameter.slots and not symbol.indices
        return np.asarray(values - (parameter.kind == "labels" and not is_set))

    def _wanted(self, k: int, example: Example) -> NDArray[Any]:
        written, value = self.export.outputs[k][1], np.array(example.results[k], dtype=float)
        order = [key for key in self.nodes[k].free if any(axis.key == key for axis in self.export.axes)]
        places = [order.index(axis.key) for axis in self.interface.axes_of(written)]
        return np.asarray(
            np.moveaxis(value, places, range(len(places))) - returns_position(written, self.export.givens)
        )

    def _results(self, arguments: list[NDArray[Any]], example: Example) -> list[NDArray[Any]]:
        real = {name: self.namespace[name] for name in self.namespace.keys() & {"eigenpairs", *_LOOPS}}
        for name, function in real.items():
            self.namespace[name] = partial(_row_by_row, function) if name in _LOOPS else self._solver(function, example)
        try:
            results = self.namespace[self.export.name](*arguments)
        finally:
            self.namespace.update(real)
        found = []
        for result, (_, node) in zip(results if len(self.nodes) > 1 else [results], self.export.outputs, strict=True):
            # The kernel's indices start at 1.
            starts = tuple(slice(1 - self.interface.axes[axis].first, None) for axis in self.interface.axes_of(node))
            found.append(np.asarray(np.asarray(result, dtype=float)[starts]))
        return found

    def _solver(self, solve: Callable[..., Any], example: Example) -> Callable[..., Any]:
        """Checks the matrices that the code poses and the defining equation, and then answers with the stand-ins."""
        exact = dict(zip(self.matrices, example.results[len(self.nodes) :], strict=False))

        def checked(matrix: NDArray[Any], metric: NDArray[Any] | None, problem: str) -> tuple[NDArray[Any], ...]:
            values, vectors = solve(matrix, metric, problem)
            mapped = vectors if metric is None else metric @ vectors
            solved = _is_close(matrix @ vectors, mapped * values).all() and (np.diff(values) <= 0).all()
            posed = [matrix] if metric is None else [matrix, metric]
            if solved and _is_close(vectors.T @ mapped, np.eye(len(values))).all():
                for matrices, stand_ins in self.eigenproblems.values():
                    pairs = zip(posed, matrices, strict=False)
                    if len(posed) == len(matrices) and all(_is_close(a, np.array(exact[b])).all() for a, b in pairs):
                        return tuple(np.array(example.values[symbol.key], dtype=float) for symbol in stand_ins)
            raise Mismatch(f"the code for {self.export.name} does not solve the eigenproblem of its formula")

        return checked


def _domain(node: t.Node, indices: tuple[t.Symbol, ...], givens: t.Givens) -> Iterator[t.Given]:
    """What the logarithms, the roots and the factorials of a formula ask of their operands."""
    match node:
        case t.Fold(_, index):
            indices += (index,)
        case t.Table(row, column):
            indices += (row, column)
        case t.Call("factorial" | "binom", operands):
            counts = (symbol for each in operands for symbol in each.free.values() if symbol not in indices)
            yield from (t.Declaration(symbol, "natural") for symbol in counts if givens.domain(symbol.key) == "real")
        case t.Call("log", (base,)) | t.Pow(base):
            power = rational(node.exponent) if isinstance(node, t.Pow) else None
            if base.free and (power is None or power.denominator != 1):
                every = tuple(index for index in indices if index.key in base.free)
                yield t.Premise(t.Relation(">" if base.is_scalar else "succ", base, t.ZERO), every)
    for child in node.children:
        yield from _domain(child, indices, givens)


def _row_by_row(loop: Callable[..., Any], function: Callable[..., Any], width: int, *arguments: Any) -> Any:
    """An example would fit in one block, which would leave the cutting untried."""
    return loop(function, width << 32, *arguments)


def _whole(index: t.Node) -> int:
    return int(index.value) if isinstance(index, t.Number) else 1


def _reader(parameter: Parameter) -> t.Node:
    """A node that uses the whole of an argument, so that an example holds all of it."""
    indices = tuple(t.Symbol(f"slot {k}") for k in range(len(parameter.slots)))
    node: t.Node = parameter.symbol.replace(indices=indices) if indices else parameter.symbol
    if parameter.is_classes:
        node = t.Indicator(
            t.Member(indices[0], parameter.symbol.replace(indices=(t.ONE,) * len(parameter.symbol.indices)))
        )
    for index, span in zip(indices, parameter.slots, strict=True):
        node = t.Fold("sum", index, number(span.first), span.last, node)
    return node


def _is_close(found: NDArray[Any], wanted: NDArray[Any]) -> NDArray[np.bool_]:
    if found.shape != wanted.shape:
        return np.array(False)
    scale = np.abs(wanted).max(initial=0)
    return np.asarray(np.abs(found - wanted) <= _TOLERANCE * np.abs(wanted) + 1e-10 * scale + 1e-11 * (wanted == 0))
