"""The command line. Each module in `commands` is one command, and imports the engine only when it runs."""

import errno
import gc
import io
import pkgutil
import sys
from importlib import import_module

import click

from .. import __version__
from ..tree import PrSymbolicError
from . import commands

_INTERRUPTED = 130
_QUOTED = 48
"""The characters shown on each side of a fault."""

_YOUNG_OBJECTS = 50_000
"""Formulas are many small objects that form no cycles, so collecting after every 700 wastes a tenth of the time."""


class CouldNotRun(click.ClickException):
    """Exit status 1 is kept for a verdict."""

    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in (names := self.list_commands(ctx)):
            raise click.UsageError(f"No such command {cmd_name!r}. The commands are {', '.join(names)}.", ctx)
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except PrSymbolicError as error:
            raise CouldNotRun(_explained(error)) from error
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # Click ends quietly when the reader of its output has gone.
            raise CouldNotRun(
                f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
            ) from error
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)


def _explained(error: PrSymbolicError) -> str:
    """LaTeX that cannot be read is quoted, with a caret under the place."""
    from rich.cells import cell_len

    from ..notation import ReadError

    if not (isinstance(error, ReadError) and error.text):
        return str(error)
    text = "".join(character if character.isprintable() else " " for character in error.text)
    before, after = text[: error.position][-_QUOTED:], text[error.position :][:_QUOTED]
    return f"{error}\n    {before}{after}\n    {' ' * cell_len(before)}^"


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="pr-symbolic")
def main() -> None:
    """Derive, compile and check the algebra of pattern recognition, at any size.

    The exit status is 0 for success, 1 if some mathematics did not pass, and 2 if the command could not run.

    \b
    To start:
      pr-symbolic list
      pr-symbolic derive fisher
      pr-symbolic check homework.tex
    """
    gc.set_threshold(_YOUNG_OBJECTS)
    # A pipe on Windows would otherwise have no Greek letters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
