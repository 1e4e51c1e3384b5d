"""What the field takes for granted between letters: `a_{ij}` is an entry of `A`, and `x_i` a row or a column of `X`."""

import re
from collections.abc import Iterator

from ...notation.reading.outline import names_in
from .scope import Fact

_APPLIED_E = r"E\}?\s*(?:_|\\left|\\[bB]ig|[(\[])"


def usual_facts(text: str) -> Iterator[Fact]:
    """Each is a guess to be tried, and `words` says what it is."""
    names = names_in(text)
    for name in sorted(names):
        member = f"{_other_case(name)}_"
        if member in names and member != f"{name}_":
            small = re.escape(member[:-1]) + r"\}?\s*"
            if re.search(small + r"_\s*\{\s*[a-z]\s*,?\s*[a-z]\s*\}", text):
                yield _fact(member, "_{ij}", f"{name}_{{ij}}", name, "an entry")
            raised = re.search(small + r"\^\s*\{\s*\(", text)
            if raised or re.search(small + r"_\s*(?:[a-z]|\{\s*[a-z]\s*\})", text):
                script = "^{(i)}" if raised else "_i"
                yield _fact(member, script, f"[{name}_{{ij}}]_j", name, "a row")
                yield _fact(member, script, f"[{name}_{{ji}}]_j", name, "a column")
                yield _fact(member, script, f"{name}_{{ii}}", name, "on the diagonal")
        elif f"{name}_" in names and re.search(re.escape(name) + r"\}?\s*\^\s*\{\s*\([a-z]\)\s*\}(?!\s*_)", text):
            yield _fact(f"{name}_", "^{(i)}", f"{name}_i", name, "an entry")
    if sigmoid := re.search(r"(\\sigma|σ)\s*(?:\\left|\\[bB]igg?l?)?\(", text):
        words = "σ is the logistic function"
        yield Fact(rf"{sigmoid[1]}(u) := \frac{{1}}{{1 + e^{{-u}}}}", r"\sigma", frozenset(), words=words)
    if "E" in names and re.search(r"\^\s*\{?\s*(?:T|-1)|\\lambda", text) and not re.search(_APPLIED_E, text):
        yield Fact("E := I", "E", frozenset(), words="E is the identity")
    if "X" in names and r"\mu_X" in names:
        yield Fact(r"\mu_X := E[X]", r"\mu_X", frozenset("X"), words="μ_X is the mean of X")


def _other_case(name: str) -> str:
    return name.lower() if re.fullmatch(r"[A-Z]|\\Lambda|\\Phi", name) else ""


def _fact(member: str, script: str, value: str, whole: str, role: str) -> Fact:
    symbol = member[:-1] + script
    return Fact(f"{symbol} := {value}", member, frozenset([whole]), words=f"${symbol}$ is {role} of ${whole}$")
