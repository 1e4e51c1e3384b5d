"""Times `minimize`, `maximize`, `gradient` and `hessian` beside SymPy on the line fit, and prints Markdown.

    python -m benchmarks.problems

The problems are those of the tests. Each time is CPU time, and includes the kernel's verdict on every step.
"""

from __future__ import annotations

from collections.abc import Callable
from statistics import median
from time import process_time

import sympy
from sympy.core.cache import clear_cache

import pr_symbolic as pr
from tests.derive.problems import PROBLEMS


def line_fit() -> None:
    clear_cache()
    a, b = sympy.symbols("a b")
    i, n = sympy.symbols("i n", integer=True, positive=True)
    x, y = sympy.IndexedBase("x"), sympy.IndexedBase("y")
    loss = sympy.Sum((y[i] - a * x[i] - b) ** 2, (i, 1, n))
    sympy.solve([sympy.factor_terms(sympy.diff(loss, each).expand()).doit() for each in (a, b)], [a, b])


def seconds(work: Callable[[], object]) -> float:
    start = process_time()
    work()
    return process_time() - start


def main() -> None:
    line_fit()
    pr.minimize("(x - 1)^2", wrt="x")
    times = {problem.name: seconds(problem.derive) for problem in PROBLEMS}
    slowest = max(times, key=times.__getitem__)
    rows = {
        "SymPy's `diff` and `solve` on the line fit": median(seconds(line_fit) for _ in range(5)),
        f"The median of {len(times)} problems": median(times.values()),
        "The line fit": times["line"],
        f"The slowest, `{slowest}`": times[slowest],
    }
    print("| | Seconds |\n|---|---:|")
    for name, value in rows.items():
        print(f"| {name} | {value:.3f} |")


if __name__ == "__main__":
    main()
