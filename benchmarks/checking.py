"""Times `pr.check` beside Math-Verify, and prints the result as Markdown.

Math-Verify needs another ANTLR runtime than ours, so it runs in a Python of its own:

    python -m venv build/math-verify && build/math-verify/bin/pip install math-verify
    python benchmarks/checking.py build/math-verify/bin/python

The two take turns, pair by pair, and each counts its own CPU time. Both warm up on other pairs. No pair is given
twice, so neither can answer from a cache. Math-Verify takes no givens, so it sees the two expressions alone.
"""

from __future__ import annotations

import argparse
import json
import logging
import subprocess
import sys
from collections.abc import Callable, Iterator
from importlib.metadata import version
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median
from time import process_time
from typing import Any, NamedTuple

CASES = Path(__file__).parents[1] / "tests" / "cases"
WARM_UP = 48
SLOW = 1.0  # seconds: one total leaves out the pairs that take Math-Verify longer, most of them to its time limit


class Pair(NamedTuple):
    left: str
    right: str
    equal: bool
    given: tuple[str, ...] = ()


class Timing(NamedTuple):
    """Seconds, and whether each tool's verdict was the right one. `explained` includes `ours`."""

    ours: float
    explained: float
    theirs: float
    we_are_right: bool
    they_are_right: bool


# Each takes two letters and three numbers, and gives an expression, an equal one and a false neighbour.
IDENTITIES: tuple[Callable[[str, str, int, int, int], tuple[str, str, str]], ...] = (
    lambda x, y, a, b, c: (
        f"({a}{x} + {b}{y})^2",
        *(f"{a * a}{x}^2 + {k * a * b}{x} {y} + {b * b}{y}^2" for k in (2, 1)),
    ),
    lambda x, y, a, b, c: (f"{x}^2 + {a + b}{x} + {a * b}", *(f"({x} + {a})({x} {sign} {b})" for sign in "+-")),
    lambda x, y, a, b, c: (
        rf"\frac{{{a}}}{{{x} + {b}}} + \frac{{{c}}}{{{y}}}",
        *(rf"\frac{{{a}{y} + {c}{x} + {k}}}{{{y}({x} + {b})}}" for k in (b * c, b)),
    ),
    lambda x, y, a, b, c: (
        rf"\frac{{{x}^2 - {a * a}}}{{{b}{x} - {a * b}}}",
        *(rf"\frac{{{x} {s} {a}}}{{{b}}}" for s in "+-"),
    ),
    lambda x, y, a, b, c: (f"({a}{x}^{{{b}}})^2 {x}^{{{c}}}", *(f"{a * a}{x}^{{{k + c}}}" for k in (2 * b, b))),
    lambda x, y, a, b, c: (f"e^{{{a}{x}}} e^{{{b}{y} - {c}}}", *(f"e^{{{a}{x} + {b}{y} {sign} {c}}}" for sign in "-+")),
    lambda x, y, a, b, c: (
        rf"\frac{{{c}}}{{1 + e^{{-{a}{x}}}}}",
        *(rf"\frac{{{c}e^{{{a}{x}}}}}{{e^{{{a}{x}}} {sign} 1}}" for sign in "+-"),
    ),
    lambda x, y, a, b, c: (
        rf"\sin({a}{x} + {b}{y})",
        *(rf"\sin({a}{x})\cos({b}{y}) {sign} \cos({a}{x})\sin({b}{y})" for sign in "+-"),
    ),
    lambda x, y, a, b, c: (rf"{2 * c}\cos^2({a}{x})", *(rf"{c} + {c}\cos({k * a}{x})" for k in (2, 1))),
    lambda x, y, a, b, c: (
        rf"\sqrt{{{a * a * b}({x}^2 + {c})}}",
        *(rf"{k}\sqrt{{{b}{x}^2 + {b * c}}}" for k in (a, a * a)),
    ),
    lambda x, y, a, b, c: (rf"\ln({a}({x}^2 + {b}))", *(rf"\ln({x}^2 + {b}) {sign} \ln({a})" for sign in "+-")),
    lambda x, y, a, b, c: (
        f"{a}{x}^2 + {2 * a * b}{x} + {c}",
        *(f"{a}({x} + {b})^2 + {c} - {k * b * b}" for k in (a, 1)),
    ),
)


def generated(seed: int) -> Iterator[Pair]:
    """Endless pairs, half of them equal, in which no expression comes twice."""
    random, seen = Random(seed), set[str]()
    for identity in cycle(IDENTITIES):
        x, y = random.sample("abkmnpqrstuvwxyz", 2)
        a, b, c = random.sample(range(2, 20), 3)
        left, right, wrong = identity(x, y, a, b, c)
        if seen.isdisjoint((left, right, wrong)):
            seen.update((left, right, wrong))
            yield Pair(left, right, True) if random.random() < 0.5 else Pair(left, wrong, False)


