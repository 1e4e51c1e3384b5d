"""The functions that a `Call` may name."""

from typing import Literal, NamedTuple

Rule = Literal["entrywise", "scalars", "square", "any", "pair", "inner", "diag", "moment", "density", "blocks"]


class Signature(NamedTuple):
    """`arity` is None for any number from two up. `rule` says which shapes go in and come out."""

    arity: int | None
    rule: Rule


_ENTRYWISE = (
    "exp log abs sign floor ceil factorial gamma digamma erf "
    "sin cos tan cot sec csc asin acos atan acot asec acsc "
    "sinh cosh tanh coth sech csch asinh acosh atanh"
)

SIGNATURES: dict[str, Signature] = {
    **{name: Signature(1, "entrywise") for name in _ENTRYWISE.split()},
    "logbase": Signature(2, "scalars"),  # (x, base)
    "binom": Signature(2, "scalars"),
    "mod": Signature(2, "scalars"),
    "max": Signature(None, "scalars"),
    "min": Signature(None, "scalars"),
    "gcd": Signature(None, "scalars"),
    "lcm": Signature(None, "scalars"),
    "tr": Signature(1, "square"),
    "det": Signature(1, "square"),
    "norm": Signature(1, "any"),  # Euclidean, or Frobenius
    "norm1": Signature(1, "any"),  # the sum of the absolute entries
    "norminf": Signature(1, "any"),  # the largest absolute entry
    "dot": Signature(2, "inner"),
    "hadamard": Signature(2, "pair"),
    "diag": Signature(1, "diag"),  # a vector's diagonal matrix, or a matrix's diagonal
    "var": Signature(1, "moment"),  # of a vector, its covariance matrix
    "cov": Signature(2, "moment"),
    "normal": Signature(3, "density"),  # (x, mean, variance or covariance)
    "blocks": Signature(None, "blocks"),  # (the blocks to a row, then the blocks row by row)
}
