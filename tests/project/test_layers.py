"""Each layer imports only from those above it."""

import ast
import sys
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LAYERS = ["files", "tree", "notation", "kernel", "derive", "codegen", "checking", "render", "web", "cli"]


@cache
def imports(path):
    """Each module that the file imports, and whether it does so inside a method."""
    found = []
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    tree = ast.parse(path.read_text(encoding="utf-8"))
    in_classes = {id(part) for node in ast.walk(tree) if isinstance(node, ast.ClassDef) for part in ast.walk(node)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found += [(alias.name, id(node) in in_classes) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            found += [(f"{module}.{alias.name}", id(node) in in_classes) for alias in node.names]
    return found


def sources(folder):
    found = sorted((ROOT / folder).rglob("*.py"))
    assert found
    return found


def test_every_part_of_the_engine_is_a_layer():
    parts = {path.relative_to(ROOT / "pr_symbolic").parts[0].removesuffix(".py") for path in sources("pr_symbolic")}
    assert parts - {"__init__", "__main__"} <= set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS[1:])
def test_a_layer_imports_only_those_above_it(layer):
    below = LAYERS[LAYERS.index(layer) + 1 :]
    upward = [
        f"{path.relative_to(ROOT)} imports {name}"
        for path in (ROOT / "pr_symbolic" / layer).rglob("*.py")
        for name, in_method in imports(path)
        for package, target, *_ in [[*name.split("."), ""]]
        # A derivation or a report shows itself, in Jupyter for one, by calling a renderer from a method.
        if package == "pr_symbolic" and target in below and not (in_method and target == "render")
    ]
    assert upward == []


def test_the_engine_never_imports_the_catalogue_or_the_numeric_package():
    names = {name.split(".")[0] for path in sources("pr_symbolic") for name, _ in imports(path)}
    assert names.isdisjoint({"derivations", "numeric"})


def test_numeric_imports_numpy_only():
    names = {name.split(".")[0] for path in sources("numeric") for name, _ in imports(path)}
    assert names - sys.stdlib_module_names <= {"numpy", "numeric"}


def test_the_halves_of_the_kernel_share_no_algebra():
    for half, other in [("prove", "refute"), ("refute", "prove")]:
        names = [name for path in sources(f"pr_symbolic/kernel/{half}") for name, _ in imports(path)]
        assert not [name for name in names if name.startswith(f"pr_symbolic.kernel.{other}")]
