"""`pr-symbolic check`: its formats and its exit status."""

import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import pr_symbolic as pr
from pr_symbolic.cli import main
from pr_symbolic.render.reports.html import report_html

ROOT = Path(__file__).parents[2]


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=None, **files):
        for name, text in files.items():
            Path(name.replace("_", ".")).write_text(text, encoding="utf-8")
        return CliRunner().invoke(main, ["check", *arguments], input=stdin, catch_exceptions=False)

    return run


def test_the_caret_stands_under_the_slip_after_wide_characters(check):
    result = check("a.md", a_md="展开：$(a-b)^2 = a^2 + 2ab + b^2$")
    head, line, caret, evidence, hint, mended, counts = result.stdout.splitlines()
    assert head == "a.md:1:21: wrong: the two sides are not equal"
    assert (line, caret) == ("    展开：$(a-b)^2 = a^2 + 2ab + b^2$", " " * 27 + "^^^")
    assert evidence.startswith("    with a = ") and hint.startswith("    hint: ")
    assert mended == "    try: (a-b)^2 = a^2 - 2ab + b^2"
    assert counts == "0 proved, 0 tested, 1 wrong, 0 assumed, 0 undecided, 0 unreadable"


def test_bare_lines_are_judged_as_the_library_judges_them(check):
    lines = ["2x + 3 = 7", "x = 2", r"\frac{x}{x}", "= 1"]
    records = json.loads(check("-", "--format", "json", stdin="% note\n\n" + "\n".join(lines)).stdout)
    assert [record["verdict"] for record in records] == [line.verdict for line in pr.check(lines).lines]
    assert records[0]["verdict"] == "wrong"
    assert [(record["line"], record["column"]) for record in records] == [(3, 10), (4, 5), (5, 1), (6, 3)]


def test_json_names_the_cell_and_the_line_of_the_right_side(check):
    notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": "$$x + x =\n  3x$$"}]})
    (record,) = json.loads(check("a.ipynb", "--format", "json", a_ipynb=notebook).stdout)
    assert (record["file"], record["cell"], record["line"], record["column"]) == ("a.ipynb", 1, 2, 3)
    assert (record["verdict"], record["mistake"]) == ("wrong", "factor")
    assert record["counterexample"]["left"] != record["counterexample"]["right"]


@pytest.mark.parametrize(
    ("text", "options", "status"),
    [
        ("x + x = 2x", [], 0),
        ("x + x = 3x", [], 1),
        ("x + x = 2x\n(x", [], 1),
        ("", [], 1),
        ("", ["--allow-empty"], 0),
        ("x + x = 2x\nx \\approx y", [], 0),
        ("x + x = 2x\nx \\approx y", ["--strict"], 1),
        ("|x| = x", ["--given", "x > 0"], 0),
        ("x = x", ["--given", "(x"], 2),
        ("$x = x$", ["--given", "(x"], 2),
        ("\0\1", [], 2),
    ],
)
def test_exit_status(check, text, options, status):
    assert check("a.txt", *options, a_txt=text).exit_code == status


def test_a_file_that_is_refused_does_not_stop_the_others(check):
    result = check("a.ipynb", "b.md", a_ipynb="{", b_md="$x + x = 2x$")
    assert (result.exit_code, result.stderr) == (2, "Error: a.ipynb: this is not a Jupyter notebook\n")
    assert result.stdout.startswith("1 proved")


def test_a_folder_is_checked_once_with_the_macros_of_the_main_file(check):
    files = {"main_tex": r"\def\two{2} \input{a}", "a_tex": r"$x + x = \two x$", "requirements_txt": "numpy\nsympy"}
    records = json.loads(check(".", "--format", "json", **files).stdout)
    assert [(record["file"], record["verdict"]) for record in records] == [("a.tex", "proved")]


def test_the_report_never_overwrites_what_it_checks(check):
    assert check("a.md", "-o", "a.md", a_md="$x = x$").exit_code == 2
    assert Path("a.md").read_text() == "$x = x$"


def test_verbose_shows_the_reading_and_quiet_only_the_faults(check):
    assert "    read as: x + x = 2x\n" in check("a.md", "-v", a_md="Let $y = 1$. $x+x=2x$").stdout
    assert "assumed: a definition: y = 1" in check("a.md").stdout
    assert len(check("a.md", "-q").stdout.splitlines()) == 1


def test_the_users_text_stays_text(check):
    name = "a,b%0A.md"
    Path(name).write_text("$x + x = 3x \\text{ <script>\x1b[31m\n::error::boo</script>}$ $<img src=x> = (1$")
    annotations = check(name, "--format", "github").stdout.splitlines()
    assert annotations[0].startswith("::error file=a%2Cb%250A.md,line=1,col=10,title=wrong::")
    assert not [line for line in annotations if line.startswith("::error::")]
    page = check(name, "--format", "html").stdout
    assert "<script" not in page and "<img" not in page and "✗</span> wrong" in page
    assert "\x1b" not in check(name).stdout


def test_a_report_is_typeset_with_marks_that_need_no_colour():
    fragment = report_html(pr.check(["x + x", "= 2x", "= 3x"]))
    assert fragment.count("<li ") == 3 and fragment.count("<math") >= 3
    assert "✓</span> proved" in fragment and "✗</span> wrong" in fragment
    assert "<details><summary>Show the mended line" in fragment


def test_the_hook_passes_a_page_without_mathematics(check):
    entry = next(line for line in (ROOT / ".pre-commit-hooks.yaml").read_text().splitlines() if "entry:" in line)
    options = shlex.split(entry)[3:]
    assert check(*options, "a.md", a_md="# Notes\n\nThere is nothing to see here.").exit_code == 0
    assert check(*options, "b.md", b_md="$x + x = 3x$").exit_code == 1
