"""The commands that print derivations."""

import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

import pr_symbolic as pr
from pr_symbolic.cli import main
from pr_symbolic.derive import catalogue


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_help_names_every_command_and_the_version_is_the_package_s():
    assert {"list", "derive", "minimize", "maximize", "gradient", "generate", "check"} <= set(run("-h").stdout.split())
    assert run("--version").stdout == f"pr-symbolic, version {pr.__version__}\n"


def test_list_shows_each_topic_with_both_titles():
    rows = json.loads(run("list", "--format", "json").stdout)
    assert [row["name"] for row in rows] == [entry.name for entry in catalogue.entries()]
    (line,) = [line for line in run("list").stdout.splitlines() if line.split()[0] == "med-boundary"]
    assert "MED分类器的决策边界" in line


@pytest.mark.parametrize(
    ("suffix", "form", "start"),
    [
        (".tex", "latex", "\\documentclass"),
        (".md", "markdown", "## "),
        (".html", "html", "<!doctype"),
        (".json", "json", "["),
    ],
)
def test_the_suffix_chooses_the_format(tmp_path, suffix, form, start):
    target = tmp_path / f"page{suffix}"
    assert run("derive", "med-boundary", "-o", target).exit_code == 0
    page = target.read_text(encoding="utf-8")
    assert page.startswith(start)
    assert page == run("derive", "med-boundary", "--format", form).stdout


def test_a_formula_may_start_like_the_option_for_help():
    assert run("minimize", "-h").stdout == run("minimize", "--help").stdout
    assert "-2h" in run("gradient", "-h^2", "--wrt", "h").stdout


def test_piped_text_has_no_colour_and_no_trailing_spaces():
    page = run("derive", "med-boundary").stdout
    assert "proved" in page
    assert "\x1b" not in page
    assert " \n" not in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["derive"], "either NAME... or --all"),
        (["derive", "fisher", "--all"], "either NAME... or --all"),
        (["derive", "fischer"], "Did you mean fisher"),
        (["derive", "fisher", "-o", "page.docx"], "No format has the suffix .docx"),
        (["derive", "fisher", "--format", "pdf"], "A PDF needs a file"),
        (["derive", "med-boundary", "-o", "missing/page.md"], "No such file or directory"),
        (["minimise"], "The commands are"),
        (["minimize", "x^2"], "Missing option '--wrt'"),
        (["gradient", "a + (x", "--wrt", "x"], "    a + (x\n        ^\n"),
        (["generate"], "in a checkout"),
    ],
)
def test_a_command_that_cannot_run_says_why_and_writes_nothing(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    result = run(*arguments)
    assert (result.exit_code, result.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert message in result.stderr


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["minimize", "(x - a)^2", "--wrt", "x"], ["x = a"]),
        (["maximize", "-(x - a)^2", "--wrt", "x"], ["x = a"]),
        (["minimize", "x^2 + y^2", "--wrt", "x", "--wrt", "y", "--subject-to", "x + y = 2"], ["x = 1", "y = 1"]),
    ],
)
def test_a_problem_is_solved(arguments, expected):
    (record,) = json.loads(run(*arguments, "--format", "json").stdout)
    assert set(expected) <= {result.replace("^*", "") for result in record["results"]}


@pytest.mark.parametrize(("options", "expected"), [([], "3 x^2"), (["--hessian"], "6 x")])
def test_a_gradient_is_taken(options, expected):
    (record,) = json.loads(run("gradient", "x^3", "--wrt", "x", *options, "--format", "json").stdout)
    assert record["results"][-1].endswith(f"= {expected}")


def test_the_numpy_format_is_a_module_that_runs():
    source = run("gradient", "w^T w", "--wrt", "w", "--given", r"w \in R^D", "--format", "numpy").stdout
    module = {"__name__": "generated"}
    exec(source, module)
    function = module[re.findall(r"^def (\w+)", source, re.MULTILINE)[-1]]
    assert function(w=np.array([1.0, 2.0])).tolist() == [2.0, 4.0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--preamble", "old.tex", "-o", "old.tex", "--format", "text"], "is being checked"),
        (["-o", "old.tex"], "No format has the suffix .tex"),
        (["-o", "missing/report.json"], "missing: No such file"),
    ],
)
def test_a_report_does_not_take_the_place_of_a_document(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "work.txt").write_text("x + x = 2 x")
    (tmp_path / "old.tex").write_text("old")
    result = run("check", "work.txt", *options)
    assert (result.exit_code, message in result.stderr, (tmp_path / "old.tex").read_text()) == (2, True, "old")


def test_ctrl_c_ends_quietly_and_keeps_the_old_file(tmp_path, monkeypatch):
    def interrupted(name):
        raise KeyboardInterrupt

    monkeypatch.setattr(catalogue, "derive", interrupted)
    (tmp_path / "page.md").write_text("old")
    result = run("derive", "fisher", "-o", tmp_path / "page.md")
    assert (result.exit_code, result.stderr, (tmp_path / "page.md").read_text()) == (130, "", "old")


@pytest.mark.parametrize("arguments", [["list"], ["derive", "med-boundary"], ["check", __file__]])
def test_a_closed_pipe_gives_no_traceback(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([sys.executable, "-m", "pr_symbolic", *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert result.stderr == b""


def test_output_is_utf8_whatever_the_locale():
    command = [sys.executable, "-m", "pr_symbolic", "list"]
    result = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "决策边界" in result.stdout.decode()
