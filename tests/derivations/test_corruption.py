"""Each checked step is corrupted in turn, and the kernel must pass none that an independent oracle finds false."""

import random
from contextlib import suppress

import numpy as np

from pr_symbolic import tree as t
from tests.derivations.oracle import Beyond, Point

SLIPS = {
    "sign": lambda part: t.Neg(part),
    "factor": lambda part: t.Mul((t.TWO, part)),
    "transpose": lambda part: None if part.is_scalar else t.Transpose(part),
}


def places(node):
    """Each part that holds a value, with the function that puts something else there."""
    if not isinstance(node, t.Statement | t.Constant) and node != t.ZERO:
        yield node, lambda new: new
    fields = {
        t.Relation: ("left", "right"), t.Neg: ("operand",), t.Div: ("numerator", "denominator"), t.Pow: ("base",),
        t.Fold: ("body",), t.Expectation: ("body",), t.Transpose: ("operand",),
    }.get(type(node), ())  # fmt: skip
    for name in fields:
        for part, put in places(getattr(node, name)):
            yield part, lambda new, name=name, put=put: node.replace(**{name: put(new)})
    for name in {t.Add: ("terms",), t.Mul: ("factors",)}.get(type(node), ()):
        parts = getattr(node, name)
        for k, child in enumerate(parts):
            for part, put in places(child):
                yield (
                    part,
                    lambda new, k=k, put=put, name=name, parts=parts: node.replace(
                        **{name: (*parts[:k], put(new), *parts[k + 1 :])}
                    ),
                )


def corruptions(statement, seed):
    chooser = random.Random(seed)
    if isinstance(statement, t.Relation) and statement.operator in ("<", "<=", ">", ">="):
        yield statement.replace(left=statement.right, right=statement.left)
    for slip in SLIPS.values():
        options = [(put, new) for part, put in places(statement) if (new := slip(part)) is not None]
        if options:
            put, new = chooser.choice(options)
            yield put(new)
    if isinstance(statement, t.Relation) and statement.operator in ("<", "<=", ">", ">="):
        yield statement.replace(left=statement.right, right=statement.left)


def failure(point, step, statement):
    claim = step.grounds.claim(statement)
    try:
        _ = claim.shape
    except t.ShapeError:
        return np.inf
    with np.errstate(all="ignore"):
        return np.abs(point.failure(claim)).max()


def test_no_corrupted_step_passes(topic):
    points, false = {}, 0
    checked = [step for step in topic.steps if step.grounds]
    for number, step in enumerate(checked):
        with suppress(Beyond):
            grounds = step.grounds.kernel.givens, step.grounds.premises
            point = points[grounds] = points.get(grounds) or Point(*grounds)
            assert failure(point, step, step.statement) < 1e-5, step.reason
            for corrupted in corruptions(step.statement, number):
                if failure(point, step, corrupted) > 1e-3:
                    false += 1
                    assert not step.grounds.judge(corrupted, explain=False).verdict.passed, (step.reason, corrupted)
    assert false >= len(checked), "the oracle followed too few of the steps: teach it their notation"
