"""What `minimize`, `maximize` and `gradient` share."""

from collections.abc import Callable
from pathlib import Path

import click

from .output import Function, chosen_format, emit_derivations, output_options

FORMULA_FIRST = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
"""A formula may start with a minus sign."""


def _formula(ctx: click.Context, _: click.Parameter, latex: str) -> str:
    """As an option, `-h` would take the start of a formula such as `-h^2`."""
    if latex == "-h":
        click.echo(ctx.get_help())
        ctx.exit()
    return latex


def problem_options(function: Function) -> Function:
    given = click.option("--given", multiple=True, metavar="LATEX", help="A shape, range, definition or premise.")
    return click.argument("latex", callback=_formula, is_eager=True)(given(output_options(function)))


def optimiser(name: str, summary: str) -> Callable[..., None]:
    """The command that calls `minimize` or `maximize`."""

    @click.command(name, help=summary, context_settings=FORMULA_FIRST)
    @click.option("--wrt", multiple=True, required=True, metavar="SYMBOL", help="An unknown. Repeat it for several.")
    @click.option("--subject-to", multiple=True, metavar="LATEX", help="An equality or inequality constraint.")
    @problem_options
    def command(
        latex: str,
        wrt: tuple[str, ...],
        subject_to: tuple[str, ...],
        given: tuple[str, ...],
        form: str | None,
        output: Path | None,
    ) -> None:
        from ..derive import optimise

        form = chosen_format(form, output)
        solved = getattr(optimise, name)(latex, wrt=list(wrt), given=list(given), subject_to=list(subject_to))
        emit_derivations([solved], form, output)

    return command
