"""The exercise file, the check of its mathematics, and exercises set from derivations."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import pr_symbolic as pr
from pr_symbolic.checking.grading.exercise import (
    Exercise,
    ExerciseError,
    Milestone,
    load_exercise,
    parse_exercise,
    shipped,
)
from pr_symbolic.checking.grading.problem import Problem
from pr_symbolic.checking.grading.setting import exercises_in
from pr_symbolic.cli import main

HEAD = "title = '一次方程'\npoints = 4\n"
GIVEN = "given = ['2 x = 1']\n"
TEXT = HEAD + GIVEN + "answer = 'x = \\frac12'\n"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("gb18030"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace(" ", "\xa0").encode(),
        ("version = 1\n" + HEAD + "given = '''\n2 x = 1\n'''\n" + 'answer = ["$x = \\\\frac12$"]').encode(),
    ],
)
def test_an_exercise_as_people_save_it(data, tmp_path):
    (tmp_path / "e.toml").write_bytes(data)
    assert load_exercise(tmp_path / "e.toml") == Exercise("一次方程", 4, ("2 x = 1",), (r"x = \frac12",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + r'answer = "x = \frac12"', r"turned \frac into a control character"),
        (HEAD + r'answer = "\bar x = 1"', r"turned \bar into"),
        (HEAD + r'answer = "\theta = 1"', r"turned \theta into"),
        (HEAD + r'answer = "\nabla f = 1"', r"turned \nabla into"),
        (HEAD + r'answer = "\rho = 1"', r"turned \rho into"),
        (HEAD + r'answer = "\sigma = 1"', "single quotes"),
        (HEAD + "answer = ‘x = 1’", "straight quotes"),
        (HEAD + "answer = 'f'(x) = 1'", "three quotes"),
        (TEXT + "givens = []", "Did you mean given?"),
        (TEXT + "version = 2", "version 2"),
        (HEAD + GIVEN, "answer is missing"),
        (HEAD + "answer = []", "answer is empty"),
        (HEAD + "answer = 2", "must be text"),
        (TEXT.replace("4", "'4'"), "must be a number"),
        (TEXT.replace("4", "nan"), "must be a number"),
        (TEXT.replace("4", "0"), "more than 0"),
        (TEXT + "[milestones]\nline = 'x > 0'", "double brackets"),
        (TEXT + "[[milestones]]\nline = 'x > 0'\npoints = 4", "leave some of the points"),
        (TEXT + "[[milestones]]\nline = 'x > 0'\npoints = 1\nquestion = 'Why?'", "must come before"),
        (HEAD + GIVEN + "answer = 'x = 2'", "the answer does not follow from the givens: with x = 1/2"),
        (HEAD + "answer = 'x = 2'", "Is the equation to solve a given?"),
        (HEAD + GIVEN + "answer = '1 = 2 x'", "one of the givens"),
        (HEAD + GIVEN + "answer = 'x = x'", "same thing on both sides"),
        (HEAD + GIVEN + "answer = 'x = (1'", "cannot be read, at character 5"),
        (HEAD + "given = ['x = 1', 'x > 2']\nanswer = 'x = 7'", "contradict"),
        (TEXT + "[[milestones]]\nline = '4 x = 1'\npoints = 1", "a milestone does not follow"),
    ],
)
def test_a_bad_exercise_is_refused(text, message):
    with pytest.raises(ExerciseError) as raised:
        Problem(parse_exercise(text))
    assert message in str(raised.value)


def test_writing_and_reading_give_the_same_exercise():
    steps = (Milestone("f'(x) = 2", 1.5, required=True),)
    exercise = Exercise("Fisher's", 2.5, (r"f'''(x) = \theta", "y = f'"), ("x = 1",), steps, 'Say "why"\nplease')
    assert parse_exercise(exercise.to_toml()) == exercise


def test_the_teacher_s_page_shows_a_usable_exercise():
    page = (Path(__file__).parents[2] / "docs/teachers.md").read_text("utf-8")
    assert Problem(parse_exercise(re.findall(r"```toml\n(.*?)```", page, re.S)[0])).milestones


def test_the_seven_core_topics_are_shipped():
    assert len(shipped()) == 7
    assert CliRunner().invoke(main, ["exercise", "fisher"]).stdout == shipped()["fisher"]


def test_a_derivation_becomes_an_exercise_that_leaves_the_derivatives_to_the_student():
    exercise = next(exercises_in(pr.derive("least-squares")))
    assert exercise.answer[0].startswith(r"a = \frac")
    assert {r"\frac{\partial L}{\partial a} = 0", r"\frac{\partial L}{\partial b} = 0"} <= set(exercise.given)


def test_the_command_writes_a_usable_file_and_never_over_one(tmp_path):
    arguments = ["exercise", "med-boundary", "--result", "2", "-o", str(tmp_path / "e.toml")]
    assert CliRunner().invoke(main, arguments).exit_code == 0
    assert Problem(load_exercise(tmp_path / "e.toml")).answer
    assert CliRunner().invoke(main, arguments).exit_code == 2
