"""Finding, ordering and naming the topics."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import pr_symbolic as pr
from pr_symbolic.derive import catalogue

GUIDE = Path(__file__).parents[2] / "docs" / "writing-derivations.md"


def test_topics_come_in_the_order_of_the_course():
    entries = catalogue.entries()
    assert [entry.number for entry in entries] == sorted({entry.number for entry in entries})
    chapters = {entry.name: entry.chapter for entry in entries}
    assert (chapters["med-boundary"], chapters["fisher"]) == ("Distance-based classifiers", "Linear discriminants")


def test_listing_loads_no_algebra():
    code = "import sys; from pr_symbolic.derive.catalogue import entries; entries(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "derivations.linear.fisher" in loaded
    assert {"sympy", "flint", "numpy", "pr_symbolic.kernel", "pr_symbolic.notation"}.isdisjoint(loaded)


@pytest.mark.parametrize(("name", "hint"), [("fischer", "Did you mean fisher"), ("KKT", "svm-kkt"), ("zzz", "list")])
def test_an_unknown_name_suggests_the_nearest(name, hint):
    with pytest.raises(pr.PrSymbolicError, match=hint):
        pr.derive(name)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a course of one module, as a plug-in."""

    def installed(package, source):
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").write_text('"""My course."""')
        (tmp_path / package / "topic.py").write_text(source, encoding="utf-8")
        (record := tmp_path / f"{package}-1.dist-info").mkdir()
        (record / "METADATA").write_text(f"Name: {package}\nVersion: 1\n")
        (record / "entry_points.txt").write_text(f"[{catalogue.GROUP}]\n{package} = {package}\n")
        monkeypatch.syspath_prepend(tmp_path)
        catalogue.entries.cache_clear()

    yield installed
    catalogue.entries.cache_clear()


def guide_example():
    return re.search(r"```python\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)[1]


def test_the_guide_s_example_works_as_a_plug_in(install):
    install("my_course", guide_example())
    d = pr.derive("my-ridge")
    assert (d.chapter, d.verdict) == ("My course", pr.Verdict.PROVED)
    assert d.results[0].to_latex() == r"w = (X^T X + \lambda I)^{-1} X^T y"


def test_two_topics_cannot_share_a_name(install):
    install("rival_course", guide_example().replace("my-ridge", "fisher"))
    with pytest.raises(pr.PrSymbolicError, match="both derive fisher"):
        catalogue.entries()
