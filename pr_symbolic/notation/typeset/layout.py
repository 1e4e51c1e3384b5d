"""Lays a written tree out as boxes, in its own order, with the brackets that reading it back needs."""

from collections.abc import Iterable
from decimal import Context, Decimal
from fractions import Fraction
from itertools import groupby, pairwise

from ...tree import ShapeError
from ...tree import nodes as n
from ...tree.shapes import block_rows
from . import boxes as b
from .boxes import Box, fenced, joined, plain, raised, row
from .markup import glyph, markup, operator_name, sign, words
from .precedence import Level, differentiations, is_operator, level, open_indices, primed, root_degree
from .symbols import index_list, symbol_box

_CONSTANTS = {"pi": glyph(r"\pi"), "e": plain("e"), "infinity": glyph(r"\infty"), "const": words("const")}
_RELATIONS = {"!=": r"\ne", "<=": r"\le", ">=": r"\ge", "=": "=", "<": "<", ">": ">"}
_FOLDS = {
    "sum": glyph(r"\sum"),
    "prod": glyph(r"\prod"),
    "max": operator_name("max"),
    "min": operator_name("min"),
    "argmax": b.Glyph(r"\operatorname*{argmax}", "argmax"),
    "argmin": b.Glyph(r"\operatorname*{argmin}", "argmin"),
}
_FUNCTION_NAMES = {
    "log": "ln", "sign": "sgn", "var": "Var", "cov": "Cov", "asin": "arcsin", "acos": "arccos", "atan": "arctan",
    "acot": "arccot", "asec": "arcsec", "acsc": "arccsc", "asinh": "arsinh", "acosh": "arcosh", "atanh": "artanh",
}  # fmt: skip
_FUNCTION_LETTERS = {"gamma": glyph(r"\Gamma"), "digamma": glyph(r"\psi")}
_FENCES = {"abs": "||", "det": "||", "norm": "‖‖", "floor": "⌊⌋", "ceil": "⌈⌉", "dot": "⟨⟩"}
_NORMS = {"norm1": plain("1"), "norminf": glyph(r"\infty")}
_INFIXES = {"mod": b.Sign(r" \bmod ", " mod ", Level.QUOTIENT), "hadamard": sign(r"\odot")}
_POWER_ON_NAME = frozenset({"sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth"})
_BRACKETS_OPTIONAL = _POWER_ON_NAME | {"log", "logbase", "asin", "acos", "atan"}
_OR = b.Sign(r" \quad \text{or} \quad ", "  or  ", Level.OR)
_TALL = (n.Div, n.Fold, n.Integral, n.Derivative, n.Matrix, n.Cases)
_NEGATIVE = plain("-")
_TRANSPOSED = plain("T")


def blackboard(letter: str) -> Box:
    return b.Marked(r"\mathbb", plain(letter))


def relation_sign(node: n.Relation) -> b.Sign:
    return sign(":=" if node.style == "define" else _RELATIONS.get(node.operator, "\\" + node.operator))


def decimal(value: Fraction, digits: str = "") -> str:
    """A number as it was written, or else in the fewest decimals."""
    if digits.replace(".", "", 1).isdecimal() and digits.isascii() and Fraction(Decimal(digits)) == value:
        return digits
    exact = Context(prec=value.numerator.bit_length() + value.denominator.bit_length() + 1)
    return f"{exact.divide(value.numerator, value.denominator):f}"


