"""Times each command from a cold start beside a bare import, and prints the result as Markdown.

    python benchmarks/commands.py

The runs take turns, bytecode is cached, and the least wall time of each stands.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 5
SLOW = 2.0  # seconds: a longer run is not repeated
RIDGE = [r"\|y - Xw\|^2 + \lambda \|w\|^2", "--wrt", "w", "--given", r"X \in R^{N \times D}, y \in R^N, w \in R^D"]
ROOT = Path(__file__).parents[1]
CLASS = ROOT / "examples" / "class"
PROSE = "Some words stand between the formulas. " * 24
FILES = {
    "two.txt": "(x + 1)^2\n= x^2 + 2x + 1\n",
    "slip.txt": "(x + 1)^2\n= x^2 + 1\n",
    "long.txt": "\\sum_{i=1}^N (x_i - a)^2\n"
    + "".join(rf"= \sum_{{i=1}}^N (x_i^2 - 2 a x_i + {k}) + N(a^2 - {k})" + "\n" for k in range(1, 200)),
    "large.md": "".join(
        f"# Part {k}\n\n{PROSE}\n\n$$(x + {k})^2 = x^2 + {2 * k}x + {k * k}$$\n\n" for k in range(1, 1001)
    ),
}


def tool(*arguments: str | Path) -> list[str | Path]:
    return ["-m", "pr_symbolic", *arguments]


SYMPY, NUMPY, BOTH = "`import sympy`", "`import numpy`", "`import sympy, numpy`"
RUNS = {
    SYMPY: (["-c", "import sympy"], SYMPY),
    NUMPY: (["-c", "import numpy"], NUMPY),
    BOTH: (["-c", "import sympy, numpy"], BOTH),
    "`import numeric`": (["-c", "import numeric"], NUMPY),
    "`--help`": (tool("--help"), SYMPY),
    "`list`": (tool("list"), SYMPY),
    "`check`, two lines": (tool("check", "two.txt"), SYMPY),
    "`check`, two lines with a slip": (tool("check", "slip.txt"), SYMPY),
    "`check`, 200 lines of sums": (tool("check", "long.txt"), SYMPY),
    "`check`, 1 MB with 1,000 formulas": (tool("check", "large.md"), SYMPY),
    "`derive least-squares`": (tool("derive", "least-squares"), SYMPY),
    "`derive svm-kkt`": (tool("derive", "svm-kkt"), SYMPY),
    "`minimize`, ridge regression": (tool("minimize", *RIDGE, "--given", r"\lambda > 0"), SYMPY),
    "`grade`, the example class": (tool("grade", CLASS / "exercise.toml", CLASS / "submissions"), SYMPY),
    "`derive --all`": (tool("derive", "--all"), BOTH),
    "`generate --check`": (tool("generate", "--check"), BOTH),
}


def seconds(arguments: list[str | Path], folder: str) -> float:
    cached = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], cwd=folder, env=cached, capture_output=True)
    # Status 1 says that a slip was found.
    if done.returncode > ("slip.txt" in arguments):
        raise SystemExit(f"{arguments} failed: {done.stderr.decode()}")
    return time.perf_counter() - start


def main() -> None:
    least = dict.fromkeys(RUNS, float("inf"))
    # `generate` runs only in a checkout.
    with tempfile.TemporaryDirectory(dir=ROOT) as folder:
        for name, text in FILES.items():
            Path(folder, name).write_text(text)
        for turn in range(ROUNDS):
            for label, (arguments, _) in RUNS.items():
                if not turn or least[label] < SLOW:
                    least[label] = min(least[label], seconds(arguments, folder))
    print("| Run | Time | Times as long as |\n|---|--:|---|")
    for label, (_, base) in RUNS.items():
        ratio = f"{least[label] / least[base]:.2f} × {base}" if base != label else ""
        print(f"| {label} | {least[label]:.2f} s | {ratio} |")


if __name__ == "__main__":
    main()
