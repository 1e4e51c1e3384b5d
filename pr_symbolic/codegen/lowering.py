"""From the written tree to array expressions. Every index, row and column becomes a named axis."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from .. import tree as t
from ..derive.conventions import eigen_item, rank_of
from ..notation.text import to_text
from ..tree.build import rational
from . import ir
from .interface import Interface, Parameter
from .ir import Axis, Value
from .messages import Messages
from .names import python_name
from .places import Place
from .scalars import Scalars
from .signs import Signs
from .spans import Span, offset, plus

_CONSTANTS = {"pi": "np.pi", "e": "np.e", "infinity": "np.inf"}
_COMPARISONS = {"=": "==", "!=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_NEUTRAL = {"prod": "1", "max": "-np.inf", "min": "np.inf"}


class Lowering:
    def __init__(
        self,
        interface: Interface,
        signs: Signs,
        definitions: Mapping[t.Key, t.Definition],
        sizes: Mapping[t.Symbol, str],
    ) -> None:
        self.interface, self.signs, self.definitions, self.sizes = interface, signs, definitions, sizes
        self.messages = Messages(interface)
        self.names: dict[t.Node, str] = {}
        self.free: dict[t.Symbol, Value] = {}
        for index, span in interface.axes.items():
            self.free[index] = self.counting(span)

    def axis(self, size: t.Node) -> Axis:
        size = plus(size, 0)
        extent = int(size.value) if isinstance(size, t.Number) else size
        return Axis(self.lower(size, Place({})), extent, self.interface.guess(size))

    def counting(self, span: Span) -> Value:
        return ir.counting(self.axis(span.size), span.first)

    def whole(self, node: t.Node, place: Place) -> tuple[Value, tuple[Axis, ...]]:
        """The value, and new axes for those of its rows and columns that are more than one."""
        row, column = (None if size == t.ONE else self.axis(size) for size in node.shape)
        return self.lower(node, place.at(row, column)), tuple(axis for axis in (row, column) if axis)

    def lower(self, node: t.Node, place: Place) -> Value:
        value = self._lower(node, place.at() if node.is_scalar else place)
        return value.named(self.names[node]) if node in self.names else value

    def _scalars(self, place: Place) -> Scalars:
        return Scalars(lambda node: self.lower(node, place), place.masked, self.signs, self.messages)

    def _lower(self, node: t.Node, place: Place) -> Value:
        match node:
            case t.Number(value):
                return ir.constant(value)
            case t.Constant(name) if name in _CONSTANTS:
                return ir.literal(_CONSTANTS[name])
            case t.Symbol():
                return self._symbol(node, place)
            case t.Entry(base, indices):
                spans = [Span(1, size) for size in base.shape if size != t.ONE]
                return self._picked(node, indices, spans, place, lambda *axes: self._oriented(base, axes, place))
            case t.Add(terms) if len(terms) > ir.LONGEST_RUN:
                halves = t.Add(terms[: len(terms) // 2]), t.Add(terms[len(terms) // 2 :])
                return ir.apply("+", *(self.lower(half, place) for half in halves))
            case t.Add((first, *others)):
                return reduce(lambda total, term: self._added(total, term, place), others, self.lower(first, place))
            case t.Neg(operand):
                return ir.negative(self.lower(operand, place))
            case t.Mul(factors):
                runs, chain = t.group_factors(node) if t.ZERO not in factors else ([(t.ZERO,)], ())
                return ir.product(self._chain(run, place) for run in [*runs, chain] if run)
            case t.Div(top, bottom):
                return ir.product([self.lower(top, place), self._scalars(place).reciprocal(bottom)])
            case t.Pow(t.Call("norm", (operand,)), t.TWO):
                return self._sum_of_squares(operand, place)
            case t.Pow(base):
                return self._scalars(place).power(node) if base.is_scalar else self._matrix_power(node, place)
            case t.Transpose(operand):
                return self.lower(operand, place.at(place.column, place.row))
            case t.Call():
                return self._call(node, place)
            case t.Identity():
                return _delta(place.row, place.column)
            case t.Ones():
                return ir.constant(1)
            case t.Matrix(entries):
                values = (self.lower(entry, place) for entry in entries)
                made = tuple(axis for axis in (place.row, place.column) if axis)
                sizes = ir.literal(str(tuple(int(size.value) for size in node.shape if isinstance(size, t.Number))))
                shape = sizes if len(made) == 2 else ir.literal(f"({len(entries)},)")
                return ir.routine("from_entries", shape, *values, made=made) if made else next(values)
            case t.Table(row, column, _, body):
                for index, axis in ((row, place.row), (column, place.column)):
                    place = place.binding(index, ir.counting(axis, 1) if axis else ir.constant(1))
                return self.lower(body, place)
            case t.Cases():
                return self._cases(node, place)
            case t.Indicator(condition):
                return ir.apply("indicator", self.condition(condition, place))
            case t.Fold():
                return self._fold(node, place)
            case t.Opaque(_, (matrix, *metric)) if (item := eigen_item(node)) is not None:
                second = self.whole(metric[0], place) if metric else ir.literal("None")
                complaint = "is singular, or is not symmetric positive definite" if metric else "is not symmetric"
                problem = ir.text(self.messages.about(node.arguments[-1], "a matrix", complaint))
                made = tuple(axis for axis in (place.row, place.column) if axis)
                return ir.routine("eigenpairs", self.whole(matrix, place), second, problem, made=made, item=item)
        raise t.Unsupported(f"there is no NumPy code for {to_text(node)}")

    def _added(self, total: Value, term: t.Node, place: Place) -> Value:
        if total.op in ("counting", "shifted") and (step := rational(term)) is not None and step.denominator == 1:
            return ir.shifted(total, int(step))
        if not isinstance(term, t.Neg):
            return ir.apply("+", total, self.lower(term, place))
        if total.op == "np.exp" and term.operand == t.ONE:
            return ir.apply("np.expm1", *total.operands)
        right = self.lower(term.operand, place)
        if right.op == "np.exp" and total.op == "constant" and total.data == 1:
            return ir.negative(ir.apply("np.expm1", *right.operands))
        return ir.apply("-", total, right)

    def _oriented(self, node: t.Node, axes: tuple[Axis, ...], place: Place) -> Value:
        return self.lower(node, place.at(None, *axes) if node.shape.rows == t.ONE else place.at(*axes))

    def _symbol(self, symbol: t.Symbol, place: Place) -> Value:
        if symbol in place.indices:
            return place.indices[symbol]
        if definition := self.definitions.get(symbol.key):
            return self._defined(symbol, definition, place)
        values = [self.lower(index, place) for index in symbol.indices]
        known = zip(symbol.indices, values, strict=True)
        symbol = symbol.replace(indices=tuple(t.Number(v.data) if v.op == "constant" else i for i, v in known))
        parameter = self.interface.parameter(symbol)
        if parameter is None:
            if symbol in self.sizes:
                return ir.argument(self.sizes[symbol])
            raise t.Unsupported(f"{to_text(symbol)} is not an argument, has no definition, and is no size of an array")
        own = tuple(axis for axis in (place.row, place.column) if axis)
        value = self._family(parameter, symbol.indices if parameter.slots else (), place, own)
        return ir.shifted(value, 1) if parameter.kind == "labels" else value

    def _family(self, family: Parameter, indices: tuple[t.Node, ...], place: Place, own: tuple[Axis, ...]) -> Value:
        spans = list(family.slots)
        return self._picked(family.symbol, indices, spans, place, lambda *axes: ir.argument(family.name, *axes, *own))

    def _picked(
        self, node: t.Node, indices: tuple[t.Node, ...], spans: list[Span], place: Place, array: Callable[..., Value]
    ) -> Value:
        """The entries of an array at these indices. One that runs over a whole axis is that axis."""
        axes, picks = list[Axis](), list[tuple[Axis, Value]]()
        for index, span in zip(indices, spans, strict=True):
            position, axis = ir.shifted(self.lower(index, place), -span.first), self.axis(span.size)
            if position.op == "counting" and position.data == 0 and position.made[0].extent == axis.extent:
                axes.append(position.made[0])
                continue
            if not (
                position.op == "constant" and 0 <= position.data < (axis.extent if isinstance(axis.extent, int) else 1)
            ):
                problem = ir.text(f"{self.messages.blame(t.Add((node, index)))}: an index is out of range")
                position = ir.apply("valid_positions", place.masked(position, 0), axis.size, problem)
            axes.append(axis)
            picks.append((axis, position))
        value = array(*axes)
        for axis, position in picks:
            value = ir.take(value, axis, position)
        return value

    def _defined(self, symbol: t.Symbol, definition: t.Definition, place: Place) -> Value:
        inner, picks = replace(place, indices=self.free), list[tuple[Axis, Value]]()
        for slot, index in zip(definition.symbol.indices, symbol.indices, strict=True):
            value = self.lower(index, place)
            if value.op == "constant" and (classes := self._classes_of(definition, slot)) >= value.data >= 1:
                # All the classes are done in one pass over the data, which the other members then share.
                axis = self.axis(t.Number(classes))
                picks.append((axis, ir.shifted(value, -1)))
                value = ir.counting(axis, 1)
            if isinstance(slot, t.Symbol):
                inner = inner.binding(slot, value)
        shown = definition.symbol if picks else symbol
        letters = [index for index in shown.indices if isinstance(index, t.Symbol)]
        value = self.lower(definition.body, inner).named("_".join(map(python_name, [shown, *letters])))
        for axis, position in picks:
            value = ir.take(value, axis, position)
        return value

    def _classes_of(self, definition: t.Definition, slot: t.Node) -> Fraction:
        """The fixed number of classes that this index of a definition runs over, or 0."""
        for part in definition.body.walk():
            if isinstance(part, t.Member) and part.collection.indices == (slot,):
                labels = self.interface.parameter(part.collection)
                if labels and isinstance(labels.classes, t.Number):
                    return labels.classes.value
        return Fraction(0)

    def _chain(self, matrices: tuple[t.Node, ...], place: Place) -> Value:
        joints = [None if (size := each.shape.columns) == t.ONE else self.axis(size) for each in matrices[:-1]]
        first = None if matrices[0].shape.rows == t.ONE else place.row
        last = None if matrices[-1].shape.columns == t.ONE else place.column
        ends = zip(matrices, [first, *joints], [*joints, last], strict=True)
        return ir.product([self.lower(each, place.at(*axes)) for each, *axes in ends], filter(None, joints))

    def _sum_of_squares(self, operand: t.Node, place: Place) -> Value:
        value, axes = self.whole(operand, place)
        return ir.product([ir.apply("**", value, ir.constant(2))], axes)

    def _matrix_power(self, node: t.Pow, place: Place) -> Value:
        assert place.row and place.column
        base, exponent, made = node.base, rational(node.exponent), (place.row, place.column)
        match self.signs.facts.meaning(base) or base:
            case t.Call("diag", (entries,)) if entries.shape.is_vector:
                along = place.at(None, place.row) if entries.shape.rows == t.ONE else place.at(place.row)
                return ir.product([_delta(*made), self._scalars(along).power(node.replace(base=entries))])
        matrix = self.whole(base, place)
        if exponent is not None and exponent.denominator == 1 and 0 <= exponent <= 4:
            return self._chain((base,) * int(exponent), place) if exponent else _delta(*made)
        if exponent == -1:
            inverse = ir.routine("inverse_of", matrix, ir.text(self.messages.singular(base)), made=made)
            # The planner may whiten with the factor instead, so it is told how to complain.
            return replace(inverse, data=self.messages.indefinite(base)) if self.signs.definite(base) else inverse
        power = self.lower(node.exponent, place)
        if power.axes:
            raise t.Unsupported(f"there is no NumPy code for {to_text(node)}, whose exponent varies with an index")
        return ir.routine("real_matrix_power", matrix, power, ir.text(self.messages.indefinite(base)), made=made)

    def cholesky(self, matrix: t.Node, place: Place) -> tuple[Value, tuple[Axis, ...]]:
        value, axes = self.whole(matrix, place)
        made = (self.axis(matrix.shape.rows), self.axis(matrix.shape.rows))
        return ir.routine("cholesky_factor", (value, axes), ir.text(self.messages.indefinite(matrix)), made=made), made

    def _call(self, node: t.Call, place: Place) -> Value:
        operand = node.arguments[0]
        match node:
            case t.Call("tr" | "det" | "diag") if operand.is_scalar:
                return self.lower(operand, place)
            case t.Call("tr"):
                axis = self.axis(operand.shape.rows)
                return ir.product([self.lower(operand, place.at(axis, axis))], [axis])
            case t.Call("det"):
                return ir.routine("np.linalg.det", self.whole(operand, place))
            case t.Call("log", (t.Call("det", (matrix,)),)) if not matrix.is_scalar:
                if self.signs.definite(matrix):
                    return ir.routine("log_det_from_factor", self.cholesky(matrix, place))
                problem = self.messages.about(matrix, "a matrix", "is singular, or has a negative determinant")
                return ir.routine("log_determinant", self.whole(matrix, place), ir.text(problem))
            case t.Call("sign", (t.Call("det", (matrix,)),)) | t.Call(
                "log", (t.Call("abs", (t.Call("det", (matrix,)),)),)
            ) if not matrix.is_scalar:
                return ir.routine("np.linalg.slogdet", self.whole(matrix, place), item=int(node.name == "log"))
            case t.Call("log", (t.Fold("prod") as fold,)):
                problem = self.messages.about(fold, "a product", "must be positive, for its logarithm")
                terms = self._fold(fold, place)
                return ir.routine("log_product", (terms.operands[0], terms.cores[0]), ir.text(problem))
            case t.Call("norm"):
                return ir.apply("np.sqrt", self._sum_of_squares(operand, place))
            case t.Call("norm1" | "norminf" as name):
                value, axes = self.whole(operand, place)
                size = ir.apply("abs", value)
                return ir.product([size], axes) if name == "norm1" or not axes else ir.routine("np.max", (size, axes))
            case t.Call("dot", (_, other)):
                value, axes = self.whole(operand, place)
                return ir.product([value, self._oriented(other, axes, place)], axes)
            case t.Call("hadamard", pair):
                return ir.product(self.lower(each, place) for each in pair)
            case t.Call("diag") if operand.shape.is_vector:
                assert place.row
                return ir.product([_delta(place.row, place.column), self._oriented(operand, (place.row,), place)])
            case t.Call("diag"):
                return self.lower(operand, place.at(place.row, place.row))
        return self._scalars(place).call(node)

    def _cases(self, node: t.Cases, place: Place) -> Value:
        if not node.conditions:
            return self.lower(node.values[0], place)
        condition = self.condition(node.conditions[0], place)
        value = self.lower(node.values[0], place.where(condition))
        if len(node.values) == 1:
            problem = ir.text(f"{self.messages.blame(node.conditions[0])}: none of the cases holds")
            return ir.product([value, ir.apply("nonzero", place.masked(ir.apply("indicator", condition), 1), problem)])
        others = t.Cases(node.values[1:], node.conditions[1:])
        otherwise = self._cases(others, place.where(ir.apply("np.logical_not", condition)))
        return ir.apply("np.where", condition, value, otherwise)

    def compared(self, operator: str, left: t.Node, right: t.Node, place: Place) -> tuple[Value, tuple[Axis, ...]]:
        """Entry by entry. Either side may be a bare 0."""
        row, column = (None if size == t.ONE else self.axis(size) for size in t.Add((left, right)).shape)
        sides = (self.lower(side, place.at(row, column)) for side in (left, right))
        return ir.apply(operator, *sides), tuple(axis for axis in (row, column) if axis)

    def condition(self, statement: t.Node, place: Place) -> Value:
        match statement:
            case t.Relation(operator, left, right) if operator in _COMPARISONS:
                holds, axes = self.compared(_COMPARISONS[operator], left, right, place)
                a, b = holds.operands
                if operator == "=" and (member := self._labelled(left, a, b) or self._labelled(right, b, a)):
                    return member
                return ir.routine("np.any" if operator == "!=" else "np.all", (holds, axes)) if axes else holds
            case t.OneOf(element, options):
                return self.condition(t.Or(tuple(t.Relation("=", element, option) for option in options)), place)
            case t.And(parts) | t.Or(parts):
                operator_ = "&" if isinstance(statement, t.And) else "|"
                return reduce(lambda a, b: ir.apply(operator_, a, b), (self.condition(part, place) for part in parts))
            case t.Member(element, collection) if labels := self.interface.parameter(collection):
                own = self._family(labels, (element,), place, ())
                number = self.lower(collection.indices[0], place) if collection.indices else ir.constant(2)
                return self._member(labels, own, number)
        raise t.Unsupported(f"there is no NumPy code for the condition {to_text(statement)}")

    def _labelled(self, node: t.Node, value: Value, other: Value) -> Value | None:
        labels = self.interface.parameter(node) if isinstance(node, t.Symbol) else None
        return self._member(labels, ir.shifted(value, -1), other) if labels and labels.classes else None

    def _member(self, labels: Parameter, own: Value, number: Value) -> Value:
        """A comparison that carries an axis as long as there are classes, by which the planner knows it."""
        assert labels.classes
        return ir.apply("==", own, ir.shifted(number, -1), data=self.axis(labels.classes))

    def _fold(self, fold: t.Fold, outer: Place) -> Value:
        rank = rank_of(fold)
        rank = None if rank is None or self.lower(rank, outer).axes else rank
        axis, first, conditions = self._range(fold, outer)
        index = (
            ir.counting(axis, int(first.data)) if first.op == "constant" else ir.apply("+", ir.counting(axis, 0), first)
        )
        place = outer.binding(fold.index, index)
        if rank is None and fold.where is not None:
            conditions.append(fold.where)
        masks = []
        for condition in conditions:
            masks.append(self.condition(condition, place))
            place = place.where(masks[-1], *((axis,) if condition is fold.where else masks[-1].axes))
        body = self.lower(fold.body, place)
        if fold.operator == "sum":
            return ir.product([*(ir.apply("indicator", mask) for mask in masks), body], [axis])
        mask = reduce(lambda a, b: ir.apply("&", a, b), masks) if masks else None
        if fold.operator in ("argmax", "argmin"):
            among = [(mask, (axis,))] if mask else []
            best = ir.routine(
                "first_largest" if fold.operator == "argmax" else "first_smallest", (body, (axis,)), *among
            )
            return ir.shifted(best, int(first.data)) if first.op == "constant" else ir.apply("+", best, first)
        if mask:
            body = ir.apply("np.where", mask, body, ir.literal(_NEUTRAL[fold.operator]))
        if rank is not None:
            problem = self.messages.about(rank, "a rank", "is more than the number of values")
            return ir.routine("order_statistic", (body, (axis,)), self.lower(rank, outer), ir.text(problem))
        result = ir.routine(f"np.{fold.operator}", (body, (axis,)))
        if mask and fold.operator != "prod":
            problem = (
                f"{self.messages.blame(conditions[-1])}: a class or a range to take the {fold.operator} over is empty"
            )
            return ir.apply("defined", outer.masked(result, 0), ir.text(problem))
        return result

    def _range(self, fold: t.Fold, place: Place) -> tuple[Axis, Value, list[t.Node]]:
        """The axis of a fold and its first number. Limits that vary with other indices become conditions."""
        if t.Constant("infinity") in (*fold.lower.walk(), *fold.upper.walk()):
            raise t.Unsupported(f"there is no NumPy code for {to_text(fold)}, which has no last term")
        lower, upper = self.lower(fold.lower, place), self.lower(fold.upper, place)
        base, step = offset(fold.upper)
        if lower.op == "constant" and (base == t.ZERO or (base in self.sizes and base not in place.indices)):
            span = Span(int(lower.data), fold.upper)
            if step + 1 - span.first >= (0 if base == t.ZERO else -1):
                return self.axis(span.size), lower, []
        conditions: list[t.Node] = []
        if lower.axes:
            lower = ir.routine("np.min", (lower, lower.axes))
            conditions.append(t.Relation(">=", fold.index, fold.lower))
        if upper.op == "counting" and lower.op == "constant" and upper.data == lower.data:
            return replace(upper.made[0]), lower, [t.Relation("<=", fold.index, fold.upper)]
        if upper.axes:
            upper = ir.routine("np.max", (upper, upper.axes))
            conditions.append(t.Relation("<=", fold.index, fold.upper))
        size = ir.apply("count_between", lower, upper)
        return Axis(size, object(), ir.MANY if conditions else self.interface.guess(fold.upper)), lower, conditions


def _delta(row: Axis | None, column: Axis | None) -> Value:
    if row is column or row is None or column is None:
        return ir.constant(1)
    return ir.apply("indicator", ir.apply("==", ir.counting(row, 1), ir.counting(column, 1)))
