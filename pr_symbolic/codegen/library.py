"""The primitives as source code: what a generated module imports, or carries with it when it must run alone."""

import ast
import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

_OWN_NAMES = frozenset({"np", "sizes", "ArrayLike", "abs", "float", "int", "tuple"})


@dataclass(frozen=True)
class Primitive:
    module: str
    source: str
    uses: frozenset[str]


@cache
def _library() -> tuple[dict[str, Primitive], dict[str, str]]:
    """The top-level definitions, each after those that it needs at import, and the module of each outside name."""
    found: dict[str, Primitive] = {}
    outside: dict[str, str] = {}
    paths = {path.name.removesuffix(".py"): path for path in files("numeric").joinpath("primitives").iterdir()}
    for module in sorted(
        (name for name in paths if paths[name].name.endswith(".py")), key=lambda m: (m != "checks", m)
    ):
        source = paths[module].read_text(encoding="utf-8")
        lines = source.splitlines()
        for statement in ast.parse(source).body:
            match statement:
                case ast.Import(names):
                    outside |= {alias.asname or alias.name: "" for alias in names}
                case ast.ImportFrom(str(origin), names, 0):
                    outside |= {alias.name: origin for alias in names}
                case (
                    ast.FunctionDef(name)
                    | ast.ClassDef(name)
                    | ast.Assign([ast.Name(name)])
                    | ast.AnnAssign(ast.Name(name))
                ):
                    own = "\n".join(lines[statement.lineno - 1 : statement.end_lineno])
                    found[name] = Primitive(module, own, _names(statement))
    return found, outside


def _names(tree: ast.AST) -> frozenset[str]:
    return frozenset(node.id for node in ast.walk(tree) if isinstance(node, ast.Name))


@cache
def reserved_names() -> frozenset[str]:
    """The globals of a generated module."""
    return _OWN_NAMES.union(*_library())


def importing(code: str) -> str:
    """The import statements of a module in `numeric.generated`."""
    used, (primitives, outside) = _names(ast.parse(code)), _library()
    modules: dict[str, list[str]] = {}
    for name in used & primitives.keys():
        modules.setdefault(f"..primitives.{primitives[name].module}", []).append(name)
    local = "\n".join(import_line(module, names) for module, names in sorted(modules.items()))
    return "\n\n".join(filter(None, [_outside_imports(used & outside.keys()), local]))


def embedding(code: str) -> tuple[str, str]:
    """The imports of a module that runs alone, and the source of the primitives that it needs."""
    primitives, outside = _library()
    used, waiting = set[str](), set(_names(ast.parse(code)))
    while waiting:
        used.add(name := waiting.pop())
        waiting |= primitives[name].uses - used if name in primitives else set()
    sources = [primitive.source for name, primitive in primitives.items() if name in used]
    constants = [source for source in sources if not re.match(r"def |class ", source)]
    blocks = ["\n".join(constants), *(source for source in sources if source not in constants)]
    return _outside_imports(used & outside.keys()), "\n\n\n".join(blocks)


def _outside_imports(names: frozenset[str] | set[str]) -> str:
    outside = _library()[1]
    whole = [f"import {name}" for name in sorted(names) if not outside[name] and name != "np"]
    origins = sorted({outside[name] for name in names} - {""})
    parts = {origin: import_line(origin, [name for name in names if outside[name] == origin]) for origin in origins}
    standard = whole + [line for origin, line in parts.items() if origin != "numpy.typing"]
    numpy = ["import numpy as np"] * ("np" in names) + [line for origin, line in parts.items() if line not in standard]
    return "\n\n".join("\n".join(group) for group in (standard, numpy) if group)


def import_line(module: str, names: list[str], indent: str = "") -> str:
    """As isort writes it: constants, then classes, then functions."""
    names = sorted(names, key=lambda name: (not name.isupper(), not name[0].isupper(), name.lower()))
    line = f"{indent}from {module} import {', '.join(names)}"
    if len(line) <= 120:
        return line
    return "\n".join([f"{indent}from {module} import (", *(f"{indent}    {name}," for name in names), f"{indent})"])
