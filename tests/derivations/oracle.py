"""A plain floating-point reading of the written tree, which shares nothing with the kernel or the rules.

Every value is a two-dimensional array. `local` holds the values of bound symbols, by name and indices.
"""

import math
import operator
from itertools import product

import numpy as np
from scipy import special
from scipy.integrate import quad

from pr_symbolic import tree as t


def gaussian_density(x, mean, spread):
    # A gradient moves one entry at a time, and the density knows only the symmetric part.
    spread, offset = (spread + spread.T) / 2, x - mean
    return np.exp(-offset.T @ np.linalg.solve(spread, offset) / 2) / np.sqrt(np.linalg.det(2 * np.pi * spread))


FUNCTIONS = {
    **{name: getattr(np, name) for name in ("exp", "log", "abs", "sign", "floor", "ceil", "sin", "cos", "tanh")},
    **{name: getattr(special, name) for name in ("gamma", "factorial", "binom", "erf")},
    "logbase": lambda x, base: np.log(x) / np.log(base),
    "tr": np.trace,
    "det": np.linalg.det,
    "norm": np.linalg.norm,
    "dot": np.vdot,
    "diag": lambda A: np.diagflat(A) if 1 in A.shape else A.diagonal()[:, None],
    "max": lambda *values: np.max(values),
    "min": lambda *values: np.min(values),
    "normal": gaussian_density,
}
FOLDS = {
    "sum": lambda terms: sum(terms.values()),
    "prod": lambda terms: math.prod(terms.values()),
    "max": lambda terms: max(terms.values()),
    "min": lambda terms: min(terms.values()),
    "argmax": lambda terms: max(terms, key=terms.get),
    "argmin": lambda terms: min(terms, key=terms.get),
}
COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
CONSTANTS = {"pi": math.pi, "e": math.e, "infinity": math.inf}
SAMPLES = 4
FAR = 1e12
STEP = 1e-4


class Beyond(Exception):
    """The oracle does not know this notation."""


def bound(local, symbol, value):
    return {**local, (symbol.name, ()): np.array([[value]])}


