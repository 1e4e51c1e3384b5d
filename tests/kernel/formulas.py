"""Random well-shaped formulas, and plain floating-point values for them and for their normal forms.

Nothing here shares code with either half of the kernel.
"""

import contextlib
import math
import random
from fractions import Fraction

import numpy as np

from pr_symbolic import tree as t
from pr_symbolic.kernel.prove.algebra import Algebra
from pr_symbolic.kernel.prove.knowledge import learn_givens
from pr_symbolic.kernel.prove.lowering import Lowering
from pr_symbolic.kernel.prove.ring import Kind
from pr_symbolic.kernel.prove.vocabulary import Vocabulary
from pr_symbolic.tree.build import call, inverse, number
from pr_symbolic.tree.scope import rebind

N, D = t.Symbol("N"), t.Symbol("D")
VECTOR, SQUARE = t.Shape(D, t.ONE), t.Shape(D, D)
a, b, p = map(t.Symbol, "abp")
u, w = (t.Symbol(name, (), VECTOR) for name in "uw")
A, B, S = (t.Symbol(name, (), SQUARE) for name in "ABS")
i = t.Symbol("i")
GIVENS = t.Givens(
    (
        t.Declaration(N, "size"),
        t.Declaration(D, "size"),
        t.Premise(t.Relation(">", p, t.ZERO)),
        t.Premise(t.Relation("succ", S, t.ZERO)),
        t.Premise(t.OneOf(t.Symbol("t", (i,)), (number(-1), t.ONE)), (i,)),
    )
)


class Formulas:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def any(self, depth):
        return self.random.choice([self.scalar, self.scalar, self.vector, self.matrix])(depth, ())

    def scalar(self, depth, indices):
        pick = self.random.choice
        if depth == 0:
            members = [t.Symbol(name, (index,)) for index in indices for name in "yt"]
            return pick([a, b, p, N, number(pick([1, 2, 3, -1, Fraction(1, 2), 4])), *members, *members, *indices])
        s, v, m = (lambda kind=kind: kind(self._below(depth), indices) for kind in self._kinds())
        return pick(
            [
                lambda: t.Add((s(), s())),
                lambda: t.Add((s(), t.Neg(s()))),
                lambda: t.Mul((s(), s())),
                lambda: t.Div(s(), s()),
                lambda: t.Pow(s(), number(pick([2, 2, 3, -1, -2, Fraction(1, 2), Fraction(1, 3), Fraction(-3, 2)]))),
                lambda: t.Pow(s(), pick([N, a, t.Add((N, t.ONE))])),
                lambda: call(pick(["exp", "log", "log", "abs", "abs", "sin", "cos", "atan"]), s()),
                lambda: call(pick(["max", "min"]), s(), s()),
                lambda: t.Mul((t.Transpose(v()), v())),
                lambda: t.Mul((t.Transpose(v()), m(), v())),
                lambda: call(pick(["tr", "det"]), m()),
                lambda: self._fold(pick(["sum", "sum", "prod"]), self.scalar, depth, indices),
                lambda: t.Derivative(s(), pick([a, p])),
            ]
        )()

    def vector(self, depth, indices):
        if depth == 0:
            return self.random.choice([u, w, *(t.Symbol("x", (index,), VECTOR) for index in indices * 2)])
        s, v, m = (lambda kind=kind: kind(self._below(depth), indices) for kind in self._kinds())
        return self.random.choice(
            [
                lambda: t.Add((v(), t.Neg(v()))),
                lambda: t.Mul((s(), v())),
                lambda: t.Mul((m(), v())),
                lambda: self._fold("sum", self.vector, depth, indices),
                lambda: t.Derivative(self.scalar(depth - 1, indices), w),
            ]
        )()

    def matrix(self, depth, indices):
        if depth == 0:
            return self.random.choice([A, B, S, t.Identity(D)])
        s, v, m = (lambda kind=kind: kind(self._below(depth), indices) for kind in self._kinds())
        return self.random.choice(
            [
                lambda: t.Add((m(), m())),
                lambda: t.Mul((s(), m())),
                lambda: t.Mul((m(), m())),
                lambda: t.Transpose(m()),
                lambda: inverse(m()),
                lambda: t.Mul((v(), t.Transpose(v()))),
                lambda: self._fold("sum", self.matrix, depth, indices),
                lambda: t.Derivative(self.scalar(depth - 1, indices), self.random.choice([A, S])),
            ]
        )()

    def _below(self, depth):
        return max(self.random.randrange(depth), self.random.randrange(depth))

    def _kinds(self):
        return self.scalar, self.vector, self.matrix

    def _fold(self, operator, kind, depth, indices):
        index = t.Symbol("ijklm"[len(indices)])
        lower, upper, where = t.ONE, N, None
        match self.random.randrange(9), indices:
            case 0, _:
                lower = self.random.choice([t.ZERO, t.TWO])
            case 1, _:
                upper = t.Add((N, self.random.choice([t.ONE, t.Neg(t.ONE)])))
            case 2 | 3, [*_, outer]:
                where = t.Relation(self.random.choice(["!=", "<", ">="]), index, outer)
            case 4, [*_, outer]:
                upper = outer
        return t.Fold(operator, index, lower, upper, kind(depth - 1, (*indices, index)), where)


