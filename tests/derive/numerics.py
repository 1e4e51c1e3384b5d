"""Problems with an objective written in NumPy, and the numerical methods that judge the derived answer.

A specification such as `X:ND r:N+ S:DDspd` names each symbol, its axes, and the kind of values that it takes.
"""

import inspect
import re
from dataclasses import dataclass, field

import numpy as np
from scipy import optimize, special

import pr_symbolic as pr

SIZES = {"N": 9, "D": 3, "K": 4, "M": 2}


def spd(a):
    return a @ a.swapaxes(-1, -2) + np.eye(a.shape[-1])


DRAWS = {
    "": lambda a: a,
    "+": lambda a: np.exp(a / 2),
    "big": lambda a: 2 + np.exp(a / 2),
    "unit": special.expit,
    "bit": lambda a: (np.arange(a.size).reshape(a.shape) % 3 == 0) * 1.0,
    "sign": lambda a: np.where(np.arange(a.size).reshape(a.shape) % 3 == 0, 1.0, -1.0),
    "count": lambda a: np.ceil(2 * np.abs(a)),
    "simplex": lambda a: special.softmax(a, axis=-1),
    "sym": lambda a: a + a.T,
    "spd": spd,
}
"""From standard normal numbers to the values of each kind."""

FREE = DRAWS | {"spd": lambda a: a @ a.swapaxes(-1, -2)}
"""How the numerical search keeps an unknown in its domain."""


def parsed(specification):
    entries = (re.fullmatch(r"(\w+):?([A-Z]*)(.*)", entry).groups() for entry in specification.split())
    return [(name, tuple(SIZES[axis] for axis in axes), kind) for name, axes, kind in entries]


def drawn(specification, random):
    return {name: DRAWS[kind](np.array(random.normal(size=shape))) for name, shape, kind in parsed(specification)}


def called(function, values):
    return function(**{name: values[name] for name in inspect.signature(function).parameters})


@dataclass
class Optimum:
    """`zero` and `positive` are the constraints in NumPy. Unless it is `unique`, only the value is compared."""

    name: str
    goal: str
    latex: str
    wrt: object
    given: list
    unknowns: str
    data: str
    objective: object
    subject_to: object = ()
    zero: object = None
    positive: object = None
    unique: bool = True
    sizes: dict = field(default_factory=dict)

    def derive(self):
        return getattr(pr, self.goal)(self.latex, wrt=self.wrt, given=self.given, subject_to=self.subject_to)

    def check(self, derivation, seed=0):
        random, unknowns = np.random.default_rng(seed), parsed(self.unknowns)
        data, sign = drawn(self.data, random), 1 if self.goal == "minimize" else -1
        found = pr.to_numpy(derivation)(**data, **self.sizes)
        found = dict(zip([name for name, _, _ in unknowns], found if unknowns[1:] else [found], strict=True))
        ends = np.cumsum([np.prod(shape, dtype=int) for _, shape, _ in unknowns])

        def point(flat):
            parts = zip(unknowns, np.split(flat, ends[:-1]), strict=True)
            return {name: FREE[kind](part.reshape(shape)) for (name, shape, kind), part in parts}

        def on_flat(function, scale=1):
            return lambda flat: scale * np.ravel(called(function, data | point(flat)))

        kinds = {"eq": self.zero, "ineq": self.positive}
        constraints = [{"type": kind, "fun": on_flat(function)} for kind, function in kinds.items() if function]
        with np.errstate(all="ignore"):
            runs = [
                optimize.minimize(
                    lambda flat: on_flat(self.objective, sign)(flat)[0],
                    random.normal(size=ends[-1]) / 2,
                    method="SLSQP" if constraints else "BFGS",
                    constraints=constraints,
                    tol=1e-12 if constraints else 1e-7,
                )
                for _ in range(4 if constraints else 2)
            ]
        runs = [run for run in runs if np.isfinite(run.fun) and (run.success or not constraints)]
        best = min(runs, key=lambda run: run.fun)
        np.testing.assert_allclose(sign * called(self.objective, data | found), best.fun, rtol=1e-5, atol=1e-6)
        if self.positive:
            assert np.min(called(self.positive, data | found)) > -1e-9
        if self.zero:
            np.testing.assert_allclose(called(self.zero, data | found), 0, atol=1e-9)
        for name, value in point(best.x).items() if self.unique else ():
            assert np.shape(found[name]) == value.shape
            np.testing.assert_allclose(found[name], value, rtol=2e-3, atol=2e-3)


@dataclass
class Slope:
    """The first symbol of `data` is the variable."""

    name: str
    goal: str
    latex: str
    wrt: str
    given: list
    data: str
    function: object

    def derive(self):
        return getattr(pr, self.goal)(self.latex, wrt=self.wrt, given=self.given)

    def check(self, derivation, seed=0):
        data = drawn(self.data, np.random.default_rng(seed))
        name = next(iter(data))

        def slope(function, step):
            def at(x):
                steps = step * np.eye(x.size).reshape(-1, *x.shape)
                columns = np.array([function(x + h) - function(x - h) for h in steps]) / (2 * step)
                return np.moveaxis(columns, 0, -1).reshape(columns.shape[1:] + x.shape)

            return at

        def value(x):
            return called(self.function, data | {name: x})

        wanted = (slope(value, 1e-6) if self.goal == "gradient" else slope(slope(value, 1e-4), 1e-4))(data[name])
        found = pr.to_numpy(derivation)(**data)
        assert np.shape(found) == wanted.shape
        np.testing.assert_allclose(found, wanted, rtol=1e-4, atol=1e-4)
