"""Writing `numeric/generated`."""

import doctest
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import numeric
import pr_symbolic as pr
from pr_symbolic.codegen import generate, package
from pr_symbolic.derive import catalogue

COMMITTED = Path(numeric.__file__).parent


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A package whose catalogue has one topic."""
    entries = tuple(entry for entry in catalogue.entries() if entry.name == "least-squares")
    monkeypatch.setattr(catalogue, "entries", lambda: entries)
    return tmp_path / "numeric" / "generated"


def test_output_is_what_is_committed_and_check_writes_nothing(folder):
    files = [folder / "__init__.py", folder / "least_squares.py"]
    assert generate(folder, check=True) == files
    assert not folder.exists()
    assert generate(folder) == files
    assert generate(folder, check=True) == []
    assert files[1].read_bytes() == (COMMITTED / "generated" / "least_squares.py").read_bytes()


def test_an_edit_and_a_leftover_are_stale_but_a_stranger_is_kept(folder):
    generate(folder)
    edited, leftover, stranger = (folder / name for name in ("least_squares.py", "old.py", "mine.py"))
    shutil.copy(edited, leftover)
    edited.write_bytes(edited.read_bytes() + b"# edited\n")
    stranger.write_text("x = 1\n")
    assert generate(folder) == [edited, leftover]
    assert sorted(folder.iterdir()) == [folder / "__init__.py", edited, stranger]


def test_a_hand_written_module_joins_the_index(folder):
    generate(folder)
    (folder.parent / "loops.py").write_text('__all__ = ["train"]\n')
    assert generate(folder) == [folder / "__init__.py"]
    assert '"train": ".loops"' in (folder / "__init__.py").read_text()
    (folder.parent / "twin.py").write_text('__all__ = ["fit_line"]\n')
    with pytest.raises(pr.PrSymbolicError, match="two things called fit_line"):
        generate(folder)


def test_topics_shared_among_processes_give_the_same_files(tmp_path, monkeypatch):
    monkeypatch.setattr(package, "_TOPICS_PER_WORKER", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    generate(tmp_path / "generated", only=["mle-prior", "sigmoid-logit"])
    for name in ("mle_prior.py", "sigmoid_logit.py"):
        assert (tmp_path / "generated" / name).read_bytes() == (COMMITTED / "generated" / name).read_bytes()


def test_nothing_is_written_for_a_topic_with_a_wrong_step(folder, monkeypatch):
    @pr.derivation("slip", title="A slip")
    def slip(d):
        d.export("square", d.define("f := (a + b)^2").rewrite("a^2 + b^2", "Square each term."))

    monkeypatch.setattr(catalogue, "entries", lambda: (slip,))
    with pytest.raises(pr.PrSymbolicError, match="slip: step 2 is wrong"):
        generate(folder)
    assert not folder.exists()


def test_numeric_loads_lazily_and_needs_only_numpy():
    script = """
import sys, numeric
assert "numeric.generated.fisher" not in sys.modules
assert all(callable(getattr(numeric, name)) for name in dir(numeric))
assert not {"sympy", "scipy", "flint", "pr_symbolic"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=COMMITTED.parent)
    assert not hasattr(numeric, "no_such_function")


def test_the_manual_runs():
    results = doctest.testfile(str(COMMITTED.parent / "docs" / "numpy.md"), module_relative=False, encoding="utf-8")
    assert results.attempted and not results.failed
