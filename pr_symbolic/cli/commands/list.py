"""`pr-symbolic list`."""

import json
from itertools import groupby

import click


@click.command("list")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
def command(form: str) -> None:
    """List the catalogue of derivations."""
    from ...derive.catalogue import entries

    found = list(entries())
    if form == "json":
        fields = ("name", "title", "chinese_title", "chapter")
        rows = [{field: getattr(entry, field) for field in fields} for entry in found]
        click.echo(json.dumps(rows, indent=2, ensure_ascii=False))
        return
    width = max((len(entry.name) for entry in found), default=0)
    for chapter, members in groupby(found, key=lambda entry: entry.chapter):
        click.secho(chapter, bold=True)
        for entry in members:
            chinese = click.style(f"  {entry.chinese_title}", dim=True) if entry.chinese_title else ""
            click.echo(f"  {click.style(entry.name.ljust(width), fg='cyan')}  {entry.title}{chinese}")
