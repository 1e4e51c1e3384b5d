"""A plain floating-point reading of the written tree, which shares nothing with the kernel or the rules.

It finds a point where a step's premises hold by numerical root finding, and measures how far a statement fails there.
"""

import math
import operator
import zlib
from itertools import product

import numpy as np
from scipy.integrate import quad
from scipy.optimize import least_squares
from scipy.stats import multivariate_normal

from pr_symbolic import tree as t
from pr_symbolic.tree.build import parts_of

FUNCTIONS = {
    "exp": np.exp,
    "log": np.log,
    "logbase": lambda x, base: np.log(x) / np.log(base),
    "abs": np.abs,
    "tr": np.trace,
    "det": np.linalg.det,
    "norm": np.linalg.norm,
    "max": np.maximum,
    "min": np.minimum,
    "gamma": lambda x: math.gamma(x.item()),
    # SciPy reads one triangle only, which would hide a step in the other from a gradient.
    "normal": lambda x, mean, spread: multivariate_normal.pdf((x - mean).ravel(), cov=(spread + spread.T) / 2),
}
FOLDS = {"sum": sum, "prod": math.prod, "max": max, "min": min}
COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
SAMPLES = 3
CONSTANTS = {"pi": math.pi, "e": math.e, "infinity": 1e12}


class Beyond(Exception):
    """The oracle does not know this notation."""


