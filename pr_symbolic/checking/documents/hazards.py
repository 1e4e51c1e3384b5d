"""Reasons why a step may not mean what it was read to mean. With any of them, a counterexample shows nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from ... import tree as t
from ...notation.reading.knowledge import shape_or_none
from ...notation.text import to_text
from ...tree.build import factors_of
from ..diagnosis.places import Place
from .trials import Trial

_RAISED = r"(\w)\}?\^\{%s[a-z]"
_NO_BRACKET = r"(?![_^']|\s*(?:\\left|\\[bB]igg?l?)?[(\[])(?:\s|\\)"
_LOG_WITH_BRACKETS = r"\S*?(?:log|ln)\}?\s*(?:\\left|\\[bB]igg?l?)?(?:[(\[|]|\\\{)"
_SAID_TO_BE = r"(?s)\\(?:under|over)brace.*\}\s*[_^]\s*(?:\{\s*(?:=|[01]\s*\})|[01])|\\cancel"
_HIGHER_DERIVATIVE = r"[)\]]\s*\^\s*\{\s*\("
_PRIMED_BRACKET = r"\)\s*(?:'|\^\s*\{?\\prime)"
_BARE_NABLA = r"(?:\\nabla|∇)(?!\s*_)"
_ORDERS = ("O", "o", r"\mathcal{O}")
_BRACKETED = r"\s*(?:\\left|\\[bB]igl?)?[(\[].*[)\]]\s*$"


def hazard(trial: Trial, text: str, mended: Place | None = None) -> str:
    """`text` is the step as it was written. If it holds once a place is `mended`, the rest was read rightly."""
    reasons: Iterator[str] = chain(
        _of_brackets(trial.claim, text, mended), _of_notation(trial, text), _of_layout(trial, text)
    )
    if not trial.judgement.clash:
        reasons = chain(reasons, _of_dependence(trial, text, bool(mended)))
    return next(reasons, "")


def _of_brackets(claim: t.Node, text: str, mended: Place | None) -> Iterator[str]:
    """Only the products in or around a mended place are in doubt."""
    doubtful = list(claim.walk())
    if mended:
        pairs = pairwise((*mended.above, mended.node))
        inside = (outer for outer, inner in pairs if isinstance(outer, t.Mul) and not isinstance(inner, t.Symbol))
        doubtful = [] if isinstance(mended.parent, t.Add) else [*inside, *mended.node.walk()]
    for part in doubtful:
        if isinstance(part, t.Mul) and (letter := _may_be_applied(part, text)):
            yield f"{to_text(letter)} may be a function"
    for part in mended.above if mended else claim.walk():
        if isinstance(part, t.Apply) and part.function.name in _ORDERS:
            yield "it has terms of a higher order"
    if any(_may_reach_further(part, text) for part in (doubtful if mended and mended.path else claim.walk())):
        yield "a logarithm without brackets may take more than was read"


def _of_notation(trial: Trial, text: str) -> Iterator[str]:
    claim = trial.claim
    if all(isinstance(side, t.Number) for side in claim.children):
        yield "it may be the end of a proof by contradiction"
    if all(isinstance(side, t.Symbol) for side in claim.children):
        yield "it may only say that two quantities are the same"
    if re.search(_HIGHER_DERIVATIVE, text) or (re.search(_PRIMED_BRACKET, text) and _may_be_functions(claim)):
        yield "a mark on a bracket may be a derivative by a variable that is not named"
    if any(_is_called_with_a_square(part, trial.kernel.givens) for part in claim.walk()):
        yield "a function of a parameter is written as one of its square"
    if re.search(_SAID_TO_BE, text):
        yield "it uses a value that is noted under a brace"
    if set(re.findall(_RAISED % r"\(", text)) & set(re.findall(_RAISED % r"\[", text)):
        yield "its superscripts in round and in square brackets may mean different things"
    if any(isinstance(part, t.Fold) and part.operator.startswith("arg") for part in trial.reading.claim.walk()):
        yield "the range of its arg max or arg min is not known"


def _of_layout(trial: Trial, text: str) -> Iterator[str]:
    parts, clash = list(trial.reading.claim.walk()), trial.judgement.clash
    if clash and any(isinstance(part, t.Matrix | t.Table) and t.ONE in (shape_or_none(part) or ()) for part in parts):
        yield "a list of entries may be a row or a column"
    bodies = (part.body for part in parts if isinstance(part, t.Derivative))
    arrays = [body for body in bodies if shape_or_none(body) not in (None, t.SCALAR)]
    chain_rule = sum(isinstance(body, t.Symbol) for body in arrays) > 1
    if chain_rule or (clash and (arrays or re.search(_BARE_NABLA, text))):
        yield "the layout of its derivatives is not known"


def _of_dependence(trial: Trial, text: str, mended: bool) -> Iterator[str]:
    givens = trial.kernel.givens
    if _filters(trial.core) > _filters(trial.claim):
        yield "it uses a sum over a subset, whose size is not known"
    for part in trial.claim.walk():
        is_moment = isinstance(part, t.Call) and part.name in ("var", "cov")
        if is_moment and givens.laws.keys().isdisjoint(trial.kernel.unfold(part).free):
            yield f"nothing in {to_text(part)} is known to be random"
    if mended:
        return
    bodies = (part.body for part in trial.reading.claim.walk() if isinstance(part, t.Derivative))
    if re.search(_BARE_NABLA, text) and not all(isinstance(body, t.Apply) for body in bodies):
        yield "its ∇ does not say its variable"
    if _repeats_a_free_index(trial.claim, givens):
        yield "a repeated index may be summed over"


def _may_be_functions(claim: t.Node) -> bool:
    """Letters that nothing marks as vectors or matrices."""
    return all(each.name[0].islower() and not each.style for each in claim.free.values() if each.span)


def _is_called_with_a_square(node: t.Node, givens: t.Givens) -> bool:
    r"""`l(\sigma)` and `l(\sigma^2)` are one function to their author."""
    if not (isinstance(node, t.Apply) and (definition := givens.definitions.get(node.function.key))):
        return False
    return any(t.Pow(own, t.TWO) == given for own, given in zip(definition.parameters, node.arguments, strict=False))


def _may_reach_further(node: t.Node, text: str) -> bool:
    r"""`\log \frac{a}{b} c` may be the logarithm of the product."""
    logs = (each for each in factors_of(node)[:-1] if isinstance(each, t.Call) and each.name == "log")
    return any(not re.match(_LOG_WITH_BRACKETS, text[each.span[0] :]) for each in logs if each.span)


def _filters(node: t.Node) -> bool:
    """Whether a sum picks its terms by the value of a label."""
    return any(isinstance(part, t.Fold) and getattr(part.where, "operator", "") == "=" for part in node.walk())


def _may_be_applied(product: t.Mul, text: str) -> t.Node | None:
    """The letter in `r(A)`, whose brackets a product would not need, if it stands nowhere without them."""
    for letter, after in pairwise(product.factors):
        if isinstance(letter, t.Symbol) and re.fullmatch("[a-z]{3,}", letter.name):
            return letter
        if isinstance(letter, t.Symbol) and letter.declared == t.SCALAR and letter.span and after.span:
            needed = isinstance(after, t.Add | t.Neg | t.Div | t.Fold | t.Derivative)
            bare = re.search(r"(?<![\\A-Za-z_])" + re.escape(text[letter.span[0] : letter.span[1]]) + _NO_BRACKET, text)
            if not (needed or bare) and re.match(_BRACKETED, text[letter.span[1] : after.span[1]]):
                return letter
    return None


def _repeats_a_free_index(claim: t.Node, givens: t.Givens) -> bool:
    """Einstein's convention: an index that is twice in a product, and is not on both sides."""
    sides = [{key for key in side.free if givens.domain(key) == "index"} for side in claim.children]
    lone = set.union(*sides) - set.intersection(*sides)
    products = (part for part in claim.walk() if isinstance(part, t.Mul))
    return any(sum(key in factor.free for factor in product.factors) > 1 for product in products for key in lone)
