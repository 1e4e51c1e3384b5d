"""Input that is absurd or past a limit gets a plain answer by every way in: no traceback, no hang and no pass."""

import multiprocessing
import signal
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import pr_symbolic as pr
from pr_symbolic.checking.documents import loading, macros, sources
from pr_symbolic.checking.grading import exercise, script, submissions
from pr_symbolic.checking.grading.exercise import Exercise
from pr_symbolic.checking.workers import Caps
from pr_symbolic.cli import main
from pr_symbolic.notation.reading import errors
from pr_symbolic.render.feedback import Row, assess
from pr_symbolic.web import app, lanes, views

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory")

SECONDS = 10
BYTES = 2**31
LINEAR = Exercise("Linear", 4, ("2 x + 3 = 7",), ("x = 2",))

# Each has the words that its refusal must hold.
UNREADABLE = {
    "empty": ("", "no mathematics"),
    "binary": ("\0\x01\x1b[2J" * 9, "not mathematics"),
    "5,000 brackets": ("(" * 5000 + "x" + ")" * 5000, "6,000 tokens"),
    "60 fractions": (r"\frac{1}{" * 60 + "x" + "}" * 60, "50"),
    "a megabyte": ("x+" * 500_000 + "x", "20,000 characters"),
    "a long number": ("9" * 5000 + " x", "1,000 digits"),
    "an endless macro": (r"\def\a{\a\a}\a x", "not known"),
}
UNDEFINED = {"0/0": r"\frac{x}{x - x}", "a logarithm": r"\ln(-1 - x^2)", "a root": r"x^2 + \sqrt{-1}"}
HUGE = {
    "a tower": "9^{9^{9^{9^9}}} x^2",
    "a factorial": "1000000000! x^2",
    "a sum": r"\sum_{i=1}^{10^{12}} \sin(i x)",
    "a wide power": "(a + b + c + d + f + g + h + x)^{200}",
}


def capped(function, *arguments):
    """A copy of this process has the imports already, so each case can afford its own caps."""
    process = multiprocessing.get_context("fork").Process(target=within_caps, args=(function, *arguments))
    process.start()
    process.join()
    assert process.exitcode == 0


def within_caps(function, *arguments):
    import resource

    held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    _, most = resource.getrlimit(resource.RLIMIT_AS)
    if most == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_AS, (held + BYTES, most))
    signal.setitimer(signal.ITIMER_PROF, SECONDS)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(10 * SECONDS)
    function(*arguments)


def command(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    return result.exit_code, result.output


def outcome(function, *arguments, **options):
    try:
        return function(*arguments, **options)
    except pr.PrSymbolicError as error:
        return error


def never_passes(left, right, folder):
    claim = f"{left} = {right}"
    report = pr.check([left, f"= {right}"])
    assert not report.lines[1].verdict.passed
    assert report._repr_html_()
    for name, text in {"a.txt": claim, "a.tex": f"$${claim}$$"}.items():
        (folder / name).write_text(text * bool(left))
        status, output = command("check", folder / name)
        assert status in (1, 2) and 0 < len(output) < 2000, output[:2000]
    marked = outcome(assess, LINEAR, (Row("student"), [submissions.Upload("a.txt", f"{claim}\nx = 2".encode())]))
    assert isinstance(marked, pr.PrSymbolicError) or marked[0].points != LINEAR.points
    shown = outcome(views.checked, "", claim, explain=True)
    assert isinstance(shown, pr.PrSymbolicError) or not {"proved", "tested"} & set(shown["status"][:-1].split())


def is_refused(formula, words):
    for function in (pr.minimize, pr.gradient):
        assert words in str(outcome(function, formula, wrt="x"))
    assert words in str(outcome(pr.to_numpy, formula))
    assert isinstance(outcome(views.solved, "minimize", formula, "x", "", ""), pr.PrSymbolicError)
    for name in ("minimize", "gradient"):
        status, output = command(name, formula, "--wrt", "x")
        assert status == 2 and words in output and len(output) < 400 and "\x1b" not in output


def gives_no_result(formula):
    assert isinstance(outcome(pr.to_numpy, formula), pr.PrSymbolicError)
    for name in ("minimize", "gradient"):
        status, output = command(name, formula, "--wrt", "x")
        assert (status == 1 and "no result is offered" in output) or (status == 2 and "divides by zero" in output)


def is_not_written_out(formula):
    for name in ("minimize", "gradient"):
        assert 0 < len(command(name, formula, "--wrt", "x")[1]) < 5000
    function = outcome(pr.to_numpy, formula)
    assert isinstance(function, pr.PrSymbolicError) or len(function.source) < 20_000
    assert outcome(views.solved, "gradient", formula, "x", "", "")


@pytest.fixture(scope="module", autouse=True)
def _imported():
    views.warm_up()
    views.solved("minimize", "x^2 - x", "x", "", "")
    command("minimize", "x^2 - x", "--wrt", "x")


@pytest.mark.parametrize("name", UNREADABLE)
def test_what_cannot_be_read_is_refused(name, tmp_path):
    formula, words = UNREADABLE[name]
    capped(never_passes, formula, formula, tmp_path)
    capped(is_refused, formula, words)


@pytest.mark.parametrize("name", UNDEFINED)
def test_what_is_nowhere_defined_does_not_equal_itself(name, tmp_path):
    capped(never_passes, UNDEFINED[name], UNDEFINED[name], tmp_path)
    capped(gives_no_result, UNDEFINED[name])


@pytest.mark.parametrize("name", HUGE)
def test_what_is_huge_is_not_written_out(name, tmp_path):
    capped(never_passes, HUGE[name], HUGE[name] + " + 1", tmp_path)
    capped(is_not_written_out, HUGE[name])


def test_the_docs_state_the_limits_of_the_code():
    page = (Path(__file__).parents[2] / "docs/limits.md").read_text("utf-8")
    for stated in (
        f"{errors.MAX_LENGTH:,} characters, {errors.MAX_TOKENS:,} tokens and {errors.MAX_DEPTH} levels",
        f"{errors.MAX_DIGITS:,} digits",
        f"{sources.MAX_BYTES // 10**6} MB, and {sources.MAX_CHARACTERS:,} characters",
        f"macro | {macros.MAX_EXPANSION:,} characters",
        f"includes | {loading.MAX_INCLUDE_DEPTH} |",
        f"exercise | {exercise.MAX_BYTES // 1000} kB",
        f"{submissions.MAX_FILES:,} files, and {submissions.MAX_EXPANDED // 10**9} GB",
        f"{script.MAX_LINES:,} lines",
        f"{Caps().seconds} s, or",
        f"{Caps().megabytes:,} MB",
        f"{app.MAX_REQUEST // 1000} kB, and {app.CAPS.seconds} s",
        f"at once | {lanes.MOST} |",
    ):
        assert stated in page