class Point:
    """Every value is a two-dimensional array, drawn when it is first asked for."""

    def __init__(self, givens, premises):
        self.givens, self.free, self.options, self.definite = givens, {}, {}, set()
        self.positive, self.premises = set(), list(premises)
        for premise in givens.premises:
            match premise.statement:
                case t.Relation("succ", t.Symbol() as symbol, t.ZERO):
                    self.definite.add(symbol.key)
                case t.Relation(">", t.Symbol() as symbol, t.ZERO):
                    self.positive.add(symbol.key)
                case t.OneOf(t.Symbol() as symbol, options):
                    self.options[symbol.key] = options
                case _:
                    self.premises.append(premise)
        self.definite |= {p.key for law in givens.laws.values() for p in law.parameters[1:2] if isinstance(p, t.Symbol)}
        # Small positive values lie in the domain of most roots and logarithms.
        draws = np.random.Generator.normal, lambda random, size: random.uniform(0.1, 0.4, size)
        # Solving ends on the edge of an inequality, where much is zero, so it is the last resort.
        for solving, self.draw in product((False, True), draws):
            self.free = {}
            with np.errstate(all="ignore"):
                if self._lands(solving):
                    return
        raise Beyond("no point was found where the premises hold")

    def _lands(self, solving):
        def failures(flat=None):
            for key, start in zip(keys, starts, strict=False) if flat is not None else ():
                self.free[key] = flat[start : start + self.free[key].size].reshape(self.free[key].shape)
            return np.concatenate([[0.0], *(self.failure(p.statement, p.every, margin=0.1) for p in self.premises)])

        keys, starts = [], []
        if not np.isfinite(start := failures()).all() or (start.any() and not solving):
            return False
        if start.any():
            keys = list(self.free)
            starts = np.cumsum([0] + [self.free[key].size for key in keys])
            guess = np.concatenate([self.free[key].ravel() for key in keys])
            found = least_squares(failures, guess, gtol=1e-13, xtol=1e-13, max_nfev=60, method="dogbox")
            # Far out, finite differences would lose their digits.
            return np.abs(failures(found.x)).max() <= 1e-8 and np.abs(found.x).max() < 100
        return True

    def failure(self, statement, every=(), margin=0.0):
        """Zeros where the statement holds."""
        found = []
        for indices in product(*(range(1, self._last(index) + 1) for index in every)):
            local = {(index.name, ()): np.array([[k]]) for index, k in zip(every, indices, strict=True)}
            found += [self._failure(part, local, margin).ravel() for part in parts_of(statement)]
        return np.concatenate(found)

    def _last(self, index):
        declaration = self.givens.declarations.get(index.key)
        return self.whole(declaration.upper, {}) if declaration and declaration.upper else 2

    def _failure(self, statement, local, margin):
        if not isinstance(statement, t.Relation):
            raise Beyond(statement)
        left, right = self.value(statement.left, local), self.value(statement.right, local)
        match statement.operator:
            case "=":
                return left - right
            case ">=" | ">":
                return np.maximum(0, right - left + margin * (statement.operator == ">"))
            case "<=" | "<":
                return np.maximum(0, left - right + margin * (statement.operator == "<"))
            case "!=":
                return np.maximum(0, margin - np.abs(left - right))
            case "succ":
                return np.maximum(0, margin - np.linalg.eigvalsh(left - right))
            case "propto" if left.size > 1:
                return left @ right.T - right @ left.T
        raise Beyond(statement)

    def whole(self, node, local):
        return round(self.value(node, local).item())

    def value(self, node, local):
        return np.atleast_2d(self._value(node, local))

    def _value(self, node, local):
        def of(part):
            return self.value(part, local)

        match node:
            case t.Number(value):
                return float(value)
            case t.Constant(name) if name in CONSTANTS:
                return CONSTANTS[name]
            case t.Symbol():
                return self._symbol(node, None, local)
            case t.Apply(function, arguments) if function.key in self.givens.definitions:
                return self._symbol(function, [of(argument) for argument in arguments], local)
            case t.Apply(function, arguments) if function.is_scalar:
                return 2 + np.sin(sum(of(argument).sum() for argument in arguments))
            case t.Opaque() if node.is_scalar:
                return of(t.Symbol(repr(node), tuple(s for s in node.free.values() if (s.name, ()) in local)))
            case t.Integral(body, variable, lower, upper) if upper not in (None, t.Constant("infinity")):
                place, ends = self._place(variable, local), (of(lower).item(), of(upper).item())
                return quad(lambda x: self.value(body, {**local, place: np.array([[x]])}).item(), *ends)[0]
            case t.Add(terms):
                return sum(map(of, terms))
            case t.Neg(operand):
                return -of(operand)
            case t.Mul(factors):
                return _multiplied([of(factor) for factor in factors])
            case t.Div(numerator, denominator):
                return of(numerator) / of(denominator)
            case t.Pow(base, exponent) if base.is_scalar:
                return of(base) ** of(exponent)
            case t.Pow(base, exponent) if of(exponent).item().is_integer():
                if of(exponent) < 0 and np.linalg.cond(of(base)) > 1e6:
                    raise Beyond("the point has made this matrix singular")
                return np.linalg.matrix_power(of(base), self.whole(exponent, local))
            case t.Transpose(operand):
                return of(operand).T
            case t.Identity(size):
                return np.eye(self.whole(size, local))
            case t.Indicator(t.Relation(comparison, left, right)) if comparison in COMPARISONS:
                return float(COMPARISONS[comparison](of(left).item(), of(right).item()))
            case t.Call("var", (operand,)):
                mean = of(t.Expectation(operand))
                return of(t.Expectation(t.Mul((operand, t.Transpose(operand))))) - mean @ mean.T
            case t.Call(name, arguments) if name in FUNCTIONS:
                return FUNCTIONS[name](*map(of, arguments))
            case t.Fold("sum", body=body, where=t.Relation() as where):
                return of(node.replace(body=t.Mul((t.Indicator(where), body)), where=None))
            case t.Fold(fold, index, lower, upper, body, None) if fold in FOLDS:
                steps = range(self.whole(lower, local), self.whole(upper, local) + 1)
                return FOLDS[fold](self.value(body, {**local, (index.name, ()): np.array([[k]])}) for k in steps)
            case t.Limit(body, variable, t.Constant("infinity") as point):
                return self._limit(body, self._place(variable, local), of(point), local)
            case t.Derivative(body, t.Symbol() as variable) if body.is_scalar:
                return self._gradient(self._explicit(body), variable, local)
            case t.Derivative(body, t.Symbol() as variable) if body.shape.columns == t.ONE:
                rows = (t.Entry(body, (t.Number(k + 1),)) for k in range(len(of(body))))
                return np.hstack([self._gradient(row, variable, local) for row in rows]).T
            case t.Entry(base, (index,)):
                return of(base).ravel()[self.whole(index, local) - 1]
            case t.Expectation(body):
                return self._mean(body, local)
        raise Beyond(node)

    def _limit(self, body, place, point, local):
        if any(isinstance(part, t.Fold) for part in self._explicit(body).walk()):
            raise Beyond(body)
        return self.value(body, {**local, place: point})

    def _explicit(self, body):
        """A symbol that a premise solves for stands for that solution."""
        solved = (p.statement for p in self.premises if isinstance(p.statement, t.Relation))
        definition = self.givens.definitions.get(body.key) if isinstance(body, t.Symbol) and not body.indices else None
        return definition.body if definition else next((s.right for s in solved if s.left == body), body)

    def _place(self, symbol, local):
        return symbol.name, tuple(self.whole(index, local) for index in symbol.indices)

    def _symbol(self, symbol, arguments, local):
        place = self._place(symbol, local)
        if place in local:
            return local[place]
        if definition := self.givens.definitions.get(symbol.key):
            slots = {(i.name, ()): np.array([[k]]) for i, k in zip(definition.symbol.indices, place[1], strict=True)}
            passed = {self._place(p, local): a for p, a in zip(definition.parameters, arguments or (), strict=False)}
            return self.value(definition.body, {**local, **slots, **passed})
        match self.givens.domain(symbol.key):
            case "size" | "natural":
                return SAMPLES if symbol.name in "Nn" else 2
            case "index":
                return 2
        if options := self.options.get(symbol.key):
            return self.value(options[(sum(place[1]) + 1) % len(options)], local)
        if place not in self.free:
            shape = [self.whole(size, {}) for size in symbol.shape]
            self.free[place] = self.draw(np.random.default_rng(zlib.crc32(repr(place).encode())), size=shape)
        drawn = self.free[place]
        if symbol.key in self.definite:
            return drawn @ drawn.T + np.eye(len(drawn))
        return 0.5 + drawn**2 if symbol.key in self.positive else drawn

    def _gradient(self, body, variable, local):
        at, place = self.value(variable, local), self._place(variable, local)
        slopes = np.zeros(at.shape)
        for entry in np.ndindex(at.shape):
            step = np.zeros(at.shape)
            step[entry] = 1e-5
            above, below = (self.value(body, {**local, place: at + s}).item() for s in (step, -step))
            slopes[entry] = (above - below) / 2e-5
        return slopes

    def _mean(self, body, local):
        """Moving one coordinate of one sample at a time, both ways, has the right first and second moments."""
        laws = list(self.givens.laws.values())
        if [(law.distribution, len(law.symbol.indices)) for law in laws] == [("bernoulli", 1)]:
            return self._mean_over_coins(body, laws[0], local)
        if len(laws) != 1 or laws[0].distribution != "moments" or len(laws[0].symbol.indices) != 1:
            raise Beyond(body)
        symbol, (mean, spread) = laws[0].symbol, (self.value(p, local) for p in laws[0].parameters)
        places = [(symbol.name, (k,)) for k in range(1, SAMPLES + 1)]
        moves = np.linalg.cholesky(spread).T[:, :, None] * math.sqrt(len(places) * len(mean))
        centre = {**local, **dict.fromkeys(places, mean)}
        outcomes = [{**centre, place: mean + s * move} for place in places for move in moves for s in (1, -1)]
        return sum(self.value(body, outcome) for outcome in outcomes) / len(outcomes)

    def _mean_over_coins(self, body, law, local):
        P, mean = self.value(law.parameters[0], local), 0
        for tosses in product((0, 1), repeat=SAMPLES):
            outcome = {(law.symbol.name, (k,)): np.array([[toss]]) for k, toss in enumerate(tosses, 1)}
            mean += P ** sum(tosses) * (1 - P) ** tosses.count(0) * self.value(body, {**local, **outcome})
        return mean


def _multiplied(factors):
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
