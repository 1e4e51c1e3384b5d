"""Puts verified functions into modules: one that runs alone, or one of the `numeric` package."""

import linecache
from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Any

from ..derive.records import Export
from .compiler import Compilation
from .library import embedding, importing
from .names import plain
from .verifying import verify


def function_source(export: Export, origin: str = "") -> str:
    """The source of the function, which has been run against its formula. `origin` ends the docstring."""
    compilation = Compilation(export, origin)
    verify(
        compilation.written, _run(_module("", importing(compilation.source), compilation.source), "numeric.generated")
    )
    return compilation.source


def package_module(title: str, functions: Sequence[str]) -> str:
    code = "\n\n\n".join(functions)
    return _module(f"{plain(title)[:110]}\n\nWritten by `pr-symbolic generate`. Do not edit.\n", importing(code), code)


def standalone_function(export: Export, origin: str) -> Callable[..., Any]:
    """The verified function. Its `source` is a module that needs only NumPy."""
    compilation = Compilation(export, origin)
    imports, primitives = embedding(compilation.source)
    source = _module(f"`{export.name}` comes last. Written by pr-symbolic.", imports, primitives, compilation.source)
    namespace = _run(source, None)
    verify(compilation.written, namespace)
    function: Callable[..., Any] = namespace[export.name]
    vars(function)["source"] = source
    return function


def _module(docstring: str, imports: str, *parts: str) -> str:
    gap = "\n\n\n" if parts[0].startswith(("@", "def ", "class ")) else "\n\n"
    return f'"""{docstring}"""\n\n{imports}{gap}' + "\n\n\n".join(parts) + "\n"


def _run(source: str, package: str | None) -> dict[str, Any]:
    """The source is registered, so that a traceback or `inspect` can show it."""
    filename = f"<pr-symbolic {sha256(source.encode()).hexdigest()[:12]}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    namespace: dict[str, Any] = {"__name__": "generated", "__package__": package}
    exec(compile(source, filename, "exec"), namespace)
    return namespace
