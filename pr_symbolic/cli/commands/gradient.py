"""`pr-symbolic gradient`."""

from pathlib import Path

import click

from ..output import chosen_format, emit_derivations
from ..problem import FORMULA_FIRST, problem_options


@click.command("gradient", context_settings=FORMULA_FIRST)
@click.option("--wrt", required=True, metavar="SYMBOL", help="A scalar, a vector or a matrix.")
@click.option("--hessian", is_flag=True, help="Go on to the second derivative.")
@problem_options
def command(latex: str, wrt: str, hessian: bool, given: tuple[str, ...], form: str | None, output: Path | None) -> None:
    """Differentiate a LaTeX formula, step by step.

    \b
    Example:
      pr-symbolic gradient '\\ln \\det S' --wrt S --given 'S \\in R^{D \\times D}' --given 'S \\succ 0'
    """
    from ...derive import optimise

    form = chosen_format(form, output)
    differentiate = optimise.hessian if hessian else optimise.gradient
    emit_derivations([differentiate(latex, wrt=wrt, given=list(given))], form, output)
