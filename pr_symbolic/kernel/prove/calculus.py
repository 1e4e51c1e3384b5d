"""The derivative of a normal form by one entry of a symbol."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ...tree import Unsupported
from . import matrices, powers, special, sums
from .algebra import Algebra
from .factoring import reciprocal
from .ring import Atom, Index, Kind, Poly, as_fmpq

_SLOPES: dict[object, Callable[[Algebra, Poly], Poly]] = {
    "sin": lambda algebra, x: special.function(algebra, "cos", [x]),
    "cos": lambda algebra, x: -special.function(algebra, "sin", [x]),
    "atan": lambda algebra, x: reciprocal(x * x + 1),
    "asin": lambda algebra, x: powers.rational_power(algebra, -(x * x) + 1, -powers.HALF),
    "gamma": lambda algebra, x: special.function(algebra, "gamma", [x]) * special.function(algebra, "digamma", [x]),
    "erf": lambda algebra, x: (
        powers.exp(algebra, -(x * x)) * powers.rational_power(algebra, special.pi(algebra.ring), -powers.HALF) * 2
    ),
}


@dataclass
class Differential:
    """Differentiates by the entry of the symbol `head` at `position`, wherever the derivative exists."""

    algebra: Algebra
    head: int
    position: tuple[Index, ...]
    _done: dict[Atom, Poly] = field(default_factory=dict)

    def __call__(self, poly: Poly) -> Poly:
        ring, parts = self.algebra.ring, []
        for term, c in poly:
            for atom, exponent in term:
                if self.head in ring.heads[atom[0]].mentions:
                    if atom not in self._done:
                        self._done[atom] = self._of_atom(atom)
                    parts.append(ring.monomial((*term, (atom, -1)), c * as_fmpq(exponent)) * self._done[atom])
        return ring.add(parts)

    def _of_atom(self, atom: Atom) -> Poly:
        algebra, ring = self.algebra, self.algebra.ring
        head, value = ring.heads[atom[0]], ring.of(atom)
        arguments, own = ring.open(atom)
        match head.kind, arguments:
            case Kind.ENTRY, _:
                return ring.multiply(sums.delta(algebra, *pair) for pair in zip(atom[1], self.position, strict=True))
            case Kind.SUM, [body]:
                return sums.total(algebra, self(body), own)
            case Kind.PRODUCT, [body]:
                return value * sums.total(algebra, self(body) * reciprocal(body), own)
            case Kind.BASE | Kind.ALIAS, [x]:
                return self(x)
            case Kind.STEP, _:
                return ring.zero
            case Kind.EXP, [x]:
                return value * self(x)
            case Kind.LOG, [x]:
                return self(x) * reciprocal(x)
            case Kind.ABS, [x]:
                return value * self(x) * reciprocal(x)
            case Kind.POWER, [x, n]:
                slope = n * self(x) * reciprocal(x)
                return value * (slope + self(n) * powers.log(algebra, x) if self.head in n.mentions else slope)
            case Kind.FUNCTION, [x] if head.name in _SLOPES:
                return _SLOPES[head.name](algebra, x) * self(x)
            case Kind.DET | Kind.INVERSE, [entry]:
                return self._of_matrix(atom, matrices.Square(entry, *own))
            case Kind.APPLY, _ if not own and isinstance(head.name, tuple):
                name, taken = head.name
                return ring.add(
                    ring.of(ring.atom(Kind.APPLY, (name, tuple(sorted((*taken, k)))), arguments)) * self(argument)
                    for k, argument in enumerate(arguments)
                )
        raise Unsupported(f"no rule differentiates this {head.kind.name.lower()}")

    def _of_matrix(self, atom: Atom, matrix: matrices.Square) -> Poly:
        """d det M = det M tr(M⁻¹ dM), and d M⁻¹ = −M⁻¹ dM M⁻¹."""
        algebra, (_, row, column) = self.algebra, matrix
        inverse = matrix._replace(entry=matrices.inverse(algebra, matrix))
        if algebra.ring.kind(atom) is Kind.DET:
            around = algebra.ring.of(atom) * inverse.at(algebra, column, row)
        else:
            around = -inverse.at(algebra, atom[1][-2], row) * inverse.at(algebra, column, atom[1][-1])
        return sums.total(algebra, around * self(matrix.entry), [row, column])
