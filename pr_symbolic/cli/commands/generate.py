"""`pr-symbolic generate`."""

from pathlib import Path

import click

from .. import CouldNotRun


@click.command("generate")
@click.option("--check", is_flag=True, help="Write nothing, and exit with status 1 if a file is stale.")
def command(check: bool) -> None:
    """Rewrite numeric/generated/ from the catalogue, in a checkout."""
    from ...codegen import generate

    changed = generate(_checkout() / "numeric" / "generated", check=check)
    for path in changed:
        click.echo(f"{'stale' if check else 'wrote'} {path}")
    if not changed:
        click.echo("numeric/generated is up to date.")
    elif check:
        raise click.ClickException("numeric/generated is stale. Run `pr-symbolic generate`.")


def _checkout() -> Path:
    for folder in (Path.cwd(), *Path.cwd().parents):
        if all((folder / part).exists() for part in ("pyproject.toml", "derivations", "numeric")):
            return folder
    raise CouldNotRun("Run this in a checkout of pr-symbolic. For code of your own, use `--format numpy`.")
