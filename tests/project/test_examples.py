"""The examples in the README, in the docs and in examples/ run. Pages that need more set-up have their own tests."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from pr_symbolic.cli import main
from pr_symbolic.derive import catalogue

ROOT = Path(__file__).parents[2]
FENCED = re.compile(r"```(sh|python)\n(.*?)```", re.DOTALL)
ALL = ["README.md", *sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))]
PAGES = [page for page in ALL if page not in ("docs/own-problems.md", "docs/writing-derivations.md")]
BLOCKS = [
    pytest.param(language, code, id=f"{page}-{at}")
    for page in PAGES
    for at, (language, code) in enumerate(FENCED.findall((ROOT / page).read_text("utf-8")))
]


@pytest.mark.parametrize(("language", "code"), BLOCKS)
def test_a_block_of_the_docs_runs(language, code, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    # The whole handbook has a test of its own, so here `--all` means the topics that the examples name.
    few = tuple(entry for entry in catalogue.entries() if entry.name in ("fisher", "least-squares", "med-boundary"))
    monkeypatch.setattr(catalogue, "entries", lambda: few)
    if language == "python":
        exec(code, {})
        return
    for line in code.replace("\\\n", "").splitlines():
        program, *arguments = shlex.split(line)
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert (program, result.exit_code) == ("pr-symbolic", int(arguments[0] == "check")), result.output


@pytest.mark.parametrize(("script", "ending"), [("fit_line.py", "y = 2 x + 1\n"), ("ridge.py", "w = [0.875 1.375]\n")])
def test_a_script_prints_the_right_answer(script, ending, capsys):
    runpy.run_path(str(ROOT / "examples" / script))
    assert capsys.readouterr().out.endswith(ending)


def test_the_readme_quotes_what_check_prints():
    (quoted,) = re.findall(r"```\n(    &=.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)
    assert quoted in CliRunner().invoke(main, ["check", str(ROOT / "examples/working.tex")]).stdout


def test_the_page_on_checking_quotes_all_that_its_command_prints(monkeypatch):
    page = (ROOT / "docs/checking.md").read_text("utf-8")
    ((command, quoted),) = re.findall(r"```console\n\$ (.*?)\n(.*?)```", page, re.S)
    monkeypatch.chdir(ROOT)
    assert CliRunner().invoke(main, shlex.split(command)[1:]).stdout == quoted


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", ALL)
def test_the_readme_lists_the_page_and_each_of_its_links_lands(page):
    assert page == "README.md" or f"]({page})" in (ROOT / "README.md").read_text("utf-8")
    for name, anchor in re.findall(r"\]\(([\w./-]+\.\w+|(?=#))(?:#([\w-]+))?\)", (ROOT / page).read_text("utf-8")):
        target = (ROOT / page).parent / name if name else ROOT / page
        assert target.exists() and (not anchor or anchor in anchors(target)), (name, anchor)
