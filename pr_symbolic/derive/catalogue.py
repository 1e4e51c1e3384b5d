"""The catalogue: every `@derivation` in the packages of the entry-point group `pr_symbolic.derivations`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pkgutil import walk_packages
from types import ModuleType
from typing import TYPE_CHECKING

from ..tree import PrSymbolicError

if TYPE_CHECKING:
    from .derivation import Derivation

GROUP = "pr_symbolic.derivations"


@dataclass(frozen=True)
class Entry:
    """A topic. Calling it makes its moves on a new `Derivation`."""

    name: str
    title: str
    chinese_title: str
    number: tuple[int, ...]
    moves: Callable[[Derivation], None]

    @property
    def chapter(self) -> str:
        """The first line of the docstring of the package that holds the topic."""
        package = self.moves.__module__.rpartition(".")[0]
        return ((package and import_module(package).__doc__) or "").strip().partition("\n")[0].removesuffix(".")

    def __call__(self) -> Derivation:
        # Listing the topics needs neither the reader nor the kernel.
        from .derivation import Derivation

        notebook = Derivation(self.name, self.title, self.chinese_title, self.chapter)
        self.moves(notebook)
        return notebook


def derivation(
    name: str, *, title: str, chinese_title: str = "", number: tuple[int, ...] = ()
) -> Callable[[Callable[[Derivation], None]], Entry]:
    """Makes a function a topic. `number` is its chapter and its place there; topics without one come last."""
    return lambda moves: Entry(name, title, chinese_title, number, moves)


@cache
def entries() -> tuple[Entry, ...]:
    """Course by course, in each course's order. Nothing is derived."""
    found: dict[str, Entry] = {}
    for point in sorted(entry_points(group=GROUP), key=lambda point: point.name):
        for entry in sorted(_topics(point.load()), key=lambda entry: (not entry.number, entry.number)):
            if (first := found.setdefault(entry.name, entry)) is not entry:
                raise PrSymbolicError(f"{first.moves.__module__} and {entry.moves.__module__} both derive {entry.name}")
    return tuple(found.values())


def _topics(package: ModuleType) -> Iterator[Entry]:
    inside = walk_packages(getattr(package, "__path__", []), f"{package.__name__}.")
    for module in (package, *(import_module(found.name) for found in inside)):
        yield from (value for value in vars(module).values() if isinstance(value, Entry))


def derive(name: str) -> Derivation:
    """Derives one topic, and has the kernel judge each step."""
    topics = {entry.name: entry for entry in entries()}
    if name not in topics:
        near = [topic for topic in topics if name and name.lower() in topic] or get_close_matches(name.lower(), topics)
        hint = f"Did you mean {' or '.join(near[:3])}?" if near else "`pr-symbolic list` shows them all."
        raise PrSymbolicError(f"there is no derivation named {name!r}. {hint}")
    return topics[name]()
