"""Two formulas are equal if they differ in one place only, and are equal there."""

from ... import tree as t
from ...tree.scope import all_keys, binders, primed, rebind

# A premise need not hold near the point, or under the mean, so nothing that differentiates or averages is entered.
_TRANSPARENT = (t.Add, t.Neg, t.Mul, t.Div, t.Pow, t.Transpose, t.Call, t.Apply, t.Fold, t.Integral, t.Limit)


def difference(claim: t.Node, taken: set[t.Key]) -> tuple[t.Relation, list[t.Fold]] | None:
    """A smaller equation that gives `claim`, if there is one, and the folds whose indices it must hold for."""
    if not isinstance(claim, t.Relation) or claim.operator != "=":
        return None
    left, right, folds = claim.left, claim.right, list[t.Fold]()
    taken = taken | all_keys(claim)
    while type(left) is type(right) and isinstance(left, _TRANSPARENT) and len(left.children) == len(right.children):
        one, other = left, right
        if isinstance(left, t.Integral | t.Limit) and binders(left) and binders(right):
            anew = primed(left.variable, taken)
            taken.add(anew.key)
            one, other = rebind(left, "variable", anew), rebind(right, "variable", anew)
        pairs = [pair for pair in zip(one.children, other.children, strict=True) if pair[0] != pair[1]]
        if len(pairs) != 1 or not _only_in(one, other, *pairs[0]):
            break
        folds += [one] if isinstance(one, t.Fold) else []
        left, right = pairs[0]
    return None if left is claim.left else (t.Relation("=", left, right), folds)


def _only_in(one: t.Node, other: t.Node, part: t.Node, counterpart: t.Node) -> bool:
    if isinstance(part, t.Statement) or part.shape != counterpart.shape:
        return False
    if isinstance(one, t.Fold | t.Integral | t.Limit):
        return one.replace(body=counterpart) == other
    if isinstance(one, t.Apply) and part is one.function:
        return False
    return one.map(lambda child: counterpart if child is part else child) == other
