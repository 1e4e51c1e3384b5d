"""Lays out whatever the printers take: a formula, a given, or a condition in words."""

from ...tree import SCALAR, Declaration, Definition, Given, Law, Premise
from ...tree import nodes as n
from . import boxes as b
from .boxes import Box, fenced, joined, plain, row
from .layout import Layout, blackboard
from .markup import glyph, operator_name, sign, words
from .precedence import Level

_DOMAINS = {"real": "R", "integer": "Z", "natural": "N", "size": "N"}
_LAWS: dict[str, tuple[Box, ...]] = {
    "normal": (b.Marked(r"\mathcal", plain("N")),),
    "moments": (),
    **{name: (operator_name(name.title()),) for name in ("bernoulli", "binomial", "poisson", "exponential", "uniform")},
}
_FOR_ALL = b.Sign(r" \quad \text{for all } ", "  for all ", Level.LIST)
_CLASSES = ("C", r"\omega")
_DEFINITENESS = {"succ": " is positive definite", "succeq": " is positive semidefinite"}


def lay_out(item: n.Node | Given) -> Box:
    match item:
        case Declaration():
            return _declaration(item)
        case Definition(symbol, body, parameters):
            head = n.Apply(symbol, parameters) if parameters else symbol
            return lay_out(n.Relation("=", head, body, style="define"))
        case Law(symbol, "unknown"):
            return row(lay_out(symbol), words(" is random"))
        case Law(symbol, distribution, parameters):
            law = Layout(*parameters).applied(row(*_LAWS[distribution]), parameters)
            return row(lay_out(symbol), sign(r"\sim"), law)
        case Premise(statement, every):
            return row(lay_out(statement), *([_FOR_ALL, Layout().listed(every)] if every else []))
    return Layout(item)(item)


def lay_out_condition(condition: n.Node) -> Box:
    """A property of a matrix is put in words."""
    match condition:
        case n.Relation("!=", n.Call("det", (matrix,)), n.ZERO):
            return row(lay_out(matrix), words(" is invertible"))
        case n.Relation(operator, matrix, n.ZERO) if operator in _DEFINITENESS:
            return row(lay_out(matrix), words(_DEFINITENESS[operator]))
    return lay_out(condition)


def _declaration(item: Declaration) -> Box:
    layout, symbol, dots = Layout(), item.symbol, glyph(r"\dots")
    if item.domain == "classes":
        if item.upper is None or not symbol.indices:
            return row(layout(symbol), words(" is a class"))
        ends = [layout(symbol.replace(indices=(end,))) for end in (n.ONE, item.upper)]
        members = ends if item.upper == n.TWO else [ends[0], dots, ends[1]]
        return row(joined(b.COMMA, members), words(" are the classes" if symbol.name in _CLASSES else " are sets"))
    if item.domain == "index" and item.upper is not None:
        domain: Box = fenced(joined(b.COMMA, [plain("1"), dots, layout(item.upper)]), "{}")
    else:
        domain = blackboard(_DOMAINS.get(item.domain, "N"))
    if (shape := symbol.declared) != SCALAR:
        sizes = [layout(size, Level.PRODUCT) for size in shape]
        domain = b.raised(domain, layout(shape.rows) if shape.columns == n.ONE else joined(sign(r"\times"), sizes))
    return row(layout(symbol), sign(r"\in"), domain)
