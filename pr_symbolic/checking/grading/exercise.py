"""The exercise file."""

from __future__ import annotations

import math
import re
import tomllib
from dataclasses import dataclass
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path
from typing import Any

from ...tree import PrSymbolicError
from ..documents.sources import DocumentError, decode

VERSION = 1
MAX_BYTES = 100_000

_KEYS = ("version", "title", "question", "points", "given", "answer", "milestones")
_MILESTONE_KEYS = ("line", "points", "required")
_ESCAPES = {"\b": "b", "\t": "t", "\n": "n", "\f": "f", "\r": "r", "\x1b": "e"}
_SWALLOWED = r"[\b\f\r\x1b]|\t(?=[a-z]{2}|o\b)|\n(?=(?:abla|eq?|u|ot|otin|eg|orm)(?![A-Za-z]))"
"""What is left of `\\bar`, `\\frac`, `\\theta` or `\\nabla` between double quotes."""
_QUOTES = "write LaTeX between single quotes, as in answer = 'x = \\frac{1}{2}'"


class ExerciseError(PrSymbolicError):
    """An exercise that nobody can be marked against."""


@dataclass(frozen=True)
class Milestone:
    line: str
    points: float = 0
    required: bool = False


@dataclass(frozen=True)
class Exercise:
    """`question` is prose for the student, with its mathematics between dollar signs. It plays no part in marking."""

    title: str
    points: float
    given: tuple[str, ...]
    answer: tuple[str, ...]
    milestones: tuple[Milestone, ...] = ()
    question: str = ""

    def to_toml(self) -> str:
        lines = [f"title = {_literal(self.title)}"]
        lines += [f"question = {_literal(self.question)}"] * bool(self.question)
        lines.append(f"points = {self.points:g}")
        for key, texts in (("given", self.given), ("answer", self.answer)):
            lines += [f"{key} = [", *(f"    {_literal(text)}," for text in texts), "]"]
        for each in self.milestones:
            lines += ["", "[[milestones]]", f"line = {_literal(each.line)}", f"points = {each.points:g}"]
            lines += ["required = true"] * each.required
        return "\n".join([*lines, ""])


def _literal(text: str) -> str:
    if "'''" in text:
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
    return f"'''{text}'''" if "'" in text or "\n" in text else f"'{text}'"


def shipped() -> dict[str, str]:
    """The text of each exercise that comes with the package, by name."""
    found = sorted(files(__package__).joinpath("exercises").iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".toml"): file.read_text(encoding="utf-8") for file in found}


def load_exercise(path: Path) -> Exercise:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        if len(data) > MAX_BYTES:
            raise ExerciseError(f"an exercise is at most {MAX_BYTES // 1000} kB")
        return parse_exercise(decode(data, str(path)))
    except ExerciseError as error:
        raise ExerciseError(f"{path}: {error}") from error
    except DocumentError as error:
        raise ExerciseError(str(error)) from error


def parse_exercise(text: str) -> Exercise:
    """Checks the file's form only. `Problem` checks its mathematics."""
    try:
        table = tomllib.loads(text.replace("\xa0", " "))  # Text copied from a web page has no-break spaces.
    except (ValueError, RecursionError) as error:
        raise ExerciseError(f"this is not valid TOML: {error}{_advice(text, str(error))}") from error
    if (version := table.get("version", VERSION)) != VERSION:
        raise ExerciseError(f"this is an exercise of version {version!r}, and pr-symbolic reads version {VERSION}")
    _only(table, _KEYS, "an exercise")
    tables = table.get("milestones", [])
    if not isinstance(tables, list):
        raise ExerciseError("start each milestone with [[milestones]], in double brackets")
    exercise = Exercise(
        _text(table, "title"),
        _points(table),
        _formulas(table.get("given", []), "given"),
        _formulas(_needed(table, "answer"), "answer"),
        tuple(map(_milestone, tables)),
        _text(table, "question") if "question" in table else "",
    )
    if not exercise.answer:
        raise ExerciseError("the answer is empty")
    if sum(milestone.points for milestone in exercise.milestones) >= exercise.points:
        whole = "the milestones must leave some of the points for the answer"
        raise ExerciseError(whole if exercise.points else "points must be more than 0")
    return exercise


def _advice(text: str, complaint: str) -> str:
    place = re.search(r"at line (\d+)", complaint)
    line = text.split("\n")[int(place[1]) - 1] if place else text
    if re.search("[‘’“”]", line):
        return ". Use straight quotes, not curly ones"
    if re.search(r'"[^"]*\\', line) or "Unescaped" in complaint:
        return f". In double quotes a backslash is an escape, so {_QUOTES}"
    return ". A formula with a prime needs three quotes on each side" if line.count("'") > 2 else ""


def _milestone(table: object) -> Milestone:
    if not isinstance(table, dict):
        raise ExerciseError("a milestone is a table: write [[milestones]], and under it its line and its points")
    _only(table, _MILESTONE_KEYS, "a milestone")
    if not isinstance(required := table.get("required", False), bool):
        raise ExerciseError("required must be true or false")
    return Milestone(_text(table, "line"), _points(table) if "points" in table or not required else 0, required)


def _only(table: dict[str, Any], keys: tuple[str, ...], owner: str) -> None:
    for key in table:
        if key in keys:
            continue
        if key in _KEYS:
            raise ExerciseError(f"{key} must come before the first [[milestones]]")
        near = "".join(f" Did you mean {name}?" for name in get_close_matches(key.lower(), keys, 1))
        raise ExerciseError(f"{owner} has no key {key!r}.{near} Its keys are {', '.join(keys)}")


def _needed(table: dict[str, Any], key: str) -> Any:
    if key not in table:
        raise ExerciseError(f"the key {key} is missing")
    return table[key]


def _points(table: dict[str, Any]) -> float:
    points = _needed(table, "points")
    if isinstance(points, bool) or not isinstance(points, int | float) or not 0 <= points < math.inf:
        raise ExerciseError("points must be a number that is not negative, without quotes")
    return float(points)


def _text(table: dict[str, Any], key: str) -> str:
    return _intact(_needed(table, key), key).strip()


def _formulas(value: object, key: str) -> tuple[str, ...]:
    """A list of formulas, or a text with one a line. Dollar signs round a formula are dropped."""
    texts = [_intact(each, key) for each in value] if isinstance(value, list) else _intact(value, key).split("\n")
    return tuple(filter(None, (text.strip().strip("$").strip() for text in texts)))


def _intact(value: object, key: str) -> str:
    if not isinstance(value, str):
        raise ExerciseError(f"{key} must be text in quotes")
    if found := re.search(f"({_SWALLOWED})([A-Za-z]*)", value):
        command = f"\\{_ESCAPES[found[1]]}{found[2]}"
        raise ExerciseError(f"in {key}, double quotes have turned {command} into a control character: {_QUOTES}")
    return value
