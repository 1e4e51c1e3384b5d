"""Times `pr-symbolic grade` on a class of different six-line submissions, and prints the result as Markdown.

    python benchmarks/grading.py [SIZE] [--scale 10]

Every run is the whole command, from its start to the last file written. The marks of all the runs must agree.
"""

from __future__ import annotations

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

EXERCISE = r"""
title = 'The intercept'
points = 8
given = [
    '\bar x := \frac1n \sum_{i=1}^n x_i',
    '\bar y := \frac1n \sum_{i=1}^n y_i',
    'L(a, b) := \sum_{i=1}^n (y_i - a x_i - b)^2',
    '\frac{\partial L}{\partial b} = 0',
]
answer = 'b = \bar y - a \bar x'
"""
SLIPS = 0.3


class Run(NamedTuple):
    """`megabytes` is the peak of the largest process."""

    seconds: float
    processor: float
    megabytes: float
    marks: dict[str, tuple[str, ...]]


def submissions(size: int) -> Iterator[str]:
    """Each scales its equations by a number of its own, so no cache can answer for another. Some slip in a sign."""
    random = Random(0)
    for k in range(2, size + 2):
        i, slip = random.choice("ijm"), random.randrange(1, 6) if random.random() < SLIPS else 6
        total = rf"\sum_{{{i}=1}}^n"
        lines = [
            rf"\frac{{\partial L}}{{\partial b}} = -\frac{{{2 * k}}}{{{k}}} {total} (y_{i} SIGN a x_{i} - b)",
            rf"{k} {total} (y_{i} SIGN a x_{i} - b) = 0",
            rf"{k} {total} y_{i} SIGN {k} a {total} x_{i} - {k} n b = 0",
            rf"{k} n \bar y SIGN {k} a n \bar x = {k} n b",
            rf"{k} b = {k} (\bar y SIGN a \bar x)",
            r"b = \bar y SIGN a \bar x",
        ]
        yield "\n".join(line.replace("SIGN", "-" if at < slip else "+") for at, line in enumerate(lines))


def write_class(folder: Path, students: Sequence[tuple[int, str]]) -> Path:
    folder.mkdir()
    for number, text in students:
        (folder / f"s{number}.txt").write_text(text)
    return folder


def grade(exercise: Path, folders: Sequence[Path], workers: int) -> Run:
    """One command for each folder, all at once."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "pr_symbolic", "grade", str(exercise), "-j", str(workers)]
    jobs = [subprocess.Popen([*command, each, "-o", f"{each}.csv"], stdout=subprocess.DEVNULL) for each in folders]
    ends = [os.wait4(job.pid, 0) for job in jobs]
    seconds = time.perf_counter() - start
    if any(status for _, status, _ in ends):
        raise SystemExit("grade failed")
    sheets = (Path(f"{folder}.csv").read_text("utf-8-sig").splitlines()[1:] for folder in folders)
    marks = {student: tuple(rest) for sheet in sheets for student, *rest in csv.reader(sheet)}
    processor = sum(usage.ru_utime + usage.ru_stime for _, _, usage in ends)
    return Run(seconds, processor, max(usage.ru_maxrss for _, _, usage in ends) / 1024, marks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("size", type=int, nargs="?", default=1000, help="the number of students")
    parser.add_argument("--scale", type=int, default=10, help="how many times larger the last class is")
    options = parser.parse_args()
    size, larger = options.size, options.size * options.scale
    students = list(enumerate(submissions(larger)))
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        (exercise := root / "exercise.toml").write_text(EXERCISE)
        whole = write_class(root / "whole", students[:size])
        halves = [write_class(root / f"half{k}", students[k:size:2]) for k in range(2)]
        runs = {
            "One worker": grade(exercise, [whole], 1),
            "Two workers": grade(exercise, [whole], 2),
            "Two commands, each marking half": grade(exercise, halves, 1),
            "Eight workers, as load": grade(exercise, [whole], 8),
            "Two workers, a larger class": grade(exercise, [write_class(root / "large", students)], 2),
        }
    one, two, apart, _, large = runs.values()
    print("| Run | Submissions | Time | Processor time | Largest process |\n|---|--:|--:|--:|--:|")
    for label, run in runs.items():
        print(
            f"| {label} | {len(run.marks):,} | {run.seconds:.1f} s | {run.processor:.1f} s | {run.megabytes:.0f} MB |"
        )
    same = all(run.marks[student] == row for run in runs.values() for student, row in one.marks.items())
    print(
        f"\nTwo workers take {two.seconds / apart.seconds:.2f} times as long as two commands, and {options.scale} "
        f"times the class takes {large.seconds / two.seconds:.1f} times as long. The marks and the feedback "
        f"{'were the same in every run' if same else 'DIFFERED BETWEEN RUNS'}, and "
        f"{sum(not points for points, *_ in large.marks.values())} submissions were flagged."
    )
    sys.exit(not same)


if __name__ == "__main__":
    main()