def draw(seed):
    """Values that satisfy the givens. A family has members 0 to N + 1."""
    rng = np.random.default_rng(seed)
    n, d = (int(size) for size in rng.integers(1, 4, 2))
    root = rng.normal(size=(d, d))
    return {
        "N": n,
        "D": d,
        "a": rng.normal(),
        "b": rng.normal(),
        "p": rng.uniform(0.3, 2),
        "u": rng.normal(size=(d, 1)),
        "w": rng.normal(size=(d, 1)),
        "S": root @ root.T + np.eye(d) / 2,
        "A": rng.normal(size=(d, d)),
        "B": rng.normal(size=(d, d)),
        "x": rng.normal(size=(n + 3, d, 1)),
        "y": rng.normal(size=n + 3),
        "t": rng.choice([-1.0, 1.0], size=n + 3),
    }


class NoValue(ArithmeticError):
    """Undefined, or so near to it that floating point cannot be trusted."""


def real_power(base, exponent):
    if (abs(base) < 1e-4 and (exponent < 0 or (exponent % 1 and base))) or abs(exponent) > 50:
        raise NoValue
    if base >= 0 or exponent % 1 == 0:
        return float(base) ** float(exponent)
    if isinstance(exponent, Fraction) and exponent.denominator % 2:
        return (-1) ** exponent.numerator * (-base) ** float(exponent)
    raise NoValue


def _inverse(matrix):
    if np.linalg.svd(matrix)[1][-1] < 1e-2:
        raise NoValue
    return np.linalg.inv(matrix)


def _log(x):
    if x < 1e-4:
        raise NoValue
    return math.log(x)


FUNCTIONS = {"exp": math.exp, "log": _log, "abs": abs, "sin": math.sin, "cos": math.cos, "atan": math.atan}
FUNCTIONS |= {"max": max, "min": min, "tr": np.trace, "det": np.linalg.det, "pi": lambda: math.pi}
COMPARISONS = {"!=": np.not_equal, "<": np.less, ">=": np.greater_equal}


def value(node, env):
    """A float, or a 2-D array."""
    result = _value(node, env)
    if not np.all(np.abs(result) < 1e5):
        raise NoValue
    return float(np.asarray(result).item()) if node.is_scalar else result


def _value(node, env):
    match node:
        case t.Number(number):
            return number
        case t.Symbol(name, indices):
            return env[name][int(value(indices[0], env))] if indices else env[name]
        case t.Identity():
            return np.eye(env["D"])
        case t.Add(terms):
            return sum(value(term, env) for term in terms)
        case t.Neg(operand):
            return -value(operand, env)
        case t.Transpose(operand):
            return value(operand, env).T
        case t.Mul(factors):
            product = 1.0
            for factor in factors:
                product = np.dot(product, value(factor, env))
            return product
        case t.Div(top, bottom):
            return value(top, env) * real_power(value(bottom, env), -1)
        case t.Pow(base, exponent) if base.is_scalar:
            power = value(exponent, env)
            return real_power(value(base, env), power if exponent.free else Fraction(power).limit_denominator(6))
        case t.Pow(base):
            return _inverse(value(base, env))
        case t.Call(name, arguments):
            return FUNCTIONS[name](*(value(argument, env) for argument in arguments))
        case t.Relation(operator, left, right):
            return COMPARISONS[operator](value(left, env), value(right, env))
        case t.Fold(operator, index, lower, upper, body, where):
            scopes = [env | {index.name: k} for k in range(int(value(lower, env)), int(value(upper, env)) + 1)]
            terms = [value(body, scope) for scope in scopes if where is None or value(where, scope)]
            zero = np.zeros([int(value(size, env)) for size in body.shape])
            return sum(terms, zero) if operator == "sum" else math.prod(terms)
        case t.Derivative(body, variable):
            at = np.array(env[variable.name], dtype=float)
            return np.reshape([_slope(body, env, variable.name, at, place) for place in np.ndindex(at.shape)], at.shape)


def _slope(body, env, name, at, place):
    def moved(step):
        point = at.copy()
        point[place] += step
        return value(body, env | {name: point})

    fine, coarse = ((moved(h) - moved(-h)) / (2 * h) for h in (1e-4, 2e-4))
    if abs(fine - coarse) > 1e-5 or abs(moved(1e-4) + moved(-1e-4) - 2 * moved(0)) > 1e-5:
        raise NoValue
    return fine


def normal_value(node, env):
    """The value of the normal form of `node`, entry by entry."""
    vocabulary = Vocabulary(GIVENS)
    ring = vocabulary.ring
    ring.work = 30_000
    lower = Lowering(Algebra(ring, lambda algebra: learn_givens(Lowering(algebra, vocabulary))), vocabulary)
    form, axes, reader = lower(node), lower.axes(node.shape), _NormalForms(ring, env)
    places = np.ndindex(*[env["D"]] * len(axes))
    return [reader.poly(form, {axis: k + 1 for axis, k in zip(axes, place, strict=True)}) for place in places]


