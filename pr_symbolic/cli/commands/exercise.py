"""`pr-symbolic exercise`."""

from itertools import islice
from pathlib import Path

import click

from ..output import OUTPUT, emit


@click.command("exercise")
@click.argument("name")
@click.option("--result", type=click.IntRange(1), metavar="N", help="Set the derivation's Nth result that can be set.")
@click.option("-o", "--output", type=OUTPUT, help="Write to FILE.")
def command(name: str, result: int | None, output: Path | None) -> None:
    """Write an exercise for `grade`, from a topic of the catalogue.

    The seven core topics have a ready-made exercise. For any other, or with --result, one is set from the derivation.

    \b
    Examples:
      pr-symbolic exercise least-squares -o exercise.toml
      pr-symbolic exercise pca --result 2
    """
    from ...checking.grading.exercise import ExerciseError, shipped
    from ...checking.grading.setting import exercises_in
    from ...derive.catalogue import derive

    if output and output.is_file():
        raise click.UsageError(f"{output} exists, and may hold your own edits. Remove it, or choose another name.")
    if result is None and name in (ready := shipped()):
        emit(ready[name], output)
        return
    found = list(islice(exercises_in(derive(name)), result or 1))
    if len(found) < (result or 1):
        raise ExerciseError(f"{name} has {len(found)} result{'s' * (len(found) != 1)} that can be set as an exercise")
    emit(found[-1].to_toml(), output)