class Layout:
    """`context` is everything that will be printed: a name that it uses as a function is never put before a bracket."""

    def __init__(self, *context: n.Node) -> None:
        self._functions = {part.function.key for node in context for part in node.walk() if isinstance(part, n.Apply)}

    def __call__(self, node: n.Node, loosest: Level = Level.OR, *, followed: bool = False) -> Box:
        """`followed` says that another factor comes next, which a prefix must not seem to reach over."""
        if level(node) < loosest or (followed and level(node) == Level.PREFIX):
            return fenced(self._bare(node, False))
        return self._bare(node, followed)

    def listed(self, nodes: Iterable[n.Node]) -> Box:
        return joined(b.COMMA, (self(node, Level.RELATION) for node in nodes))

    def applied(self, function: Box, arguments: Iterable[n.Node], pair: str = "()") -> Box:
        return row(function, fenced(self.listed(arguments), pair))

    def script(self, node: n.Node) -> Box:
        """A script is small, so a simple fraction in it goes on one line."""
        match node:
            case n.Neg(n.Div() as fraction):
                return row(_NEGATIVE, self.script(fraction))
            case n.Div(top, bottom) if level(bottom) >= Level.POWER and not any(
                isinstance(p, _TALL) for p in top.walk()
            ):
                return self(node.replace(style="slash"))
        return self(node)

    def _bare(self, node: n.Node, followed: bool) -> Box:
        match node:
            case n.Symbol():
                return symbol_box(node, [self.script(index) for index in node.indices])
            case n.Number(value):
                return plain(decimal(value, node.style))
            case n.Constant(name):
                return _CONSTANTS[name]
            case n.Add(terms):
                return self._sum(terms)
            case n.Neg(operand):
                return row(_NEGATIVE, self(operand, Level.QUOTIENT))
            case n.Mul(factors):
                return self._product(factors)
            case n.Div(top, bottom) if node.style == "slash":
                return row(self._closed(top), b.SLASH, self(bottom, Level.POWER))
            case n.Div(top, bottom):
                return b.Ratio(self(top), self(bottom))
            case n.Pow():
                return self._power(node, followed)
            case n.Transpose(operand):
                return raised(self._base(operand, True), _TRANSPOSED)
            case n.Call():
                return self._call(node, followed)
            case n.Apply(function, arguments):
                return self.applied(self(function), arguments)
            case n.Opaque(template, arguments):
                return _with_fences(markup(template, [self(argument) for argument in arguments]))
            case n.Fold() | n.Limit() | n.Integral() | n.Derivative() | n.At():
                return self._calculus(node)
            case n.Expectation(body):
                return self.applied(blackboard("E"), [body], "[]")
            case n.Relation() | n.OneOf() | n.Member() | n.And() | n.Or() | n.Indicator() | n.Cases():
                return self._logic(node)
        return self._array(node)

    def _sum(self, terms: tuple[n.Node, ...]) -> Box:
        parts: list[Box] = []
        later: set[n.Key] = set()
        for term in reversed(terms):
            operand = term.operand if isinstance(term, n.Neg) else term
            exposed = not later.isdisjoint(open_indices(operand))
            parts += [self(operand, Level.ATOM if exposed else Level.QUOTIENT), b.PLUS if operand is term else b.MINUS]
            later |= term.free.keys()
        leading = [_NEGATIVE] if parts.pop() is b.MINUS else []
        return row(*leading, *reversed(parts))

    def _product(self, factors: tuple[n.Node, ...], followed: bool = False) -> Box:
        *leading, last = factors
        # One sum in brackets beside another without them looks lopsided.
        paired = isinstance(last, n.Fold) and isinstance(leading[-1], n.Fold)
        boxes = [self(factor, Level.PREFIX, followed=True) for factor in leading]
        boxes.append(self(last, Level.PREFIX, followed=followed or paired))
        parts = [boxes[0]]
        for (left, right), box in zip(pairwise(factors), boxes[1:], strict=True):
            parts += [b.DOT if self._looks_applied(left, right, box) else _between(left, right, b.first(box)), box]
        return row(*parts)

    def _looks_applied(self, left: n.Node, right: n.Node, box: Box) -> bool:
        """`f (x + 1)` for a function f, and `g (-x)` for any scalar g."""
        if not (isinstance(left, n.Symbol) and isinstance(b.first(box), b.Fence)):
            return False
        needless = Level.NEGATION <= level(right) <= Level.PRODUCT
        return left.key in self._functions or (needless and left.is_scalar)

    def _closed(self, node: n.Node) -> Box:
        """A product that does not reach over what comes next."""
        if isinstance(node, n.Mul):
            return self._product(node.factors, followed=True)
        return self(node, Level.PREFIX, followed=True)

    def _power(self, node: n.Pow, followed: bool) -> Box:
        if degree := root_degree(node):
            return b.Root(self(node.base), None if degree == 2 else plain(str(degree)))
        match node:
            case n.Pow(n.Call(name, (argument,)), n.Number()) if name in _POWER_ON_NAME:
                return self._function(raised(operator_name(name), self(node.exponent)), argument, followed)
        return raised(self._base(node.base, isinstance(node.exponent, n.Neg)), self.script(node.exponent))

    def _base(self, node: n.Node, matrix_like: bool) -> Box:
        """People write `A_{ij}^{-1}` and `A_{ij}^T` for an entry of the inverse and of the transpose."""
        ambiguous = matrix_like and isinstance(node, n.Entry) and len(node.indices) == 2
        return fenced(self(node)) if ambiguous else self(node, Level.ATOM)

    def _call(self, node: n.Call, followed: bool) -> Box:
        name, arguments = node.name, node.arguments
        head = arguments[0]
        if name in _FENCES and (name != "det" or node.style == "bars"):
            inner, pair = self.listed(arguments), _FENCES[name]
            # Two bars on each side would be a norm.
            doubled = isinstance(inner, b.Fence) and inner.opening.text * 2 == pair == "||"
            return fenced(fenced(inner) if doubled else inner, pair)
        if name in _NORMS:
            return b.Script(fenced(self(head), "‖‖"), _NORMS[name])
        if name in _INFIXES:
            return joined(_INFIXES[name], (self(argument, Level.FACTOR, followed=True) for argument in arguments))
        match name:
            case "exp" if node.style == "power":
                return raised(plain("e"), self.script(head))
            case "factorial":
                return row(self(head, Level.ATOM), plain("!"))
            case "blocks":
                return b.Grid("bmatrix", tuple(tuple(map(self, cells)) for cells in block_rows(node)))
            case "binom":
                return b.Grid("binom", tuple((self(argument),) for argument in arguments))
            case "normal":
                inner = row(self(head), sign(r"\mid"), self.listed(arguments[1:]))
                return row(b.Marked(r"\mathcal", plain("N")), fenced(inner))
            case "logbase":
                return self._function(b.Script(operator_name("log"), self.script(arguments[1])), head, followed)
            case "var" if not _is_scalar(head):
                name = "cov"
        function = _FUNCTION_LETTERS.get(name) or operator_name(_FUNCTION_NAMES.get(name, name))
        if name in _BRACKETS_OPTIONAL:
            return self._function(function, head, followed)
        return self.applied(function, arguments)

    def _function(self, name: Box, argument: n.Node, followed: bool) -> Box:
        """`ln x`, where nothing could be mistaken for a part of the argument."""
        box = self(argument)
        short = level(argument) == Level.ATOM or (isinstance(box, b.Ratio) and isinstance(argument, n.Div))
        if isinstance(argument, n.Pow) and isinstance(argument.base, n.Symbol):
            short = True
        if not short or followed:
            return row(name, fenced(box))
        # As text, a fraction gets brackets.
        return row(name, b.TIGHT if isinstance(box, b.Ratio) else b.SPACE, box)

    def _calculus(self, node: n.Fold | n.Limit | n.Integral | n.Derivative | n.At) -> Box:
        if isinstance(node, n.Derivative | n.At) and (form := primed(node)):
            function, primes, argument = form
            name = self(function)
            script = name if isinstance(name, b.Script) else b.Script(name)
            return self.applied(script._replace(primes=script.primes + primes), [argument])
        match node:
            case n.Fold():
                # A second sum over the same index would start a new factor.
                loosest = Level.ATOM if node.index.key in open_indices(node.body) else Level.PRODUCT
                return row(self._fold_sign(node), b.SPACE, self(node.body, loosest))
            case n.Limit(body, variable, point, side):
                target = raised(self(point, Level.ATOM), plain(side)) if side else self.script(point)
                approach = row(self(variable), sign(r"\to"), target)
                return row(b.Script(operator_name("lim"), approach), b.SPACE, self(body, Level.PRODUCT))
            case n.Integral(body, variable, lower, upper):
                below, above = (None if end is None else self.script(end) for end in (lower, upper))
                head = b.Script(glyph(r"\int"), below, above)
                return row(head, b.SPACE, self._closed(body), b.THIN, plain("d"), self(variable))
            case n.At(body, variable, value):
                return b.Script(fenced(self(body, Level.PRODUCT), " |"), row(self(variable), sign("="), self(value)))
        return self._derivative(node)

    def _fold_sign(self, node: n.Fold) -> Box:
        head, index, where = _FOLDS[node.operator], self(node.index), node.where
        from_one = node.lower == n.ONE
        match where:
            case None if node.style == "bare":
                return b.Script(head, index)
            case n.Member(element) if element == node.index and from_one:
                return b.Script(head, self(where))
            case n.Relation(_, left) if left == node.index and node.style == "bare":
                return b.Script(head, self(where))
        filters = [] if where is None else [b.COMMA, self(where)]
        if node.style == "bare":
            return b.Script(head, row(index, b.SUCH_THAT, *filters[1:]))
        if not head.large:
            ends = (self.script(node.lower), index, self.script(node.upper))
            return b.Script(head, row(joined(sign(r"\le"), ends), *filters))
        return b.Script(head, row(index, plain("="), self.script(node.lower), *filters), self.script(node.upper))

    def _derivative(self, node: n.Derivative) -> Box:
        body, variables = differentiations(node)
        operand = self(body, Level.PREFIX)
        if node.style == "nabla":
            order = plain(str(len(variables))) if len(variables) > 1 else None
            return row(b.Script(glyph(r"\nabla"), self(node.variable), order), b.SPACE, operand)
        d = plain("d") if node.style in ("d", "d-operator", "prime") else glyph(r"\partial")
        top = raised(d, plain(str(len(variables)))) if len(variables) > 1 else d
        bottom = joined(b.THIN, (row(d, b.LATEX_SPACE, variable) for variable in self._variables(variables)))
        if is_operator(node):
            return row(b.Ratio(top, bottom), b.SPACE, operand)
        return b.Ratio(row(top, b.SPACE if _is_word(b.first(operand)) else b.LATEX_SPACE, operand), bottom)

    def _variables(self, variables: list[n.Node]) -> list[Box]:
        """What stands under the line. A Hessian is by a column and its transpose."""
        if len(variables) == 2 and variables[0] == variables[1] and not _is_scalar(variables[0]):
            return [self(variables[0], Level.POWER), self(n.Transpose(variables[0]))]
        runs = [(variable, len(list(run))) for variable, run in groupby(variables)]
        return [
            raised(self(variable, Level.ATOM), plain(str(count))) if count > 1 else self(variable, Level.POWER)
            for variable, count in runs
        ]

    def _logic(self, node: n.Relation | n.OneOf | n.Member | n.And | n.Or | n.Indicator | n.Cases) -> Box:
        match node:
            case n.Relation(_, left) if node.style == "holds":
                return self(left)
            case n.Relation(_, left, right):
                return row(self(left, Level.SUM), relation_sign(node), self(right, Level.SUM))
            case n.OneOf(element, options):
                return row(self(element, Level.SUM), sign(r"\in"), fenced(self.listed(options), "{}"))
            case n.Member(element, collection):
                return row(self(element, Level.SUM), sign(r"\in"), self(collection))
            case n.And(parts) if node.style == "chain" and (links := _chain(parts)):
                tails = (row(relation_sign(link), self(link.right, Level.SUM)) for link in links)
                return row(self(links[0].left, Level.SUM), *tails)
            case n.And(parts):
                return joined(b.AND, (self(part, Level.RELATION) for part in parts))
            case n.Or(parts):
                return joined(_OR, (self(part, Level.RELATION) for part in parts))
            case n.Indicator(n.Relation("=", left, right)) if node.style == "delta":
                return b.Script(glyph(r"\delta"), index_list([self.script(left), self.script(right)]))
            case n.Indicator(condition):
                return row(blackboard("I"), fenced(self(condition), "[]"))
        tests = [*(row(words("if "), self(condition)) for condition in node.conditions), words("otherwise")]
        return b.Grid("cases", tuple(zip(map(self, node.values), tests, strict=False)))

    def _array(self, node: n.Node) -> Box:
        match node:
            case n.Identity(size) | n.Ones(size):
                letter = plain("I") if isinstance(node, n.Identity) else b.Marked(r"\mathbf", plain("1"))
                return b.Script(letter, self.script(size)) if node.style == "sized" else letter
            case n.Entry(base, indices):
                box, below = self(base), index_list([self.script(index) for index in indices])
                bare = isinstance(base, n.Symbol) and not isinstance(box, b.Script)
                return b.Script(box if bare else fenced(box), below)
            case n.Matrix(entries, width):
                rows = (entries[start : start + width] for start in range(0, len(entries), width))
                return b.Grid("bmatrix", tuple(tuple(map(self, cells)) for cells in rows))
            case n.Table(row_index, column_index, shape, body):
                axes = [self(i) for i, size in zip((row_index, column_index), shape, strict=True) if size != n.ONE]
                return b.Script(fenced(self(body), "[]"), index_list(axes))
        raise TypeError(f"no layout for {type(node).__name__}")


