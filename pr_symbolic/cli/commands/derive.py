"""`pr-symbolic derive`."""

from pathlib import Path

import click

from ..output import chosen_format, emit_derivations, output_options


@click.command("derive")
@click.argument("names", nargs=-1, metavar="NAME...")
@click.option("--all", "everything", is_flag=True, help="The whole catalogue, as a handbook.")
@output_options
def command(names: tuple[str, ...], everything: bool, form: str | None, output: Path | None) -> None:
    """Print derivations from the catalogue, with each step verified.

    \b
    Examples:
      pr-symbolic derive fisher
      pr-symbolic derive --all -o handbook.pdf
    """
    from ...derive.catalogue import derive, entries

    if everything == bool(names):
        raise click.UsageError("Give either NAME... or --all. `pr-symbolic list` shows the names.")
    form = chosen_format(form, output)
    wanted = dict.fromkeys(names or (entry.name for entry in entries()))
    emit_derivations([derive(name) for name in wanted], form, output)