class _NormalForms:
    def __init__(self, ring, env):
        self.ring, self.env, self.known = ring, env, {}

    def index(self, index, at):
        return at[index] if index in at else round(self.poly(self.ring.values[index], {}))

    def poly(self, poly, at):
        terms = [float(c) * math.prod(real_power(self.atom(atom, at), e) for atom, e in term) for term, c in poly]
        if any(abs(term) > 1e7 for term in terms):
            raise NoValue
        return sum(terms)

    def atom(self, atom, at):
        key = atom[0], tuple(self.index(index, at) for index in atom[1])
        if key not in self.known:
            self.known[key] = self._atom(self.ring.heads[atom[0]], key[1])
        return self.known[key]

    def _atom(self, head, indices):
        if head.kind is Kind.ENTRY:
            if head.name == "unbounded":
                return self.env["N"] + 2
            (name, members), _ = head.name
            entry = self.env[name][indices[0]] if members else self.env[name]
            return np.asarray(np.asarray(entry)[tuple(k - 1 for k in indices[members:])]).item()
        if head.kind in (Kind.INDEX, Kind.DELTA):
            return indices[0] if head.kind is Kind.INDEX else float(indices[0] == indices[1])
        sizes = [self.index(size, {}) for size in head.own]
        scopes = [dict(enumerate((*indices[: head.free], *(k + 1 for k in place)))) for place in np.ndindex(*sizes)]
        rows = [[self.poly(argument, scope) for argument in head.arguments] for scope in scopes]
        x = rows[0][0] if rows and rows[0] else None
        match head.kind:
            case Kind.SUM | Kind.PRODUCT:
                return (sum if head.kind is Kind.SUM else math.prod)(row[0] for row in rows)
            case Kind.DET:
                return np.linalg.det(np.reshape(rows, sizes))
            case Kind.INVERSE:
                return _inverse(np.reshape(rows, sizes))[indices[-2] - 1, indices[-1] - 1]
            case Kind.POWER:
                return real_power(x, rows[0][1])
            case Kind.FUNCTION:
                return FUNCTIONS[head.name](*rows[0])
            case Kind.MEMBER:
                return self._atom(self.ring.heads[head.name], tuple(map(round, rows[0])))
        meanings = {Kind.ABS: abs, Kind.EXP: math.exp, Kind.LOG: lambda x: _log(abs(x)), Kind.BASE: float}
        meanings |= {Kind.ALIAS: float, Kind.STEP: lambda x: float(x > 1e-9), Kind.NULL: lambda x: float(abs(x) < 1e-9)}
        return meanings[head.kind](x)


def keeps_value(seed, depth=4):
    """Whether the normal form of one random formula has its value. None if there is nothing to compare."""
    node = Formulas(seed).any(depth)
    for attempt in range(3):
        env = draw([seed, attempt])
        try:
            expected = np.ravel(value(node, env))
            return bool(np.allclose(normal_value(node, env), expected, rtol=1e-3, atol=1e-3))
        except (ArithmeticError, t.Unsupported):
            continue
    return None


def shuffled(node, rng):
    """The same value, with terms and scalar factors in another order, and other names for bound indices."""
    node = node.map(lambda child: shuffled(child, rng))
    if isinstance(node, t.Add) or (isinstance(node, t.Mul) and all(factor.is_scalar for factor in node.factors)):
        return type(node)(tuple(rng.sample(node.children, len(node.children))))
    if isinstance(node, t.Fold):
        return rebind(node, "index", t.Symbol(node.index.name + "'"))
    return node


def mutated(node, rng):
    """One slip somewhere: a sign, a factor, a transpose, an order or an exponent."""
    target = rng.choice(list(_operands(node)))
    slips = [t.Neg(target), t.Mul((t.TWO, target))]
    if target.shape.is_square:
        slips += [t.Pow(target, t.TWO), *([t.Transpose(target)] * (not target.is_scalar))]
    if isinstance(target, t.Mul) and all(factor.shape == SQUARE for factor in target.factors):
        slips.append(t.Mul(target.factors[::-1]))
    slip = rng.choice(slips)

    def put(part):
        if part is target:
            return slip
        if isinstance(part, t.Fold | t.Derivative):
            return part.replace(body=put(part.body))
        return part if isinstance(part, t.Symbol | t.Identity) else part.map(put)

    return put(node)


def _operands(node):
    yield node
    if not isinstance(node, t.Symbol | t.Identity):
        for child in [node.body] if isinstance(node, t.Fold | t.Derivative) else node.children:
            yield from _operands(child)


def differs(one, other, seed):
    """Whether two formulas plainly differ at some point where both are defined."""
    for attempt in range(4):
        with contextlib.suppress(ArithmeticError):
            env = draw([seed, attempt])
            if not np.allclose(value(one, env), value(other, env), rtol=1e-2, atol=1e-2):
                return True
    return False
