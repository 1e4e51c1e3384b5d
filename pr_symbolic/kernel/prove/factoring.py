"""Common denominators and factors, with each atom as an independent unknown."""

from fractions import Fraction
from math import gcd, lcm

from flint import fmpq, fmpq_mpoly_ctx

from .ring import UNIT, Atom, Exponent, Kind, Poly, Ring, Term, Undefined, as_exponent

LARGEST_DEGREE, MOST_TERMS = 24, 200  # past these, a polynomial is left unfactored


def base_atom(poly: Poly) -> Atom:
    return poly.ring.reduces(poly.ring.atom(Kind.BASE, None, [poly]), 1, poly)


def inverted(term: Term) -> Term:
    return tuple((atom, -exponent) for atom, exponent in term)


def _content(poly: Poly) -> Term:
    """The least power of each atom over all terms."""
    tables = [dict(term) for term in poly.terms]
    least = ((atom, min(table.get(atom, 0) for table in tables)) for atom in poly.atoms)
    return tuple((atom, exponent) for atom, exponent in least if exponent)


def _divided(poly: Poly, term: Term) -> Poly:
    ring, inverse, terms = poly.ring, inverted(term), dict[Term, fmpq]()
    ring.spend(len(poly))
    for own, c in poly:
        ring.accumulate(terms, own + inverse, c)
    return Poly(ring, terms)


def over_denominator(poly: Poly) -> tuple[Poly, Term]:
    """The numerator, and the negative powers that multiply it."""
    cleared: Term = ()
    while below := tuple((atom, exponent) for atom, exponent in _content(poly) if exponent < 0):
        poly, cleared = _divided(poly, below), cleared + below
    return poly, cleared


def numerator(poly: Poly) -> Poly:
    return over_denominator(poly)[0]


def factor(poly: Poly) -> tuple[fmpq, Term]:
    """A constant and powers of atoms. Each irreducible polynomial is a base atom, here under a positive power too."""
    ring = poly.ring
    if len(poly) <= 1:
        return next(((c, term) for term, c in poly), (fmpq(0), ()))
    if poly not in ring.factored:
        ring.factored[poly] = _factor(ring, poly)
    return ring.factored[poly]


def _factor(ring: Ring, poly: Poly) -> tuple[fmpq, Term]:
    top, below = over_denominator(poly)
    if not top:
        return fmpq(0), ()
    common = _content(top)
    constant, factors = UNIT, [*below, *common]
    scale, pieces = _irreducibles(_divided(top, common))
    for piece, multiplicity in pieces:
        unit = _leading(piece)
        constant *= unit**multiplicity
        if not piece.is_constant:
            factors.append((base_atom(piece * (1 / unit)), multiplicity))
    powers: dict[Atom, Exponent] = {}
    for atom, exponent in factors:
        powers[atom] = as_exponent(powers.get(atom, 0) + exponent)
    return constant * scale, tuple(sorted(item for item in powers.items() if item[1]))


def _leading(poly: Poly) -> fmpq:
    """What to divide by to get coprime whole coefficients, the greatest term's positive."""
    size = fmpq(gcd(*(int(c.p) for _, c in poly)), lcm(*(int(c.q) for _, c in poly)))
    return size if poly.terms[max(poly.terms)] > 0 else -size


def _irreducibles(poly: Poly) -> tuple[fmpq, list[tuple[Poly, int]]]:
    ring, atoms = poly.ring, poly.atoms
    powers = [item for term in poly.terms for item in term]
    if len(poly) > MOST_TERMS or (len(powers) == len(atoms) and any(exponent == 1 for _, exponent in powers)):
        return UNIT, [(poly, 1)]
    steps = {atom: lcm(*(e.denominator for other, e in powers if other == atom)) for atom in atoms}
    if any(exponent * steps[atom] > LARGEST_DEGREE for atom, exponent in powers):
        return UNIT, [(poly, 1)]
    ring.spend(len(poly) * len(atoms))
    context = fmpq_mpoly_ctx.get(("x", len(atoms)))
    table = {tuple(int(dict(term).get(atom, 0) * steps[atom]) for atom in atoms): c for term, c in poly}
    scale, pieces = context.from_dict(table).factor()

    def back(degrees: tuple[int, ...]) -> Term:
        pairs = zip(atoms, degrees, strict=True)
        return tuple(sorted((atom, as_exponent(Fraction(int(d), steps[atom]))) for atom, d in pairs if d))

    return scale, [(Poly(ring, {back(d): c for d, c in piece.terms()}), int(k)) for piece, k in pieces]


def cancel(poly: Poly) -> Poly:
    """The same value over one denominator, in lowest terms."""
    constant, factors = factor(poly)
    return poly.ring.monomial(factors, constant) if constant else poly.ring.zero


def reciprocal(poly: Poly) -> Poly:
    constant, factors = factor(poly)
    if not constant:
        raise Undefined("a division by zero")
    return poly.ring.monomial(inverted(factors), 1 / constant)


def unwrapped(ring: Ring, atom: Atom) -> Poly:
    """The value of an atom that `factor` gave."""
    return ring.argument(atom) if ring.kind(atom) in (Kind.BASE, Kind.ALIAS) else ring.of(atom)


def coefficients(poly: Poly, atom: Atom) -> dict[Exponent, Poly]:
    """The polynomial that multiplies each power of `atom`."""
    found: dict[Exponent, dict[Term, fmpq]] = {}
    for term, c in poly:
        found.setdefault(dict(term).get(atom, 0), {})[tuple(item for item in term if item[0] != atom)] = c
    return {exponent: Poly(poly.ring, terms) for exponent, terms in found.items()}
