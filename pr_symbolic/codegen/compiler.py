"""The way from an export to the source of a function: rewrite, lower, plan, emit and print."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from .. import tree as t
from ..derive.records import Export
from . import arguments, ir
from .docstrings import docstring, returns_position
from .emitting import Code, Emitter, Unit, word
from .finiteness import noticed
from .formulas import with_arguments
from .interface import Interface
from .ir import Axis, Value
from .lowering import Lowering
from .names import is_free_name, python_name, unused_name
from .places import Place
from .planning import Planner
from .printing import LINE, Body, operator_of
from .rewrites import Rewriter
from .signs import Signs
from .spelling import spelt_out
from .symbols import is_member, standalone


class Compilation:
    """`written` is the interface of the formula as it was given, and `source` has not been verified yet."""

    def __init__(self, export: Export, origin: str = "") -> None:
        export, self._ignored = with_arguments(export)
        families = [symbol if is_member(symbol) else symbol.key for _, symbol in standalone(export).arguments]
        if len(set(families)) < len(families):
            raise t.Unsupported(f"two arguments of {export.name} are the same symbol, or the same family")
        names = [name for name, _ in export.arguments]
        for name in (export.name, *names):
            if not is_free_name(name) or names.count(name) > 1:
                raise t.Unsupported(f"generated code cannot use the name {name!r} here")
        for _, node in export.outputs:
            _ = node.shape
        self.written = Interface(standalone(export))
        self._origin, self._sizes = origin, arguments.size_names(self.written)
        self._unit = Unit(export.name)

    @cached_property
    def _lowering(self) -> tuple[Lowering, list[t.Node]]:
        export = spelt_out(self.written.export)
        interface = self.written.with_formulas(export)
        signs = Signs(interface)
        rewrite = Rewriter(signs, interface.sampling_givens)
        outputs = [rewrite(node) for _, node in export.outputs]
        definitions: dict[t.Key, t.Definition] = {}
        waiting = list(outputs)
        for node in waiting:
            for key in node.free:
                if (definition := export.givens.definitions.get(key)) and key not in definitions:
                    waiting.append(rewrite(definition.body, definition.symbol.indices))
                    definitions[key] = replace(definition, body=waiting[-1])
        return Lowering(interface, signs, definitions, self._sizes), outputs

    @cached_property
    def _results(self) -> list[tuple[Value, tuple[Axis, ...], bool]]:
        """Each output, its axes, and whether it is a position."""
        (lowering, nodes), export = self._lowering, self.written.export
        for (symbol, _), node in zip(export.outputs, nodes, strict=True):
            if not isinstance(node, t.Symbol | t.Number):
                lowering.names.setdefault(node, python_name(symbol))
        results = []
        for (symbol, written), node in zip(export.outputs, nodes, strict=True):
            value, own = lowering.whole(node, Place(lowering.free))
            axes = tuple(lowering.free[index].made[0] for index in self.written.axes_of(written)) + own
            position = returns_position(written, export.givens)
            value = ir.shifted(value, -1) if position else value
            results.append((ir.spread(value, axes).named(python_name(symbol)), axes, position))
        return results

    @cached_property
    def entrywise(self) -> bool:
        """A formula of scalars alone is applied to arrays entry by entry."""
        shaped = (t.Fold, t.Matrix, t.Table, t.Identity, t.Ones)
        parts = (part for formula in self.written.formulas for part in formula.walk())
        plain = not any(each.dimensions for each in self.written.parameters) and not self.written.axes
        return plain and not any(isinstance(part, shaped) for part in parts)

    @cached_property
    def source(self) -> str:
        planner, emitter, interface = Planner(), Emitter(self._unit), self.written
        results = [emitter.aligned(planner.plan(value), axes, len(axes)) for value, axes, _ in self._results]
        for (value, _, _), code in zip(self._results, results, strict=True):
            self._unit.hints.pop(emitter.emit(planner.plan(value)).code, None)
            self._unit.hints[code] = value.name
        limits = arguments.limits(self._lowering[0])
        checks = [emitter.emit(planner.plan(check)).code for check in arguments.checks(self._lowering[0], limits)]
        taken = {
            *(each.name for each in interface.parameters),
            *self._sizes.values(),
            *self._ignored,
        }
        statements, names = Body(self._unit, taken).lines(checks, results)
        types, returned = zip(*map(self._returned, self._results, results, names), strict=True)
        used = {symbol.name for code in (*checks, *results) for symbol in code.free_symbols}
        body = [
            *docstring(interface, self._sizes, self._ignored, limits, self._origin),
            *arguments.reading(interface, self._sizes, self.entrywise, noticed(results), used, limits.values()),
            *statements,
            *(_listed("return ", returned, "", LINE - 4) if len(returned) > 1 else [f"return {returned[0]}"]),
        ]
        annotation = types[0] if len(types) == 1 else f"tuple[{', '.join(types)}]"
        parameters = [f"{each.name}: ArrayLike" for each in interface.parameters]
        parameters += [f"{name}: ArrayLike | None = None" for name in self._ignored]
        main = _function(interface.export.name, parameters, annotation, body)
        return "\n\n\n".join([f"@checked\n{main}", *self._blocks()])

    def _returned(self, result: tuple[Value, tuple[Axis, ...], bool], code: Code, name: str) -> tuple[str, str]:
        _, axes, position = result
        if self.entrywise:
            return "Numbers", f"sizes.spread({name})"
        if not axes:
            return ("int", f"int({name})") if position else ("float", f"float({name})")
        while operator_of(code) in ("suffix", "np.transpose", "np.einsum", "nonzero") and len(code.args) == 2:
            code = code.args[operator_of(code) == "np.einsum"]
        # A view of an argument is copied, so that changing the result cannot change the input.
        return "Array", f"np.{'asarray' if code.args else 'array'}({name}, {'int' if position else 'float'})"

    def _blocks(self) -> Iterator[str]:
        for (parameters, code), function in self._unit.blocks.items():
            names: list[str] = []
            for parameter in parameters:
                names.append(unused_name(re.sub(r"^_\d+_", "", parameter.name), names))
            code = code.xreplace(dict(zip(parameters, map(word, names), strict=True)))
            statements, (result,) = Body(self._unit, names).lines([], [code])
            body = [*statements, f"return np.asarray({result})"]
            yield _function(function.name, [f"{name}: Numbers" for name in names], "Array", body)


def _function(name: str, parameters: list[str], annotation: str, body: list[str]) -> str:
    head = f"def {name}({', '.join(parameters)}) -> {annotation}:"
    lines = (
        [head]
        if len(head) <= LINE
        else [f"def {name}(", *(f"    {each}," for each in parameters), f") -> {annotation}:"]
    )
    return "\n".join([*lines, *(f"    {line}".rstrip() for line in body)])


def _listed(head: str, items: tuple[str, ...], tail: str, width: int) -> list[str]:
    line = f"{head}{', '.join(items)}{tail}"
    return [line] if len(line) <= width else [f"{head}(", *(f"    {item}," for item in items), f"){tail}"]
