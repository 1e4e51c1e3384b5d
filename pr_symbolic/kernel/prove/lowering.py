"""From the core language to the normal form. A matrix becomes its general entry."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ... import tree as t
from ...tree.scope import differentiated
from ...tree.shapes import length
from ..conditions import conditions
from . import folds, lemmas, matrices, moments, powers, special, sums
from .algebra import Algebra
from .calculus import Differential
from .factoring import reciprocal
from .ring import Index, Kind, Poly, as_exponent, as_fmpq
from .vocabulary import Vocabulary


@dataclass
class Lowering:
    """`bound` gives the value of each index in scope. `held` gives a symbol a stand-in head, and first indices for it.

    With `by_cases`, a function of a symbol that takes finitely many values becomes a polynomial in that symbol.
    """

    algebra: Algebra
    vocabulary: Vocabulary
    by_cases: bool = False
    bound: dict[t.Key, Poly] = field(default_factory=dict)
    held: dict[t.Key, tuple[int, tuple[Index, ...]]] = field(default_factory=dict)
    _outer: tuple[t.Key, Lowering] | None = None
    _done: dict[t.Node, Poly] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.ring = self.algebra.ring

    def __call__(self, node: t.Node) -> Poly:
        if self._outer and self._outer[0] not in node.free:
            return self._outer[1](node)
        if (done := self._done.get(node)) is None:
            self.ring.spend(1)
            done = self._done[node] = self._lower(node)
            lemmas.record(self, node, done)
        return done

    def binding(self, index: t.Symbol, value: Poly) -> Lowering:
        return replace(self, bound=self.bound | {index.key: value}, _outer=(index.key, self), _done={})

    def holding(self, symbol: t.Symbol, head: int, *first: Index) -> Lowering:
        bound = {key: value for key, value in self.bound.items() if key != symbol.key}
        return replace(self, bound=bound, held=self.held | {symbol.key: (head, first)}, _outer=None, _done={})

    def size(self, size: t.Node) -> Index:
        outermost = replace(self, bound={}, held={}, _outer=None, _done={}) if self.shadows(size) else self
        return self.ring.fixed(outermost(size))

    def shadows(self, node: t.Node) -> bool:
        return any(key in self.bound or key in self.held for key in node.free)

    def axes(self, shape: t.Shape) -> tuple[Index, ...]:
        """The variables of a general entry: none for a scalar, and one for a vector."""
        if shape == t.SCALAR:
            return ()
        pairs = zip(shape, ("row", "column"), strict=True)
        return tuple(self.vocabulary.axis(self.size(size), role) for size, role in pairs if size != t.ONE)

    def square(self, node: t.Node) -> matrices.Square:
        return matrices.Square(self(node), *self.axes(node.shape))

    def at(self, node: t.Node, indices: tuple[Index, ...]) -> Poly:
        return self.algebra.reindex(self(node), dict(zip(self.axes(node.shape), indices, strict=True)))

    def index(self, node: t.Node) -> Index:
        if (index := self.algebra.index(self(node))) is None:
            raise t.Unsupported("an index that is an expression")
        return index

    def entry(self, symbol: t.Symbol, components: list[Poly]) -> Poly:
        head, first = self.held.get(symbol.key) or (self.vocabulary.head(symbol), ())
        positions = [*map(self.algebra.number, first), *map(self, symbol.indices), *components]
        return self.algebra.entry(head, positions)

    def _lower(self, node: t.Node) -> Poly:
        algebra, ring = self.algebra, self.ring
        if self.by_cases and isinstance(node, t.Call | t.Pow | t.Div | t.Indicator | t.Apply):
            for part in node.walk():
                if self._takes_cases(part, node):
                    return self._interpolate(node, part)
        match node:
            case t.Number(value):
                return ring.constant(as_fmpq(value))
            case t.Symbol():
                if node.key in self.bound:
                    return self.bound[node.key]
                return self.entry(node, [algebra.number(axis) for axis in self.axes(node.declared)])
            case t.Add(terms):
                return ring.add(map(self, terms))
            case t.Neg(operand):
                return -self(operand)
            case t.Mul():
                scalars, chain = t.group_factors(node)
                return ring.multiply(self.chain(run) for run in (*scalars, chain) if run)
            case t.Div(numerator, denominator):
                return self(numerator) * self._reciprocal(denominator)
            case t.Pow(base, exponent):
                return powers.power(algebra, self(base), self(exponent)) if base.is_scalar else self._matrix_power(node)
            case t.Transpose(operand):
                return self(operand).rename(
                    dict(zip(self.axes(operand.shape), self.axes(node.shape)[::-1], strict=True))
                )
            case t.Call():
                return self._call(node)
            case t.Constant("pi"):
                return special.pi(ring)
            case t.Constant("e"):
                return powers.exp(algebra, ring.one)
            case t.Entry(t.Symbol() as symbol, indices):
                return self.entry(symbol, [self(index) for index in indices])
            case t.Entry(base, indices):
                return self.at(base, tuple(map(self.index, indices)))
            case t.Identity():
                return ring.one if node.is_scalar else sums.delta(algebra, *self.axes(node.shape))
            case t.Table() | t.Matrix():
                return self._table(node) if isinstance(node, t.Table) else self._explicit(node)
            case t.Fold():
                return folds.fold(self, node)
            case t.Integral() | t.Limit():
                return folds.analytic(self, node)
            case t.Indicator(condition):
                return self.truth(condition)
            case t.Cases(values, choices):
                return self._cases(values, choices)
            case t.Derivative():
                return self._derivative(node)
            case t.At(body, variable, value):
                head = self.vocabulary.stand_in(variable)
                return self._release(self.holding(variable, head)(body), head, variable, value)
            case t.Expectation(body):
                return self._expectation(body)
            case t.Apply(function, arguments):
                return self._unknown(node, Kind.APPLY, (function.key, ()), (*function.indices, *arguments))
            case t.Opaque(template, arguments):
                return self._unknown(node, Kind.OPAQUE, template, arguments)
        raise t.Unsupported(f"no normal form for {type(node).__name__}")

    def _reciprocal(self, node: t.Node) -> Poly:
        """Factor by factor, which saves multiplying out what would be factored again."""
        match node:
            case t.Mul(factors) if all(factor.is_scalar for factor in factors):
                return self.ring.multiply(map(self._reciprocal, factors))
            case t.Pow(base, exponent):
                return powers.power(self.algebra, self(base), -self(exponent))
        return reciprocal(self(node))

    def chain(self, factors: tuple[t.Node, ...]) -> Poly:
        if len(factors) == 1:
            return self(factors[0])
        links, product = list[Index](), self.ring.one
        for k, factor in enumerate(factors):
            (rows, columns), indices = factor.shape, list(self.axes(factor.shape))
            if k and rows != t.ONE:
                indices[0] = links[-1]
            if k + 1 < len(factors) and columns != t.ONE:
                links.append(self.ring.variable(self.size(columns)))
                indices[-1] = links[-1]
            product *= self.at(factor, tuple(indices))
        return sums.total(self.algebra, product, links)

    def _call(self, node: t.Call) -> Poly:
        algebra, first = self.algebra, node.arguments[0]
        match node.name:
            case "tr":
                index = self.ring.variable(self.size(first.shape.rows))
                return sums.total(algebra, self.at(first, (index, index)), [index])
            case "det":
                return self._determinant(first)
            case "exp":
                return powers.exp(algebra, self(first))
            case "log":
                return powers.log(algebra, self(first))
            case "abs":
                return powers.absolute(algebra, self(first))
        return special.function(algebra, node.name, [self(argument) for argument in node.arguments])

    def _determinant(self, matrix: t.Node) -> Poly:
        algebra = self.algebra
        if parts := square_factors(matrix):
            scale = powers.power(algebra, self(t.Mul((t.ONE, *parts[0]))), self(matrix.shape.rows))
            return self.ring.multiply([scale, *map(self._determinant, parts[1])])
        if isinstance(matrix, t.Pow):
            return powers.power(algebra, self._determinant(matrix.base), self(matrix.exponent))
        return matrices.determinant(algebra, self.square(matrix))

    def _matrix_power(self, node: t.Pow) -> Poly:
        algebra, exponent = self.algebra, self(node.exponent)
        if not exponent.is_constant or exponent.offset.q > 2 or abs(exponent.offset) > powers.MOST_EXPANDED:
            return self._unknown(node, Kind.OPAQUE, "power", (node.base, node.exponent))
        times, matrix = as_exponent(exponent.offset), self.square(node.base)
        if times == -1 and (parts := square_factors(node.base)):
            inverses = tuple(t.Pow(factor, node.exponent) for factor in reversed(parts[1]))
            return self.chain(inverses) * reciprocal(self(t.Mul((t.ONE, *parts[0]))))
        if times.denominator == 2:
            matrix = matrix._replace(entry=matrices.root(algebra, matrix))
        if times < 0:
            matrix = matrix._replace(entry=matrices.inverse(algebra, matrix))
        result = matrix._replace(entry=sums.delta(algebra, matrix.row, matrix.column))
        for k in range(abs(times.numerator)):
            result = matrices.times(algebra, result, matrix) if k else matrix
        return result.entry

    def _table(self, node: t.Table) -> Poly:
        inner, own = self, []
        for index, size in zip((node.row, node.column), node.shape, strict=True):
            if size != t.ONE:
                own.append(self.ring.variable(self.size(size)))
            inner = inner.binding(index, self.ring.one if size == t.ONE else self.algebra.number(own[-1]))
        return inner(node.body).rename(dict(zip(own, self.axes(node.shape), strict=True)))

    def _explicit(self, node: t.Matrix) -> Poly:
        ring, axes, entries = self.ring, self.axes(node.shape), []
        for k, entry in enumerate(node.entries):
            place = [at + 1 for at, size in zip(divmod(k, node.width), node.shape, strict=True) if size != t.ONE]
            here = [ring.fixed(ring.constant(at)) for at in place]
            deltas = [sums.delta(self.algebra, *pair) for pair in zip(axes, here, strict=True)]
            entries.append(ring.multiply([self(entry), *deltas]))
        return ring.add(entries)

    def truth(self, statement: t.Node) -> Poly:
        """1 where the statement holds, and 0 elsewhere."""
        algebra, ring, one = self.algebra, self.ring, self.ring.one
        match statement:
            case t.And(parts):
                return ring.multiply(map(self.truth, parts))
            case t.Or(parts):
                return one - ring.multiply(one - self.truth(part) for part in parts)
            case t.OneOf(element, options):
                return self.truth(t.Or(tuple(t.Relation("=", element, option) for option in options)))
            case t.Member(element, collection):
                return algebra.entry(
                    self.vocabulary.membership(collection), [*map(self, collection.indices), self(element)]
                )
            case t.Relation("=" | "!=" | "<" | "<=" | ">" | ">=" as operator, left, right) if left.is_scalar:
                gap = self(right) - self(left) if "<" in operator else self(left) - self(right)
                if operator in ("=", "!="):
                    return powers.null(algebra, gap) if operator == "=" else one - powers.null(algebra, gap)
                return one - powers.step(algebra, -gap) if "=" in operator else powers.step(algebra, gap)
        raise t.Unsupported("no normal form for this condition")

    def _cases(self, values: tuple[t.Node, ...], choices: tuple[t.Node, ...]) -> Poly:
        if not choices:
            return self._branch(values[0]) if values else self.ring.of(self.ring.atom(Kind.OPAQUE, "no case", []))
        holds = self.truth(choices[0])
        taken = holds * self._branch(values[0]) if holds else holds
        return taken if holds == self.ring.one else taken + (-holds + 1) * self._cases(values[1:], choices[1:])

    def _branch(self, value: t.Node) -> Poly:
        """A branch is multiplied by zero outside its case, so it must be defined there too."""
        needed = conditions(value, self.vocabulary.integers)
        if any(self.truth(condition.statement) != self.ring.one for condition in needed):
            raise t.Unsupported("a branch that is defined only in its own case")
        return self(value)

    def _takes_cases(self, part: t.Node, node: t.Node) -> bool:
        if not isinstance(part, t.Symbol) or part.key not in self.vocabulary.options or part.key in self.held:
            return False
        return part.is_scalar and all(key in node.free for key in part.free)

    def _interpolate(self, node: t.Node, symbol: t.Node) -> Poly:
        assert isinstance(symbol, t.Symbol)
        ring, x, numbers = self.ring, self(symbol), self.vocabulary.numbers(symbol.key)
        cases = []
        for option, c in zip(self.vocabulary.options[symbol.key], numbers, strict=True):
            chosen = ring.multiply((x - ring.constant(other)) * (1 / (c - other)) for other in numbers if other != c)
            cases.append(chosen * self(t.substitute(node, {symbol: option})))
        return ring.add(cases)

    def _derivative(self, node: t.Derivative) -> Poly:
        """The variable is held apart while it moves, so that symmetry and other premises apply only afterwards."""
        ring, variable, moved = self.ring, node.variable, differentiated(node.variable)
        head = self.vocabulary.stand_in(moved)
        body = self.holding(moved, head)(node.body)
        if any(head in value.mentions for value in ring.values.values()):
            raise t.Unsupported("a derivative by a size or an index")
        if any(ring.heads[each].kind is Kind.OPAQUE for each in body.mentions):
            raise t.Unsupported("a derivative of notation whose laws are not known")
        if isinstance(variable, t.Entry):
            components = tuple(map(self.index, variable.indices))
        elif variable.is_scalar or node.body.is_scalar:
            components = self.axes(variable.shape)
        else:
            role = "row" if node.body.shape.rows == t.ONE else "column"
            components = (self.vocabulary.axis(self.size(length(variable.shape)), role),)
        slope = Differential(self.algebra, head, (*map(self.index, moved.indices), *components))(body)
        if moved.key in self.bound:
            raise t.Unsupported("a derivative by an index")
        actual, first = self.held.get(moved.key) or (self.vocabulary.head(moved), ())
        return self.algebra.substitute(slope, head, lambda indices: ring.of(ring.apply(actual, (*first, *indices))))

    def _member(self, pattern: t.Symbol, indices: tuple[Index, ...]) -> Lowering:
        inner = self
        for slot, index in zip(pattern.indices, indices, strict=False):
            if isinstance(slot, t.Symbol):
                inner = inner.binding(slot, self.algebra.number(index))
        return inner

    def _release(self, poly: Poly, head: int, variable: t.Symbol, value: t.Node) -> Poly:
        def entry(indices: tuple[Index, ...]) -> Poly:
            components = indices[len(variable.indices) :]
            return self.ring.zero if value == t.ZERO else self._member(variable, indices).at(value, components)

        return self.algebra.substitute(poly, head, entry)

    def _expectation(self, body: t.Node) -> Poly:
        laws = list(self.vocabulary.givens.laws.values())
        if any(law.symbol.key in self.held for law in laws):
            raise t.Unsupported("a random symbol that is held fixed")
        if not self.vocabulary.entangled.isdisjoint(body.free):
            raise t.Unsupported("a symbol that a premise ties to a random one")

        def depends(law: t.Law, key: t.Key) -> bool:
            return any(key in parameter.free for parameter in law.parameters)

        ordered: list[t.Law] = []
        while free := [law for law in laws if not any(depends(other, law.symbol.key) for other in laws)]:
            ordered, laws = ordered + free, [law for law in laws if law not in free]
        if laws:
            raise t.Unsupported("laws that depend on each other")
        mean = moments.expectation(self.algebra, self(body), [self._family(law) for law in ordered])
        unsettled = any(self.ring.heads[head].kind is Kind.MEAN for head in mean.mentions)
        if unsettled and any(depends(law, key) for law in ordered for key in self.held):
            raise t.Unsupported("an expectation that moves with its law")
        return mean

    def _family(self, law: t.Law) -> moments.Family:
        outside = replace(self, bound={}, _outer=None, _done={})

        def parameters(member: tuple[Index, ...]) -> list[Callable[..., Poly]]:
            inner = outside._member(law.symbol, member)

            def entries(node: t.Node) -> Callable[..., Poly]:
                return lambda *components: self.ring.zero if node == t.ZERO else inner.at(node, components)

            return [entries(parameter) for parameter in law.parameters]

        return moments.Family(self.vocabulary.head(law.symbol), len(law.symbol.indices), law.distribution, parameters)

    def _unknown(self, node: t.Node, kind: Kind, name: object, arguments: tuple[t.Node, ...]) -> Poly:
        own: list[Index] = []
        lowered = [self.algebra.number(axis) for axis in self.axes(node.shape)]
        for argument in arguments:
            if isinstance(argument, t.Statement):
                lowered.append(self.truth(argument))
                continue
            fresh = tuple(self.ring.variable(self.ring.sizes[axis]) for axis in self.axes(argument.shape))
            lowered.append(self.at(argument, fresh))
            own += fresh
        return self.ring.of(self.ring.atom(kind, name, lowered, own))


def square_factors(matrix: t.Node) -> tuple[list[t.Node], tuple[t.Node, ...]] | None:
    """The scalars and the matrices of a product of several square matrices."""
    if isinstance(matrix, t.Mul):
        scalars, chain = t.group_factors(matrix)
        if len(chain) > 1 and all(factor.shape.is_square for factor in chain):
            return [t.Mul(run) for run in scalars], chain
    return None
