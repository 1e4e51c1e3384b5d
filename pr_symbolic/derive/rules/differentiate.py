"""Derivatives in matrix notation, by a scalar, a component, a member of a family, a vector or a matrix.

A scalar is differentiated by the chain rule. Inside a matrix expression M, the work is to turn the differential
tr(Gᵀ dM) into tr(Hᵀ dv), which `_pull` does by carrying the adjoint G from M down to the variable v.
The entries of a symmetric variable vary independently.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ...notation.text import to_text
from ...tree import Unsupported, build
from ...tree import nodes as n
from ...tree.functions import SIGNATURES
from ...tree.scope import all_keys, differentiated, fresh, rebind
from ..wording import listed
from . import slopes
from .expand import expand, inner
from .factor import factored, outermost
from .facts import Facts
from .logarithms import expand_logs, write_densities
from .matching import flipped, inverted, transposed
from .simplify import plain_indices
from .squares import expose
from .sums import pull_constants, split_sums, summed
from .terms import Term, delta, product, terms_in, total
from .tidy import collect, like_terms, tidy

LAWS = {
    "logarithm": "the laws of logarithms",
    "sum": "the sum rule",
    "product": "the product rule",
    "quotient": "the quotient rule",
    "chain": "the chain rule",
    "linear": r"the rule for a linear form ($\nabla_v\, a^T v = a$)",
    "quadratic": r"the rule for a quadratic form ($\nabla_v\, v^T A v = A v + A^T v$)",
    "norm": r"the rule for a norm ($\nabla_v \|v\|^2 = 2v$)",
    "trace": r"the rule for a trace ($\nabla_V \operatorname{tr}(A V) = A^T$)",
    "inverse": r"the rule for an inverse ($dV^{-1} = -V^{-1} \, dV \, V^{-1}$)",
    "determinant": r"the rule for a determinant ($\nabla_V \ln|V| = V^{-T}$)",
    "pieces": "the derivative of each piece where it applies",
    "member": "the fact that only one term of the sum holds the variable",
}
"""The stable name of each law of differentiation, and how a sentence mentions it."""

_PROBE_KEY = ("#u", 0)


class Differentiated(NamedTuple):
    value: n.Node
    laws: tuple[str, ...]

    @property
    def reason(self) -> str:
        phrases = [phrase for law, phrase in LAWS.items() if law in self.laws]
        return f"Differentiate, using {listed(phrases)}." if phrases else "Differentiate."


def differentiate(node: n.Node, facts: Facts, variable: n.Node) -> Differentiated:
    """The gradient of a scalar, which has the shape of the variable, or the Jacobian of a column."""
    if not node.is_scalar:
        return _jacobian(node, facts, variable)
    if not isinstance(variable, n.Symbol | n.Entry):
        if not variable.is_scalar and variable == build.inverse(matrix := differentiated(variable)):
            return _by_inverse(node, facts, matrix)
        # A form such as σ² moves with its one symbol.
        top, bottom = (differentiate(part, facts, differentiated(variable)) for part in (node, variable))
        if not (variable.is_scalar and differentiated(variable).is_scalar):
            raise Unsupported("a derivative by a matrix expression needs a name for that expression")
        return Differentiated(total(term * Term.of(bottom.value) ** -1 for term in terms_in(top.value)), top.laws)
    work = _Differentiation(facts, variable)
    value = collect(total(work.gradient(tidy(node, work.moving))), facts)
    if any(isinstance(part, n.Fold) and part.index.key in value.free for part in value.walk()):
        value = plain_indices(value)
    return Differentiated(value, tuple(work.laws))


def _by_inverse(node: n.Node, facts: Facts, matrix: n.Symbol) -> Differentiated:
    """With P = V⁻¹, the gradient by P is -Vᵀ (∇ᵥ f) Vᵀ."""
    slope, laws = differentiate(node, facts, matrix)
    turned = Term.of(transposed(matrix, facts))
    terms = terms_in(split_sums(slope, facts, lambda part: facts.depends(part, matrix) and isinstance(part, n.Fold)))
    return Differentiated(collect(total(-(turned * term * turned) for term in terms), facts), laws)


def _jacobian(column: n.Node, facts: Facts, variable: n.Node) -> Differentiated:
    """The gradient of uᵀf is Jᵀu, for any constant u."""
    if column.shape.columns != n.ONE and variable.is_scalar:
        return _by_columns(column, facts, variable)
    if column.shape.columns != n.ONE or variable.shape.columns != n.ONE:
        raise Unsupported("this derivative has more than two axes, so it is not a matrix")
    probe = n.Symbol(_PROBE_KEY[0], declared=column.shape)

    def holds_probe(part: n.Node) -> bool:
        return probe.key in part.free

    gradient, laws = differentiate(n.Mul((n.Transpose(probe), column)), facts, variable)
    rows = []
    for term in terms_in(split_sums(expand(gradient, facts, holds_probe), facts, holds_probe)):
        before, after = outermost(term, Term.of(probe), facts) or (term, term)
        if after.chain or holds_probe(before.node):
            raise Unsupported("this Jacobian cannot be written as a product of matrices")
        rows.append(flipped(before, facts) if before.chain else replace(before, chain=(n.Identity(probe.shape.rows),)))
    return Differentiated(collect(total(rows), facts), laws)


def _by_columns(matrix: n.Node, facts: Facts, variable: n.Node) -> Differentiated:
    """The derivative of M v is M′ v, for any constant v."""
    probe = n.Symbol("#v", declared=n.Shape(matrix.shape.columns, n.ONE))
    slope, laws = differentiate(n.Mul((matrix, probe)), facts, variable)
    found = []
    for term in terms_in(expose(slope, facts, probe)):
        before, after = outermost(term, Term.of(probe), facts) or (term, term)
        if after.chain or probe.key in before.node.free:
            raise Unsupported("this derivative cannot be written as a product of matrices")
        found.append(before if before.chain else replace(before, chain=(n.Identity(probe.shape.rows),)))
    return Differentiated(collect(total(found), facts), laws)


class _Differentiation:
    def __init__(self, facts: Facts, variable: n.Symbol | n.Entry) -> None:
        self.facts, self.variable, self.symbol = facts, variable, differentiated(variable)
        # While a symmetric variable moves, it is no longer its own transpose.
        self.moving = facts.without_symmetry(self.symbol)
        self.laws: dict[str, None] = {}

    def moves(self, node: n.Node) -> bool:
        return self.facts.depends(node, self.symbol)

    def gradient(self, node: n.Node) -> list[Term]:
        return like_terms(self._pull(node, Term()), self.facts)

    def _pull(self, node: n.Node, adjoint: Term) -> list[Term]:
        """The gradient of ⟨adjoint, node⟩, with the adjoint held constant."""
        if not self.moves(node):
            return []
        if isinstance(node, n.Apply) and (found := self._own_function(node, adjoint)) is not None:
            return found
        if (meaning := self.facts.meaning(node)) is not None and node != self.symbol:
            return self._pull(tidy(meaning, self.moving), adjoint)
        match node:
            case n.Symbol():
                return self._variable(node, adjoint)
            case n.Entry():
                return self._entry(node, adjoint)
            case n.Add(terms):
                self._note("sum", sum(map(self.moves, terms)) > 1)
                return [found for term in terms for found in self._pull(term, adjoint)]
            case n.Transpose(operand):
                return self._pull(operand, flipped(adjoint, self.facts))
            case n.Fold("sum"):
                return self._sum(node, adjoint)
            case n.Fold("prod", body=body):
                logs = node.replace(operator="sum", body=build.call("log", body))
                return self._chain(adjoint * Term.of(node), logs)
            case n.Expectation(body):
                return [Term.of(n.Expectation(total(self._pull(body, adjoint))))]
            case n.Pow(base, exponent) if not base.is_scalar or build.rational(exponent) is None:
                return self._power(node, adjoint)
            case n.Mul() | n.Neg() | n.Div() | n.Pow():
                return self._product(Term.of(node), adjoint)
            case n.Call("max" | "min" as name, values):
                beats: n.Comparison = ">" if name == "max" else "<"
                tests: list[list[n.Node]] = [
                    [n.Indicator(n.Relation(beats, a, b)) for b in values if b is not a] for a in values
                ]
                return self._pieces(values, tests, adjoint)
            case n.Cases(values, conditions) if node.is_scalar:
                holds: list[n.Node] = [*map(n.Indicator, conditions), n.ONE]
                tests = [[*(build.sub(n.ONE, each) for each in holds[:k]), holds[k]] for k in range(len(values))]
                return self._pieces(values, tests, adjoint)
            case n.Indicator():
                return []
            case n.Call():
                return self._call(node, adjoint)
        raise Unsupported(f"there is no rule for the derivative of {to_text(node)}")

    def _note(self, law: str, applies: bool = True) -> None:
        if applies:
            self.laws[law] = None

    def _chain(self, outer: Term, scalar: n.Node) -> list[Term]:
        """`outer` times the gradient of a scalar, which is kept in one piece unless `outer` is a plain factor."""
        terms = self.gradient(scalar)
        if len(terms) > 1 and any(self.moves(base) for base, _ in outer.scalars):
            terms = [factored(terms, self.facts)]
        return [outer * term for term in terms]

    def _variable(self, member: n.Symbol, adjoint: Term) -> list[Term]:
        if isinstance(self.variable, n.Entry):
            adjoint = adjoint.scale * Term.of(n.Entry(build.mul(*adjoint.chain), self.variable.indices))
        return self._where_equal(member.indices, self.symbol.indices, adjoint)

    def _entry(self, entry: n.Entry, adjoint: Term) -> list[Term]:
        if (
            isinstance(self.variable, n.Entry)
            and isinstance(base := entry.base, n.Symbol)
            and base.key == self.symbol.key
        ):
            return self._where_equal(base.indices + entry.indices, self.symbol.indices + self.variable.indices, adjoint)
        # The entry is a product with columns of the identity.
        units: list[n.Node] = []
        for index, size in zip(entry.indices, [size for size in entry.base.shape if size != n.ONE], strict=True):
            row = fresh(n.Symbol("j"), all_keys(entry, self.variable, adjoint.node))
            column = fresh(row, all_keys(entry, self.variable, adjoint.node, row))
            units.append(n.Table(row, column, n.Shape(size, n.ONE), delta(row, index)))
        if entry.base.shape.rows == n.ONE or len(units) == 2:
            units[-1] = n.Transpose(units[-1])
        return self._pull(entry.base, adjoint * Term(chain=tuple(units)))

    def _where_equal(self, these: tuple[n.Node, ...], those: tuple[n.Node, ...], adjoint: Term) -> list[Term]:
        for this, that in zip(these, those, strict=True):
            if this != that:
                if isinstance(this, n.Number) and isinstance(that, n.Number):
                    return []
                adjoint = Term.of(delta(this, that)) * adjoint
        return [adjoint]

    def _sum(self, fold: n.Fold, adjoint: Term) -> list[Term]:
        if fold.index.key in self.variable.free | adjoint.node.free:
            fold = rebind(fold, "index", fresh(fold.index, all_keys(fold, self.variable, adjoint.node)))
        self._note("sum")
        if fold.is_scalar and adjoint.scalars:
            return self._chain(adjoint, fold)
        terms = like_terms(self._pull(fold.body, adjoint), self.facts)
        if any(isinstance(base, n.Indicator) for term in terms for base, _ in term.scalars):
            self._note("member")
            return [summed(fold, term, self.facts, matrices=False) for term in terms]
        body = factored(terms, self.facts)
        if len(body.chain) == 1 and _is_unit_column(body.chain[0], fold):
            column = fresh(fold.index, all_keys(fold, body.node))
            return [Term.of(n.Table(fold.index, column, body.node.shape, body.scale.node))]
        return terms_in(pull_constants(fold.replace(body=body.node), self.facts))

    def _product(self, term: Term, adjoint: Term) -> list[Term]:
        moving = [(k, base, exponent) for k, (base, exponent) in enumerate(term.scalars) if self.moves(base)]
        if len(moving) + any(map(self.moves, term.chain)) > 1:
            self._note("quotient" if any(exponent < 0 for _, _, exponent in moving) else "product")
        weight = Term.of(inner(build.mul(*adjoint.chain), build.mul(*term.chain), self.facts)) if term.chain else Term()
        found = []
        for k, base, exponent in moving:
            outer = adjoint.scale * term.without(k).scale * weight * Term(exponent)
            match base:
                case n.Call("norm", (operand,)):
                    self._note("norm")
                    self._note("chain", operand != self.symbol or exponent != 2)
                    found += self._pull(operand, outer * Term.of(base) ** -1 * Term.of(operand))
                case n.Mul(run) if not run[-1].is_scalar:
                    self._note("quadratic" if sum(map(self.moves, run)) > 1 else "linear", self.symbol.shape.is_vector)
                    self._note("chain", exponent != 1)
                    found += self._matrices(run, outer)
                case _:
                    self._note("chain", exponent != 1 and not isinstance(base, n.Symbol))
                    found += self._chain(outer, base)
        return found + self._matrices(term.chain, adjoint * term.scale)

    def _matrices(self, chain: tuple[n.Node, ...], adjoint: Term) -> list[Term]:
        """⟨G, L dM R⟩ = ⟨Lᵀ G Rᵀ, dM⟩."""
        found = []
        for k, factor in enumerate(chain):
            if self.moves(factor):
                left, right = (flipped(Term(chain=part), self.facts) for part in (chain[:k], chain[k + 1 :]))
                found += self._pull(factor, left * adjoint * right)
        return like_terms(found, self.facts)

    def _power(self, power: n.Pow, adjoint: Term) -> list[Term]:
        base, exponent = power.base, power.exponent
        if base.is_scalar:
            self._note("chain")
            lowered = n.Pow(base, collect(build.sub(exponent, n.ONE), self.facts))
            log = n.ONE if base == n.Constant("e") else build.call("log", base)
            by_base = self._chain(adjoint * Term.of(exponent) * Term.of(lowered), base)
            return by_base + self._chain(adjoint * Term.of(power) * Term.of(log), exponent)
        times = build.rational(exponent)
        if times is None or times.denominator != 1:
            raise Unsupported("only a whole power of a matrix can be differentiated")
        if times != -1:
            return self._matrices((base if times > 0 else build.inverse(base),) * abs(int(times)), adjoint)
        self._note("inverse")
        turned = Term.of(transposed(power, self.facts))
        return self._pull(base, -(turned * adjoint * turned))

    def _call(self, call: n.Call, adjoint: Term) -> list[Term]:
        operand = call.arguments[0]
        match call:
            case n.Call("log", (n.Call("det", (matrix,)),)) | n.Call("det", (matrix,)) if not matrix.is_scalar:
                self._note("determinant")
                scale = adjoint * Term.of(call) if call.name == "det" else adjoint
                return self._pull(matrix, scale * Term.of(transposed(inverted((matrix,)), self.facts)))
            case n.Call("log") if operand.is_scalar and any(_is_exponential(b) for b, _ in Term.of(operand).scalars):
                if (split := expand_logs(write_densities(call, self.moving), self.moving)) != call:
                    self._note("logarithm")
                    return self._pull(split, adjoint)
            case n.Call("log", (n.Call("abs", (inside,)),)) if inside.is_scalar:
                return self._pull(call.replace(arguments=(inside,)), adjoint)
            case n.Call("tr", (n.Pow(matrix, times),)) if times.free and not (matrix.is_scalar or self.moves(times)):
                self._note("trace")
                lowered = n.Pow(transposed(matrix, self.facts), collect(build.sub(times, n.ONE), self.facts))
                return self._pull(matrix, adjoint * Term.of(times) * Term.of(lowered))
            case n.Call("tr" | "det") if operand.is_scalar:
                return self._pull(operand, adjoint)
            case n.Call("tr"):
                self._note("trace")
                return self._pull(operand, adjoint * Term.of(n.Identity(operand.shape.rows)))
            case n.Call("norm"):
                return self._product(Term.of(call), adjoint)
            case n.Call("norm1"):
                return self._pull(operand, adjoint * Term.of(build.call("sign", operand)))
            case n.Call("dot", (left, right)):
                return self._pull(inner(left, right, self.moving), adjoint)
            case n.Call("hadamard", (left, right)):
                return self._pull(left, _entrywise(adjoint, right)) + self._pull(right, _entrywise(adjoint, left))
            case n.Call("diag"):
                return self._pull(operand, adjoint.scale * Term.of(build.call("diag", build.mul(*adjoint.chain))))
            case n.Call("logbase", (x, base)):
                return self._pull(n.Div(build.call("log", x), build.call("log", base)), adjoint)
            case n.Call("normal"):
                return self._chain(adjoint * Term.of(call), build.call("log", call))
        if SIGNATURES[call.name].rule != "entrywise":
            raise Unsupported(f"there is no rule for the derivative of {call.name}")
        self._note("chain", not isinstance(operand, n.Symbol))
        return self._through(slopes.known_slope(call, self.facts), operand, adjoint)

    def _through(self, slope: n.Node, operand: n.Node, adjoint: Term) -> list[Term]:
        """The chain rule through a function of one scalar, which may act on each entry."""
        if slope == n.ZERO:
            return []
        if operand.is_scalar:
            return self._chain(adjoint * Term.of(slopes.at(slope, operand)), operand)
        return self._pull(operand, _entrywise(adjoint, slopes.at(slope, operand)))

    def _own_function(self, call: n.Apply, adjoint: Term) -> list[Term] | None:
        """A defined function keeps its name if it acts on each entry, or if its slope can be written with it."""
        definition = self.facts.givens.definitions.get(call.function.key)
        if definition is None:
            raise Unsupported(f"{to_text(call.function)} has no definition: give one, as in f(z) := ...")
        general = n.Apply(call.function.replace(declared=n.SCALAR), (slopes.LETTER,))
        if [each.is_scalar for each in definition.parameters] != [True] or not definition.body.is_scalar:
            return None
        if self.moves(body := self.facts.meaning(general) or general):
            return None
        slope = differentiate(body, self.facts, slopes.LETTER).value
        short = slopes.in_terms_of_itself(slope, general, body, self.facts)
        if short is None and call.arguments[0].is_scalar:
            return None
        self._note("chain")
        return self._through(short or slope, call.arguments[0], adjoint)

    def _pieces(self, values: Sequence[n.Node], tests: Sequence[Sequence[n.Node]], adjoint: Term) -> list[Term]:
        """Each value's gradient, where its tests hold."""
        self._note("pieces")
        found = []
        for value, needed in zip(values, tests, strict=True):
            found += self._chain(product(map(Term.of, needed), adjoint), value)
        return found


def _is_exponential(node: n.Node) -> bool:
    """A logarithm is better taken apart than differentiated if it undoes one of these."""
    match node:
        case n.Call("exp" | "normal") | n.Fold("prod"):
            return True
    return isinstance(node, n.Pow) and build.rational(node.exponent) is None


def _is_unit_column(node: n.Node, fold: n.Fold) -> bool:
    """Whether this is the column of the identity at the index, and the sum runs over all such columns."""
    whole = fold.where is None and fold.lower == n.ONE and node.shape == (fold.upper, n.ONE)
    return whole and isinstance(node, n.Table) and node.body == delta(node.row, fold.index)


def _entrywise(adjoint: Term, other: n.Node) -> Term:
    matrix = build.mul(*adjoint.chain)
    if other.is_scalar or isinstance(matrix, n.Ones):
        return adjoint.scale * Term.of(other)
    if _PROBE_KEY in matrix.free and other.shape.columns == n.ONE:
        # A Jacobian is read off a product, in which the probe must come last.
        return Term.of(build.call("diag", other)) * adjoint
    return adjoint.scale * Term.of(build.call("hadamard", matrix, other))
