"""`pr-symbolic grade`, from files to files."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from pr_symbolic.cli import main

EXAMPLE = Path(__file__).parents[2] / "examples/class"
RIGHT = "2 x = 4\nx = 2\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("e.toml").write_text("title = 'Linear'\npoints = 4\ngiven = ['2 x + 3 = 7']\nanswer = 'x = 2'\n")


def grade(*arguments):
    return CliRunner().invoke(main, ["grade", *map(str, arguments)], catch_exceptions=False)


def table(name):
    return list(csv.reader(Path(name).read_text("utf-8-sig").splitlines()))


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")


def test_the_example_class_gets_the_same_marks_from_a_folder_by_one_worker_and_from_a_zip_by_two():
    result = grade(EXAMPLE / "exercise.toml", EXAMPLE / "submissions", "-j", 1)
    assert [row[:3] for row in table("marks.csv")] == [
        ["student", "points", "first_wrong"],
        ["answer-only", "", ""],
        ["by-the-book", "10", ""],
        ["empty", "0", ""],
        ["halfway", "2", ""],
        ["open-bracket", "", ""],
        ["sign-slip", "7.5", "2"],
        ["另一种解法", "10", ""],
    ]
    assert "1  sign, as in" in result.stdout
    assert "7.5 out of 10" in Path("marks-feedback/sign-slip.html").read_text("utf-8")
    assert 'href="./marks-feedback/sign-slip.html"' in Path("marks-summary.html").read_text("utf-8")
    archive = shutil.make_archive("class", "zip", EXAMPLE, "submissions")
    grade(EXAMPLE / "exercise.toml", archive, "-j", 2, "-o", "again.csv")
    assert table("again.csv") == table("marks.csv")


def test_a_submission_that_hits_a_cap_is_flagged_and_the_platforms_get_their_files():
    slow = "\n".join(rf"\int_0^1 e^{{-{k} x t^2}} dt = \int_0^1 e^{{-{2 * k} t^2}} dt" for k in range(1, 1000))
    names = ["a_1_assignsubmission_file/w.txt", "A_2_assignsubmission_file/w.txt", "a_3_assignsubmission_file/w.txt"]
    write({f"in/{name}": text for name, text in zip(names, [slow, RIGHT, "x = 2\n" * 1001], strict=True)})
    assert grade("e.toml", "in", "--seconds", 1, "-j", 1).exit_code == 0
    marks = {row[4]: row for row in table("marks.csv")}
    assert [marks[key][1] for key in "123"] == ["", "4", ""]
    assert "took more than 1 seconds" in marks["1"][3]
    assert "more than 1,000 lines" in marks["3"][3]
    assert ["Participant 2", "A", "4", "4", "-"] in [row[:5] for row in table("marks-moodle.csv")]
    assert len(list(Path("marks-feedback").iterdir())) == 3


def test_ctrl_c_while_marking_keeps_the_old_marks_and_the_old_pages(monkeypatch):
    def interrupted(self, function, jobs):
        yield function(next(jobs))
        raise KeyboardInterrupt

    before = {"in/a.txt": RIGHT, "in/b.txt": RIGHT, "marks.csv": "old", "marks-feedback/a.html": "old"}
    write(before)
    monkeypatch.setattr("pr_symbolic.checking.workers.Workers.map", interrupted)
    assert grade("e.toml", "in").exit_code == 130
    Path("e.toml").unlink()
    assert {path.as_posix(): path.read_text() for path in Path().rglob("*") if path.is_file()} == before


def test_a_sheet_that_cannot_be_written_is_found_before_the_marking(monkeypatch):
    def locked(path, flags):
        raise PermissionError(13, "Permission denied", str(path))

    write({"in/a.txt": RIGHT, "marks.csv": "old"})
    monkeypatch.setattr("os.open", locked)
    result = grade("e.toml", "in")
    assert (result.exit_code, result.stderr) == (2, "Error: marks.csv: Permission denied\n")
    assert not Path("marks-feedback").exists()


def test_gradescope_takes_all_the_files_for_one_student_s():
    write({"in/1.txt": "2 x = 4", "in/2.txt": "x = 2"})
    grade("e.toml", "in", "--gradescope", "results.json")
    assert json.loads(Path("results.json").read_text())["score"] == 4


def test_the_teacher_s_own_files_in_the_folder_are_not_students():
    write({"lina_12_901_a.txt": RIGHT, "marks.csv": "old", "marks-feedback/old.html": ""})
    grade("e.toml", ".")
    assert table("marks-canvas.csv")[2:] == [["lina", "12", "", "4"]]
    assert len(table("marks.csv")) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["wrong.toml", "in"], "wrong.toml: the answer does not follow"),
        (["e.toml", "in", "--gradescope", "e.toml"], "both read and written"),
        (["e.toml", "in", "-o", "nowhere/marks.csv"], "nowhere: No such file"),
        (["e.toml", "in", "-o", "marks.xlsx"], "ends in .csv"),
        (["e.toml", "in", "-o", "in/a.txt"], "ends in .csv"),
        (["e.toml", "in", "--seconds", "inf"], "--seconds"),
        (["e.toml", "bad.zip"], "bad.zip: this is not a zip"),
        (["e.toml", "none"], "no submissions"),
    ],
)
def test_what_cannot_be_marked_is_refused_and_nothing_is_written(arguments, message):
    write(
        {"in/a.txt": RIGHT, "bad.zip": "", "none/.hidden": "", "wrong.toml": "title = ''\npoints = 1\nanswer = '1 = 2'"}
    )
    result = grade(*arguments)
    assert (result.exit_code, message in result.stderr) == (2, True), result.output
    assert not list(Path().glob("marks*"))
