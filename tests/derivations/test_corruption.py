"""Each checked step is corrupted in turn, and the kernel must pass none that an independent oracle finds false."""

import random

import numpy as np

from pr_symbolic import tree as t
from pr_symbolic.notation.text import to_text
from tests.derivations.points import oracles
from tests.derivations.test_every_topic import CORE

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
        t.Fold: ("body",), t.Expectation: ("body",), t.Transpose: ("operand",), t.Integral: ("body",),
        t.Limit: ("body",),
    }.get(type(node), ())  # fmt: skip
    for name in fields:
        for part, put in places(getattr(node, name)):
            yield part, lambda new, name=name, put=put: node.replace(**{name: put(new)})
    for name in {t.Add: ("terms",), t.Mul: ("factors",), t.And: ("parts",), t.Or: ("parts",)}.get(type(node), ()):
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
    """For each kind of slip, the statements that make it in one place. Both come in a seeded order."""
    chooser = random.Random(seed)
    kinds = [
        [put(new) for part, put in places(statement) if (new := slip(part)) is not None] for slip in SLIPS.values()
    ]
    if isinstance(statement, t.Relation) and statement.operator in ("<", "<=", ">", ">="):
        kinds.append([statement.replace(left=statement.right, right=statement.left)])
    for kind in chooser.sample(kinds, len(kinds)):
        yield chooser.sample(kind, len(kind))


def failure(oracle, step, statement):
    """NaN where the statement has no value."""
    claim = step.grounds.claim(statement)
    try:
        _ = claim.shape
        return np.abs(oracle.failure(claim, {})).max()
    except t.ShapeError:
        return np.inf
    except np.linalg.LinAlgError:
        return np.nan


@np.errstate(all="ignore")
def test_no_corrupted_step_passes(topic):
    """The core topics get every kind of slip in every step. To keep the suite quick, the others get one kind a step."""
    checked, oracle, missed = [step for step in topic.steps if step.grounds], None, []
    for number, step in enumerate(checked):
        found = oracles(step.grounds, step.conditions, oracle)
        oracle = next((each for each in found if np.isfinite(failure(each, step, step.statement))), None)
        assert oracle, f"no point meets the premises of {to_text(step.statement)}"
        assert failure(oracle, step, step.statement) < 1e-5, to_text(step.statement)
        tried = 0
        for kind in corruptions(step.statement, number):
            if false := next((each for each in kind if failure(oracle, step, each) > 1e-3), None):
                assert not step.grounds.judge(false, explain=False).verdict.passed, to_text(false)
                tried += 1
                if topic.name not in CORE:
                    break
        if not tried:
            missed.append(to_text(step.statement))
    # A slip can leave a step true at the point, as it does where both sides are zero.
    assert len(missed) <= len(checked) // 5, missed
