"""Write matrix notation out entry by entry."""

from __future__ import annotations

from ...tree import build, substitute
from ...tree import nodes as n
from ...tree.functions import SIGNATURES
from ...tree.scope import all_keys, fresh
from .expand import Choice
from .facts import Facts
from .terms import Term, delta
from .tidy import tidy


def in_components(node: n.Node, facts: Facts, only: Choice, taken: frozenset[n.Key] = frozenset()) -> n.Node:
    """aᵀx = Σ aᵢxᵢ, and likewise norms, traces and entries, in the parts of a scalar that `only` accepts."""
    return tidy(_Components(facts, only).scalar(node, taken | all_keys(node)), facts)


def _indices_needed(matrix: n.Node, row: n.Node, column: n.Node) -> tuple[n.Node, ...]:
    return tuple(index for index, size in zip((row, column), matrix.shape, strict=True) if size != n.ONE)


class _Components:
    def __init__(self, facts: Facts, only: Choice) -> None:
        self.facts, self.only = facts, only

    def scalar(self, node: n.Node, taken: frozenset[n.Key]) -> n.Node:
        if not self.only(node) or isinstance(node, n.Symbol):
            return node
        match node:
            case n.Entry(base, indices):
                given = iter(indices)
                row, column = (n.ONE if size == n.ONE else next(given) for size in base.shape)
                return self._at(base, row, column, taken)
            case n.Mul(factors) if not all(factor.is_scalar for factor in factors):
                return self._product(Term.of(node), n.ONE, n.ONE, taken)
            case n.Call("tr", (matrix,)) if not matrix.is_scalar:
                index = fresh(n.Symbol("i"), taken)
                return _sum(index, matrix.shape.rows, self._at(matrix, index, index, taken | {index.key}))
            case n.Pow(n.Call("norm", (matrix,)), n.TWO):
                return self._over_entries(n.Call("hadamard", (matrix, matrix)), taken)
            case n.Call("norm"):
                return build.sqrt(self.scalar(n.Pow(node, n.TWO), taken))
            case n.Call("norm1", (matrix,)):
                return self._over_entries(n.Call("abs", (matrix,)), taken)
            case n.Call("dot", pair):
                return self._over_entries(n.Call("hadamard", pair), taken)
        return node.map(lambda child: self.scalar(child, taken) if child.is_scalar else child)

    def _over_entries(self, matrix: n.Node, taken: frozenset[n.Key]) -> n.Node:
        row = fresh(n.Symbol("i"), taken)
        column = fresh(row, taken | {row.key})
        body = self._at(matrix, row, column, taken | {row.key, column.key})
        return _sum(row, matrix.shape.rows, _sum(column, matrix.shape.columns, body))

    def _at(self, matrix: n.Node, row: n.Node, column: n.Node, taken: frozenset[n.Key]) -> n.Node:
        if matrix.is_scalar:
            return self.scalar(matrix, taken)

        def at(part: n.Node) -> n.Node:
            return self._at(part, row, column, taken)

        match matrix:
            case n.Add() | n.Neg():
                return matrix.map(at)
            case n.Mul() | n.Div():
                return self._product(Term.of(matrix), row, column, taken)
            case n.Transpose(operand):
                return self._at(operand, column, row, taken)
            case n.Ones():
                return n.ONE
            case n.Identity():
                return _identity_at(row, column)
            case n.Table():
                return self.scalar(substitute(matrix.body, {matrix.row: row, matrix.column: column}), taken)
            case n.Fold("sum") if matrix.index not in (row, column):
                return matrix.replace(body=at(matrix.body))
            case n.Call("hadamard", pair):
                return build.mul(*map(at, pair))
            case n.Call("diag", (vector,)) if vector.shape.is_vector:
                return build.mul(_identity_at(row, column), self._at(vector, row, row, taken))
            case n.Call(name) if SIGNATURES[name].rule == "entrywise":
                return matrix.map(at)
            case n.Apply(function, (operand,)) if self.facts.is_entrywise(matrix):
                return n.Apply(function.replace(declared=n.SCALAR), (at(operand),))
            case n.Symbol() | n.Apply() if self.only(matrix) and (meaning := self.facts.meaning(matrix)):
                return self._at(meaning, row, column, taken | all_keys(meaning))
        return n.Entry(matrix, _indices_needed(matrix, row, column))

    def _product(self, term: Term, row: n.Node, column: n.Node, taken: frozenset[n.Key]) -> n.Node:
        def scalar(base: n.Node) -> n.Node:
            is_run = isinstance(base, n.Mul) and not base.factors[0].is_scalar and not base.factors[-1].is_scalar
            if is_run and self.only(base):
                return self._chain(build.factors_of(base), n.ONE, n.ONE, taken)
            return self.scalar(base, taken)

        powers = [build.power(scalar(base), exponent) for base, exponent in term.scalars]
        return build.mul(build.number(term.coefficient), *powers, self._chain(term.chain, row, column, taken))

    def _chain(self, chain: tuple[n.Node, ...], row: n.Node, column: n.Node, taken: frozenset[n.Key]) -> n.Node:
        if len(chain) < 2:
            return self._at(chain[0], row, column, taken) if chain else n.ONE
        index = fresh(n.Symbol("i"), taken)
        taken |= {index.key}
        body = build.mul(self._at(chain[0], row, index, taken), self._chain(chain[1:], index, column, taken))
        return _sum(index, chain[0].shape.columns, body)


def _sum(index: n.Symbol, size: n.Node, body: n.Node) -> n.Node:
    return body if size == n.ONE else n.Fold("sum", index, n.ONE, size, body)


def _identity_at(row: n.Node, column: n.Node) -> n.Node:
    return n.ONE if row == column else delta(row, column)
