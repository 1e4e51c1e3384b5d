"""Where a command's output goes, and in which format."""

from __future__ import annotations

import errno
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from ..files import write_atomically

if TYPE_CHECKING:
    from ..derive.derivation import Derivation

Function = TypeVar("Function", bound=Callable[..., None])

_SUFFIXES = {
    ".txt": "text", ".tex": "latex", ".md": "markdown", ".html": "html", ".htm": "html", ".json": "json",
    ".pdf": "pdf", ".py": "numpy",
}  # fmt: skip
_FORMATS = tuple(dict.fromkeys(_SUFFIXES.values()))

INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
output_option = click.option("-o", "--output", type=OUTPUT, help="Write to FILE. Its suffix chooses the format.")


def emit(content: str | bytes, path: Path | None) -> None:
    """Writes to the file, or to standard output if there is none or it is `-`."""
    if path is None or str(path) == "-":
        click.echo(content, nl=False)
    else:
        write_atomically(path, content)


def require_writable(output: Path) -> None:
    """Fails before the work is done, rather than after it. On Windows, so does a file that Excel has open."""
    if not output.parent.is_dir():
        raise OSError(errno.ENOENT, os.strerror(errno.ENOENT), str(output.parent))
    if output.is_file():
        os.close(os.open(output, os.O_WRONLY))


def output_options(function: Function) -> Function:
    """Adds `--format` and `--output`, for a command that prints derivations."""
    function = output_option(function)
    return click.option("--format", "form", type=click.Choice(_FORMATS), help="The default is text.")(function)


def chosen_format(form: str | None, output: Path | None, suffixes: Mapping[str, str] = _SUFFIXES) -> str:
    """Call it before the work is done, so that a slip in the options costs no time."""
    implied = suffixes.get(output.suffix.lower()) if output else None
    if output is None or str(output) == "-":
        if form == "pdf":
            raise click.UsageError("A PDF needs a file: add -o FILE.pdf.")
    elif form is None and implied is None and output.suffix:
        raise click.UsageError(f"No format has the suffix {output.suffix}. Use {', '.join(suffixes)}, or --format.")
    else:
        require_writable(output)
    return form or implied or "text"


def emit_derivations(derivations: Sequence[Derivation], form: str, output: Path | None) -> None:
    """Exits with status 1 if a step is wrong or undecided, once the page that shows it has been written."""
    from ..render.formats import render

    if form == "numpy":
        emit(_numpy_module(derivations), output)
    elif form == "text" and output is None:
        from ..render.terminal import show

        show(derivations)
    else:
        emit(render(derivations, form), output)
    if any(derivation.verdict in ("wrong", "undecided") for derivation in derivations):
        raise click.exceptions.Exit(1)


def _numpy_module(derivations: Sequence[Derivation]) -> str:
    from ..codegen import to_numpy

    if len(derivations) != 1:
        raise click.UsageError("The numpy format takes one derivation.")
    return to_numpy(derivations[0]).source
