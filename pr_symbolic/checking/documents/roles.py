"""Tells a statement that is put forward as a definition or a premise from one that claims something."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ... import tree as t
from ...notation.reading.outline import named_by, names_in
from . import cues
from .chains import Chain
from .scope import Scope
from .steps import Step

ZERO = r"(?:\\[a-z]+\s*\{?)?0\}?"
_DERIVATIVE = r"\\partial|\\nabla|\\[dc]?frac\s*\{\s*(?:\\mathrm\{d\}|d)|[∂∇']"
CALCULUS = rf"{_DERIVATIVE}|\\int|\\lim"
_EXPLAINING = r"where|since|because|\bas\b|with|using|其中|这里|因为|由于"


def role_of(step: Step, claim: t.Node, scope: Scope, ahead: Sequence[Chain]) -> str:
    """What a statement that could not be shown to hold is, if it is plainly no claim."""
    chain, left, right = step.chain, step.left, step.right
    if not step.opens or right.sign in ("approx", "propto"):
        return ""
    if name := scope.fact(left, right).name:
        if _restates(step, name, scope):
            return ""
        computed = isinstance(claim.children[0], t.Derivative | t.Integral | t.Limit) and not named_by(left.text)
        return "" if computed else "a definition"
    if re.search(r"\bor\b|或|\\lor|\\vee", right.text):
        return ""
    if right.sign == "=" and (name := named_by(left.text)) and not _is_solved_later(step, ahead):
        return "an update" if name in names_in(right.text) and "(" not in left.text else "a premise"
    differentiates = isinstance(claim.children[0], t.Derivative) and bool(names_in(right.text))
    if (cues.supposes(chain) and len(chain.sides) == 2 and not differentiates) or (
        right.sign != "=" and names_in(step.text)
    ):
        return "the equation to be solved" if _is_solved_later(step, ahead) else "a premise"
    return "the equation to be solved" if _is_solved_later(step, ahead) else ""


def _restates(step: Step, name: str, scope: Scope) -> bool:
    """`y = 2x` and then `y = 3x` are two examples, unless a word, an arrow or an alignment joins them."""
    known, chain = scope.definition(name), step.chain
    if not (known and known.names and names_in(step.right.text)) or cues.supposes(chain):
        return False
    if known.firm:
        return True
    worded = bool(re.search(r"\w", chain.lead))
    aligned = not worded and step.left.line is not chain.formula.lines[0]
    return known.position == scope.position and (chain.arrow or aligned or (worded and cues.concludes(chain)))


def _is_solved_later(step: Step, ahead: Sequence[Chain]) -> bool:
    """Whether the statements that follow keep to its symbols, and come to a value for one of them."""
    names = names_in(step.text)
    if len(step.chain.sides) > 2:
        return False
    for chain in ahead:
        if len(chain.sides) < 2:
            continue
        moved_on = chain.formula.opens_section and chain.formula is not step.chain.formula
        if moved_on or any(side.error for side in chain.sides) or cues.supposes(chain):
            return False
        first, second = (names_in(side.text) for side in chain.sides[:2])
        unknown = named_by(chain.sides[0].text)
        if unknown in names and unknown not in second and "(" not in chain.sides[0].text:
            return second <= names
        if not first | second <= names:
            return False
    return False


def sets_to_zero(step: Step) -> bool:
    """A closing `= 0` after a derivative means "now set this to zero", and so does an opening `0 =`."""
    chain, right = step.chain, step.right
    if right.sign != "=":
        return False
    if step.opens and re.fullmatch(ZERO, step.left.text):
        return bool(re.search(_DERIVATIVE, right.text))
    if right is not chain.sides[-1] or not re.fullmatch(ZERO, right.text):
        return False
    return bool(re.search(_DERIVATIVE, chain.sides[0].text)) or cues.zeroes(chain) or cues.supposes(chain)


def explanations(ahead: Sequence[Chain]) -> Iterator[Chain]:
    """The statements of a "where ..." after a formula."""
    for at, chain in enumerate(ahead):
        goes_on = at and len(chain.lead) < 60 and not chain.formula.display
        if not (goes_on or re.search(_EXPLAINING, chain.lead.lower())) or chain.formula.opens_section:
            return
        if len(chain.sides) > 1 and chain.sides[1].sign in ("=", ":=") and not any(s.error for s in chain.sides[:2]):
            yield chain
