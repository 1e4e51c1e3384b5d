"""Declarations made in words: "the symmetric matrix $A$", or "$X$ is an $n \\times p$ matrix"."""

from __future__ import annotations

import re
from contextlib import suppress

from ... import tree as t
from ...notation import Reader
from ...notation.reading.outline import named_by
from .chains import Side
from .loading import Formula
from .readings import Declared
from .scope import Fact, Scope

_STRUCTURES = {
    "positive semidefinite": r"semi-? ?definite|\bPSD\b|半正定",
    "positive definite": r"positive[- ]definite|(?<!半)正定",
    "diagonal": r"diagonal matri|(?:is|be) diagonal|对角矩?阵",
    "symmetric": r"(?<![-a])symmetric|covariance matri|(?<![非反])对称|协方差矩?阵",
    "orthogonal": r"ortho(?:gonal|normal)|正交",
    "idempotent": r"idempotent|幂等",
}
_KINDS = {
    "matrix": r"matri(?:x|ces)|矩阵|方阵|[角交称]阵",
    "row": r"row vectors?|行向量",
    "vector": r"vectors?|向量",
    "scalar": r"scalars?|标量|实数",
}
_NOUN = "|".join(_KINDS.values())
_COPULA = r"\s*(?:(?:is|are|be|denotes?)\b|均?[为是]|表示)"
_SIZES = r"\w+\s*(?:\\times|×)\s*\w+"


def hear(subject: Side, neighbours: tuple[Formula | None, Formula, Formula | None], scope: Scope) -> None:
    """Takes in what the words around a formula in a sentence say about the symbol that it starts with."""
    earlier, formula, later = neighbours
    if subject.error or not (name := named_by(subject.text)):
        return
    words, sizes = _description(formula.before, formula.after), ""
    if later and re.fullmatch(rf"{_COPULA}(?: an?| the|一个)?\s*", formula.after) and _is_sizes(later, later.after):
        words, sizes = _description("", "is " + later.after), later.lines[0].text
    elif earlier and _is_sizes(earlier, formula.before) and len(formula.before) < 40 and words.strip():
        sizes = earlier.lines[0].text
    kind = _first(_KINDS, words)
    structure = _first(_STRUCTURES, words) if kind in ("", "matrix") else ""
    with suppress(t.PrSymbolicError):
        if sizes:
            scope.declare_from(rf"{subject.text} \in R^{{{sizes}}}")
        elif kind and isinstance(symbol := Reader().read(subject.text), t.Symbol):
            scope.declare(symbol, Declared(kind))
    if structure and (kind or re.search("[A-Z]", name)):
        key = frozenset([name])
        scope.add(Fact(rf"{subject.text} \text{{ is {structure}}}", "", key, subject.number, scope.position, key=key))


def _is_sizes(formula: Formula, after: str) -> bool:
    return bool(re.fullmatch(_SIZES, formula.lines[0].text) and re.search(_NOUN, after[:40]))


def _description(before: str, after: str) -> str:
    ahead = re.match(rf"{_COPULA}[^,.;:，。；：]{{0,60}}", after)
    behind = re.search(rf"(?:[A-Za-z-]+ ){{0,3}}[\u4e00-\u9fff]{{0,4}}(?:{_NOUN})\s*$", before[-80:])
    words = re.split(r"\b(?:of|with|whose|that|in|for|to)\b|的(?:第|元素|特征值|个数)", ahead[0])[0] if ahead else ""
    said = f"{behind[0] if behind else ''} {words}"
    return "" if re.search(r"\b(?:not|non)\b|不|非", said) else said


def _first(patterns: dict[str, str], words: str) -> str:
    return next((name for name, pattern in patterns.items() if re.search(pattern, words)), "")