def _with_fences(box: Box) -> Box:
    """Markup leaves brackets as single glyphs, so the bar in `p(x | y)` would pass for the formula's own sign."""
    opened: list[list[Box]] = [[]]
    for item in b.items_of(box):
        if item == plain("("):
            opened.append([])
        elif item == plain(")") and len(opened) > 1:
            inner = opened.pop()
            opened[-1].append(fenced(row(*inner)))
        else:
            opened[-1].append(item)
    return joined(plain("("), (row(*items) for items in opened))


def _between(left: n.Node, right: n.Node, head: Box) -> b.Sign:
    """Digits and words must not run together, nor a number and a fraction look like a mixed number."""
    if isinstance(head, b.Glyph) and head.text[:1].isdigit():
        return b.DOT
    if _is_named(right) and (isinstance(left, n.Number) or level(left) <= Level.SUM):
        return b.THIN
    if isinstance(left, n.Number):
        return b.DOT if isinstance(head, b.Ratio) else b.SPACE if _is_word(head) else b.TIGHT
    return b.DOT if _is_named(left) or _is_named(right) else b.SPACE


def _is_named(node: n.Node) -> bool:
    """A symbol whose name is a word, or a power of one."""
    base = node.base if isinstance(node, n.Pow) else node
    return isinstance(base, n.Symbol) and len(word := base.name.partition("_")[0]) > 1 and word.isalpha()


def _chain(parts: tuple[n.Node, ...]) -> list[n.Relation]:
    """The parts, if each is a relation that starts where the one before it ends."""
    links = [part for part in parts if isinstance(part, n.Relation)]
    meet = len(links) == len(parts) and all(one.right == other.left for one, other in pairwise(links))
    return links if meet else []


def _is_word(box: Box) -> bool:
    return isinstance(box, b.Glyph) and (box.large or len(box.text) > 1)


def _is_scalar(node: n.Node) -> bool:
    """An ill-shaped tree is printed too."""
    try:
        return node.is_scalar
    except ShapeError:
        return True
