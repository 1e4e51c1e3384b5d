"""Rare scalar functions, named by latex2sympy2. It takes a second to load, so the common ones never come here."""

from functools import cache

from ...tree.functions import SIGNATURES


@cache
def function_named(word: str) -> str | None:
    r"""Our name for `\word`, if latex2sympy2 reads `\word(x)` as a function that we have, of exactly `x`."""
    from latex2sympy2 import latex2sympy

    try:
        answer = latex2sympy(rf"\{word}(x)")
    except Exception:  # It refuses with a bare Exception.
        return None
    name = type(answer).__name__
    return name if name in SIGNATURES and [str(argument) for argument in answer.args] == ["x"] else None