class Oracle:
    """`point` gives the values of the symbols that are neither bound nor defined, and the sizes of the families."""

    def __init__(self, givens, premises, point):
        self.givens, self.premises, self.point = givens, premises, point

    def failure(self, statement, local, margin=0.0):
        """Zeros where the statement holds, with `margin` to spare if it is an inequality."""
        match statement:
            case t.And(parts):
                return np.concatenate([self.failure(part, local, margin) for part in parts])
            case t.Or(parts):
                return np.array([min(np.abs(self.failure(part, local, margin)).max() for part in parts)])
            case t.OneOf(element, options):
                return self.failure(t.Or(tuple(t.Relation("=", element, option) for option in options)), local)
            case t.Member():
                return np.array([float(not self._holds(statement, local))])
        left, right = self.value(statement.left, local), self.value(statement.right, local)
        gap = (left - right) / (1 + max(np.abs(left).max(), np.abs(right).max()))
        match statement.operator:
            case "=":
                return gap.ravel()
            case ">=" | ">":
                return np.maximum(0, margin - gap).ravel()
            case "<=" | "<":
                return np.maximum(0, margin + gap).ravel()
            case "!=":
                return np.maximum(0, [margin - np.abs(gap).max()])
            case "succ" | "succeq":
                return np.append(np.maximum(0, margin - np.linalg.eigvalsh(gap)), gap - gap.T)
            case "propto" if left.size > 1:
                return (left @ right.T - right @ left.T).ravel() / (1 + np.abs(left).max() * np.abs(right).max())
        raise Beyond(statement)

    def _holds(self, statement, local):
        match statement:
            case t.Relation(comparison, left, right) if comparison in COMPARISONS:
                return COMPARISONS[comparison](self.value(left, local), self.value(right, local)).all()
            case t.And(parts):
                return all(self._holds(part, local) for part in parts)
            case t.Member(element, collection):
                # The samples are dealt to the classes in turn. A set with no index has every other sample.
                wanted = self.whole(collection.indices[0], local) if collection.indices else 1
                return (self.whole(element, local) - wanted) % self.last(collection, 2) == 0
        raise Beyond(statement)

    def last(self, index, otherwise=SAMPLES):
        declaration = self.givens.declarations.get(index.key)
        return self.whole(declaration.upper, {}) if declaration and declaration.upper else otherwise

    def whole(self, node, local):
        return round(self.value(node, local).item())

    def value(self, node, local):
        value = self._value(node, local)
        return value if getattr(value, "ndim", 0) == 2 else np.array([[value]], float)

    def _value(self, node, local):
        def of(part):
            return self.value(part, local)

        match node:
            case t.Symbol():
                return self._symbol(node, (), local)
            case t.Number(value):
                return float(value)
            case t.Mul(factors):
                return multiplied([of(factor) for factor in factors])
            case t.Add(terms):
                return sum(map(of, terms))
            case t.Neg(operand):
                return -of(operand)
            case t.Transpose(operand):
                return of(operand).T
            case t.Div(numerator, denominator):
                return of(numerator) / of(denominator)
            case t.Pow(base, exponent):
                return raised(of(base), of(exponent).item())
            case t.Constant(name):
                return CONSTANTS.get(name) or of(t.Symbol(name))
            case t.Apply(function, arguments) if function.key in self.givens.definitions:
                return self._symbol(function, [of(argument) for argument in arguments], local)
            case t.Apply(function, arguments):
                return 2 + np.sin(of(function) + sum(of(argument).sum() for argument in arguments))
            case t.Opaque():
                indices = tuple(symbol for symbol in node.free.values() if (symbol.name, ()) in local)
                # p(C_j | x) is one family, whatever letter or number stands for j.
                labels = tuple(i for part in node.arguments if isinstance(part, t.Symbol) for i in part.indices)
                name = repr(node.map(lambda part: part.replace(indices=()) if isinstance(part, t.Symbol) else part))
                return of(t.Symbol(name, labels or indices, node.shape))
            case t.Identity(size):
                return np.eye(self.whole(size, local))
            case t.Ones(size):
                return np.ones((self.whole(size, local), 1))
            case t.Matrix(entries, width):
                return np.array([of(entry).item() for entry in entries]).reshape(-1, width)
            case t.Entry(base, indices):
                return of(base).item(*(self.whole(index, local) - 1 for index in indices))
            case t.Indicator(condition):
                return float(self._holds(condition, local))
            case t.Cases(values, conditions):
                return of(values[[*(self._holds(each, local) for each in conditions), True].index(True)])
            case t.Call("var", (operand,)):
                mean = of(t.Expectation(operand))
                return of(t.Expectation(t.Mul((operand, t.Transpose(operand))))) - mean @ mean.T
            case t.Call(name, arguments) if name in FUNCTIONS:
                return FUNCTIONS[name](*map(of, arguments))
            case t.Fold(fold, index, lower, upper, body, where):
                steps = range(self.whole(lower, local), self.whole(upper, local) + 1)
                places = {k: bound(local, index, k) for k in steps}
                kept = {k: place for k, place in places.items() if where is None or self._holds(where, place)}
                return FOLDS[fold]({k: self.value(body, place) for k, place in kept.items()})
            case t.Limit(body, variable, t.Constant("infinity")):
                body = self._explicit(body)
                if not any(isinstance(part, t.Fold) for part in body.walk()):
                    return self.value(body, bound(local, variable, FAR))
            case t.Integral(body, variable, lower, upper) if upper is not None:
                ends = of(lower).item(), of(upper).item()
                return quad(lambda x: self.value(body, bound(local, variable, x)).item(), *ends, epsabs=1e-5)[0]
            case t.At(body, variable, value):
                return self.value(body, {**local, self._place(variable, local): of(value)})
            case t.Derivative(body, t.Symbol() as variable):
                return self._derivative(self._explicit(body), variable, local)
            case t.Expectation(body):
                outcomes = self._outcomes(local)
                return sum(chance * self.value(body, {**local, **outcome}) for chance, outcome in outcomes)
        raise Beyond(node)

    def _explicit(self, body):
        """A symbol that a premise solves for stands for that solution."""
        if not isinstance(body, t.Symbol):
            return body
        if not body.indices and (definition := self.givens.definitions.get(body.key)):
            return definition.body
        solved = (p.statement for p in self.premises if isinstance(p.statement, t.Relation))
        return next((s.right for s in solved if s.operator == "=" and s.left == body), body)

    def _place(self, symbol, local):
        return symbol.name, tuple(self.whole(index, local) for index in symbol.indices)

    def _symbol(self, symbol, arguments, local):
        place = self._place(symbol, local)
        if place in local:
            return local[place]
        if definition := self.givens.definitions.get(symbol.key):
            for index, k in zip(definition.symbol.indices, place[1], strict=True):
                local = bound(local, index, k)
            passed = {self._place(p, local): a for p, a in zip(definition.parameters, arguments, strict=False)}
            return self.value(definition.body, {**local, **passed})
        return self.point.value(symbol, place, self)

    def _derivative(self, body, variable, local):
        at, place = self.value(variable, local), self._place(variable, local)
        slopes = []
        for step in STEP * np.eye(at.size).reshape(-1, *at.shape):
            above, below = (self.value(body, {**local, place: at + s}) for s in (step, -step))
            slopes.append((above - below) / (2 * STEP))
        if not body.is_scalar:
            return np.hstack(slopes)
        gradient = np.reshape(slopes, at.shape)
        return (gradient + gradient.T) / 2 if self.point.is_symmetric(variable) else gradient

    def _outcomes(self, local):
        """Values of the random symbol with their chances: all of them, or a few that have the right two moments."""
        if len(self.givens.laws) != 1:
            raise Beyond(self.givens.laws)
        (law,) = self.givens.laws.values()
        members = product(*(range(1, self.last(index) + 1) for index in law.symbol.indices))
        places = [(law.symbol.name, indices) for indices in members]
        match law.distribution, [self.value(parameter, local) for parameter in law.parameters]:
            case "bernoulli", [P]:
                for tosses in product((0, 1), repeat=len(places)):
                    chance = P ** sum(tosses) * (1 - P) ** tosses.count(0)
                    yield chance, {place: np.array([[toss]]) for place, toss in zip(places, tosses, strict=True)}
            case "moments" | "normal", [mean, spread]:
                count = len(places) * len(mean)
                moves = np.linalg.cholesky(spread).T[:, :, None] * math.sqrt(count)
                for place, move, sign in product(places, moves, (1, -1)):
                    yield 1 / (2 * count), {**dict.fromkeys(places, mean), place: mean + sign * move}
            case _:
                raise Beyond(law)


def raised(base, exponent):
    if base.size == 1:
        return base.astype(float) ** exponent
    if exponent % 1 == 0:
        return np.linalg.matrix_power(base, int(exponent))
    values, vectors = np.linalg.eigh(base)
    return vectors * values**exponent @ vectors.T


def multiplied(factors):
    """A row is multiplied up to the first column after it, which makes a number."""
    stack = []
    scale = 1.0
    for factor in factors:
        if factor.size > 1 and len(factor) > 1 and stack:
            factor = stack.pop() @ factor
        if factor.size == 1:
            scale = scale * factor
        else:
            stack.append(factor)
    return scale * (np.linalg.multi_dot(stack) if len(stack) > 1 else stack[0] if stack else 1.0)
