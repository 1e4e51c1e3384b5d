"""Writes `numeric/generated/`: a module for each derivation, and the index of the whole `numeric` package."""

import ast
import os
import re
import signal
from collections.abc import Collection, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from ..derive import catalogue
from ..files import write_atomically
from ..tree import PrSymbolicError
from .library import import_line
from .modules import function_source, package_module

_MARK = "Written by `pr-symbolic generate`."
# A worker takes about as long to start as a few topics take to derive.
_TOPICS_PER_WORKER = 6


def generate(folder: Path | str, check: bool = False, only: Collection[str] | None = None) -> list[Path]:
    """Returns the files that were stale: with `check` they are left so. `only` names the derivations to compile.

    Nothing is written unless every function has passed its verification.
    """
    folder = Path(folder)
    present = {path: path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.py"))}
    ours = {path: source for path, source in present.items() if _MARK in source and path.stem != "__init__"}
    wanted = {} if only is None else dict(ours)
    names = [entry.name for entry in catalogue.entries()] if only is None else list(only)
    for name, module in zip(names, _modules(names), strict=True):
        wanted.pop(path := folder / f"{re.sub(r'[^a-z0-9]+', '_', name.lower())}.py", None)
        if module:
            wanted[path] = module
    wanted[folder / "__init__.py"] = _index(folder, wanted)
    stale = sorted(path for path in wanted.keys() | ours.keys() if wanted.get(path) != present.get(path))
    for path in [] if check else stale:
        if path in wanted:
            folder.mkdir(parents=True, exist_ok=True)
            write_atomically(path, wanted[path])
        else:
            path.unlink()
    return stale


def _modules(names: list[str]) -> list[str | None]:
    """Nearly all the time is the kernel's, on the steps of each topic. So the topics are shared among the cores."""
    workers = min(os.cpu_count() or 1, len(names) // _TOPICS_PER_WORKER)
    if workers < 2:
        return list(map(_module, names))
    # Ctrl-C is left to this process.
    with ProcessPoolExecutor(workers, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        return list(pool.map(_module, names))


def _module(name: str) -> str | None:
    """It is None for a topic that exports nothing."""
    try:
        derivation = catalogue.derive(name)
        derivation.require_passed()
        functions = [function_source(each, f"Derived in `pr-symbolic derive {name}`.") for each in derivation.exports]
    except PrSymbolicError as error:
        raise PrSymbolicError(f"{name}: {error}") from error
    return package_module(f"{derivation.title}.", functions) if functions else None


def _public_names(source: str, generated: bool) -> Iterator[str]:
    """The functions of a generated module, or the `__all__` of a hand-written one."""
    for statement in ast.parse(source).body:
        match statement:
            case ast.FunctionDef(name) if generated and not name.startswith("_"):
                yield name
            case ast.Assign([ast.Name("__all__")], names):
                yield from ast.literal_eval(names)


def _index(folder: Path, generated: dict[Path, str]) -> str:
    written = [path for path in sorted(folder.parent.glob("*.py")) if not path.name.startswith("_")]
    modules = {f"..{path.stem}": list(_public_names(path.read_text(encoding="utf-8"), False)) for path in written}
    modules |= {f".{path.stem}": list(_public_names(source, True)) for path, source in sorted(generated.items())}
    homes: dict[str, str] = {}
    for module, names in modules.items():
        for name in names:
            if name in homes or f"..{name}" in modules:
                raise PrSymbolicError(f"numeric has two things called {name}: one is in {module.lstrip('.')}.py")
            homes[name] = module[1:] if module.startswith("..") else f".{folder.name}{module}"
    imports = [import_line(module, names, "    ") for module, names in modules.items() if names]
    names = sorted(homes, key=lambda name: (not name.isupper(), not name[0].isupper(), name))
    return "\n".join(
        [
            f'"""Where each function of `numeric` is.\n\n{_MARK} Do not edit.\n"""\n',
            "from typing import TYPE_CHECKING\n\nif TYPE_CHECKING:",
            *(imports or ["    pass"]),
            "\n__all__ = [",
            *(f'    "{name}",' for name in names),
            "]\n\nMODULES = {",
            *(f'    "{name}": "{homes[name]}",' for name in names),
            "}\n",
        ]
    )