def cases(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


def labelled() -> list[Pair]:
    return [
        Pair(lines[0], lines[1][1:].strip(), case["first_wrong"] is None, tuple(case["given"]))
        for case in cases("scalar")
        if len(lines := case["lines"]) == 2 and lines[1].startswith("=")
    ]


def serve_math_verify() -> None:
    """Answers one pair a line, after a first line with its version."""
    from math_verify import parse, verify

    logging.disable()
    print(version("math-verify"), flush=True)
    for line in sys.stdin:
        left, right = json.loads(line)
        start = process_time()
        equal = verify(parse(f"${left}$"), parse(f"${right}$"))
        print(json.dumps([bool(equal), process_time() - start]), flush=True)


def time_pair(pair: Pair, ask: Callable[[Pair], tuple[bool, float]]) -> Timing:
    import pr_symbolic as pr

    start = process_time()
    line = pr.check([pair.left, f"= {pair.right}"], given=pair.given).lines[1]
    verdict = line.verdict
    judged = process_time()
    _ = line.mistake, line.counterexample, line.suggestion
    explained = process_time()
    equal, theirs = ask(pair)
    right = verdict.passed if pair.equal else verdict == "wrong"
    return Timing(judged - start, explained - start, theirs, right, equal == pair.equal)


def time_per_line(case: dict[str, Any]) -> float:
    """The whole check, givens included, shared among its lines."""
    import pr_symbolic as pr

    start = process_time()
    _ = pr.check(case["lines"], given=case["given"]).first_wrong
    return (process_time() - start) / len(case["lines"])


def column(timings: list[Timing]) -> dict[str, str]:
    def ratio(summary: Callable[[list[float]], float], field: str, among: list[Timing] = timings) -> str:
        return f"{summary([each.theirs for each in among]) / summary([getattr(each, field) for each in among]):.1f}×"

    def typical(field: str) -> str:
        return f"{1000 * median(getattr(each, field) for each in timings):.2f} ms"

    quick = [each for each in timings if each.theirs < SLOW]
    return {
        "Pairs": str(len(timings)),
        "Right verdicts: pr-symbolic": str(sum(each.we_are_right for each in timings)),
        "Right verdicts: Math-Verify": str(sum(each.they_are_right for each in timings)),
        "Median: pr-symbolic": typical("ours"),
        "Median: pr-symbolic, with the diagnosis": typical("explained"),
        "Median: Math-Verify": typical("theirs"),
        "Times faster, by median": ratio(median, "ours"),
        "Times faster, in total": ratio(sum, "ours"),
        f"Pairs that take Math-Verify over {SLOW:g} s": str(len(timings) - len(quick)),
        "Times faster, in total without those": ratio(sum, "ours", quick),
        "With the diagnosis, by median": ratio(median, "explained"),
        "With the diagnosis, in total": ratio(sum, "explained"),
        "With the diagnosis, in total without those": ratio(sum, "explained", quick),
    }


def compare(python: str, count: int, seed: int) -> None:
    pipe = subprocess.PIPE
    with subprocess.Popen([python, __file__, "--serve"], stdin=pipe, stdout=pipe, text=True) as rival:
        questions, answers = rival.stdin, rival.stdout
        if not (questions and answers and (release := answers.readline().strip())):
            sys.exit(f"{python} could not start Math-Verify")

        def ask(pair: Pair) -> tuple[bool, float]:
            print(json.dumps(pair[:2]), file=questions, flush=True)
            equal, seconds = json.loads(answers.readline())
            return equal, seconds

        fresh = generated(seed)
        for pair in islice(fresh, WARM_UP):
            time_pair(pair, ask)
        timings = [[time_pair(pair, ask) for pair in pairs] for pairs in (labelled(), islice(fresh, count))]
    line = median(map(time_per_line, cases("machine-learning")))
    first, second = map(column, timings)
    print(f"| Against Math-Verify {release} | Two-line cases of scalar.jsonl | Generated pairs |\n|---|--:|--:|")
    for row in first:
        print(f"| {row} | {first[row]} | {second[row]} |")
    shares = " | ".join(f"{line / median(each.theirs for each in group):.2f}" for group in timings)
    print(f"| A line of machine-learning.jsonl (median {1000 * line:.2f} ms) over Math-Verify's median | {shares} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("python", nargs="?", default=sys.executable, help="a Python that has Math-Verify")
    parser.add_argument("--pairs", type=int, default=240, help="how many pairs to generate")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        serve_math_verify()
    else:
        compare(options.python, options.pairs, options.seed)


if __name__ == "__main__":
    main()
