"""Which givens a line may lean on, when it may not lean on all."""

from .. import tree as t
from ..kernel import Kernel, Verdict
from ..tree.build import parts_of


def is_range(premise: t.Premise) -> bool:
    """A bound on one symbol, its few values, or the structure of a matrix: part of saying what the symbol is."""

    def plain(part: t.Node) -> bool:
        match part:
            case t.OneOf(t.Symbol()) | t.Relation("succ" | "succeq", t.Symbol(), t.ZERO):
                return True
            case t.Relation("=", left, right):
                return left == t.Transpose(right) or right == t.Transpose(left)
            case t.Relation(_, left, right):
                return any(
                    isinstance(one, t.Symbol) and not other.free for one, other in ((left, right), (right, left))
                )
        return False

    return all(map(plain, parts_of(premise.statement)))


def has_equations(givens: t.Givens) -> bool:
    """Whether some premise is more than a range, so that working may be solving it."""
    return not all(map(is_range, givens.premises))


def ranges_only(givens: t.Givens) -> t.Givens:
    return givens.with_premises(*filter(is_range, givens.premises))


def _implies(givens: t.Givens, claim: t.Node) -> bool:
    return Kernel(givens).judge(claim, explain=False).verdict is not Verdict.WRONG


def without_line(givens: t.Givens, line: t.Premise) -> t.Givens:
    """The givens that do not themselves amount to `line`, so that an equivalence with it says something."""
    bare, claim = givens.with_premises(), line.statement

    def restates(premise: t.Premise) -> bool:
        if premise.statement == claim:
            return True
        alike = is_range(line) and premise.statement.free.keys() == claim.free.keys()
        return alike and _implies(bare.plus(line), premise.statement) and _implies(bare.plus(premise), claim)

    kept = bare.plus(*(premise for premise in givens.premises if is_range(premise) and not restates(premise)))
    for premise in givens.premises:
        if not is_range(premise) and premise.statement != claim and not _implies(kept.plus(premise), claim):
            kept = kept.plus(premise)
    return kept
